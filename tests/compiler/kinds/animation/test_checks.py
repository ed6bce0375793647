"""What `wirework check` says, renaming, and `simulate`."""

import json

import pytest

from support.animation_graphs import animation, blend, clip, cross_fade, marks
from support.graphs import faults, wire
from support.rigs import arm
from wirework.runtime.crowds import uncompiled


def over(kind, **more):
    return {"type": kind, "pose": wire("c"), **more}


LAYERS = {"type": "animation.mask", "base": wire("c"), "layer": wire("c")}
CHOICE = {"type": "logic.select", "condition": wire("inputs.on")}


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (clip("Wlak"), "port 'clip': the model has no clip 'Wlak'. Did you mean 'walk'?"),
        (clip(""), "the model has several clips. Set `clip` to one of 'rest', 'bend'"),
        (clip("run", file="bend.glb"), "bend.glb has no clip 'run'. It has 'bend'."),
        (clip("walk", marks=marks(step=30.0)), "'step' is at 30 s, past the end, at 1 s."),
        (LAYERS | {"joint": "elbo"}, "the model has no joint 'elbo'. Did you mean 'elbow'?"),
        (clip("walk", marks={"step": 0.5}), "it is a list here, as in marks = [{ event"),
        (LAYERS, "it takes nothing from its layer"),
        (over("animation.morph", morph="bulgy"), "no morph 'bulgy'. Did you mean 'bulge'?"),
        (over("my.lean", joint="tail"), "no joint 'tail'. It has 'root', 'shoulder'"),
        (over("animation.reach", joint="shoulder"), "'shoulder' needs two joints above it"),
        (over("animation.look_at", joint="elbow", also=["hand"]), "doesn't hang from 'hand'"),
        (blend(["c", "c"], [0.0], 0.0), "it has 2 poses, and `at` has 1 values"),
        (blend(["c", "c"], [0.0, -0.0], 0.0), "two of its poses are at the same place"),
        (cross_fade({"a": "c"}, returning=["b"]), "'b' is in `returning`, but is none of its"),
        (cross_fade({"a": "c", "b": "d"}, returning=["b"]), "'b' never ends, so it can't return"),
        (CHOICE | {"if_true": wire("c"), "if_false": wire("d")}, "poses can't go through"),
        ({"type": "event.send", "event": "x"}, "It has no actions."),
        ({"type": "math.constant"}, "has one output, a pose. Wire a pose to it."),
    ],
)
def test_faults_are_named(written, node, message):
    nodes = {"c": clip("rest"), "d": clip("bend"), "n": node}
    (found,) = faults(written(nodes, inputs={"on": {"default": True}}))
    assert message in found


def test_a_subgraph_with_no_model_is_held_against_its_users(written):
    inner = written({"wave": clip("swng")}, model="")
    assert faults(inner) == []
    (found,) = faults(written({"arms": {"type": inner.name}}))
    assert "node 'arms': its node 'wave': the model has no clip 'swng'. Did you mean" in found


def test_a_variable_must_be_shared(written):
    (found,) = faults(written({"c": clip("rest")}, variables={"x": {"default": 1.0}}))
    assert "variable 'x': nothing sets it" in found


def test_renaming_follows_nodes_inputs_marks_and_the_model(cli, write, tmp_path):
    arm().save(tmp_path / "arm.glb")
    write("wirework.toml", 'name = "renamed_arms"\n[events]\nstep = {}')
    nodes = {
        "c": clip("walk", marks=marks(step=0.5), speed={"expr": "pace * 2"}),
        "mix": blend(["c", "inputs.base"], [0.0, 1.0], wire("inputs.pace")),
        "motions": cross_fade({"c": "c", "go": "mix"}),
    }
    inputs = {"base": {"type": "pose"}, "pace": {"default": 1.0}}
    inner = write("inner.graph.toml", animation(nodes, inputs=inputs))
    uses = {"type": "inner.graph.toml", "base": wire("r"), "pace": 0.5}
    outer = write("outer.graph.toml", animation({"r": clip("rest"), "uses": uses}))
    for what in ("node", inner, "c", "stride"), ("input", inner, "pace", "haste"):
        assert cli("rename", *what).code == 0
    assert cli("rename", "event", tmp_path, "step", "footfall").code == 0
    assert cli("rename", "file", tmp_path / "arm.glb", tmp_path / "limb.glb").code == 0
    assert faults(outer) == []
    assert "haste = 0.5" in outer.read_text()
    text = inner.read_text()
    assert all(each in text for each in ("[nodes.stride]", "haste * 2", "footfall", "limb.glb"))


def test_simulate_takes_motions_inputs_and_times(cli, written):
    swing = clip("swing", loop=False, marks=marks(hit=0.5), speed=wire("inputs.rate"))
    nodes = {"c": clip("rest"), "s": swing, "m": cross_fade({"idle": "c", "strike": "s"})}
    path = written(nodes, inputs={"rate": {"default": 1.0}})
    with uncompiled():
        result = cli("simulate", path, "strike", "rate=2", "+0.5", "--details")
    assert json.loads(result.out.splitlines()[-1]) == {
        "states": ["strike"],
        "sent": ["hit", "strike.ended"],
        "clips": {"s": {"weight": 1.0, "seconds": 1.0}},
        "position": [0, 0, 0],
    }
    wrong = cli("simulate", path, "strik")
    assert (wrong.code, "no motion 'strik'. Did you mean 'strike'?" in wrong.err) == (2, True)

"""Maths on arrays, state, and a cast's rows."""

import numpy as np
import pytest

from support.animation_graphs import blend, clip, cross_fade, marks
from support.graphs import through_json, toml, wire
from wirework.compiler import load
from wirework.compiler.exporting import package_files
from wirework.compiler.workspace import Workspace
from wirework.runtime import Context, SnapshotError, Vec3, trace
from wirework.runtime.crowds import uncompiled

TICK = 1 / 60
INPUTS = {
    "a": {"default": 0.0},
    "n": {"default": 0},
    "on": {"default": False},
    "v": {"type": "vec3", "default": [0, 0, 0]},
    "mood": {"default": "calm"},
}
FORMULAS = [
    "a * 2 - n / 4 + a % 0.3 + n // 2",
    "1 / a if a != 0 else -1",
    "float(on and not a > 0 or -1 < a <= n)",
    "length(v * a + vec3(1, 2, 3)) + dot(normalize(v), cross(v, vec3(a, 1, 0)))",
    "(v if on else -v / 2).y + lerp(v, vec3(a), a).z + clamp(v, a - 1, 1).x",
    "min(a, n, 0.5) + max(v, a).x + abs(a) ** 1.5 + sign(a) + fract(a) + smoothstep(0, 2, a)",
    "floor(a) + ceil(a) + round(a * 3) + int(a) + atan2(a, 2) + distance(v.xz, vec2(1, a))",
    "2.0 if mood == 'cross' else len(mood) + round(a, 1) + [a, 1.0][n % 2]",
    "float(mood != 'cross')",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_maths_for_a_cast_agrees_with_a_function_graph(built, written, formula):
    face = {"type": "animation.morph", "pose": wire("c"), "morph": "bulge"}
    graph = built({"c": clip("rest"), "face": face | {"weight": {"expr": formula}}}, inputs=INPUTS)
    single = load(written(toml(inputs=INPUTS, outputs={"y": {"expr": formula}})))()
    given = {
        "a": [0.0, 1.3, -0.7],
        "n": [3, -1, 0],
        "on": [True, False, True],
        "v": [Vec3(0), Vec3(1, -2, 0.5), Vec3(3, 1, 2)],
        "mood": ["calm", "cross", ""],
    }
    expected = [single(**{name: each[row] for name, each in given.items()}).y for row in range(3)]
    assert graph.crowd(3, **given).pose().morphs[:, 0] == pytest.approx(expected, abs=1e-4)


def test_a_division_by_zero_is_smoothed_as_zero(built):
    nodes = {
        "c": clip("rest"),
        "lag": {"type": "animation.smooth", "value": {"expr": "1 / a"}, "half_life": 0.5},
        "face": {"type": "animation.morph", "pose": wire("c"), "morph": "bulge"},
    }
    nodes["face"]["weight"] = wire("lag")
    one = built(nodes, inputs=INPUTS)(a=1.0)
    one.advance(TICK)
    one.a = 0.0
    one.advance(0.5)
    assert one.pose().morphs[0, 0] == pytest.approx(0.5)


def test_a_blend_follows_a_value_that_it_last_had_before_a_restore(built):
    mix = {"type": "animation.blend", "poses": [wire("x"), wire("y")], "at": [0.0, 1.0]}
    nodes = {"x": clip("rest"), "y": clip("bend"), "mix": mix | {"value": wire("inputs.a")}}
    one = built(nodes, inputs=INPUTS)(a=0.25)
    one.advance(TICK)
    saved, before = one.snapshot(), one.activity["y"].weight
    one.a = 1.0
    one.advance(TICK)
    one.restore(saved)
    one.a = 1.0
    one.advance(TICK)
    assert (before, one.activity["y"].weight) == (0.25, 1.0)


def test_a_division_by_zero_spoils_no_pose(built):
    face = {"type": "animation.morph", "pose": wire("c"), "morph": "bulge"}
    nodes = {
        "c": clip("bend", speed={"expr": "a / a"}),
        "face": face | {"weight": {"expr": "1 / a"}},
    }
    crowd = built(nodes, inputs=INPUTS).crowd(2, a=[0.0, 2.0])
    crowd.advance(0.5)
    assert crowd.pose().morphs[:, 0].tolist() == [0.0, 0.5]
    assert [crowd.activity(row)["c"].seconds for row in (0, 1)] == pytest.approx([0.0, 0.5])


@pytest.fixture
def busy(written):
    """A graph with every sort of state."""
    twice = written(toml(inputs={"x": {"default": 0.0}}, outputs={"y": {"expr": "x * 2"}}))
    nodes = {
        "eased": {"type": "math.smooth", "value": {"expr": "pace * health / 100"}},
        "doubled": {"type": twice.name, "x": wire("eased")},
        "late": {"type": "time.previous", "value": wire("doubled")},
        "dice": {"type": "random.number"},
        "still": clip("bend", speed=wire("dice")),
        "walk": clip("walk", marks=marks(step=0.2)),
        "move": blend(["still", "walk"], [0.0, 4.0], wire("late")),
        "swing": clip("swing", loop=False, speed=4.0),
        "motions": cross_fade({"go-on": "move", "class": "swing"}, returning=["class"]),
        "travel": {"type": "animation.root_motion", "pose": wire("motions")},
    }
    variables = {"health": {"default": 100.0, "scope": "agent"}}
    with uncompiled():
        yield load(written(nodes, inputs={"pace": {"default": 1.0}}, variables=variables))


def story(crowd):
    crowd.play("class")
    return crowd.advance(0.4), crowd.pose().joints.tolist(), crowd.ground.position.tolist()


def test_a_snapshot_goes_on_bit_for_bit(busy):
    crowd = busy.crowd(2, pace=[1.0, 2.0])
    crowd.advance(0.1)
    crowd.play("class", 1)
    crowd.set(0, health=50.0)
    crowd.advance(0.11)
    saved, pose, other = through_json(crowd.snapshot()), crowd.pose().joints, busy.crowd(2)
    other.restore(saved)
    assert (other.pose().joints == pose).all()
    assert story(other) == story(crowd)
    with pytest.raises(SnapshotError, match="of 2 characters, not of 1"):
        busy().restore(saved)
    saved["characters"][1]["nodes"]["walk"]["phase"] = "late"
    before = other.snapshot()
    with pytest.raises(SnapshotError, match="'walk'"):
        other.restore(saved)
    assert other.snapshot() == before


def test_a_character_is_the_same_whoever_comes_goes_or_looks(busy):
    alone, crowd = busy.crowd(0), busy.crowd(1, pace=0.3)
    alone.add(Context(clock=alone.context._clock, name="ann"), pace=2.0)
    row = crowd.add(Context(clock=crowd.context._clock, name="ann"), pace=2.0)
    crowd.pose()
    for each in (alone, crowd):
        each.advance(0.1)
    crowd.remove(0)
    crowd.add(pace=5.0)
    crowd.pose(share=0.5)
    assert row == 1
    (_, own_pose, own_place), (_, poses, places) = story(alone), story(crowd)
    assert (own_pose[0], own_place[0]) == (poses[0], places[0])
    assert alone.save_row(0) == crowd.save_row(0)


def test_state_is_kept_by_name_across_an_edit(built):
    def version(motions, speed):
        return built({"a": clip("bend", speed=speed), "b": clip("swing"), "m": cross_fade(motions)})

    old, new = version({"x": "b", "y": "a"}, 1.0)(), version({"y": "a", "z": "b"}, 2.0)()
    old.play("y")
    old.advance(0.25)
    new.restore(old.snapshot())
    new.advance(0.25)
    assert (new.playing, new.activity["a"]) == (["y"], pytest.approx((1.0, 0.75, 1.0)))


def test_a_pose_between_ticks_lies_between_theirs(built):
    crowd = built({"c": clip("walk")}).crowd(1)
    crowd.advance(1.0)  # the last tick came round to the start
    root = crowd.body.joint("root")
    assert crowd.pose(share=0.5).joints[0, root, 2] == pytest.approx(2 - TICK, abs=2e-3)


def test_inputs_are_checked(busy):
    arm = busy()
    arm.pace, arm.health = 2, 10.0
    assert (arm.pace, arm.health) == (2.0, 10.0)
    with pytest.raises(TypeError, match=r"no input 'pase'\. Did you mean 'pace'"):
        arm.pase = 1.0
    with pytest.raises(ValueError, match=r"'pace' takes one float or an array of shape \(3,\)"):
        busy.crowd(3, pace=np.ones(2))


def test_a_debug_build_traces_values_weights_and_playheads(built):
    nodes = {
        "half": {"type": "math.multiply", "a": wire("inputs.a"), "b": 0.5},
        "one": clip("bend"),
        "two": clip("swing"),
        "mix": blend(["one", "two"], [0.0, 1.0], wire("half")),
    }
    arm = built(nodes, debug=True, inputs={"a": {"default": 0.5}})()
    records = []
    with trace.listen(records.append, ["value"]):
        arm.advance(TICK)
    values = {each.node: each.value for each in records}
    assert (values["inputs.a"], values["half"], values["mix"].weight) == (0.5, 0.25, 1.0)
    assert values["two"] == pytest.approx((0.25, TICK, 1.0))


def test_a_compiled_package_carries_the_models_and_their_settings(written):
    graph = written({"c": {"type": "animation.clip", "file": "bend.glb"}})
    workspace, out = Workspace(graph), graph.with_name("out")
    settings = graph.with_name("bend.glb.import.toml")
    settings.write_text("")
    files = package_files(workspace, [workspace.compile(graph)], out)
    settings.unlink()
    carried = {file.name for file in files if file.parent == out / "_assets"}
    assert carried == {"arm.glb", "bend.glb", "bend.glb.import.toml"}

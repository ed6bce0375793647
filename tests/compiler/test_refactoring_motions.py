import pytest

from support.animation_graphs import animation, clip, cross_fade
from support.graphs import toml
from support.rigs import arm
from wirework.compiler.refactoring import carry_out, rename_motion
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError


def texts(name):
    motions = cross_fade({"idle": "walk", name: "walk"}, returning=[name], in_step=[name])
    chart = {
        "a": {"type": "chart.state", "entry": {"to": "go"}},
        "go": {"type": "animation.play", "motion": name},
    }
    return {
        "wirework.toml": 'name = "renamed_motions"',
        "moves.graph.toml": animation(
            {"walk": clip("walk"), "m": motions | {f"{name}_seconds": 0.5}}
        ),
        "brain.graph.toml": toml("statechart", initial="a", nodes=chart),
    }


def test_a_motion_is_renamed_in_its_cross_fade_and_in_logic_and_its_clip_is_not(tmp_path):
    arm().save(tmp_path / "arm.glb")
    for name, text in texts("walk").items():
        (tmp_path / name).write_text(text)
    workspace = Workspace(tmp_path)
    for old, new, why in (
        ("wlak", "stroll", "Did you mean 'walk'"),
        ("walk", "idle", "in use already"),
        ("walk", "seconds", "can't be the name of a motion"),
    ):
        with pytest.raises(EditError, match=why):
            rename_motion(workspace, old, new)
    carry_out(plan := rename_motion(workspace, "walk", "stroll"))
    assert plan.leftovers == []
    assert {name: (tmp_path / name).read_text() for name in texts("stroll")} == texts("stroll")

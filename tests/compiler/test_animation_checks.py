import pytest

from support.animated_games import figure, moves, orders
from support.games import thing
from support.graphs import toml
from support.rigs import arm
from wirework.compiler.project_checks import project_warnings
from wirework.compiler.workspace import Workspace

CLIP = {"type": "scene.animation"}


def said(write, nodes, **charts):
    folder = write("wirework.toml", 'scene = "main.scene.toml"').parent
    arm().save(folder / "arm.glb")
    arm(with_mesh=False).save(folder / "bones.glb")
    write("moves.graph.toml", moves(bent={"type": "animation.clip", "clip": "flex"}))
    write("hero.scene.toml", toml("scene", nodes=figure(animator=CLIP, children=["hero_moves"])))
    for name, text in charts.items():
        write(f"{name}.graph.toml", text)
    workspace = Workspace(folder)
    unit = workspace.compile(write("main.scene.toml", toml("scene", nodes=nodes)))
    return [each.message for each in unit.diagnostics or project_warnings(workspace, [unit])]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hero_moves": CLIP | {"clip": "swong"}}, "arm.glb has no clip 'swong'. Did you mean"),
        ({"hero": thing("hero_moves"), "hero_grip": {"type": "scene.anchor"}}, "animates nothing"),
        ({"hero": thing("hero_moves", "b", model="arm.glb"), "b": CLIP}, "animated already"),
        (
            {"hero": thing("hero_moves", model="bones.glb")},
            "doesn't fit bones.glb. Its node 'bent'",
        ),
        (
            {"hero_grip": {"type": "scene.anchor", "target": "hero", "joint": "hend"}},
            "arm.glb has no joint 'hend'. Did you mean 'hand'?",
        ),
        (
            {"top": thing("hero"), "hero_grip": figure("top")["top_grip"]},
            "'top' has no model, and so no joint 'hand'. Did you mean 'top/hero'?",
        ),
        ({"hero_grip": {"type": "scene.anchor", "drawn": True}}, "`drawn` needs a `joint`"),
        ({"twin": {"type": "hero.scene.toml", "hero_moves.clip": "no"}}, "has no clip 'no'"),
    ],
)
def test_a_scene_is_checked_against_its_models(write, changes, message):
    (found,) = said(write, figure() | changes)
    assert message in found


def test_names_in_logic_are_held_against_the_object_that_it_drives_and_marks_count_as_sent(write):
    brain = orders(
        hit={"type": "animation.play", "motion": "swing"},  # only the windmill has that
        level={"type": "animation.set", "input": "pase"},
        object={"type": "animation.set_morph", "morph": "grin"},
        modifier={"type": "animation.play", "motion": "swing", "object": "mill"},
    )
    nodes = figure() | figure("mill", animator=CLIP) | {"top": thing("hero", "brain")}
    nodes["hero_grip"]["target"], nodes["brain"] = "top/hero", {"type": "brain.graph.toml"}
    assert sorted(said(write, nodes, brain=brain)) == [
        "'top' in main.scene.toml has no input 'pase'. Did you mean 'pace'?",
        "'top' in main.scene.toml has no motion 'swing'. There are 'idle', 'strike', 'walk'.",
        "no animated object has the morph 'grin'. There are 'bulge'.",
    ]

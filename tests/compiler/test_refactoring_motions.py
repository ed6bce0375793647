import pytest

from support.animated_games import figure, moves, orders
from support.animation_graphs import animation, clip, cross_fade
from support.graphs import toml
from support.rigs import arm
from wirework.compiler.refactoring import carry_out, rename_declaration, rename_motion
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


def project(write, nodes, **graphs):
    arm().save(write("wirework.toml", 'scene = "main.scene.toml"').with_name("arm.glb"))
    for name, text in ({"moves": moves(), "other": moves()} | graphs).items():
        write(f"{name}.graph.toml", text)
    return write("main.scene.toml", toml("scene", nodes=nodes)).parent


@pytest.mark.parametrize(("section", "old"), [("inputs", "pace"), ("variables", "effort")])
def test_a_renamed_input_is_followed_where_logic_can_mean_no_other(write, section, old):
    def brain(*names):
        targets = {"own": ".", "theirs": "foe", "either": {"expr": "'f' + 'oe'"}}
        sets = zip(targets.items(), names, strict=True)
        return orders(
            **{k: {"type": "animation.set", "input": n, "object": t} for (k, t), n in sets}
        )

    nodes = figure("hero", "brain") | figure("foe", animator={"type": "other.graph.toml"})
    nodes["brain"] = {"type": "brain.graph.toml"}
    folder = project(write, nodes, brain=brain(old, old, old))
    plan = rename_declaration(Workspace(folder), folder / "moves.graph.toml", section, old, "vim")
    others = "vim" if section == "variables" else old  # which is renamed in every graph
    assert plan.texts[folder / "brain.graph.toml"] == brain("vim", others, others)
    assert [each.node for each in plan.leftovers] == ["do_either"] * (section == "inputs")


def test_renaming_what_a_crowds_chart_feeds_its_animation_by_is_listed(write):
    crowd = {"type": "scene.crowd", "model": "arm.glb", "children": ["brain", "moves"]}
    nodes = {"herd": crowd} | {each: {"type": f"{each}.graph.toml"} for each in ("brain", "moves")}
    folder = project(write, nodes, brain=orders({"pace": 1.0}))
    chart = folder / "brain.graph.toml"
    (left,) = rename_declaration(Workspace(folder), chart, "variables", "pace", "vim").leftovers
    assert "by the name 'pace'" in left.message

import re
from pathlib import Path

import pytest

from support.charts import state, to
from support.graphs import ruff, toml, wire
from support.inputs import game_with, project
from wirework.compiler import load_game, refactoring
from wirework.compiler.project_checks import project_warnings
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError

HOLDER = {"it": {"type": "scene.object", "children": ["mind"]}, "mind": {"type": "mind.graph.toml"}}


@pytest.mark.parametrize(
    ("written", "line", "message"),
    [
        ('jump = [\n"w",\n"spcae"]', 4, "no control 'spcae'. Did you mean 'space'?"),
        ('jump = "Space"', 2, "Did you mean 'space'?"),
        ('jump = "Esc"', 2, "Did you mean 'escape'"),
        ("jump = 1", 2, "1 is no binding"),
        ('jump = ["wasd", "x"]', 2, "'x' is a button, and the action is a vector. Buttons make"),
        ('jump = { up = "w", positive = "s" }', 2, "a binding has a `control`, or"),
        ('jump = { up = "pad_left_stick" }', 2, "`up` takes a button"),
        ('jump = { binding = ["w"] }', 2, "Did you mean 'bindings'?"),
        ('jump = { bindings = "w", deadzone = 0.1 }', 2, "Did you mean 'dead_zone'?"),
        ('jump = { bindings = "w", dead_zone = 15 }', 2, "from 0 up to 1"),
        ('jump = { bindings = "w", type = "axis" }', 2, "the action is an axis"),
        ('jump = { control = "w", scale = nan }', 2, "`scale` must be"),
        ('"high jump" = "w"', 2, "one word"),
        (f"jump = {['w'] * 33}", 2, "the limit is 32"),
    ],
)
def test_a_bad_binding_is_an_error_on_its_line(write, written, line, message):
    [fault] = Workspace(write("wirework.toml", f"[input]\n{written}").parent).diagnostics([])
    assert (fault.line, fault.severity) == (line, "error") and message in fault.message


def chart(**nodes):
    return toml("statechart", initial="a", nodes={"a": state(), **nodes})


def warnings_of(write, graph):
    workspace = Workspace(project(write, HOLDER, {"mind": graph}))
    units = [workspace.compile(path) for path in workspace.graphs]
    workspace.require(units)
    return {each.node: each.message for each in project_warnings(workspace, units)}


def test_a_graph_is_told_of_each_action_that_it_gets_wrong(write):
    graph = chart(
        a=state({"on": "action.press.jmup"}, {"on": "action.change.move"}, {"on": "picked.click"}),
        b=state({"on": "pointer.clik"}, {"on": "input.press.pad_a"}, {"on": "action.press"}),
        c=state({"on": "input.press.jump"}),
        read={"type": "input.button", "action": "fier"},
        combo={"type": "input.chord", "actions": ["shift", "control:left", "crouch"]},
        shape={"type": "input.axis", "action": "move"},
        raw={"type": "input.rebind", "action": "space", "control": "k"},
        key={"type": "input.rebind", "action": "jump", "control": "retrun"},
        way={"type": "input.ask_binding", "action": "move"},
        fine={"type": "input.reset_bindings", "action": ""},
    )
    found = warnings_of(write, graph)
    assert found.pop("a") == "there is no input action 'jmup'. Did you mean 'jump'?"
    assert found.pop("b") == "nobody sends 'pointer.clik'. Did you mean 'pointer.click'?"
    assert found.pop("c").endswith("Did you mean 'action.press.jump'?")
    assert found.pop("read").endswith("Did you mean 'fire'?")
    assert "'crouch'. Add it under [input]" in found.pop("combo")
    assert (
        found.pop("shape") == "'move' is a vector, which input.axis can't read. Use input.vector."
    )
    assert "no input action 'space'" in found.pop("raw")
    assert "no control 'retrun'" in found.pop("key")
    assert "needs a `direction`" in found.pop("way")
    assert not found


def test_renaming_an_action_follows_it_everywhere(write):
    graph = chart(
        a=state(
            {"on": "action.change.jump", "if": "action.change.jump.value < 0"},
            {"if": wire("both.pressed"), "to": "b"},
        ),
        b=state(entry=to("wait")),
        wait={"type": "event.wait", "event": "action.release.jump"},
        both={"type": "input.chord", "actions": ["fire", "jump"]},
    )
    root = project(write, HOLDER, {"mind": graph})
    write("tests/test_it.py", 'game.input.tap("jump")')
    with pytest.raises(EditError, match="'fire' is in use"):
        refactoring.rename_action(Workspace(root), "jump", "fire")
    with pytest.raises(EditError, match="Rename the action"):
        refactoring.rename_event(Workspace(root), "action.change.jump", "leap")
    refactoring.carry_out(plan := refactoring.rename_action(Workspace(root), "jump", "leap"))
    assert (root / "mind.graph.toml").read_text() == graph.replace("jump", "leap")
    assert [each.path.name for each in plan.leftovers] == ["test_it.py"]
    game = load_game(root)
    game.input.press("space", "fire")
    game.step()
    assert game.input["leap"].held and game.graphs["it/mind"].states == ["b"]


def test_the_manuals_map_and_graph_walk_and_compile_to_clean_code(write):
    page = (Path(__file__).parents[2] / "docs" / "input.md").read_text("utf-8")
    settings, walker = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    game = game_with(write, walker, settings + "[window]\ncapture_pointer = true")
    game.input.hold("w", 1.0)
    game.advance(1)
    assert tuple(game.world.find("it").position) == pytest.approx((0, 0, -3), abs=1e-4)
    assert (
        ruff("check", game.folder / "build")
        == ruff("format", "--diff", game.folder / "build")
        == ""
    )

import random

import pytest
from PySide6.QtTest import QTest

from support.studio_hands import LEFT
from wirework.compiler.workspace import Workspace
from wirework.studio import open_project
from wirework.studio.open_project import OpenProject


@pytest.fixture
def project(qapp, example):
    return OpenProject(example("watch"))


def units(project, of=OpenProject.unit):
    return {path.name.split(".")[0]: of(project, path) for path in project.workspace.graphs}


def edit(project, name, location, value):
    with project.open(project.root / f"graphs/{name}.graph.toml").edit("Set") as change:
        change.set(location, value)
    project.recompile()


@pytest.mark.parametrize("of", [OpenProject.unit, OpenProject.shipped_unit])
@pytest.mark.parametrize(
    ("location", "value", "compiled"),
    [(("layout", "share"), [1, 2], set()), (("doc",), "New.", {"pace", "guard", "yard"})],
)
def test_an_edit_compiles_its_graph_and_its_users_alone(project, of, location, value, compiled):
    before = units(project, of)
    edit(project, "pace", location, value)
    assert {
        name for name, unit in units(project, of).items() if unit is not before[name]
    } == compiled


def test_reuse_always_gives_what_a_fresh_compile_does(project):
    root, chance = project.root, random.Random(1)
    asset, hidden = root / "assets/guard.glb", root / "hidden"
    steps = [
        lambda: edit(project, "pace", ("layout", f"n{chance.random()}"), [1, 2]),
        lambda: edit(
            project, "pace", ("inputs", "x"), {"type": "int", "default": chance.choice([1, True])}
        ),
        lambda: edit(project, "pace", ("nodes", "loop"), {"type": "graphs/pace.graph.toml"}),
        lambda: edit(project, "pace", ("nodes", "loop"), {"type": "graphs/guard.graph.toml"}),
        lambda: edit(project, "guard", ("zz",), chance.random()),
        lambda: asset.rename(hidden) if asset.exists() else hidden.rename(asset),
        lambda: (root / "graphs/dusk.graph.toml").write_text(chance.choice(["x", "", "y = 1"])),
        *[lambda: project.open(root / "graphs/pace.graph.toml").undo()] * 5,
    ]
    for _ in range(50):
        chance.choice(steps)()
        project.recompile()
        fresh = Workspace(root, debug=True, texts=project.unsaved_texts())
        for path in fresh.graphs:
            ours, expected = project.unit(path), fresh.compile(path)
            assert (ours.code, ours.diagnostics) == (expected.code, expected.diagnostics)


def test_a_fault_below_the_layout_follows_its_line(qapp, write):
    path = write("a.graph.toml", 'kind = "function"\n[layout]\n[nodes.a]\ntype = "no"\n')
    project = OpenProject(path)
    assert [fault.line for fault in project.problems()] == [4]
    with project.open(path).edit("Move") as change:
        change.set(("layout", "a"), [0, 0])
    project.recompile()
    assert [fault.line for fault in project.problems()] == [5]


def test_work_on_a_large_project_waits_for_the_end_of_a_drag(studio, damage, qtbot, monkeypatch):
    monkeypatch.setattr(open_project, "MANY_NODES", 2)
    monkeypatch.setattr(open_project, "LONG_SETTLING_MS", 10)
    hands = studio(damage)
    project, window = hands.window.project, hands.window.windowHandle()
    place = hands.canvas.viewport().mapTo(hands.window, hands.empty())
    QTest.mousePress(window, LEFT, pos=place)
    try:
        with qtbot.assertNotEmitted(project.settled, wait=300):
            edited = hands.document.text.replace("2.0", "7.0")
            hands.document.replace_text(edited, "Set")
            project.recompile()
    finally:
        QTest.mouseRelease(window, LEFT, pos=place)
    qtbot.waitUntil(lambda: "7.0 * falloff" in hands.window.code.toPlainText())

"""Random steps, undos and redos, from graphs that are opened and closed at random."""

import contextlib
import random

import pytest

from support.refactoring_hands import faults_on_disk, files_of
from wirework.compiler import refactoring
from wirework.compiler.refactoring.renaming import users_of
from wirework.graphs import EditError
from wirework.studio.open_project import OpenProject
from wirework.studio.refactoring.steps import Reach

LEAF = """
format = 1
kind = "function"
inputs = { x = 1.0 }
nodes.twice = { type = "math.multiply", a = { from = "inputs.x" }, b = 2.0 }
outputs = { y = { from = "twice" } }
"""
USER = """
format = 1
kind = "function"
[inputs]
x = 1.0
[nodes.use]
type = "%s.graph.toml"
x = { from = "inputs.x" }
[outputs]
y = { from = "use.y" }
"""


def refactor(project, document, dice, name):
    workspace, path, graph = project.workspace, document.path, document.graph
    new = path.with_name(f"{name}.graph.toml")
    if (what := dice.choice(["inputs", "outputs", "file", "collapse"])) == "file":
        plan = refactoring.rename_file(workspace, path, new)
        reach = Reach(lambda w: users_of(w, path), lambda w: users_of(w, new))
    elif what == "collapse":
        plan = refactoring.collapse(workspace, path, list(graph.nodes), new)
        reach = Reach(new=lambda w: users_of(w, new))
    else:
        old = next(iter(getattr(graph, what)))
        plan, reach = refactoring.rename_declaration(workspace, path, what, old, name), None
    project.history.perform(plan, reach)


@pytest.mark.parametrize("seed", range(8))
def test_the_disk_always_compiles_and_undoing_everything_restores_it(qapp, write, tmp_path, seed):
    write("wirework.toml", 'name = "nest"')
    write("leaf.graph.toml", LEAF)
    for name, used in (("middle", "leaf"), ("top", "middle"), ("side", "leaf")):
        write(f"{name}.graph.toml", USER % used)
    dice, original, project = random.Random(seed), files_of(tmp_path), OpenProject(tmp_path)
    project.history.deleted.connect(project.close)
    for turn in range(40):
        document = project.open(dice.choice(project.workspace.graphs))
        action = dice.choice(["refactor", "refactor", "move", "undo", "undo", "redo", "close"])
        if action == "refactor":
            with contextlib.suppress(EditError):
                refactor(project, document, dice, f"n{turn}")
        elif action == "move":
            with document.edit("Move") as edit:
                edit.move_node("outputs", (turn, 0))
            project.recompile()
        elif action == "close":
            project.close(document)
        else:
            getattr(project.history, action)(document)
        assert faults_on_disk(tmp_path) == [] and project.problems() == []
    assert files_of(tmp_path) != original

    for _ in range(40):
        for path in project.workspace.graphs:
            if path.exists():
                project.history.undo(project.open(path))
    for document in project.documents.values():
        document.save()
    assert files_of(tmp_path) == original

import numpy as np
import pytest

from support.graphs import toml
from wirework.compiler import load
from wirework.compiler.workspace import Workspace
from wirework.graphs import Document
from wirework.runtime.blueprints import Blueprint
from wirework.studio.diagram.changes import Changes
from wirework.studio.diagram.reading import diagram_of
from wirework.studio.editors.scene.arrangement import Arrangement, Survey
from wirework.studio.editors.scene.edits import SceneChanges


class Bench:
    """A scene's document with no window. `built` is the truth: what its compiled code makes."""

    def __init__(self, path):
        self.path, self.document, self.survey = path, Document.open(path), Survey()
        self._read()

    def _read(self):
        self.workspace = Workspace(self.path, texts={self.path: self.document.text})
        unit = self.workspace.compile(self.path)
        self.diagram = diagram_of(self.document.graph, unit, unit.diagnostics)

    @property
    def scene(self):
        return Arrangement(self.document.graph, self.diagram.boxes, self.survey)

    def keys(self, name):
        return self.document.graph.nodes[name].keys

    def children(self, name):
        return list(self.document.graph.nodes[name].children)

    def apply(self, change):
        with self.document.edit("Change") as edit:
            changes = Changes(edit, self.document.graph, self.diagram, {})
            result = change(SceneChanges(changes, self.scene, self.workspace))
        self._read()
        return result

    def undo(self):
        self.document.undo()
        self._read()

    def built(self):
        """Each object's matrix in the world, by its name."""
        self.document.save()
        world = Blueprint(load(self.path)).world
        return {each.name: np.array(each.matrix().to_list()).T for each in world.objects}


@pytest.fixture
def bench(write):
    def make(text="", **nodes):
        nodes = {name: {"type": "scene.object"} | keys for name, keys in nodes.items()}
        return Bench(write("main.scene.toml", text or toml("scene", nodes=nodes)).resolve())

    return make


@pytest.fixture
def cube(write):
    """A model from -0.5 to 0.5 along X and Z, and from 0 to 1 up."""
    corners = [f"v {x - 0.5} {y} {z - 0.5}" for x in (0, 1) for y in (0, 1) for z in (0, 1)]
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    return write("cube.obj", "\n".join([*corners, *(f"f {face}" for face in faces)]))

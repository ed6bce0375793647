"""One terrain of an open scene, with its strokes as they are now, saved or not."""

from collections.abc import Collection, Iterable

import numpy as np

from ....compiler.finding import source_name, stem_of
from ....compiler.places import path_of
from ....compiler.report import Problem
from ....graphs import EditError
from ....runtime.terrain import Land, Terrain
from ....runtime.terrain.filters import resampled
from ....runtime.terrain.grids import Floats
from ....runtime.terrain.strokes import (
    SCULPT_RANGE,
    offsets_of,
    paint_levels,
    paint_of,
    sculpt_levels,
)
from ...image_file import Levels
from ..scene.arrangement import Arrangement
from ..scene.open_scene import OpenScene
from .brushes import PAINTS, Brush, Spot, Stroke
from .first_strokes import start_file
from .starting import LAYER, TERRAIN
from .stroke_file import StrokeFile, Strokes
from .stroke_users import PORTS, users_of


def terrains_in(scene: Arrangement) -> list[str]:
    """Those that show. One inside a prefab is sculpted in its own scene."""
    return [n for n in scene.names if n in scene.shown and scene.boxes[n].subtitle == TERRAIN]


def layers_of(scene: Arrangement, terrain: str) -> list[str]:
    """The nodes that cover one."""
    boxes = (scene.boxes[name] for name in scene.graph.children_of(terrain))
    return [box.name for box in boxes if box.subtitle == LAYER and not box.bypass]


class Plot:
    """It lasts for one stroke. Each method raises `EditError` or `GraphError` to refuse."""

    def __init__(self, scene: OpenScene, name: str, land: Land) -> None:
        self._scene, self._project, self._name = scene, scene.editor.project, name
        self._grid, last = land.terrain.grid, land.terrain
        self._bare = last.heights if last.unsculpted is None else last.unsculpted
        self._reach = scene.arrangement.ports(name).number("sculpt_range") or SCULPT_RANGE
        self._before: dict[str, Floats] = {}  # the offsets or the paint, by node
        self.land = land

    def begin(self, brush: Brush, start: Spot, layer: str) -> Stroke:
        """It works on copies, so to take it back is to forget it."""
        scene, land = self._scene.arrangement, self.land
        if lock := self._scene.editor.document.lock:
            raise EditError(lock)
        if brush.tool in PAINTS:
            layers = layers_of(scene, self._name)
            painted = (each for each in layers if scene.ports(each).value("paint"))
            self._before = {name: self._read(name) for name in (*painted, layer)}
            paints = {name: each.copy() for name, each in self._before.items()}
            return Stroke(brush, self._grid, start, land.terrain.heights, paints, layer)
        scene.ports(self._name).check_unwired("sculpt_range")
        self._before = {self._name: self._read(self._name)}
        heights = self._bare + self._before[self._name]  # the last stroke may be in no survey yet
        self.land = Land(Terrain(heights, land.terrain.size), land.pose, land.path)
        return Stroke(brush, self._grid, start, heights.copy(), limits=(self._bare, self._reach))

    def keep(self, stroke: Stroke) -> None:
        """Makes it one step of the scene's undo, with any image that it is the first to need."""
        if stroke.window is None:
            return
        document, (window, name) = self._scene.editor.document, (stroke.window, self._name)
        after = stroke.paints or {name: stroke.heights}
        before = self._before if stroke.paints else {name: self.land.terrain.heights}
        changes: dict[str, Floats] = {}
        for node, values in after.items():
            if (change := values[window] - before[node][window]).any():
                changes[node] = np.zeros(self._grid.shape, np.float32)
                changes[node][window] = change
        label, text = f"{stroke.brush.tool.capitalize()} Terrain", document.text
        made = self._files_needed(changes)
        if made:
            root = self._project.root
            ports = {n: {self._port(n): source_name(f.path, root)} for n, f in made.items()}
            text = self._scene.text_with(ports)
        files = {node: file for node in changes if (file := made.get(node) or self._file(node))}
        changed = [f for node, f in files.items() if f.replace(self._plus(node, f, changes[node]))]
        link = Strokes(changed, list(made.values())) if changed or made else None
        document.replace_text(text, label, link)
        self._project.recompile()

    def _files_needed(self, nodes: Iterable[str]) -> dict[str, StrokeFile]:
        """New ones, by node, so that each of some nodes has an image that no other names."""
        editor, made = self._scene.editor, dict[str, StrokeFile]()
        for node in nodes:
            if node in made:
                continue
            if file := self._file(node):
                start, needy = file.pixels, self._parting(node, file, made)
            else:
                start, needy = self._levels(node, np.zeros(self._grid.shape, np.float32)), [node]
            for each in needy:
                new = made[each] = start_file(self._project, self._stem(each), start)
                editor.take_strokes(new)
                if file:
                    editor.say(f"{each} shared {file.path.name}, and now has its own copy.")
        return made

    def _parting(self, node: str, file: StrokeFile, gone: Collection[str]) -> list[str]:
        """Those that must have a copy of a node's image. One that it is named after keeps it."""
        path, users = self._scene.path, list(users_of(self._project.workspace, file.path))
        # Its steps are in one scene's undo, so no other may add to them.
        if file.scene is not self._scene.editor.document or any(e.scene != path for e in users):
            return [node]
        others = [each.node for each in users if each.node != node and each.node not in gone]
        return others if not others or file.path.stem == self._stem(node) else [node]

    def _stem(self, node: str) -> str:
        return f"{stem_of(self._scene.path)}_{node}_{self._port(node)}"

    def _port(self, node: str) -> str:
        return PORTS[self._scene.arrangement.graph.nodes[node].type]

    def _values(self, node: str, levels: Levels) -> Floats:
        return offsets_of(levels, self._reach) if node == self._name else paint_of(levels)

    def _levels(self, node: str, values: Floats) -> Levels:
        return sculpt_levels(values, self._reach) if node == self._name else paint_levels(values)

    def _read(self, node: str) -> Floats:
        if file := self._file(node):
            return resampled(self._values(node, file.pixels), self._grid.shape)
        return np.zeros(self._grid.shape, np.float32)

    def _plus(self, node: str, file: StrokeFile, change: Floats) -> Levels:
        """An image that is finer than the terrain stays so, and a coarser one is made finer."""
        rows, columns = map(max, file.pixels.shape, self._grid.shape)
        parts = self._values(node, file.pixels), change
        first, second = (resampled(each, (rows, columns)) for each in parts)
        return self._levels(node, first + second)

    def _file(self, node: str) -> StrokeFile | None:
        ports, port = self._scene.arrangement.ports(node), self._port(node)
        ports.check_unwired(port)
        if not (written := ports.value(port)):
            return None
        try:
            source = self._project.workspace.asset(str(written), self._scene.path)
        except Problem as problem:
            raise EditError(f"`{port}` of {node!r}: {problem}") from None
        if not (path := path_of(source, self._project.root)).is_relative_to(self._project.root):
            raise EditError(f"{written} isn't the project's own. Copy it in to paint on it.")
        file = self._project.open_strokes(path)
        return file if file.scene else self._scene.editor.take_strokes(file)

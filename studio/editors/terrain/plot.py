"""One terrain of an open scene, with its strokes as they are now, saved or not."""

import itertools
from pathlib import Path

import numpy as np

from ....compiler.finding import source_name, stem_of
from ....compiler.places import path_of
from ....compiler.report import Problem
from ....graphs import EditError, GraphError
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
from .starting import LAYER, TERRAIN
from .stroke_file import StrokeFile, Strokes, blank_file

FOLDER = "assets/terrain"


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
        files = {node: self._file(node) for node in changes}
        new = {node: self._make_file(node) for node, file in files.items() if file is None}
        label, text = f"{stroke.brush.tool.capitalize()} Terrain", document.text
        opened = {node: file or self._open(new[node]) for node, file in files.items()}
        if new:
            root = self._project.root
            ports = {
                node: {self._port(node): source_name(path, root)} for node, path in new.items()
            }
            text = self._scene.text_with(ports)
        changed = [f for node, f in opened.items() if f.replace(self._plus(node, f, changes[node]))]
        document.replace_text(text, label, Strokes(changed) if changed else None)
        self._project.recompile()

    def _port(self, node: str) -> str:
        return "sculpt" if node == self._name else "paint"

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
        return self._open(path)

    def _open(self, path: Path) -> StrokeFile:
        return self._scene.editor.take_strokes(self._project.open_strokes(path))

    def _make_file(self, node: str) -> Path:
        """A blank one that an undone or discarded stroke has left is used again."""
        blank = self._levels(node, np.zeros(self._grid.shape, np.float32))
        stem = f"{stem_of(self._scene.path)}_{node}_{self._port(node)}"
        for number in itertools.count(1):
            path = self._project.root / FOLDER / f"{stem}{f'_{number}' * (number > 1)}.png"
            if not path.exists():
                try:
                    path.parent.mkdir(parents=True, exist_ok=True)
                except OSError as error:
                    raise EditError(f"{FOLDER} can't be made: {error.strerror}.") from None
                blank_file(path, blank)
                return path
            if path.name not in self._scene.editor.document.text and self._holds(path, blank):
                return path
        raise AssertionError

    def _holds(self, path: Path, levels: Levels) -> bool:
        try:
            file = self._project.strokes.get(path.resolve()) or StrokeFile(path)
        except GraphError:
            return False
        return np.array_equal(file.pixels, levels)

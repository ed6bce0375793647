"""The brush in a 3D view: its ring, its keys, and a stroke from the press to the release."""

import numpy as np
from pyglm import glm
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QColor, QKeyEvent

from ....graphs import EditError, GraphError
from ....runtime.terrain import Land, Terrain
from ..scene.eye import Pixel
from ..scene.gestures import Gesture, Keys
from ..scene.marks import Lines
from ..scene.space import Array
from ..scene.view import SceneView
from .bar import BrushBar
from .brushes import OPPOSITES, PAINTS, Brush, Spot, Stroke, least_radius
from .plot import Plot, layers_of, terrains_in
from .starting import add_layer
from .wet import Wet

PEN = "terrain"
DWELL_MS = 60  # between dabs, while the pointer is held still
_DWELL_SHARE = 0.3  # of a dab
_RING, _CORE = "#ffffff", "#ffd27a"
_ROUND = np.exp(1j * np.linspace(0, 2 * np.pi, 97))
_ACROSS = 10  # brushes fit across the view, at first


class Sculptor(QObject):
    """Its owner finds room for `bar`."""

    def __init__(self, view: SceneView) -> None:
        super().__init__(view)
        self.view, self.scene, self.bar = view, view.scene, BrushBar()
        self._colors: dict[str, str] = {}  # of the layers that the bar lists
        self._selected: list[str] = []
        self._is_fitted = False
        self.bar.hide()
        view.pens[PEN] = lambda view, at, keys: Brushing(self, at, keys)
        view.installEventFilter(self)
        view.pointed.connect(self._hover)
        view.looked.connect(self._hover)
        self.scene.changed.connect(self._follow)
        self.bar.changed.connect(self._hover)
        self.bar.layer_requested.connect(self._add_layer)

    @property
    def layer(self) -> str:
        """The node to paint with, if there is one."""
        return self.bar.layers.currentText()

    def ground_at(self, pixel: Pixel) -> tuple[str, Land, Array] | None:
        """The nearest terrain at a pixel, whatever stands on it, and the point there."""
        scene, ray = self.scene.arrangement, self.view.eye.ray(pixel)
        lands = {name: land for name in terrains_in(scene) for land in scene.lands(name)}
        met = ((land.ray(ray.origin, ray.direction), name) for name, land in lands.items())
        hit = min(((far, name) for far, name in met if far is not None), default=None)
        return hit and (hit[1], lands[hit[1]], ray.at(hit[0]))

    def show_ring(self, land: Land | None = None, middle: Array | None = None) -> None:
        """The brush's rim, and the core in which it has its whole strength. Or neither."""
        lines, brush = [], self.bar.brush
        for share, color in ((1 - brush.softness, _CORE), (1, _RING)) if land else ():
            assert land
            assert middle is not None
            radius = max(brush.radius, least_radius(land.terrain.grid) * _scale_of(land))
            spots = complex(middle[0], middle[2]) + _ROUND * radius * share
            flat = np.column_stack([spots.real, spots.imag])
            points = np.insert(flat, 1, land.heights(flat), axis=1)
            lines.append(Lines(np.stack([points[:-1], points[1:]], axis=1), color, True))
        self.view.show_lines(PEN, lines)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or self.view.pen != PEN:
            return False
        assert isinstance(event, QKeyEvent)
        # With AltGr, which some layouts need for the brackets, Windows reports Control and Alt.
        return event.modifiers() != Keys.ControlModifier and self.bar.take_key(event.text())

    def _hover(self) -> None:
        if self.view.wet is None:
            pointer = self.view.pointer if self.view.pen == PEN else None
            found = pointer and self.ground_at(pointer)
            self.show_ring(*found[1:]) if found else self.show_ring()

    def _follow(self) -> None:
        is_in_hand = self.view.pen == PEN
        if is_in_hand == self.bar.isHidden():
            self.bar.setVisible(is_in_hand)
            if is_in_hand:  # for its keys
                self.view.setFocus()
            self._hover()
        if not is_in_hand:
            return
        if not self._is_fitted:
            self._is_fitted, eye = True, self.view.eye
            self.bar.fit(float(eye.pixel_size(np.array(eye.target))) * eye.size[0] / _ACROSS)
        self._list_layers()
        self._hover()

    def _list_layers(self) -> None:
        """A layer that is selected in the tree is chosen."""
        scene, former = self.scene.arrangement, self._selected
        names = [each for terrain in terrains_in(scene) for each in layers_of(scene, terrain)]
        colors = {name: _color_of(scene.ports(name).value("color")) for name in names}
        self._selected = self.scene.objects
        wanted = [*names, self.layer, *(self._selected if self._selected != former else ())]
        chosen = next((each for each in reversed(wanted) if each in colors), "")
        if (colors, chosen) != (self._colors, self.layer) or not colors:
            self._colors = colors
            self.bar.show_layers(colors, chosen)

    def _add_layer(self) -> None:
        scene = self.scene.arrangement
        terrains, chosen = terrains_in(scene), (*self.scene.objects, *filter(None, [self.layer]))
        near = (each for name in chosen for each in (name, *scene.ancestors(name)))
        if terrain := next((each for each in (*near, *terrains) if each in terrains), None):
            count = len(layers_of(scene, terrain))
            self.scene.apply("Add Layer", lambda changes: add_layer(changes, terrain, count))
            self.bar.start_painting()
        else:
            self.view.say(_NONE)


_NONE = "There is no terrain. Add one with Tab."


class Brushing(Gesture):
    """The pointer is followed over the ground as it was, or a rising hill would draw it nearer."""

    def __init__(self, sculptor: Sculptor, start: Pixel, keys: Keys) -> None:
        """Raises `EditError`."""
        super().__init__(sculptor.view, start)
        self._sculptor, scene = sculptor, sculptor.scene
        if not (found := sculptor.ground_at(start)):
            has_any = terrains_in(scene.arrangement)
            raise EditError("Start the stroke on a terrain." if has_any else _NONE)
        name, land, point = found
        brush = _held(sculptor.bar.brush, keys)
        if brush.tool in PAINTS and sculptor.layer not in layers_of(scene.arrangement, name):
            raise EditError(f"Choose one of the layers of {name!r}, or add one with +.")
        brush = brush._replace(radius=brush.radius / _scale_of(land))
        self._plot, self._inverse = Plot(scene, name, land), glm.inverse(land.pose)
        try:
            self._stroke: Stroke = self._plot.begin(brush, self._own(point), sculptor.layer)
            self._file = scene.editor.project.drafts.folder / "stroke.npy"
        except (GraphError, OSError) as error:
            raise EditError(str(error)) from None
        self._now = Land(Terrain(self._stroke.heights, land.terrain.size), land.pose)
        self._point: Array | None = point
        self._dwelling = QTimer(sculptor, interval=DWELL_MS)
        self._dwelling.timeout.connect(self._dwell)
        self._dwelling.start()
        self._show()

    def follow(self, at: Pixel, keys: Keys) -> None:
        ray, stroke, dabs = self.view.eye.ray(at), self._stroke, self._stroke.dabs
        far = self._plot.land.ray(ray.origin, ray.direction)
        former, self._point = self._point, None if far is None else ray.at(far)
        if self._point is not None:
            # Past a crest the pointer lands far off, and the hidden ground between isn't meant.
            slip = np.hypot(*np.subtract(at, self.at)) * self.view.eye.pixel_size(self._point)
            reach = 12 * slip + 2 * self._sculptor.bar.brush.radius
            if former is None or np.linalg.norm(self._point - former) > reach:
                stroke.jump(self._own(self._point))
            stroke.to(self._own(self._point))
        if stroke.dabs != dabs:
            self._dwelling.start()
        self._show()

    def drop(self, keys: Keys) -> None:
        self._dwelling.stop()
        try:
            self._plot.keep(self._stroke)
        except (EditError, GraphError) as error:
            self.view.say(str(error))
        self.view.scene.load_now()  # or one picture would have the ground as it was

    click = drop

    def end(self) -> None:
        self._dwelling.stop()
        self._dwelling.deleteLater()
        self.view.wet = None
        self.view.pointed.emit()

    def _own(self, point: Array) -> Spot:
        own = self._inverse * glm.vec3(*point.tolist())
        return own.x, own.z

    def _dwell(self) -> None:
        if self._point is not None:
            self._stroke.dab(_DWELL_SHARE)
            self._show()

    def _show(self) -> None:
        self.view.wet = Wet(self._plot.land.path, self._stroke, self._stroke.dabs, self._file)
        self._sculptor.show_ring(None if self._point is None else self._now, self._point)
        self.view.refresh()


def _scale_of(land: Land) -> float:
    return float(np.linalg.norm(land.matrix[:3, 0]))


def _held(brush: Brush, keys: Keys) -> Brush:
    if keys & Keys.ControlModifier:
        return brush._replace(tool=OPPOSITES.get(brush.tool, brush.tool))
    is_smoothing = keys & Keys.ShiftModifier and brush.tool not in PAINTS
    return brush._replace(tool="smooth") if is_smoothing else brush


def _color_of(written: object) -> str:
    if isinstance(written, list) and len(written) >= 3:  # which is linear
        red, green, blue = np.clip(written[:3], 0, 1) ** (1 / 2.2)
        return QColor.fromRgbF(red, green, blue).name()
    return written[:7] if isinstance(written, str) else "#ffffff"

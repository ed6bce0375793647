"""The 3D view: the child's picture, what is drawn over it, and the mouse."""

import dataclasses
import math
from collections.abc import Callable, Collection, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from ....graphs import EditError
from ... import theme
from ...assets.drops import accept_copy, files_in, sources_in, take_drop
from ...canvas.bubble import Bubble
from ..terrain.wet import Wet
from . import painting, picking
from .arrangement import Arrangement, Pending
from .eye import FOV, Eye, Pixel
from .gestures import Banding, Gesture, Gripping, Keys, Looking, Transforming
from .gizmo import REACH, Axes, Gizmo, Steps, Tool
from .layer import Layer
from .marks import Grip, Lines
from .open_scene import OpenScene
from .overlay import Overlay
from .painter import Sitting
from .picture import Picture
from .region_painting import draw_notes
from .region_pens import PENS
from .space import AXES, Array, snapped

Pen = Callable[["SceneView", Pixel, Keys], Gesture]  # which may raise `EditError` to refuse

_BUTTON = Qt.MouseButton
_CLICK = 4.0  # pixels that a click may slip
_NOTCH = 1.2  # how much one notch of the wheel zooms
_OVERHANG = 24  # pixels


class SceneView(QWidget):
    """A drag only changes `_pending` until it ends, so it compiles nothing."""

    looked = Signal()  # `eye` is new
    pointed = Signal()  # `pointer` is new, with no drag under way
    pen_dropped = Signal()  # by Escape
    opened = Signal(str)  # a node was double-clicked
    menu_requested = Signal(QPoint)
    # A type's name or files' paths, the point of the world, and the node that is there or None.
    dropped = Signal(object, object, object)

    def __init__(self, scene: OpenScene) -> None:
        super().__init__()
        self.scene, self.eye = scene, Eye()
        self.tool: Tool = "move"
        self.pen = ""  # one of `pens`, which then takes drags in the tool's place
        self.pens: dict[str, Pen] = {
            name: lambda view, at, keys, pen=pen: pen(view, at) for name, pen in PENS.items()
        }
        self.wet: Wet | None = None  # a terrain brush's stroke, while it is in hand
        self.is_local, self.snaps, self.steps = False, False, Steps(0.5, 15, 0.1)
        self.has_grid = self.has_marks = True
        self.has_lamp = False
        self.pointer: Pixel | None = None
        self.picture, self.bubble = Picture(scene, self), Bubble(self)
        self.layer = Layer(self)
        self._border = ""
        self._overhang: QWidget | None = None
        self._arrangement: Arrangement = scene.arrangement  # as a drag and the layer have it
        self._pending: Pending = {}
        self.overlay = Overlay(scene, self._arrangement, {}, has_all=True)
        self._extra: dict[str, Sequence[Lines]] = {}
        self._gesture: Gesture | None = None
        self._button = _BUTTON.NoButton
        self._hot: Axes | Grip | None = None
        self._last_click: Pixel | None = None
        self._before_click: list[str] = []  # the selection
        self._has_looked = False
        self._is_riding = False  # the eye goes with the layer's camera
        self._was_perspective = False  # before a side was chosen
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setMinimumSize(160, 120)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        scene.changed.connect(self._follow)
        scene.refused.connect(self.say)
        self.picture.arrived.connect(self.update)

    @property
    def arrangement(self) -> Arrangement:
        """The scene as it shows."""
        return self._arrangement

    @property
    def has_brush(self) -> bool:
        """Whether the pen is the terrain's."""
        return bool(self.pen) and self.pen not in PENS

    def gizmo(self, eye: Eye | None = None) -> Gizmo | None:
        """That of the selection."""
        if self.pen:
            return None
        asked = self._arrangement, self._pending, self.tool, eye or self.eye
        return self.layer.gizmo(asked[3], lambda: self.scene.gizmo(*asked, is_local=self.is_local))

    def under(self, pixel: Pixel) -> list[str]:
        """The nodes at a pixel, nearest first."""
        if not self.scene.is_edited:
            return self.overlay.outlined_at(self.eye, pixel)
        return picking.under(self._arrangement, self.overlay.icons, self.eye, pixel)

    def show_lines(self, key: str, lines: Sequence[Lines]) -> None:
        """Draws lines in the world, in place of the last that had this key."""
        self._extra[key] = lines
        self.update()

    def show_border(self, color: str) -> None:
        """With no colour it has none."""
        self._border = color
        self.update()

    def overhang(self, strip: QWidget) -> None:
        """Keeps a widget of its own along its top."""
        self._overhang = strip

    def say(self, text: str) -> None:
        """Tells why something wasn't done."""
        x, y = self.pointer or (40, 40)
        self.bubble.say(text, QPoint(round(x), round(y)))

    def look(self, eye: Eye) -> None:
        """Moves the eye."""
        self.eye, self._has_looked = dataclasses.replace(eye, fov=FOV), True
        self._is_riding = False
        self._was_perspective &= bool(eye.side) and eye.is_flat
        self.refresh()
        self.looked.emit()

    def look_from(self, side: str) -> None:
        """An orthographic view. Orbiting away from it brings perspective back."""
        self._was_perspective |= not self.eye.is_flat
        self.look(self.eye.from_side(side))

    def orbited(self, right: float, down: float) -> Eye:
        """The eye after a drag."""
        is_flat = self.eye.is_flat and not self._was_perspective
        return dataclasses.replace(self.eye.orbited(right, down), is_flat=is_flat)

    def look_through_camera(self) -> bool:
        """Stands where the scene's camera does. False if there is none."""
        if (name := self.scene.camera) is None:
            return False
        scene = self.scene.arrangement
        pose, goal = scene.pose(name), scene.ports(name).vector("look_at")
        goal = pose.position - 10 * pose.turn[:, 2] if goal is None else goal
        self.look(self.eye.standing(scene.origin(name), (scene.space(name) @ (*goal, 1))[:3]))
        self._is_riding = self.layer.camera_eye(self.eye) is not None
        if self._is_riding:
            self.show_again()
        return True

    def frame(self, names: Collection[str] = ()) -> None:
        """Brings some nodes into view, or with none all."""
        scene = self._arrangement
        self.look(self.eye.framing(scene.extent(scene.outermost(names or scene.shown))))

    def steps_with(self, keys: Keys) -> Steps:
        """Ctrl turns snapping on, or off."""
        return self.steps if self.snaps != bool(keys & Keys.ControlModifier) else Steps()

    def landing(
        self, pixel: Pixel, keys: Keys = Keys.NoModifier, without: Collection[str] = ()
    ) -> Array:
        """Where something that is put at a pixel stands. Snapping keeps it on what it lands on."""
        point = picking.landing(self.scene.arrangement, self.eye, pixel, without)
        level = snapped(point, self.steps_with(keys).metres or 0.01)
        return np.where(AXES[self.eye.floor] > 0, point, level)

    def is_second_click(self, pixel: Pixel) -> bool:
        """Whether the last click was there too."""
        return self._last_click is not None and math.dist(self._last_click, pixel) <= _CLICK

    def preview(self, pending: Pending) -> None:
        """Shows the editor's graph with other values on some ports."""
        self._pending, scene = pending, self.scene
        is_moved = pending and scene.is_edited
        written = scene.arrangement.moved(pending) if is_moved else scene.arrangement
        self._arrangement = self.layer.posed(written)
        if self._is_riding and not self._gesture:
            self.eye = self.layer.camera_eye(self.eye) or self.eye
        self.overlay = Overlay(scene, self._arrangement, pending, has_all=self.has_marks)
        self.refresh()

    def show_again(self) -> None:
        """The layer has changed."""
        self.preview(self._pending)

    def commit(self, label: str) -> None:
        """Writes those values as one step."""
        if self._pending and not self.layer.divert(self._pending):
            self.scene.write(label, self._pending)

    def refresh(self) -> None:
        """Asks for a picture, if anything that it shows has changed."""
        if self.isVisible():
            scene, ratio = self._arrangement, self.devicePixelRatioF()
            poses = {
                name: [part.tolist() for part in scene.object_pose(name)] for name in scene.pending
            }
            size = round(self.width() * ratio), round(self.height() * ratio)
            is_clear = self.has_brush  # of the grid and outlines, which also take time
            selected = [] if is_clear else sorted(self.scene.objects)
            shown = self.has_grid and not is_clear, self.has_lamp, selected, poses
            posing = self.layer.order()
            lifts = {name: scene.lift(name, scene.pose(name).position) for name in poses}
            self.picture.ask(
                Sitting(self.scene.path, self.eye, size, *shown, posing, self.wet, lifts)
            )
            self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.scene.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._cancel()
        self.scene.watch(False)
        self.picture.rest()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.eye = dataclasses.replace(self.eye, size=(self.width(), self.height()))
        if self._overhang:
            self._overhang.setGeometry(0, 0, self.width(), _OVERHANG)
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        image, sitting = self.picture.image, self.picture.sitting
        # What is drawn over the picture goes with it, however late that is.
        eye = sitting.eye if sitting and not self.scene.painter.has_stalled else self.eye
        eye = dataclasses.replace(eye, size=self.eye.size)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            if image:
                spare = round((self.width() - self.height() * image.width() / image.height()) / 2)
                spare *= sitting is not None and sitting.eye.size != eye.size
                painter.drawImage(self.rect().adjusted(spare, 0, -spare, 0), image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for lines in self._extra.values():
                painting.draw_lines(painter, eye, lines)
            self.overlay.draw(painter, eye)
            self.layer.draw(painter, eye)
            self._draw_tools(painter, eye)
            if self._border:
                painting.draw_border(painter, self.rect(), self._border)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.bubble.hide()
        if self._gesture:  # another button takes a drag back
            self._cancel()
            return
        at, keys = _pixel_of(event), event.modifiers()
        self.pointer, self._button = at, event.button()
        is_shifted = bool(keys & Keys.ShiftModifier)
        if self._button == _BUTTON.RightButton:
            self._gesture = Looking(self, at, lambda: self._offer_menu(at), pans=is_shifted)
        elif self._button == _BUTTON.MiddleButton:
            self._gesture = Looking(self, at, lambda: self._centre_on(at), pans=True)
        elif self._button == _BUTTON.LeftButton:
            try:
                self._gesture = self._grab(at, keys)
            except EditError as error:
                self.say(str(error))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self.pointer = _pixel_of(event)
        if (gesture := self._gesture) is None:
            self._hover(self._part_at(at))
            self.layer.hover(None if self._hot else at)
            self.pointed.emit()
        elif gesture.has_moved or math.dist(at, gesture.start) > _CLICK:
            gesture.has_moved = True
            try:
                gesture.follow(at, event.modifiers())
            except EditError as error:
                self._cancel()
                self.say(str(error))
            gesture.at = at
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (gesture := self._gesture) and event.button() == self._button:
            self._gesture, self._before_click = None, self.scene.objects
            (gesture.drop if gesture.has_moved else gesture.click)(event.modifiers())
            gesture.end()
            self._last_click = None if gesture.has_moved else gesture.start
            self._cancel()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_plain = event.button() == _BUTTON.LeftButton and not event.modifiers()
        is_plain = is_plain and not self.has_brush  # to which it is two dabs
        is_plain = is_plain and not self.layer.has_part_at(_pixel_of(event))
        found = self.under(_pixel_of(event)) if is_plain and self.scene.is_edited else []
        # Its first click may have passed the selection on to what is behind.
        if names := [name for name in (*self._before_click, *self.scene.objects) if name in found]:
            self.scene.select(names[:1])
            self.opened.emit(names[0])
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None:
            at = event.position().x(), event.position().y()
            self.look(self.eye.zoomed(_NOTCH ** (event.angleDelta().y() / 120), at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            event.ignore()
        elif self._gesture:
            self._cancel()
        elif self.pen:
            self.pen_dropped.emit()
        elif not self.layer.escape():
            self.scene.select([])

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self._hover(None)
        self.layer.hover(None)
        self.pointed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        data = event.mimeData()
        accept_copy(event, self.scene.is_edited and (sources_in(data) or files_in(data)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.setFocus()
        self.pointer = event.position().x(), event.position().y()
        place = self.landing(self.pointer), next(iter(self.under(self.pointer)), None)
        take_drop(self, event, lambda sources: self.dropped.emit(sources, *place))

    def _follow(self) -> None:
        scene = self.scene.arrangement
        if (scene.graph, scene.boxes) != (self._arrangement.graph, self._arrangement.boxes):
            self._pending = {}
            self._let_go()
        self._arrangement = scene
        if not self._has_looked and not self.look_through_camera() and scene.survey.poses:
            self.frame()
        self.preview(self._pending)

    def _draw_tools(self, painter: QPainter, eye: Eye) -> None:
        gesture = self._gesture if self._gesture and self._gesture.has_moved else None
        is_held = isinstance(gesture, Transforming)
        if not isinstance(gesture, Gripping) and (gizmo := self.gizmo(eye)):
            hot = self._hot if isinstance(self._hot, tuple) else None
            painting.draw_gizmo(painter, gizmo, hot, is_held=is_held)
        for grip in () if is_held else self.overlay.grips:
            if eye.sees(grip.place):
                painting.draw_grip(painter, eye.project(grip.place), is_hot=grip is self._hot)
        painting.draw_lines(painter, eye, gesture.lines if gesture else ())
        painting.draw_compass(painter, eye)
        if isinstance(gesture, Banding):
            painting.draw_band(painter, gesture.start, gesture.at)
        elif gesture and gesture.text:
            beside = gesture.at[0] + 24, gesture.at[1] + 24
            painting.draw_note(painter, self.rect(), gesture.text, beside, theme.TEXT)
        foot, image = (0, self.height()), self.picture.image
        if failure := self.scene.failure:
            text = f"{'This is the last good picture' if image else 'No picture'}. {failure}"
            painting.draw_note(painter, self.rect(), text, foot, theme.WARNING)
        elif image is None and self.scene.has_picture:
            painting.draw_note(painter, self.rect(), "Drawing…", foot, theme.DIM)
        elif copy := next(filter(self._arrangement.is_copy, self.scene.objects), None):
            text = f"{copy} is a row of a table. The inspector is for all of its rows."
            painting.draw_note(painter, self.rect(), text, foot, theme.DIM)
        else:
            draw_notes(painter, self.rect(), self.overlay.plan, self.scene.objects)

    def _part_at(self, at: Pixel) -> Axes | Grip | None:
        eye = self.eye
        seen = (grip for grip in self.overlay.grips if eye.sees(grip.place))
        near = [grip for grip in seen if math.dist(eye.project(grip.place), at) <= REACH]
        # One that points at the eye can't be dragged, and lies over the gizmo's middle.
        if near := [grip for grip in near if not grip.is_end_on(eye)]:
            return min(near, key=lambda grip: math.dist(eye.project(grip.place), at))
        return gizmo.part_at(at) if (gizmo := self.gizmo()) else None

    def _hover(self, part: Axes | Grip | None) -> None:
        if part is not self._hot:
            self._hot = part
            self.update()

    def _grab(self, at: Pixel, keys: Keys) -> Gesture:
        ends = [side for side, end in painting.compass_ends(self.eye) if math.dist(end, at) <= 9]
        if ends:  # the near end hides the far one, and a second click turns round
            side = ends[0] if ends[-1] == self.eye.side else ends[-1]
            return Looking(self, at, lambda: self.look_from(side), pans=False)
        if keys & Keys.AltModifier:
            return Looking(self, at, lambda: None, pans=bool(keys & Keys.ShiftModifier))
        self._hover(part := self._part_at(at))
        if isinstance(part, Grip):
            return Gripping(self, at, part)
        if self.pen:
            return self.pens[self.pen](self, at, keys)
        gizmo = self.gizmo()
        return Transforming(self, at, gizmo, part) if gizmo and part else Banding(self, at)

    def _cancel(self) -> None:
        self._let_go()
        self.preview({})

    def _let_go(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.end()
        self.layer.cancel()

    def _centre_on(self, at: Pixel) -> None:
        point = picking.landing(self._arrangement, self.eye, at)
        self.look(dataclasses.replace(self.eye.focused(point), target=tuple(point.tolist())))

    def _offer_menu(self, at: Pixel) -> None:
        if self.scene.is_edited:
            found = self.under(at)[:1]
            if not (set(found) & set(self.scene.selection) or self.layer.has_part_at(at)):
                self.scene.select(found)
            self.menu_requested.emit(self.mapToGlobal(QPoint(round(at[0]), round(at[1]))))


def _pixel_of(event: QMouseEvent) -> Pixel:
    return event.position().x(), event.position().y()

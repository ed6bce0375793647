"""What lies over the picture: the chosen agent's marker, and the layers of `outlining.py`."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QMenu, QToolButton

from .layers import LAYERS, Outlines
from .moments import Agent
from .player import Player

_MOST_SMOOTH = 2_500  # lines. Qt is several times as fast with jagged ones
_MARKER, _SHADE = QColor("#7fe8ff"), QColor(0, 0, 0, 170)
_SMALLEST_MARKER = 18  # pixels
_BOLD = ("contacts", "joints")  # which are short


def paint_outlines(painter: QPainter, outlines: Outlines, place: QRectF) -> None:
    """`place` is where the picture is."""
    count = sum(map(len, outlines.lines.values()))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, count <= _MOST_SMOOTH)
    for sort, color in (each for sorts in LAYERS.values() for each in sorts.items()):
        if (shares := outlines.lines.get(sort)) is not None:
            ends = shares * (place.width(), place.height()) + (place.x(), place.y())
            painter.setPen(QPen(QColor(color), 1 + (sort in _BOLD)))
            painter.drawLines([QLineF(*each) for each in ends.reshape(-1, 4).tolist()])


def paint_marker(painter: QPainter, agent: Agent, place: QRectF) -> None:
    """Brackets round an agent, and its name. One that is out of view is marked at the edge."""
    if agent.marker is None:
        return
    left, top, right, bottom = (min(max(share, 0.0), 1.0) for share in agent.marker)
    width, height = place.width(), place.height()
    box = QRectF(left * width, top * height, (right - left) * width, (bottom - top) * height)
    across, down = (max(3, (_SMALLEST_MARKER - side) / 2) for side in (box.width(), box.height()))
    box = box.translated(place.topLeft()).adjusted(-across, -down, across, down)
    arm, lines = min(box.width(), box.height(), 30) / 3, list[QLineF]()
    for x, inward in ((box.left(), arm), (box.right(), -arm)):
        for y, downward in ((box.top(), arm), (box.bottom(), -arm)):
            lines += QLineF(x, y, x + inward, y), QLineF(x, y, x, y + downward)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for pen in (QPen(_SHADE, 4), QPen(_MARKER, 2)):
        painter.setPen(pen)
        painter.drawLines(lines)
    metrics = painter.fontMetrics()
    name = metrics.elidedText(agent.name, Qt.TextElideMode.ElideLeft, 200)
    tag = QRectF(0, 0, metrics.horizontalAdvance(name) + 10, metrics.height() + 2)
    centred = box.center().x() - tag.width() / 2
    tag.moveLeft(max(place.left(), min(centred, place.right() - tag.width())))
    tag.moveBottom(box.top() - 3)
    if tag.top() < place.top():
        tag.moveTop(min(box.bottom() + 3, place.bottom() - tag.height()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawRoundedRect(tag, 4, 4)
    painter.setPen(_MARKER)
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)


class _Checklist(QMenu):
    """A click leaves it open, since several are usually chosen at once."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (action := self.actionAt(event.position().toPoint())) and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)


class LayerButton(QToolButton):
    """It goes in the title bar of the Viewport."""

    def __init__(self, player: Player) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._player = player
        self._last = set(LAYERS)
        self.setToolTip("Draw colliders, fields, probes and rays over the game (F4)")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("QToolButton { padding: 0 5px }")
        self.setMenu(_Checklist(self))
        self.menu().aboutToShow.connect(self._fill)
        self._choose(set())

    def toggle_all(self) -> None:
        """Turns all off, or else brings back the last choice, which at first is all."""
        self._choose(set() if self._player.layers else self._last)

    def _choose(self, layers: set[str]) -> None:
        self._last = layers or self._last
        self._player.outline(layers)
        self.setText(f"Physics ({len(layers)}) ▾" if layers else "Physics ▾")

    def _fill(self) -> None:
        menu = self.menu()
        menu.clear()
        for layer, sorts in LAYERS.items():
            action = menu.addAction(
                layer, lambda layer=layer: self._choose(self._player.layers ^ {layer})
            )
            action.setCheckable(True)
            action.setChecked(layer in self._player.layers)
            action.setIcon(_swatch(QColor(sorts.get("hits") or sorts[layer.lower()])))


def _swatch(color: QColor) -> QIcon:
    """Filled while its layer is on."""
    made = QIcon()
    for state in (QIcon.State.On, QIcon.State.Off):
        pixmap = QPixmap(32, 32)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setPen(QPen(color, 3))
            painter.setBrush(color if state == QIcon.State.On else Qt.BrushStyle.NoBrush)
            painter.drawRect(6, 6, 20, 20)
        made.addPixmap(pixmap, QIcon.Mode.Normal, state)
    return made

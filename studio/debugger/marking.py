"""Draws breakpoints and the place of a stop on the canvas, and goes to places."""

from PySide6.QtCore import QObject

from ...compiler.places import path_of
from .. import theme
from ..canvas.marks import Mark, Marked
from ..canvas.node_item import READABLE
from ..graph_editor import GraphEditor
from ..play.moments import Moment
from ..tabs import Tabs
from .notes import Breakpoint, Notes, Place
from .places import source_of, thing_at

BREAKPOINT_COLOR, STOP_COLOR = "#ff7aa8", "#ffe14d"
_LEGIBLE = 0.65  # a zoom
_STOP_BADGES = {
    "node": "▶ about to run",
    "state": "▶ entering",
    "transition": "▶ about to fire",
    "start": "▶ reached as the game began",
}


def show_place(tabs: Tabs, place: Place) -> GraphEditor | None:
    """Opens its graph. The view moves only if the place is out of it, or too small to read."""
    path = path_of(place.source, tabs.project.root)
    editor = tabs.editor
    if not (editor and source_of(editor) == place.source):
        editor = tabs.open(path) if path.is_file() else None
    if editor and (rect := editor.canvas.marks.rect_of(thing_at(editor, place))):
        canvas = editor.canvas
        if canvas.zoom < READABLE or not canvas.seen().contains(rect.adjusted(0, -24, 0, 0)):
            view, zoom = canvas.size().toSizeF(), max(canvas.zoom, _LEGIBLE)
            around = rect.adjusted(0, -24, 0, 0)
            across = max(0, view.width() / zoom - around.width() - 60) / 2
            down = max(0, view.height() / zoom - around.height() - 60) / 2
            canvas.frame([around.adjusted(-across, -down, across, down)])
    return editor


class Marking(QObject):
    """Only the canvas in front is kept up to date."""

    def __init__(self, tabs: Tabs, notes: Notes) -> None:
        super().__init__(notes)
        self._tabs, self._notes = tabs, notes
        self._stop: tuple[Place, str] | None = None
        self._occasion: object = None
        tabs.shown.connect(self._mark)
        notes.changed.connect(self._mark)

    def take(self, moment: Moment | None) -> None:
        """Goes to each new stop."""
        stop = moment and moment.stop
        found = (Place(stop.source, stop.node, stop.transition), stop.at) if stop else None
        occasion = moment and stop and (stop, moment.timeline.at)
        if occasion != self._occasion:
            self._stop, self._occasion = found, occasion
            if found:
                show_place(self._tabs, found[0])
            self._mark()

    def _mark(self) -> None:
        if (editor := self._tabs.editor) is None:
            return
        points: dict[Marked, Mark] = {}
        stops: dict[Marked, Mark] = {}
        if self._notes.breakpoints or self._stop:
            source = source_of(editor)
            for place, point in self._notes.breakpoints.items():
                if place.source == source:
                    points[thing_at(editor, place)] = _mark_of(point)
            if self._stop and (place := self._stop[0]).source == source:
                stops[thing_at(editor, place)] = Mark(STOP_COLOR, _STOP_BADGES[self._stop[1]])
        editor.canvas.show_marks("breakpoints", points)
        editor.canvas.show_marks("stop", stops)


def _mark_of(point: Breakpoint) -> Mark:
    words = ["●" if point.is_enabled else "○", point.condition and f"if {point.condition}"]
    badge = " ".join(filter(None, [*words, "chosen" * point.only_chosen]))
    color = BREAKPOINT_COLOR if point.is_enabled else theme.DIM
    return Mark(color, badge, is_dashed=not point.is_enabled)

"""What a drag over the picture does. Points are in units, and nothing here knows Qt."""

from collections.abc import Sequence

from .open_screen import OpenScreen
from .places import Edges, Point, Slot
from .sizing import Guide, Handle, Styles, moved, resized, snapped

_RIM, _REACH = 7, 6  # pixels


class Gesture:
    """It edits nothing until `finish`, and works from the places as they were at its start."""

    def __init__(self, screen: OpenScreen, start: Point, names: Sequence[str] = ()) -> None:
        self._screen, self._places, self._start = screen, screen.places, start
        self.names = names
        self.by: Point = 0, 0
        # What the view shows of it.
        self.styles: Styles = {}
        self.guides: list[Guide] = []
        self.slot: Slot | None = None
        self.band: Edges | None = None

    def follow(self, at: Point, pixel: float, snaps: bool, is_straight: bool) -> None:
        """`pixel` is one's size in units."""
        x, y = at[0] - self._start[0], at[1] - self._start[1]
        self.by = ((x, 0) if abs(x) > abs(y) else (0, y)) if is_straight else (x, y)

    def finish(self) -> None:
        """The button has come up."""


class Carry(Gesture):
    """Takes widgets to another place in the tree."""

    def follow(self, at: Point, pixel: float, snaps: bool, is_straight: bool) -> None:
        super().follow(at, pixel, snaps, False)
        self.slot = self._places.slot_at(at, _RIM * pixel, self.names)

    def finish(self) -> None:
        if slot := self.slot:
            self._screen.apply("Move Widget", lambda changes: changes.move(self.names, slot))


class Shape(Gesture):
    """Moves absolute widgets or, by a handle, resizes any one."""

    def __init__(
        self, screen: OpenScreen, start: Point, names: Sequence[str], handle: Handle | None = None
    ) -> None:
        super().__init__(screen, start, names)
        self._handle = handle

    def follow(self, at: Point, pixel: float, snaps: bool, is_straight: bool) -> None:
        places, names, handle = self._places, self.names, self._handle
        super().follow(at, pixel, snaps, is_straight and not handle)
        by, self.guides = self.by, []
        if snaps:
            by, self.guides = snapped(places, names, handle, by, _REACH * pixel)
        self.styles = resized(places, names[0], handle, by) if handle else moved(places, names, by)

    def finish(self) -> None:
        label = "Resize Widget" if self._handle else "Move Widget"
        self._screen.apply(label, lambda changes: changes.restyle(self.styles))


class Band(Gesture):
    """Selects what a rectangle holds, beside `names`."""

    def follow(self, at: Point, pixel: float, snaps: bool, is_straight: bool) -> None:
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(self._start, at, strict=True))
        self.band = left, top, right, bottom

    def finish(self) -> None:
        if self.band:
            self._screen.select({*self.names, *self._places.within(self.band)})

"""What the user has set up for debugging one project. It is kept in the studio's settings."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct, structs
from PySide6.QtCore import QObject, Signal

from .. import remembered

FORMAT = 1
MAX_LISTED = 1_000  # breakpoints or watches, as the protocol has it
MAX_HISTORY = 100
MIB = 2**20
MAX_BUDGET = 65_536 * MIB


class Place(NamedTuple):
    """A node or a state, a state's transition by its index, or an action's way to a state."""

    source: str
    node: str
    transition: int | str | None = None


class Breakpoint(Struct, frozen=True):
    """One to a place."""

    place: Place
    condition: str = ""
    only_chosen: bool = False
    is_enabled: bool = True


class Watch(Struct, frozen=True):
    """`source` is the graph that was in front as it was typed."""

    text: str
    source: str = ""


class _Stored(Struct):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    breakpoints: Annotated[list[Breakpoint], Meta(max_length=MAX_LISTED)] = []
    watches: Annotated[list[Watch], Meta(max_length=MAX_LISTED)] = []
    history: list[str] = []
    budget: Annotated[int, Meta(ge=0, le=MAX_BUDGET)] = 0


class Notes(QObject):
    """Settings that can't be read count as none. A `budget` of 0 is the debugger's own."""

    changed = Signal()  # the breakpoints or the watches

    def __init__(self, root: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._root = root
        try:
            stored = msgspec.json.decode(remembered.saved_debugging(root), type=_Stored)
        except (msgspec.DecodeError, RecursionError):
            stored = _Stored(FORMAT)
        self.breakpoints = {each.place: each for each in stored.breakpoints}
        self.watches, self.history, self.budget = stored.watches, stored.history, stored.budget

    @property
    def enabled(self) -> list[Breakpoint]:
        """Those that the game is told of, in the order of its reports."""
        return [each for each in self.breakpoints.values() if each.is_enabled]

    def replace(
        self,
        breakpoints: Iterable[Breakpoint] | None = None,
        watches: Iterable[Watch] | None = None,
    ) -> None:
        """Takes either list, or both."""
        before = list(self.breakpoints.values()), self.watches
        if breakpoints is not None:
            self.breakpoints = {each.place: each for each in list(breakpoints)[:MAX_LISTED]}
        if watches is not None:
            self.watches = list(watches)[:MAX_LISTED]
        if before != (list(self.breakpoints.values()), self.watches):
            self._save()
            self.changed.emit()

    def toggle(self, places: list[Place]) -> None:
        """Gives each place a breakpoint, or if all have one takes those away."""
        if new := [Breakpoint(place) for place in places if place not in self.breakpoints]:
            self.replace([*self.breakpoints.values(), *new])
        else:
            self.remove(places)

    def remove(self, places: Iterable[Place]) -> None:
        """Takes away their breakpoints."""
        gone = set(places)
        self.replace(each for each in self.breakpoints.values() if each.place not in gone)

    def amend(self, place: Place, **fields: object) -> None:
        """Changes a place's breakpoint, or makes one."""
        amended = structs.replace(self.breakpoints.get(place, Breakpoint(place)), **fields)
        self.replace((self.breakpoints | {place: amended}).values())

    def note_typed(self, text: str) -> None:
        """Puts an input of the console last in its history."""
        self.history = [*(each for each in self.history if each != text), text][-MAX_HISTORY:]
        self._save()

    def set_budget(self, size: int) -> None:
        """In bytes."""
        self.budget = size
        self._save()

    def _save(self) -> None:
        lists = list(self.breakpoints.values()), self.watches, self.history
        content = msgspec.json.encode(_Stored(FORMAT, *lists, self.budget))
        remembered.save_debugging(self._root, content.decode())

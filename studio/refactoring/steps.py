"""A step of undo that spans files."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...compiler.assets.slots import Splice, inverted
from ...compiler.assets.views import moved, reversed_moves
from ...compiler.workspace import Workspace
from ...graphs import Document, EditError

Search = Callable[[Workspace], Iterable[Path]]


class Reach(NamedTuple):
    """Which files use the old name, and which the new. Each search may raise `EditError`."""

    old: Search = lambda workspace: ()
    new: Search = lambda workspace: ()


class State(NamedTuple):
    """One file, on one side of a step."""

    path: Path
    content: bytes | None  # None where there is no such file
    on_disk: bytes | None  # which differs if there were unsaved edits


@dataclass(eq=False)
class Step:
    """It is the link of a step in the history of each of its documents."""

    label: str
    before: list[State]
    after: list[State]
    reach: Reach
    # The content before and after, of each file that is no document, such as a network's weights.
    files: dict[Path, tuple[bytes | None, bytes | None]] = field(default_factory=dict)
    moves: dict[Path, Path] = field(default_factory=dict)  # of files and folders, which aren't read
    splices: dict[Path, list[Splice]] = field(default_factory=dict)  # by each file's path before
    # The unsaved text that each open script or table had before it was spliced.
    unsaved: dict[Path, str] = field(default_factory=dict)
    folders: list[Path] = field(default_factory=list)  # that it has made, innermost first
    # A graph that it doesn't change, but that was in front, so that Undo works there.
    anchor: Document | None = None
    is_done: bool = False
    is_parted: bool = False  # it has been undone, but for the file that it made

    @property
    def paths(self) -> set[Path]:
        """The files that it changes, on either side."""
        spliced = (each for path in self.splices for each in (path, moved(path, self.moves)))
        return {*(state.path for state in (*self.before, *self.after)), *spliced}

    def changes(self, *, is_undo: bool) -> tuple[dict[Path, Path], dict[Path, list[Splice]]]:
        """Its moves and its splices, for going one way."""
        if not is_undo:
            return self.moves, self.splices
        back = {moved(path, self.moves): inverted(each) for path, each in self.splices.items()}
        return reversed_moves(self.moves), back

    @property
    def made(self) -> Path | None:
        """The file that it brought into being, if any."""
        return next((state.path for state in self.before if state.content is None), None)


class Blocked(EditError):
    """Some files stand in the way of a step. `reasons` says how."""

    def __init__(self, reasons: dict[Path, str]) -> None:
        super().__init__(" ".join(f"{path.name} {why}" for path, why in reasons.items()))
        self.reasons = reasons

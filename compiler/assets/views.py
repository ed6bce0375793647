"""The disk as it is, or as it would be after some moves."""

import contextlib
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from ...runtime.file_names import Disk, PathFault, folded, places_for
from ...runtime.frame_runs import find_run
from ..places import PROJECT_FILE
from ..projects import walk

Moves = Mapping[Path, Path]  # of files and of whole folders


def moved(path: Path, moves: Moves) -> Path:
    """Where a path is once some moves are made."""
    for place in (path, *path.parents) if moves else ():
        if place in moves:
            return moves[place] / path.relative_to(place)
    return path


def relative(path: Path, folder: Path) -> str:
    """A path from a folder, as it is written on every system."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def reversed_moves(moves: Moves) -> dict[Path, Path]:
    """The moves that lead back."""
    return {new: old for old, new in reversed([*moves.items()])}


def files_below(folder: Path) -> Iterator[Path]:
    """A folder's files, less builds, hidden ones, and those of other projects."""
    for here, folders, names in walk(folder):
        if here != folder and PROJECT_FILE in names:
            folders.clear()
        else:
            yield from map(here.joinpath, names)


class View(Disk):
    """It finds files as the compiler and the runtime would, had the moves been made."""

    def __init__(self, moves: Moves, unsaved: Collection[Path] = ()) -> None:
        super().__init__()
        self._moves, self._back, self._disk = moves, reversed_moves(moves), Disk(unsaved)
        self._open = unsaved
        self._arrivals: dict[Path, set[str]] = {}
        for path in (*moves.values(), *(moved(each, moves) for each in unsaved)):
            for place in (path, *path.parents[:-1]):
                self._arrivals.setdefault(place.parent, set()).add(place.name)
        self._runs: dict[tuple[object, ...], list[Path]] = {}
        self._names: dict[Path, dict[str, list[str]]] = {}

    def place_of(self, path: Path) -> Path:
        """Where it has a file that is on disk."""
        return moved(path, self._moves)

    def target(
        self, written: str, folders: Iterable[Path], *, or_folder: bool = False
    ) -> Path | None:
        """The file that a text would lead to, by the path that it has on disk."""
        with contextlib.suppress(PathFault):
            for folder, path in places_for(written, folders):
                inside = self._walk(folder, path) if or_folder else ()
                whole = [each for each in inside if os.path.isdir(moved(each, self._back))]
                if found := self.matches(folder, path) or whole:
                    file = moved(found[0], self._back)
                    real = file.parent.resolve() / file.name
                    # A link to a folder doesn't follow what leaves that folder.
                    has_left = real != file and self.place_of(real) != real
                    return None if has_left or found[1:] else real
        return None

    def run(self, written: str, folders: Iterable[Path]) -> list[Path]:
        """The same for the frames of a run. One with a gap has those that are there."""
        if (key := (written, *folders)) not in self._runs:
            self._runs[key] = []
            with contextlib.suppress(PathFault):
                files = find_run(written, key[1:], self, is_strict=False).files
                on_disk = (moved(each, self._back) for each in files)
                self._runs[key] = [each.parent.resolve() / each.name for each in on_disk]
        return self._runs[key]

    def matches(self, folder: Path, path: str) -> list[Path]:
        places = ((each, moved(each, self._back)) for each in self._walk(folder, path))
        return [each for each, file in places if file in self._open or os.path.isfile(file)]

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._names:
            actual = moved(folder, self._back)
            is_left = self.place_of(actual) != folder
            listed = [] if is_left else self._disk._listing(actual).values()
            names = {name for each in listed for name in each if actual / name not in self._moves}
            listing = self._names[folder] = {}
            for name in sorted(names | self._arrivals.get(folder, set())):
                listing.setdefault(folded(name), []).append(name)
        return self._names[folder]

"""Copies a file from elsewhere into a project, together with the files that it names."""

import filecmp
import itertools
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...graphs import EditError, GraphError
from ...runtime.assets.formats import MODEL_SUFFIXES
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.assets.settings import settings_path
from ...runtime.file_names import folded
from ..assets.in_files import slots_in, with_container
from ..assets.slots import Splice, copy_spliced
from ..assets.views import View, relative
from .file_names import portable_name
from .writing import write_together

_PARTS = (*IMAGE_SUFFIXES, *MODEL_SUFFIXES, ".bin", ".mtl", ".ktx2", ".dds", ".tif")


@dataclass
class Copied:
    """What came of a copy."""

    path: Path  # the file in the project
    created: list[Path] = field(default_factory=list)  # empty if all of it was there already
    missing: list[str] = field(default_factory=list)  # files that it names, which weren't found


def copy_into(root: Path, source: Path, folder: Path) -> Copied:
    """Copies all or nothing, and overwrites nothing. Raises `GraphError`.

    A file that is there with the same content is used, and another of the same name is avoided by
    a number. What the copy names is mended to match. A file of the project stays where it is.
    """
    root, source, folder = root.resolve(), source.resolve(), folder.resolve()
    if not source.is_file():
        raise GraphError.at(source, "there is no such file.")
    if not folder.is_relative_to(root):
        raise GraphError.at(folder, f"this is outside the project, {root}.")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            copier = _Copier(root, source.parent, folder, Path(scratch))
            path = copier.place(source)
            write_together(copier.new, {})
    except OSError as error:
        raise GraphError.at(source, f"nothing was copied: {error.strerror}.") from None
    except (EditError, ValueError) as error:
        raise GraphError.at(source, f"nothing was copied: {error}") from None
    return Copied(path, list(copier.new), list(dict.fromkeys(copier.missing)))


class _Copier:
    def __init__(self, root: Path, home: Path, folder: Path, scratch: Path) -> None:
        self._root, self._home, self._folder, self._scratch = root, home, folder, scratch
        self._view = View({})
        self._placed: dict[Path, Path] = {}
        self.new: dict[Path, Path] = {}  # each file to make, and the one that has its content
        self.missing: list[str] = []

    def place(self, file: Path) -> Path:
        """Where a file is to be. Those that it names come first, since its content has theirs."""
        if file.is_relative_to(self._root):
            return file
        if file not in self._placed:
            is_below = file.is_relative_to(self._home)
            *folders, name = file.relative_to(self._home).parts if is_below else [file.name]
            folder = self._folder
            for each in map(portable_name, folders):
                folder = next(p for p in self._names(folder, each) if not self._content(p))
            self._placed[file] = folder / name  # for models that take materials from each other
            content, settings = self._mended(file, folder), settings_path(file)
            given = self._mended(settings, folder) if settings.is_file() else None
            free = (p for p in self._names(folder, portable_name(name)) if self._fits(p, content))
            place = self._placed[file] = next(free)
            if not self._content(place):
                self.new[place] = content
                if given and not os.path.lexists(settings_path(place)):
                    self.new[settings_path(place)] = given
        return self._placed[file]

    def _names(self, folder: Path, name: str) -> Iterator[Path]:
        """The name and then its numbered forms, each in the spelling that the folder has for it."""
        present = [*(folder.iterdir() if folder.is_dir() else ())]
        present += [up for path in self.new for up in (path, *path.parents) if up.parent == folder]
        taken = {folded(path.name): path for path in present}
        stem, suffix = os.path.splitext(name)
        for each in itertools.chain([name], (f"{stem}_{n}{suffix}" for n in itertools.count(2))):
            yield taken.get(folded(each), folder / each)

    def _content(self, path: Path) -> Path | None:
        return self.new.get(path, path if path.is_file() else None)

    def _fits(self, path: Path, content: Path) -> bool:
        if present := self._content(path):
            filecmp.clear_cache()
            return filecmp.cmp(present, content, shallow=False)
        return not os.path.lexists(path)

    def _may_take(self, file: Path) -> bool:
        """A stranger's model must not bring in just any of the user's files."""
        return file.suffix.lower() in _PARTS or file.parent == self._home

    def _mended(self, file: Path, folder: Path) -> Path:
        """A file with the content that this one must have in a folder."""
        splices = []
        for slot in slots_in(file):
            names = []
            for name in slot.names:
                if (target := self._view.target(name, [file.parent])) and self._may_take(target):
                    name = relative(self.place(target), folder)
                else:
                    self.missing.append(name)
                names.append(name)
            if tuple(names) != slot.names:
                splices.append(Splice(slot.start, slot.old, slot.spell(names)))
        if not splices:
            return file
        descriptor, mended = tempfile.mkstemp(dir=self._scratch)
        with open(descriptor, "wb") as sink, file.open("rb") as original:
            if not copy_spliced(original, with_container(file, splices), sink):
                raise EditError(f"{file.name} is still being written. Try again.")
        return Path(mended)

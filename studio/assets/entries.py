"""What the browser lists."""

import functools
import os
import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ...runtime.assets.formats import MODEL_SUFFIXES, advice_for
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.assets.media_suffixes import FONT_SUFFIXES, SOUND_SUFFIXES, VIDEO_SUFFIXES
from ...runtime.assets.settings import SUFFIX
from ...runtime.file_names import folded
from ..project_files import sort_of

Kind = Literal["folder", "model", "image", "material", "sound", "video", "font", "other", ""]
# The last is no asset.
HOME = "assets"  # the folder that files are brought into, unless they are dropped on another
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(IMAGE_SUFFIXES, "image"),
    **dict.fromkeys(SOUND_SUFFIXES, "sound"),
    **dict.fromkeys(VIDEO_SUFFIXES, "video"),
    **dict.fromkeys(FONT_SUFFIXES, "font"),
}


class Entry(NamedTuple):
    """A file or a folder. They sort as they are listed."""

    is_file: bool
    order: tuple[str | int, ...]
    path: Path
    kind: Kind
    folder: str  # from the project's, with a slash after each name
    words: str  # what a search looks in


def kind_of(path: Path) -> Kind:
    """What a file is, by its name. A model that can't be read, such as an FBX, is one too."""
    if sort_of(path) != "asset" or path.name.lower().endswith(SUFFIX):
        return ""
    suffix = path.suffix.lower()
    if suffix in _KINDS:
        return _KINDS[suffix]
    return "model" if suffix in MODEL_SUFFIXES or advice_for(suffix) else "other"


class Listing:
    """A project's assets, and the folders that have some or are meant to.

    Of its graphs, only the `materials` are assets.
    """

    def __init__(
        self,
        root: Path,
        files: Iterable[Path] = (),
        folders: Iterable[Path] = (),
        materials: Container[Path] = (),
    ) -> None:
        self._root, start = root, os.path.join(root, "")
        every = [_entry(start, path, True) for path in files if str(path).startswith(start)]
        every = [e._replace(kind="material") if e.path in materials else e for e in every]
        assets = [each for each in every if each.kind]
        inner = [_entry(start, path, False) for path in folders if path != root]
        filled, with_assets = _holders(every), _holders(assets)
        shown = [
            each
            for each in inner
            if (key := f"{each.folder}{each.path.name}/") in with_assets
            or key.startswith(f"{HOME}/")
            or key not in filled
        ]
        needed = _holders(shown)
        shown += [each for each in inner if f"{each.folder}{each.path.name}/" in needed]
        self.entries = sorted({*assets, *shown})
        self.folders = [each.path for each in self.entries if not each.is_file]

    def chosen(
        self, folder: Path, search: str, kind: Kind | None, among: Container[Path] | None
    ) -> list[Entry]:
        """What a folder has. With any filter, it is the files of the folders under it too."""
        key = "".join(f"{name}/" for name in folder.relative_to(self._root).parts)
        words = folded(search).replace("\\", "/").split()
        if not (words or kind or among is not None):
            return [each for each in self.entries if each.folder == key]
        return [
            each
            for each in self.entries
            if each.is_file and each.folder.startswith(key) and kind in (None, each.kind)
            if all(each.words.find(word, len(key)) >= 0 for word in words)
            if among is None or each.path in among
        ]


@functools.lru_cache(maxsize=2**16)
def _entry(root: str, path: Path, is_file: bool) -> Entry:
    kind = kind_of(path) if is_file else "folder"
    source, name = str(path).removeprefix(root).replace(os.sep, "/"), path.name
    pieces = re.split(r"([0-9]{1,9})", name.casefold())  # so that rock2 comes before rock10
    order = tuple(int(each) if index % 2 else each for index, each in enumerate(pieces))
    return Entry(is_file, order, path, kind, source.removesuffix(name), folded(source))


def _holders(entries: Iterable[Entry]) -> set[str]:
    """The folders that have some entries, at any depth."""
    direct = {each.folder for each in entries}
    return {key[: found.end()] for key in direct for found in re.finditer("/", key)}

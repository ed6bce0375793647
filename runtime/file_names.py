"""Finds the file that a written path means, in the same way on every system.

Names are compared with what a folder lists, never by asking the disk whether a path exists. So a
disk that ignores case gives the same answer, with the same spelling, as one that doesn't.
"""

import difflib
import os
import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

MAX_WRITTEN = 1_000

# "Copy as path" adds quotes, and the Properties box of Windows adds marks of direction.
_WRAPPING = " \t\r\n\u00a0\u202a\u202c\ufeff"
_QUOTES = '""', "''", "\u201c\u201d", "\u2018\u2019"
# In TOML's and JSON's double quotes, `assets\tree.glb` has a tab in it.
_ESCAPES = str.maketrans({"\b": "/b", "\t": "/t", "\n": "/n", "\f": "/f", "\r": "/r", "\x1b": "/e"})
_URL = re.compile(r"file:(//localhost(?=/)|//(?=/|[a-z]:))?(/(?=[a-z]:))?", re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:/")
# What a file may have been saved as in place of another.
_ALIKE = (
    (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".hdr", ".exr", ".tif", ".tiff", ".dds"),
    (".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx", ".blend", ".dae"),
    (".csv", ".tsv", ".xlsx"),
)


class PathFault(Exception):
    """Its text goes on from "the file …", as in "does not exist", with no full stop."""


class NoSuchFile(PathFault):
    """The path leads nowhere."""


def find_file(written: str, *folders: Path) -> Path:
    """The file meant, from the first folder that has it, as the disk spells it.

    Raises `PathFault`, which names the nearest file if there is one.
    """
    return Disk().find(written, *folders)


def cleaned(written: str) -> str:
    """A path with forward slashes, and without what copying and pasting has added."""
    text = written.strip(_WRAPPING)
    if text[:1] + text[1:][-1:] in _QUOTES:
        text = text[1:-1].strip(_WRAPPING)
    text = text.translate(_ESCAPES).replace("\\", "/").removeprefix("//?/")
    return unquote(text[url.end() :]) if (url := _URL.match(text)) else text


def folded(name: str) -> str:
    """The same for all the names that Windows or macOS takes for one."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def meant_among(written: str, names: Collection[str]) -> str | None:
    """The one of some compiled paths that a path given at run time means. No disk is asked."""
    if written in names:
        return written
    wanted = folded(posixpath.normpath(cleaned(written)))
    return next((name for name in names if name and folded(name) == wanted), None)


def places_for(written: str, folders: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """Where a path may lead, likeliest first: a folder, and a path from there."""
    text, folders = cleaned(written), list(dict.fromkeys(folders))
    if "\0" in unquote(text) or len(text) > MAX_WRITTEN:
        raise PathFault("is not a path")
    for reading in dict.fromkeys([text, unquote(text)]):
        if not _ABSOLUTE.match(reading):
            yield from ((folder, reading) for folder in folders)
            continue
        # Windows would fetch `//server/share` over the network.
        whole = Path(os.path.expanduser(reading))
        if whole.is_absolute() and not reading.startswith("//"):
            start = next((each for each in folders if whole.is_relative_to(each)), whole.parent)
            yield start, whole.relative_to(start).as_posix()
        # It may be from another machine, which had the same files below some other folder.
        parts = [part for part in reading.split("/")[1:] if part]
        tails = ("/".join(parts[at:]) for at in range(len(parts)) if ".." not in parts[at:])
        yield from ((folder, tail) for tail in tails for folder in folders)


class Disk:
    """The folders as they were when first looked at, with any files that are not saved yet."""

    def __init__(self, unsaved: Collection[Path] = ()) -> None:
        self._unsaved = unsaved
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, written: str, *folders: Path, vacant: list[Path] | None = None) -> Path:
        """See `find_file`. `vacant` gains each place where a new file would be taken instead."""
        tried = []
        for folder, path in places_for(written, folders):
            found = self.matches(folder, path)
            if len(found) == 1:
                return found[0]
            tried.append(place := Path(os.path.normpath(folder / path)))
            if vacant is not None:
                vacant += found or [place]
            if found:
                raise PathFault(_clash([_shown(each, folder) for each in found]))
        if tried and os.path.exists(tried[0]):
            raise NoSuchFile("is not a file")
        if cleaned(written).startswith("//"):
            raise NoSuchFile("is not a local file. Copy it beside the file that names it")
        nearest = self._nearest(tried, folders)
        raise NoSuchFile("does not exist" + (f". The nearest is {nearest!r}" if nearest else ""))

    def matches(self, folder: Path, path: str) -> list[Path]:
        """The files at a plain path from a folder, whatever their case and normal form."""
        return [p for p in self._walk(folder, path) if p in self._unsaved or os.path.isfile(p)]

    def _walk(self, folder: Path, path: str) -> list[Path]:
        places = [folder]
        for part in os.path.normpath(path).split(os.sep):
            if part == "..":
                places = [Path(os.path.normpath(place / part)) for place in places]
            elif part != ".":
                key = folded(part)
                places = [at / name for at in places for name in self._listing(at).get(key, ())]
        return places

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            try:
                names = set(os.listdir(folder))
            except (OSError, ValueError):
                names = set()
            below = (each for each in self._unsaved if folder in each.parents)
            names |= {each.relative_to(folder).parts[0] for each in below}
            listing = self._listings[folder] = {}
            for name in sorted(names):
                listing.setdefault(folded(name), []).append(name)
        return self._listings[folder]

    def _nearest(self, tried: list[Path], folders: tuple[Path, ...]) -> str | None:
        """A file of much the same name, where it was looked for or one folder further down."""
        if not (tried and folders):
            return None
        inner = (at / n for at in folders for names in self._listing(at).values() for n in names)
        near: dict[str, Path] = {}
        for folder in (*(place.parent for place in tried), *filter(os.path.isdir, inner)):
            near = {key: folder / names[0] for key, names in self._listing(folder).items()} | near
        wanted = folded(tried[0].name)
        stem, ending = os.path.splitext(wanted)
        alike = {key.removesuffix(ending): key for key in near if key.endswith(ending)}
        keys = [alike[each] for each in difflib.get_close_matches(stem, alike, 1, 0.8)]
        endings = next((each for each in _ALIKE if ending in each), ())
        keys += [stem + each for each in endings if stem + each in near]
        return next((_shown(near[key], folders[-1]) for key in keys if near[key].is_file()), None)


def _shown(file: Path, folder: Path) -> str:
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()


def _clash(names: list[str]) -> str:
    is_case = len({unicodedata.normalize("NFC", name) for name in names}) > 1
    spelled = " or ".join(map(repr if is_case else ascii, names))
    how = "in letter case" if is_case else "in how their accents are encoded"
    return f"could be {spelled}. They differ only {how}, so some disks hold just one. Rename one"

"""Finds the installed font that has a character, by an index that is kept between runs."""

import contextlib
import os
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np
import platformdirs
import uharfbuzz

from ...assets.cache import cache_folder
from .faces import Traits, is_invisible, typefaces_in

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_FORMAT = 1
_BLOCK = 128  # characters, which are mostly of one script
_HAN, _HANGUL = (0x2E80, 0xA000), (0xAC00, 0xD800)  # each looks best from one font
_SANS = ("sans", "gothic", "hei", "segoe", "arial", "helvetica", "pingfang", " ui")


class Installed(msgspec.Struct, array_like=True):
    """One face of the system's."""

    path: str
    traits: Traits
    edges: list[int]  # where each range of its characters starts and stops

    def has(self, character: str) -> bool:
        """Whether it has a glyph for this."""
        return bisect_right(self.edges, ord(character)) % 2 == 1


class _File(msgspec.Struct, array_like=True):
    stamp: tuple[int, int]
    faces: list[Installed]


class _Index(msgspec.Struct):
    format: int
    files: dict[str, _File]


def font_folders() -> tuple[str, ...]:
    """Where this system keeps fonts, unless WIREWORK_FONTS lists other folders, or none."""
    if (listed := os.environ.get("WIREWORK_FONTS")) is not None:
        return tuple(filter(None, listed.split(os.pathsep)))
    if sys.platform == "win32":
        folders = [r"%WINDIR%\Fonts", r"%LOCALAPPDATA%\Microsoft\Windows\Fonts"]
    elif sys.platform == "darwin":
        folders = ["/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"]
    else:
        shared = platformdirs.site_data_dir("fonts", multipath=True).split(os.pathsep)
        folders = [*shared, platformdirs.user_data_dir("fonts"), "~/.fonts"]
    return tuple(os.path.expanduser(os.path.expandvars(each)) for each in folders)


class SystemFonts:
    """The fonts in some folders. Only those that are new or changed are opened."""

    def __init__(self, folders: Sequence[str], index: Path | None) -> None:
        known = _read(index) if index else {}
        files = dict(_scan(folders, known))
        if index and files != known:
            _write(index, files)
        self._faces = [face for each in files.values() for face in each.faces]
        self._edges = np.array([edge for face in self._faces for edge in face.edges], np.int32)
        self._owners = np.repeat(range(len(self._faces)), [len(f.edges) // 2 for f in self._faces])
        self._blocks = {
            block
            for start, last in np.unique(
                (self._edges.reshape(-1, 2) - (0, 1)) // _BLOCK, axis=0
            ).tolist()
            for block in range(start, last + 1)
        }
        self._ranked = lru_cache(maxsize=1024)(self._rank)

    def find(self, grapheme: str, weight: int, italic: bool, color: bool) -> Installed | None:
        """The best face that has it, whatever was asked before."""
        needed = [each for each in grapheme if not is_invisible(each)]
        if not needed or (block := ord(needed[0]) // _BLOCK) not in self._blocks:
            return None
        near = block * _BLOCK, (block + 1) * _BLOCK
        near = _HAN if near[0] == 0xFF00 else near  # the full-width forms
        near = next((each for each in (_HAN, _HANGUL) if each[0] <= near[0] < each[1]), near)
        ranked = self._ranked(near, weight, italic, color)
        return next((face for face in ranked if all(map(face.has, needed))), None)

    def _rank(
        self, near: tuple[int, int], weight: int, italic: bool, color: bool
    ) -> list[Installed]:
        """A font that has most of a character's neighbours was made for its script."""
        edges = np.clip(self._edges, *near)
        counts = np.bincount(self._owners, edges[1::2] - edges[::2])
        most = counts.max()

        def rank(index: int) -> tuple[object, ...]:
            traits, family = self._faces[index].traits, self._faces[index].traits.family.lower()
            is_sans = any(word in family for word in _SANS) and "mono" not in family
            fit = traits.has_color != color, counts[index] * 2 <= most, not is_sans
            return *fit, traits.distance(weight, italic), -counts[index]

        return [self._faces[index] for index in sorted(np.flatnonzero(counts).tolist(), key=rank)]


def system_fonts() -> SystemFonts:
    """This machine's, which a process looks through once."""
    return _system_fonts(font_folders())


@cache
def _system_fonts(folders: tuple[str, ...]) -> SystemFonts:
    assets = cache_folder()
    return SystemFonts(folders, assets and assets.with_name("fonts.json"))


def _scan(folders: Sequence[str], known: dict[str, _File]) -> Iterator[tuple[str, _File]]:
    for path in (path for folder in folders for path in sorted(Path(folder).rglob("*"))):
        # The last resort of macOS claims every character, and draws boxes.
        if path.suffix.lower() not in _SUFFIXES or path.stem == "LastResort":
            continue
        with contextlib.suppress(OSError, UnicodeError, uharfbuzz.HarfBuzzError):  # type: ignore
            status, name = path.stat(), str(path).encode().decode()
            stamp = status.st_mtime_ns, status.st_size
            is_known = name in known and known[name].stamp == stamp
            yield name, known[name] if is_known else _File(stamp, list(_faces_in(name)))


def _faces_in(path: str) -> Iterator[Installed]:
    for face, traits in typefaces_in(path):
        codes = np.fromiter(face.unicodes, np.int64)
        yield Installed(path, traits, np.setxor1d(codes, codes + 1, assume_unique=True).tolist())


def _read(index: Path) -> dict[str, _File]:
    try:
        found = msgspec.json.decode(index.read_bytes(), type=_Index)
    except (OSError, ValueError, msgspec.DecodeError):
        return {}
    return found.files if found.format == _FORMAT else {}


def _write(index: Path, files: dict[str, _File]) -> None:
    with contextlib.suppress(OSError):  # it is only a cache
        index.parent.mkdir(parents=True, exist_ok=True)
        draft = index.with_suffix(f".{os.getpid()}")
        draft.write_bytes(msgspec.json.encode(_Index(_FORMAT, files)))
        draft.replace(index)

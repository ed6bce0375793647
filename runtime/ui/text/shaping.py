# pyright: reportAttributeAccessIssue=false
"""Turns one unbroken paragraph into glyphs. Lengths are in ems, so one shaping serves any size."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import uharfbuzz as hb
from unicode_segmentation_rs import line_break_units

from .bidi import is_right_to_left, levels_of
from .chain import Chain
from .cleaning import boundaries, graphemes
from .faces import EM, Face
from .styles import Direction

_CONTEXT = 5  # the characters either side of a run that HarfBuzz looks at
_NO_SCRIPT = ("", "Zyyy", "Zinh", "Zzzz")
_JOINED_SCRIPTS = "Arab", "Beng", "Deva", "Guru", "Mong", "Nkoo", "Syrc"  # spacing would tear them


@dataclass(slots=True)
class Cell:
    """One grapheme. Those of a ligature share its width, and the leftmost has its glyphs."""

    text: str
    start: int
    level: int
    face: Face
    advance: float = 0.0
    glyphs: Sequence[tuple[int, float, float]] = ()  # from its left on the baseline, with y up
    is_joined: bool = False  # to the one before, in one glyph
    starts_word: bool = False  # so that a line may break before it


class Shaped(NamedTuple):
    """Cells in the order of the text, and the level of the paragraph."""

    cells: list[Cell]
    level: int


def shape(text: str, chain: Chain, direction: Direction, language: str, spacing: float) -> Shaped:
    """Shapes a clean text that has no new line."""
    base = int(direction == "rtl" or (direction == "auto" and is_right_to_left(text)))
    levels, pieces = levels_of(text, base), graphemes(text)
    breaks = set(boundaries(line_break_units(text)))
    cells = [
        Cell(piece, start, levels[start], chain.face_for(piece), starts_word=start in breaks)
        for piece, start in zip(pieces, boundaries(pieces), strict=False)
    ]
    runs = zip(cells, _scripts(pieces), strict=True)
    for (script, *_), run in groupby(runs, lambda each: (each[1], each[0].level, each[0].face)):
        _shape_run(text, [cell for cell, _ in run], script, language, spacing)
    return Shaped(cells, base)


@lru_cache(maxsize=16_384)
def _script_of(grapheme: str) -> str:
    buffer = hb.Buffer()
    buffer.add_str(grapheme)
    buffer.guess_segment_properties()
    return "" if (buffer.script or "") in _NO_SCRIPT else buffer.script


def _scripts(pieces: Sequence[str]) -> Iterator[str]:
    """Digits, spaces and punctuation go with the letters before them."""
    own = list(map(_script_of, pieces))
    script = next(filter(None, own), "Latn")
    for each in own:
        yield (script := each or script)


def _shape_run(text: str, cells: list[Cell], script: str, language: str, spacing: float) -> None:
    start, end = cells[0].start, cells[-1].start + len(cells[-1].text)
    first, is_reversed = max(start - _CONTEXT, 0), cells[0].level % 2
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text[first : end + _CONTEXT])), start - first, end - start)
    buffer.direction, buffer.script = "rtl" if is_reversed else "ltr", script
    buffer.language = language or "und"  # or HarfBuzz would go by the machine's locale
    spacing = 0.0 if script in _JOINED_SCRIPTS else spacing
    hb.shape(cells[0].face.font, buffer, {"liga": False, "clig": False} if spacing else None)

    starts = [cell.start - first for cell in cells]
    glyphs: dict[int, list[tuple[int, float, float]]] = {0: []}
    pens = {0: 0}
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        index = bisect_right(starts, info.cluster) - 1
        pen = pens.get(index, 0)
        glyph = info.codepoint, (pen + place.x_offset) / EM, place.y_offset / EM
        glyphs.setdefault(index, []).append(glyph)
        pens[index] = pen + place.x_advance
    for index, after in pairwise([*sorted(glyphs), len(cells)]):
        cells[after - 1 if is_reversed else index].glyphs = glyphs[index]
        for cell in cells[index:after]:
            cell.advance = (pens[index] / EM + spacing) / (after - index) if pens[index] else 0.0
            cell.is_joined = cell is not cells[index]

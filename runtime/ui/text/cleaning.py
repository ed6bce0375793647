"""Takes out of a text what could do harm, and finds the characters that a reader sees."""

import re
import unicodedata
from itertools import accumulate

from unicode_segmentation_rs import graphemes as _graphemes

MOST_CHARACTERS = 10_000  # of one text
_MOST_MARKS = 6  # on one letter: enough for Tibetan stacks and Hebrew cantillation
_LONGEST_GRAPHEME = 32  # three times the longest emoji
_NEW_LINES = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Controls, bidi embeddings, overrides and isolates, the byte order mark, and annotation anchors.
_UNWANTED = re.compile("[\0-\b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u206f\ufeff\ufff9-\ufffb]")
_SURROGATES = re.compile("[\ud800-\udfff]")


def cleaned(text: str, *, one_line: bool = False) -> str:
    """The text as it is shown. Cleaning it again changes nothing."""
    text = _UNWANTED.sub("", _NEW_LINES.sub("\n", text[:MOST_CHARACTERS])).replace("\t", " ")
    if one_line:
        text = text.replace("\n", " ")
    if text.isascii():
        return text
    return "".join(map(_thinned, graphemes(_SURROGATES.sub("\ufffd", text))))


def _thinned(grapheme: str) -> str:
    if len(grapheme) <= _MOST_MARKS:
        return grapheme
    marks = accumulate(unicodedata.category(each) in ("Mn", "Me") for each in grapheme)
    kept = grapheme[: min(sum(count <= _MOST_MARKS for count in marks), _LONGEST_GRAPHEME)]
    # A joiner or a virama that was left at the end would tie it to the next.
    while kept != grapheme and len(kept) > 1 and _joins(kept[-1]):
        kept = kept[:-1]
    return kept


def _joins(character: str) -> bool:
    return character == "\u200d" or unicodedata.combining(character) == 9


def graphemes(text: str) -> list[str]:
    """A clean text, split into what a reader takes for single characters."""
    return _graphemes(text, True)


def boundaries(pieces: list[str]) -> list[int]:
    """Where each piece of a text starts, and where the last ends."""
    return [0, *accumulate(map(len, pieces))]

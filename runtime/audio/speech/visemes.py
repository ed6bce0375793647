"""Mouth shapes: which one a phoneme has, and how much of each there is at a moment."""

import bisect
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Literal

# The fifteen of MPEG-4, by the names that Meta's lip sync has made usual.
Viseme = Literal[
    "sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "ih", "oh", "ou"
]
Cue = tuple[float, Viseme]  # it lasts from then until the next. The last is `sil`

BLEND = 0.05  # seconds on each side of a change
PAUSE = "|"
# Stresses, spaces, a sentence's start and h take their time from the phoneme that follows.
_LEADING = "\u02c8", "\u02cc", " ", "^", "h"

# The phonemes of each in IPA, how far it opens the jaw, and how far it rounds the lips.
_SHAPES: Mapping[Viseme, tuple[str, float, float]] = {
    "sil": (PAUSE, 0.0, 0.0),
    "PP": ("pbmɓʙ", 0.0, 0.0),
    "FF": ("fvɱʋɸβ", 0.1, 0.0),  # noqa: RUF001
    "TH": ("θð", 0.25, 0.0),
    "DD": ("tdɾʈɖɗ", 0.25, 0.0),
    "kk": ("kgɡqɢxɣχŋɴcɟ", 0.35, 0.0),  # noqa: RUF001
    "CH": ("ʃʒʂʐɕʑʧʤ", 0.2, 0.5),
    "SS": ("szʦ", 0.12, 0.0),
    "nn": ("nlɫɲɳɭʎɬ", 0.25, 0.0),
    "RR": ("rɹɻʁʀɽɚɝ", 0.3, 0.4),
    "aa": ("aɑæɐʌɶ", 1.0, 0.0),  # noqa: RUF001
    "E": ("eɛəɜɘɤ", 0.6, 0.0),
    "ih": ("iɪɨᵻɯjʝ", 0.35, 0.0),  # noqa: RUF001
    "oh": ("oɔɒøœɵɞ", 0.7, 0.7),
    "ou": ("uʊwyʏʉɥʍ", 0.3, 1.0),  # noqa: RUF001
}
VISEMES = tuple(_SHAPES)
_OF: Mapping[str, Viseme] = {each: name for name, row in _SHAPES.items() for each in row[0]}
_TOUCHING: tuple[Viseme, ...] = "FF", "PP"  # these are reached in full, however short they are


def visemes_of(phonemes: Sequence[str]) -> list[Viseme]:
    """A mark that has no shape, and leads to none, keeps the one before."""
    found: list[Viseme | None] = [_OF.get(each[:1]) for each in phonemes]
    for place in reversed(range(len(found) - 1)):
        if phonemes[place] in _LEADING:
            found[place] = found[place + 1]
    shapes: list[Viseme] = ["sil"]
    for each in found:
        shapes.append(each or shapes[-1])
    return shapes[1:]


def cues_of(steps: Iterable[Viseme], seconds: float) -> list[Cue]:
    """From a shape for each step of so many seconds."""
    cues: list[Cue] = []
    every: list[Viseme] = [*steps, "sil"]
    for number, shape in enumerate(every):
        if not cues or cues[-1][1] != shape:
            cues.append((round(number * seconds, 3), shape))
    return cues


def guessed(words: str, seconds: float) -> list[Cue]:
    """From spelling, at so many seconds a letter, for a line that has no sound."""
    steps: list[Viseme] = ["sil"]
    for letter in words.lower():
        if letter.isalnum():
            base = unicodedata.normalize("NFD", letter)[0]
            steps.append(_OF.get(base) or VISEMES[-1 - ord(letter) % 5])
        else:
            steps.append(steps[-1] if letter == " " else "sil")
    return cues_of(steps, seconds)


def weights_at(cues: Sequence[Cue], time: float) -> dict[str, float]:
    """Those of the shapes that have any, which add up to 1."""
    first = max(bisect.bisect(cues, time - BLEND, key=itemgetter(0)) - 1, 0)
    last = bisect.bisect(cues, time + BLEND, key=itemgetter(0))
    weights: dict[str, float] = {}
    touches = dict.fromkeys(_TOUCHING, 0.0)
    for (begins, shape), (ends, _) in zip(
        cues[first:last], cues[first + 1 : last + 1], strict=False
    ):
        share = _eased((ends - time) / BLEND / 2 + 0.5) - _eased((begins - time) / BLEND / 2 + 0.5)
        weights[shape] = weights.get(shape, 0.0) + share
        if shape in touches:
            touches[shape] = max(
                touches[shape], _eased(1 - max(begins - time, time - ends) / BLEND)
            )
    for shape, touch in touches.items():
        weights = {name: each * (1 - touch) for name, each in weights.items()}
        weights[shape] = weights.get(shape, 0.0) + touch
    return scaled(weights, 1.0)


def scaled(weights: Mapping[str, float], share: float) -> dict[str, float]:
    """A mouth that makes only a share of a shape. The rest is `sil`."""
    found = {name: each * share for name, each in weights.items() if name != "sil" and each > 0}
    return found | {"sil": max(1 - sum(found.values()), 0.0)}


def measures(weights: Mapping[str, float]) -> dict[str, float]:
    """How `open` and how `round` a mouth is, from 0 to 1."""
    rows = [(weights[name], *row[1:]) for name, row in _SHAPES.items() if name in weights]
    return {
        "open": sum((weight * jaw for weight, jaw, _ in rows), 0.0),
        "round": sum((weight * lips for weight, _, lips in rows), 0.0),
    }


def _eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)

"""Which of a model's morphs each mouth shape moves."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from .visemes import VISEMES

Link = tuple[str, str, float]  # a viseme, `open` or `round`; a morph; its weight for all of that

_PREFIX = re.compile(r"^(viseme|vrc\.v|v|fcl_mth)[_. ]")
_SHAPE_NAMED = {each.lower(): each for each in VISEMES[1:]}
_SHAPE_NAMED |= {"a": "aa", "ee": "E", "i": "ih", "o": "oh", "u": "ou"}
_JAWS = "jawopen", "mouthopen"
_LIPS = "mouthpucker", "mouthfunnel"


@dataclass(frozen=True)
class Mouth:
    """The part of a `scene.mouth`, whose parent has the model. With no links, names decide."""

    SYSTEM: ClassVar[str] = "speech"

    links: tuple[Link, ...] = ()
    strength: float = 1.0


@functools.lru_cache(maxsize=256)
def usual_links(morphs: tuple[str, ...]) -> tuple[Link, ...]:
    """Its visemes if it has them, or else a jaw and lips. With both, a mouth would open twice."""
    named = ((_SHAPE_NAMED.get(_PREFIX.sub("", each.lower())), each) for each in morphs)
    links = tuple((shape, morph, 1.0) for shape, morph in named if shape)
    if {"aa", "oh"} <= {shape for shape, _, _ in links}:
        return links
    plain = {each.lower().replace("_", ""): each for each in morphs}
    jaws = [("open", plain[each], 1.0) for each in _JAWS if each in plain]
    lips = [("round", plain[each], 1.0) for each in _LIPS if each in plain]
    return *jaws[:1], *lips[:1]


def morph_weights(links: tuple[Link, ...], shapes: Mapping[str, float]) -> dict[str, float]:
    """What several links give one morph is added up."""
    weights: dict[str, float] = {}
    for shape, morph, weight in links:
        weights[morph] = weights.get(morph, 0.0) + shapes.get(shape, 0.0) * weight
    return weights

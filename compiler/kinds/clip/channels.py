"""What can be keyed, and what the values of each look like."""

import math
import typing
from typing import Literal, NamedTuple

from ....runtime.clips.tracks import LIMITS, LensValue, LightValue, MaterialValue

# `numbers` is one number, or a vector or a colour: the first key says which.
Sort = Literal["number", "vector", "color", "numbers", "bool", "camera", "model", "image", "event"]
FILES = "model", "image"  # the sorts whose values are paths, and which fade


class Channel(NamedTuple):
    """One type of track, with its `property` if it has that port."""

    type: str
    property: str
    sort: Sort
    components: tuple[str, ...] = ()  # of those that have a curve
    low: float = -math.inf
    high: float = math.inf


_XYZ, _RGB = ("x", "y", "z"), ("r", "g", "b")


def _properties(type: str, choices: object) -> list[Channel]:
    return [
        Channel(type, name, "color", _RGB, *LIMITS[name])
        if name in ("color", "emissive")
        else Channel(type, name, "number", (name,), *LIMITS[name])
        for name in typing.get_args(choices)
    ]


CHANNELS = {
    (each.type, each.property): each
    for each in (
        Channel("track.position", "", "vector", _XYZ),
        Channel("track.rotation", "", "vector", _XYZ),
        Channel("track.scale", "", "vector", _XYZ),
        Channel("track.morph", "", "number", ("weight",)),
        *_properties("track.camera", LensValue),
        Channel("track.cuts", "", "camera"),
        *_properties("track.light", LightValue),
        Channel("track.visible", "", "bool"),
        Channel("track.tint", "", "color", (*_RGB, "a"), 0),
        *_properties("track.material", MaterialValue),
        Channel("track.material_input", "", "numbers", (*_XYZ, "w")),
        Channel("track.model", "", "model"),
        Channel("track.texture", "", "image"),
        Channel("track.marks", "", "event"),
    )
}
TRACK_TYPES = tuple(dict.fromkeys(type for type, _ in CHANNELS))

"""What a renderer needs to know about an object, besides its model and its place."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from .components import Rgb

SHADOW = "wirework:effects/shadow.graph.toml"
UNTINTED = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True)
class MaterialOverride:
    """Values that replace those of a model's own materials. None leaves one as it is."""

    material: str = ""  # the name of the one that it changes; empty means all
    color: Rgb | None = None
    opacity: float | None = None
    emissive: Rgb | None = None
    roughness: float | None = None
    metallic: float | None = None
    texture: str | None = None  # of the base colour, by its path in the project


Overrides = tuple[MaterialOverride, ...]  # each is laid over those before it


def laid_over(earlier: Overrides, last: MaterialOverride) -> Overrides:
    """What `last` hides is dropped, so that setting a value at each tick doesn't pile up."""
    hidden = {k: None for k, value in vars(last).items() if value is not None and k != "material"}
    left = (
        replace(each, **hidden) if last.material in ("", each.material) else each
        for each in earlier
    )
    return tuple(each for each in (*left, last) if each != MaterialOverride(each.material))


class Look(NamedTuple):
    """Objects that have the same look are batched together."""

    tags: tuple[str, ...] = ()
    effects: tuple[str, ...] = (SHADOW,)  # render graphs, by their paths in the project
    overrides: Overrides = ()  # only in a view: its ancestors', and then its own

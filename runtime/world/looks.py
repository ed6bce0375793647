"""What a renderer needs to know about an object, besides its model and its place."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..materials import MaterialGraph, Sampler
from .components import Rgb

SHADOW = "wirework:effects/shadow.graph.toml"
UNTINTED = (1.0, 1.0, 1.0, 1.0)


class Reel(NamedTuple):
    """The pictures of a texture sequence, and how they are drawn."""

    path: str
    sheet: tuple[int, ...] = (1, 1, 0)  # as a `Sampler` has it. A video has none
    blend: str = "auto"
    unlit: bool = False
    double_sided: bool = False
    filter: str = "smooth"
    wrap: str = "clamp"

    @property
    def sampler(self) -> Sampler:
        """How they are read."""
        wrap = "repeat" if self.wrap == "repeat" else "clamp"
        filter = "nearest_trilinear" if self.filter == "nearest" else "trilinear"
        return Sampler(self.path, wrap=(wrap, wrap), filter=filter, sheet=self.sheet)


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
    graph: type[MaterialGraph] | None = None  # which draws in their place, and may read them
    textures: tuple[tuple[str, str], ...] = ()  # the paths for a graph's texture inputs, by name
    # The texture that `texture` is taking over from, and how far it has come in. "" is the model's.
    fading: tuple[str, float] | None = None
    reel: Reel | None = None  # in place of the base colour's map. Only a scene gives one


Overrides = tuple[MaterialOverride, ...]  # each is laid over those before it


def laid_over(earlier: Overrides, last: MaterialOverride) -> Overrides:
    """What `last` hides is dropped, so that setting a value at each tick doesn't pile up."""
    hidden = {k: None for k, value in vars(last).items() if value is not None and k != "material"}
    hidden |= {"fading": None} if "texture" in hidden else {}
    for each in reversed(earlier):  # a graph that is given again keeps its textures
        if last.graph and (each.graph, each.material) == (last.graph, last.material):
            last = replace(last, textures=tuple(dict(each.textures + last.textures).items()))
    names = dict(last.textures)

    def less_hidden(each: MaterialOverride) -> MaterialOverride:
        kept = () if last.graph and each.graph else each.textures
        textures = tuple(pair for pair in kept if pair[0] not in names)
        return replace(each, **hidden | {"textures": textures})

    left = (less_hidden(each) if last.material in ("", each.material) else each for each in earlier)
    return tuple(each for each in (*left, last) if each != MaterialOverride(each.material))


class Worn(NamedTuple):
    """The graph that one of a model's materials is drawn with."""

    graph: type[MaterialGraph]
    given_to: str  # the `material` of the override that gave it
    textures: Mapping[str, str]


def worn_by(material: str, overrides: Overrides) -> Worn | None:
    """The last graph among the overrides that fit a material, if there is one."""
    worn, textures = None, {}
    for each in overrides:
        if each.material in ("", material):
            if each.graph:
                is_same = worn is None or worn.graph is each.graph
                worn = Worn(each.graph, each.material, textures := textures if is_same else {})
            textures.update(each.textures)
    return worn


class Look(NamedTuple):
    """Objects that have the same look are batched together."""

    tags: tuple[str, ...] = ()
    effects: tuple[str, ...] = (SHADOW,)  # render graphs, by their paths in the project
    overrides: Overrides = ()  # only in a view: its ancestors', and then its own

"""A lightmap in a world: which objects it belongs to, wherever its scene has been placed."""

import logging
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets import AssetError
from ..assets.following import Following
from ..assets.model import Floats
from ..node_packs import asset_path
from ..world import Fixture, GameObject, View, World
from .lightmaps import Layout, Lightmap, Mapped, read_lightmap
from .whereabouts import reading_in, space_of, with_baked_light

_NAMED = 3  # objects in one message
_lightmaps = Following(read_lightmap, most=64)


class Wearers(NamedTuple):
    """The objects that have one model and one layout."""

    model: str
    layout: Layout
    paths: NDArray[np.object_]
    serials: NDArray[np.int64]  # ascending
    matrices: Floats  # in the baked scene
    places: Floats  # (n, 4): the scale and the offset of their UVs


@dataclass(frozen=True, eq=False)
class Laid:
    """What a view has in place of a `Lightmapping`."""

    is_baked_light: ClassVar[bool] = True

    file: str
    intensity: float
    lightmap: Lightmap
    wearers: Sequence[Wearers]
    _space: Floats  # from the baked scene's to the fixture's
    _told: set[tuple[str, str]] = field(default_factory=set)

    def to_world(self, fixture: Fixture["Laid"]) -> Floats:
        """From the baked scene's space."""
        return np.array(fixture.pose.to_list(), np.float32).T @ self._space

    def report(self, paths: Sequence[str], fault: str) -> None:
        """Warns of some objects, each once."""
        if new := [each for each in paths if (each, fault) not in self._told]:
            self._told.update((each, fault) for each in new)
            names = ", ".join(map(repr, new[:_NAMED]))
            more = f" and {len(new) - _NAMED:,} more" if len(new) > _NAMED else ""
            _warn(f"{self.file}: {names}{more}: {fault}. Bake it again")


class _Known(NamedTuple):
    era: object
    lightmap: Lightmap | None
    laid: Laid | None


@dataclass(frozen=True)
class Lightmapping:
    """The fixture of a `scene.lightmap`. Its file is read only when there is a picture to draw."""

    file: str
    intensity: float = 1.0
    _known: "weakref.WeakKeyDictionary[GameObject, _Known]" = field(
        default_factory=weakref.WeakKeyDictionary, init=False, compare=False, repr=False
    )

    def _add_to(self, view: View, fixture: Fixture["Lightmapping"], world: World) -> View:
        own = world._by_path[fixture.path]
        known = self._known.get(own)
        try:
            lightmap = _lightmaps(asset_path(world._folder, self.file))
        except AssetError as error:
            if known is None:
                _warn(f"{error}. Until then its objects are lit live")
            self._known[own] = _Known(world._era, None, None)
            return view
        if known is None or known.era is not world._era or known.lightmap is not lightmap:
            laid = self._laid(lightmap, own, world, known.laid if known else None)
            known = self._known[own] = _Known(world._era, lightmap, laid)
        return with_baked_light(view, fixture, known.laid)

    def _laid(self, lightmap: Lightmap, own: GameObject, world: World, last: Laid | None) -> Laid:
        reading = reading_in(world, [each.path for each in lightmap.objects], own)
        found, lost = {}, []
        for mapped, path in zip(lightmap.objects, reading.paths, strict=True):
            if path is None:
                lost.append(mapped.path)
            else:
                thing = world._by_path[path]
                entry = int(world._serials[thing.index]), thing.path, mapped
                found.setdefault((thing.model, mapped.layout), []).append(entry)
        wearers = [
            _wearers(model, lightmap.layouts[layout], entries)
            for (model, layout), entries in found.items()
        ]
        space = space_of(world, reading, [each.matrix for each in lightmap.objects], own)
        told = last._told if last and last.lightmap is lightmap else set[tuple[str, str]]()
        laid = Laid(self.file, self.intensity, lightmap, wearers, space, told)
        laid.report(lost, "it was baked with this, which the scene doesn't have")
        return laid


def _wearers(model: str, layout: Layout, entries: list[tuple[int, str, Mapped]]) -> Wearers:
    serials, paths, mapped = zip(*sorted(entries, key=lambda each: each[0]), strict=True)
    matrices = np.array([each.matrix for each in mapped], np.float32)
    places = np.array([(*each.scale, *each.offset) for each in mapped], np.float32)
    return Wearers(model, layout, np.array(paths, object), np.array(serials), matrices, places)


def _warn(message: str) -> None:
    logging.getLogger("wirework").warning("%s", message)

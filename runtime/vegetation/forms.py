"""The step that draws each plant in the simplest of four forms that its size on screen allows."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats, Model
from ..detail.choosing import Chooser, pixel_sizes
from ..world.made import Made, MadeTexture
from .baking import Baked, baked
from .portraits import outlines_of
from .rasters import Sheet, cutoffs_of
from .sway import Planted, glsl

if TYPE_CHECKING:
    from ..render import Group, Sight

_PLANES, _GONE = 2, 4  # among the mesh, the cards, the planes, the billboard and nothing
_RELIEF = 100.0  # metres, within which a flat form has each pixel's depth


class Forms(NamedTuple):
    """The step. Each form is for plants that span fewer pixels than its number."""

    cards: float
    planes: float
    billboard: float
    gone: float
    fade: float

    def __call__(self, sight: "Sight", groups: Sequence["Group"]) -> Iterator["Group"]:
        """Leaves alone all that no `scene.vegetation` has placed."""
        kits = sight.once(lambda: _kits_of(sight)) if sight.view.made else {}
        for group in groups:
            if group.path in kits and group.form == group.path:
                yield from self._formed(sight, group, *kits[group.path])
            else:
                yield group

    def _formed(
        self, sight: "Sight", group: "Group", kit: "_Kit", made: Planted
    ) -> Iterator["Group"]:
        used, errors, forms = sight.once(functools.partial(self._ladder, kit, made), group.path)
        camera, chooser = sight.camera, sight.memory(Chooser, (group.path, *used))
        sizes = pixel_sizes(group.matrices, group.box, camera.eye, camera.lens, camera.size[1])
        choices = chooser.choose(
            group.rows, sizes, errors, lambda: sight.time, self.fade, frame=sight.frame_number
        )
        if chooser.is_fading:
            sight.unsettled()
        is_aside = _casts_aside(sight, group)
        is_left = np.zeros(len(group), bool)
        for level, places, shares in choices:
            if (number := used[level]) != _GONE:
                is_left[places], is_seen = True, ~is_aside[places]
                some = group.only(places[is_seen])
                some = some if shares is None else some.dissolved(shares[is_seen])
                for part, form, is_far in self._dressed(sight, some, number, forms):
                    turn = 1 + number + _GONE * is_far
                    yield part.drawn_as(form or group.path)._nearest_first(sight, turn)
        if (is_aside := is_aside & is_left).any():
            yield group.only(is_aside).drawn_as(forms.outline)._nearest_first(sight, 2 * _GONE + 1)

    def _dressed(
        self, sight: "Sight", group: "Group", number: int, forms: "_Forms"
    ) -> Iterator[tuple["Group", Made | None, bool]]:
        """A shader that writes depths runs for hidden pixels too, so far forms have plain ones."""
        if number < _PLANES:
            yield group, forms.near[number], False
        elif not sight.is_cameras:  # to a light, a billboard shows the same portraits at less cost
            yield group, forms.shadow, False
        else:
            offsets = group.matrices[:, :3, 3] - np.array(sight.camera.eye, np.float32)
            is_far = np.einsum("ni,ni->n", offsets, offsets) >= _RELIEF**2
            yield group.only(~is_far), forms.near[number], False
            yield group.only(is_far), forms.far[number], True

    def _ladder(self, kit: "_Kit", made: Planted) -> tuple[list[int], Floats, "_Forms"]:
        """The forms that have sizes of their own, the pixel at which each starts, and all four."""
        assert kit.baked
        spans = np.array([np.inf, self.cards * bool(kit.baked.cards), *self[1:4]], np.float32)
        used = [each for each, span in enumerate(spans) if span > max([0, *spans[each + 1 :]])]
        return used, kit.baked.figure.size / spans[used], kit.forms(kit.baked, made)


class _Forms(NamedTuple):
    """By their numbers. None is the model itself."""

    near: list[Made | None]
    far: list[Made | None]
    shadow: Made  # a billboard that is quick to draw, for lights
    outline: Made  # the same with no depth, for a shadow that the camera doesn't see


class _Kit:
    """What has been baked of one file, for as long as that stays the same model."""

    baked: Baked | None = None
    _source: Model | None = None

    def of(self, model: Model) -> "_Kit":
        if model is not self._source:
            self.baked, self._source = baked(model), model
            if self.baked:
                self._portraits = _uniforms_of(self.baked.portraits)
                self._portraits["ww_figure_outlines"] = outlines_of(self.baked.portraits)
                self._leaves = self.baked.leaves and _uniforms_of(self.baked.leaves)
        return self

    def forms(self, baked: Baked, made: Planted) -> _Forms:
        """In this frame's wind."""
        plain, cards = Made(made.model, values=made.values), None
        if baked.cards:
            shaders: dict[int, Any] = dict.fromkeys(range(len(baked.cards.parts)), made.shader)
            if self._leaves:
                text = glsl("cards_vertex"), glsl("sheet") + glsl("cards_surface")
                shaders[len(shaders) - 1] = made.shaded(*text, **self._leaves)
            cards = dataclasses.replace(plain, model=baked.cards, shader=shaders)
        middle, *extent = baked.figure
        uniforms = self._portraits | {"ww_figure_middle": middle, "ww_figure": (*extent,)}
        text = glsl("portraits_vertex"), glsl("sheet") + glsl("portraits_surface")

        def flat(model: Model, *flags: str) -> Made:
            macros = "".join(f"#define WW_{each}\n" for each in flags)
            shader = made.shaded(*(macros + each for each in text), **uniforms)
            return dataclasses.replace(plain, model=model, shader=shader)

        near, far = (
            [flat(baked.planes, *flags), flat(baked.billboard, "BILLBOARD", *flags)]
            for flags in (["RELIEF"], [])
        )
        outline = flat(baked.billboard, "BILLBOARD", "SHADOW")
        shadow = flat(baked.billboard, "BILLBOARD", "SHADOW", "RELIEF")
        return _Forms([None, cards, *near], [None, cards, *far], shadow, outline)


def _casts_aside(sight: "Sight", group: "Group") -> NDArray[np.bool_]:
    """Which plants' shadows end outside the camera's view, in a sun's map. Mirrors may see them."""
    if not (sight.light and sight.light.light.kind == "sun"):
        return np.zeros(len(group), bool)
    (middles, halves), way = group.spans(), np.array(sight.light.direction, np.float32)
    normals, offsets = sight.camera.planes[:, :3], sight.camera.planes[:, 3:]
    inside = np.einsum("pi,ni->pn", normals, middles) + offsets
    inside += np.einsum("pi,ni->pn", np.abs(normals), halves)
    # Each box slides along the light, until it has sunk below the stand's lowest root.
    drop = middles[:, 1] + halves[:, 1] - group.all_boxes.bounds[0, 1]
    rates = (normals @ way)[:, None]
    crossings = -inside / np.where(rates == 0, 1e-9, rates)
    enters = np.where(rates >= 0, crossings, 0).max(axis=0).clip(0)
    leaves = np.where(rates < 0, crossings, drop / max(-way[1], 1e-6)).min(axis=0)
    return enters > leaves


def _kits_of(sight: "Sight") -> dict[str, tuple[_Kit, Planted]]:
    """Those out of sight too, so that none is baked in mid play, nor let go."""
    kits = {}
    for group in sight._shelf.groups:
        if isinstance(made := sight.view.made.get(group.path), Planted) and made.has_forms:
            kit = sight.memory(_Kit, made.model, of="renderer").of(group.model)
            kits |= {group.path: (kit, made)} if kit.baked else {}
    return kits


def _uniforms_of(sheet: Sheet) -> dict[str, Any]:
    return {
        "ww_sheet_color": MadeTexture(sheet.color, filter="trilinear", is_color=True),
        "ww_sheet_shape": MadeTexture(sheet.shape, filter="trilinear"),
        "ww_sheet_cutoffs": cutoffs_of(sheet.color),
    }

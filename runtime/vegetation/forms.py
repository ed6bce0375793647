"""The step that draws each plant in the simplest of four forms that its size on screen allows."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..assets.model import Floats, Model
from ..detail.choosing import Chooser, pixel_sizes
from ..world.made import Made, MadeTexture
from .baking import Baked, baked
from .portraits import outlines_of
from .rasters import Sheet, cutoffs_of
from .sway import Planted, glsl

if TYPE_CHECKING:
    from ..render import Group, Sight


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
        if not sight.is_cameras:  # to a light, a billboard shows the same portraits at less cost
            forms = [*forms[:2], forms[3], forms[3]]
        for level, places, shares in choices:
            if used[level] < len(forms):
                some = group.only(places).drawn_as(forms[used[level]] or group.path)
                yield some if shares is None else some.dissolved(shares)

    def _ladder(self, kit: "_Kit", made: Planted) -> tuple[list[int], Floats, list[Made | None]]:
        """The forms that have sizes of their own, the pixel at which each starts, and all four."""
        assert kit.baked
        spans = np.array([np.inf, self.cards * bool(kit.baked.cards), *self[1:4]], np.float32)
        used = [each for each, span in enumerate(spans) if span > max([0, *spans[each + 1 :]])]
        return used, kit.baked.figure.size / spans[used], [None, *kit.forms(kit.baked, made)]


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

    def forms(self, baked: Baked, made: Planted) -> list[Made | None]:
        """The cards, the planes and the billboard, in this frame's wind."""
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
        planes = made.shaded(*text, **uniforms)
        flat = made.shaded(*(f"#define WW_BILLBOARD\n{each}" for each in text), **uniforms)
        return [
            cards,
            dataclasses.replace(plain, model=baked.planes, shader=planes),
            dataclasses.replace(plain, model=baked.billboard, shader=flat),
        ]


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

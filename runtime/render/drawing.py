"""Selects a view's models, gathers them into batches, and draws those."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..assets.model import Floats
from ..node_packs import asset_path
from ..world import View
from ..world.looks import Overrides
from .batches import Batch, Placed, solid_batches, sorted_batches
from .device import LINGER, Device
from .gl_device import GlDevice
from .models import GpuModel, is_mirrored
from .shaders import glsl
from .state import Objects, Parts, State

Point = tuple[float, ...]


class Drawing:
    """The models of one frame, whichever cameras see them."""

    def __init__(self, device: Device, folder: Path, view: View) -> None:
        self._device, self._folder, self._view = device, folder, view
        self.models = {
            path: (self._model(path), np.ascontiguousarray(matrices, np.float32))
            for path, matrices in view.models.items()
            if len(matrices)
        }
        self._batches: dict[tuple[tuple[bool, ...], Point | None], list[Batch]] = {}

    def count(self, objects: Objects) -> int:
        """How many objects a query selects. A plan has one, so that passes show their full cost."""
        if not isinstance(self._device, GlDevice):
            return 1
        chosen = self._chosen(objects)
        return sum(len(self._selected(path, chosen)[0]) for path in self.models)

    def _model(self, path: str) -> GpuModel:
        device = self._device
        assert isinstance(device, GlDevice)
        ready = self._view.scenery.models.get(path) if self._view.scenery else None
        model = device.keep(
            path, lambda: GpuModel(device, asset_path(self._folder, path), ready), LINGER
        )
        for part in model.parts:
            part.begin_frame()
        return model

    def _chosen(self, objects: Objects) -> tuple[bool, ...]:
        """Which of the view's looks a query selects."""
        return tuple(
            (not objects.tag or objects.tag in look.tags)
            and (not objects.effect or objects.effect in look.effects)
            and objects.without not in look.tags
            for look in self._view.looks
        )

    def _selected(self, path: str, chosen: tuple[bool, ...]) -> tuple[Floats, Floats | None]:
        """The matrices of a model's instances, and their tints."""
        looks, tints = self._view.model_looks.get(path), self._view.tints.get(path)
        if looks is None or len(set(chosen)) == 1:
            rows = slice(None if chosen[0] else 0)
        elif (rows := np.array(chosen)[looks]).all():
            rows = slice(None)
        return self.models[path][1][rows], None if tints is None else tints[rows]

    def _by_overrides(
        self, path: str, chosen: tuple[bool, ...]
    ) -> Iterator[tuple[Overrides, tuple[bool, ...]]]:
        """Parts the looks that a query selects by their material overrides."""
        looks, numbers = self._view.looks, self._view.model_looks.get(path)
        if not any(look.overrides for look in looks):
            yield (), chosen
            return
        groups: dict[Overrides, set[int]] = {}
        for number in [0] if numbers is None else np.unique(numbers).tolist():
            if chosen[number]:
                groups.setdefault(looks[number].overrides, set()).add(number)
        for overrides, group in groups.items():
            yield overrides, tuple(number in group for number in range(len(looks)))

    def _placed(self, path: str, chosen: tuple[bool, ...], blended: bool) -> Iterator[Placed]:
        model = self.models[path][0]
        for overrides, looks in self._by_overrides(path, chosen):
            shadings = (
                (each, model.shading(each, overrides, self._folder)) for each in model.parts
            )
            if not (parts := [pair for pair in shadings if pair[1].blended == blended]):
                continue
            matrices, tints = self._selected(path, looks)
            flipped = is_mirrored(matrices)[:, None]
            for part, shading in parts if len(matrices) else ():
                mirrored = (flipped ^ part.mirrored).ravel()
                yield Placed(part, shading, part.instances(matrices, tints), mirrored)

    def _batches_of(self, objects: Objects, blended: bool, eye: Point) -> list[Batch]:
        """Queries that select the same objects share their uploads."""
        key = chosen, _ = self._chosen(objects), eye if blended else None
        if key not in self._batches:
            placed = [each for path in self.models for each in self._placed(path, chosen, blended)]
            self._batches[key] = (
                sorted_batches(placed, np.array(eye, np.float32))
                if blended
                else solid_batches(placed)
            )
        return self._batches[key]

    def draw(
        self,
        node: str,
        shader: str,
        objects: Objects,
        parts: Parts,
        state: State,
        uniforms: dict[str, Any],
        eye: Point,
    ) -> None:
        """Blended parts come farthest from `eye` first."""
        device = self._device
        if not isinstance(device, GlDevice):  # a plan has no models, but notes what they would use
            device.bindings.state(
                state._replace(cull="back") if state.cull == "material" else state
            )
            device.fill(node, shader, uniforms)
            return
        kinds = {"opaque": (False,), "blended": (True,), "all": (False, True)}[parts]
        for batch in (each for kind in kinds for each in self._batches_of(objects, kind, eye)):
            part, shading = batch.part, batch.shading
            cull = "none" if part.source.material.double_sided else "back"
            cull = cull if state.cull == "material" else state.cull
            device.bindings.state(state._replace(cull=cull))
            device.bindings.winding(batch.mirrored)
            prelude = shading.macros + glsl("stage") + glsl("surface")
            program = device.program(node, shading.macros + glsl("mesh"), prelude, shader)
            program.use(node, uniforms | shading.uniforms)
            for first, count in batch.runs(device.triangles_at_once):
                part.draw(program, batch.buffer, first, count)
                device.submit(count * len(part.source.mesh.indices))

"""Selects a view's models, gathers them into batches, and draws those."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np

from ..assets.model import Floats
from ..materials.inputs import Key, as_row, keys_for
from ..node_packs import asset_path
from ..world import View
from ..world.looks import Overrides, Worn, worn_by
from .batches import Batch, Placed, solid_batches, sorted_batches
from .device import LINGER, Device
from .gl_device import GlDevice
from .linking import needs_of, note_good, program_for, usable
from .models import GpuModel, GpuPart, Shading, is_mirrored
from .motion import Motion
from .state import Objects, Parts, State
from .textures import Offered

Point = tuple[float, ...]
Chosen = tuple[bool, ...]  # which of a view's looks

KINDS = {"opaque": (False,), "blended": (True,), "all": (False, True)}


class Drawing:
    """The models of one frame, whichever cameras see them.

    Attributes:
        offered: The textures that passes have offered to materials, top row first.
        hidden: The tags of the objects that every query leaves out for now.
    """

    hidden: tuple[str, ...] = ()

    def __init__(self, device: Device, folder: Path, view: View) -> None:
        self._device, self._folder, self._view = device, folder, view
        self.models = {
            path: (self._model(path), np.ascontiguousarray(matrices, np.float32))
            for path, matrices in view.models.items()
            if len(matrices)
        }
        self.offered: dict[str, Any] = {}
        self._batches: dict[tuple[Chosen, Point | None, bool], list[Batch]] = {}
        self._shadings: dict[tuple[str, Overrides], list[Shading]] = {}

    def reach(self, path: str) -> float:
        """How far materials may move the vertices of a model's instances."""
        if not self._has_graphs:
            return 0.0
        groups = self._by_overrides(path, (True,) * len(self._view.looks))
        shadings = (each for overrides, _ in groups for each in self._shadings_of(path, overrides))
        return max((each.worn.graph.reach for each in shadings if each.worn), default=0.0)

    def looks_behind(self, objects: Objects, parts: Parts) -> tuple[bool, bool]:
        """Whether a draw's blended materials read the colour behind them, and the depth."""
        if parts == "opaque" or not self._has_graphs:
            return False, False
        chosen = self._chosen(objects)
        needs = [
            needs_of(each.worn.graph)
            for path in self.models
            for overrides, _ in self._by_overrides(path, chosen)
            for each in self._shadings_of(path, overrides)
            if each.worn and each.blended
        ]
        return any(each.color for each in needs), any(each.depth for each in needs)

    @functools.cached_property
    def _has_graphs(self) -> bool:
        overrides = (each for look in self._view.looks for each in look.overrides)
        return bool(self._view.model_overrides) or any(each.graph for each in overrides)

    @functools.cached_property
    def _motion(self) -> Motion:
        return Motion(self._device, self._view)

    def count(self, objects: Objects) -> int:
        """How many objects a query selects. A plan has one, so that passes show their full cost."""
        return self._count(objects) if isinstance(self._device, GlDevice) else 1

    def _count(self, objects: Objects) -> int:
        chosen = self._chosen(objects)
        return sum(len(self._selected(path, chosen)[0]) for path in self.models)

    def _model(self, path: str) -> GpuModel:
        device = cast(GlDevice, self._device)  # or a budget's, which drops the uploads
        ready = self._view.scenery.models.get(path) if self._view.scenery else None
        return device.keep(
            path, lambda: GpuModel(device, asset_path(self._folder, path), ready), LINGER
        )

    def _chosen(self, objects: Objects) -> tuple[bool, ...]:
        """Which of the view's looks a query selects."""
        return tuple(
            (not objects.tag or objects.tag in look.tags)
            and (not objects.effect or objects.effect in look.effects)
            and objects.without not in look.tags
            and not any(tag in look.tags for tag in self.hidden)
            for look in self._view.looks
        )

    def _rows(self, path: str, chosen: Chosen) -> Any:
        """An index of the instances of a model that have one of some looks."""
        looks = self._view.model_looks.get(path)
        if looks is None or len(set(chosen)) == 1:
            return slice(None if chosen[0] else 0)
        return slice(None) if (rows := np.array(chosen)[looks]).all() else rows

    def _selected(self, path: str, chosen: Chosen) -> tuple[Floats, Floats | None]:
        """The matrices of a model's instances, and their tints."""
        rows, tints = self._rows(path, chosen), self._view.tints.get(path)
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

    def _shadings_of(self, path: str, overrides: Overrides) -> list[Shading]:
        if (path, overrides) not in self._shadings:
            model, laid = self.models[path][0], self._view.model_overrides.get(path, ()) + overrides
            self._shadings[path, overrides] = [
                model.shading(part, laid, self._worn(part, laid), self._folder)
                for part in model.parts
            ]
        return self._shadings[path, overrides]

    def _worn(self, part: GpuPart, overrides: Overrides) -> Worn | None:
        worn = worn_by(part.source.material.name, overrides) if overrides else None
        if worn and isinstance(self._device, GlDevice):
            return worn._replace(graph=usable(self._device, worn.graph))
        return worn

    def _inputs(self, path: str, part: GpuPart, worn: Worn) -> Floats:
        """(n, inputs, 4), for all of a model's instances. A crowd's come last, and have none."""
        columns, numbers = self._view.material_inputs.get(path, {}), worn.graph.numbers()
        table = np.empty((len(self.models[path][1]), len(numbers), 4), np.float32)
        for slot, (name, each) in enumerate(numbers.items()):
            table[:, slot] = as_row(each.type, each.default)
            plain = Key(name)  # for which a view that is made by hand may have the name alone
            keys = [*keys_for(worn.graph, name, part.source.material.name, worn.given_to)]
            for key in reversed(keys):
                if (
                    column := columns.get(key, columns.get(name) if key == plain else None)
                ) is not None:
                    np.copyto(table[: len(column), slot], column, where=~np.isnan(column[:, :1]))
        return table

    def _placed(self, path: str, chosen: Chosen, blended: bool, moving: bool) -> Iterator[Placed]:
        for overrides, looks in self._by_overrides(path, chosen):
            every = self._shadings_of(path, overrides)
            if not (shadings := [each for each in every if each.blended == blended]):
                continue
            matrices, tints = self._selected(path, looks)
            flipped = is_mirrored(matrices)[:, None]
            for shading in shadings if len(matrices) else ():
                part = shading.part
                rows = [part.instances(matrices, tints)]
                if shading.worn:
                    inputs = self._inputs(path, part, shading.worn)[self._rows(path, looks)]
                    rows.append(inputs.repeat(len(part.source.matrices), axis=0))
                if moving:
                    last = self._motion.before(path, self.models[path][1])[self._rows(path, looks)]
                    rows.append(part.world_matrices(last)[:, :3])
                joined = np.concatenate(rows, axis=1) if len(rows) > 1 else rows[0]
                yield Placed(part, shading, joined, (flipped ^ part.mirrored).ravel())

    def _batches_of(
        self, objects: Objects, blended: bool, eye: Point, moving: bool = False
    ) -> list[Batch]:
        """Queries that select the same objects share their uploads."""
        key = chosen, *_ = self._chosen(objects), eye if blended else None, moving
        if key not in self._batches:
            placed = [
                each for path in self.models for each in self._placed(path, chosen, blended, moving)
            ]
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
        geometry: str = "",
    ) -> None:
        """Blended parts come farthest from `eye` first."""
        device = self._device
        if not isinstance(device, GlDevice):  # a plan has no models, but notes what they would use
            device.bindings.state(
                state._replace(cull="back") if state.cull == "material" else state
            )
            device.fill(node, shader, uniforms)
            return
        moving, adjacent = "previous_position()" in shader, "triangles_adjacency" in geometry
        times = {
            "ww_present_time": self._view.time,
            "ww_previous_time": self._motion.time if moving else 0.0,
        }
        uniforms = times | uniforms
        kinds = KINDS[parts]
        for batch in (b for kind in kinds for b in self._batches_of(objects, kind, eye, moving)):
            part, shading = batch.part, batch.shading
            if geometry and part.source.mesh.indices.shape[1] < 3:
                continue
            graph = shading.worn.graph if shading.worn else None
            device.bindings.state(_state_for(state, shading))
            device.bindings.winding(batch.mirrored)
            macros = shading.macros + "#define WW_MOTION\n" if moving else shading.macros
            program = program_for(device, node, macros, graph, shader, geometry)
            values = uniforms | {
                name: self.offered.get(value.name) if value.__class__ is Offered else value
                for name, value in shading.uniforms.items()
            }
            values["ww_texels"], values["ww_instances"] = batch.buffer.texels, batch.buffer
            if geometry:
                values["mirrored"], values["double_sided"] = batch.mirrored, shading.double_sided
            for first, count in batch.runs(device.triangles_at_once):
                if graph or moving or first == batch.first:
                    values["ww_first_instance"] = first
                    program.use(node, values)
                part.draw(program, batch.buffer, first, count, adjacent)
                device.submit(count * len(part.source.mesh.indices))
            if graph and not geometry:
                note_good(device, graph)


def _state_for(state: State, shading: Shading) -> State:
    if state.cull == "material":
        state = state._replace(cull="none" if shading.double_sided else "back")
    if state.blend == "alpha" and shading.worn and shading.worn.graph.alpha_mode == "add":
        state = state._replace(blend="add")
    return state

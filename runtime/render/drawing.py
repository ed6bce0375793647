"""Selects a view's models, gathers them into batches, and draws those."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from ..assets.model import Floats
from ..materials import Sampler
from ..materials.inputs import Key, as_row, keys_for
from ..node_packs import asset_path
from ..world import View
from ..world.looks import Overrides, Worn, worn_by
from ..world.view import Posed
from .batches import Batch, Placed, solid_batches, sorted_batches
from .device import LINGER, Device
from .frame_stacks import stack_for
from .gl_device import GlDevice
from .linking import needs_of, note_good, program_for, usable
from .models import GpuModel, GpuPart, Shading, is_mirrored
from .motion import Motion
from .posing import Posing, fits
from .state import Objects, Parts, State
from .textures import Offered, texture_for

Point = tuple[float, ...]
Chosen = tuple[bool, ...]  # which of a view's looks

KINDS = {"opaque": (False,), "blended": (True,), "all": (False, True)}
UNDITHERED = "ww_undithered"  # among a draw's uniforms
_DISSOLVES = "#define WW_DISSOLVES\n"


class Manner(NamedTuple):
    """What a draw needs of its instances."""

    moving: bool = False  # where they were in the last frame
    dithered: bool = True  # or else each that dissolves is drawn whole, while over half shows


PLAIN = Manner()


class Drawing:
    """The models of one frame, whichever cameras see them.

    Attributes:
        poses: Those of the view that fit their models.
        posings: The same, on the GPU.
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
        self.poses = {
            path: posed
            for path, (model, _) in self.models.items()
            if (posed := self._poses(path)) and len(posed.instances) and fits(path, model, posed)
        }
        self.posings = {
            path: Posing(cast(GlDevice, device), path, model, len(matrices), self.poses[path])
            for path, (model, matrices) in self.models.items()
            if path in self.poses
        }
        self.offered: dict[str, Any] = {}
        self._batches: dict[tuple[Chosen, Point | None, Manner], list[Batch]] = {}
        self._shadings: dict[tuple[str, Overrides, bool], list[Shading]] = {}

    def keep_upcoming(self) -> None:
        """Loads what sequences and clips will show, so that none loads in mid play or is let go."""
        device, upcoming = self._device, self._view.upcoming
        if upcoming and isinstance(device, GlDevice):
            for path in upcoming.models:
                self._model(path)
            for path in upcoming.textures:
                texture_for(device, self._folder, Sampler(path))
            for reel in upcoming.reels:
                stack_for(device, self._folder, reel.sampler)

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
        return sum(len(self.selected(path, chosen)) for path in self.models)

    def _model(self, path: str) -> GpuModel:
        device = cast(GlDevice, self._device)  # or a budget's, which drops the uploads
        ready = self._view.scenery.models.get(path) if self._view.scenery else None
        return device.keep(
            path, lambda: GpuModel(device, asset_path(self._folder, path), ready), LINGER
        )

    def _poses(self, path: str) -> Posed | None:
        return self._view.poses.get(path)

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

    def selected(self, path: str, chosen: Chosen) -> Floats:
        """The matrices of those instances."""
        return self.models[path][1][self._rows(path, chosen)]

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

    def _shadings_of(
        self, path: str, overrides: Overrides, posing: Posing | None = None
    ) -> list[Shading]:
        """Of a model's still parts, or of those that take its poses."""
        if (key := (path, overrides, posing is None)) not in self._shadings:
            model, laid = self.models[path][0], self._view.model_overrides.get(path, ()) + overrides
            shadings = [
                model.shading(part, laid, self._worn(part, laid), self._folder)
                for part in (posing.rig if posing else model).parts
            ]
            self._shadings[key] = posing.rig.deformed(shadings) if posing else shadings
        return self._shadings[key]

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

    def _placed(self, path: str, chosen: Chosen, blended: bool, manner: Manner) -> Iterator[Placed]:
        for overrides, looks in self._by_overrides(path, chosen):
            for rows, posing in self._by_posing(path, self._rows(path, looks), manner):
                every = enumerate(self._shadings_of(path, overrides, posing))
                if shadings := {number: each for number, each in every if each.blended == blended}:
                    yield from self._parts_placed(path, rows, posing, shadings, manner)

    def _by_posing(self, path: str, rows: Any, manner: Manner) -> list[tuple[Any, Posing | None]]:
        """Parts some instances into those that stand still and those that have a pose."""
        posing, shares = self.posings.get(path), None if manner.dithered else self._shares(path)
        if posing is None and shares is None:
            return [(rows, None)]
        rows = np.arange(len(self.models[path][1]))[rows]
        if shares is not None:
            rows = rows[(np.abs(shares[rows]) >= 0.5) != (shares[rows] < 0)]
        if posing is None:
            return [(rows, None)]
        is_posed = posing.rows[rows] >= 0
        groups = (rows[~is_posed], None), (rows[is_posed], posing)
        return [each for each in groups if len(each[0])]

    def _shares(self, path: str) -> Floats | None:
        """The dissolves of a model's instances. A crowd's come last, and have none."""
        if (given := self._view.dissolves.get(path)) is None:
            return None
        shares = np.ones(len(self.models[path][1]), np.float32)
        shares[: len(given)] = given
        return shares

    def _frames(self, path: str, material: str) -> Floats:
        """Where a model's instances are in their reels. With no game, each is at the start."""
        places = np.zeros(len(self.models[path][1]), np.float32)
        if (given := self._view.frames.get(path, {}).get(material)) is not None:
            places[: len(given)] = given
        return places

    def _parts_placed(
        self,
        path: str,
        rows: Any,
        posing: Posing | None,
        shadings: dict[int, Shading],
        manner: Manner,
    ) -> Iterator[Placed]:
        every, tints = self.models[path][1], self._view.tints.get(path)
        if not len(matrices := every[rows]):
            return
        flipped, tints = is_mirrored(matrices)[:, None], None if tints is None else tints[rows]
        shares = self._shares(path) if manner.dithered else None
        dissolves = shares is not None and bool((shares[rows] != 1).any())
        has_fifth = posing or dissolves or any(each.attributes == 5 for each in shadings.values())
        fifth = np.zeros((len(matrices) if has_fifth else 0, 1, 4), np.float32)
        if shares is not None and dissolves:
            fifth[:, 0, 2] = shares[rows]
        if posing:
            fifth[:, 0, 0], fifth[:, 0, 1] = posing.blocks(rows)
        if posing and manner.moving:
            posing.recall(self._motion)
        last = self._motion.before(path, every)[rows] if manner.moving else None
        for number, shading in shadings.items():
            part, copies = shading.part, len(shading.part.source.matrices)
            if dissolves:
                shading = shading._replace(macros=shading.macros + _DISSOLVES, attributes=5)
            columns = [part.instances(matrices, tints, posing and posing.places(number, rows))]
            if shading.reel_for is not None:
                fifth[:, 0, 3] = self._frames(path, shading.reel_for)[rows]
            if shading.attributes == 5:
                columns.append(fifth.repeat(copies, axis=0))
            if shading.worn:
                columns.append(self._inputs(path, part, shading.worn)[rows].repeat(copies, axis=0))
            if last is not None:
                places = posing and posing.places(number, rows, is_last=True)
                columns.append(part.world_matrices(last, places)[:, :3])
            joined = np.concatenate(columns, axis=1) if len(columns) > 1 else columns[0]
            mirrored = flipped ^ (posing.mirrored(number, rows) if posing else part.mirrored)
            middles = posing.middles(number, rows, matrices) if posing and shading.blended else None
            yield Placed(part, shading, joined, mirrored.ravel(), middles)

    def _batches_of(
        self, objects: Objects, blended: bool, eye: Point, manner: Manner = PLAIN
    ) -> list[Batch]:
        """Queries that select the same objects share their uploads."""
        key = chosen, *_ = self._chosen(objects), eye if blended else None, manner
        if key not in self._batches:
            placed = [
                each for path in self.models for each in self._placed(path, chosen, blended, manner)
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
        kinds, is_whole = KINDS[parts], bool(geometry) or UNDITHERED in uniforms
        manner = Manner(moving, not (is_whole and self._view.dissolves))
        own = "#define WW_MOTION\n" * moving + "#define WW_UNDITHERED\n" * is_whole
        for batch in (b for kind in kinds for b in self._batches_of(objects, kind, eye, manner)):
            part, shading = batch.part, batch.shading
            if geometry and part.source.mesh.indices.shape[1] < 3:
                continue
            graph = shading.worn.graph if shading.worn else None
            device.bindings.state(_state_for(state, shading))
            device.bindings.winding(batch.mirrored)
            program = program_for(device, node, shading.macros + own, graph, shader, geometry)
            values = uniforms | {
                name: self.offered.get(value.name) if value.__class__ is Offered else value
                for name, value in shading.uniforms.items()
            }
            values["ww_texels"], values["ww_instances"] = batch.buffer.texels, batch.buffer.table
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
    if state.blend == "alpha" and shading.adds:
        state = state._replace(blend="add")
    return state

"""Draws what a query selects of a frame's models, in batches."""

import contextlib
import functools
import itertools
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..materials import Sampler
from ..world.made import MadeTexture
from .batches import Batch, solid_batches, sorted_batches
from .frame_stacks import stack_for
from .gl_device import GlDevice
from .groups import Group, Underway
from .linking import needs_of, note_good, program_for
from .made_parts import made_texture
from .models import Shading
from .other_triangles import spans_for
from .placing import Manner, Placing
from .shelf import Shelf
from .sights import Sight
from .state import Objects, Parts, State
from .steps import Groups, Selection
from .textures import Offered, texture_for

KINDS = {"opaque": (False,), "blended": (True,), "all": (False, True)}
UNDITHERED = "ww_undithered"  # among a draw's uniforms
FLAT_UV_SET = "ww_flat_uv_set"  # likewise: meshes are laid out over it, with every face the front
PLAIN = Manner()


class Job(NamedTuple):
    """One call of `draw_models`, in one viewport."""

    node: str
    shader: str
    objects: Objects
    parts: Parts
    state: State
    uniforms: dict[str, Any]
    geometry: str
    sight: Sight
    hidden: tuple[str, ...]  # the tags of what it doesn't see


class Drawing:
    """The draws of one frame, whichever cameras they are for.

    Attributes:
        offered: The textures that passes have offered to materials, top row first.
    """

    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self.selection, self.placing = shelf, Selection(shelf), Placing(shelf)
        self.offered: dict[str, Any] = {}
        self._batches: dict[Hashable, list[Batch]] = {}

    def looks_behind(self, objects: Objects, parts: Parts) -> tuple[bool, bool]:
        """Whether a draw's blended materials read the colour behind them, and the depth."""
        shelf = self.shelf
        if parts == "opaque" or not (shelf.has_graphs or shelf.view.made):
            return False, False
        chosen = self.selection.chosen(objects)
        shadings = [
            e for path in shelf.models for e in shelf.all_shadings(path, chosen) if e.blended
        ]
        needs = [needs_of(each.worn.graph) for each in shadings if each.worn]
        needs += [needs_of(e) for path in shelf.outlines for e in shelf.graphs_of(path)]
        own = "".join(each.own[1] for each in shadings)
        return (
            any(each.color for each in needs) or "ww_scene_color" in own,
            any(each.depth for each in needs) or "ww_scene_depth" in own,
        )

    @property
    def is_plan(self) -> bool:
        """A plan has no models. It takes each query to have one in sight, to show full costs."""
        return not isinstance(self.shelf.device, GlDevice)

    def groups(self, objects: Objects, sight: Sight, hidden: tuple[str, ...] = ()) -> Groups:
        """What a query draws for a sight."""
        return self.selection.groups(objects, sight, hidden)

    def batches(self, job: Job, blended: bool, manner: Manner = PLAIN) -> list[Batch]:
        """Draws of the same groups share their uploads. Blended parts come farthest first."""
        groups, camera, eye = self.groups(job.objects, job.sight, job.hidden), job.sight.camera, ()
        if blended:  # from far behind an orthographic camera, what is farther is also deeper
            back = 100 * camera.lens.height * (camera.lens.projection == "orthographic")
            eye = tuple(camera.eye - back * camera.forward)
        if (key := (groups, eye, manner)) not in self._batches:
            placed = [e for group in groups for e in self.placing.placed(group, blended, manner)]
            self._batches[key] = (
                sorted_batches(placed, np.array(eye, np.float32))
                if blended
                else solid_batches(placed)
            )
        return self._batches[key]

    def draw(self, job: Job) -> None:
        """On the target that is bound."""
        device, state = self.shelf.device, job.state
        if not isinstance(device, GlDevice):  # a plan has no models, but notes what they would use
            device.bindings.state(
                state._replace(cull="back") if state.cull == "material" else state
            )
            device.fill(job.node, job.shader, job.uniforms)
            return
        moving = "previous_position()" in job.shader
        is_whole = bool(job.geometry) or UNDITHERED in job.uniforms
        times = {
            "ww_present_time": self.shelf.watch.time,
            "ww_previous_time": self.placing.motion.time if moving else 0.0,
        }
        job, manner = job._replace(uniforms=times | job.uniforms), Manner(moving, not is_whole)
        groups = self.groups(job.objects, job.sight, job.hidden)
        for blended in KINDS[job.parts]:
            every = self.batches(job, blended, manner)
            early = functools.partial(self._draw_early, device, job, manner)
            underway = Underway(
                device, job.node, job.sight, state, blended, job.shader, groups, early
            )
            for condition, batches in itertools.groupby(every, lambda batch: batch.condition):
                with condition(underway) if condition else contextlib.nullcontext():
                    self._submit(device, job, batches, manner)

    def _draw_early(
        self, device: GlDevice, job: Job, manner: Manner, groups: Sequence[Group], state: State
    ) -> None:
        placed = [each for group in groups for each in self.placing.placed(group, False, manner)]
        self._submit(device, job._replace(state=state), solid_batches(placed), manner)

    def _submit(self, device: GlDevice, job: Job, batches: Iterable[Batch], manner: Manner) -> None:
        node, geometry = job.node, job.geometry
        macros = "#define WW_MOTION\n" * manner.moving
        macros += "#define WW_UNDITHERED\n" * (not manner.dithered)
        macros += "#define WW_GBUFFER\n" * ("location = 1" in job.shader)
        if (uv_set := job.uniforms.get(FLAT_UV_SET)) is not None:
            macros += f"#define WW_LAID_FLAT ww_in_uv{uv_set}\n#define gl_FrontFacing true\n"
        adjacent = "triangles_adjacency" in geometry
        for batch in batches:
            part, shading = batch.part, batch.shading
            if geometry and part.source.mesh.indices.shape[1] < 3:
                continue
            graph = shading.worn.graph if shading.worn else None
            spans = spans_for(device, part, batch.triangles, adjacent)
            device.bindings.state(_state_for(job.state, shading))
            device.bindings.winding(batch.mirrored)
            text = shading.macros + macros, graph, job.shader, geometry, shading.own
            program = program_for(device, node, *text)
            values = job.uniforms | {
                name: self._image(device, value, name in program._uniforms)
                if value.__class__ in _IMAGES
                else value
                for name, value in shading.uniforms.items()
            }
            values["ww_texels"], values["ww_instances"] = batch.buffer.texels, batch.buffer.table
            if geometry:
                values["mirrored"], values["double_sided"] = batch.mirrored, shading.double_sided
            for first, count in batch.runs(device.triangles_at_once) if spans.ranges else ():
                if batch.buffer.texels or first == batch.first:
                    values["ww_first_instance"] = first
                    program.use(node, values)
                part.draw(program, batch.buffer, first, count, spans)
                device.submit(count * batch.each)
            if graph or any(shading.own):  # a driver drops the uniforms that have no effect
                self.shelf.watch.reads_time |= "ww_present_time" in program._uniforms
            if graph and not geometry:
                note_good(device, graph)

    def _image(
        self, device: GlDevice, value: Offered | MadeTexture | Sampler, is_read: bool
    ) -> Any:
        if isinstance(value, MadeTexture):
            return made_texture(device, value)
        found: Any = value
        if isinstance(value, Sampler):
            found = (stack_for if value.sheet else texture_for)(device, self.shelf.folder, value)
        if not isinstance(found, Offered):
            return found
        # A shadow's program reads no colour, so it doesn't count as seeing a video.
        if is_read and (found.is_video_file or found.name in self.shelf.view.videos):
            from .video.textures import material_texture

            return material_texture(self.shelf, found)
        return self.offered.get(found.name)


_IMAGES = Offered, MadeTexture, Sampler


def _state_for(state: State, shading: Shading) -> State:
    if state.cull == "material":
        state = state._replace(cull="none" if shading.double_sided else "back")
    if state.blend == "alpha" and shading.adds:
        state = state._replace(blend="add")
    return state

"""A view made ready to draw: its models on the GPU, its camera and its lights."""

import dataclasses
import functools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pyglm import glm

from ..assets.model import Floats
from ..node_packs import asset_path
from ..world import Camera, View
from ..world.looks import Overrides
from .batches import Batch, Placed, solid_batches, sorted_batches
from .device import LINGER, Device
from .framing import Lights, Subject
from .gl_device import GlDevice
from .lenses import forward, projection_matrix, view_matrix
from .lights import MAX_LIGHTS, lights_of_models, nearest, packed
from .models import GpuModel, is_mirrored
from .shaders import glsl
from .state import Objects, Parts, State


class Stage:
    """What the passes of one frame draw.

    Attributes:
        view: From the world to the camera's space.
        projection: From there to clip space.
        view_projection: Both.
        eye: Where the camera is.
        lens: The camera's lens. Where its `far` is infinite, the projection's lies past the scene.
        lights: The lights that shaders see, in their order: suns, then those nearest the eye.
        sun: The way that the first sun shines, if there is one.
    """

    def __init__(
        self,
        device: Device,
        folder: Path,
        view: View,
        aspect: float,
        projection: glm.mat4 | None = None,
    ) -> None:
        self._device, self._folder, self._view = device, folder, view
        self._models = {
            path: (self._model(path), np.ascontiguousarray(matrices, np.float32))
            for path, matrices in view.models.items()
            if len(matrices)
        }
        self._batches: dict[tuple[tuple[bool, ...], bool], list[Batch]] = {}
        lens, pose = view.camera or self._stand_in_camera(aspect)
        self.eye, self._forward = glm.vec3(*pose[:3, 3].tolist()), forward(pose)
        self.view = view_matrix(pose)
        self.lens = lens
        if projection is None and math.isinf(
            lens.far
        ):  # passes that turn depth into a position need it to end
            farthest = -self.bounds(self.view)[0].z
            lens = dataclasses.replace(lens, far=2 * max(farthest, lens.near, 1))
        self.projection = projection_matrix(lens, aspect) if projection is None else projection
        self.view_projection = self.projection * self.view
        lights = view.lights + lights_of_models(self._models.values(), self.eye)
        lights = lights or self._subject.lights(pose)
        self.lights = nearest(lights, self.eye)
        self.sun = next((each.direction for each in self.lights if each.light.kind == "sun"), None)
        device.share(self._pack(lights))

    def count(self, objects: Objects) -> int:
        """How many objects a query selects. A plan has one, so that passes show their full cost."""
        if not isinstance(self._device, GlDevice):
            return 1
        chosen = self._chosen(objects)
        return sum(len(self._selected(path, chosen)[0]) for path in self._models)

    def bounds(self, matrix: glm.mat4 | None = None) -> tuple[glm.vec3, glm.vec3]:
        """The lowest and highest corner of a box round all models, after an affine transform."""
        space = np.array((glm.mat4() if matrix is None else matrix).to_list(), np.float32).T[:3]
        lows, highs = [], []
        for model, matrices in self._models.values():
            if model.parts:
                placed = np.tensordot(space, matrices, (1, 1))  # (3, n, 4)
                centers = placed @ np.append(model.box.mean(axis=0), np.float32(1))
                reach = np.abs(placed) @ np.append(np.ptp(model.box, axis=0) / 2, np.float32(0))
                lows.append((centers - reach).min(axis=1))
                highs.append((centers + reach).max(axis=1))
        if not lows:
            return glm.vec3(-1), glm.vec3(1)
        return glm.vec3(*np.min(lows, axis=0).tolist()), glm.vec3(*np.max(highs, axis=0).tolist())

    @functools.cached_property
    def _subject(self) -> Subject:
        placed = [(part, each) for model, each in self._models.values() for part in model.parts]
        return Subject([(part.source, part.world_matrices(each)) for part, each in placed])

    def _stand_in_camera(self, aspect: float) -> tuple[Camera, Floats]:
        """The first that a model has, or else one that frames everything."""
        for model, matrices in self._models.values():
            for _, lens, matrix in model.cameras:
                return lens, matrices[0] @ matrix
        lights = self._view.lights + lights_of_models(self._models.values(), glm.vec3())
        return self._subject.camera(aspect, lights)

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
        return self._models[path][1][rows], None if tints is None else tints[rows]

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
        model = self._models[path][0]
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

    def _batches_of(self, objects: Objects, blended: bool) -> list[Batch]:
        """Queries that select the same objects share their uploads."""
        key = chosen, _ = self._chosen(objects), blended
        if key not in self._batches:
            placed = [each for path in self._models for each in self._placed(path, chosen, blended)]
            # From far behind an orthographic camera, what is farther is also deeper.
            back = 100 * self.lens.height * (self.lens.projection == "orthographic")
            eye = np.array(self.eye - back * self._forward)
            self._batches[key] = sorted_batches(placed, eye) if blended else solid_batches(placed)
        return self._batches[key]

    def _draw(
        self,
        node: str,
        shader: str,
        objects: Objects,
        parts: Parts,
        state: State,
        uniforms: dict[str, Any],
    ) -> None:
        device = self._device
        if not isinstance(device, GlDevice):  # a plan has no models, but notes what they would use
            device.bindings.state(
                state._replace(cull="back") if state.cull == "material" else state
            )
            device.fill(node, shader, uniforms)
            return
        kinds = {"opaque": (False,), "blended": (True,), "all": (False, True)}[parts]
        for batch in (each for blended in kinds for each in self._batches_of(objects, blended)):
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

    def _pack(self, lights: Lights) -> Floats:
        """The `Stage` block of stage.glsl."""
        sky, ground = np.zeros(3), np.zeros(3)
        for light, _ in lights:
            if light.kind == "ambient":
                sky += np.multiply(light.color, light.intensity)
                ground += np.multiply(light.ground, light.intensity)
        block = np.zeros((3 + MAX_LIGHTS, 16), np.float32)
        viewer = (*self.eye, 1) if self.lens.projection == "perspective" else (*-self._forward, 0)
        block[0] = *self.eye, len(self.lights), *sky, 0, *ground, 0, *viewer
        inverses = glm.inverse(self.view_projection), glm.inverse(self.projection)
        block[1:3] = np.reshape([each.to_list() for each in inverses], (2, 16))
        for row, light in enumerate(self.lights, 3):
            block[row, :13] = packed(light)
        return block

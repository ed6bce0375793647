"""A view made ready to draw: its models on the GPU, its camera and its lights."""

import copy
import dataclasses
import functools
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pyglm import glm

from ..assets.model import Floats, placed_corners
from ..world import Camera, Fixture, View
from .device import Device
from .drawing import Drawing
from .framing import Subject
from .lenses import clipped, forward, projection_matrix, view_matrix
from .lights import MAX_LIGHTS, arranged, lights_of_models
from .posing import cameras_of
from .state import Objects, Parts, State

Data = TypeVar("Data")


class Stage:
    """What the passes of one frame draw.

    Attributes:
        view: From the world to the camera's space.
        projection: From there to clip space.
        view_projection: Both.
        eye: Where the camera is.
        lens: The camera's lens. Where its `far` is infinite, the projection's lies past the scene.
        lights: The `lights` of shaders, which are 128 at most: suns, then those nearest the eye.
        all_lights: Those and the rest, as an array with the fields of the shaders' `Light`.
        sun: The way that the first sun shines, if there is one.
        nesting: 0 for the picture's own camera, 1 for one that a pass looks through, and so on.
        shifted: The sum of the calls of `shift`.
    """

    nesting = 0
    shifted = glm.vec2()
    _hidden: tuple[str, ...] = ()  # the tags of what its camera doesn't see

    def __init__(
        self,
        device: Device,
        folder: Path,
        view: View,
        aspect: float,
        projection: glm.mat4 | None = None,
        *,
        _drawing: type[Drawing] = Drawing,
    ) -> None:
        self._device, self._folder, self._view = device, folder, view
        self._drawing = _drawing(device, folder, view)
        self._drawing.keep_upcoming()
        self._models = self._drawing.models
        self._aim(*(view.camera or self._stand_in_camera(aspect)), aspect, projection)

    def _aim(
        self,
        lens: Camera,
        pose: Floats,
        aspect: float,
        projection: glm.mat4 | None,
        plane: glm.vec4 | None = None,
    ) -> None:
        self.eye, self._forward = glm.vec3(*pose[:3, 3].tolist()), forward(pose)
        self.view = view_matrix(pose)
        self.lens = lens
        if projection is None and math.isinf(
            lens.far
        ):  # passes that turn depth into a position need it to end
            farthest = -self.bounds(self.view)[0].z
            lens = dataclasses.replace(lens, far=2 * max(farthest, lens.near, 1))
        self.projection = projection_matrix(lens, aspect) if projection is None else projection
        if plane is not None:
            self.projection = clipped(self.projection, plane * glm.inverse(self.view))
        self.view_projection = self.projection * self.view
        view = self._view
        lights = view.lights + lights_of_models(self._models, self._drawing.poses, self.eye)
        lights = lights or self._subject.lights(pose)
        self._shining = arranged(lights, self.eye, self.view_projection)
        self.lights, self.all_lights = self._shining.first, self._shining.records
        self.sun = next((each.direction for each in self.lights if each.light.kind == "sun"), None)
        self._share()

    @property
    def cameras(self) -> Mapping[str, tuple[Camera, Floats]]:
        """The lens and world matrix of each of the scene's cameras, by its path."""
        return self._view.cameras

    @property
    def era(self) -> object:
        """It is another after a reload, a rewind, a loaded save or a change of level."""
        return self._view.era

    @functools.cached_property
    def has_toon(self) -> bool:
        """Whether any object has a toon material."""
        graphs = {each.graph for look in self._view.looks for each in look.overrides}
        return any("toon_bands" in graph.surface_glsl for graph in graphs if graph)

    def fixtures(self, kind: type[Data]) -> list[Fixture[Data]]:
        """Those that show, and whose data is of some class."""
        return [each for each in self._view.fixtures if isinstance(each.data, kind)]

    def shift(self, x: float, y: float) -> None:
        """Moves the picture right and up, by shares of its size, for the passes that follow.

        Shifts add up. One that a pass looks through is never shifted.
        """
        if not self.nesting:
            self.projection = glm.translate(glm.vec3(2 * x, 2 * y, 0)) * self.projection
            self.view_projection = self.projection * self.view
            self.shifted = self.shifted + glm.vec2(x, y)
            self._share()

    def _through(
        self,
        lens: Camera,
        pose: Floats,
        aspect: float,
        projection: glm.mat4 | None,
        plane: glm.vec4 | None,
        without: str,
    ) -> "Stage":
        other = copy.copy(self)
        other.nesting, other._hidden = self.nesting + 1, (without,) if without else ()
        other.shifted = glm.vec2()
        other._aim(lens, pose, aspect, projection, plane)
        return other

    def _share(self) -> None:
        self._device.share(self._pack())

    def count(self, objects: Objects) -> int:
        """How many objects a query selects. A plan has one, so that passes show their full cost."""
        return self._drawing.count(objects)

    def sees(self, objects: Objects) -> bool:
        """False if there are none, or the box round them is wholly beyond a side of the picture."""
        if not (self.count(objects) and self._models):
            return bool(self.count(objects))  # a plan has no models, and sees them all
        low, high = self.bounds(objects=objects)
        middle, reach = glm.vec4((low + high) / 2, 1), (high - low) / 2
        x, y, z, w = glm.transpose(self.view_projection)
        return all(
            glm.dot(plane, middle) >= -glm.dot(glm.abs(glm.vec3(plane)), reach)
            for plane in (w + x, w - x, w + y, w - y, w + z)
        )

    def bounds(
        self, matrix: glm.mat4 | None = None, *, objects: Objects | None = None
    ) -> tuple[glm.vec3, glm.vec3]:
        """The lowest and highest corner of a box round the models, after an affine transform.

        With `objects`, it is round just those as they are posed, whatever materials displace.
        """
        space = np.array((glm.mat4() if matrix is None else matrix).to_list(), np.float32).T[:3]
        lows, highs = [], []
        chosen = objects and self._drawing._chosen(objects)
        for path, (model, every) in self._models.items():
            rows = self._drawing._rows(path, chosen) if chosen else slice(None)
            matrices, posing = every[rows], self._drawing.posings.get(path)
            if (model.parts or (posing and posing.rig.parts)) and len(matrices):
                placed = np.tensordot(space, matrices, (1, 1))  # (3, n, 4)
                centers, reach = _spans(placed, posing.boxes[rows] if posing else model.box)
                swell = 0 if objects else self._drawing.reach(path)
                reach += swell * np.linalg.norm(space[:, :3], axis=1)[:, None]
                lows.append((centers - reach).min(axis=1))
                highs.append((centers + reach).max(axis=1))
        if not lows:
            return glm.vec3(-1), glm.vec3(1)
        return glm.vec3(*np.min(lows, axis=0).tolist()), glm.vec3(*np.max(highs, axis=0).tolist())

    @functools.cached_property
    def _subject(self) -> Subject:
        """A mesh sequence counts as its middle frame, in the space of all, so it never changes."""
        drawing, upcoming = self._drawing, self._view.upcoming
        runs = {path: run for run in (upcoming.runs if upcoming else ()) for path in run}
        reached = [each.corners(self._models[path][1]) for path, each in drawing.posings.items()]
        parts = []
        for path, (model, matrices) in self._models.items():
            if run := runs.get(path):
                if (shares := drawing._shares(path)) is not None:
                    matrices = matrices[shares > 0]  # or one in a cross-fade would count twice
                frames = [drawing._model(each) for each in run]
                corners = np.concatenate([each.box for each in frames])
                box = np.stack([corners.min(axis=0), corners.max(axis=0)])
                reached.append(placed_corners(box, matrices))
                model = frames[len(frames) // 2]
            parts += [(part.source, part.world_matrices(matrices)) for part in model.parts]
        return Subject(parts, reached)

    def _stand_in_camera(self, aspect: float) -> tuple[Camera, Floats]:
        """The first that a model has, or else one that frames everything."""
        poses = self._drawing.poses
        for path, (model, matrices) in self._models.items():
            for _, lens, matrix in cameras_of(model, matrices, poses.get(path)):
                return lens, matrix
        lights = self._view.lights + lights_of_models(self._models, poses, glm.vec3())
        return self._subject.camera(aspect, lights)

    def _draw(
        self,
        node: str,
        shader: str,
        objects: Objects,
        parts: Parts,
        state: State,
        uniforms: dict[str, Any],
        geometry: str = "",
        *,
        is_cameras: bool,
    ) -> None:
        # From far behind an orthographic camera, what is farther is also deeper.
        back = 100 * self.lens.height * (self.lens.projection == "orthographic")
        eye = tuple(self.eye - back * self._forward)
        if is_cameras:  # and not a light's
            self._drawing.hidden = self._hidden
        try:
            self._drawing.draw(node, shader, objects, parts, state, uniforms, eye, geometry)
        finally:
            self._drawing.hidden = ()

    def _pack(self) -> Floats:
        """The `Stage` block of stage.glsl."""
        sky, ground = self._shining.sky, self._shining.ground
        block = np.zeros((3 + MAX_LIGHTS, 16), np.float32)
        viewer = (*self.eye, 1) if self.lens.projection == "perspective" else (*-self._forward, 0)
        block[0] = *self.eye, len(self.lights), *sky, 0, *ground, 0, *viewer
        inverses = glm.inverse(self.view_projection), glm.inverse(self.projection)
        block[1:3] = np.reshape([each.to_list() for each in inverses], (2, 16))
        block[3 : 3 + len(self.lights)] = self.all_lights[:MAX_LIGHTS, None].view(np.float32)
        return block


def _spans(rows: Floats, box: Floats) -> tuple[Floats, Floats]:
    """The middles and half sizes of a box, or of one each, under the (3, n, 4) rows of matrices."""
    middle, half = box.mean(axis=-2), np.ptp(box, axis=-2) / 2
    if box.ndim == 2:
        zero, one = np.float32(0), np.float32(1)
        return rows @ np.append(middle, one), np.abs(rows) @ np.append(half, zero)
    turns = rows[:, :, :3]
    middles = np.einsum("anb,nb->an", turns, middle) + rows[:, :, 3]
    return middles, np.einsum("anb,nb->an", np.abs(turns), half)

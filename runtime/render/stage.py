"""A view made ready to draw: its models on the GPU, its camera and its lights."""

import copy
import dataclasses
import functools
import math
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pyglm import glm

from ..assets.model import Floats, placed_corners
from ..world import Camera, Fixture, View
from .device import Device
from .drawing import PLAIN, Drawing
from .framing import Lights, Subject
from .groups import Group, spans_of
from .lenses import clipped, forward, projection_matrix, view_matrix
from .lights import MAX_LIGHTS, arranged, lights_of_models
from .memory import Size
from .posing import cameras_of
from .shelf import MANY, Shelf
from .sights import Sight, Viewer
from .state import Objects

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
    _size: Size = (1, 1)  # of its picture
    _key: Hashable = ()  # of its camera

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
        self._shelf = shelf = Shelf(device, folder, view)
        self._device, self._folder, self._view = device, folder, shelf.view
        self._drawing, self._models = _drawing(shelf), shelf.models
        if not shelf.keeper:  # which does that once it knows its budget
            shelf.keep_upcoming()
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
        lights = view.lights + lights_of_models(self._models, self._shelf.poses, self.eye)
        lights = lights or self._stand_in_lights(pose)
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
        return self._is_in_a_material("toon_bands")

    @functools.cached_property
    def has_horizons(self) -> bool:
        """Whether any object's material has a horizon map."""
        return self._is_in_a_material("ww_horizon_share")

    def _is_in_a_material(self, name: str) -> bool:
        graphs = {each.graph for look in self._view.looks for each in look.overrides}
        return any(name in graph.surface_glsl for graph in graphs if graph)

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

    @property
    def was_whole(self) -> bool:
        """Whether the last frame had all that it drew, and no placeholder for a load under way."""
        return not self._shelf.keeper or self._shelf.keeper.was_whole

    def _limit(self, megabytes: float, upload: float, prefetch: float, has_boxes: bool) -> None:
        """For `residency.budget`. A plan has no keeper."""
        if keeper := self._shelf.keeper:
            from .residency.keeper import MIB, Terms

            terms = Terms(megabytes * MIB, max(upload * MIB, 1), prefetch, has_boxes)
            keeper.tend(self._shelf, terms, self.eye)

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
        self.__dict__.pop("_viewer", None)

    @functools.cached_property
    def _viewer(self) -> Viewer:
        seen = self.lens, self._size, self.view, self.projection, self.nesting, self._key
        return Viewer(self.eye, self._forward, *seen)

    def _sight(self, matrix: glm.mat4, size: Size, **options: Any) -> Sight:
        return Sight(self._shelf, self._viewer, matrix, size, **options)

    def count(self, objects: Objects) -> int:
        """How many objects a query selects. A plan has one, so that passes show their full cost."""
        return 1 if self._drawing.is_plan else sum(map(len, self._selected(objects)))

    def sees(self, objects: Objects) -> bool:
        """Whether any may show: the frame's steps leave it, and its box reaches the picture.

        Walls hide none of an effect's objects, since it may show them through walls.
        """
        if self._drawing.is_plan or self._shows(objects, sight := self._own_sight()):
            return True
        is_walled = bool(objects.effect and sight._tests)
        return is_walled and self._shows(objects, self._own_sight(sees_through=True))

    def _shows(self, objects: Objects, sight: Sight) -> bool:
        ways, offsets = sight.planes[:5, :3].T, sight.planes[:5, 3]
        for group in self._drawing.groups(objects, sight, self._hidden):
            middles, halves = group.spans()
            if (middles @ ways + offsets >= -halves @ np.abs(ways)).all(axis=1).any():
                return True
        return False

    def sees_box(self, low: Any, high: Any) -> bool:
        """The same of a box in the world, for what a pass draws by itself."""
        if self._drawing.is_plan:
            return True
        self._drawing.groups(Objects(), sight := self._own_sight(), self._hidden)
        return bool(sight.sees(np.array([*low, *high], np.float32)[:, None])[0])

    def blended_boxes(self) -> Floats:
        """(n, 2, 3): the lowest and highest corner of each object in sight with blended parts."""
        drawing = self._drawing
        groups = drawing.groups(Objects(), self._own_sight(), self._hidden)
        spans = (each.spans() for each in groups if drawing.placing.placed(each, True, PLAIN))
        boxes = [np.stack([middles - halves, middles + halves], 1) for middles, halves in spans]
        return np.concatenate([np.empty((0, 2, 3), np.float32), *boxes])

    def _own_sight(self, *, sees_through: bool = False) -> Sight:
        sees_through = sees_through or bool(self._hidden)
        return self._sight(self.view_projection, self._size, sees_through=sees_through)

    def _selected(self, objects: Objects) -> tuple[Group, ...]:
        return self._drawing.selection.selected(objects)

    def bounds(
        self, matrix: glm.mat4 | None = None, *, objects: Objects | None = None
    ) -> tuple[glm.vec3, glm.vec3]:
        """The lowest and highest corner of a box round the models, after an affine transform.

        With `objects`, it is round just those as they are posed, whatever materials displace.
        """
        space = np.array((glm.mat4() if matrix is None else matrix).to_list(), np.float32).T[:3]
        lows, highs = [], []
        for group in self._selected(objects) if objects else self._shelf.groups:
            if self._shelf.has_parts(group.path):
                if not objects and len(group.all_matrices) >= MANY:  # which count as one box
                    placed, box, swell = space[:, None], group.all_boxes.bounds, 0
                else:
                    placed = np.tensordot(space, group.matrices, (1, 1))  # (3, n, 4)
                    box, swell = group.box, 0 if objects else group.reach
                centers, reach = spans_of(placed, box)
                reach += swell * np.linalg.norm(space[:, :3], axis=1)[:, None]
                lows.append((centers - reach).min(axis=1))
                highs.append((centers + reach).max(axis=1))
        if not lows:
            return glm.vec3(-1), glm.vec3(1)
        return glm.vec3(*np.min(lows, axis=0).tolist()), glm.vec3(*np.max(highs, axis=0).tolist())

    @functools.cached_property
    def _subject(self) -> Subject:
        """A mesh sequence counts as its middle frame, in the space of all, so it never changes."""
        shelf, upcoming = self._shelf, self._view.upcoming
        runs = {path: run for run in (upcoming.runs if upcoming else ()) for path in run}
        reached = [each.corners(self._models[path][1]) for path, each in shelf.posings.items()]
        parts = []
        for path, (model, matrices) in self._models.items():
            if (made := shelf.made_of(path)) and made.box is not None:
                reached.append(placed_corners(shelf.box(path), matrices))
            if run := runs.get(path):
                if (shares := self._drawing.placing.shares(Group(path, path, shelf))) is not None:
                    matrices = matrices[shares > 0]  # or one in a cross-fade would count twice
                frames = [shelf.model_of(each) for each in run]
                corners = np.concatenate([each.box for each in frames])
                box = np.stack([corners.min(axis=0), corners.max(axis=0)])
                reached.append(placed_corners(box, matrices))
                model = frames[len(frames) // 2]
            elif outline := shelf.outlines.get(path):
                for shape in outline.shapes:
                    parts.append((shape, (matrices[:, None] @ shape.matrices).reshape(-1, 4, 4)))
            parts += [(part.source, part.world_matrices(matrices)) for part in model.parts]
        return Subject(parts, reached)

    def _stand_in_lights(self, pose: Floats) -> Lights:
        """So many instances are taken to be no room, which saves reading them all."""
        is_large = any(len(matrices) >= MANY for _, matrices in self._models.values())
        return (Subject(()) if is_large else self._subject).lights(pose)

    def _stand_in_camera(self, aspect: float) -> tuple[Camera, Floats]:
        """The first that a model has, or else one that frames everything."""
        poses = self._shelf.poses
        for path, (model, matrices) in self._models.items():
            for _, lens, matrix in cameras_of(model, matrices, poses.get(path)):
                return lens, matrix
        lights = self._view.lights + lights_of_models(self._models, poses, glm.vec3())
        return self._subject.camera(aspect, lights)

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

"""Models that a program makes, and instances that it adds to a view."""

import copy
import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..materials.graph import Filter, Wrap
from .looks import Look
from .transforms import Floats

if TYPE_CHECKING:
    from ..assets import Model
    from .view import View


@dataclass(frozen=True, eq=False)
class MadeTexture:
    """An image for a `PartShader`. It is uploaded once, so to change it make another.

    Attributes:
        pixels: (height, width, 1 to 4), or with layers first for a `sampler2DArray`. The first row
            is at v = 0. `uint8` and `uint16` read as 0 to 1, and floats as they are.
        is_color: Whether its four bytes are decoded from sRGB.
        levels: Its smaller mip levels, for one with no layers whose filter has those.
    """

    pixels: NDArray[Any]
    wrap: Wrap = "clamp"
    filter: Filter = "linear"
    is_color: bool = False
    levels: Sequence[NDArray[Any]] = ()


@dataclass(frozen=True)
class PartShader:
    """GLSL of a part's own, which lies under any material graph. See docs/steps.md.

    Attributes:
        vertex: May define `ww_made_local` and `ww_made_world`.
        surface: May define `ww_made_shape` and `ww_made_surface`.
        uniforms: As a pass's. An image is a `MadeTexture`, or a `Sampler` of a file.
        adds: Whether a blended part adds to the light behind it.
    """

    vertex: str = ""
    surface: str = ""
    uniforms: Mapping[str, Any] = field(default_factory=dict)
    adds: bool = False


@dataclass(frozen=True)
class Made:
    """A model that is no file, or a file with GLSL of its own.

    One may be made for each frame: a `Model` is uploaded once for as long as it lives.

    Attributes:
        model: Or a file's path in the project. Or, with a `box`, a function that gives the same
            one each time, and is called only when that is really drawn.
        shader: For every part, or for some by their numbers.
        box: (2, 3): its lowest and highest corner, if its shader moves it out of its mesh's.
        reach: How many metres further its shader may move a vertex.
        attributes: Further (vertices, 1 to 4) columns by their names in GLSL, for each part's
            number. They are uploaded with the `Model`.
        values: (instances, k, 4), which its vertex stage reads as `ww_value(0)` and so on.
        posed_as: Another key of the view, and the row there whose pose each instance takes.
    """

    model: "Model | str | Callable[[], Model]"
    shader: PartShader | Mapping[int, PartShader] | None = None
    box: Floats | None = None
    reach: float = 0.0
    attributes: Mapping[int, Mapping[str, Floats]] = field(default_factory=dict)
    values: Floats | None = None
    posed_as: tuple[str, NDArray[np.intp]] | None = None

    def shader_of(self, part: int) -> PartShader | None:
        """That of a part, by its number."""
        return self.shader.get(part) if isinstance(self.shader, Mapping) else self.shader


def with_borrowed_poses(view: "View") -> "View":
    """With those that `Made.posed_as` asks for. A view gets its poses after its made models."""
    borrowed = {}
    for key, made in view.made.items():
        if made.posed_as and (posed := view.poses.get(made.posed_as[0])):
            places = np.full(len(view.models[made.posed_as[0]]), -1)
            places[posed.instances] = np.arange(len(posed.instances))
            places = places[made.posed_as[1]]
            own = np.flatnonzero(places >= 0)
            joints, morphs = posed.joints[places[own]], posed.morphs[places[own]]
            borrowed[key] = posed._replace(instances=own, joints=joints, morphs=morphs)
    if borrowed:
        view = copy.copy(view)  # `replace` would count as reading its time
        vars(view)["poses"] = {**view.poses, **borrowed}
    return view


def with_instances(
    view: "View",
    model: str,
    look: Look,
    matrices: Floats,
    colors: Floats | None = None,
    *,
    made: Made | None = None,
) -> "View":
    """A view with more instances of a model, which may each have a tint.

    With `made`, `model` is any key that is no file's path, such as `terrain:hills`.
    """
    earlier, count, tints = view.models.get(model, matrices[:0]), len(matrices), view.tints
    looks = view.looks if look in view.looks else (*view.looks, look)
    own = np.broadcast_to(np.int32(looks.index(look)), count)  # which takes no time or memory
    if colors is not None or model in tints:
        if len(earlier) or colors is None:
            white = np.ones((max(count, len(earlier)), 4), np.float32)
            before = tints.get(model, white[: len(earlier)])
            colors = np.concatenate([before, white[:count] if colors is None else colors])
        tints = tints | {model: colors}
    if len(earlier):
        own = np.concatenate([view.model_looks.get(model, np.zeros(len(earlier), np.int32)), own])
        matrices = np.concatenate([earlier, matrices])
    return dataclasses.replace(
        view,
        models=view.models | {model: matrices},
        looks=looks,
        model_looks=view.model_looks | {model: own},
        tints=tints,
        made=view.made if made is None else {**view.made, model: made},
    )

"""The `--camera` option of `render`."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..runtime.assets.model import Floats, Model, Viewpoint, placed_corners
from ..runtime.node_packs import asset_path
from ..runtime.render.framing import Subject
from ..runtime.render.posed_boxes import points_reached
from ..runtime.render.posing import cameras_of
from ..runtime.world import View, World
from ..runtime.world.view import Posed
from .faults import WrongCall


def through(
    choice: str,
    view: View,
    world: World,
    folder: Path,
    aspect: float,
    read: Callable[[Path], Model],
    reach: Floats | None = None,
) -> View:
    """The view through a camera of the world or its models, or for `auto` one that frames it.

    `reach` has points to frame, in place of where things are now.
    """
    ready = view.scenery.models if view.scenery else {}
    models = [
        (ready.get(path) or read(asset_path(folder, path)), matrices)
        for path, matrices in view.models.items()
    ]
    posed = [(*each, view.poses.get(path)) for path, each in zip(view.models, models, strict=True)]
    if choice == "auto":
        parts = [
            (part, (matrices[:, None] @ part.matrices).reshape(-1, 4, 4))
            for model, matrices in models
            for part in model.parts
        ]
        own = [(light, each[0] @ pose) for model, each in models for light, pose in model.lights]
        reached = [_reached(*each) for each in posed] if reach is None else [reach]
        subject = Subject(parts, reached, at_rest=reach is None)
        return dataclasses.replace(view, camera=subject.camera(aspect, view.lights + own))
    poses = world.matrices()
    cameras = [
        Viewpoint(world.objects[row].name, lens, np.array(poses[row]))
        for row, lens in world.cameras.items()
    ]
    cameras += [camera for each in posed for camera in cameras_of(*each)]
    numbered = [each for number, each in enumerate(cameras) if str(number) == choice]
    for _, lens, pose in [each for each in cameras if each.name == choice] + numbered:
        return dataclasses.replace(view, camera=(lens, pose))
    known = [f"{n} ({each.name!r})" if each.name else str(n) for n, each in enumerate(cameras)]
    raise WrongCall(f"there is no camera {choice!r}. --camera takes {', '.join([*known, 'auto'])}")


def _reached(model: Model, matrices: Floats, posed: Posed | None) -> Floats:
    """The corners of a box round all of a model's poses, at each instance that has one."""
    if posed and model.rig and len(points := points_reached(model.rig, *posed[1:])):
        box = np.array([points.min(axis=0), points.max(axis=0)])
        return placed_corners(box, matrices[posed.instances])
    return np.zeros((0, 3), np.float32)

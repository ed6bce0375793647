"""The `--camera` option of `render`."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..runtime.assets.model import Model, Viewpoint
from ..runtime.node_packs import asset_path
from ..runtime.render.framing import Subject
from ..runtime.world import View, World
from .faults import WrongCall


def through(
    choice: str,
    view: View,
    world: World,
    folder: Path,
    aspect: float,
    read: Callable[[Path], Model],
) -> View:
    """The view through a camera of the world or its models, or for `auto` one that frames it."""
    models = [(read(asset_path(folder, path)), matrices) for path, matrices in view.models.items()]
    if choice == "auto":
        parts = [
            (part, (matrices[:, None] @ part.matrices).reshape(-1, 4, 4))
            for model, matrices in models
            for part in model.parts
        ]
        own = [(light, each[0] @ pose) for model, each in models for light, pose in model.lights]
        return dataclasses.replace(view, camera=Subject(parts).camera(aspect, view.lights + own))
    poses = world.matrices()
    cameras = [
        Viewpoint(world.objects[row].name, lens, np.array(poses[row]))
        for row, lens in world.cameras.items()
    ]
    for model, matrices in models:
        cameras += [each._replace(matrix=matrices[0] @ each.matrix) for each in model.cameras]
    numbered = [each for number, each in enumerate(cameras) if str(number) == choice]
    for _, lens, pose in [each for each in cameras if each.name == choice] + numbered:
        return dataclasses.replace(view, camera=(lens, pose))
    known = [f"{n} ({each.name!r})" if each.name else str(n) for n, each in enumerate(cameras)]
    raise WrongCall(f"there is no camera {choice!r}. --camera takes {', '.join([*known, 'auto'])}")

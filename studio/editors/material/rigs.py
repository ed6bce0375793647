"""The preview's lights. Each choice is one sun and a panorama, so that all share a shader."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....compiler.loading import build_folder
from ....compiler.stamps import digest
from ....runtime.assets.model import Floats
from ....runtime.world import Light
from ....runtime.world.components import Rgb


class Lamp(NamedTuple):
    """A patch of light in the panorama. Angles are in degrees, from straight behind the camera."""

    yaw: float
    height: float
    size: tuple[float, float]  # from its middle to its edges
    color: Rgb
    softness: float = 0.25


class Rig(NamedTuple):
    """A sky, with lamps in it."""

    overhead: Rgb
    horizon: Rgb
    ground: Rgb
    lamps: tuple[Lamp, ...]
    sun: Light
    sun_at: tuple[float, float] = (-20.0, 40.0)


RIGS = {
    "Studio": Rig(
        (0.20, 0.21, 0.24),
        (0.16, 0.165, 0.18),
        (0.045, 0.043, 0.042),
        (
            Lamp(-20, 38, (20, 14), (4.0, 3.8, 3.5)),
            Lamp(100, 8, (9, 26), (1.5, 1.8, 2.3)),
            Lamp(-125, 20, (6, 28), (3.0, 3.0, 3.2)),
        ),
        Light("sun", (1.0, 0.96, 0.9), 0.55),
    ),
    "Sun": Rig(
        (0.10, 0.24, 0.62),
        (0.62, 0.70, 0.78),
        (0.12, 0.10, 0.06),
        (
            Lamp(-30, 35, (14, 12), (2.0, 1.7, 1.2), 1.0),
            Lamp(80, 22, (26, 5), (0.7, 0.6, 0.4), 0.9),
            Lamp(-170, 14, (34, 4), (0.6, 0.5, 0.3), 0.9),
        ),
        Light("sun", (1.0, 0.92, 0.78), 1.15),
        (-30.0, 35.0),
    ),
    "Night": Rig(
        (0.006, 0.010, 0.030),
        (0.022, 0.030, 0.065),
        (0.004, 0.004, 0.007),
        (
            Lamp(100, -4, (6, 7), (9.0, 3.6, 0.9), 0.6),
            Lamp(-140, 4, (2, 2), (5.0, 3.0, 1.0), 0.6),
            Lamp(178, 2, (2, 2), (4.0, 1.8, 0.5), 0.6),
        ),
        Light("sun", (0.5, 0.65, 1.0), 0.2),
        (-50.0, 45.0),
    ),
}
NO_SUN = Light("sun", intensity=1e-6)


def panorama_file(rig: Rig, root: Path) -> Path:
    """It is written on first use, beside the project's thumbnails. Raises `OSError`."""
    import OpenEXR

    path = build_folder(root) / "thumbnails" / f"lights-{digest(repr(rig).encode())}.exr"
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        OpenEXR.File({}, {"RGB": _panorama(rig)}).write(str(draft))
        draft.replace(path)
    return path


def _panorama(rig: Rig, rows: int = 128) -> Floats:
    height = 90 - (np.arange(rows)[:, None, None] + 0.5) * 180 / rows
    yaw = -(np.arange(2 * rows)[:, None] + 0.5) * 180 / rows
    far = np.where(height > 0, rig.overhead, rig.ground)
    near = np.exp(-np.abs(height) / np.where(height > 0, 20, 9))
    image = far + (rig.horizon - far) * near + 0 * yaw
    for lamp in rig.lamps:
        across = ((yaw - lamp.yaw + 180) % 360 - 180) / lamp.size[0]
        away = (across**4 + ((height - lamp.height) / lamp.size[1]) ** 4) ** 0.25
        share = np.clip((1 + lamp.softness - away) / (2 * lamp.softness), 0, 1)
        image = image + share * share * (3 - 2 * share) * lamp.color
    return image.astype(np.float32)

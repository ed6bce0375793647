"""The light that comes from all round."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np

from ....runtime.assets.hdr import load_panorama
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.model import Floats
from ....runtime.assets.pixels import as_halves
from ....runtime.baked.harmonics import of_panorama
from ....runtime.render import Frame, Texture, made_from
from ....runtime.sky import Weather, weather_of
from ... import Asset, Range, Unit, node
from .hooks import LightingHook
from .prefiltering import blurred_levels, reflectance, resized
from .sky_hooks import sky_hook

MAX_WIDTH = 4096


class Environment:
    """Light from all round. With no `maps`, it is the `scene.sky`, or the ambient light."""

    _harmonics: Floats | None = None  # of its panorama

    def __init__(
        self, intensity: float = 1.0, rotation: float = 0.0, maps: dict[str, Texture] | None = None
    ) -> None:
        self.intensity, self.rotation, self.maps = intensity, rotation, maps or {}

    def uniforms(self) -> dict[str, Any]:
        """What panorama.glsl and ambient.glsl read."""
        turn = self.rotation / 360
        return {
            "ww_environment_intensity": self.intensity,
            "ww_environment_turn": turn,
            **self.maps,
        }

    def _sky_hook(self, frame: Frame) -> LightingHook | None:
        """What a `scene.sky` does to surfaces. It is made once for each camera of a picture."""
        if not (weather := weather_of(frame.stage.fixtures(Weather))):
            return None
        key = Weather, frame.stage._key, self.intensity, not self.maps
        if key not in frame.notes:
            frame.notes[key] = LightingHook(
                *sky_hook(frame, weather, self.intensity, not self.maps)
            )
        return frame.notes[key]


@node("render.environment")
def environment(
    frame: Frame,
    file: Annotated[
        str,
        Asset(*IMAGE_SUFFIXES, form="sky"),
        "A panorama. With none, the scene's sky or its ambient light.",
    ] = "",
    intensity: Annotated[float, Range(0)] = 1.0,
    rotation: Annotated[float, Unit("°"), "Anticlockwise, seen from above."] = 0.0,
) -> Environment:
    """Light from all round, which matt surfaces scatter and smooth ones mirror."""
    light = Environment(intensity)
    if file:
        path = frame.path(file)
        maps, harmonics = made_from(frame, path, "environment", lambda: _baked(frame, path))
        light = Environment(intensity, rotation, maps)
        light._harmonics = harmonics
    light._sky_hook(frame)  # now, so that its cost is this node's
    return light


def _baked(frame: Frame, path: Path) -> tuple[dict[str, Texture], Floats]:
    image = load_panorama(path)
    if image.shape[1] > (most := min(MAX_WIDTH, frame.device.max_side - 2)):
        image = resized(image, most)

    def upload(rgb: Floats) -> Texture:
        return frame.upload(np.dstack([as_halves(rgb), np.ones_like(rgb[..., 0])]))

    maps = {
        # A column from the far side at each end hides the seam.
        "ww_environment_sharp": upload(np.pad(image[::-1], ((0, 0), (1, 1), (0, 0)), "wrap")),
        "ww_environment_blurred": upload(blurred_levels(image)[::-1]),
        "ww_environment_reflectance": upload(reflectance()),
    }
    return maps, of_panorama(resized(image, 128))

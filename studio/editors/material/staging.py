"""How the preview is set up. Both processes know this."""

from typing import NamedTuple

BALL = ""  # the name of the preview's picture, which no node can have
SHAPES = "Ball", "Cube", "Plane", "Ground"
LIGHTS = "Studio", "Sun", "Night"
BACKDROPS = "Checks", "Surroundings", "Plain"


class Staging(NamedTuple):
    """A model's path may stand for a shape, and a panorama's for the lights."""

    shape: str = SHAPES[0]
    lights: str = LIGHTS[0]
    backdrop: str = BACKDROPS[0]
    yaw: float = 25.0  # of the camera, in degrees
    pitch: float = -15.0
    zoom: float = 1.0
    turn: float = 0.0  # of the lights
    size: tuple[int, int] = (256, 256)

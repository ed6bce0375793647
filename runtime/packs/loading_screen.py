"""What a window shows while a pack loads."""

from typing import NamedTuple

from ..render import Frame, Texture
from ..world import View

NOTHING = View(None, [], {})

_BAR = """
uniform float share;

void main() {
    vec2 at = (uv - vec2(0.3, 0.494)) / vec2(0.4, 0.012);
    bool on_bar = all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, vec2(1.0)));
    pixel = vec4(vec3(!on_bar ? 0.008 : at.x < share ? 0.8 : 0.05), 1.0);
}
"""


class Outputs(NamedTuple):
    """What every pipeline gives."""

    screen: Texture


class LoadingScreen(NamedTuple):
    """A pipeline that draws a bar, of which `share` is lit."""

    share: float

    def __call__(self, frame: Frame) -> Outputs:
        """Draws it."""
        return Outputs(frame.at("loading").fullscreen(_BAR, {"share": self.share}))

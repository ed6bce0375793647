"""Distance and height fog: a medium with no sides, integrated in closed form."""

from dataclasses import dataclass

from ....runtime.render import Frame
from .media import Entry, Medium, check_count, entry_of

MAX_LAYERS = 4
NO_LAYER: Entry = {"layers": (0, 0, 0, 0)}
LAYERS = """
uniform vec4 $layers[$MEDIA];  // height, 1 / falloff, start, end

// Where a ray of some length enters and leaves a layer.
vec2 $layer_span(int i, float metres) {
    return min($layers[i].zw, metres);
}

// The mean share of its density between two heights. No term can overflow or lose its digits.
float $thinned(int i, vec2 heights) {
    heights = (heights - $layers[i].x) * $layers[i].y;
    float low = min(heights.x, heights.y), high = max(heights.x, heights.y);
    float rise = max(high, 0.0) - max(low, 0.0);
    float below = high <= 0.0 ? 1.0 : max(-low, 0.0) / max(high - low, 1e-20);
    float mean = rise < 0.02 ? 1.0 - rise * (0.5 - rise / 6.0) : (1.0 - exp(-rise)) / rise;
    return below + (1.0 - below) * exp(-max(low, 0.0)) * mean;
}

// How far a ray goes to the next of eight levels, a falloff apart, that span a layer's thinning.
float $to_next_level(int i, float height, float rise) {
    float here = (height - $layers[i].x) * $layers[i].y, rate = rise * $layers[i].y;
    float next = rate > 0.0 ? max(floor(here + 1.01), 0.0) : min(ceil(here - 1.01), 7.0);
    return abs(rate) > 1e-9 && next >= 0.0 && next <= 7.0 ? (next - here) / rate : 1e9;
}
"""


@dataclass(frozen=True)
class Fog(Medium):
    """What a `scene.fog` holds. It is at full density up to its object's height."""

    falloff: float = 0.0  # the rise, in metres, that leaves 1 / e of it. With 0 it never thins
    start: float = 0.0  # metres from the eye
    end: float = 10_000.0


def fog_layers(frame: Frame) -> list[Entry]:
    """Those that are drawn."""
    layers = []
    for placed in frame.stage.fixtures(Fog):
        fog, start = placed.data, max(placed.data.start, 0)
        thinning = 1 / max(fog.falloff, 1e-3) if fog.falloff > 0 else 0
        layer = placed.pose[3].y, thinning, start, max(start, fog.end)
        layers.append(entry_of(placed) | {"layers": layer})
    # One that has faded out keeps its place while there is room, which spares a new shader.
    if len(layers) > MAX_LAYERS:
        layers = [each for each in layers if each["colors"].w > 0]
    check_count(frame, len(layers), MAX_LAYERS, "scene.fog show", "first")
    return layers[:MAX_LAYERS]

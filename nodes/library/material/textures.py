"""Reading an image, and moving the coordinates at which it is read."""

from typing import Annotated, Literal

from ... import Range, Sampler, Unit, Vec2, glsl_node
from ...shaders import FRAMES
from .ports import CHANNELS, ONE_2D, UV, WHITE_IMAGE, ZERO_2D, Texel, Time

_MIDDLE, _SIDEWAYS = Vec2(0.5, 0.5), Vec2(0.1, 0)


@glsl_node("material.texture", f"color = texture(image, uv);\n{CHANNELS}")
def texture(image: Sampler = WHITE_IMAGE, *, uv: UV) -> Texel:
    """An image's colour at a place. The image says how it wraps and is filtered."""
    raise NotImplementedError


@glsl_node("material.texture_level", f"color = textureLod(image, uv, level);\n{CHANNELS}")
def texture_level(
    image: Sampler = WHITE_IMAGE,
    *,
    uv: UV,
    level: Annotated[
        float, Range(0), "0 is the whole image, and each level is half as wide."
    ] = 0.0,
) -> Texel:
    """An image's colour in one of its mipmaps: a cheap blur, or a table that must stay sharp."""
    raise NotImplementedError


_PLACES = {
    "loop": "mod(whole + 0.5, count) - 0.5 + share",
    "once": "clamp(whole + share, 0.0, last)",
    "ping_pong": "last - abs(mod(whole + 0.5, max(2.0 * last, 1.0)) - 0.5 + share - last)",
}


def _sequence_body(mode: str) -> str:
    return f"""
    float count = float(textureSize(frames, 0).z), last = count - 1.0;
    float passed = frame + time * rate, whole = floor(passed + 1e-4);
    float share = clamp(1.0 - (whole + 1.0 - passed) / max(cross_fade, 1e-6), 0.0, 1.0);
    float place = max({_PLACES[mode]}, 0.0);
    float first = floor(place), next = first < last ? first + 1.0 : 0.0;
    color = mix(texture(frames, vec3(uv, first)), texture(frames, vec3(uv, next)), place - first);
    color.rgb /= max(color.a, 1e-6);  // they are kept premultiplied
    {CHANNELS}
    """


@glsl_node("material.sequence", _sequence_body)
def sequence(
    frames: Annotated[
        Sampler, "Numbered files, such as `fire_####.png`, or a sheet with `columns` and `rows`."
    ] = FRAMES,
    *,
    uv: UV,
    frame: Annotated[float, "Where it is at time 0. With a `rate` of 0, this alone says."] = 0.0,
    rate: Annotated[float, Unit("Hz"), "Frames in a second."] = 24.0,
    mode: Literal["loop", "once", "ping_pong"] = "loop",
    cross_fade: Annotated[
        float, Range(0, 1), "The share of each frame's time in which it fades into the next."
    ] = 0.0,
    time: Time,
) -> Texel:
    """The colour of a texture sequence at a place. Frames are counted from 0."""
    raise NotImplementedError


@glsl_node(
    "material.uv_transform",
    """
    float c = cos(radians(rotation)), s = sin(radians(rotation));
    return mat2(c, -s, s, c) * ((uv - pivot) * scale) + pivot + offset;
    """,
)
def uv_transform(
    uv: UV,
    scale: Annotated[Vec2, "2 repeats an image twice."] = ONE_2D,
    rotation: Annotated[float, Unit("°"), "An image turns clockwise."] = 0.0,
    offset: Vec2 = ZERO_2D,
    pivot: Annotated[Vec2, "What it scales and turns about."] = ZERO_2D,
) -> Vec2:
    """Scales, then turns, then shifts texture coordinates, as glTF does."""
    raise NotImplementedError


@glsl_node("material.uv_scroll", "return uv - speed * time;")
def uv_scroll(
    uv: UV,
    speed: Annotated[Vec2, "Widths to the right and heights down, in a second."] = _SIDEWAYS,
    *,
    time: Time,
) -> Vec2:
    """Slides an image along the surface."""
    raise NotImplementedError


@glsl_node(
    "material.uv_polar",
    """
    vec2 out_from = uv - center;
    return vec2(atan(-out_from.x, out_from.y) / radians(360.0) + 0.5, 2.0 * length(out_from));
    """,
)
def uv_polar(uv: UV, center: Vec2 = _MIDDLE) -> Vec2:
    """Turns clockwise from straight up, and the distance out, which is 1 at an image's edge."""
    raise NotImplementedError


@glsl_node(
    "material.flipbook",
    """
    vec2 cells = vec2(max(ivec2(columns, rows), 1));
    float shown = mod(floor(time * rate) + 0.5, cells.x * cells.y);
    return (uv + floor(vec2(mod(shown, cells.x), shown / cells.x))) / cells;
    """,
)
def flipbook(
    uv: UV,
    columns: Annotated[int, Range(1)] = 4,
    rows: Annotated[int, Range(1)] = 4,
    rate: Annotated[float, Unit("Hz"), "Frames in a second."] = 12.0,
    *,
    time: Time,
) -> Vec2:
    """Coordinates that play a sheet of frames in a loop, row by row from the top left."""
    raise NotImplementedError

"""Land, shaped a whole map at a time. A mask is heights too: 1 where it holds, and 0 elsewhere.

Places are [x, z], in metres from the middle of the terrain that the heights are wired to.
"""

import math
from typing import Annotated, Any, NamedTuple

from ...runtime.terrain import Heights, erosion, formulas, noise, shaping
from ...runtime.terrain.recipes import Picture
from ...runtime.terrain.shaping import HEIGHT_SUFFIXES, Operation, Outline, Values
from .. import Asset, Ports, Range, Setting, Unit, Vec2, node
from .structure import CONSTANTS, names_in

MIDDLE, SITE = Vec2(0), Vec2(40)
PLACE = "x", "z"  # in a formula

Height = Annotated[float, Unit("m")]
Length = Annotated[float, Range(0), Unit("m")]
Size = Annotated[float, Range(0.01), Unit("m"), "About how wide its largest features are."]
Octaves = Annotated[int, Range(1, 16), "How many sizes of feature it has, each half the last."]
Roughness = Annotated[float, Range(0, 1), "How high each is, as a share of the last."]
Seed = Annotated[int, "Each gives other land."]
Mask = Annotated[Heights | None, "Where it acts. By default, everywhere."]
Fade = Annotated[float, Range(0), Unit("m"), "How far outside it the effect dies away."]
Slope = Annotated[float, Range(0, 90), Unit("°")]
Points = Annotated[list[Vec2], Unit("m"), "Each is [x, z]."]
Cell = Annotated[
    float, Range(0.01), Unit("m"), "Of the grid that it runs on, which has 1,024 a side at most."
]


@node("heights.level")
def level(height: Height = 0.0) -> Heights:
    """One height everywhere."""
    return Heights(shaping.level, height)


@node("heights.image")
def image(
    file: Annotated[str, Asset(*HEIGHT_SUFFIXES, form="relief"), "Its top is towards -Z."],
    height: Annotated[float, Unit("m"), "From black to white. For a mask, 1."] = 40.0,
    base: Annotated[float, Unit("m"), "Added to all of it."] = 0.0,
    values: Annotated[
        Values, "Shares of `height`; stretched so that its own range spans that; or metres."
    ] = "shares",
) -> Heights:
    """An image, a raw export or an elevation model, laid from corner to corner."""
    return Heights(shaping.pictured, Picture(file), height, base, values, slow=True)


@node("heights.noise")
def hills(
    size: Size = 120.0,
    height: Annotated[float, Unit("m"), "It runs from about 0 to this."] = 30.0,
    octaves: Octaves = 7,
    roughness: Roughness = 0.42,
    seed: Seed = 0,
) -> Heights:
    """Rolling hills."""
    return Heights(noise.hills, size, height, octaves, roughness, seed)


@node("heights.ridges")
def ridges(
    size: Size = 200.0,
    height: Annotated[float, Unit("m"), "It runs from 0 to about this."] = 60.0,
    octaves: Octaves = 7,
    roughness: Roughness = 0.42,
    seed: Seed = 0,
) -> Heights:
    """Mountains: sharp, rough crests with smooth valleys between them."""
    return Heights(noise.ridges, size, height, octaves, roughness, seed)


class Eroded(NamedTuple):
    heights: Heights
    streams: Annotated[Heights, "A mask of where the water ran."]
    sediment: Annotated[Heights, "A mask of where what it carried has settled."]


@node("heights.erode")
def erode(
    heights: Heights,
    strength: Annotated[float, Range(0, 10), "How deep it cuts."] = 1.0,
    deposit: Annotated[float, Range(0, 1), "How readily what it cuts settles again."] = 0.4,
    cell: Cell = 1.0,
    mask: Mask = None,
    seed: Seed = 0,
) -> Eroded:
    """Hydraulic erosion: rain carves branching valleys, and silts up their floors."""
    run = Heights(erosion.rained_on, heights, strength, deposit, seed, slow=True)._simulated(cell)
    masks = (Heights(erosion.traces, run, number, mask) for number in (1, 2))
    return Eroded(Heights(erosion.changed, heights, run, mask), *masks)


class Crumbled(NamedTuple):
    heights: Heights
    scree: Annotated[Heights, "A mask of where the rubble lies."]


@node("heights.crumble")
def crumble(
    heights: Heights,
    angle: Annotated[float, Range(1, 89), Unit("°"), "The steepest that rubble lies."] = 38.0,
    reach: Annotated[float, Range(0), Unit("m"), "About how far it slides."] = 8.0,
    cell: Cell = 1.0,
    mask: Mask = None,
) -> Crumbled:
    """Thermal erosion: what is too steep slides down, and heaps up below."""
    run = Heights(erosion.crumbled, heights, angle, reach, slow=True)._simulated(cell)
    scree = Heights(erosion.traces, run, 1, mask)
    return Crumbled(Heights(erosion.changed, heights, run, mask), scree)


@node("heights.mix")
def mix(
    a: Heights,
    b: Heights,
    operation: Operation = "add",
    amount: Annotated[float, "How far it goes from `a` to the result."] = 1.0,
    mask: Mask = None,
) -> Heights:
    """Combines two lands, or two masks."""
    return Heights(shaping.mixed, a, b, mask, operation, amount)


@node("heights.scale")
def scale(heights: Heights, times: float = 1.0, plus: Height = 0.0) -> Heights:
    """Multiplies, and then adds. With -1 and 1, it turns a mask inside out."""
    return Heights(shaping.scaled, heights, times, plus)


@node("heights.smooth")
def smooth(heights: Heights, radius: Length = 4.0, mask: Mask = None) -> Heights:
    """Blurs away what is smaller than a radius."""
    return Heights(shaping.smoothed, heights, mask, radius)


@node("heights.terrace")
def terrace(
    heights: Heights,
    step: Annotated[float, Range(0.01), Unit("m"), "From one ledge up to the next."] = 6.0,
    flatness: Annotated[float, Range(0, 1), "The share of a slope that turns to ledge."] = 0.5,
    mask: Mask = None,
) -> Heights:
    """Cuts slopes into ledges."""
    return Heights(shaping.terraced, heights, mask, step, flatness)


@node("heights.warp")
def warp(heights: Heights, distance: Length = 20.0, size: Size = 80.0, seed: Seed = 0) -> Heights:
    """Pushes land or a mask about sideways, so that ridges wind and shores are ragged."""
    return Heights(shaping.warped, heights, distance, size, seed, slow=True)


@node("heights.flatten")
def flatten(
    heights: Heights,
    site: Annotated[Heights, "A mask, such as a heights.shape."],
    height: Annotated[float | None, Unit("m"), "By default, the site's mean."] = None,
    plus: Annotated[float, Unit("m"), "Below 0, it digs a basin."] = 0.0,
) -> Heights:
    """Levels a site to build on."""
    return Heights(shaping.flattened, heights, site, height, plus)


class Road(NamedTuple):
    heights: Heights
    mask: Annotated[Heights, "Of its surface, for a layer."]


@node("heights.road")
def road(
    heights: Heights,
    points: Points,
    width: Length = 4.0,
    fade: Fade = 6.0,
    depth: Annotated[float, Unit("m"), "How far it is sunk, as for a river's bed."] = 0.0,
) -> Road:
    """Cuts and fills a way that climbs evenly from the ground at each point to that at the next."""
    if len(points) < 2:
        raise ValueError("a road needs at least two `points`")
    line = tuple((each.x, each.y) for each in points)
    mask = Heights(shaping.lined, line, width / 2, width / 2)
    return Road(Heights(shaping.graded, heights, line, width, fade, depth), mask)


@node("heights.shape")
def shape(
    shape: Outline = "disc",
    center: Annotated[Vec2, Unit("m")] = MIDDLE,
    size: Annotated[Vec2, Unit("m"), "From side to side."] = SITE,
    yaw: Annotated[float, Unit("°")] = 0.0,
    fade: Fade = 20.0,
) -> Heights:
    """A mask of a disc or a box."""
    return Heights(shaping.outlined, shape, (center.x, center.y), (size.x, size.y), yaw, fade)


@node("heights.by_height")
def by_height(
    heights: Heights,
    lowest: Annotated[float | None, Unit("m")] = None,
    highest: Annotated[float | None, Unit("m")] = None,
    fade: Annotated[float, Range(0), Unit("m"), "The span of height over which it turns."] = 4.0,
) -> Heights:
    """A mask of the land between two heights."""
    low, high = -math.inf if lowest is None else lowest, math.inf if highest is None else highest
    return Heights(shaping.within_heights, heights, low, high, fade)


@node("heights.by_slope")
def by_slope(
    heights: Heights,
    flattest: Slope = 30.0,
    steepest: Slope = 90.0,
    fade: Annotated[Slope, "The span of slope over which it turns."] = 8.0,
) -> Heights:
    """A mask of the land between two slopes."""
    return Heights(shaping.within_slopes, heights, flattest, steepest, fade)


def ports_in(formula: str) -> list[str]:
    """The names in a formula that are ports, in order. Raises `ValueError`."""
    names = dict.fromkeys(each.id for each in names_in(formula))
    if "formula" in names:
        raise ValueError("`formula` is the node's own key. Give that port another name.")
    return [name for name in names if name not in PLACE and name not in CONSTANTS]


def _ports_of(formula: str) -> Ports:
    return Ports(dict.fromkeys(ports_in(formula), Any))


@node("heights.formula", ports=_ports_of)
def formula(formula: Annotated[str, Setting] = "0.0", **values: Any) -> Heights:
    """A formula of `x` and `z`, such as `land + 3 * sin(x / 20)`.

    Each other name in it becomes a port, for heights or a number.
    """
    if not callable(formula):
        raise TypeError("only a graph compiles a formula. In Python, give `Heights` a function")
    for name, value in values.items():
        if not isinstance(value, Heights | int | float):
            raise TypeError(f"`{name}` must be heights or a number, and is {value!r}")
    return Heights(formulas.computed, formulas.Formula(formula), *values.values())

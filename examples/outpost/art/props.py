"""What stands about the yard."""

import itertools

from paints import BOARD, FLAME, GOLD, IRON, LIVERY, TIMBER, WOOD
from shapes import CLOTH, METAL, Shape, rotation

CHARRED = "#3a2a20"


def crate() -> Shape:
    """A braced crate, 0.9 m a side."""
    shape, batten = Shape(shade=0.4), "#96673e"
    shape.box((0.82, 0.86, 0.82), (0, 0, 0), "#e3b273", WOOD)
    for turn in (rotation(y=angle) for angle in (0, 90, 180, 270)):
        shape.box((0.12, 0.9, 0.12), turn @ (0.39, 0, 0.39), batten)
        shape.beam(turn @ (-0.36, 0.08, 0.385), turn @ (0.36, 0.82, 0.385), 0.09, batten)
        for y in (0.055, 0.84):
            shape.beam(turn @ (-0.33, y, 0.39), turn @ (0.33, y, 0.39), 0.11, batten)
    return shape


def barrel() -> Shape:
    """A hooped barrel, 1 m tall."""
    shape = Shape(shade=0.4)
    staves = [
        (0.32, 0),
        (0.39, 0.25),
        (0.41, 0.5),
        (0.39, 0.75),
        (0.32, 1),
        (0.28, 1),
        (0.28, 0.95),
    ]
    shape.turned(staves, 12, "#bd8552", WOOD)
    for low, high in (((0.355, 0.08), (0.378, 0.16)), ((0.408, 0.32), (0.415, 0.39))):
        shape.turned([low, high], 12, IRON, METAL)
        shape.turned([(high[0], 1 - high[1]), (low[0], 1 - low[1])], 12, IRON, METAL)
    return shape


def lamp() -> Shape:
    """A lamp post. The lantern's middle is at (0, 2.25, 0.7)."""
    shape = Shape(shade=0.5)
    shape.box((0.42, 0.3, 0.42), (0, 0, 0), "#99948c", taper=0.75)
    shape.box((0.15, 2.7, 0.15), (0, 0.3, 0), TIMBER)
    shape.beam((0, 2.8, -0.2), (0, 2.8, 0.85), 0.11, TIMBER)
    shape.beam((0, 2.3, 0), (0, 2.8, 0.45), 0.07, TIMBER)
    shape.beam((0, 2.5, 0.7), (0, 2.8, 0.7), 0.03, IRON)
    shape.box((0.4, 0.16, 0.4), (0, 2.42, 0.7), IRON, METAL, taper=0.2)
    shape.box((0.19, 0.32, 0.19), (0, 2.1, 0.7), "#000000", FLAME, taper=1.45)
    shape.box((0.23, 0.04, 0.23), (0, 2.06, 0.7), IRON, METAL)
    for x, z in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        shape.beam((0.1 * x, 2.1, 0.7 + 0.1 * z), (0.14 * x, 2.42, 0.7 + 0.14 * z), 0.03, IRON)
    return shape


def brazier() -> Shape:
    """Logs in an iron bowl, about 1 m up."""
    shape = Shape(shade=0.4)
    shape.turned([(0.15, 0.55), (0.38, 0.68), (0.46, 0.88), (0.4, 0.88), (0.36, 0.8)], 8, IRON)
    for angle in (0, 120, 240):
        turn = rotation(y=angle)
        shape.beam(turn @ (0, 0, 0.42), turn @ (0, 0.65, 0.2), 0.06, IRON)
        shape.beam(turn @ (0, 0.8, 0.3), turn @ (0.05, 0.95, -0.1), 0.1, CHARRED)
    return shape


def firewood() -> Shape:
    """Logs in a ring of stones, and two more to sit on."""
    shape = Shape(shade=0.3)
    for turn in (rotation(y=angle) for angle in range(0, 360, 36)):
        stone = [(0.16, -0.2), (0.19, 0.1), (0.1, 0.22)]
        shape.turned(stone, 5, "#96969a", at=turn @ (0, 0, 0.68), rough=0.2)
    for turn in (rotation(y=angle) for angle in range(0, 360, 72)):
        shape.beam(turn @ (0, 0, 0.45), turn @ (0.05, 0.45, 0), 0.12, CHARRED)
    for angle in (170, 275):
        at = rotation(y=angle) @ (0, 0.12, 1.9)
        shape.turned([(0.22, -0.8), (0.2, 0.8)], 7, "#8a6240", at=at, turn=(0, angle, 90))
    return shape


def fence() -> Shape:
    """4 m of low palisade along X."""
    shape = Shape(shade=0.6)
    for stake in range(13):
        height = shape.random.uniform(0.8, 1.1)
        profile = [(0.12, 0), (0.115, height), (0, height + 0.25)]
        lean = shape.random.uniform(-4, 4, 3)
        color = ("#8a6240", "#9b7049", "#7a5538")[shape.random.randint(3)]
        shape.turned(profile, 5, color, at=((stake - 6) * 4 / 13, 0, 0), turn=lean)
    shape.beam((-2, 0.55, 0.13), (2, 0.55, 0.13), 0.09, BOARD)
    return shape


def flag() -> Shape:
    """A swallow-tailed flag that flies along X, in enough pieces for the wind to bend it."""
    shape = Shape(shade=0.6)
    shape.turned([(0.06, 0), (0.035, 3.5)], 6, TIMBER)
    shape.turned([(0.03, 3.5), (0.08, 3.58), (0, 3.78)], 6, GOLD, METAL)
    for (low, high), step in itertools.product(
        itertools.pairwise((-1, -0.5, 0, 0.5, 1)), range(10)
    ):
        corners = (step, low), (step + 1, low), (step + 1, high), (step, high)
        cloth = [(u * (0.12 + 0.05 * abs(v)), 3 + v * (0.42 - 0.012 * u), 0) for u, v in corners]
        shape.face(cloth, GOLD if step in (2, 6) else LIVERY, CLOTH)
    return shape

"""The keep and its furniture. Its origin is the middle of its front door, which faces +Z."""

import numpy as np
from buildings import COPING
from paints import BOARD, FLAME, GOLD, IRON, LIVERY, STONE, TILES, TIMBER, WHITE, WOOD
from shapes import CLOTH, METAL, Point, Shape, rotation

HEIGHT, CEILING, THICKNESS = 6.6, 5.0, 0.6
DOOR_WIDTH, DOOR_HEIGHT = 2.4, 3.2


def _wall(shape: Shape, start: Point, end: Point, door: float | None, is_outer: bool) -> None:
    """Between two places, with the outdoors on its right and a doorway so far along."""
    a, b = np.array([start[0], 0, start[1]], float), np.array([end[0], 0, end[1]], float)
    length = float(np.linalg.norm(b - a))
    along = (b - a) / length
    out, top = np.cross(along, (0, 1, 0)), HEIGHT if is_outer else CEILING
    pieces = [(0.0, length, 0.0)]
    if door is not None:
        left, right = door - DOOR_WIDTH / 2, door + DOOR_WIDTH / 2
        pieces = [(0.0, left, 0.0), (left, right, DOOR_HEIGHT), (right, length, 0.0)]
        across = abs(out) * (THICKNESS + 0.16)
        lintel = across + abs(along) * (DOOR_WIDTH + 0.7) + (0, 0.4, 0)
        shape.box(lintel, a + along * door + (0, DOOR_HEIGHT - 0.02, 0), TIMBER)
        for side in (left - 0.11, right + 0.11):
            shape.box(across + abs(along) * 0.26 + (0, DOOR_HEIGHT, 0), a + along * side, TIMBER)
    for low, high, foot in pieces:
        size = abs(along) * (high - low) + abs(out) * THICKNESS + (0, top - foot, 0)
        shape.box(size, a + along * (low + high) / 2 + (0, foot, 0), WHITE, STONE)
    if is_outer:
        coping = abs(along) * length + abs(out) * 0.9 + (0, 0.14, 0)
        shape.box(coping, (a + b) / 2 + (0, top, 0), COPING)
        for step in np.arange(1.5, length - 1, 1.0):
            shape.box((0.6, 0.6, 0.6), a + along * step + (0, top + 0.14, 0), WHITE, STONE)
        for step in np.arange(2.0, length - 1, 4.0):
            slit = abs(along) * 0.22 + abs(out) * 0.06 + (0, 0.7, 0)
            shape.box(slit, a + along * step + out * 0.3 + (0, 5.3, 0), "#000000", FLAME)


def _banner(shape: Shape, at: Point, yaw: float) -> None:
    turn = rotation(y=yaw)
    cloth = [(-0.45, 0, 0), (-0.45, -1.8, 0), (0, -2.2, 0), (0.45, -1.8, 0), (0.45, 0, 0)]
    shape.face([turn @ each + at for each in cloth], LIVERY, CLOTH)
    badge = [(0, -0.6, 0.02), (-0.24, -1, 0.02), (0, -1.4, 0.02), (0.24, -1, 0.02)]
    shape.face([turn @ each + at for each in badge], GOLD, CLOTH)


def keep() -> Shape:
    """Walls, floor and roof, 12 m by 16. `scenes/keep.scene.toml` has the same measures."""
    shape = Shape(shade=1.2)
    _wall(shape, (-6, 0), (6, 0), 6, is_outer=True)
    _wall(shape, (6, 0), (6, -16), 12.5, is_outer=True)
    _wall(shape, (6, -16), (-6, -16), None, is_outer=True)
    _wall(shape, (-6, -16), (-6, 0), None, is_outer=True)
    _wall(shape, (-6, -9), (6, -9), 3, is_outer=False)
    _wall(shape, (0, -9), (0, -16), 3.5, is_outer=False)
    shape.box((12.7, 0.5, 16.7), (0, -0.495, -8), "#f4ece4", STONE)
    shape.box((12, 0.4, 16), (0, CEILING, -8), "#70584a", WOOD)
    shape.box((12, 0.4, 16), (0, CEILING + 0.4, -8), WHITE, STONE)
    for z in range(-15, 0, 2):
        shape.beam((-5.8, CEILING - 0.15, z), (5.8, CEILING - 0.15, z), 0.3, "#4a3424")
    for x, z in ((-6, 0), (6, 0), (-6, -16), (6, -16)):
        shape.box((0.9, HEIGHT, 0.9), (x * 1.03, 0, z + (0.18 if z == 0 else -0.18)), WHITE, STONE)
        shape.turned([(0.5, 5.2), (1.1, 6), (1.1, 8)], 8, WHITE, STONE, at=(x, 0, z))
        shape.turned([(1.4, 8), (0.6, 9), (0, 10.3)], 8, WHITE, TILES, at=(x, 0, z))
    shape.box((5.4, 4.8, 5.4), (0, CEILING + 0.8, -9), WHITE, STONE)
    shape.turned([(4.4, 10.6), (2, 12.2), (0, 14.4)], 4, WHITE, TILES, at=(0, 0, -9))
    for turn in (rotation(y=angle) for angle in (0, 90, 180, 270)):
        for x in (-1.1, 1.1):
            at = turn @ (x, 8.8, 2.7) + (0, 0, -9)
            shape.box(abs(turn @ (0.3, 0.9, 0.06)), at, "#000000", FLAME)
    for z in (-2.5, -6):
        _banner(shape, (-5.66, 4.4, z), 90)
        _banner(shape, (5.66, 4.4, z), -90)
    _banner(shape, (3.6, 4.4, -8.66), 0)
    shape.box((2, 0.02, 6.2), (0, 0, -3.7), "#d03838", CLOTH)
    return shape


def door() -> Shape:
    """Banded planks, to slide up inside a wall."""
    shape = Shape(shade=1.2)
    shape.box((DOOR_WIDTH + 0.2, DOOR_HEIGHT + 0.2, 0.16), (0, -0.05, 0), "#a9764a", WOOD)
    for y in (0.45, 1.45, 2.45):
        shape.box((DOOR_WIDTH, 0.12, 0.22), (0, y, 0), IRON)
    return shape


def hearth() -> Shape:
    """A fireplace with a hood, for a wall that is 0.7 m behind its origin."""
    shape = Shape(shade=0.8)
    shape.box((3, 0.2, 1.4), (0, 0, 0), WHITE, STONE)
    shape.box((2.2, 2, 0.1), (0, 0.2, -0.62), "#30282a", STONE)
    for x in (-1.25, 1.25):
        shape.box((0.4, 1.9, 1.1), (x, 0.2, -0.15), WHITE, STONE)
    shape.box((3.2, 0.25, 1.3), (0, 2.1, -0.05), TIMBER)
    shape.box((2.8, 2.6, 1.5), (0, 2.35, -0.3), WHITE, STONE, taper=0.5)
    for x in (-0.5, 0.5):
        shape.beam((x, 0.28, 0.4), (-x * 0.6, 0.45, -0.2), 0.17, "#3a2a20")
    return shape


def table() -> Shape:
    """A laid trestle table along Z, between two benches."""
    shape = Shape(shade=0.5)
    for x, width, height in ((0, 1.1, 0.72), (-0.95, 0.35, 0.4), (0.95, 0.35, 0.4)):
        shape.box((width, 0.08, 3.6), (x, height, 0), BOARD, WOOD)
        for z in (-1.4, 1.4):
            shape.box((width * 0.8, height, 0.12), (x, 0, z), TIMBER, taper=0.7)
    for x, z in ((-0.3, -1.1), (0.3, -0.4), (-0.3, 0.4), (0.3, 1.1)):
        shape.turned([(0.1, 0), (0.18, 0.04)], 8, "#c8c8d0", METAL, at=(x, 0.8, z))
        shape.turned([(0.04, 0), (0.06, 0.15)], 6, GOLD, METAL, at=(x / 2, 0.8, z + 0.28))
    return shape


def throne() -> Shape:
    """The captain's chair."""
    shape = Shape(shade=0.5)
    shape.box((0.9, 0.5, 0.8), (0, 0, 0), TIMBER, WOOD)
    shape.box((0.9, 1.4, 0.12), (0, 0.5, -0.36), TIMBER, WOOD)
    shape.box((0.66, 1.15, 0.06), (0, 0.58, -0.29), LIVERY)
    shape.box((0.66, 0.08, 0.64), (0, 0.5, 0.04), LIVERY)
    for x in (-0.42, 0.42):
        shape.box((0.1, 0.3, 0.75), (x, 0.5, 0.02), TIMBER)
        shape.turned([(0.04, 0), (0.09, 0.1), (0, 0.24)], 6, GOLD, METAL, at=(x, 1.9, -0.36))
    return shape


def chest() -> Shape:
    """An open chest, heaped with gold."""
    shape = Shape(shade=0.4)
    shape.box((1.2, 0.55, 0.7), (0, 0, 0), "#a9764a", WOOD)
    shape.box((1.2, 0.65, 0.12), (0, 0.55, -0.36), "#a9764a", WOOD)
    for x in (-0.4, 0.4):
        shape.box((0.1, 0.56, 0.74), (x, 0, 0), IRON, METAL)
        shape.box((0.1, 0.66, 0.16), (x, 0.55, -0.36), IRON, METAL)
    heap = [(0.36, 0.5), (0.24, 0.68), (0, 0.8)]
    shape.turned(heap, 9, "#ffc83c", METAL, stretch=(1.6, 1, 0.9), rough=0.12)
    return shape


def torch() -> Shape:
    """In a bracket on a wall. Its flame is from 0.8 m up, where `materials/fire` expects it."""
    shape = Shape()
    shape.beam((0, 0.2, 0.05), (0, 0.8, 0.3), 0.07, TIMBER)
    shape.beam((0, 0.6, 0), (0, 0.6, 0.25), 0.05, IRON)
    shape.turned([(0.05, 0.72), (0.13, 0.86)], 6, IRON, at=(0, 0, 0.3))
    flame = [(0.08, 0.84), (0.13, 0.98), (0.06, 1.15), (0, 1.35)]
    shape.turned(flame, 5, "#000000", FLAME, at=(0, 0, 0.3), rough=0.3)
    return shape

"""What the outpost is built of. Walls run along X, are 4 m long, and face +Z."""

import itertools

from paints import BOARD, FLAME, GOLD, LIVERY, STONE, TILES, TIMBER, WHITE, WOOD
from shapes import CLOTH, MATT, Shape, rotation

COPING = "#b3ab9e"


def wall() -> Shape:
    """A length of battlement, with a buttress."""
    shape = Shape(shade=1.2)
    shape.box((4, 2.3, 0.8), (0, 0, 0), WHITE, STONE)
    shape.box((4, 0.14, 1.04), (0, 2.3, 0), COPING)
    shape.box((0.7, 1.7, 1.5), (0, 0, 0), WHITE, STONE, taper=0.75)
    shape.box((0.62, 0.1, 1.2), (0, 1.7, 0), COPING)
    for x in (-1.5, -0.5, 0.5, 1.5):
        shape.box((0.6, 0.5, 0.8), (x, 2.44, 0), WHITE, STONE)
        shape.box((0.68, 0.09, 0.88), (x, 2.94, 0), COPING, taper=0.85)
    return shape


def gate() -> Shape:
    """An arch between two piers that bear banners."""
    shape = Shape(shade=1.2)
    shape.box((2.4, 0.5, 1.0), (0, 3.1, 0), WHITE, STONE)
    shape.box((2.4, 0.14, 1.2), (0, 3.6, 0), COPING)
    for side in (-1, 1):
        x = 1.65 * side
        shape.box((1.0, 3.9, 1.4), (x, 0, 0), WHITE, STONE)
        shape.box((1.2, 0.16, 1.6), (x, 3.9, 0), COPING)
        shape.box((1.3, 0.6, 1.7), (x, 4.06, 0), WHITE, TILES, taper=0.1)
        shape.beam((1.35 * side, 2.65, 0), (0.75 * side, 3.3, 0), 0.5, COPING)
        banner = [(-0.3, 3.5), (-0.3, 2.0), (0, 1.7), (0.3, 2.0), (0.3, 3.5)]
        shape.face([(x + u, v, 0.74) for u, v in banner], LIVERY, CLOTH)
        badge = [(0, 3.0), (-0.17, 2.7), (0, 2.4), (0.17, 2.7)]
        shape.face([(x + u, v, 0.76) for u, v in badge], GOLD, CLOTH)
        shape.beam((x - 0.4, 3.5, 0.76), (x + 0.4, 3.5, 0.76), 0.06, TIMBER)
    return shape


def tower() -> Shape:
    """A stone watchtower, with a roofed lookout and a pennant."""
    shape = Shape(shade=1.5)
    shape.box((3.1, 0.5, 3.1), (0, 0, 0), WHITE, STONE, taper=0.95)
    shape.box((2.8, 3.9, 2.8), (0, 0.3, 0), WHITE, STONE, taper=0.86)
    shape.box((3.4, 0.2, 3.4), (0, 4.2, 0), TIMBER, WOOD)
    for turn in (rotation(y=angle) for angle in (0, 90, 180, 270)):
        shape.beam(turn @ (1.55, 4.3, 1.55), turn @ (1.55, 6.3, 1.55), 0.18, TIMBER)
        shape.beam(turn @ (1.55, 5.2, 1.55), turn @ (-1.55, 5.2, 1.55), 0.14, TIMBER)
        shape.box(abs(turn @ (3.1, 0.8, 0.06)), turn @ (0, 4.4, 1.55), BOARD, WOOD)
        shape.box(abs(turn @ (0.22, 0.6, 0.06)), turn @ (0, 2.7, 1.27), "#000000", FLAME)
        shape.box(abs(turn @ (0.44, 0.08, 0.24)), turn @ (0, 2.62, 1.3), COPING)
        for x in (-0.9, 0.9):
            shape.beam(turn @ (x, 3.4, 1.2), turn @ (x, 4.2, 1.6), 0.14, TIMBER)
    shape.turned([(2.9, 6.1), (2.9, 6.2), (1.5, 6.95), (0, 8.2)], 4, WHITE, TILES)
    shape.beam((0, 8, 0), (0, 9.2, 0), 0.06, TIMBER)
    ripples = [(0, 0.26, 0), (0.45, 0.19, 0.12), (0.9, 0.11, -0.06), (1.4, 0, 0.1)]
    for (x, half, z), (x2, half2, z2) in itertools.pairwise(ripples):
        cloth = [(x, -half, z), (x2, -half2, z2), (x2, half2, z2), (x, half, z)]
        shape.face([(px, py + 8.9, pz) for px, py, pz in cloth], LIVERY, CLOTH)
    return shape


def tent() -> Shape:
    """A round tent of striped canvas, open towards +Z."""
    shape = Shape(shade=1.0)
    profile = [(1.6, 0), (1.45, 1.35), (1.6, 1.3), (0.6, 2.05), (0, 2.85)]
    for panel in range(12):
        left, right = rotation(y=30 * panel - 15), rotation(y=30 * panel + 15)
        for (wide, low), (narrow, high) in itertools.pairwise(profile):
            a, b = (0, low, wide), (0, high, narrow)
            color = "#251c1e" if panel == low == 0 else ("#e9dcc0", LIVERY)[panel % 2]
            shape.face([left @ a, right @ a, right @ b, left @ b], color, CLOTH)
        if panel % 2:
            shape.beam(left @ (0, 1.3, 1.58), left @ (0, 0, 2.1), 0.025, "#c9b78f", MATT)
    shape.turned([(0.03, 2.7), (0.03, 2.95), (0.09, 3.03), (0, 3.2)], 6, GOLD)
    return shape

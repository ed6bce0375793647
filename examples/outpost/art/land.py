"""The hilltop, and what grows and lies on it."""

import numpy as np
from paints import MEADOW, TIMBER, TURF
from shapes import Shape


def ground() -> Shape:
    """A level hilltop about 24 m across, at height 0, with cliffs all round."""
    shape, sides = Shape(), 56
    angles = np.arange(sides) * 2 * np.pi / sides
    circle = np.stack([np.sin(angles), np.zeros(sides), np.cos(angles)], axis=1)
    squarish = circle / ((circle**4).sum(axis=1, keepdims=True) ** 0.25)
    rim = squarish * (12.4, 0, 11.6) * shape.random.uniform(0.975, 1.025, (sides, 1))
    for i in range(sides):
        shape.face([(0, 0, 0), rim[i - 1], rim[i]], "#ffffff", TURF)
    layers = [(1.03, 0.12, MEADOW), (0.98, 0.9, "#6b5039"), (0.97, 2.0, "#6f6b6c")]
    above = rim
    for inset, depth, color in [*layers, (0.88, 3.8, "#57555e"), (0.6, 6.5, "#3f4049")]:
        below = rim * inset - (0, depth, 0) + shape.random.uniform(-0.2, 0.2, (sides, 3)) * depth
        for i in range(sides):
            shape.face([below[i - 1], below[i], above[i]], color)
            shape.face([below[i - 1], above[i], above[i - 1]], color)
        above = below
    shape.face(above[::-1], "#3f4049")
    return shape


def tree() -> Shape:
    """A fir, 5 m tall."""
    shape = Shape(shade=1.5)
    shape.turned([(0.3, 0), (0.19, 0.3), (0.15, 1.4)], 6, TIMBER)
    greens = ("#2c5a3c", "#33683f", "#3d7644", "#4a8449", "#5b9250")
    for tier, green in enumerate(greens):
        radius, foot = 1.55 - 0.26 * tier, 0.95 + 0.72 * tier
        profile = [(0.15, foot + 0.2), (radius, foot), (radius * 0.5, foot + 0.6), (0, foot + 1.3)]
        shape.turned(profile, 8, green, turn=(0, 23 * tier, 0), rough=0.1)
    return shape


def fir() -> Shape:
    """A plainer one for the wood, which has hundreds."""
    shape = Shape(shade=1.5)
    shape.turned([(0.26, -0.3), (0.15, 1.3)], 4, TIMBER, caps=False)
    for tier, green in enumerate(("#2c5a3c", "#376e41", "#478248", "#5b9250")):
        radius, foot = 1.55 - 0.32 * tier, 1 + 0.9 * tier
        profile = [(radius, foot), (0, foot + 1.9 - 0.2 * tier)]
        shape.turned(profile, 7, green, turn=(0, 23 * tier, 0), rough=0.1)
    return shape


def birch() -> Shape:
    """A birch in autumn, 5 m tall."""
    shape = Shape(shade=1.5)
    shape.turned([(0.17, -0.3), (0.08, 3.2)], 5, "#e4ded0", caps=False)
    for size, at, color in (
        (1.25, (0, 3.9, 0), "#e2b63c"),
        (0.95, (0.85, 3.0, 0.3), "#d49c30"),
        (0.9, (-0.75, 3.1, 0.5), "#c9b040"),
        (0.85, (-0.1, 2.8, -0.85), "#d8a434"),
    ):
        lump = [(0.65, -0.7), (1, 0.05), (0.5, 0.85)]
        shape.turned([(r * size, y * size) for r, y in lump], 6, color, at=at, rough=0.15)
    return shape


def rocks() -> Shape:
    """Boulders and a bush."""
    shape = Shape(shade=0.4)
    for size, x, z, color in (
        (0.7, 0, 0, "#96969a"),
        (0.38, 0.75, 0.35, "#a5a19b"),
        (0.2, 0.25, 0.85, "#8b8b90"),
        (0.55, -0.85, 0.35, "#4c7d3e"),
        (0.36, -0.6, 0.9, "#659445"),
    ):
        lump = [(0.85 * size, -0.1), (size, 0.45 * size), (0.65 * size, size), (0, 1.2 * size)]
        shape.turned(lump, 7, color, at=(x, 0, z), rough=0.16)
    return shape

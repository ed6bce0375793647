"""Those who live at the outpost. They face +Z, with the origin between their feet."""

from paints import GOLD, LIVERY, TIMBER
from shapes import METAL, Shape

STEEL, SKIN, LEATHER, HOSE, DARK = "#d5dbe3", "#e8b08a", "#553826", "#3a4560", "#26202a"
CLOAK = "#2f7d5b"


def guard() -> Shape:
    """A guard 1.8 m tall, with a plumed helmet and a shield."""
    shape, slim = Shape(), (1, 1, 0.72)
    for side in (-1, 1):
        x = 0.115 * side
        shape.box((0.16, 0.1, 0.29), (x, 0, 0.045), LEATHER, taper=0.85)
        shape.turned([(0.075, 0.08), (0.095, 0.34), (0.105, 0.4)], 6, LEATHER, at=(x, 0, 0))
        shape.turned([(0.08, 0.4), (0.105, 0.8)], 6, HOSE, at=(x, 0, 0))
        pauldron = [(0.135, 0), (0.11, 0.09), (0, 0.14)]
        shape.turned(pauldron, 7, STEEL, METAL, (0.28 * side, 1.28, 0), (0, 0, -25 * side))
        elbow, hand = (0.35 * side, 1.04, -0.01), (0.38 * side, 1.03, 0.24)
        shape.beam((0.28 * side, 1.31, 0), elbow, 0.12, LIVERY)
        shape.beam(elbow, hand, 0.105, LEATHER)
        shape.turned([(0.04, -0.06), (0.07, 0), (0.04, 0.06)], 6, SKIN, at=hand)
        shape.box((0.035, 0.045, 0.02), (0.06 * side, 1.55, 0.138), DARK)

    shape.turned([(0.3, 0.6), (0.29, 0.65)], 8, GOLD, stretch=slim)
    shape.turned([(0.285, 0.65), (0.22, 0.95)], 8, LIVERY, stretch=slim)
    shape.turned([(0.235, 0.92), (0.235, 1.0)], 8, LEATHER, stretch=slim)
    shape.box((0.09, 0.09, 0.03), (0, 0.915, 0.16), GOLD, METAL)
    shape.turned(
        [(0.22, 1.0), (0.28, 1.24), (0.24, 1.37), (0.1, 1.42)], 8, STEEL, METAL, stretch=slim
    )
    shape.turned([(0.15, 1.37), (0.12, 1.44)], 8, LIVERY)
    cape = [(-0.3, 0.5, -0.33), (0.3, 0.5, -0.33), (0.2, 1.39, -0.18), (-0.2, 1.39, -0.18)]
    shape.face(cape, "#7d1c22")
    shape.face(cape[::-1], LIVERY)

    shape.turned([(0.1, 1.42), (0.15, 1.49), (0.15, 1.66)], 8, SKIN)
    shape.box((0.15, 0.035, 0.03), (0, 1.485, 0.14), TIMBER, taper=0.6)
    helmet = [(0.24, 1.61), (0.17, 1.66), (0.15, 1.74), (0.08, 1.79), (0, 1.81)]
    shape.turned(helmet, 8, STEEL, METAL)
    shape.box((0.03, 0.11, 0.025), (0, 1.53, 0.155), STEEL, METAL)
    plume = [(0.02, 0), (0.075, 0.1), (0.06, 0.22), (0, 0.34)]
    shape.turned(plume, 5, LIVERY, at=(0, 1.8, 0.03), turn=(-65, 0, 0), stretch=(0.6, 1, 1))

    shield = {"at": (0.41, 1.0, 0.25), "turn": (90, 50, 0)}
    shape.turned([(0.31, 0.02), (0.31, 0.06)], 10, GOLD, METAL, **shield)
    shape.turned([(0.27, 0.06), (0.1, 0.1)], 10, LIVERY, **shield)
    shape.turned([(0.09, 0.09), (0.06, 0.14), (0, 0.16)], 8, STEEL, METAL, **shield)
    return shape


def intruder() -> Shape:
    """The player: 1.75 m tall, hooded and cloaked, with his right hand held out for a sword."""
    shape, slim = Shape(), (1, 1, 0.75)
    for side in (-1, 1):
        x = 0.11 * side
        shape.box((0.15, 0.1, 0.28), (x, 0, 0.045), DARK, taper=0.85)
        shape.turned([(0.07, 0.08), (0.1, 0.75)], 6, LEATHER, at=(x, 0, 0))
        elbow, hand = (0.32 * side, 1.06, -0.02), (0.3 * side, 1.0, 0.2)
        shape.beam((0.24 * side, 1.32, 0), elbow, 0.12, CLOAK)
        shape.beam(elbow, hand, 0.1, LEATHER)
        shape.turned([(0.04, -0.06), (0.065, 0), (0.04, 0.06)], 6, SKIN, at=hand)
        shape.box((0.035, 0.035, 0.02), (0.055 * side, 1.54, 0.15), DARK)
    shape.turned([(0.33, 0.5), (0.22, 0.95), (0.27, 1.3), (0.12, 1.43)], 8, CLOAK, stretch=slim)
    shape.turned([(0.235, 0.92), (0.235, 0.99)], 8, DARK, stretch=slim)
    shape.turned([(0.09, 1.42), (0.125, 1.48), (0.125, 1.62)], 8, SKIN, at=(0, 0, 0.04))
    hood = [(0.2, 1.36), (0.17, 1.5), (0.17, 1.64), (0.09, 1.75), (0, 1.8)]
    shape.turned(hood, 8, CLOAK, at=(0, 0, -0.045))
    return shape


def sword() -> Shape:
    """It points along +Z, with the origin in the middle of its grip."""
    shape, forward = Shape(), (90, 0, 0)
    shape.turned([(0.035, -0.14), (0.022, -0.1), (0.022, 0.1)], 6, LEATHER, turn=forward)
    shape.beam((-0.14, 0, 0.11), (0.14, 0, 0.11), 0.04, GOLD, METAL)
    blade = [(0.06, 0.13), (0.05, 0.95), (0, 1.12)]
    shape.turned(blade, 4, STEEL, METAL, turn=forward, stretch=(1, 1, 0.3))
    return shape


def spear() -> Shape:
    """It points along +Z, with the origin where a guard holds it."""
    shape, forward = Shape(), (90, 0, 0)
    shape.turned([(0.022, -0.91), (0.022, 1.07)], 5, TIMBER, turn=forward)
    shape.turned([(0.02, 0.95), (0.05, 0.97), (0.02, 1.05)], 5, LIVERY, turn=forward)
    blade = [(0.025, 1.05), (0.085, 1.15), (0, 1.45)]
    shape.turned(blade, 4, STEEL, METAL, turn=forward, stretch=(1, 1, 0.45))
    return shape

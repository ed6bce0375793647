"""Those who live at the outpost, at rest. They face +Z, with the origin between their feet."""

import itertools

import numpy as np
from paints import GOLD, LIVERY, TIMBER
from shapes import MATT, METAL, Finish, Shape
from skeleton import REST, SIDES, Figure, Weigh, by_height, rigid

STEEL, SKIN, LEATHER, HOSE, DARK = "#d5dbe3", "#e8b08a", "#553826", "#3a4560", "#26202a"
CLOAK, JERKIN, LINEN = "#2f7d5b", "#7a5636", "#cdbf9f"

POLISH = Finish("polish", metal=0.2, rough=0.35, glow=(0.16, 0.17, 0.2))  # it shows at dusk

TRUNK = by_height(hips=0.97, spine=1.1, chest=1.27)
NECK = by_height(chest=1.39, neck=1.46, head=1.52)
CAPE = by_height(cape_hem=0.68, cape_middle=0.95, cape=1.25, chest=1.42)


def _skirt(point: np.ndarray) -> dict[str, float]:
    """Towards its hem, each side follows its thigh."""
    legs, left = (
        np.interp(point[1], (0.7, 0.84, 0.97), (0.95, 0.8, 0)),
        np.clip(0.5 + point[0] * 6, 0, 1),
    )
    return {"hips": 1 - legs, "thigh_l": legs * left, "thigh_r": legs * (1 - left)}


def _limb(
    figure: Figure,
    joints: list[str],
    profile: list[tuple[float, float]],
    color: str,
) -> None:
    """A tube of radii at heights, round the line through some joints, from the lowest."""
    x, y, z = np.array([REST[name] for name in joints]).T
    angles = (np.arange(6) + 0.5) * np.pi / 3
    circle = np.stack([np.sin(angles), np.zeros(6), np.cos(angles)], axis=1)
    rings = [circle * r + (np.interp(at, y, x), at, np.interp(at, y, z)) for r, at in profile]
    figure.loft(np.array(rings), color, caps=False)


def _band(
    figure: Figure, profile: list[tuple[float, float]], color: str, finish: Finish = MATT
) -> None:
    """Round the trunk, which is wider than it is deep."""
    figure.turned(profile, 8, color, finish, stretch=(1, 1, 0.74), caps=False)


def _legs(figure: Figure, hose: str, boots: str) -> None:
    for end, side in SIDES.items():
        foot, shin, thigh = line = [f"{name}_{end}" for name in ("foot", "shin", "thigh")]
        figure.weigh = by_height(**{foot: 0.08, shin: (0.17, 0.44), thigh: (0.58, 0.86)}, hips=1.02)
        _limb(figure, line, [(0.062, 0.07), (0.064, 0.17), (0.098, 0.41), (0.075, 0.43)], boots)
        knee = [(0.078, 0.41), (0.086, 0.51), (0.088, 0.58)]
        _limb(figure, line, [*knee, (0.1, 0.72), (0.06, 0.88)], hose)
        figure.weigh = _sole(foot, f"toe_{end}")
        cuts = [(-0.08, 0.05, 0.1), (0.04, 0.062, 0.13), (0.13, 0.068, 0.075), (0.23, 0.04, 0.04)]
        rings = [[(w, 0, z), (w * 0.8, h, z), (-w * 0.8, h, z), (-w, 0, z)] for z, w, h in cuts]
        figure.loft(np.add(rings, (0.11 * side, 0, 0)), boots)


def _sole(foot: str, toe: str) -> Weigh:
    return lambda point: {toe if point[2] > 0.12 else foot: 1.0}


def _arms(figure: Figure, sleeves: str, cuffs: str) -> None:
    for end in SIDES:
        hand, forearm, upper = line = [f"{name}_{end}" for name in ("hand", "forearm", "upper_arm")]
        figure.weigh = by_height(**{forearm: 1.01, upper: (1.15, 1.38)}, chest=1.5)
        elbow = [(0.068, 0.99), (0.068, 1.08), (0.066, 1.15)]
        _limb(figure, line, [*elbow, (0.084, 1.35), (0, 1.44)], sleeves)
        _limb(figure, line, [(0.04, 0.8), (0.074, 1.0)], cuffs)
        figure.weigh = rigid(hand)
        fist = [(0, -0.065), (0.064, -0.035), (0.064, 0.035), (0, 0.065)]
        figure.turned(fist, 5, SKIN, at=REST[hand].to_tuple(), turn=(90, 0, 0))


def _cape(figure: Figure, outside: str, lining: str, flare: float) -> None:
    figure.weigh = CAPE
    across = np.array([-1, -0.5, 0, 0.5, 1])
    rows = []
    for y, z in ((0.56, -0.31), (0.78, -0.28), (1.0, -0.25), (1.22, -0.225), (1.42, -0.14)):
        half = np.interp(y, (0.56, 1.22, 1.42), (flare, 0.23, 0.16))
        folds = np.array([0.08, -0.015, 0.015, -0.015, 0.08]) * half / 0.3
        rows.append(np.stack([across * half, np.full(5, y), z + folds], axis=1))
    for low, high in itertools.pairwise(rows):
        for n in range(4):
            figure.face([low[n], low[n + 1], high[n + 1], high[n]], lining)
            figure.face([low[n], high[n], high[n + 1], low[n + 1]], outside)


def _face(figure: Figure, radius: float, ahead: float) -> None:
    figure.weigh = NECK
    figure.turned([(0.07, 1.4), (0.065, 1.52)], 5, SKIN, caps=False)
    figure.weigh = rigid("head")
    skull = [(0, 1.44), (radius, 1.53), (radius, 1.69)]
    figure.turned(skull, 8, SKIN, at=(0, 0, ahead), caps=False)
    for side in (-1, 1):
        eye = np.array([(-1, 0, 0), (1, 0, 0), (1, 3, 0), (-1, 3, 0)]) * 0.014
        figure.face([*np.add(eye, (radius * 0.3 * side, 1.585, ahead + radius * 0.94))], DARK)


def guard() -> Shape:
    """A guard 1.8 m tall, with a plumed helmet, and a buckler on his arm."""
    figure = Figure()
    _legs(figure, HOSE, LEATHER)
    _arms(figure, LIVERY, LEATHER)
    _cape(figure, LIVERY, "#7d1c22", 0.29)
    figure.weigh = _skirt
    _band(figure, [(0, 0.8), (0.285, 0.68), (0.275, 0.72)], GOLD)
    _band(figure, [(0.272, 0.72), (0.25, 0.84), (0.2, 0.97)], LIVERY)
    figure.weigh = TRUNK
    _band(figure, [(0.215, 0.94), (0.19, 1.02)], LEATHER)
    figure.box((0.08, 0.08, 0.03), (0, 0.94, 0.15), GOLD, METAL)
    plate = [(0.19, 1.02), (0.215, 1.12), (0.255, 1.26), (0.225, 1.38), (0.1, 1.43)]
    _band(figure, plate, STEEL, METAL)
    figure.turned([(0.14, 1.39), (0.06, 1.48)], 8, LIVERY, caps=False)
    for end, side in SIDES.items():
        figure.weigh = rigid("chest", f"upper_arm_{end}", f"upper_arm_{end}")
        pauldron = [(0.125, 0), (0.105, 0.08), (0, 0.13)]
        figure.turned(pauldron, 6, STEEL, METAL, (0.245 * side, 1.33, 0), (0, 0, -28 * side))

    _face(figure, 0.135, 0.01)
    figure.box((0.15, 0.035, 0.03), (0, 1.52, 0.135), TIMBER, taper=0.6)
    helmet = [(0.22, 1.64), (0.155, 1.68), (0.135, 1.76), (0.07, 1.81), (0, 1.83)]
    figure.turned(helmet, 8, STEEL, METAL)
    figure.box((0.03, 0.1, 0.025), (0, 1.565, 0.148), STEEL, METAL)
    figure.weigh = rigid("crest")
    plume = [(0.02, 0), (0.075, 0.1), (0.06, 0.22), (0, 0.36)]
    figure.turned(plume, 5, LIVERY, at=(0, 1.81, 0.01), turn=(-62, 0, 0), stretch=(0.6, 1, 1))

    figure.weigh = rigid("forearm_l")
    buckler = {"at": (0.345, 1.0, 0), "turn": (0, 0, -80)}
    figure.turned([(0.175, 0.02), (0.175, 0.045)], 8, GOLD, METAL, **buckler)
    figure.turned([(0.145, 0.045), (0.07, 0.075)], 8, LIVERY, caps=False, **buckler)
    figure.turned([(0.075, 0.07), (0, 0.12)], 8, STEEL, METAL, **buckler)
    return figure


def intruder() -> Shape:
    """The player: 1.8 m tall, hooded and cloaked."""
    figure = Figure()
    _legs(figure, "#77705f", "#4a3428")
    _arms(figure, LINEN, LEATHER)
    _cape(figure, CLOAK, "#1d5540", 0.33)
    figure.weigh = _skirt
    _band(figure, [(0, 0.82), (0.26, 0.72), (0.238, 0.84), (0.185, 0.97)], CLOAK)
    figure.weigh = TRUNK
    _band(figure, [(0.198, 0.94), (0.174, 1.01)], DARK)
    figure.box((0.06, 0.06, 0.03), (0, 0.945, 0.135), STEEL)
    jerkin = [(0.175, 1.0), (0.19, 1.12), (0.23, 1.27), (0.21, 1.38)]
    _band(figure, jerkin, JERKIN)
    figure.weigh = rigid("chest")
    figure.turned([(0.3, 1.3), (0.28, 1.41), (0.11, 1.49)], 8, CLOAK, stretch=(1.05, 1, 0.68))

    _face(figure, 0.118, 0.04)
    figure.turned([(0.085, 1.44), (0.128, 1.51), (0.128, 1.565)], 8, DARK, at=(0, 0, 0.04))
    hood = [(0.12, 1.44), (0.165, 1.53), (0.165, 1.66), (0.1, 1.77), (0, 1.8)]
    figure.turned(hood, 8, CLOAK, at=(0, 0, -0.04))
    figure.turned([(0.15, 1.655), (0.12, 1.73), (0.03, 1.78)], 8, CLOAK, at=(0, 0, 0.04))
    figure.weigh = rigid("crest")
    figure.turned(
        [(0.075, 0), (0.05, 0.14), (0, 0.32)], 5, CLOAK, at=(0, 1.72, -0.08), turn=(-115, 0, 0)
    )
    return figure


def sword() -> Shape:
    """It points along +Z, with the origin in the middle of its grip, and its edges along Y."""
    shape, forward = Shape(), (90, 0, 0)
    shape.turned([(0.035, -0.14), (0.022, -0.1), (0.022, 0.08)], 6, LEATHER, turn=forward)
    shape.beam((0, -0.14, 0.09), (0, 0.14, 0.09), 0.04, GOLD, METAL)
    blade = [(0.07, 0.11), (0.06, 0.93), (0, 1.1)]
    shape.turned(blade, 4, STEEL, POLISH, turn=forward, stretch=(0.45, 1, 1))
    return shape


def spear() -> Shape:
    """It points along +Z, with the origin where a guard's right hand holds it."""
    shape, forward = Shape(), (90, 0, 0)
    shape.turned([(0.022, -0.55), (0.022, 1.32)], 5, TIMBER, turn=forward)
    shape.turned([(0.02, 1.2), (0.05, 1.22), (0.02, 1.3)], 5, LIVERY, turn=forward)
    blade = [(0.025, 1.3), (0.085, 1.4), (0, 1.7)]
    shape.turned(blade, 4, STEEL, METAL, turn=forward, stretch=(1, 1, 0.45))
    return shape

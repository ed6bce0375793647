"""What stands in the rooms: instruments, pots, chessmen and furniture."""

import numpy as np
from buildings import BRASS, IRON
from kit import Model, Paint, bead, rounded

CLAY = Paint("clay", "#c9764e")
IVORY = Paint("ivory", "#eee4d0", 0.25)


def _turned(paint: Paint, profile: list, sides: int = 32) -> Model:
    model = Model()
    model.lathe(paint, profile, sides)
    return model


def ball() -> Model:
    """One metre across, round the origin."""
    model = Model(has_uvs=True)
    model.lathe(IVORY, bead(0.5, 0, 21), 40)
    return model


def armillary() -> Model:
    """A sundial of rings and fine wires."""
    model = Model()
    model.lathe(
        BRASS, rounded([(0.26, 0), (0.24, 0.05), (0.04, 0.07), (0.08, 0.2), (0.02, 0.3)]), 16
    )
    with model.at((0, 0.95, 0), (0, 0, -32)):
        for radius, turn in ((0.68, (90, 0, 0)), (0.63, (0, 0, 90)), (0.63, (0, 0, 0))):
            with model.at(turn=turn):
                model.hoop(BRASS, radius, 0.035, 0.03, 40)
        with model.at(turn=(23, 0, 12)):
            model.hoop(BRASS, 0.59, 0.008, 0.11, 40)
        angles = np.linspace(0, 2 * np.pi, 29)
        for turn in range(0, 180, 30):
            with model.at(turn=(0, turn, 0)):
                circle = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
                model.tube(BRASS, circle * 0.42, 0.005, 3)
        model.lathe(BRASS, [(0, -0.9), (0.011, -0.88), (0.011, 0.85), (0.05, 0.83), (0, 1.02)], 8)
        model.lathe(BRASS, bead(0.1, 0), 16)
    return model


def vase() -> Model:
    """One metre high, and hollow."""
    belly = [
        (0.13, 0.03),
        (0.13, 0.1),
        (0.3, 0.45),
        (0.33, 0.7),
        (0.09, 0.8),
        (0.08, 0.93),
        (0.16, 1),
    ]
    return _turned(IVORY, [(0.16, 0), (0.16, 0.025), *rounded(belly), (0.13, 1), (0.06, 0.9)])


def pot() -> Model:
    """A round jar, one metre high."""
    belly = [(0.24, 0), (0.55, 0.25), (0.56, 0.72), (0.24, 0.88), (0.27, 0.97)]
    return _turned(
        CLAY, [*rounded(belly), (0.29, 0.985), (0.26, 1), (0.22, 0.97), (0.2, 0.85), (0, 0.85)], 28
    )


def _chessman(height: float, head: list) -> Model:
    foot = rounded([(0.36, 0), (0.39, 0.1), (0.3, 0.17)], 1)
    stem = rounded([(0.31, 0.22), (0.16, 0.32), (0.11, height * 0.8), (0.11, height)])
    collar = [(0.22, height + 0.02), (0.235, height + 0.045), (0.22, height + 0.07)]
    return _turned(IVORY, foot + stem + collar + [(r, y + height + 0.08) for r, y in head], 28)


def pawn() -> Model:
    """Chessmen fit a square of one metre."""
    return _chessman(0.62, bead(0.2, 0.17, 12)[1:])


def bishop() -> Model:
    """A mitre with a bead on it."""
    mitre = rounded([(0.1, 0), (0.25, 0.14), (0.16, 0.38), (0.03, 0.5)])
    return _chessman(0.92, mitre + bead(0.055, 0.54, 6)[1:])


def queen() -> Model:
    """A flared crown, ringed with pearls."""
    crown = [*rounded([(0.12, 0), (0.13, 0.2), (0.26, 0.38)]), (0.18, 0.38), (0.12, 0.46)]
    model = _chessman(1.2, crown + bead(0.065, 0.53, 7)[1:])
    for turn in range(0, 360, 40):
        with model.at(turn=(0, turn, 0)), model.at((0.24, 1.68, 0)):
            model.lathe(IVORY, bead(0.04, 0, 5), 8)
    return model


def stand() -> Model:
    """A brass foot for a ball."""
    return _turned(
        BRASS, [*rounded([(0.32, 0), (0.33, 0.06), (0.16, 0.09), (0.26, 0.17)]), (0, 0.1)]
    )


def board() -> Model:
    """Eight metres square, whose top is at y = 0."""
    model = Model()
    model.box(Paint("squares", "#ffffff"), (8, 0.1, 8), (0, -0.1, 0))
    model.box(BRASS, (8.12, 0.1, 8.12), (0, -0.11, 0))
    model.box(Paint("rim", "#241712", 0.3), (9, 0.4, 9), (0, -0.42, 0), 0.06)
    return model


def knot() -> Model:
    """A trefoil, which stands on the origin."""
    model, t = Model(), np.linspace(0, 2 * np.pi, 121)
    path = [np.sin(t) + 2 * np.sin(2 * t), 2 * np.cos(2 * t) - np.cos(t), -1.2 * np.sin(3 * t)]
    model.tube(
        Paint("gold", "#f8d08c", 0.12, 1.0), np.stack(path, axis=1) * 0.16 + (0, 0.42, 0), 0.095, 14
    )
    return model


def screen() -> Model:
    """A panel of one metre, with UVs."""
    model = Model(has_uvs=True)
    model.panel(Paint("screen", "#101010"), 1, 1)
    return model


def slab() -> Model:
    """A cube of one metre, to be scaled, which stands on the origin."""
    model = Model()
    model.box(IRON, (1, 1, 1), bevel=0.01)
    return model


def looking_glass() -> Model:
    """A disc two metres across, which faces +Z, in a frame that stands 3 cm proud."""
    model = Model()
    with model.at(turn=(90, 0, 0)):
        model.lathe(Paint("silver", "#202020", 0.1), [(1, 0), (0, 0)], 64)
        model.hoop(BRASS, 1.03, 0.04, 0.06, 64)
    return model


def tripod() -> Model:
    """A film camera, which looks along +Z from a height of 1.45 metres."""
    model, wood = Model(), Paint("wood", "#8a5a34", 0.5)
    for turn in (0, 120, 240):
        with model.at(turn=(0, turn, 0)):
            model.tube(wood, [(0, 0, 0.45), (0, 1.3, 0.04)], (0.012, 0.026), 8)
    model.box(IRON, (0.18, 0.26, 0.36), (0, 1.3, 0), 0.02)
    with model.at((0, 1.45, 0.18), (90, 0, 0)):
        model.lathe(BRASS, [(0.05, 0), (0.05, 0.1), (0.08, 0.18), (0.07, 0.18), (0, 0.1)], 16)
    for z in (-0.13, 0.11):
        with model.at((0, 1.67, z), (0, 0, 90)):
            model.lathe(IRON, [(0, -0.03), (0.12, -0.03), (0.12, 0.03), (0, 0.03)], 20)
    return model


def cloth() -> Model:
    """A flag of 1.5 by 1 metres, tied at x = 0, with vertices enough to wave."""
    model = Model(has_uvs=True)
    with model.at((0.75, 0, 0)):
        model.panel(Paint("cloth", "#ffffff", is_thin=True), 1.5, 1, 14)
    return model


MODELS = (ball, armillary, vase, pot, pawn, bishop, queen, board, knot, screen, slab)
MODELS += (stand, looking_glass, tripod, cloth)

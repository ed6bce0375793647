"""A Highland cow, made smooth and bare. Its coat is the scene's `scene.fur`."""

import numpy as np
from kit import Model, Paint, Point, bead, rounded

COAT, FORELOCK = Paint("coat", "#7c4c24"), Paint("forelock", "#98683c")
FACE, MUZZLE = Paint("face", "#744622"), Paint("muzzle", "#8c7468", rough=0.5)
HORN, DARK = Paint("horn", "#e4d4b0", rough=0.45), Paint("hoof", "#241c18", rough=0.4)


def cow() -> Model:
    """She faces +Z, with her head turned a little."""
    model = Model()

    def egg(paint: Paint, at: Point, radii: Point, turn: Point = (0, 0, 0), steps: int = 9) -> None:
        with model.at(at, turn, radii):
            model.lathe(paint, bead(1, 0, steps), 2 * steps - 2)

    barrel = [(0, -0.85), (0.34, -0.82), (0.38, -0.4), (0.43, 0), (0.4, 0.5), (0.26, 0.8), (0, 1)]
    with model.at((0, 0.88, 0), (90, 0, 0), (0.92, 1, 1)):
        model.lathe(COAT, rounded(barrel), 20)
    for side in -1, 1:
        for z, knee in (0.45, 0.02), (-0.58, -0.08):
            x = side * 0.22
            leg = [(x, 0.1, z), (x, 0.35, z + knee), (x, 0.6, z), (x * 0.8, 0.9, z)]
            model.tube(COAT, leg, (0.05, 0.06, 0.11, 0.15), 10)
            egg(DARK, (x, 0.05, z + 0.01), (0.07, 0.08, 0.085), steps=5)
    tail = [(0, 1.12, -0.74), (0, 1.05, -0.88), (0.02, 0.75, -0.92), (0.05, 0.45, -0.9)]
    model.tube(COAT, rounded(tail, 1), 0.025)
    with model.at((0.04, 1.1, 0.95), (0, 24, 0)):
        egg(FACE, (0, -0.05, 0.1), (0.16, 0.17, 0.27), (32, 0, 0))
        egg(FORELOCK, (0, 0.1, 0.06), (0.15, 0.09, 0.14))
        egg(MUZZLE, (0, -0.18, 0.3), (0.115, 0.085, 0.085), (20, 0, 0))
        for side in -1, 1:
            egg(DARK, (side * 0.048, -0.165, 0.372), (0.02, 0.014, 0.012), steps=5)
            egg(DARK, (side * 0.135, 0, 0.2), (0.024, 0.024, 0.024), steps=5)
            egg(FACE, (side * 0.24, 0.01, -0.01), (0.11, 0.05, 0.025), (0, 0, -side * 12), 6)
            horn = [(0.1, 0.11, 0), (0.36, 0.09, 0.03), (0.5, 0.2, 0.12), (0.5, 0.38, 0.14)]
            line = np.array(rounded(horn)) * (side, 1, 1)
            model.tube(HORN, line, 0.042 * np.linspace(1, 0.01, len(line)) ** 0.6, 8)
    return model


MODELS = (cow,)

"""Plants, and what stands in the grove, the lake and the sea."""

import numpy as np
from kit import Model, Paint, bead, rounded

LEAF = Paint("leaf", "#5f8a3c", 0.55, is_thin=True)
GRANITE = Paint("granite", "#8c9088")
LACQUER = Paint("lacquer", "#d8401e", 0.45)
TILE = Paint("tile", "#22262c", 0.5)
FLAME = Paint("flame", "#ffa850", glow=4.0)


def bamboo() -> Model:
    """A cane of twelve metres, with sprays of leaves."""
    model, cane = Model(), Paint("cane", "#7c9a52", 0.35)
    uniform, profile = model.random.uniform, []
    for y in np.arange(0, 12, 0.55):
        radius = 0.075 * (1 - (y / 12.5) ** 2)
        profile += [(radius * 1.16, y), (radius, y + 0.035), (radius, y + 0.515)]
    model.lathe(cane, profile, 7)
    for y in np.linspace(4, 12, 20):
        with model.at((0, y, 0), (uniform(55, 85), uniform(0, 360), 0)):
            model.tube(cane, [(0, 0, 0), (0, 1.3, 0)], (0.012, 0.003), 3)
            for along in np.linspace(0.4, 1.3, 11):
                with model.at((0, along, 0), (uniform(0, 60), uniform(-40, 40), uniform(-70, 70))):
                    model.leaf(LEAF, uniform(0.4, 0.65), 0.12, 0.3)
    return model


def grass() -> Model:
    """A tuft, half a metre high."""
    model = Model()
    uniform = model.random.uniform
    for _ in range(46):
        place = uniform(-0.3, 0.3), 0, uniform(-0.3, 0.3)
        with model.at(place, (uniform(0, 25), uniform(0, 360), 0)):
            model.leaf(LEAF, uniform(0.3, 0.75), 0.028, uniform(0.2, 0.8), 4)
    return model


def agave() -> Model:
    """A rosette of blades, one metre high."""
    model, blade = Model(), Paint("blade", "#5c8c78", 0.5, is_thin=True)
    for index in range(34):
        with model.at(turn=(5 + index * 1.7, index * 137.5, 0)):
            model.leaf(blade, 1.1 - index * 0.006, 0.12, 0.05 + index * 0.011, 6)
    return model


def rock() -> Model:
    """A boulder, about two metres across."""
    model = Model()
    model.lathe(GRANITE, bead(1, 0, 15), 22, lumps=0.075)
    return model


def ridge() -> Model:
    """A range of hills, two metres long and about one high, to be scaled."""
    model, x = Model(), np.linspace(-1, 1, 161)
    phases = model.random.uniform(0, 6, 7)
    peaks = sum(0.5**i * (1 - abs(np.sin(x * 2.1 * 1.9**i + p))) for i, p in enumerate(phases))
    crest = np.stack([x, (0.2 + 0.6 * peaks) * (1 - x * x), 0 * x], axis=1)
    model.sheet(GRANITE, np.array([crest * (1, 0, 0) + (0, 0, 1), crest]), np.array([0, 1.0, 1]))
    return model


def tree() -> Model:
    """Balls of leaves on a trunk, two metres high."""
    model = Model()
    model.lathe(Paint("trunk", "#80543c"), [(0.14, 0), (0.08, 0.3), (0.07, 1.2)], 8)
    for x, y, radius in ((0, 1.5, 0.6), (-0.45, 1.1, 0.42), (0.45, 1.15, 0.45)):
        with model.at((x, y, 0.1)):
            model.lathe(Paint("crown", "#4ca058"), bead(radius, 0), 14)
    return model


def gate() -> Model:
    """A torii, four metres high."""
    model = Model()
    for x in (-1.4, 1.4):
        with model.at((x, 0, 0), (0, 0, x * 1.6)):
            model.lathe(LACQUER, [(0.18, 0), (0.15, 3.7)], 16)
            model.lathe(TILE, [(0.22, -0.1), (0.21, 0.5), (0, 0.5)], 16)
    model.box(LACQUER, (3.9, 0.24, 0.13), (0, 2.8, 0), 0.01)
    model.box(LACQUER, (0.22, 0.7, 0.12), (0, 3, 0))
    x = np.linspace(-1, 1, 13)
    for paint, reach, y, half in ((LACQUER, 2.2, 3.6, 0.14), (TILE, 2.45, 3.82, 0.22)):
        spine = np.stack([x * reach, y + 0.05 * abs(x * reach) ** 2, 0 * x], axis=1)
        section = np.array([(0, 0, half), (0, 0.22, half), (0, 0.22, -half), (0, 0, -half)])
        for index in range(4):
            model.sheet(paint, spine + section[[index - 1, index], None])
    return model


def _roof(model: Model, paint: Paint, reach: float, height: float) -> None:
    across, up = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(0, 1, 5))
    out = reach * (1 - up * 0.97)
    y = height * up**1.8 + 0.2 * reach * abs(across) ** 3 * (1 - up) ** 2
    top = np.dstack([across * out, y, out])
    for turn in range(0, 360, 90):
        with model.at(turn=(0, turn, 0)):
            model.sheet(paint, top)
            model.sheet(paint, np.array([top[0] * 0.4 - (0, 0.1 * reach, 0), top[0]]))


def shrine_lamp() -> Model:
    """A stone lantern, with its flame at 1.15 metres."""
    model = Model()
    model.prism(
        GRANITE,
        [(0.28, 0), (0.28, 0.14), (0.13, 0.22), (0.1, 0.8), (0.26, 0.92), (0.26, 1), (0, 1)],
        6,
    )
    model.box(FLAME, (0.22, 0.3, 0.22), (0, 1, 0))
    for x, z in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        model.box(GRANITE, (0.08, 0.32, 0.08), (x * 0.13, 1, z * 0.13))
    with model.at((0, 1.3, 0)):
        _roof(model, GRANITE, 0.38, 0.3)
        model.lathe(GRANITE, bead(0.065, 0.32, 6), 10)
    return model


def pagoda() -> Model:
    """Five storeys with lit windows, 17 metres high."""
    model = Model()
    model.box(GRANITE, (9, 1, 9))
    for storey in range(5):
        with model.at((0, 1 + storey * 2.6, 0), scale=(1 - storey * 0.11, 1, 1 - storey * 0.11)):
            model.box(FLAME, (4, 1.4, 4), (0, 0.6, 0))
            model.box(LACQUER, (5, 0.7, 5))
            model.box(LACQUER, (4.3, 0.6, 4.3), (0, 1.9, 0))
            for x in (-2, -0.7, 0.7, 2):
                model.box(LACQUER, (0.4, 2, 4.2), (x, 0, 0))
            with model.at((0, 2, 0)):
                _roof(model, TILE, 4.6, 2.0)
    model.lathe(TILE, [(0.25, 15), (0.03, 19)], 6)
    return model


def lantern() -> Model:
    """A paper box on a wooden float."""
    model, wood = Model(), Paint("wood", "#4a2c1a")
    model.box(wood, (0.3, 0.03, 0.3))
    model.prism(Paint("paper", "#ffffff", is_thin=True), [(0.105, 0.03), (0.12, 0.32)])
    return model


def lily() -> Model:
    """A raft of round leaves."""
    model = Model()
    for index in range(9):
        turn, place = (0, index * 137.5, 0), (0.27 * index**0.5, 0.012 + index * 0.002, 0)
        with model.at(turn=turn), model.at(place, scale=model.random.uniform(0.13, 0.24)):
            model.lathe(Paint("pad", "#4c7058", 0.5), [(1, 0.08), (0.9, 0), (0, 0)], 14)
    return model


def lighthouse() -> Model:
    """A striped tower and its keeper's cottage."""
    model = Model()
    white, red = Paint("white", "#fff4e0"), Paint("red", "#e8503c")
    navy, lamp = Paint("navy", "#2c3c5c"), Paint("lamp", "#ffe08a", glow=1.5)
    for band in range(5):
        profile = [(1.15 - 0.09 * each, 1.1 * each) for each in (band, band + 1)]
        model.lathe(red if band % 2 else white, profile)
        with model.at(turn=(0, 20, 0)):
            model.box(navy, (0.24, 0.42, 0.2), (0, 1.1 * band + 0.35, 1.03 - 0.09 * band))
    model.lathe(navy, [(0.7, 5.3), (1.1, 5.55), (1.1, 5.68), (0, 5.68)])
    model.lathe(lamp, [(0.52, 5.68), (0.52, 6.6)])
    model.lathe(
        red, [(0, 6.6), (0.82, 6.6), *rounded([(0.7, 6.7), (0.5, 7.1), (0.05, 7.3)]), (0, 7.8)]
    )
    with model.at((0, 6.1, 0)):
        model.hoop(navy, 1.07, 0.05, 0.05, 24)
    for turn in range(0, 360, 36):
        with model.at(turn=(0, turn, 0)):
            model.tube(navy, [(1.04, 5.6, 0), (1.04, 6.1, 0)], 0.025, 4)
            model.tube(navy, [(0.53, 5.6, 0), (0.53, 6.6, 0)], 0.025, 4)
    with model.at((-2.2, 0, 0.4), (0, 12, 0)):
        model.box(white, (2.6, 1.7, 1.9), (0, -0.3, 0))
        model.box(white, (0.35, 1.2, 0.35), (-0.6, 1.5, 0))
        with model.at(scale=(1.3, 1, 1)):
            model.prism(red, [(0, 1.4), (1.2, 1.4), (1.2, 1.48), (0.1, 2.45), (0, 2.45)])
        for x, low in ((-0.8, 0.55), (0, 0), (0.8, 0.55)):
            model.box(navy, (0.4, 1.05 - low, 0.1), (x, low, 0.93))
    return model


def island() -> Model:
    """Cliffs under turf, whose top is at 2.2 metres, on a shelving bed of sand."""
    model = Model()
    cliff, turf = Paint("cliff", "#c09a80"), Paint("turf", "#8cc050")
    for x, z, radius, top in (
        (0, 0, 4.2, 2.2),
        (-4, 1.6, 2.2, 1.2),
        (4, 1.2, 1.7, 0.9),
        (7.4, -1, 0.8, 1.6),
    ):
        with model.at((x, top, z)):
            model.lathe(
                turf,
                rounded([(radius * 0.9, -0.3), (radius * 1.1, -0.2), (radius * 0.9, 0), (0, 0)]),
                20,
                0.03,
            )
            for turn in np.arange(0, 360, 95 / radius**0.9):
                size = model.random.uniform(0.55, 0.95) * radius**0.3
                with model.at(turn=(0, turn, 0)), model.at((radius - size * 0.8, 0, 0)):
                    high = -model.random.uniform(0.12, 0.4)
                    model.prism(
                        cliff,
                        [
                            (size * 1.25, -4),
                            (size * 0.85, high - 0.2),
                            (size * 0.6, high),
                            (0, high),
                        ],
                        5,
                    )
    sand = [(400, -7), (22, -6), (13, -2.2), (8, -0.7), (5.5, -0.15), (0, 0.3)]
    model.lathe(Paint("sand", "#f4e0b0"), sand, 32)
    return model


def cloud() -> Model:
    """A heap of balls."""
    model = Model()
    for x, radius in ((-2.6, 0.7), (-1.6, 1.15), (-0.2, 1.7), (1.3, 1.25), (2.4, 0.85), (3.2, 0.5)):
        with model.at((x, 0, 0)):
            model.lathe(
                Paint("cloud", "#ffffff", glow=0.3),
                [(0, 0), *bead(radius, radius * 0.38, 13)[5:]],
                18,
            )
    return model


def boat() -> Model:
    """A dinghy under sail, which heads along +X."""
    model, sail = Model(), Paint("sail", "#fff4e0", is_thin=True)
    with model.at(scale=(2.6, 1, 1)):
        model.lathe(
            Paint("hull", "#e8503c"),
            [(0, -0.2), (0.35, -0.1), (0.48, 0.15), (0.5, 0.35), (0, 0.3)],
            16,
        )
    model.tube(Paint("mast", "#2c3c5c"), [(0.2, 0, 0), (0.2, 3, 0)], 0.035)
    out, up = np.meshgrid(np.linspace(0, 1, 5), np.linspace(0, 1, 5))
    for reach, height in ((-1.4, 2.4), (1.05, 2.0)):
        belly = 0.25 * np.sin(np.pi * out) * (1 - up)
        model.sheet(sail, np.dstack([0.2 + reach * out * (1 - up), 0.55 + height * up, belly]))
    return model


def sea() -> Model:
    """A grid that is fine near the origin, and reaches 300 metres."""
    model, steps = Model(), np.linspace(-1, 1, 41)
    x, z = np.meshgrid(*[16 * steps + 284 * steps**9] * 2)
    model.sheet(Paint("sea", "#ffffff"), np.dstack([x, 0 * x, -z]))
    return model


MODELS = (bamboo, grass, agave, rock, gate, shrine_lamp, pagoda, lantern, lily, lighthouse)
MODELS += (ridge, tree, island, cloud, boat, sea)

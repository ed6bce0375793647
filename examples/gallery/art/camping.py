"""What stands round the camp fire."""

from kit import Model, Paint

BARK = Paint("bark", "#38322c", 0.9)
CHARRED = Paint("charred", "#1c1410", 0.9)
COAL = Paint("coal", "#ff5010", glow=1.5)


def firewood() -> Model:
    """Sticks that lean together over a bed of coals, most of a metre across."""
    model = Model()
    uniform = model.random.uniform
    for index in range(7):
        with model.at(turn=(0, index * 51 + uniform(-12, 12), 0)):
            top = uniform(-0.04, 0.04), uniform(0.26, 0.4), 0.03
            model.tube(CHARRED, [(0, 0, 0.45), top], (0.05, 0.03), 7)
    for _ in range(24):
        with model.at((uniform(-0.25, 0.25), 0, uniform(-0.25, 0.25)), (0, uniform(0, 360), 0)):
            model.tube(COAL, [(0, 0.01, 0), (0.07, 0.02, 0)], (0.025, 0.02), 5)
    return model


def log() -> Model:
    """A seat, two metres long."""
    model = Model()
    with model.at((1, 0.17, 0), (0, 0, 90)):
        sides = [(model.random.uniform(0.16, 0.2), along / 5) for along in range(11)]
        model.lathe(BARK, [(0, 0), *sides, (0, 2)], 9)
        model.tube(BARK, [(0.1, 0.7, 0), (0.34, 0.8, 0.1)], (0.06, 0.04), 6)
    return model


MODELS = firewood, log

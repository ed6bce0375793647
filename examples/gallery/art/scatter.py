"""Where the many copies stand: the rows of each table, the first of which is its heading."""

import numpy as np

Rows = list[tuple[float | str, ...]]
POSE = ("position.x", "position.z", "rotation.x", "rotation.y", "scale")


def _beside_path(
    seed: int, count: int, gap: float, width: float, far: float
) -> list[tuple[float, float]]:
    """Places on both sides of the grove's path, which are densest near it and the camera."""
    random = np.random.RandomState(seed)
    x = random.choice((-1, 1), count) * (gap + width * random.random_sample(count) ** 1.5)
    return list(zip(x, 7 - far * random.random_sample(count) ** 1.3, strict=True))


def canes() -> Rows:
    """The bamboo."""
    uniform = np.random.RandomState(1).uniform
    places = _beside_path(5, 210, 2.3, 13, 44)
    return [POSE, *((x, z, uniform(0, 6), uniform(0, 360), uniform(0.75, 1.3)) for x, z in places)]


def tufts() -> Rows:
    """The grass under it."""
    uniform = np.random.RandomState(2).uniform
    places = _beside_path(6, 380, 1.15, 6, 22)
    return [POSE, *((x, z, 0, uniform(0, 360), uniform(0.6, 1.25)) for x, z in places)]


def lanterns() -> Rows:
    """A thousand, in a stream that winds away to the pagoda."""
    random = np.random.RandomState(4)
    heading = ("position.x", "position.z", "rotation.y", "flame")
    places, rows = np.empty((0, 2)), []
    while len(rows) < 1000:
        away = 62 * random.random_sample() ** 0.95
        place = (
            3.2 * np.sin(away / 6.5 - 0.3) + 0.1 * away + random.normal() * (1.9 + 0.13 * away),
            4 - away,
        )
        if np.all(np.linalg.norm(places - place, axis=1) > 0.8):
            places = np.vstack([places, place])
            flame = random.choice(
                ("#ff9c40", "#ffb860", "#ff7830", "#ff4830"), p=(0.4, 0.3, 0.2, 0.1)
            )
            rows.append((*place, random.randint(90), str(flame)))
    return [heading, *rows]


def lilies() -> Rows:
    """Rafts of leaves, for the lanterns to light."""
    uniform = np.random.RandomState(9).uniform
    places = [(uniform(-1, 1) * (8 - z) * 0.6, z) for z in uniform(-14, 4, 44)]
    return [POSE, *((x, z, 0, uniform(0, 360), uniform(0.7, 1.1)) for x, z in places)]


TABLES = (canes, tufts, lanterns, lilies)

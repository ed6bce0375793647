"""Grows three trees. The spruce and the oak have sprigs on cards, and the birch has real leaves."""

import io
from collections.abc import Callable, Iterator

import numpy as np
from kit import Model, Paint, unit
from PIL import Image, ImageDraw

UP = np.array([0.0, 1.0, 0.0])
GOLDEN = 2.39996  # radians from each shoot to the next
SIDE = 128  # of a sprig's picture

Stroke = tuple[np.ndarray, tuple[int, ...]]  # a polygon in the unit square, and its colour


def spruce() -> Model:
    """14 m tall, with whorls of boughs that droop and then lift."""
    tree, height = Model(has_uvs=True), 14.0
    bark = Paint("bark", "#5c4636", rough=1)
    needles = Paint("needles", "#ffffff", rough=1, picture=_picture(_spray(tree.random)))
    rise = np.array([-0.5, 0.15, 0.7, 3, 7, 11, height])
    tree.tube(bark, rise[:, None] * UP, [0.4, 0.29, 0.22, 0.19, 0.13, 0.06, 0.01], 8)

    def reach(y: np.ndarray | float) -> np.ndarray:
        return 0.2 + 2.9 * np.clip((height - y) / (height - 2.6), 0, 1) ** 0.9

    for number, share in enumerate(np.linspace(0, 1, 120)):
        y = 2.3 + (height - 2.6) * share**0.85
        length = float(reach(y)) * tree.random.uniform(0.72, 1.08)
        out = _level(number * GOLDEN + tree.random.uniform(-0.3, 0.3))
        t, lift = np.linspace(0, 1, 4)[:, None], -0.55 + 1.1 * share**2
        bough = y * UP + length * (t * out + (lift * t + 0.26 * t**3) * UP)
        if length > 1.5:
            tree.tube(bark, bough[:3], [0.035, 0.025, 0.01], 3)
        side, face = np.cross(UP, out), unit(out + 1.1 * UP)
        width = 0.3 + 0.24 * length
        for hand in (-1, 1):  # two halves, which hang like a roof
            edge = bough[[0, 2, 3]] + (hand * side - 0.5 * UP) * width
            _card(tree, needles, bough[[0, 2, 3]], edge, unit(face + 0.3 * hand * side), half=True)
            if length > 1.2:
                start = bough[1] + tree.random.uniform(0, 1) * (bough[2] - bough[1])
                way = unit(out + 0.8 * hand * side - 0.55 * UP) * length * 0.5
                across = unit(np.cross(way, UP) + 0.7 * hand * UP) * length * 0.19
                ends = np.array([start, start + way])
                _card(tree, needles, ends - across, ends + across, unit(face + 0.5 * hand * side))
    for turn in (0, 1.6):
        ends, across = np.outer([height - 1.0, height + 0.5], UP), _level(turn) * 0.3
        _card(tree, needles, ends - across, ends + across, UP)
    tree.shade = lambda p: _shade(np.hypot(p[:, 0], p[:, 2]) / reach(p[:, 1]), p, 2.0)
    return tree


def oak() -> Model:
    """11 m tall and as wide, on crooked limbs."""
    tree, middle, span = Model(has_uvs=True), np.array([0, 6.6, 0]), np.array([5.2, 4.2, 5.2])
    bark = Paint("bark", "#65523f", rough=1)
    leaves = Paint("leaves", "#ffffff", rough=1, picture=_picture(_sprig(tree.random)))
    trunk = np.array([[0, -0.5, 0], [0, 0.15, 0], [0, 0.8, 0], [0.1, 2.6, 0], [-0.1, 4.4, 0.1]])
    trunk = np.vstack([trunk, [[0.15, 6, -0.1], [0, 7.6, 0]]])
    tree.tube(bark, trunk, [0.8, 0.56, 0.42, 0.37, 0.27, 0.16, 0.05], 9)
    for number, share in enumerate(np.linspace(0, 1, 10)):
        way = unit(_level(number * GOLDEN) * (1.2 - share**2) + UP * (0.25 + 0.7 * share))
        start = _along(trunk[3:], 0.85 * share)
        for twig in _limb(tree, bark, start, way, 4.3 - 0.9 * share, 0.2 - 0.11 * share, 1):
            for _ in range(14):
                spot = _along(twig, tree.random.uniform(0.45, 1))
                out = unit(tree.random.normal(size=3) + 0.9 * unit(spot - middle))
                across = unit(np.cross(out, UP + 0.7 * tree.random.normal(size=3))) * 0.62
                ends = np.array([spot, spot + 1.3 * out])
                face = unit(unit((spot - middle) / span) + 0.6 * out + 0.55 * UP)
                _card(tree, leaves, ends - across, ends + across, face)
    tree.shade = lambda p: _shade(np.linalg.norm((p - middle) / span, axis=1), p, 2.6)
    return tree


def birch() -> Model:
    """10 m tall, slender and white, in its autumn gold."""
    tree, middle, span = Model(), np.array([0, 6.4, 0]), np.array([2.4, 4.2, 2.4])
    bark, scar = Paint("bark", "#e6e1d3", rough=0.9), Paint("scar", "#3b332d", rough=1)
    leaves = [Paint(f"leaves {n}", c, is_thin=True) for n, c in enumerate(("#e0c040", "#b4b83c"))]
    y = np.array([-0.4, 0.3, 1.5, 3, 4.5, 6, 7.5, 9.4])
    trunk = np.stack([0.13 * np.sin(0.8 * y), y, 0.1 * np.sin(0.5 * y)], axis=1)
    radii = np.interp(y, [-0.4, 0.3, 9.4], [0.24, 0.15, 0.02])
    tree.tube(bark, trunk, radii, 7)
    for share in np.linspace(0.08, 0.6, 13) + tree.random.uniform(-0.015, 0.015, 13):
        spot, radius = _along(trunk, share), float(_along(radii, share))
        spot = spot + _level(tree.random.uniform(0, 7)) * radius * 0.2
        tree.tube(scar, spot + np.outer([0, tree.random.uniform(0.04, 0.12)], UP), radius * 0.92, 5)
    for number, share in enumerate(np.linspace(0, 1, 22)):
        way = unit(_level(number * GOLDEN) + UP * (0.55 + share))
        start = _along(trunk, 0.43 + 0.55 * share)
        for twig in _limb(tree, scar, start, way, 2.9 - 1.4 * share, 0.035, 0):
            for _ in range(int(150 - 70 * share)):
                spot = _along(twig, tree.random.uniform(0.3, 1)) + tree.random.normal(size=3) * 0.24
                spot -= UP * tree.random.exponential(0.3)
                down = unit(tree.random.normal(size=3) * 0.6 - 0.7 * UP)
                face = unit((spot - middle) / span + 0.6 * UP + 0.4 * tree.random.normal(size=3))
                across = unit(np.cross(down, face)) * 0.095
                rim = spot + np.array([-0.09 * down, across, 0.2 * down, -across])
                paint = leaves[tree.random.randint(3) // 2]
                _faces(tree, paint, rim[[[0, 1, 2], [0, 2, 3]]], face, np.zeros(2))
    return tree


def _level(angle: float) -> np.ndarray:
    return np.array([np.sin(angle), 0, np.cos(angle)])


def _along(line: np.ndarray, share: float) -> np.ndarray:
    step = min(int(place := share * (len(line) - 1)), len(line) - 2)
    return line[step] + (line[step + 1] - line[step]) * (place - step)


def _limb(
    tree: Model,
    bark: Paint,
    start: np.ndarray,
    way: np.ndarray,
    length: float,
    radius: float,
    forks: int,
) -> Iterator[np.ndarray]:
    """Grows a limb that wanders and forks, and gives the lines that bear leaves."""
    steps = unit(way + np.cumsum(tree.random.normal(size=(4, 3)) * 0.15, axis=0))
    line = start + np.vstack([np.zeros(3), np.cumsum(steps, axis=0)]) * length / 4
    tree.tube(bark, line, radius * np.linspace(1, 0.2, 5), 3 + 3 * forks)
    yield line[2 * forks :]
    for number, share in enumerate(np.linspace(0.35, 0.9, 5 * forks)):
        aside = unit(np.cross(way, UP)) * (-1) ** number + 0.5 * tree.random.normal(size=3)
        shoot, thick = unit(0.6 * way + aside + 0.25 * UP), radius * (0.62 - 0.4 * share)
        yield from _limb(tree, bark, _along(line, share), shoot, length * 0.45, thick, forks - 1)


def _card(
    tree: Model,
    paint: Paint,
    left: np.ndarray,
    right: np.ndarray,
    normal: np.ndarray,
    half: bool = False,
) -> None:
    """A strip between two lines. Both its faces have one normal, so the crown is lit as a mass."""
    v = 1 - np.linalg.norm(left - left[0], axis=1) / np.linalg.norm(left[-1] - left[0])
    a, b = (np.column_stack([line, 0 * v + u, v]) for line, u in ((left, half / 2), (right, 1)))
    front = np.stack([a[:-1], b[:-1], b[1:], a[:-1], b[1:], a[1:]], axis=1).reshape(-1, 3, 5)
    both = np.concatenate([front, front[:, ::-1]])
    _faces(tree, paint, both[..., :3], normal, both[..., 3:])


def _faces(
    tree: Model, paint: Paint, corners: np.ndarray, normal: np.ndarray, uvs: np.ndarray
) -> None:
    rows = np.zeros((len(corners), 3, 8))
    rows[..., :3], rows[..., 3:6], rows[..., 6:] = corners, normal, uvs
    tree.triangles.setdefault(paint, []).append(rows)


def _shade(outness: np.ndarray, points: np.ndarray, crown: float) -> np.ndarray:
    """Dark deep in the crown, and sunny at its tips. The bare trunk below it is left alone."""
    light = np.clip(outness, 0, 1)[:, None] ** 1.5
    color = np.array([0.36, 0.42, 0.44]) * (1 - light) + np.array([1, 1, 0.85]) * light
    return color + (1 - color) * np.clip((crown - points[:, 1:2]) / crown, 0, 1)


def _blade(start: np.ndarray, angle: float, length: float, edge: Callable) -> np.ndarray:
    """An outline, whose half width at each share of its length is given."""
    t, way = np.linspace(0, 1, 25)[:, None], np.array([np.sin(angle), np.cos(angle)])
    spine, half = start + t * way * length, edge(t) * length * np.array([way[1], -way[0]])
    return np.vstack([spine + half, (spine - half)[::-1]])


def _spray(random: np.random.RandomState) -> Iterator[Stroke]:
    """A spruce's: shoots off a stem, and needles off those."""
    shoots = [(np.array([0.5, 0.02]), 0.0, 0.94)]
    for y in np.linspace(0.06, 0.8, 10):
        length = 0.56 * min(1.08 - y, 0.45 + 2 * y)
        shoots += [
            (np.array([0.5, y]), hand * random.uniform(0.75, 0.95), length) for hand in (-1, 1)
        ]
    for start, angle, length in shoots:
        yield _blade(start, angle, length, lambda t, n=length: 0.02 / n * (1 - t**4)), (48, 78, 44)
        for t in np.arange(0, length, 0.014):
            spot = start + t * np.array([np.sin(angle), np.cos(angle)])
            fresh = (t / length) ** 2 * random.uniform(0.5, 1) + random.uniform(0, 0.2)
            color = int(54 + 52 * fresh), int(92 + 50 * fresh), int(54 + 14 * fresh)
            for hand in (-1, 1):
                yield _blade(spot, angle + hand * 0.7, 0.05, lambda t: 0.16 * (1 - t)), color


def _sprig(random: np.random.RandomState) -> Iterator[Stroke]:
    """An oak's: lobed leaves on three twigs."""

    def lobed(t: np.ndarray) -> np.ndarray:
        return 0.3 * np.sin(np.pi * t**1.3).clip(0) ** 0.7 * (1 + 0.22 * np.sin(26 * t))

    for y, angle, length in ((0.12, -0.55, 0.52), (0.16, 0.55, 0.5), (0.02, 0.0, 0.76)):
        start = np.array([0.5, y])
        yield _blade(start, angle, length, lambda t: 0.014 * (1.2 - t)), (84, 70, 44)
        for number, t in enumerate(np.linspace(0.3, 1, int(22 * length))):
            spot = start + t * length * np.array([np.sin(angle), np.cos(angle)])
            turn = angle + (-1) ** number * (1.25 - t**3) + random.uniform(-0.2, 0.2)
            fresh = random.uniform(0, 1)
            color = int(78 + 50 * fresh), int(118 + 44 * fresh), int(42 + 16 * fresh)
            yield _blade(spot, turn, random.uniform(0.13, 0.18), lobed), color


def _picture(strokes: Iterator[Stroke]) -> bytes:
    """The holes have a leaf's colour, which filtering would else darken the edges with."""
    drawn, big = list(strokes), 4 * SIDE
    color, cover = Image.new("RGB", (big, big), drawn[-1][1]), Image.new("L", (big, big))
    for outline, fill in drawn:
        corners = ((outline * (1, -1) + (0, 1)) * big).ravel().tolist()
        ImageDraw.Draw(color).polygon(corners, fill)
        ImageDraw.Draw(cover).polygon(corners, 255)
    (small := color.reduce(4)).putalpha(cover.reduce(4))
    small.save(file := io.BytesIO(), "PNG", optimize=True)
    return file.getvalue()


MODELS = spruce, oak, birch

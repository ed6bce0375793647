"""Levels of detail and continuous detail, in a field of boulders, by the meter."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from _measure import Scorecard

from wirework.compiler import load_game
from wirework.runtime.render import Renderer
from wirework.runtime.render.meter import measure

COUNT, SIDE = 200, 24  # boulders, and the squares along each of the six sides of one
SIZE = 640, 360
STRIDE = np.float32(np.outer((0, 0, 0.3, 0), (0, 0, 0, 1)))  # what a frame takes off a pose

SCENE = """kind = "scene"
[nodes.camera]
type = "scene.camera"
position = [0, 3, 0]
look_at = [0, 0, -20]
[nodes.sun]
type = "scene.sun"
direction = [-0.5, -0.7, -0.3]
[nodes.sky]
type = "scene.ambient"
intensity = 0.3
[nodes.boulders]
type = "boulder.scene.toml"
table = "boulders.csv"
"""


def _boulder() -> str:
    """An OBJ file: a cube, blown up into a ball, and dented by waves of many lengths."""
    u, v = np.indices((SIDE + 1, SIDE + 1)).reshape(2, -1) * 2 / SIDE - 1
    faces = [np.roll([u * way, v, 0 * u + way], axis, 0).T for axis in range(3) for way in (1, -1)]
    points, index = np.unique(np.concatenate(faces).round(9) + 0.0, axis=0, return_inverse=True)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    random, grid = np.random.RandomState(1), index.reshape(6, SIDE + 1, SIDE + 1) + 1
    waves = (np.sin(points @ random.normal(size=3) * n + n) / n for n in (1, 2, 2, 3, 4, 6, 8, 12))
    points *= 1 + 0.14 * sum(waves, np.zeros(len(points)))[:, None]
    quads = np.stack([grid[:, :-1, :-1], grid[:, 1:, :-1], grid[:, 1:, 1:], grid[:, :-1, 1:]], -1)
    lines = ["s 1", *("v {:.5f} {:.5f} {:.5f}".format(*each) for each in points)]
    return "\n".join([*lines, *("f {} {} {} {}".format(*each) for each in quads.reshape(-1, 4))])


def _project(folder: Path, settings: str) -> Path:
    random = np.random.RandomState(0)
    far = 6 + 90 * np.sqrt(random.rand(COUNT)) * random.rand(COUNT) ** 0.3
    rows = zip(far * random.uniform(-0.8, 0.8, COUNT), -far, 360 * random.rand(COUNT), strict=True)
    folder.mkdir()
    for name, text in {
        "wirework.toml": 'scene = "field.scene.toml"',
        "field.scene.toml": SCENE,
        "boulder.scene.toml": 'kind = "scene"\n[nodes.it]\ntype = "scene.object"\nmodel = "it.obj"',
        "boulders.csv": "position.x,position.z,rotation.y\n"
        + "".join("{:.2f},{:.2f},{:.0f}\n".format(*each) for each in rows),
        "it.obj": _boulder(),
        "it.obj.import.toml": settings,
    }.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def _metered(card: Scorecard, folder: Path, node: str) -> None:
    """In the stock forward pipeline, with its shadows, on a short walk."""
    game = load_game(folder)
    view = game.view()
    assert view.camera
    lens, pose = view.camera
    walk = [replace(view, camera=(lens, pose - n * STRIDE), time=n / 30) for n in range(6)]
    with Renderer(game.settings.pipeline(), game.folder, SIZE) as renderer:
        (reading,) = measure(renderer, walk, f"visibility/{node}", moving=True)
    triangles = f"{reading.triangles:,.0f} of {reading.plain_triangles:,.0f} triangles"
    card.note(
        f"{COUNT} boulders, detail.{node}: efficiency",
        reading.efficiency,
        f"loss {reading.loss:.2%}, {triangles}, own {reading.own_seconds * 1e3:.1f} ms",
    )


def levels(card: Scorecard, folder: Path) -> None:
    """Five that are generated."""
    _metered(card, _project(folder / "field", "levels = 5"), "levels")


def continuous(card: Scorecard, folder: Path) -> None:
    """So many objects share their meshes."""
    _metered(card, _project(folder / "field", "continuous_detail = true"), "continuous")


PARTS = (levels, continuous)

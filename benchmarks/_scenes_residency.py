"""A drive down a street of hoardings that take four times the memory budget."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import moderngl
import numpy as np
from _measure import Scorecard
from PIL import Image

from wirework.compiler import load_game
from wirework.runtime.render import Renderer
from wirework.runtime.world import View

COUNT, SIDE, GAP = 96, 1024, 12.0  # hoardings, the pixels along one, and the metres between two
BUDGET = COUNT * SIDE * SIDE * 4 * 4 / 3 / 4  # a quarter of their textures, with mip levels
FRAMES, STOPS, SIZE = 360, 6, (320, 180)

PIPELINE = f"""kind = "render"
[nodes.budget]
type = "residency.budget"
megabytes = {BUDGET / 2**20}
prefetch = 90.0
[nodes.stock]
type = "wirework:forward.graph.toml"
[outputs]
screen = {{ from = "stock" }}
objects = {{ from = "budget" }}
"""
SCENE = """kind = "scene"
[nodes.camera]
type = "scene.camera"
position = [0, 2, 8]
look_at = [0, 2, -20]
far = 50.0
[nodes.sun]
type = "scene.sun"
direction = [-0.3, -0.7, -0.5]
[nodes.sky]
type = "scene.ambient"
intensity = 0.3
"""
BOARD = "v -2 0 0\nv 2 0 0\nv 2 4 0\nv -2 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


def _project(folder: Path) -> Path:
    random, scene = np.random.RandomState(0), SCENE
    folder.mkdir()
    for n in range(COUNT):
        art = Image.fromarray(random.randint(0, 256, (12, 12, 3), np.uint8))
        art.resize((SIDE, SIDE), Image.Resampling.BICUBIC).save(folder / f"{n}.jpg")
        (folder / f"{n}.mtl").write_text(f"newmtl art\nKd 1 1 1\nmap_Kd {n}.jpg\n", "utf-8")
        (folder / f"{n}.obj").write_text(f"mtllib {n}.mtl\nusemtl art\n{BOARD}", "utf-8")
        scene += f'[nodes.board_{n}]\ntype = "scene.object"\nmodel = "{n}.obj"\n'
        scene += f"position = [{3 - 6 * (n % 2)}, 0, {-GAP * n}]\n"
    settings = 'scene = "street.scene.toml"\npipeline = "frame.graph.toml"'
    texts = {"wirework.toml": settings, "street.scene.toml": scene, "frame.graph.toml": PIPELINE}
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@contextmanager
def _witness() -> Iterator[list[float]]:
    """What the living sRGB textures and static buffers take, after each is made."""
    made: list[tuple[Any, float]] = []
    totals, texture, buffer = [0.0], moderngl.Context.texture, moderngl.Context.buffer

    def note(thing: Any, size: float) -> Any:
        made[:] = [each for each in made if not isinstance(each[0].mglo, moderngl.InvalidObject)]
        made.append((thing, size))
        totals.append(sum(size for _, size in made))
        return thing

    def new_texture(*given: Any, **named: Any) -> Any:
        new = texture(*given, **named)
        return note(new, new.width * new.height * 16 / 3 * bool(named.get("internal_format")))

    def new_buffer(*given: Any, **named: Any) -> Any:
        new = buffer(*given, **named)
        return note(new, 0 if new.dynamic else new.size)

    with mock.patch.multiple(moderngl.Context, texture=new_texture, buffer=new_buffer):
        yield totals


def _drive(renderer: Renderer, views: list[View]) -> tuple[list[float], list[Any], int]:
    """Each frame's CPU time, the settled pictures at some stops, and the frames with a box."""
    seconds, pictures, short = [], [], 0
    for number, view in enumerate(views):
        began, due = time.process_time(), time.perf_counter() + 1 / 60
        renderer.draw(view)
        renderer.read()
        time.sleep(max(0.0, due - time.perf_counter()))
        seconds.append(time.process_time() - began)
        files = renderer.residency.files if renderer.residency else ()
        absent = (view.models[each.path][0] for each in files if each.state != "resident")
        assert view.camera
        lens, pose = view.camera
        short += any(0 < pose[2, 3] - each[2, 3] < lens.far for each in absent)
        if number % (FRAMES // STOPS) == 0:
            while renderer.is_loading:
                renderer.draw(view)
            pictures.append(renderer.read())
    return seconds, pictures, short


def street(card: Scorecard, folder: Path) -> None:
    """In the stock forward pipeline, with its shadows, beside the same with no budget."""
    game = load_game(_project(folder / "street"))
    view = game.view()
    assert view.camera
    lens, pose = view.camera
    stride = np.float32(np.outer((0, 0, GAP * (COUNT - 4) / FRAMES, 0), (0, 0, 0, 1)))
    views = [replace(view, camera=(lens, pose - n * stride)) for n in range(FRAMES)]
    results = []
    for has_budget in (True, False):
        pipeline: Any = game.settings.pipeline()
        pipeline.STREAMS = has_budget
        with _witness() as totals, Renderer(pipeline, game.folder, SIZE, quality="low") as renderer:
            renderer.loads_in_background = True
            results.append((*_drive(renderer, views), max(totals)))
    (seconds, pictures, short, peak), (plain_seconds, plain, _, whole) = results
    sizes = f"{peak / 2**20:.0f} of {BUDGET / 2**20:.0f} MiB; with none, {whole / 2**20:.0f}"
    card.add("A level of 4x the budget: peak memory / budget", peak / BUDGET, "<=", 1, sizes)
    differing = sum(int((a != b).sum()) for a, b in zip(pictures, plain, strict=True))
    card.add("Settled values that differ", differing, "<=", 0, f"at {STOPS} stops")
    own, other = (1e3 * np.mean(each[1:]) for each in (seconds, plain_seconds))
    card.note(
        "A frame's CPU time, with decoding / with no budget",
        own / other,
        f"{own:.1f} and {other:.1f} ms; the first, {seconds[0]:.2f} and {plain_seconds[0]:.2f} s; "
        f"a placeholder in sight in {short} of {FRAMES} frames",
    )


PARTS = (street,)

"""Run these with `wirework test .`. They draw the program's own frames, with no window."""

import importlib
import shutil
import sys
import time
from pathlib import Path

import moderngl
import numpy as np
import pytest

from wirework.cli import main as wirework_command
from wirework.runtime.hosting import Runner

PROJECT = Path(__file__).parents[1]
SIZE = 160, 90


@pytest.fixture(scope="module")
def program():
    """`main.py`, imported as Python would run it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(PROJECT)
        yield importlib.import_module("main")
    for name in ("main", "stones", "compiled", "compiled.post"):
        del sys.modules[name]


@pytest.fixture(scope="module")
def ctx():
    settings = {"backend": "egl"} if sys.platform == "linux" else {}
    ctx = moderngl.create_context(standalone=True, **settings)
    yield ctx
    ctx.release()


@pytest.fixture
def app(program, ctx):
    app = program.App(ctx, SIZE)
    yield app
    app.post.close()


def picture(app, size=SIZE):
    screen = app.stones.ctx.simple_framebuffer(size)
    app.draw(screen, seconds=1.0)
    return np.frombuffer(screen.read(), np.uint8).reshape(*size[::-1], 3).astype(float)


def raw_light(app):
    return np.frombuffer(app.stones.color.read(), np.float16).reshape(*SIZE[::-1], 4)[..., :3]


def test_the_compiled_module_is_up_to_date():
    graph, folder = PROJECT / "graphs/post.graph.toml", PROJECT / "compiled"
    assert wirework_command(["compile", str(graph), "-o", str(folder), "--check"]) == 0


def test_lamps_light_up_the_dark_beside_them(app):
    app.mist = 0.0
    shown, light = picture(app).max(axis=2), raw_light(app).max(axis=2)
    is_beside = np.roll(light > 4, 2, axis=1) & (light < 0.1)
    assert is_beside.any()
    assert shown[is_beside].min() > 100  # with no bloom, light of 0.1 is shown as about 90


def test_thick_mist_gives_the_far_ground_one_colour_and_spares_what_stands_above_it(app):
    app.mist = 0.0
    clear = picture(app)
    app.mist = 1.0
    misty = picture(app)
    depth = np.frombuffer(app.stones.depth.read(), np.float32).reshape(SIZE[::-1])
    rows = np.arange(SIZE[1])[:, None]
    far_ground, tops = (depth > 0.985) & (rows < 58), (depth < 0.96) & (rows > 66)
    red, _, blue = np.median(misty[far_ground], axis=0)
    assert blue > 2 * red and blue > 1.5 * np.median(clear[far_ground][:, 2])
    assert np.median(np.abs(misty - clear)[tops]) < 3


def test_the_graph_leaves_the_programs_next_frame_alone(app):
    app.stones.draw(seconds=1.0)
    before = raw_light(app)
    picture(app)
    app.stones.draw(seconds=1.0)
    assert before.max() > 1 and (raw_light(app) == before).all()


def test_it_follows_the_windows_size(app):
    small, large = picture(app), picture(app, (320, 180))
    halved = large.reshape(90, 2, 160, 2, 3).mean(axis=(1, 3))
    assert np.median(np.abs(halved - small)) < 3 < small.std()
    assert app.stones.ctx.error == "GL_NO_ERROR"


def test_saving_the_graph_changes_the_running_program(program, app, tmp_path, monkeypatch):
    copy = shutil.copytree(PROJECT, tmp_path / "copy", ignore=shutil.ignore_patterns("build", ".*"))
    monkeypatch.setattr(program, "HERE", copy)
    graph, deadline = copy / "graphs/post.graph.toml", time.monotonic() + 60
    with Runner() as runner:
        app.reload_on_save(runner)
        bright = picture(app).mean()
        graph.write_text(
            graph.read_text("utf-8").replace("exposure = 1.5", "exposure = 0.1"), "utf-8"
        )
        while picture(app).mean() > bright / 2:
            assert time.monotonic() < deadline
            runner.advance(0.05)
            time.sleep(0.05)

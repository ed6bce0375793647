"""What a 720p video costs the main thread, played in real time as a window plays it."""

import contextlib
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
from _measure import Scorecard

from wirework.compiler import load_game
from wirework.runtime.render import Renderer
from wirework.runtime.render.video import textures

WIDTH, HEIGHT, RATE, SECONDS = 1280, 720, 30, 3
WINDOW = 320, 180  # small, so that a software renderer's filling leaves the decoder a core

CARD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
SCENE = """kind = "scene"
nodes.camera = { type = "scene.camera", position = [0, 0, 3] }
nodes.card = { type = "scene.object", model = "card.obj", children = ["film"] }
nodes.film = { type = "scene.video", file = "film.mp4", loop = true }
"""


def _write_film(path: Path) -> None:
    """Blotches that drift, in H.264 with B-frames."""
    blotches = np.random.default_rng(1).integers(0, 255, (HEIGHT // 16, WIDTH // 16, 3), np.uint8)
    whole = av.VideoFrame.from_ndarray(blotches).to_ndarray(width=WIDTH, height=HEIGHT)
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", RATE, {"preset": "veryfast"})
        stream.width, stream.height = WIDTH, HEIGHT
        for number in range(RATE * SECONDS):
            moved: Any = np.roll(whole, 5 * number, axis=1)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(moved)))
        file.mux(stream.encode())


@contextlib.contextmanager
def _timing(owner: Any, method: str) -> Iterator[list[float]]:
    """The seconds on the clock that each call takes."""
    real, spans = getattr(owner, method), list[float]()

    def timed(*given: Any) -> None:
        began = time.perf_counter()
        real(*given)
        spans.append(time.perf_counter() - began)

    setattr(owner, method, timed)
    try:
        yield spans
    finally:
        setattr(owner, method, real)


def video(card: Scorecard, folder: Path) -> None:
    """Two rounds of a loop, after a second in which the shaders compile."""
    (folder / "wirework.toml").write_text('name = "film"\nscene = "main.scene.toml"', "utf-8")
    (folder / "main.scene.toml").write_text(SCENE, "utf-8")
    (folder / "card.obj").write_text(CARD, "utf-8")
    _write_film(folder / "film.mp4")
    game = load_game(folder)
    with Renderer(game.settings.pipeline(), folder, WINDOW, quality="low") as renderer:
        renderer.loads_in_background = True

        def play(seconds: float) -> float:
            """The share of its frames that had no new picture in time."""
            late, ticks = 0, game.clock.ticks(seconds)
            for _ in range(ticks):
                due = time.perf_counter() + 1 / game.clock.rate
                game.step()
                renderer.draw(game.view())
                late += renderer.is_loading
                time.sleep(max(due - time.perf_counter(), 0))
            return late / ticks

        play(1)
        with (
            _timing(textures.Video, "follow") as taking,
            _timing(textures.VideoTexture, "write") as writing,
        ):
            late = play(2 * SECONDS)
        worst = f"at worst {1e3 * max(taking):.2f}"
        card.note(
            "taking a 720p picture from the queue, ms", 1e3 * statistics.median(taking), worst
        )
        uploads = statistics.median(sorted(writing)[-RATE * SECONDS * 2 :])
        card.note("  uploading it, with its mip levels, ms", 1e3 * uploads, renderer.device.name)
        card.note("  frames whose picture came late, %", 100 * late, f"{RATE} Hz, in a loop")


PARTS = (video,)

"""The child's side of `sights.py`: draws a frame as the studio wishes, and says what it saw."""

import math
import mmap
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.render import Renderer
from ...runtime.render.capabilities import QUALITIES
from ...runtime.render.inspecting import DEPTH, Capture, Sight, inspect
from ...runtime.world import View
from . import pixels
from .sights import Shot, Wish, as_floats

PERIOD = 0.25  # between looks at a playing game, at least
SHARE = 0.1  # of a playing game's time that looking may take, at most
MAX_ODDITIES = 50


class Probe:
    """A paused game is looked at whenever it is drawn, and a playing one now and then."""

    def __init__(self) -> None:
        self.wish = Wish()
        self._seen: tuple[Wish, Sight] | None = None
        self._due = 0.0

    def ask(self, wish: Wish) -> None:
        """Has the next frame answer."""
        self.wish, self._due = wish, 0.0

    def draw(
        self, renderer: Renderer, view: View, *, is_playing: bool, preferred: object = "high"
    ) -> None:
        """At the lower of the wish's quality and the game's. Raises what the pipeline does."""
        wish, self._seen = self.wish, None
        renderer.timed = wish.timed
        renderer.quality = next(each for each in QUALITIES if each in (wish.quality, preferred))
        if source_of(renderer) != wish.pipeline or (is_playing and time.monotonic() < self._due):
            renderer.draw(view)
            return
        with inspect(renderer, wish.thumbnails, wish.images) as sight:
            renderer.draw(view)
        self._seen = wish, sight

    def report(self, renderer: Renderer, memory: mmap.mmap) -> dict[str, Any]:
        """The `Drawn` of the last frame, as data for JSON. Its pixels go into the memory."""
        began, (wish, sight) = time.monotonic(), self._seen or (None, Sight())
        self._seen, start = None, pixels.FRAME_BYTES
        told: dict[str, Any] = {"thumbnails": {}, "images": {}}
        for group, captures in (("thumbnails", sight.thumbnails), ("images", sight.images)):
            for key, capture in captures.items():
                shot = shot_of(capture, len(memory) - start)
                data, end = shot.pixels, start + shot.pixels.nbytes
                memory[start:end] = data.reshape(-1).view(np.uint8).data
                place = start, end, data.dtype.str, data.shape
                told[group][key], start = shot._asdict() | {"pixels": place}, end
        if wish:
            now = time.monotonic()
            self._due = now + max(PERIOD, (sight.seconds + now - began) / SHARE)
        costs = renderer.costs.items()
        return told | {
            "pipeline": source_of(renderer),
            "costs": {name: (c.seconds, c.draws, c.triangles, c.bytes) for name, c in costs},
            "is_timed": renderer.timed,
            "memory": renderer.memory,
            "residency": renderer.residency if renderer.timed else None,
            "quality": renderer.quality_in_use,
            "fallback": str(renderer.fault or ""),
            "wish": wish,
        }


def source_of(renderer: Renderer) -> str:
    """The graph file of a renderer's pipeline."""
    return getattr(renderer.pipeline, "SOURCE", "")


def shot_of(capture: Capture, room: int) -> Shot:
    """Sums up a capture, and thins it until it takes no more than some bytes."""
    data, stride = capture.pixels, 1
    while data[::stride, ::stride].nbytes > room:
        stride += 1
    ranges = [
        _range(data[..., channel], capture.attachment == DEPTH) for channel in range(data.shape[2])
    ]
    nans = infinities = 0
    oddities = []
    if not all(is_finite for _, _, is_finite in ranges):
        is_nan, is_infinite = np.isnan(data).any(axis=2), np.isinf(data).any(axis=2)
        nans, infinities = int(is_nan.sum()), int(is_infinite.sum())
        if nans + infinities <= MAX_ODDITIES:
            oddities = np.argwhere(is_nan | is_infinite)[:, ::-1].tolist()
    return Shot(
        np.ascontiguousarray(data[::stride, ::stride]),
        capture.form,
        capture.attachment,
        list(capture.attachments),
        stride,
        [low for low, _, _ in ranges],
        [high for _, high, _ in ranges],
        nans,
        infinities,
        oddities,
    )


def _range(channel: NDArray[Any], is_depth: bool) -> tuple[float, float, bool]:
    """The least and greatest value that counts, and whether all are finite."""
    values = as_floats(channel)
    is_finite = math.isfinite(float(values.min()) + float(values.max()))
    if is_depth or not is_finite:
        values = values[values < 1] if is_depth else values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    return low, high, is_finite

"""Baking a lightmap, against its goals. See docs/performance.md.

A whole bake is timed, from the graph's file to the saved result. Its rays are counted where they
enter embreex, in a run of their own, and a sample of those very rays is what bare embreex casts.
"""

import itertools
import os
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from _bake_hall import write_hall
from _measure import Scorecard

from wirework.compiler.baking import bake
from wirework.nodes.baking.tracing import tracer
from wirework.nodes.baking.work import cores

ROUNDS = 3
_KEPT = 7  # one batch of rays in so many is cast again


def _recorded(graph: Path) -> tuple[int, list[tuple[Any, ...]]]:
    """How many rays a bake casts, and some of their batches."""
    sizes, batches, numbers, real = [], [], itertools.count(), tracer._scene

    class Counting:
        def __init__(self, *arguments: Any) -> None:
            self.scene = real(*arguments)

        def run(self, starts: Any, ways: Any, dists: Any = None, **options: Any) -> Any:
            sizes.append(len(starts))
            if next(numbers) % _KEPT == 0:
                reaches = None if dists is None else dists.copy()
                batches.append((self.scene, starts.copy(), ways.copy(), reaches, options))
            return self.scene.run(starts, ways, dists=dists, **options)

    with mock.patch.object(tracer, "_scene", Counting):
        bake(graph, force=True)
    return sum(sizes), batches


def _cast(batch: tuple[Any, ...]) -> None:
    """As little as embreex can do: it says which triangle was hit, and not where."""
    scene, starts, ways, reaches, options = batch
    reaches = None if reaches is None else reaches.copy()
    scene.run(starts, ways, dists=reaches, query=options.get("query", "INTERSECT"))


def _timed(run: Any) -> tuple[float, float]:
    """Seconds on the clock, and on all cores together."""
    wall, busy = time.perf_counter(), time.process_time()
    run()
    return time.perf_counter() - wall, time.process_time() - busy


def speed(card: Scorecard, folder: Path) -> None:
    """Each round starts with an empty cache, and runs every step."""
    os.environ["WIREWORK_CACHE"] = str(folder / "cache")
    graph = write_hall(folder, density=6, samples=256)
    rays, batches = _recorded(graph)
    kept, rounds = sum(len(each[1]) for each in batches), []
    with ThreadPoolExecutor(cores()) as pool:
        for number in range(ROUNDS):
            os.environ["WIREWORK_CACHE"] = str(folder / f"cache{number}")
            first, again = _timed(lambda: bake(graph, force=True)), _timed(lambda: bake(graph))
            bare = np.multiply(_timed(lambda: list(pool.map(_cast, batches))), rays / kept)
            rounds.append((first, again, bare))
    first, again, bare = np.array(rounds).transpose(1, 0, 2)
    rates, unchanged = np.median(bare / first, axis=0), np.median(again / first, axis=0)
    first, again, bare = (np.median(each[:, 0]) for each in (first, again, bare))
    detail = f"{rays / first / 1e6:.1f} against {rays / bare / 1e6:.1f} M rays/s, {cores()} cores"
    card.add("a whole bake's ray rate / bare embreex's", rates[0], ">=", 0.5, detail)
    card.note("the same, by processor time", rates[1], f"{rays / 1e6:.1f} M rays")
    detail = f"{again * 1000:.0f} ms against {first:.1f} s"
    card.add("an unchanged bake, in % of the first", 100 * unchanged[0], "<=", 5, detail)


def memory(card: Scorecard, folder: Path) -> None:
    """The most that Python and numpy hold at once."""
    os.environ["WIREWORK_CACHE"], peaks = str(folder / "cache"), []
    for samples in (128, 1280):
        graph = write_hall(folder, density=1, samples=samples)
        tracemalloc.start()
        bake(graph, force=True)
        peaks.append(tracemalloc.get_traced_memory()[1] / 2**20)
        tracemalloc.stop()
    detail = f"{peaks[1]:.0f} MiB against {peaks[0]:.0f} MiB"
    card.add("peak memory at 1,280 samples / at 128", peaks[1] / peaks[0], "<=", 1.2, detail)


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("bake")
    card.run(speed, memory)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

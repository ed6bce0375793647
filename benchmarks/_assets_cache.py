"""Loading a million triangles in 5,000 objects: the first time, and then from the cache.

Each load has a process of its own, as a game's start has, so nothing is remembered but the cache.
Imports aren't timed, and the files are in the system's own cache for every rival.
"""

import hashlib
import importlib
import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from _assets_model import TRIANGLES, write_model
from _measure import Scorecard

ROUNDS = 5
_MODULES = "gltf", "obj", "cache_entries"


def _theirs(path: Path) -> tuple[float, int]:
    import trimesh

    began = time.perf_counter()
    scene = trimesh.load_scene(path, process=False)
    seconds = time.perf_counter() - began
    return seconds, sum(len(each.faces) for each in scene.geometry.values())


def _ours(path: Path, cache: str) -> tuple[float, str]:
    """The seconds, and a digest of all that was loaded."""
    from wirework.runtime.assets import load_model

    os.environ["WIREWORK_CACHE"] = cache
    for name in ("platformdirs", *(f"wirework.runtime.assets.{each}" for each in _MODULES)):
        importlib.import_module(name)
    began = time.perf_counter()
    model = load_model(path)
    seconds, digest = time.perf_counter() - began, hashlib.sha256()
    assert sum(len(part.mesh.indices) * len(part.matrices) for part in model.parts) == TRIANGLES
    for part in model.parts:
        mesh = part.mesh
        digest.update(repr(part.material).encode())
        for array in mesh.indices, mesh.positions, mesh.normals, *mesh.uvs.values(), part.matrices:
            digest.update(array.tobytes())
    return seconds, digest.hexdigest()


def _compare(card: Scorecard, path: Path, rounds: int) -> None:
    times: dict[str, list[float]] = {"trimesh": [], "none": [], "first": [], "cached": []}
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for number in range(rounds):
            seconds, triangles = pool.submit(_theirs, path).result()
            times["trimesh"].append(seconds)
            empty, digests = str(path.with_name(f"cache{number}")), set()
            for name, cache in ("none", "off"), ("first", empty), ("cached", empty):
                seconds, digest = pool.submit(_ours, path, cache).result()
                times[name].append(seconds)
                digests.add(digest)
            assert triangles == TRIANGLES
            assert len(digests) == 1

    def figures(slow: str, fast: str) -> tuple[float, str]:
        ratio = statistics.median(a / b for a, b in zip(times[slow], times[fast], strict=True))
        a, b = (statistics.median(times[name]) * 1000 for name in (slow, fast))
        return ratio, f"{a:.0f} ms against {b:.0f} ms"

    for what, slow, fast, goal in (
        ("trimesh / a first load, which fills the cache", "trimesh", "first", 1),
        ("trimesh / from the cache", "trimesh", "cached", 5),
        ("with no cache / from the cache", "none", "cached", 5),
    ):
        ratio, detail = figures(slow, fast)
        card.add(f"{path.suffix} {what}", ratio, ">=", goal, detail)
    card.note(f"{path.suffix} a first load / with no cache", *figures("first", "none"))


def glb(card: Scorecard, folder: Path) -> None:
    """As Blender exports it."""
    _compare(card, write_model(folder / "hills.glb"), ROUNDS)


def obj(card: Scorecard, folder: Path) -> None:
    """Text, which takes seconds to read."""
    _compare(card, write_model(folder / "hills.obj"), 1)


PARTS = glb, obj

"""Has xatlas cut meshes into charts. That is one call, which holds the GIL and may take minutes.

So large meshes go to another process, which runs this file, and which a cancel can end.
"""

import importlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

MOST_IN_PLACE = 4000  # triangles, which take about as long as a process takes to start

_PATIENCE = 0.05  # seconds between looks for a cancel


def charted(meshes: Sequence[np.ndarray], check: Callable[[], None]) -> list[np.ndarray]:
    """From each mesh's positions, indices and normals in turn, its sources, indices and UVs.

    `check` may raise, to give up. Raises `CalledProcessError` if the other process dies.
    """
    if sum(map(len, meshes[1::3])) <= MOST_IN_PLACE:
        return _charted(meshes)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "meshes.npz"), *meshes)
        command = [sys.executable, "-P", __file__, path]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        ) as child:
            try:
                while not _has_ended(child):
                    check()
            finally:
                child.kill()
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, "xatlas")
        return _loaded(path)


def _has_ended(child: subprocess.Popen[bytes]) -> bool:
    try:
        child.wait(_PATIENCE)
    except subprocess.TimeoutExpired:
        return False
    return True


def _charted(meshes: Sequence[np.ndarray]) -> list[np.ndarray]:
    xatlas = importlib.import_module("xatlas")
    atlas, packing = xatlas.Atlas(), xatlas.PackOptions()
    for start in range(0, len(meshes), 3):
        atlas.add_mesh(*map(np.ascontiguousarray, meshes[start : start + 3]))
    packing.resolution, packing.bilinear = 64, False
    atlas.generate(xatlas.ChartOptions(), packing)
    return [each for number in range(len(meshes) // 3) for each in atlas[number]]


def _loaded(path: Path) -> list[np.ndarray]:
    with np.load(path) as arrays:
        return list(arrays.values())


if __name__ == "__main__":
    np.savez(sys.argv[1], *_charted(_loaded(Path(sys.argv[1]))))

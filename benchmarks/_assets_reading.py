"""Reading a million triangles in 5,000 objects with no cache, beside trimesh."""

import os
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import trimesh
from _assets_model import TRIANGLES, write_model
from _measure import Scorecard, Times
from numpy.typing import NDArray
from scipy.spatial import KDTree

from wirework.runtime.assets import Model, load_model


def reading(card: Scorecard, folder: Path) -> None:
    """Each format. trimesh is told not to merge vertices, which would take it much longer."""
    with mock.patch.dict(os.environ, WIREWORK_CACHE="off"):
        for suffix, rounds in (".glb", 7), (".obj", 3), (".stl", 7), (".ply", 7):
            _compare(card, write_model(folder / f"hills{suffix}"), rounds)


def _compare(card: Scorecard, path: Path, rounds: int) -> None:
    def theirs() -> Any:
        return trimesh.load_scene(path, process=False)

    _require_same(_triangles(load_model(path)), theirs().triangles)
    times = Times({"ours": (lambda: load_model(path), 1), "trimesh": (theirs, 1)}, rounds)
    detail = f"{times.of('trimesh') * 1000:.0f} ms against {times.of('ours') * 1000:.0f} ms"
    ratio = times.ratio("trimesh", "ours")
    card.add(f"{path.suffix} trimesh / with no cache", ratio, ">=", 1, detail)


def _triangles(model: Model) -> NDArray[Any]:
    return np.concatenate(
        [
            (part.mesh.positions @ matrix[:3, :3].T + matrix[:3, 3])[part.mesh.indices]
            for part in model.parts
            for matrix in part.matrices
        ]
    )


def _require_same(ours: NDArray[Any], theirs: NDArray[Any]) -> None:
    """Each reader has its own order, so triangles are paired by their centres."""
    assert len(ours) == len(theirs) == TRIANGLES
    _, pairs = KDTree(theirs.mean(axis=1), balanced_tree=False).query(ours.mean(axis=1))
    assert len(np.unique(pairs)) == TRIANGLES
    assert np.abs(ours - theirs[pairs]).max() < 1e-4


PARTS = (reading,)

"""Gathers the instances that a query selects into as few draws as their order allows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..assets.model import Floats
from .instances import Instances
from .models import GpuPart, Shading


class Placed(NamedTuple):
    """The instances of one part."""

    part: GpuPart
    shading: Shading
    matrices: Floats  # as `GpuPart.instances` gives them, and maybe more rows for each
    mirrored: Any  # a bool for each
    middles: Floats | None = None  # in the world, where a pose has moved them off the mesh's own


class Batch(NamedTuple):
    """One draw: a run of the instances in one of a part's buffers."""

    part: GpuPart
    shading: Shading
    buffer: Instances
    first: int
    instances: int
    mirrored: bool

    def runs(self, triangles: float) -> Iterator[tuple[int, int]]:
        """Its first instances and counts, if a draw should have no more than so many triangles."""
        each = max(1, len(self.part.source.mesh.indices))
        most = max(1, int(min(self.instances, triangles / each)))
        for done in range(0, self.instances, most):
            yield self.first + done, min(most, self.instances - done)


def solid_batches(placed: Sequence[Placed]) -> list[Batch]:
    """Parts with one shader and culling come together. Mirrored instances wind the other way."""
    batches = []
    for part, shading, matrices, mirrored, _ in sorted(placed, key=_state_of):
        flipped = int(np.count_nonzero(mirrored))
        plain = len(matrices) - flipped
        if flipped and plain:
            matrices = matrices[np.argsort(mirrored, kind="stable")]
        buffer = part.upload(matrices, shading.attributes)
        runs = (0, plain, False), (plain, flipped, True)
        batches += [Batch(part, shading, buffer, *run) for run in runs if run[1]]
    return batches


def _state_of(placed: Placed) -> tuple[str, str, bool]:
    shading = placed.shading
    return shading.worn.graph.SOURCE if shading.worn else "", shading.macros, shading.double_sided


def sorted_batches(placed: Sequence[Placed], eye: Floats) -> list[Batch]:
    """Every instance, by its middle, farthest first. Neighbours of one part share a draw."""
    if not placed:
        return []
    centers = [
        matrices[:, :3, :3] @ part.source.mesh.box.mean(axis=0) + matrices[:, :3, 3]
        if middles is None
        else middles
        for part, _, matrices, _, middles in placed
    ]
    counts = [len(each) for each in centers]
    order = np.argsort(-np.linalg.norm(np.concatenate(centers) - eye, axis=1), kind="stable")
    owners = np.repeat(np.arange(len(placed)), counts)[order]
    mirrored = np.concatenate([each.mirrored for each in placed])[order]
    own_rows = np.split(order[np.argsort(owners, kind="stable")], np.cumsum(counts)[:-1])
    buffers = [
        each.part.upload(each.matrices[rows - rows.min()], each.shading.attributes)
        for each, rows in zip(placed, own_rows, strict=True)
    ]
    starts = np.flatnonzero(np.diff(2 * owners + mirrored, prepend=-1)).tolist()
    batches, drawn = [], [0] * len(placed)
    for start, end in zip(starts, [*starts[1:], len(order)], strict=True):
        owner = owners[start]
        run = drawn[owner], end - start, bool(mirrored[start])
        batches.append(Batch(placed[owner].part, placed[owner].shading, buffers[owner], *run))
        drawn[owner] += end - start
    return batches

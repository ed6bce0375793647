"""Gathers the instances that a query selects into as few draws as their order allows."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..assets.model import Floats
from .groups import Condition, Triangles
from .instances import Instances
from .models import GpuPart, Shading


@dataclass(eq=False)
class Placed:
    """The instances of one part."""

    part: GpuPart
    shading: Shading
    matrices: Floats  # as `GpuPart.instances` gives them, and maybe more rows for each
    mirrored: Any  # a bool for each
    middles: Floats | None  # in the world, where a pose has moved them off the mesh's own
    state: tuple[Any, ...]  # those that agree in it are drawn one after another
    rank: tuple[Any, ...]  # and then it decides
    triangles: Triangles | None
    condition: Condition | None

    def batch(self, buffer: Instances, first: int, count: int, mirrored: bool) -> "Batch":
        """A run of them."""
        drawn = self.triangles, self.condition
        return Batch(self.part, self.shading, buffer, first, count, mirrored, *drawn)

    @functools.cached_property
    def solid(self) -> list["Batch"]:
        """All of them, uploaded. Mirrored instances wind the other way."""
        matrices, flipped = self.matrices, int(np.count_nonzero(self.mirrored))
        plain = len(matrices) - flipped
        if flipped and plain:
            matrices = matrices[np.argsort(self.mirrored, kind="stable")]
        buffer = self.part.upload(matrices, self.shading.attributes)
        runs = (0, plain, False), (plain, flipped, True)
        return [self.batch(buffer, *run) for run in runs if run[1]]


class Batch(NamedTuple):
    """One draw: a run of the instances in one of a part's buffers."""

    part: GpuPart
    shading: Shading
    buffer: Instances
    first: int
    instances: int
    mirrored: bool
    triangles: Triangles | None
    condition: Condition | None

    @property
    def each(self) -> int:
        """How many triangles, lines or points an instance has."""
        indices, ranges = self.triangles or (None, None)
        if ranges is not None:
            return sum(count for _, count in ranges)
        return len(self.part.source.mesh.indices if indices is None else indices)

    def runs(self, triangles: float) -> Iterator[tuple[int, int]]:
        """Its first instances and counts, if a draw should have no more than so many triangles."""
        most = max(1, int(min(self.instances, triangles / max(1, self.each))))
        for done in range(0, self.instances, most):
            yield self.first + done, min(most, self.instances - done)


def solid_batches(placed: Sequence[Placed]) -> list[Batch]:
    """Those of one shader and culling come together. Parting a group doesn't change the order."""
    keyed = [((e.state, e.rank, batch.mirrored), batch) for e in placed for batch in e.solid]
    return [batch for _, batch in sorted(keyed, key=lambda pair: pair[0])]


def sorted_batches(placed: Sequence[Placed], eye: Floats) -> list[Batch]:
    """Every instance, by its middle, farthest first. Neighbours of one part share a draw."""
    if not placed:
        return []
    placed = sorted(placed, key=lambda each: each.rank)
    centers = [_middles(each) for each in placed]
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
        batches.append(placed[owner].batch(buffers[owner], *run))
        drawn[owner] += end - start
    return batches


def _middles(placed: Placed) -> Floats:
    if placed.middles is not None:
        return placed.middles
    middle, matrices = placed.part.source.mesh.box.mean(axis=0), placed.matrices
    return (matrices[:, :3, :3] * middle).sum(axis=2) + matrices[:, :3, 3]

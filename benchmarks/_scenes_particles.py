"""Steps 100,000 particles, beside numpy that is written by hand for the same graph."""

import math
from pathlib import Path

import numpy as np
from _measure import Scorecard, Times

from wirework.compiler import load
from wirework.runtime.context import _nth, _stream

RATE, LIFE, DT, ROOM = 50_000, 2.0, 1 / 60, 200_000
SPEED, SPREAD, LINEAR, QUADRATIC = 7.0, 25.0, 0.3, 0.02
CENTER, AXIS, SWIRL, PULL = [0.5, 0.0, 0.0], [0.0, 0.96, 0.28], 3.0, 2.0
NORMAL, BOUNCE, FRICTION = [0.28, 0.96, 0.0], 0.5, 0.1
GRAPH = f"""kind = "particles"
[nodes]
air = {{ type = "field.drag", linear = {LINEAR}, quadratic = {QUADRATIC} }}
dots = {{ type = "particles.sprites", particles = {{ from = "slope" }} }}

[nodes.drops]
type = "particles.emitter"
rate = {RATE}
life = {LIFE}
life_spread = 0.25
speed = {SPEED}
spread = {SPREAD}
gravity = 1.0

[nodes.whirl]
type = "field.vortex"
center = {CENTER}
axis = {AXIS}
swirl = {SWIRL}
pull = {PULL}

[nodes.slope]
type = "particles.plane"
particles = {{ from = "drops" }}
normal = {NORMAL}
bounce = {BOUNCE}
friction = {FRICTION}
"""


class ByHand:
    """A contiguous row of float32 for each component, updated in place.

    The vortex is folded into two matrices, only those that are under the slope are bounced, and
    the dead give their places to the last.
    """

    def __init__(self) -> None:
        self.table, self.count, self.tick = np.zeros((8, ROOM), np.float32), 0, 0
        axis = np.array(AXIS, np.float32)
        self._across = np.eye(3, dtype=np.float32) - np.outer(axis, axis)
        self._whirl = ((np.cross(np.eye(3), axis) * SWIRL - np.eye(3) * PULL) * DT).astype(
            np.float32
        )
        self._center, self._normal = (
            np.array(CENTER, np.float32)[:, None],
            np.array(NORMAL, np.float32),
        )

    def step(self) -> None:
        """One tick."""
        self.tick += 1
        self._move(*np.split(self.table[:7, : self.count], [3, 6]))
        self._bury()
        self._emit()

    def _move(self, position: np.ndarray, velocity: np.ndarray, age: np.ndarray) -> None:
        outward = _times(self._across, position - self._center)
        outward /= np.maximum(_lengths(outward), 1e-20)
        velocity /= 1 + LINEAR * DT + QUADRATIC * DT * _lengths(velocity)
        velocity += _times(self._whirl, outward)
        velocity[1] -= 9.81 * DT
        position += velocity * DT
        age += DT
        heights, normal = _times(self._normal, position), self._normal[:, None]
        under = (heights < 0).nonzero()[0]
        moving = velocity.take(under, axis=1)
        blow = np.maximum(-_times(self._normal, moving), 0)
        sliding = moving + normal * blow
        kept = np.maximum(1 - FRICTION * (1 + BOUNCE) * blow / (_lengths(sliding) + 1e-9), 0)
        bounced, lift = sliding * kept + normal * (blow * BOUNCE), normal * heights[under]
        for axis in range(3):  # one row at a time is the quickest way to scatter
            velocity[axis, under] = bounced[axis]
            position[axis, under] -= lift[axis]

    def _bury(self) -> None:
        is_dead = self.table[6, : self.count] >= self.table[7, : self.count]
        dead = is_dead.nonzero()[0]
        self.count -= len(dead)
        holes, last = dead[dead < self.count], self.count + (~is_dead[self.count :]).nonzero()[0]
        self.table[:, holes] = self.table.take(last, axis=1)

    def _emit(self) -> None:
        first, last = (math.floor(RATE * t * DT + 1e-6) for t in (self.tick - 1, self.tick))
        numbers, start = np.arange(last - first), _nth(_stream(0, "", "drops"), self.tick) % 2**32
        keys = (numbers + start + np.array([[2], [3], [4]]) * 0x3779B1).astype(np.uint32)
        keys = (keys ^ keys >> 16) * np.uint32(0x21F0AAAD)
        keys = (keys ^ keys >> 15) * np.uint32(0x735A2D97)
        life, height, turn = (keys ^ keys >> 15) / 2**32
        cosine = 1 - height * (1 - math.cos(math.radians(SPREAD)))
        sine, turn = np.sqrt(1 - cosine * cosine), turn * math.tau
        velocity = np.stack([-np.sin(turn) * sine, cosine, -np.cos(turn) * sine]) * SPEED
        ages = np.maximum(self.tick * DT - (numbers + first + 1) / RATE, 0)
        born = self.table[:, self.count : self.count + len(numbers)]
        born[:3], born[3:6] = velocity * ages, velocity
        born[6], born[7] = ages, LIFE * (1 + 0.25 * (2 * life - 1))
        self.count += len(numbers)


def _times(matrix: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """`@` would start BLAS's threads, which on a busy machine take many times as long."""
    return np.einsum("ij,jn->in" if matrix.ndim == 2 else "j,jn->n", matrix, vectors)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->j", vectors, vectors))


def stepping(card: Scorecard, folder: Path) -> None:
    """A fountain with gravity, a drag, a vortex and a slope, at its steady count."""
    (path := folder / "fountain.graph.toml").write_text(GRAPH, "utf-8")
    ours, theirs = load(path)(), ByHand()
    for _ in range(180):
        ours.advance(DT)
        theirs.step()
    times = Times({"ours": (lambda: ours.advance(DT), 20), "numpy": (theirs.step, 20)}, rounds=25)
    pool = ours._flight.pools["drops"]
    assert len(pool) == theirs.count, (len(pool), theirs.count)
    errors = np.abs(pool.vectors("positions") - theirs.table[:3, : theirs.count].T).max(axis=1)
    # Rounding can put a bounce in the next tick, or a particle on the other side of the axis.
    assert (errors < 1e-3).mean() > 0.999, np.percentile(errors, [50, 99, 100])
    took = f"{times.of('ours') * 1e3:.2f} ms, and numpy {times.of('numpy') * 1e3:.2f} ms"
    ratio = times.ratio("numpy", "ours")
    card.add(f"Stepping {len(pool):,} particles, against numpy", ratio, ">=", 3, took)


PARTS = [stepping]

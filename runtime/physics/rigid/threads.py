"""Chooses where rapier steps. Its results are the same wherever that is.

A world with a pool of its own, even of one thread, hands each step over and waits, which on a busy
machine can take milliseconds. On the shared pool a small step stays on the caller's thread, but a
large one is handed over a dozen times. If the shared pool has several threads, even a small step
waits for one of them to tidy the tree of colliders, so it is started with only one.
"""

import os

import rapier3d as rapier

_FEW, _MANY = 80, 160  # awake bodies. Between the two nothing changes, since a pool is slow to make
_PROCESS = os.getpid()
_POOL_SIZE = "RAYON_NUM_THREADS"


def _start_shared_pool() -> None:
    """Its size can be given only through the environment, and a size that is there stands."""
    if _POOL_SIZE not in os.environ:
        os.environ[_POOL_SIZE] = "1"
        try:
            rapier.PhysicsWorld().step()
        finally:
            del os.environ[_POOL_SIZE]


_start_shared_pool()


class Threads:
    """For one of rapier's worlds."""

    def __init__(self, simulation: rapier.PhysicsWorld) -> None:
        self._simulation, self._has_pool = simulation, False
        self.suit(0)

    def suit(self, awake: int) -> None:
        """Is told how many bodies are awake."""
        is_forked = os.getpid() != _PROCESS  # then the shared pool's threads are gone
        needs_pool = is_forked or awake > (_FEW if self._has_pool else _MANY)
        if needs_pool != self._has_pool:
            self._simulation.set_num_threads(1 if needs_pool else None)
            self._has_pool = needs_pool

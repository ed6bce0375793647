"""Gives the named layers rapier's 32 bits."""

import functools
from collections.abc import Iterable

import rapier3d as rapier

from .parts import MAX_LAYERS, Layering

_ALL = (1 << MAX_LAYERS) - 1


class Layers:
    """A name gets its bit when a collider first mentions it."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = list(names)

    def groups(self, layering: Layering) -> rapier.InteractionGroups:
        """A collider's."""
        for name in (layering.layer, *layering.collides_with, *layering.ignores):
            if name not in self.names:
                if len(self.names) >= MAX_LAYERS:
                    raise ValueError(
                        f"a game has {MAX_LAYERS} layers at most, and {name!r} is more"
                    )
                self.names.append(name)
        admitted = self._bits(layering.collides_with) or _ALL
        return _groups(self._bits([layering.layer]), admitted & ~self._bits(layering.ignores))

    def only(self, names: Iterable[str]) -> rapier.InteractionGroups:
        """For a search in some layers."""
        return _groups(_ALL, self._bits(names))

    def _bits(self, names: Iterable[str]) -> int:
        return sum({1 << self.names.index(name) for name in names if name in self.names})


@functools.lru_cache(maxsize=256)
def _groups(memberships: int, admitted: int) -> rapier.InteractionGroups:
    group = rapier.Group.from_bits
    return rapier.InteractionGroups(group(memberships), group(admitted))

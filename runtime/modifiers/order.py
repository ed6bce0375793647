"""Keeps the modifiers sorted as they come, go and change. A change costs only what it reaches."""

import graphlib
from collections.abc import Iterable

from ..errors import WireworkError
from .links import Link, loop_message


class LoopError(WireworkError):
    """Some modifiers wait for each other."""

    def __init__(self, links: list[Link]) -> None:
        first = links.index(min(links, key=lambda link: link.path))
        self.links = links[first:] + links[:first]
        super().__init__(loop_message([link.path for link in (*self.links, self.links[0])]))


class Order:
    """Gives each modifier that is on a depth: one more than the deepest that it needs."""

    def __init__(self) -> None:
        self.depths: dict[Link, int] = {}
        self._acting_on: dict[str, set[Link]] = {}
        self._readers: dict[str, set[Link]] = {}  # by the object whose modifiers they may need
        self._changed: set[str] = set()  # subjects

    def add(self, link: Link) -> None:
        """Its targets must not change until it is removed."""
        self.depths[link] = 0
        self._acting_on.setdefault(link.subject, set()).add(link)
        for path in {link.subject, *link.reads()}:
            self._readers.setdefault(path, set()).add(link)
        self._changed.add(link.subject)

    def discard(self, link: Link) -> None:
        """Takes one out, if it is in."""
        if self.depths.pop(link, None) is None:
            return
        _unfile(self._acting_on, [link.subject], link)
        _unfile(self._readers, {link.subject, *link.reads()}, link)
        self._changed.add(link.subject)

    def sort(self) -> list[Link]:
        """Gives those whose depths have changed, or raises `LoopError` and changes nothing."""
        reached, pending = set(self._changed), list(self._changed)
        needs: dict[Link, list[Link]] = {}
        while pending:
            for link in self._readers.get(pending.pop(), ()):
                if link not in needs:
                    needs[link] = sorted(link.follows(self._acting_on), key=_path)
                if link.subject not in reached:
                    reached.add(link.subject)
                    pending.append(link.subject)
        # In the order of paths, so that of several loops the same one is always named.
        sorter = graphlib.TopologicalSorter({key: needs[key] for key in sorted(needs, key=_path)})
        try:
            ordered = [link for link in sorter.static_order() if link in needs]
        except graphlib.CycleError as error:
            raise LoopError(error.args[1][:0:-1]) from None
        self._changed.clear()
        moved = []
        for link in ordered:
            depth = 1 + max((self.depths[each] for each in needs[link]), default=0)
            if depth != self.depths[link]:
                self.depths[link] = depth
                moved.append(link)
        return moved

    @property
    def is_sorted(self) -> bool:
        """Whether nothing has changed since `sort`."""
        return not self._changed


def _path(link: Link) -> str:
    return link.path


def _unfile(table: dict[str, set[Link]], paths: Iterable[str], link: Link) -> None:
    for path in paths:
        table[path].remove(link)
        if not table[path]:
            del table[path]

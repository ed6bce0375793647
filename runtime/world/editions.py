"""Gives each view a model's matrices at a cost only for the instances that have moved.

A view's arrays never change. So while nothing moves, views share one; and when a few things do,
an array that no view holds any longer is brought up to date in just their places.
"""

import itertools
import weakref
from collections import deque
from typing import NamedTuple

import numpy as np

from .indexing import Index
from .searching import Rows
from .transforms import Floats

MANY = 512  # instances. Fewer are quicker to copy than to keep track of
_REMEMBERED = 32  # changes
_COPIES = 4  # that are kept for use again
_NOWHERE: Rows = np.empty(0, np.intp)


class History:
    """Which places of an array changed, each time that some did."""

    def __init__(self) -> None:
        self.number = 0  # of the latest change
        self._changes: deque[Rows] = deque(maxlen=_REMEMBERED)

    def add(self, places: Rows | None) -> None:
        """Notes a change. None is of all places."""
        self.number += 1
        if places is None:
            self._changes.clear()
        else:
            self._changes.append(places)

    def between(self, one: int, other: int) -> Rows | None:
        """The places, in order, that differ between two numbers. None means that any may."""
        if one == other:
            return _NOWHERE
        start, end = sorted(len(self._changes) - self.number + each for each in (one, other))
        if start < 0:
            return None
        changes = list(itertools.islice(self._changes, start, end))
        return changes[0] if len(changes) == 1 else merged(*changes)


class Stamp(NamedTuple):
    """Stands for an array of matrices, without keeping it."""

    history: History
    number: int


def stamp_of(matrices: Floats) -> Stamp | None:
    """That of a whole entry of `View.models`, if it is long and comes straight from a world."""
    return matrices.base.stamp if isinstance(matrices.base, _Loan) else None


def moved_between(then: Stamp | None, now: Stamp | None) -> Rows | None:
    """The instances whose matrices may differ between two views, in order. None is all."""
    if then and now and then.history is now.history:
        return now.history.between(then.number, now.number)
    return None


def merged(*lists: Rows) -> Rows:
    """The numbers that are in any of some sorted lists, in order."""
    every = np.concatenate(lists)
    every.sort(kind="stable")  # which merges runs
    is_first = np.ones(len(every), np.bool_)
    is_first[1:] = every[1:] != every[:-1]
    return every[is_first]


class _Loan:
    """The base of a read-only array. It lives for as long as that, or any slice of it."""

    def __init__(self, memory: Floats, stamp: Stamp) -> None:
        self.memory, self.stamp = memory, stamp
        self.__array_interface__ = memory.__array_interface__ | {"data": (memory.ctypes.data, True)}


class _Copy(NamedTuple):
    memory: Floats
    number: int
    loan: weakref.ref[_Loan]


class Editions:
    """The matrices of some of a world's rows, which are in order, from one view to the next."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self._history = History()
        self._copies: list[_Copy] = []  # the newest first
        self._latest: Floats | None = None

    def next(self, matrices: Floats, changed: Index) -> Floats:
        """Given all of the world's, and the rows in which they differ from the last time."""
        places = None if self._latest is None else self._places_of(changed)
        if self._latest is not None and places is not None and not len(places):
            return self._latest
        self._latest = None
        self._history.add(places)
        memory = self._brought_up_to_date(matrices)
        loan = _Loan(memory, Stamp(self._history, self._history.number))
        self._copies.insert(0, _Copy(memory, self._history.number, weakref.ref(loan)))
        del self._copies[_COPIES:]
        self._latest = np.asarray(loan)
        return self._latest

    def _places_of(self, changed: Index) -> Rows | None:
        """None if so many have changed that they are best taken as all."""
        rows, most = self.rows, len(self.rows) // 4
        if isinstance(changed, slice):
            start, end = rows.searchsorted([changed.start, changed.stop]).tolist()
            return np.arange(start, end) if end - start <= most else None
        places = rows.searchsorted(changed)
        places = places[rows.take(places, mode="clip") == changed]
        return places if len(places) <= most else None

    def _brought_up_to_date(self, matrices: Floats) -> Floats:
        for index, (memory, number, loan) in enumerate(self._copies):
            if loan() is None:
                del self._copies[index]
                if (places := self._history.between(number, self._history.number)) is None:
                    return matrices.take(self.rows, axis=0, out=memory, mode="clip")
                memory[places] = matrices.take(self.rows[places], axis=0)
                return memory
        return matrices.take(self.rows, axis=0)


def editions_of(rows: Rows, last: Editions | None) -> Editions | None:
    """The last ones, if they are of the same rows. None while a cross-fade has those unsorted."""
    if last and (last.rows is rows or np.array_equal(last.rows, rows)):
        last.rows = rows
        return last
    return Editions(rows) if (rows[1:] > rows[:-1]).all() else None

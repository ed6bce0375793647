"""Saves point masses by their objects' paths, bit for bit, and reads them back."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import SnapshotError
from ...plain_data import from_plain
from .columns import TOUCH
from .parts import MAX_COUNT, Swarm
from .table import AN_OBJECT, Group, State
from .touching import Touches

# Each saved column's type, and its shape for one point mass. Radii come from the seed again.
_COLUMNS: Mapping[str, tuple[str, tuple[int, ...]]] = {
    "position": ("<f8", (3,)),
    "velocity": ("<f8", (3,)),
    "owed": ("<f8", ()),
    "cramped": ("<f8", ()),
    "acceleration": ("<f4", (3,)),
}
_MOST_LISTED = 30  # numbers. More are saved as their bytes
_MOST_BYTES = 1 << 30

Column = list[float] | str


@dataclass
class _Group:
    position: Column
    velocity: Column
    owed: Column
    cramped: Column
    acceleration: Column
    count: int | None = None  # of a swarm, with those that have been destroyed
    destroyed: Column = field(default_factory=list)
    shown: tuple[float, float, float] | None = None  # the position last given to an object


@dataclass
class _Touches:
    paths: list[str] = field(default_factory=list)
    ends: Column = field(default_factory=list)
    details: Column = field(default_factory=list)


@dataclass
class _Saved:
    groups: dict[str, _Group] = field(default_factory=dict)
    touches: tuple[_Touches, _Touches] = field(default_factory=lambda: (_Touches(), _Touches()))


def save_group(group: Group, state: State) -> dict[str, Any]:
    """`state` has its rows alone."""
    saved: dict[str, Any] = {
        name: _packed(vars(state)[name], _COLUMNS[name][0]) for name in _COLUMNS
    }
    if isinstance(group.part, Swarm):
        is_gone = np.ones(group.part.count, np.bool_)
        is_gone[state.number] = False
        saved |= {"count": group.part.count, "destroyed": _packed(np.flatnonzero(is_gone), "<i4")}
    return saved


def listed(name: str, column: Any) -> Any:
    """A saved column as an item for each point mass, for people to read."""
    if name not in _COLUMNS:
        return column
    try:
        kind, shape = _COLUMNS[name]
        return _unpacked(column, kind).reshape(-1, *shape).tolist()
    except (TypeError, ValueError, zlib.error):
        return column


def save_touches(touches: Touches) -> dict[str, Any]:
    """Those of one tick."""
    ends, details = _packed(touches.ends, "<i4"), _packed(touches.details, "<f4")
    return {"paths": touches.paths, "ends": ends, "details": details}


class Loaded:
    """A snapshot's point masses. Making one raises `SnapshotError` if they are damaged."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        saved: _Saved = from_plain(data, _Saved, "the point masses")
        self._groups = saved.groups
        self._columns: dict[str, dict[str, NDArray[Any]]] = {}
        where = "touches"
        try:
            self.before, self.now = map(_touches_of, saved.touches)
            for where, group in saved.groups.items():
                self._columns[where] = _columns_of(group)
        except (ValueError, OverflowError, zlib.error):
            raise SnapshotError(f"the point masses: the saved {where!r} is damaged") from None

    def shown(self, path: str) -> tuple[float, float, float] | None:
        """The position that an object was last given by its point mass, if that was saved."""
        return saved.shown if (saved := self._groups.get(path)) else None

    def over(self, path: str, start: State) -> State:
        """What was saved of a group, laid over its start. Any that it has gained start afresh."""
        if (saved := self._groups.get(path)) is None:
            return start
        columns = self._columns[path]
        is_kept = np.isin(columns["number"], start.number)
        is_saved = np.isin(start.number, columns["number"])
        for name in _COLUMNS:
            vars(start)[name][is_saved] = columns[name][is_kept]
        start.before = start.position.copy()
        return start[is_saved | (start.number >= (saved.count or 0)) | (start.number == AN_OBJECT)]


def _columns_of(group: _Group) -> dict[str, NDArray[Any]]:
    number = np.array([AN_OBJECT])
    if group.count is not None:
        if not 0 <= group.count <= MAX_COUNT:
            raise ValueError
        number = np.setdiff1d(np.arange(group.count), _unpacked(group.destroyed, "<i4"), True)
    return {"number": number} | {
        name: _unpacked(vars(group)[name], kind).reshape(len(number), *shape)
        for name, (kind, shape) in _COLUMNS.items()
    }


def _touches_of(saved: _Touches) -> Touches:
    ends = _unpacked(saved.ends, "<i4").reshape(-1, 4)
    if ((ends[:, 0::2] < 0) | (ends[:, 0::2] >= len(saved.paths))).any():
        raise ValueError
    return Touches(saved.paths, ends, _unpacked(saved.details, "<f4").reshape(len(ends), TOUCH))


def _packed(array: NDArray[Any], kind: str) -> Column:
    if array.size <= _MOST_LISTED:
        return array.ravel().tolist()
    return base64.b64encode(zlib.compress(array.astype(kind).tobytes(), 1)).decode()


def _unpacked(column: Column, kind: str) -> NDArray[Any]:
    if isinstance(column, str):
        reader = zlib.decompressobj()
        content = reader.decompress(base64.b64decode(column, validate=True), _MOST_BYTES)
        if not reader.eof:
            raise ValueError
        array = np.frombuffer(content, kind)
    else:
        array = np.array(column, kind)
    if not np.isfinite(array).all():
        raise ValueError
    return array

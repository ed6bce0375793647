"""Turns what a host hands to a graph into plain data, and that into the declared types."""

import difflib
import functools
import inspect
import numbers
import typing
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ..errors import SnapshotError
from ..graph import ATOMS, Graph, _state_of
from ..maths import Quat, Vec3
from ..payloads import _records_read, _spelled, _types_of
from ..plain_data import from_plain, to_plain
from .worlds.solid import has_z_up, swapped

_WHOLE = int, float  # a whole number, where any is wanted


class Translator:
    """Any library's vector is a list, and one of the world's objects is its path."""

    def __init__(self, world: Any, path_of: Callable[[Any], str]) -> None:
        self._path_of = path_of
        self._to_space = getattr(world, "to_space", None)
        self._has_z_up = has_z_up(world)

    def shown(self, value: Any) -> Any:
        """A graph's variable or outputs, in the host's axes."""
        return swapped(value) if self._has_z_up else value

    def plain(self, value: Any, kind: Any) -> Any:
        """`kind` is the type that is wanted, or None if that isn't known."""
        if type(value) in ATOMS:
            return value
        if isinstance(value, numbers.Real):
            return int(value) if isinstance(value, numbers.Integral) else float(value)
        if getattr(value, "shape", None) == ():  # numpy's bool
            return value.item()
        if isinstance(value, Mapping):
            return {key: self.plain(each, None) for key, each in value.items()}
        if isinstance(value, str | Quat):
            return to_plain(value, "")
        if kind is not str and hasattr(value, "__len__") and hasattr(value, "__getitem__"):
            kind, *inner = _without_none(kind)
            if kind is Vec3 and (len(value) == 2 or self._has_z_up) and self._to_space:
                return self._to_space(value).to_list()
            return [self.plain(each, inner[0] if inner else None) for each in value]
        try:
            return self._path_of(value) if kind is str else to_plain(value, "")
        except SnapshotError:
            return self._path_of(value)

    def checked(self, value: Any, kind: Any, what: str) -> Any:
        """Plain data that fits a type, or else a `TypeError`."""
        try:
            data = self.plain(value, kind)
            data = int(data) if kind is int and type(data) is float and data.is_integer() else data
            from_plain(data, kind, "")
        except (SnapshotError, LookupError, AttributeError, TypeError, ValueError):
            raise TypeError(f"{what} takes {_spelled(kind)}, and was given {value!r:.60}") from None
        return data

    def arguments(self, method: Any, given: Mapping[str, Any], source: str) -> dict[str, Any]:
        """The inputs of a graph's `__init__` or `__call__`."""
        kinds, required = inputs_of(method)
        if unknown := [name for name in given if name not in kinds]:
            raise TypeError(f"{source} has no input {unknown[0]!r}. {advice(unknown[0], kinds)}")
        if missing := [name for name in required if name not in given]:
            raise TypeError(f"{source} needs the input {missing[0]!r}, which has no default")
        return {
            name: self.checked(value, kinds[name], f"{source}: input {name!r}")
            for name, value in given.items()
        }

    def values(self, method: Any, given: Mapping[str, Any], source: str) -> Mapping[str, Any]:
        """Likewise, as values. A host may call a graph often, so numbers go straight through."""
        kinds, _ = inputs_of(method)
        if not self._has_z_up and all(
            type(v) is kinds.get(n) or (type(v), kinds.get(n)) == _WHOLE for n, v in given.items()
        ):
            return given
        return typed(method, self.arguments(method, given, source))

    def payload(
        self, event: str, given: Mapping[str, Any], readers: Collection[Any]
    ) -> dict[str, Any]:
        """`readers` are the classes that say what type each field has."""
        records = (record for graph in readers for _, record in _records_read(graph, event))
        kinds = {name: kind for each in records for name, kind in _types_of(each).items()}
        fields = {}
        for name, value in given.items():
            try:
                fields[name] = self.plain(value, kinds.get(name))
            except (LookupError, AttributeError, TypeError, ValueError):
                raise TypeError(
                    f"event {event!r}: its field {name!r} was given {value!r:.60}, which is "
                    "neither plain data nor one of the world's objects"
                ) from None
        return fields


def _without_none(kind: Any) -> tuple[Any, ...]:
    """A type's origin, and then its arguments."""
    if type(None) in (arguments := typing.get_args(kind)):
        return _without_none(arguments[0])
    return typing.get_origin(kind) or kind, *arguments


@functools.lru_cache(maxsize=512)
def inputs_of(method: Any) -> tuple[dict[str, Any], list[str]]:
    """The type of each, and those that have no default."""
    found = [p for p in inspect.signature(method).parameters.values() if p.kind is p.KEYWORD_ONLY]
    hints = typing.get_type_hints(method) if found else {}
    return {p.name: hints[p.name] for p in found}, [p.name for p in found if p.default is p.empty]


def typed(method: Any, data: Mapping[str, Any]) -> dict[str, Any]:
    """The way back from `arguments`. Raises `SnapshotError`."""
    kinds, _ = inputs_of(method)
    return {n: from_plain(each, kinds[n], f"input {n!r}") for n, each in data.items() if n in kinds}


@functools.lru_cache(maxsize=256)
def variables_in(graph: type[Graph]) -> dict[str, Any]:
    """The type of each input and variable, by its attribute."""
    return dict(each for (section, _), each in _state_of(graph).items() if section == "variables")


def advice(name: str, known: Collection[str]) -> str:
    """What to write in place of an unknown name."""
    if nearest := difflib.get_close_matches(name, known, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"It has {', '.join(map(repr, sorted(known))) or 'none'}."

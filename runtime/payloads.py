"""Checks the fields that come with an event, and makes of them the records that graphs read."""

import functools
import typing
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .errors import SnapshotError
from .events import Event, descriptors
from .graph import Graph, _state_of, plain_data

if TYPE_CHECKING:
    from .actor import Actor


def check_names(event: Event, graphs: "Iterable[type[Actor]]") -> None:
    """Refuses a field that none of the graphs knows, if any of them reads the event's payload."""
    known = {field for graph in graphs for field in _fields_known(graph, event.name)}
    if known and (unknown := sorted(event.payload.keys() - known)):
        import difflib

        nearest = difflib.get_close_matches(unknown[0], known, n=1)
        names = ", ".join(map(repr, sorted(known)))
        advice = f"Did you mean {nearest[0]!r}?" if nearest else f"It has {names}."
        raise TypeError(f"event {event.name!r} has no field {unknown[0]!r}. {advice}")


def check_types(event: Event, graphs: "Iterable[type[Actor]]") -> None:
    """Raises now what the graphs would raise when they heard the event."""
    for graph in graphs:
        for reader, record in _records_read(graph, event.name):
            _converted(event, record, reader.SOURCE)


def keep(actor: "Actor", event: Event, heard: frozenset[str]) -> None:
    """Makes an event's fields the ones that a graph's expressions read."""
    for name in sorted(heard & actor.PAYLOADS.keys()):
        attribute = actor.PAYLOADS[name]
        setattr(actor, attribute, _converted(event, type(getattr(actor, attribute)), actor.SOURCE))


def _converted(event: Event, record: type, source: str) -> Any:
    from_plain, to_plain = plain_data().from_plain, plain_data().to_plain
    types, fields = _types_of(record), {}
    for name, value in event.payload.items():
        if name in types:
            try:
                fields[name] = from_plain(to_plain(value, ""), types[name], "")
            except SnapshotError:
                raise TypeError(
                    f"{source}: event {event.name!r}: its field {name!r} takes "
                    f"{_spelled(types[name])}, and was given {value!r:.60}"
                ) from None
    return record(**fields)


def _spelled(annotation: Any) -> str:
    parts = [_spelled(each) for each in typing.get_args(annotation)]
    if typing.get_origin(annotation) is list:
        return f"list[{parts[0]}]"
    if annotation is type(None):
        return "None"
    return " or ".join(parts) or getattr(annotation, "__name__", repr(annotation))


@functools.lru_cache(maxsize=1024)
def _types_of(record: type) -> Mapping[str, Any]:
    return typing.get_type_hints(record)


@functools.lru_cache(maxsize=4096)
def _fields_known(graph: "type[Actor]", event: str) -> frozenset[str]:
    return frozenset(
        field
        for reader, record in _records_read(graph, event)
        for fields in (_types_of(record), *map(reader.UNREAD_FIELDS.get, descriptors(event)))
        for field in fields or ()
    )


@functools.lru_cache(maxsize=4096)
def _records_read(graph: "type[Actor]", event: str) -> "list[tuple[type[Actor], type]]":
    """The records that an event fills, in a graph and in the graphs that it runs."""
    filled = {graph.PAYLOADS.get(name) for name in descriptors(event)}
    found = []
    for attribute, annotation in _state_of(graph).values():
        if attribute in filled:
            found.append((graph, annotation))
        elif isinstance(holder := typing.get_origin(annotation), type) and Graph in holder.mro():
            found += _records_read(typing.get_args(annotation)[0], event)
    return found

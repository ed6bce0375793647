"""Reads `[events]`: the names of events, and the typed fields of their payloads."""

import functools
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...graphs.diagnostics import Location, listing, suggestion
from ...nodes.catalog import Catalog
from ...nodes.node_types import RESERVED_KEYS, RESULT
from ...nodes.ports import fields_of
from ...runtime.events import ACTION_EVENTS, BUILT_IN, descriptors
from ..emit.names import identifier
from ..expressions.literals import zero
from ..report import Problem, Report
from .declarations import PORT_KEYS, Declared, declaration

_KEYS = ("doc", "fields", "outside")
# A field becomes a port of event.send, and a keyword of `send`.
TAKEN_FIELDS = (*RESERVED_KEYS, "event", "to", "receiver", "delay", "id", "then", "context", "self")


@dataclass(frozen=True)
class EventType:
    """One declared event. With `outside`, a host program or a test sends or hears it."""

    fields: Mapping[str, Declared] = field(default_factory=dict)
    doc: str = ""
    outside: bool = False


class _Reader(NamedTuple):
    report: Report
    catalog: Catalog


def name_fault(name: str) -> str | None:
    """Why nothing can be sent under a name, if it can't."""
    if "*" in name or not all(part.strip() for part in name.split(".")):
        return f"{name[:60]!r} is no event's name: that is words joined by dots, with no `*`."
    return None


class Events(dict[str, EventType]):
    """The events that a graph knows, by name."""

    @staticmethod
    @functools.cache
    def built_in() -> "Events":
        """Those that the engine sends."""
        events = Events()
        for name, payload in BUILT_IN.items():
            ports = fields_of(payload) if payload else {}
            fields = {key: Declared(port, zero(port.type)) for key, port in ports.items()}
            events[name] = EventType(fields, outside=True)
        return events

    def with_actions(self, actions: Collection[str]) -> "Events":
        """These and those of an input map's actions, so that expressions can read each one's."""
        names = (f"{family}.{action}" for family in ACTION_EVENTS for action in actions)
        return Events(self | dict.fromkeys(names, EventType(outside=True))) if actions else self

    def fields_of(self, event: str) -> dict[str, Declared]:
        """An event's fields, with those of each event that its name begins with."""
        families = sorted(descriptors(event) & self.keys())
        return {name: each for family in families for name, each in self[family].fields.items()}

    def extended(self, table: Mapping[str, Any], report: Report, catalog: Catalog) -> "Events":
        """These and the sound ones of an `[events]` table. The others are reported."""
        events = Events(self) if table else self
        for name in sorted(table):
            with report.catching(("events", name), f"event {name!r}: "):
                found = _read(_Reader(report, catalog), ("events", name), table[name])
                for key, each in events.fields_of(name).items():
                    if key in found.fields and found.fields[key].port.type != each.port.type:
                        raise Problem(f"its field {key!r} is already a {each.port.type}.")
                known = events.get(name, EventType())
                fields = {**known.fields, **found.fields}
                doc, outside = found.doc or known.doc, found.outside or known.outside
                events[name] = EventType(fields, doc, outside)
        return events


def _read(reader: _Reader, location: Location, table: Any) -> EventType:
    name = str(location[-1])
    if fault := name_fault(name):
        raise Problem(fault)
    if not isinstance(table, dict):
        raise Problem(f'it must be a table: `{name} = {{}}`, or `{name} = {{ type = "float" }}`.')
    single = {k: v for k, v in table.items() if k in (*PORT_KEYS, "default") and k != "doc"}
    for key in sorted(table.keys() - single.keys() - set(_KEYS)):
        if isinstance(table[key], dict):
            raise Problem(
                f"{key!r} could be a field or part of its name. Put a field in `fields`, "
                f'or the name in quotes: "{name}.{key}".'
            )
        advice = suggestion(key, [*_KEYS, "type"], f"The keys are {listing([*_KEYS, 'type'])}.")
        reader.report.warning((*location, key), f"{name!r} has an unknown key {key!r}.{advice}")
    written = table.get("fields", {})
    if not isinstance(written, dict) or (written and single):
        raise Problem("`fields` is a table like `[inputs]`, and takes the place of `type`.")
    if not isinstance(outside := table.get("outside", False), bool):
        raise Problem("`outside` must be true or false.")
    fields = {RESULT: declaration(reader, (*location, RESULT), single)} if single else {}
    for key, each in written.items():
        with reader.report.catching((*location, "fields", key), f"{name!r}, field {key!r}: "):
            if key in TAKEN_FIELDS or identifier(key) != key:
                raise Problem(f"its name must be one word, and none of {', '.join(TAKEN_FIELDS)}.")
            fields[key] = declaration(reader, (*location, "fields", key), each)
    return EventType(fields, str(table.get("doc", "")), outside)

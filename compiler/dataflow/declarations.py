"""Reads `[inputs]` and `[variables]`, and the types that `[outputs]` may state."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ...graphs.diagnostics import Location, listing, suggestion
from ...nodes.catalog import Catalog
from ...nodes.port_types import ANY, STR, Choice, ListOf, Maybe, PortType, core
from ...nodes.ports import Port, Range
from ..expressions.folding import value_of
from ..expressions.form import Expr
from ..expressions.literals import checked, guess, literal, zero
from ..report import Problem, Report
from ..units import Job

PORT_KEYS = ("type", "doc", "choices", "min", "max", "unit")
SCOPES = ("graph", "agent", "squad", "game")
_OTHER_SPELLINGS = {"text": "str", "string": "str", "number": "float", "double": "float"}


@dataclass(frozen=True)
class Declared:
    """An input or a variable, and what it is when nothing else is given."""

    port: Port
    default: Expr | None
    scope: str = "graph"


class Reader(Protocol):
    """The part of a `Job` that declarations need."""

    @property
    def report(self) -> Report: ...

    @property
    def catalog(self) -> Catalog: ...


def read_section(job: Job, section: str, can_share: bool = False) -> dict[str, Declared]:
    """The sound declarations of `inputs` or `variables`. The others are reported."""
    declared = {}
    for name, written in getattr(job.graph, section).items():
        with job.report.catching((section, name), f"{section[:-1]} {name!r}: "):
            if section == "variables" and name in job.graph.inputs:
                raise Problem("an input has the same name. Rename one of them.")
            declared[name] = declaration(job, (section, name), written)
            if declared[name].scope != "graph" and not can_share:
                raise Problem("only a graph that runs in time can share one. Remove `scope`.")
    return declared


def declaration(job: Reader, location: Location, written: Any) -> Declared:
    """One input, variable or field of an event. Raises `Problem`."""
    if isinstance(written, str):
        key = "type" if job.catalog.port_type(written) else "default"
        raise Problem(
            f'bare text could be a type or a value. Write {{ {key} = "{written[:20]}" }}.'
        )
    table = written if isinstance(written, dict) else {"default": written}
    is_variable = location[0] == "variables"
    port = read_port(job, location, table, ("default", "scope") if is_variable else ("default",))
    scope = table.get("scope", "graph") if is_variable else "graph"
    if scope not in SCOPES:
        advice = suggestion(str(scope), SCOPES, f"Use {listing(SCOPES)}.")
        raise Problem(f"there is no scope {str(scope)[:40]!r}.{advice}")
    default = checked(literal(table["default"], port.type), port) if "default" in table else None
    if port.type == ANY:
        if default is None or core(default.type) == ANY:
            raise Problem('it needs a type, such as `type = "float"`.')
        port = dataclasses.replace(port, type=guess(table["default"]).type)
    if default is None and (location[0] != "inputs" or isinstance(port.type, Maybe)):
        default = zero(port.type)
    if default is not None:
        try:
            port = dataclasses.replace(port, default=value_of(default))
        except Exception as error:  # noqa: BLE001
            raise Problem(f"{port.type} refuses the default: {error}") from None
    return Declared(port, default, scope)


def read_port(
    job: Reader, location: Location, table: Mapping[str, Any], other_keys: tuple[str, ...]
) -> Port:
    """The port that a table declares. Its type is `ANY` if it states none."""
    known = PORT_KEYS + other_keys
    for key in table:
        if key not in known:
            advice = suggestion(key, known, f"The keys are {listing(known)}.")
            job.report.warning(
                (*location, key), f"{location[-1]!r} has an unknown key {key!r}.{advice}"
            )
    bounds = table.get("min", -math.inf), table.get("max", math.inf)
    if not all(type(bound) in (int, float) for bound in bounds):
        raise Problem("`min` and `max` must be numbers.")
    return Port(
        str(location[-1]),
        _type(job, table),
        doc=str(table.get("doc", "")),
        range=Range(*bounds) if table.keys() & {"min", "max"} else None,
        unit=str(table.get("unit", "")),
    )


def _type(job: Reader, table: Mapping[str, Any]) -> PortType:
    found: PortType | None = ANY
    if "type" in table:
        text = str(table["type"])
        if (found := job.catalog.port_type(text)) is None:
            known = job.catalog.port_types
            advice = suggestion(_OTHER_SPELLINGS.get(text, text), known, f"Use {listing(known)}.")
            if text == "list":
                advice = " Say what is in it, as in 'list[float]'."
            raise Problem(f"there is no type {text[:60]!r}.{advice}")
    if (choices := table.get("choices")) is None:
        return found
    is_text = isinstance(choices, list) and all(isinstance(each, str) for each in choices)
    if not (choices and is_text and found in (ANY, STR, ListOf(STR))):
        raise Problem('`choices` must be a list of texts, with `type = "str"`.')
    choice = Choice(tuple(dict.fromkeys(choices)))
    return ListOf(choice) if isinstance(found, ListOf) else choice

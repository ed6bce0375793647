"""`simulate`: one graph that runs in time, driven by events from the command line."""

import json
import math
import re
import sys
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from cyclopts import Parameter

from ..graphs import GraphError
from ..graphs.diagnostics import listing, suggestion
from .faults import WrongCall, compiled, running
from .simulating_animation import simulate_animation
from .simulating_screen import shown_by, use_widget

if TYPE_CHECKING:
    from ..compiler.units import Unit
    from ..nodes.ports import Port
    from ..runtime.actor import Actor
    from ..runtime.events import Event

MAX_SECONDS = 86_400

_PAYLOAD = re.compile(r"(.+?):(\s*\w+\s*=.*)", re.DOTALL)
# A value runs to the next `,name=` that is outside quotes and brackets.
_FIELD = re.compile(r"""\s*(\w+)\s*=((?:"[^"]*"|'[^']*'|\{[^}]*\}|.)*?)(?:,(?=\s*\w+\s*=)|\Z)""")


class _Sending(NamedTuple):
    event: str
    payload: dict[str, Any]


def simulate(
    graph: Path,
    *steps: str,
    seed: int = 0,
    details: Annotated[bool, Parameter(negative=())] = False,
) -> None:
    """Print the active states of a graph that runs in time, at the start and after each step.

    Args:
        graph: The graph file.
        steps: Events to send, such as `alarm` or `hurt:damage=5,by=arrow`, and times to let pass,
            such as `+2.5`. An animation graph takes motions, and inputs such as `pace=2`.
            A screen also takes its widgets' exits and values: `play.clicked`, `name.text=Ada`.
        seed: Decides the random numbers.
        details: Also print what is running, the variables, and the events that the step sent out.
    """
    from ..compiler import load
    from ..compiler.kinds import kinds
    from ..runtime import Context

    times = {step: _seconds(step) for step in steps if step.startswith("+")}
    played = "animation", "clip"
    timed = (name for name, kind in kinds().items() if kind.has_actions or name in played)
    unit = compiled(graph, *timed)
    if unit.kind == "animation":
        simulate_animation(graph, unit, steps, times, _value, seed, details)
        return
    interface = unit.interface
    if needed := [name for name, port in interface.inputs.items() if port.required]:
        raise GraphError.at(graph, f"input {needed[0]!r} needs a default, to be simulated.")
    sendings = {step: _sending(step, unit) for step in steps if step not in times}
    is_screen = unit.kind == "screen"
    for event in () if is_screen else dict.fromkeys(each.event for each in sendings.values()):
        _warn_if_unheard(event, interface.events)
    with running(graph):
        sent: list[Event] = []
        actor = load(graph)(Context(seed=seed, on_send=sent.append if details else None))
        for step in (None, *steps):
            if step in times:
                actor.advance(times[step])
            elif step is not None and not (is_screen and use_widget(actor, step, _value)):
                if is_screen:
                    _warn_if_unheard(sendings[step].event, interface.events)
                actor.send(sendings[step].event, **sendings[step].payload)
            line = {"states": actor.states} | (_details(actor, unit, sent) if details else {})
            line |= shown_by(actor) if is_screen else {}
            print(json.dumps(line, ensure_ascii=False))
            sent.clear()


def _details(actor: "Actor", unit: "Unit", sent: "list[Event]") -> dict[str, Any]:
    from ..runtime.plain_data import to_plain

    interface = unit.interface
    details = {
        "running": actor.running,
        "variables": {name: getattr(actor, interface.fields[name]) for name in interface.variables},
        "sent": [{"event": e.name, "receiver": e.to, "fields": dict(e.payload)} for e in sent],
    }
    return to_plain(details, unit.source)


def _seconds(step: str) -> float:
    try:
        seconds = float(step)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= MAX_SECONDS:
        raise WrongCall(f"{step!r} is no time. Write seconds up to {MAX_SECONDS:,}, as in +2.5")
    return seconds


def _warn_if_unheard(event: str, heard: set[str]) -> None:
    from ..runtime.events import descriptors

    if heard.isdisjoint(descriptors(event)):
        advice = " To let time pass, put + before it." * event.replace(".", "").isdigit()
        advice = advice or " Write a payload as event:field=value." * (":" in event or "=" in event)
        print(
            f"warning: nothing hears {event!r}.{advice or suggestion(event, heard)}",
            file=sys.stderr,
        )


def _sending(step: str, unit: "Unit") -> _Sending:
    if not (found := _PAYLOAD.fullmatch(step)):
        return _Sending(step, {})
    event, ports = found[1], _fields_of(found[1], unit)
    payload = {}
    for name, text in _FIELD.findall(found[2]):
        if name not in ports:
            otherwise = f"It has {listing(ports)}." if ports else "Declare it in `[events]`."
            advice = suggestion(name, ports, otherwise)
            raise WrongCall(f"the event {event!r} has no field {name!r}.{advice}")
        payload[name] = _value(text.strip(), ports[name])
    return _Sending(event, payload)


def _fields_of(event: str, unit: "Unit") -> dict[str, "Port"]:
    """As the graph, or one that runs inside it, declares them."""
    from ..compiler.report import Report
    from ..compiler.units import with_subgraphs
    from ..compiler.workspace import Workspace

    workspace, ports = Workspace(unit.path), {}
    for graph in (workspace.graph(each.path) for each in reversed(with_subgraphs([unit]))):
        events = workspace.events.extended(graph.events, Report(graph.toml), workspace.catalog)
        ports |= {name: each.port for name, each in events.fields_of(event).items()}
    return ports


def _value(text: str, port: "Port") -> Any:
    """A value is written as in a graph file, except that text needs no quotes."""
    from ..compiler.expressions.folding import value_of
    from ..compiler.expressions.literals import checked, literal
    from ..compiler.report import Problem
    from ..nodes.port_types import STR

    try:
        written = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        written = text
    try:
        is_bare_text = port.type == STR and not isinstance(written, str)
        return value_of(checked(literal(text if is_bare_text else written, port.type), port))
    except Problem as problem:
        cause = str(problem).partition(" For a wire")[0]
        raise WrongCall(f"field {port.name!r}: {cause}") from None

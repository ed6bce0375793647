"""Which lines show a probe: its outputs, with the limits that watch them and the events sent."""

from collections.abc import Iterator
from typing import NamedTuple

from ....compiler.units import Unit
from ....graphs import GraphFile
from ....graphs.model import wires_in
from ....nodes.library.probe_events import Threshold
from ....nodes.port_types import BOOL, VEC2, VEC3, Maybe
from ....nodes.probing import is_probe, reading_of
from ...panels.series import Style, axes_of
from ...play.taps import LENGTH, LIMIT, READING, RESET, SENT


class Trace(NamedTuple):
    """`key` is a `Tap`'s."""

    key: str
    style: Style


def probes_of(unit: Unit) -> list[str]:
    """In the order of their names."""
    return sorted(name for name, node_type in unit.nodes.items() if is_probe(node_type))


def outputs_of(unit: Unit, probe: str) -> dict[str, list[Trace]]:
    """The lines of each output that has any."""
    node_type = unit.nodes[probe]
    ports, is_stream = node_type.outputs, reading_of(node_type)[1]
    found = {}
    for name, port in ports.items():
        key = probe if len(ports) == 1 else f"{probe}.{name}"
        inner = port.type.item if isinstance(port.type, Maybe) else port.type
        lengths = [LENGTH] * (inner in (VEC2, VEC3) and "length" not in ports)
        style: Style = "dots" if is_stream else "line"
        numbers = [Trace(key + axis, style) for axis in (*axes_of(inner), *lengths)]
        if traces := [Trace(key, "steps")] if inner == BOOL else numbers:
            found[name] = traces
    return found


def traces_of(unit: Unit, graph: GraphFile, probe: str, output: str = "") -> list[Trace]:
    """Of one output, or with none of all."""
    outputs = outputs_of(unit, probe)
    traces = [each for name in outputs if output in ("", name) for each in outputs[name]]
    if unit.nodes[probe].definition is Threshold:
        traces.insert(0, Trace(probe + READING, "line"))
        traces += _band(probe)
    traces.append(Trace(probe + SENT, "marks"))
    for follower, port in _followers(unit, graph, probe, output):
        if unit.nodes[follower].definition is Threshold and port == "reading":
            traces += [Trace(follower, "steps"), *_band(follower)]
        traces.append(Trace(follower + SENT, "marks"))
    return list(dict.fromkeys(traces))


def _band(threshold: str) -> list[Trace]:
    return [Trace(threshold + LIMIT, "limit"), Trace(threshold + RESET, "reset")]


def _followers(unit: Unit, graph: GraphFile, probe: str, output: str) -> Iterator[tuple[str, str]]:
    """Each probe that an output is wired straight to, and the port."""
    for name in probes_of(unit):
        for port, value in graph.nodes[name].keys.items():
            wires = (wire for wire in wires_in(value, ()) if wire.node == probe)
            if any(not output or wire.port in (None, output) for wire in wires):
                yield name, port

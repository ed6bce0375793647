"""Checks an audio graph's nodes, tells signals from control values, and cuts loops at delays."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import networkx as nx

from ....nodes.audio import RAMPED
from ....nodes.library import structure
from ....nodes.library.audio.delays import Delay
from ....nodes.library.audio.sources import bus
from ....nodes.node_types import RESULT, NodeType
from ....nodes.port_types import ANY, BOOL, FLOAT, INT, SIGNAL, ListOf, PortType, core
from ....nodes.ports import Port
from ....runtime.audio.mixing import MASTER, RATE
from ....runtime.audio.mixing.lines import PREVIOUS_FRAMES, SHORTEST_LOOP
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound, setting_of
from ...dataflow.inference import Checker
from ...dataflow.sorting import Edge
from ...dataflow.values import SwitchedOff, Values, is_computed
from ...emit.array_printer import has_array_form
from ...emit.callable_graph import read_outputs
from ...expressions.conversions import convert
from ...expressions.form import Const, Expr, Invoke, Key, Op, Read, reads
from ...report import Problem, Report
from ...units import Job, Unit
from .. import Kind
from .facts import HEARD, facts_of

SILENCE = Const(FLOAT, 0.0)
_Outputs = dict[str, Expr | Problem]


def is_nested(node_type: NodeType) -> bool:
    """Whether it is another audio graph."""
    return isinstance(node_type.definition, Unit) and node_type.definition.kind == "audio"


def is_previous(bound: Bound) -> bool:
    """Whether it is a Previous node."""
    return bound.type.definition is structure.previous


def _as_number(value: Any) -> Any:
    """A signal, typed so that arithmetic takes it."""
    is_signal = getattr(value, "type", None) == SIGNAL
    return dataclasses.replace(value, type=FLOAT) if is_signal else value


class _Values(Values):
    def wire(self, reference: str) -> Expr:
        return _as_number(super().wire(reference))

    def read(self, written: Any, wanted: PortType) -> Expr:
        """Any number will do for a signal."""
        is_wire = isinstance(written, dict) and is_computed(written)
        is_whole = is_wire and wanted == SIGNAL and super().read(written, ANY).type == INT
        return super().read(written, FLOAT if is_whole else wanted)


class AudioFlow(Dataflow):
    """`results` are the outputs, the one that is heard first."""

    LOOP_CLOSER = "an audio.delay or a time.previous node"
    VALUES = _Values

    def __init__(self, job: Job, kind: Kind) -> None:
        self.facts = facts_of(job.unit)
        self.signals: set[Key] = set()
        # The nodes that are read before they are written: the port, and the fewest frames between.
        self.closers: dict[str, tuple[str, int]] = {}
        super().__init__(job, kind)
        self.results = self._read_outputs()
        for name, each in self.inputs.items():
            if core(each.port.type) == SIGNAL != each.port.type:
                job.report.error(("inputs", name), f"input {name!r}: it can take only one signal.")
        if not job.report.failed:
            self._gather_facts()

    def is_signal(self, value: Expr) -> bool:
        """Whether it has a value for each frame."""
        return any(
            self.inputs[each.name].port.type == SIGNAL
            if each.scope == "input"
            else (each.name, each.port) in self.signals
            for each in reads(value)
        )

    def _sort(self) -> list[str]:
        """A Previous node always gives what it holds first, and a delay does if it is in a loop."""
        self.closers = {n: (RESULT, 0) for n, each in self.nodes.items() if is_previous(each)}
        edges = [edge for each in self.nodes.values() for edge in self._edges_of(each)]
        wires = nx.DiGraph(edges)
        for knot in nx.strongly_connected_components(wires):
            for name in knot & self.nodes.keys():
                is_delay = self.nodes[name].type.definition is Delay
                is_looped = len(knot) > 1 or wires.has_edge(name, name)
                if is_delay and is_looped and not self.nodes[name].node.bypass:
                    self.closers[name] = "audio", 0
        self.closers = dict(sorted(self.closers.items()))
        return super()._sort()

    def _edges_of(self, bound: Bound) -> Iterator[Edge]:
        return super()._edges_of(self._opened(bound))

    def _opened(self, bound: Bound) -> Bound:
        """A node without the port that closes its loop."""
        if bound.name not in self.closers:
            return bound
        closing = self.closers[bound.name][0]
        keys = {key: value for key, value in bound.keys.items() if key != closing}
        inputs = {name: port for name, port in bound.type.inputs.items() if name != closing}
        return Bound(bound.node, dataclasses.replace(bound.type, inputs=inputs), keys)

    def _check_nodes(self, report: Report, may_widen: bool = True) -> None:
        for name in self._order:
            with report.catching(("nodes", name)):
                self.values.outputs[name] = self._check(self.nodes[name], report)
        for name in self.closers.keys() & self.values.outputs.keys():
            with report.catching(("nodes", name)):
                self._close(self.nodes[name], report)

    def _check(self, bound: Bound, report: Report) -> _Outputs:
        name = bound.name
        if name in self._stubbed:
            raise Problem("a node of an audio graph can't be stubbed. Feed its bus or its input.")
        if name in self.closers:
            return self._open(bound, report)
        outputs = super()._check(bound, report)
        if "Block" not in bound.type.needs and not is_nested(bound.type):
            self._check_maths(name)
            with contextlib.suppress(SwitchedOff):
                self._show_signals(bound, outputs)
            return outputs
        if bound.node.bypass:
            return outputs | self._bypassed(bound)
        self._check_ports(bound, self.arguments[name].values)
        if bound.type.definition is bus and setting_of(bound, "name").strip() in ("", MASTER):
            message = f"a bus needs a name, and {MASTER!r} is the volume of the whole mix."
            raise Problem(message, bound.at("name"))
        known = {port: each for port, each in outputs.items() if not isinstance(each, Problem)}
        if len(known) == 1 and isinstance(only := next(iter(known.values())), Op):
            whole = self.steps[name, None].value, *only.operands[1:]
            known[next(iter(known))] = dataclasses.replace(only, operands=whole)  # `call().audio`
        if bound.type.result != "single":
            outputs = self._assign(name, known, report)
        for port, value in outputs.items():
            if isinstance(value, Read) and bound.type.outputs[port].type == SIGNAL:
                self.signals.add((name, value.port))
        return outputs

    def _check_maths(self, name: str) -> None:
        for key, step in self.steps.items():
            if key[0] == name and self.is_signal(step.value):
                if isinstance(step.value, Invoke):
                    raise Problem(
                        f"{self.nodes[name].type.name} works on single values, and not on signals. "
                        "Use an expression, an audio node or an audio graph."
                    )
                self._check_arithmetic(step.value)
                self.signals.add(key)

    def _show_signals(self, bound: Bound, outputs: _Outputs) -> None:
        """Gives a maths node's ports the type `signal` where they have one, for editors."""
        shown = self.job.unit.nodes[bound.name]
        wired = {n: bound.keys[n] for n in shown.inputs if is_computed(bound.keys.get(n))}
        given = {name: self.values.read(each, ANY) for name, each in wired.items()}

        def retyped(ports: Mapping[str, Port], values: Mapping[str, Any]) -> dict[str, Port]:
            numbers = {n: v for n, v in values.items() if getattr(v, "type", None) == FLOAT}
            signals = (name for name, each in numbers.items() if self.is_signal(each))
            return {**ports, **{n: dataclasses.replace(ports[n], type=SIGNAL) for n in signals}}

        self.job.unit.nodes[bound.name] = dataclasses.replace(
            shown, inputs=retyped(shown.inputs, given), outputs=retyped(shown.outputs, outputs)
        )

    def _check_arithmetic(self, value: Expr) -> None:
        if isinstance(value, Op) and self.is_signal(value):
            # What the control values are made of doesn't matter: they are worked out as ever.
            plain = tuple(Read(_as_number(each).type, "node", "") for each in value.operands)
            alone = dataclasses.replace(_as_number(value), operands=plain)
            types = {each.type for each in (alone, *plain)}
            if not (types <= {BOOL, INT, FLOAT} and has_array_form(alone)):
                raise Problem("a signal can only go through arithmetic on plain numbers.")
            for each in value.operands:
                self._check_arithmetic(each)

    def _check_ports(self, bound: Bound, values: Mapping[str, Expr]) -> None:
        for name, value in values.items():
            port_type, is_signal = bound.type.inputs[name].type, self.is_signal(value)
            try:
                is_listed = isinstance(value, Op) and value.op == "list"
                if core(port_type) == SIGNAL and isinstance(port_type, ListOf):
                    if not (is_listed or isinstance(value, Const)):
                        raise Problem("wire each signal by itself, in [ ].")
                elif core(port_type) != SIGNAL and port_type is not RAMPED and is_signal:
                    cure = ', or give the input `type = "signal"`' * is_nested(bound.type)
                    raise Problem(f"it takes a control value, and no signal. Rewire it{cure}.")
                for each in value.operands if isinstance(value, Op) and is_listed else [value]:
                    self._check_arithmetic(each)
            except Problem as problem:
                raise Problem(f"port {name!r}: {problem}", bound.at(name)) from None

    def _bypassed(self, bound: Bound) -> _Outputs:
        """It gives its first signal, or with none silence."""
        ports = (name for name, each in bound.type.inputs.items() if core(each.type) == SIGNAL)
        written = bound.keys.get(next(ports, ""))
        written = written[0] if isinstance(written, list) and written else written
        value = self.values.read(written, FLOAT) if is_computed(written) else SILENCE
        return {name: value for name, each in bound.type.outputs.items() if each.type == SIGNAL}

    def _open(self, bound: Bound, report: Report) -> _Outputs:
        name, values, frames = bound.name, {}, PREVIOUS_FRAMES
        if is_previous(bound) and bound.node.bypass:
            raise Problem("a Previous node can't be bypassed. Remove `bypass`.")
        if not is_previous(bound):
            given = Checker(self.job, report, self.values, self._opened(bound)).check().values
            seconds = given.get("seconds", Const(FLOAT, bound.type.inputs["seconds"].default))
            self._check_ports(bound, values := {"seconds": seconds})
            least = seconds.value if isinstance(seconds, Const) else setting_of(bound, "shortest")
            if (frames := round(least * RATE)) < SHORTEST_LOOP:
                message = (
                    f"in a loop it must be at least {SHORTEST_LOOP / RATE:.4f} s. Lengthen it."
                )
                raise Problem(f"port 'seconds': {message}", bound.at("seconds"))
            if not isinstance(seconds, Const) or abs(least * RATE - frames) > 1e-6:
                frames -= 3  # a time between two frames reads those round it
        self.closers[name] = self.closers[name][0], frames
        call = Invoke(ANY, name, tuple(values), tuple(values.values()))
        self.steps[name, None] = Step((name, None), call)
        self.signals.add((name, None))
        return {RESULT: Read(SIGNAL, "node", name)}

    def _close(self, bound: Bound, report: Report) -> None:
        port = self.closers[bound.name][0]
        only = dataclasses.replace(bound.type, inputs={port: bound.type.inputs[port]})
        values = Checker(self.job, report, self.values, Bound(bound.node, only, bound.keys)).check()
        self._check_ports(bound, values.values)
        key = bound.name, None
        self.steps[key] = dataclasses.replace(self.steps[key], update=values.values[port])

    def _read_outputs(self) -> dict[str, Expr]:
        results, job = read_outputs(self), self.job
        ports = job.unit.interface.outputs
        for name, value in results.items():
            with job.report.catching(("outputs", name), f"output {name!r}: "):
                self._check_arithmetic(value)
                stated = job.graph.outputs[name]
                if self.is_signal(value):
                    is_other = isinstance(stated, dict) and stated.get("type", "signal") != "signal"
                    if is_other:
                        raise Problem('a signal can only leave as `type = "signal"`.')
                    results[name] = convert(value, FLOAT)
                    ports[name] = dataclasses.replace(ports[name], type=SIGNAL)
                elif value is SILENCE or (name == HEARD and value.type == FLOAT):
                    ports[name] = dataclasses.replace(ports[name], type=SIGNAL)
        if not job.graph.outputs:
            advice = f'Add `{HEARD} = {{ from = "node" }}` under [outputs].'
            job.report.error(("outputs",), f"it gives no sound. {advice}")
        order = sorted(ports, key=lambda name: (name != HEARD, ports[name].type != SIGNAL, name))
        job.unit.interface.outputs = {name: ports[name] for name in order}
        return {name: results[name] for name in order if name in results}

    def _gather_facts(self) -> None:
        facts, live = self.facts, {step.key[0] for step in self.needed(self.results.values())}
        for name, bound in self.nodes.items():
            if bound.type.definition is bus:  # one that is bypassed or unwired is muted on purpose
                facts.buses.add(setting_of(bound, "name"))
            if is_nested(bound.type):
                facts.buses |= facts_of(bound.type.definition).buses
            if name in live and is_nested(bound.type):
                inner = facts_of(bound.type.definition).longest_block
                facts.longest_block = min(facts.longest_block, inner)
            if name in live and name in self.closers:
                facts.longest_block = min(facts.longest_block, self.closers[name][1])

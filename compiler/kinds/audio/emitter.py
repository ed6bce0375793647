"""Writes an audio graph's class: a call for each node, and a ramp for each number that changes."""

import math
from collections.abc import Mapping

from ....nodes.audio import RAMPED
from ....nodes.library.audio.delays import Delay
from ....nodes.port_types import FLOAT, INT, SIGNAL, ListOf, PortType, core
from ....nodes.ports import Range
from ....runtime.audio.mixing import LONGEST_BLOCK, AudioGraph
from ....runtime.audio.mixing.lines import Previous
from ...dataflow import Step
from ...dataflow.binding import setting_of
from ...emit.array_printer import ARRAYS, ArrayPrinter
from ...emit.callable_graph import outputs_class, write_method
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.names import identifier
from ...emit.printer import ATOM, Site
from ...expressions.form import Const, Expr, Invoke, Op, Read
from .flow import AudioFlow, is_nested, is_previous

_MIXING = "wirework.runtime.audio.mixing"


class _SignalPrinter(ArrayPrinter):
    """Arithmetic on signals, in which control values are ramped and choices are cross-fades."""

    def __init__(self, cls: "AudioClass") -> None:
        super().__init__(cls.module, cls._name_of, cls._invoke, cls.doc_of)
        self._cls = cls

    def _print(self, expr: Expr, site: Site) -> tuple[str, int]:
        cls, is_signal = self._cls, self._cls.flow.is_signal
        if isinstance(expr, Const):
            return super()._print(expr, site)
        if not is_signal(expr):
            is_number = expr.type in (FLOAT, INT, SIGNAL)
            return cls.ramped(expr, site) if is_number else cls.printer.text(expr, site, ATOM), ATOM
        if isinstance(expr, Op) and expr.op == "if" and not is_signal(expr.operands[1]):
            one, test, other = expr.operands
            parts = self.text(other, site), self.text(one, site), cls.ramped(test, site)
            return f"{self._module.use(ARRAYS, 'lerp')}({', '.join(parts)})", ATOM
        return super()._print(expr, site)


class AudioClass(GraphClass):
    """`write` gives the unit its code."""

    flow: AudioFlow  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, flow: AudioFlow) -> None:
        super().__init__(flow, AudioGraph)
        self._block = self.module.names.fresh("block")
        self._signals = _SignalPrinter(self)

    def write(self) -> None:
        """Finishes the class."""
        flow, interface, body = self.flow, self.job.unit.interface, Code()
        name, outputs = outputs_class(self)
        for each, keyword in interface.keywords.items():
            self._trace(body, f"inputs.{each}", keyword)
        steps = flow.needed(flow.results.values())
        for step in steps:
            self._write_step(body, step)
        for step in steps:
            if step.update:
                node = step.key[0]
                body.add(f"{self.memory(node)}.write({self.signal(step.update, node)})", node)
        results = [
            f"{interface.fields[each]}={self._for_port(value, 'outputs', each, port.type, None)}"
            for (each, port), value in zip(
                interface.outputs.items(), flow.results.values(), strict=True
            )
        ]
        body.add(f"return {name}({', '.join(results)})", "outputs")
        self._write_tables()
        block = f"{self._block}: {self.module.use(_MIXING, 'Block')}"
        write_method(self, [block, *self.parameters()], name, body)
        self.finish(outputs)

    def _write_tables(self) -> None:
        facts, keywords = self.flow.facts, self.job.unit.interface.keywords
        if facts.buses:
            self.table("BUSES", self.module.value(sorted(facts.buses)))
        if keywords:
            pairs = (f"{quoted(name)}: {quoted(each)}" for name, each in keywords.items())
            self.table("INPUTS", f"{{{', '.join(pairs)}}}")
        if facts.longest_block < LONGEST_BLOCK:
            self.constants.add(f"LONGEST_BLOCK = {facts.longest_block}")

    def _write_step(self, body: Code, step: Step) -> None:
        node, port = step.key
        node_type, local = self.flow.nodes[node].type, self.local(node, port)
        is_maths = "Block" not in node_type.needs and not is_nested(node_type)
        if not (is_maths and step.key in self.flow.signals):
            value = self.text(step.value, node)
        elif step.value.type == FLOAT:
            value = self.signal(step.value, node)
        else:
            value = self._signals.text(step.value, Site(node))
        if is_maths or not port:
            body.comment(self.doc_of(node))
        body.add(f"{local} = {value}", node)
        if port or is_maths or len(node_type.outputs) == 1:
            self._trace(body, f"{node}.{port}" if port else node, local)

    def _trace(self, body: Code, wire: str, value: str) -> None:
        if self.job.debug:
            body.add(f"{self._block}.trace(self, {quoted(wire)}, {value})")

    def ramped(self, value: Expr, site: Site, bounds: Range | None = None) -> str:
        """A control value, through a ramp of its own."""
        attribute = self.members.fresh("_" + identifier(f"{site.node}_{site.port or 'ramp'}"))
        ramp = self.module.use(_MIXING, "Ramp")
        limits = {"low": bounds.low, "high": bounds.high} if bounds else {}
        given = (f"{k}={self.module.value(v)}" for k, v in limits.items() if math.isfinite(v))
        self._declare(attribute, attribute[1:], ramp)
        self._setup.add(f"self.{attribute} = {ramp}({', '.join(given)})", site.node)
        return f"self.{attribute}({self._block}, {self.text(value, *site)})"

    def signal(self, value: Expr, node: str, port: str = "") -> str:
        """Any number or signal, as a block."""
        if isinstance(value, Read) and self.flow.is_signal(value):
            return self._name_of(value)
        if isinstance(value, Const) and not value.value:
            return f"{self._block}.silence"
        return f"{self._block}.signal({self._signals.text(value, Site(node, port))})"

    def _for_port(
        self, value: Expr, node: str, port: str, wanted: PortType, bounds: Range | None
    ) -> str:
        if isinstance(value, Const) and not isinstance(value.value, float | int):
            return self.text(value, node, port) if value.value != [] else "[]"
        if core(wanted) == SIGNAL and isinstance(wanted, ListOf) and isinstance(value, Op):
            return f"[{', '.join(self.signal(each, node, port) for each in value.operands)}]"
        if core(wanted) == SIGNAL:
            return self.signal(value, node, port)
        if wanted is not RAMPED:
            return self.text(value, node, port)
        if isinstance(value, Const):
            within = min(max(value.value, bounds.low), bounds.high) if bounds else value.value
            return self.text(value if within == value.value else Const(FLOAT, float(within)), node)
        if not self.flow.is_signal(value):
            return self.ramped(value, Site(node, port), bounds)
        limits = ", ".join(map(self.module.value, (bounds.low, bounds.high))) if bounds else ""
        return self.signal(value, node, port) + f".clip({limits})" * bool(bounds)

    def keywords(self, node: str, values: Mapping[str, Expr]) -> list[str]:
        """See `GraphClass`."""
        ports = self.flow.nodes[node].type.inputs
        texts = {
            name: self._for_port(each, node, name, ports[name].type, ports[name].range)
            for name, each in values.items()
        }
        written = {name: Const(FLOAT, _Code(text)) for name, text in texts.items()}
        block = [self._block] * is_nested(self.flow.nodes[node].type)
        return [*block, *super().keywords(node, written)]

    def text(self, expr: Expr, node: str, port: str = "") -> str:
        """See `GraphClass`."""
        if isinstance(expr, Const) and isinstance(expr.value, _Code):
            return expr.value
        return super().text(expr, node, port)

    def scoped(self, kind: str, node: str) -> str:
        """See `GraphClass`."""
        return self._block

    def _invoke(self, call: Invoke) -> str:
        if call.node not in self.flow.closers:
            return super()._invoke(call)
        bound, arguments = self.flow.nodes[call.node], [self._block]
        if bound.type.definition is Delay:
            seconds, allowed = call.operands[0], bound.type.inputs["seconds"].range
            assert allowed
            least = 0 if isinstance(seconds, Const) else setting_of(bound, "shortest")
            bounds = Range(least, allowed.high)
            arguments.append(self._for_port(seconds, call.node, "seconds", RAMPED, bounds))
        return f"{self.memory(call.node)}.read({', '.join(arguments)})"

    def _state_of(self, node: str) -> tuple[str, str]:
        if is_previous(self.flow.nodes[node]):
            name = self.module.refer(Previous)
            return name, f"{name}()"
        return super()._state_of(node)


class _Code(str):
    """An argument that has been printed already."""

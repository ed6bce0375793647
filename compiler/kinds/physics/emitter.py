"""Writes a physics graph's class: its readings, and the method that samples its probes."""

from collections import Counter
from collections.abc import Mapping

from ....nodes.node_types import RESULT
from ....nodes.port_types import PortType
from ....nodes.probing import reading_of
from ....runtime.physics.graph import Physics, Sampling
from ...dataflow import Step
from ...emit.actor_class import ActorClass, strings
from ...emit.callable_graph import outputs_class
from ...emit.code import Code, quoted
from ...emit.names import identifier
from ...emit.printer import Site
from ...expressions.form import Expr, Invoke
from ...expressions.literals import zero
from .flow import PhysicsFlow, ProbeNode, values_of
from .kernels import FieldWriter
from .timing import Pass


def write_physics(flow: PhysicsFlow, passes: list[Pass], outputs: Mapping[str, Expr]) -> None:
    """Gives the unit its code."""
    _PhysicsClass(flow, passes, outputs).write()


class _PhysicsClass(ActorClass):
    """Each probe's result is kept in `readings`, where all who are wired to it find it."""

    def __init__(self, flow: PhysicsFlow, passes: list[Pass], outputs: Mapping[str, Expr]) -> None:
        super().__init__(flow, Physics)
        self._flow, self._passes, self._outputs = flow, passes, outputs
        self._readings = self.supplied["readings"] = self.module.names.fresh("readings")
        self._words = {name: self.local(name) for name in flow.probes}
        for name, word in self._words.items():
            self._locals[name, None] = f"{self._readings}.{word}"
        parts = [values_of(flow.fields.values()), list(outputs.values())]
        parts += [self._calls(each.probes) for each in passes]
        parts += [self._calls([each.stream]) for each in passes if each.stream]
        uses = Counter(step.key[0] for part in parts for step in flow.behind(part)[0])
        self._is_in_loop = False
        self._shared = {node for node, count in uses.items() if count > 1}

    def write(self) -> None:
        interface, before = self.job.unit.interface, []
        outputs_name = ""
        if self._outputs:
            variables = interface.fields
            outputs_name, code = outputs_class(self)
            interface.fields = variables | interface.fields
            before.append(code)
            self.properties["outputs"] = outputs_name
        if self._flow.probes or self._outputs:
            before.append(self._write_readings(outputs_name))
        self.public_records = list(before)
        if self._flow.fields:
            (fields := FieldWriter(self, self._flow)).write()
            before += fields.kernels
        if self._passes or self._outputs:
            self._write_tables()
            self._write_sample(outputs_name)
        self.finish(*before)

    def scoped(self, kind: str, node: str) -> str:
        if kind != "Probe":
            return super().scoped(kind, node)
        if ("probe", node) not in self._attributes:
            attribute = self._attribute("probe", node)
            self._setup.add(f"self.{attribute} = self._probe({quoted(node)})")
        return f"self.{self._attributes['probe', node]}"

    def _attribute(self, purpose: str, node: str) -> str:
        name = self.members.fresh(f"_{identifier(node).rstrip('_')}_{purpose}")
        self._attributes[purpose, node] = name
        return name

    def _value_of(self, step: Step) -> str:
        """Only a node with memory that runs in two places must be kept to once in a tick."""
        node = step.key[0]
        value = self.text(step.value, node)
        if node not in self._shared or not self._remembers(node):
            return value
        if self._is_in_loop and isinstance(step.value, Invoke):  # where linters distrust a lambda
            callee, _, arguments = value.removesuffix(")").partition("(")
            parts = ", ".join(filter(None, [callee, arguments]))
            return f"self._once({quoted(node)}, {self.module.use('functools', 'partial')}({parts}))"
        return f"self._once({quoted(node)}, lambda: {value})"

    def _calls(self, probes: list[str]) -> list[Expr]:
        return [self._flow.steps[name, None].value for name in probes]

    def _write_readings(self, outputs_name: str) -> Code:
        module, code = self.module, Code()
        members = {self._words[n]: self._first_reading(p) for n, p in self._flow.probes.items()}
        if outputs_name:
            zeros = ", ".join(self._zero(each.type) for each in self._outputs.values())
            members["outputs"] = outputs_name, f"{outputs_name}({zeros})"
        name = self.properties["readings"] = module.names.fresh("Readings")
        code.add(f"@{module.use('dataclasses', 'dataclass')}")
        with code.block(f"class {name}"):
            code.docstring("What each probe gave when it was last sampled.")
            code.blank()
            for member, (annotation, first) in members.items():
                if first.endswith((")", "]")):
                    maker = {f"{annotation}()": annotation, "[]": "list"}.get(first)
                    factory = f"default_factory={maker or f'lambda: {first}'}"
                    first = f"{module.use('dataclasses', 'field')}({factory})"
                code.add(f"{member}: {annotation} = {first}")
        self._attributes["readings", ""] = "_readings"
        self._declare("_readings", "probes/readings", name)
        self._setup.add(f"self._readings = {name}()")
        return code

    def _first_reading(self, probe: ProbeNode) -> tuple[str, str]:
        """A probe's annotation, and its reading until it is first sampled."""
        node_type = probe.bound.type
        if (record := reading_of(node_type)[0]) is None:
            result = node_type.outputs[RESULT].type
            return self.module.annotation(result), self._zero(result)
        required = (name for name in record._fields if name not in record._field_defaults)
        zeros = ", ".join(self._zero(node_type.outputs[name].type) for name in required)
        return self.module.refer(record), f"{self.module.refer(record)}({zeros})"

    def _zero(self, port_type: PortType) -> str:
        return self.printer.fresh(zero(port_type), Site(""))

    def _write_tables(self) -> None:
        rows = []
        for name in sorted({name for each in self._passes for name in each.due}):
            every, on = self._flow.probes[name].sampling or Sampling()
            arguments = [f"every={every!r}"] * bool(every) + [f"on={strings(on)}"] * bool(on)
            rows.append(f"{quoted(name)}: {self.module.refer(Sampling)}({', '.join(arguments)})")
            self.hears.update(on)
        if rows:
            self.table("SAMPLING", f"{{{', '.join(rows)}}}")
        if self._outputs or any(not each.due or self._gathers(each) for each in self._passes):
            self.constants.add("EVERY_TICK = True")

    def _gathers(self, each: Pass) -> bool:
        return bool(each.stream and each.due) and self._flow.probes[each.stream].gathers

    def _write_sample(self, outputs_name: str) -> None:
        code, due = self.methods, self.module.names.fresh("due")
        with code.method("_sample", f"{due}: {self.module.refer(set)}[{self.module.refer(str)}]"):
            code.add(f"{self._readings} = self._readings")
            for each in self._passes:
                waiting = self._write_gathering(code, each.stream) if self._gathers(each) else ""
                if each.due:
                    test = " or ".join(f"{quoted(name)} in {due}" for name in each.due)
                    with code.block(f"if {test}"):
                        self._write_pass(code, each, waiting)
                else:
                    self._write_pass(code, each, waiting)
            if self._outputs:
                self.compute(code, self._flow.behind(self._outputs.values())[0])
                names = self.job.unit.interface.fields
                values = (
                    f"{names[n]}={self.owned(v, 'outputs', n)}" for n, v in self._outputs.items()
                )
                code.add(
                    f"{self._readings}.outputs = {outputs_name}({', '.join(values)})", "outputs"
                )

    def _write_pass(self, code: Code, each: Pass, waiting: str) -> None:
        flow = self._flow
        data, _ = flow.behind(self._calls(each.probes))
        steps = flow.in_order([*data, *(flow.steps[name, None] for name in each.probes)])
        if not (stream := each.stream):
            self.compute(code, steps)
            return
        source = f"self._drain({waiting})" if waiting else self._write_call(code, stream)
        with code.block(f"for {self._words[stream]} in {source}", stream):
            code.add(f"{self.local(stream)} = {self._words[stream]}", stream)
            self.trace(code, "value", stream, self._words[stream])
            self._is_in_loop = True
            self.compute(code, steps)
            self._is_in_loop = False
        if not waiting:
            self.trace(code, "worked", stream)

    def _write_call(self, code: Code, stream: str) -> str:
        """Adds what feeds a probe, and gives its call."""
        (call,) = calls = self._calls([stream])
        self.compute(code, self._flow.behind(calls)[0])
        code.comment(self.doc_of(stream))
        self.trace(code, "starting", stream)
        return self.text(call, stream)

    def _write_gathering(self, code: Code, stream: str) -> str:
        attribute = self._attribute("waiting", stream)
        annotation = self._first_reading(self._flow.probes[stream])[0]
        self._declare(attribute, f"{stream}/waiting", f"{self.module.refer(list)}[{annotation}]")
        self._setup.add(f"self.{attribute} = []")
        code.add(f"self._gather(self.{attribute}, {self._write_call(code, stream)})", stream)
        self.trace(code, "worked", stream)
        return f"self.{attribute}"

"""Writes a bake graph as one call that notes each step, in order, and runs none."""

from collections.abc import Mapping

from ....nodes.baking.steps import Bake
from ....nodes.port_types import ANY
from ...dataflow import Dataflow, Step
from ...emit.callable_graph import outputs_class, write_method
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.names import identifier
from ...emit.printer import Site
from ...expressions.form import Const, Expr, Invoke, Op, Read, reads
from ...units import Unit


class _BakeClass(GraphClass):
    def __init__(self, flow: Dataflow) -> None:
        super().__init__(flow)
        self.bake = self.module.names.fresh("bake")
        self.printer.hoists = False

    def text(self, expr: Expr, node: str, port: str = "") -> str:
        """A value that may not be there yet can be handed on, but maths on it is a step."""
        if _is_handed_on(expr) or not any(reads(expr)):
            return super().text(expr, node, port)
        if isinstance(expr, Op) and expr.op == "list":
            return f"[{', '.join(self.text(each, node, port) for each in expr.operands)}]"
        return self._formula(expr, node, port)

    def statement(self, step: Step) -> str:
        """What notes a step."""
        node, port = step.key
        if not isinstance(step.value, Invoke):
            return self._formula(step.value, node, port or "")
        node_type, verb = self.flow.nodes[node].type, "step"
        self.printer.may_raise |= not node_type.declaration.bakes  # any other may run at once
        if isinstance(unit := node_type.definition, Unit):
            callee, verb = f"{self.class_of(unit)}()", "subgraph" if unit.kind == "bake" else verb
        else:
            callee = self.module.refer(node_type.definition, identifier(node_type.name))
        ports = self.keywords(node, self.flow.arguments[node].values)
        return f"{self.bake}.{verb}({', '.join([quoted(node), callee, *ports])})"

    def _formula(self, expr: Expr, node: str, port: str) -> str:
        names = sorted({self._name_of(each) for each in reads(expr)})
        body = f"lambda {', '.join(names)}: {self.printer.text(expr, Site(node, port))}"
        title = quoted(f"{node}.{port}" if port else node)
        return f"{self.bake}.step({', '.join([title, body, *(f'{n}={n}' for n in names)])})"


def _is_handed_on(expr: Expr) -> bool:
    if isinstance(expr, Op) and expr.op in ("field", "index"):
        whole, *index = expr.operands
        return _is_handed_on(whole) and all(isinstance(each, Const) for each in index)
    return isinstance(expr, Read)


def write_steps(flow: Dataflow, outputs: Mapping[str, Expr]) -> None:
    """A node that nothing reads is noted too, so that the studio can show its value."""
    cls, unit = _BakeClass(flow), flow.job.unit
    returns, *definition = outputs_class(cls) if outputs else ("None",)
    steps = flow.needed(Read(ANY, "node", *key) for key in flow.steps)
    values = (*outputs.values(), *(step.value for step in steps))
    read = {
        (each.name, each.port) for value in values for each in reads(value) if each.scope == "node"
    }
    body = Code()
    for step in steps:
        body.comment(cls.doc_of(step.key[0]))
        target = f"{cls.local(*step.key)} = " if step.key in read else ""
        body.add(target + cls.statement(step), step.key[0])
    fields = (f"{unit.interface.fields[n]}={cls.text(v, 'outputs', n)}" for n, v in outputs.items())
    if outputs:
        body.add(f"return {returns}({', '.join(fields)})", "outputs")
    elif not steps:
        body.add("pass")
    parameters = [f"{cls.bake}: {cls.module.refer(Bake)}", *cls.parameters()]
    write_method(cls, parameters, returns, body)
    cls.finish(*definition)
    for node, ports in flow.values.outputs.items():
        for port, value in ports.items():
            if isinstance(value, Const):
                unit.constants[f"{node}.{port}"] = value.value
                unit.constants.setdefault(node, value.value)

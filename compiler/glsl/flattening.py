"""Joins a graph and its subgraphs into one list of assignments, folding what becomes known."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ...nodes.node_types import NodeType
from ...nodes.port_types import PortType
from ..dataflow import Dataflow, Step
from ..expressions.form import Const, Expr, Invoke, Key, Op, Read, is_longer, reads
from ..expressions.literals import zero
from ..report import Problem
from ..units import Unit
from .lowering import lowered
from .printer import TYPES

MAX_ASSIGNMENTS = 5_000
MAX_LIST_TERMS = 500
MAX_TERMS = 200_000
Opener = Callable[[Unit], tuple[Dataflow, Mapping[str, Expr]]]  # a subgraph, and its outputs


@dataclass(frozen=True)
class Source:
    """A node, by its path through the subgraphs, such as `rust/speckle`."""

    path: str
    type: NodeType
    doc: str = ""
    generics: Mapping[str, PortType] = field(default_factory=dict)

    def problem(self, message: str) -> Problem:
        """A fault, at the node of the outermost graph."""
        outer, _, inner = self.path.partition("/")
        return Problem(f"in its node {inner!r}: {message}" if inner else message, ("nodes", outer))


class Flat:
    """A node's name here is its path. Lists and records are never assigned, but put where used."""

    def __init__(self, flow: Dataflow, opener: Opener, inputs: Mapping[str, Expr]) -> None:
        self.opener = opener
        self.sources: dict[str, Source] = {}
        self.steps: dict[Key, Expr] = {}
        self.terms = 0
        self._root = _Level(self, flow, "", inputs)

    def value(self, expr: Expr) -> Expr:
        """A value of the outermost graph, in terms of `steps`. Raises `Problem`."""
        return self._root.values([expr])[0]

    def needed(self, results: Iterable[Expr]) -> list[Key]:
        """The steps that some values depend on, in order."""
        found: set[Key] = set()
        pending = list(results)
        while pending:
            for read in reads(pending.pop()):
                key = (
                    (read.name, None) if (read.name, None) in self.steps else (read.name, read.port)
                )
                if read.scope == "node" and key not in found:
                    found.add(key)
                    pending.append(self.steps[key])
        return [key for key in self.steps if key in found]


class _Level:
    """One use of one graph."""

    def __init__(self, flat: Flat, flow: Dataflow, prefix: str, inputs: Mapping[str, Expr]) -> None:
        self._flat, self._flow, self._prefix, self._inputs = flat, flow, prefix, inputs
        self._values: dict[Key, Expr] = {}
        self._subgraphs: dict[str, tuple[_Level, Mapping[str, Expr]]] = {}

    def values(self, results: list[Expr]) -> list[Expr]:
        for step in self._flow.needed(results):
            if step.key not in self._values:
                source = self._source(step.key[0])
                try:
                    self._values[step.key] = self._add(step, source)
                except Problem as problem:
                    raise problem if problem.location else source.problem(str(problem)) from None
        return [self._rebuilt(each) for each in results]

    def _source(self, name: str) -> Source:
        flow, path = self._flow, self._prefix + name
        generics = flow.arguments[name].generics if name in flow.arguments else {}
        source = Source(path, flow.job.unit.nodes[name], flow.nodes[name].node.doc, generics)
        return self._flat.sources.setdefault(path, source)

    def _add(self, step: Step, source: Source) -> Expr:
        call, node_type = step.value, source.type
        if not isinstance(call, Invoke):
            return self._assigned((source.path, step.key[1]), self._rebuilt(call))
        operands = tuple(map(self._rebuilt, call.operands))
        if isinstance(node_type.definition, Unit):
            flow, outputs = self._flat.opener(node_type.definition)
            inputs = {n: each.default or zero(each.port.type) for n, each in flow.inputs.items()}
            for port, value in zip(call.ports, operands, strict=True):
                is_long = isinstance(value, Op)
                inputs[port] = (
                    self._assigned((source.path, f"{port} in"), value) if is_long else value
                )
            level = _Level(self._flat, flow, f"{source.path}/", inputs)
            self._subgraphs[call.node] = level, outputs
        elif node_type.declaration.glsl:
            self._store((source.path, None), Invoke(call.type, source.path, call.ports, operands))
        else:
            raise Problem(f"{node_type.name} has no GLSL. Work it out in logic, and set an input.")
        return Read(call.type, "node", source.path)

    def _assigned(self, key: Key, value: Expr) -> Expr:
        if isinstance(value, Const):
            return Const(value.type, value.value, key)
        if value.type not in TYPES or isinstance(value, Read):
            if is_longer(value, MAX_LIST_TERMS):
                raise Problem(f"its value is over the limit of {MAX_LIST_TERMS:,} terms in GLSL.")
            return value
        self._store(key, value)
        return Read(value.type, "node", *key)

    def _store(self, key: Key, value: Expr) -> None:
        if len(self._flat.steps) >= MAX_ASSIGNMENTS:
            raise Problem(f"the material is over the limit of {MAX_ASSIGNMENTS:,} nodes.")
        self._flat.steps[key] = value

    def _rebuilt(self, expr: Expr) -> Expr:
        self._flat.terms += 1
        if self._flat.terms > MAX_TERMS:
            raise Problem(f"the material is over the limit of {MAX_TERMS:,} operations.")
        match expr:
            case Const(key=(name, port)):
                return dataclasses.replace(expr, key=(self._source(name).path, port))
            case Const():
                return expr
            case Read(scope="input"):
                return self._inputs[expr.name]
            case Read(scope="node"):
                return self._values[expr.name, expr.port]
            case Op(operands=(Read(scope="node", name=name, port=None), *key)) if expr.op in (
                "field",
                "index",
            ) and self._has_outputs(name):
                return self._output(
                    name, expr.type, getattr(key[0], "value", "") if key else expr.detail
                )
            case Op():
                operands = map(self._rebuilt, expr.operands)
                return lowered(expr.type, expr.op, *operands, detail=expr.detail)
        raise Problem(
            "a material keeps no variables or memory. Keep it in logic, and set an input."
        )

    def _has_outputs(self, name: str) -> bool:
        step = self._flow.steps[name, None]
        return isinstance(step.value, Invoke) and self._source(name).type.result != "single"

    def _output(self, name: str, port_type: PortType, spelled: str) -> Expr:
        path = self._prefix + name
        if name not in self._subgraphs:
            return Read(port_type, "node", path, spelled)
        fields = self._source(name).type.definition.interface.fields
        port = next(port for port, each in fields.items() if each == spelled)
        if (key := (name, port)) not in self._values:
            level, outputs = self._subgraphs[name]
            try:
                value = level.values([outputs[port]])[0]
            except Problem as problem:
                raise (
                    problem if problem.location else self._source(name).problem(str(problem))
                ) from None
            self._values[key] = (
                self._assigned((path, port), value) if isinstance(value, Op) else value
            )
        return self._values[key]

"""What `self` and a `Context` are in a kernel: fields of the agent's row, and of the crowd's."""

import ast
import dataclasses
import inspect
import typing
from collections.abc import Sequence
from types import FunctionType
from typing import Any, NamedTuple

from ....nodes.node_types import declaration_of
from ....nodes.port_types import Choice, Plain, PortType
from ....nodes.port_types import Maybe as MaybePort
from ....runtime.context import Context
from ....runtime.crowds import helpers
from ....runtime.crowds.columns import is_numeric
from ....runtime.crowds.lists import Span
from ....runtime.graph import Graph
from ....runtime.source_maps import Origin
from ...emit.names import class_name
from ...expressions.conversions import choices_of
from ...units import Unit
from ..module import CROWDS
from . import tracing
from .calls import hints_of
from .expressions import Bound
from .operators import arithmetic, coerce, comparison
from .program import Program
from .sources import TRANSLATED
from .statements import Body
from .values import (
    Array,
    Hook,
    Keywords,
    Kind,
    Listed,
    Many,
    Maybe,
    Opaque,
    Record,
    Special,
    Table,
    Unsupported,
    Value,
    called,
    is_stored,
    kind_of,
    many,
    name,
    static,
    title,
)


class Scope(NamedTuple):
    """One node, with the nodes of the graphs round it, outermost first."""

    chain: tuple[Origin, ...]

    @property
    def path(self) -> str:
        """What its context calls it."""
        return "/".join(each.node for each in self.chain)

    @property
    def origin(self) -> str:
        """Its file and its name, for a message."""
        return f"{self.chain[-1].source}: node {self.chain[-1].node!r}"


def kind_of_port(port_type: PortType) -> Kind:
    """The kind of a port's values."""
    if isinstance(port_type, MaybePort):
        return Maybe(kind_of_port(port_type.item))
    if isinstance(port_type, Choice):
        return str
    return kind_of(port_type.python) if isinstance(port_type, Plain) else Opaque


def dice_of(program: Program) -> Value:
    """The row from which the present node draws its numbers."""
    assert program.scope
    program.scope_uses += 1
    path = program.scope.path
    dice = program.field(program.agent, ("dice", path), f"{path} dice", kind_of(helpers.Dice))
    program.dice[path] = program.agent.kind.fields["dice", path].name
    return dice


class NodeContext(Special):
    """Any node's context. Which node's it is, the program's `scope` says."""

    def attribute(self, body: Body, name: str) -> Value:
        program = body.program
        tick, rate = (body.attribute(program.crowd, each) for each in ("tick", "rate"))
        if name in ("time", "dt"):
            return arithmetic(
                program, ast.Div(), tick if name == "time" else program.constant(1), rate
            )
        if name in ("random", "ticks"):
            return static(Hook(_draw if name == "random" else _ticks))
        if name != "tick":
            raise Unsupported(f"it uses `context.{name}`")
        return tick


def _draw(body: Body) -> Value:
    return called(float, body.program.runtime(helpers.draw), dice_of(body.program), effects=True)


def _ticks(body: Body, seconds: Value) -> Value:
    program = body.program
    if seconds.const == 0:
        return program.constant(0)
    return called(
        int, program.runtime(helpers.ticks), program.crowd, coerce(program, seconds, float)
    )


class Instance(Special):
    """One use of a graph. `single` is a real instance, which has the values to start from."""

    def __init__(
        self,
        program: Program,
        single: Graph,
        context: NodeContext,
        outer: tuple[Origin, ...] = (),
        access: str = "",
    ) -> None:
        self._program, self.single, self.context, self.outer = program, single, context, outer
        self.access = access  # the attributes that lead to it from the outermost
        self.unit: Unit = program.sources.units[type(single)]
        self._hints = inspect.get_annotations(type(single))
        self._inner: dict[str, Value] = {}
        self._variables: Value | None = None

    def declare_variables(self) -> None:
        """Gives the agent's row the variables of the outermost graph. Raises `Unsupported`."""
        program = self._program
        record = program.record("Variables")
        record.is_whole = True
        self._variables = program.field(program.agent, "variables", "variables", record)
        scopes = self.unit.interface.scopes
        for key, annotation in self._hints.items():
            if not key.startswith("_") and annotation is not typing.ClassVar:
                spelled = self.single.NAMES.get(key, key)
                if self._declare_list(key, spelled, annotation):
                    program.field(self._variables, key, key, Opaque)
                    continue
                if not is_stored(kind := kind_of(annotation)):
                    raise Unsupported(f"{spelled!r} holds {title(kind)}")
                if (scope := scopes.get(spelled)) in ("squad", "game"):
                    raise Unsupported(f"the variable {spelled!r} is shared by a {scope}")
                program.field(self._variables, key, key, kind, getattr(self.single, key))

    def _declare_list(self, key: str, spelled: str, annotation: Any) -> bool:
        """Gives the crowd the tables of an input that is a list of numbers or vectors, if it is."""
        program = self._program
        if typing.get_origin(annotation) is not list or spelled not in self.unit.interface.inputs:
            return False
        if not is_numeric(item := kind_of(typing.get_args(annotation)[0])):
            return False
        spans, items = (
            program.crowd.kind.declare((part, key), f"{key} {part}", Table(kind))
            for part, kind in (("spans", kind_of(Span)), ("items", item))
        )
        program.lists[key] = spans.name, items.name
        index = program.read(program.crowd, program.crowd.kind.fields["index"])
        own = ast.Subscript(program.read(program.crowd, spans).tree, index.tree, ast.Load())
        self._inner[key] = Value(Listed(item, items.name), own)
        return True

    def title_words(self, method: str) -> list[str]:
        """What the names of its functions begin with."""
        own = [each.node for each in self.outer]
        return own or [self.unit.module] * (method == "__call__")

    def scope(self, node: str) -> Scope:
        """One of its nodes."""
        return Scope((*self.outer, Origin(self.unit.source, node)))

    def attribute(self, body: Body, name: str) -> Value:
        found = vars(type(self.single)).get(name)
        if isinstance(found, FunctionType):
            return static(Bound(found, static(self)))
        if name not in self._inner:
            self._inner[name] = self._held(body, name, getattr(self.single, name))
        return self._inner[name]

    def call(self, body: Body, arguments: Sequence[Value], keywords: Keywords) -> Value:
        return body.call(self.attribute(body, "__call__"), arguments, keywords)

    def _held(self, body: Body, key: str, value: Any) -> Value:
        program = self._program
        if isinstance(value, Context):
            return static(self.context)
        if not key.startswith("_"):
            return (
                body.attribute(self._variables, key) if self._variables else program.constant(value)
            )
        node = self.single.NAMES.get(key, key[1:])
        path = self.scope(node).path
        if isinstance(value, Graph):
            if (unit := program.sources.units.get(type(value))) is None:
                raise Unsupported("it runs another graph in time")
            chain, access = self.scope(node).chain, f"{self.access}.{key}"
            if unit.kind in TRANSLATED:
                return static(Instance(program, value, self.context, chain, access))
            inner: Special = _OwnKernel(unit, path)
            if translated := program.crowd_module.files.crowd(unit).translated:
                single = program.sources.class_of(translated)()
                inner = Instance(program, single, self.context, chain, access)
            is_pure = not (unit.interface.has_memory or unit.interface.uses_context)
            is_shadowed = program.is_traced and is_pure
            return static(_Shadowed(inner, path) if is_shadowed else inner)
        if declaration_of(type(value)) or key in getattr(self.single, "PAYLOADS", {}).values():
            return program.field(program.agent, ("node", path), path, self._memory(key, value))
        if not is_stored(kind := kind_of(self._hints[key])):
            raise Unsupported(f"it remembers {title(kind)}")
        return program.field(program.agent, ("node", path), path, kind, value)

    def _memory(self, key: str, value: Any) -> Record:
        """The class of rows for a node's class, with the fields that a row can hold."""
        program, annotation, python = self._program, self._hints[key], type(value)
        if annotation not in program.memories:
            record = program.record(f"{class_name(python.__name__)}Memory", python=python)
            program.memories[annotation] = record
            names = getattr(python, "__parameters__", ())
            generics = dict(zip(names, typing.get_args(annotation), strict=False))
            hints, row = hints_of(python), Value(record, name(""))
            for each in dataclasses.fields(value):
                if is_stored(kind := kind_of(hints.get(each.name, Any), generics)):
                    program.field(row, each.name, each.name, kind, getattr(value, each.name))
            program.depend_on(python)
        return program.memories[annotation]


class _Shadowed(Special):
    """A subgraph with no trace calls in its kernel. A followed agent's inputs go to Python too."""

    def __init__(self, inner: Special, path: str) -> None:
        self._inner, self._path = inner, path

    def call(self, body: Body, arguments: Sequence[Value], keywords: Keywords) -> Value:
        if not any(each.effects for each in keywords.values()):
            tracing.note(body, "called", self._path, [[*keywords]], [*keywords.values()])
        return self._inner.call(body, arguments, keywords)


class _OwnKernel(Special):
    """A subgraph whose kind writes its own function for one agent."""

    def __init__(self, unit: Unit, path: str) -> None:
        self._unit, self._path = unit, path

    def call(self, body: Body, arguments: Sequence[Value], keywords: Keywords) -> Value:
        program, interface = body.program, self._unit.interface
        crowd = program.crowd_module.files.crowd(self._unit)
        if (kernel := crowd.agent_kernel) is None:
            raise Unsupported(f"{self._unit.source} has no kernel for one agent")
        program.crowd_module.unit.crowds[crowd.path] = crowd
        given = []
        if kernel.memory:
            use = program.module.use
            numbers = f"{use(f'{CROWDS}.rows', 'Numbers')}, {len(kernel.memory)}"
            kind = Array(f"{use('typing', 'Annotated')}[{numbers}]")
            first = f"({', '.join(map(program.module.value, kernel.memory))},)"
            field = program.agent.kind.declare(("node", self._path), self._path, kind, first)
            program.remembered[self._path] = kernel.remembered
            given.append(program.read(program.agent, field))
        for key, port in interface.inputs.items():
            value = keywords.get(interface.keywords[key]) or program.constant(port.default)
            value = coerce(program, value, kind_of_port(port.type))
            if options := [*map(program.constant, choices_of(port.type).values())]:
                places = map(program.constant, range(len(options)))
                value = _translated(body, value, options, [*places])
            given.append(value)
        if kernel.name not in program.module.names:  # so that every import of one says whose it is
            program.module.names.fresh(kernel.name)
        function = program.module.use(
            f".{crowd.module}", kernel.name, f"{self._unit.module}_kernel"
        )
        ports = interface.outputs.values()
        kinds = [int if choices_of(each.type) else kind_of_port(each.type) for each in ports]
        if not all(is_stored(each.kind) for each in given[bool(kernel.memory) :]) or str in kinds:
            raise Unsupported(f"{self._unit.source} takes or gives more than numbers")
        fields = tuple(interface.fields[key] for key in interface.outputs)
        result = called(Many(tuple(kinds), fields), function, *given, effects=bool(kernel.memory))
        if not any(choices_of(each.type) for each in ports):
            return result
        body.assign(held := ast.Name(f"{self._path} result", ast.Store()), result)
        parts = []
        for part, port in zip(body.read(held).parts or (), ports, strict=True):
            if options := [*map(program.constant, choices_of(port.type).values())]:
                part = _translated(
                    body, part, [*map(program.constant, range(len(options)))], options
                )
            parts.append(part)
        return many(parts, fields)


def _translated(body: Body, value: Value, keys: list[Value], results: list[Value]) -> Value:
    tests = (comparison(body.program, ast.Eq(), value, each) for each in keys[:-1])
    return body.first(list(zip(tests, results, strict=False)), results[-1])


class GraphBody(Body):
    """A method of a generated class. Each statement is for the node that its source map gives."""

    @property
    def instance(self) -> Instance:
        """Whose method it is."""
        own = self.variables["self"]
        assert isinstance(own, Value)
        return own.const

    def node_of(self, tree: ast.stmt | ast.expr) -> str:
        """The node that some code is for, if any."""
        return self.instance.unit.lines.get(tree.lineno, "")

    def _do_expr(self, statement: ast.Expr) -> bool:
        if call := vars(statement).get("trace"):
            tracing.translate(self, call, "/".join(each.node for each in self.instance.outer))
            return True
        return super()._do_expr(statement)

    def run(self, statement: ast.stmt) -> bool:
        program, node, out = self.program, self.node_of(statement), self.out
        outer, first = program.scope, len(out)
        program.scope = scope = self.instance.scope(node) if node else None
        try:
            return super().run(statement)
        finally:
            program.scope = outer
            if scope:
                for each in out[first:]:
                    vars(each).setdefault("node", program.label(scope))


def reason(error: Unsupported) -> str:
    """Why something can't be vectorised, and where its Python says so."""
    return f"{error} ({error.place})" if error.place else str(error)

"""The crowd module of a function or a rules graph."""

import ast
import contextlib
import copy
from types import ModuleType
from typing import Any

from ...runtime.crowds.calls import KernelCalls
from ...runtime.crowds.helpers import CrowdState
from ...runtime.crowds.kernels import kernel
from ...runtime.crowds.noting import take_turn
from ...runtime.crowds.rows import Row
from ..emit.code import Code, quoted
from ..emit.graph_class import GraphClass
from ..report import Problem
from ..units import Unit
from .module import CrowdModule
from .translating import tracing, writing
from .translating.callbacks import call_python, python_function
from .translating.instances import GraphBody, Instance, NodeContext, kind_of_port, reason
from .translating.operators import coerce, items, truth
from .translating.program import Program
from .translating.rewriting import Stripper
from .translating.statements import Body
from .translating.values import (
    NONE,
    Kind,
    Many,
    Opaque,
    Table,
    Unsupported,
    Value,
    is_held,
    is_stored,
    many,
    name,
    static,
    without_none,
)
from .writers import CalledWriter


def write_crowd(crowd: CrowdModule) -> None:
    """If not even Python can be handed what the kernel lacks, it is a crowd of single instances."""
    if crowd.is_debug:
        with contextlib.suppress(Unsupported, RecursionError):
            return _Kernel(crowd, is_traced=True).write()
        crowd.start_again()  # whether it has a kernel mustn't depend on the build
    try:
        _Kernel(crowd, is_traced=False).write()
    except (Unsupported, RecursionError) as error:
        why = reason(error) if isinstance(error, Unsupported) else "it nests too deeply"
        crowd.warn("", f"its crowd runs agent by agent, as {why}.")
        crowd.fall_back()


def _kind_of(cls: GraphClass, local: str) -> Kind:
    """The kind of one of a call's variables."""
    key = next((key for key in cls.flow.steps if cls.local(*key) == local), None)
    if key is None:
        raise Unsupported(f"`{local}` is no node's value")
    node_type = cls.job.unit.nodes.get(key[0])
    if key[0] not in cls.flow.arguments or not node_type or node_type.result == "single":
        return kind_of_port(cls.flow.steps[key].value.type)
    inner = node_type.definition
    spelled = inner.interface.fields if isinstance(inner, Unit) else {}
    names = tuple(spelled.get(port, port) for port in node_type.outputs)
    return Many(tuple(kind_of_port(each.type) for each in node_type.outputs.values()), names)


class _Kernel:
    def __init__(self, crowd: CrowdModule, is_traced: bool) -> None:
        self._crowd = crowd
        self.program = Program(
            crowd, CrowdState, Row, lambda _, tree: Stripper(is_traced).visit(tree)
        )
        self.program.is_traced = is_traced
        self.program.graph_body = _CallBody

    def write(self) -> None:
        program, graph = self.program, self._crowd.graph
        instance = Instance(program, program.sources.class_of(graph)(), NodeContext())
        instance.declare_variables()
        program.field(program.crowd, "agents", "agents", Table(program.agent.kind))
        body, index = Body.blank(program), name(program.local(("own", "index")))
        columns: list[ast.stmt] = []

        def column(key: tuple[str, str], title: str, kind: Kind) -> Value:
            field = program.field(program.crowd, key, title, Table(kind))
            local = program.local((title, "column"))
            columns.append(ast.Assign([name(local)], field.tree, lineno=0))
            return Value(kind, ast.Subscript(name(local), index, ast.Load()))

        interface = graph.interface
        inputs = {
            interface.keywords[key]: column(("in", key), key, kind_of_port(port.type))
            for key, port in interface.inputs.items()
        }
        cells = [
            column(("out", key), f"new {key}" if key in inputs else key, kind_of_port(port.type))
            for key, port in interface.outputs.items()
        ]
        result = body.call(static(instance), [], inputs)
        if len(cells) == 1 and result.parts:
            body.store(cells[0], result.parts[0])
        elif cells:
            body.out.append(ast.Assign([many(cells).tree], result.tree, lineno=0))
        else:
            body.emit(result)
        self._write_root(columns, body.out, program.text(Value(int, index)))

    def _write_root(self, columns: list[ast.stmt], turn: list[ast.stmt], index: str) -> None:
        program, code = self.program, Code()
        crowd, agent = program.text(program.crowd), program.text(program.agent)
        root, read = program.module.names.fresh("call_all"), writing.names_read(turn)
        used = [each for each in columns if each.targets[0].id in read]  # pyright: ignore
        code.add(f"@{program.runtime(kernel)}")
        with code.block(f"def {root}({crowd}: {program.crowd.kind.title}) -> None"):
            if used:
                writing.write(code, used)
            with code.block(f"for {index} in range(len({crowd}.agents))"):
                if program.in_python or program.sites:
                    code.add(f"{crowd}.index = {index}")
                if program.sites:
                    code.add(f"{program.runtime(take_turn)}({crowd})")
                if agent in read:
                    code.add(f"{agent} = {crowd}.agents[{index}]")
                writing.write(code, turn)
        program.define(root, code)
        program.finish(program.runtime(KernelCalls), self._tables, root)

    def _tables(self, words: set[str]) -> Code:
        program, code, interface = self.program, Code(), self._crowd.graph.interface
        fields, constant = program.crowd.kind.fields, program.module.use("typing", "ClassVar")
        inputs = [
            f"{quoted(interface.keywords[key])}: {quoted(fields['in', key].name)}"
            for key in interface.inputs
            if fields["in", key].name in words
        ]
        outputs = [quoted(fields["out", key].name) for key in interface.outputs]
        code.add(f"INPUTS: {constant} = {{{', '.join(inputs)}}}")
        code.add(f"OUTPUTS: {constant} = [{', '.join(outputs)}]")
        tracing.write_sites(program, code)
        return code


class _CallBody(GraphBody):
    """A `__call__`. What can't be translated is handed to Python, one expression at a time."""

    @property
    def _writer(self) -> CalledWriter:
        writer = self.instance.unit.write_crowd
        assert isinstance(writer, CalledWriter)
        return writer

    def _do_assign(self, statement: ast.Assign) -> bool:
        (target,), node = statement.targets, self.node_of(statement)
        try:
            return super()._do_assign(statement)
        except Unsupported as error:
            if isinstance(target, ast.Name):
                kind = _kind_of(self._writer.cls, target.id)
                self.assign(target, self._in_python(statement.value, kind, node, error))
            else:
                self.emit(self._in_python(statement.value, NONE, node, error, target))
        return True

    def _do_if(self, statement: ast.If) -> bool:
        try:
            test = self.test(statement.test)
        except Unsupported as error:
            value = self._in_python(statement.test, bool, self.node_of(statement), error)
            test = truth(self.program, value)
        return self.branch(test, statement.body, statement.orelse)

    def _do_return(self, statement: ast.Return) -> bool:
        call = statement.value
        assert isinstance(call, ast.Call)
        interface, values = self.instance.unit.interface, []
        trees = [*call.args, *(each.value for each in call.keywords)]
        for (key, port), tree in zip(interface.outputs.items(), trees, strict=True):
            kind = kind_of_port(port.type)
            try:
                value = self.read(tree)
                stays = self.instance.outer and kind is Opaque and is_held(value.kind)
                values.append(value if stays else coerce(self.program, value, kind))
            except Unsupported as error:
                why = error if kind is not Opaque else Unsupported("it is a list or an object")
                values.append(self._in_python(tree, kind, f"outputs.{key}", why))
        self.give(many(values, map(interface.fields.__getitem__, interface.outputs)))
        return False

    def _in_python(
        self,
        tree: ast.expr,
        kind: Kind,
        node: str,
        error: Unsupported,
        into: ast.expr | None = None,
    ) -> Value:
        """Writes a Python function of an expression, and the kernel's way of calling it."""
        program, instance = self.program, self.instance
        lifter = _Lifter(self, f"self{instance.access}")
        text = ast.unparse(lifter.visit(copy.deepcopy(tree)))
        scope = instance.scope(node)
        with python_function(program, scope.path, "self", lifter.arguments) as (function, code):
            result, label = program.local(("own", "result")), program.label(scope)
            if isinstance(into, ast.Attribute):
                code.add(f"self{instance.access}.{into.attr} = {text}", label)
                code.add("return []")
            elif isinstance(kind, Many):
                has_keys = instance.unit.nodes[node].result == "keys"
                parts = (f"[{quoted(n)}]" if has_keys else f".{n}" for n in kind.names or ())
                code.add(f"{result} = {text}", label)
                code.add(f"return [{', '.join(result + each for each in parts)}]")
            else:
                code.add(f"return [{text}]", label)
        message = f"in a crowd it runs agent by agent, as {reason(error)}."
        if node.startswith("outputs."):
            message = f"output {node.partition('.')[2]!r}: {message}"
        program.crowd_module.warn(node, message, instance.unit)
        return call_python(program, scope.path, function, lifter.arguments, kind)


class _Lifter(ast.NodeTransformer):
    """Makes an expression stand alone. What it reads of the kernel's values become arguments."""

    def __init__(self, body: _CallBody, own: str) -> None:
        self._body, self._program, self._own = body, body.program, own
        self.arguments: dict[str, Value] = {}

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return name(self._program.module.value(node.value))

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> Any:
        owner = node.value
        if isinstance(owner, ast.Name) and owner.id in self._body.variables:
            is_variable = owner.id == "self" and not getattr(node, "attr", "").startswith("_")
            if is_variable or getattr(self._body.read(owner).kind, "names", None):
                return self._python(self._body.read(node), getattr(node, "attr", owner.id))
        return self.generic_visit(node)

    visit_Subscript = visit_Attribute

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id == "self":
            return name(self._own)
        return self._python(self._body.read(node), node.id)

    def _python(self, value: Value, title: str) -> ast.expr:
        program = self._program
        if isinstance(value.const, ModuleType):
            return name(program.module.use(value.const.__name__))
        if value.is_const:
            spell = program.module.refer if callable(value.const) else program.module.value
            try:
                return (
                    ast.parse(spell(value.const), mode="eval").body
                    if not isinstance(value.const, str)
                    else name(spell(value.const))
                )
            except Problem as problem:
                raise Unsupported(str(problem).rstrip(".")) from None
        if isinstance(value.kind, Many):
            parts = [self._python(each, title) for each in items(program, value)]
            return ast.List(parts, ast.Load())
        kind = without_none(value.kind)
        if not (is_stored(kind) or kind is Opaque):
            raise Unsupported(f"`{title}` can't be handed to Python")
        for local, known in self.arguments.items():
            if program.text(known) == program.text(value):
                return name(local)
        count = sum(each.startswith(program.local(title)) for each in self.arguments)
        local = program.local((title, str(len(self.arguments))) if count else title)
        self.arguments[local] = value
        return name(local)

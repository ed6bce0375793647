"""Writes a physics graph's fields as kernels, and the method that gives those their arguments.

What is on a port is an argument, and no part of the kernel, so an edit needs no new machine code.
"""

import ast
import inspect
from collections.abc import Sequence

from ....runtime.crowds.kernels import kernel
from ....runtime.physics import graph_kernels
from ....runtime.physics.graph_fields import ActiveFields, Limit
from ...emit.code import Code
from ...emit.graph_class import GraphClass
from ...emit.names import identifier
from ...emit.printer import PRODUCT, Printer, Site
from ...expressions.form import Expr, Invoke, Op, Read, reads
from .flow import BODY, Field, PhysicsFlow, values_of


class _KernelPrinter(Printer):
    def _operation(self, expr: Op, site: Site) -> tuple[str, int]:
        if expr.op != "/":
            return super()._operation(expr, site)
        left, right = expr.operands  # `divided` is not for numba, and a kernel's result is checked
        return f"{self.text(left, site, PRODUCT)} / {self.text(right, site, PRODUCT + 1)}", PRODUCT


class FieldWriter:
    """`kernels` go before the class."""

    def __init__(self, cls: GraphClass, flow: PhysicsFlow) -> None:
        self._cls, self._flow, self._module = cls, flow, cls.module
        self.kernels: list[Code] = []
        self._locals: dict[str, str] = {}
        self._parameters: dict[tuple[str, str], str] = {}
        self._printer = _KernelPrinter(cls.module, self._name_of, _no_call, cls.doc_of)

    def write(self) -> None:
        """Adds `_set_fields`, and its kernels."""
        cls, code, fields = self._cls, self._cls.methods, list(self._flow.fields.values())
        active = self._local("fields")
        steps, probes = self._flow.behind(values_of(fields))
        with code.method("_set_fields", f"{active}: {self._module.refer(ActiveFields)}"):
            if probes:
                code.add(f"{cls.supplied['readings']} = self._readings")
            cls.compute(code, steps)
            gravities = [each for each in fields if each.is_gravity]
            for each in (each for each in gravities if each.is_everywhere):
                self._set_gravity(code, each)
            if limited := [each for each in gravities if not each.is_everywhere]:
                arguments = [self._kernel("replace_gravity", limited), *self._arguments(limited)]
                code.add(f"{active}.replace_gravity({', '.join(arguments)})")
            if forces := [each for each in fields if not each.is_gravity]:
                arguments = [
                    self._kernel("add_forces", forces),
                    f"is_limited={all(each.limits for each in forces)}",
                    f"reads_velocity={any(map(_reads_velocity, forces))}",
                    *self._arguments(forces),
                ]
                code.add(f"{active}.add_forces({', '.join(arguments)})")

    def _set_gravity(self, code: Code, field: Field) -> None:
        name, text = field.bound.name, self._cls.text
        code.comment(self._cls.doc_of(name))
        acceleration = text(field.ports["acceleration"], name, "acceleration")
        statement = f"{self._local('fields')}.gravity = {acceleration}"
        if switch := field.limits.get("enabled"):
            with code.block(f"if {text(switch, name, 'enabled')}", name):
                code.add(statement, name)
        else:
            code.add(statement, name)

    def _arguments(self, fields: Sequence[Field]) -> list[str]:
        arguments, text = [], self._cls.text
        for field in fields:
            name = field.bound.name
            if field.limits:
                limits = (f"{key}={text(each, name, key)}" for key, each in field.limits.items())
                limit = f"{self._module.refer(Limit)}({', '.join(limits)})"
                arguments.append(f"{self._parameter(name, '')}={limit}")
            for port, value in field.ports.items():
                arguments.append(f"{self._parameter(name, port)}={text(value, name, port)}")
        return arguments

    def _kernel(self, title: str, fields: Sequence[Field]) -> str:
        module, code = self._module, Code()
        title, bodies, row = module.names.fresh(title), self._local("bodies"), self._local("row")
        parameters = [f"{bodies}: {module.refer(graph_kernels.Bodies)}"]
        for field in fields:
            name = field.bound.name
            if field.limits:
                reach = module.refer(graph_kernels.Reach)
                parameters.append(f"{self._parameter(name, '')}: {reach}")
            for port, value in field.ports.items():
                parameters.append(f"{self._parameter(name, port)}: {module.annotation(value.type)}")
        loop = Code()
        for field in fields:
            self._write_field(loop, field)
        code.add(f"@{module.use('wirework.runtime.crowds', kernel.__name__)}")
        with (
            code.block(f"def {title}({', '.join(parameters)}) -> None"),
            code.block(f"for {row} in {bodies}.rows"),
        ):
            if any(map(_needs_body, fields)):
                body_at = module.refer(graph_kernels.body_at)
                code.add(f"{self._local('body')} = {body_at}({bodies}, {row})")
            code.extend(loop)
        self.kernels.append(code)
        return title

    def _write_field(self, code: Code, field: Field) -> None:
        name, refer = field.bound.name, self._module.refer
        where = f"{self._local('bodies')}, {self._local('row')}"
        force = self._local("force")
        code.comment(self._cls.doc_of(name))
        if not field.limits:
            code.add(f"{force} = {self._force(field)}", name)
            code.add(f"{refer(graph_kernels.push)}({where}, {force})", name)
            return
        share, reach = self._local("share"), self._parameter(name, "")
        test = (
            f"{refer(graph_kernels.share_in)}({reach}, {self._local('row')}, {self._local('body')})"
        )
        code.add(f"{share} = {test}", name)
        with code.block(f"if {share} > 0", name):
            if field.is_gravity:
                gravity = self._parameter(name, "acceleration")
                code.add(f"{refer(graph_kernels.set_gravity)}({where}, {gravity}, {share})", name)
            else:
                code.add(f"{force} = {self._force(field)}", name)
                code.add(f"{refer(graph_kernels.push)}({where}, {force} * {share})", name)

    def _force(self, field: Field) -> str:
        name, node_type = field.bound.name, field.bound.type
        if field.formula:
            return self._printer.text(field.formula, Site(name))
        arguments = [self._local("body")]
        arguments += [f"{port}={self._parameter(name, port)}" for port in field.ports]
        arguments += [f"{p}={self._printer.text(v, Site(name, p))}" for p, v in field.fixed.items()]
        function = self._module.refer(node_type.definition, identifier(node_type.name))
        return f"{function}({', '.join(arguments)})"

    def _local(self, word: str) -> str:
        if word not in self._locals:
            self._locals[word] = self._module.names.fresh(word)
        return self._locals[word]

    def _parameter(self, node: str, port: str) -> str:
        """With no port, that of the field's limits."""
        if (node, port) not in self._parameters:
            wanted = identifier(f"{node}_{port or 'reach'}")
            is_taken = wanted in ("is_limited", "reads_velocity")
            self._parameters[node, port] = self._module.names.fresh(wanted + "_" * is_taken)
        return self._parameters[node, port]

    def _name_of(self, read: Read) -> str:
        if read.name == BODY:
            return f"{self._local('body')}.{read.port}"
        return self._parameter(read.name, read.port or "")


def _no_call(call: Invoke) -> str:
    raise AssertionError("a formula calls no node")


def _parts_read(formula: Expr) -> set[str | None]:
    return {read.port for read in reads(formula) if read.name == BODY}


def _needs_body(field: Field) -> bool:
    return bool(field.limits or not field.formula or _parts_read(field.formula))


def _reads_velocity(field: Field) -> bool:
    """Such fields are evaluated twice in a tick. One that hands its body on is taken to."""
    if field.formula:
        return "velocity" in _parts_read(field.formula)
    try:
        parts = list(ast.walk(ast.parse(inspect.getsource(field.bound.type.definition))))
    except (OSError, SyntaxError):
        return True
    body = field.bound.type.methods["__call__"].parameters[0]
    harmless = {
        id(each.value)
        for each in parts
        if isinstance(each, ast.Attribute) and each.attr != "velocity"
    }
    return any(
        isinstance(each, ast.Name) and each.id == body and id(each) not in harmless
        for each in parts
    )

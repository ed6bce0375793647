"""The class that a graph becomes: its names, its state, and the statements that run its nodes."""

import builtins
from collections.abc import Iterable, Mapping

from ...nodes.port_types import VEC2, ListOf
from ...runtime.graph import Graph
from ...runtime.maths import copied
from ...runtime.plane import as_vec2, as_vec2s
from ..dataflow import Dataflow, Step
from ..expressions.form import Const, Expr, Invoke, Key, Read
from ..units import Unit
from .code import Code, quoted
from .module import RUNTIME, Module
from .names import Names, identifier
from .printer import Printer, Site
from .sharing import is_mutable, may_be_shared
from .tracing import Tracing

# Linters refuse the last three, as too like 1 and 0.
POOR_LOCALS = (*(name for name in dir(builtins) if name[0].islower()), "l", "I", "O")
POOR_LOCALS = tuple(set(POOR_LOCALS) - {"copyright", "credits", "exit", "help", "license", "quit"})
# A 2D host gives its own tuples and vectors.
_COPIERS: Mapping[object, object] = {VEC2: as_vec2, ListOf(VEC2): as_vec2s}


class GraphClass:
    """A kind adds its methods to `methods`, and then calls `finish`."""

    def __init__(
        self, flow: Dataflow, base: type[Graph] = Graph, keeps_inputs: bool = False
    ) -> None:
        """With `keeps_inputs`, inputs are given to the constructor and become attributes."""
        self.flow, self.job, self.base = flow, flow.job, base
        self.module = Module()
        self.methods = Code()
        self.constants = Code()  # of the class
        self.supplied: dict[str, str] = {}  # the local that holds the `Frame` or `Place`
        self.printer = Printer(self.module, self._name_of, self._invoke, self.doc_of)
        self.members = Names(dir(base()))
        self.tracing = Tracing(self)
        self._keeps_inputs = keeps_inputs
        self._state = Code()
        self._setup = Code()
        self._spellings: dict[str, str] = {}
        self._attributes: dict[tuple[str, str], str] = {}

        names, interface = self.module.names, self.job.unit.interface
        kept = {**flow.inputs, **flow.variables} if keeps_inputs else flow.variables
        self._variables = self.members.claim(kept, avoid=["self", "super"])
        if keeps_inputs:
            interface.keywords = {name: names.fresh(self._variables[name]) for name in flow.inputs}
        else:
            interface.keywords = names.claim(flow.inputs)
        for name, each in flow.variables.items():
            if each.scope != "graph":  # it is assigned in the class, where it would hide an import
                names.fresh(self._variables[name])
        self._class_name = self.job.unit.class_name = names.fresh(self.job.unit.class_name)
        titles = {key: f"{key[0]}_{key[1]}" if key[1] else key[0] for key in flow.steps}
        claimed = names.claim((key[0] for key in titles if not key[1]), avoid=POOR_LOCALS)
        self._locals: dict[Key, str] = {
            key: names.fresh(identifier(title)) if key[1] else claimed[title]
            for key, title in sorted(titles.items(), key=lambda item: item[1])
        }

    def doc_of(self, node: str) -> str:
        """What the author wrote about a node."""
        return self.job.graph.nodes[node].doc

    def local(self, node: str, port: str | None = None) -> str:
        """The variable that holds a node's result."""
        return self._locals[node, port]

    def attribute(self, name: str) -> str:
        """The attribute that holds a variable, or an input that is kept."""
        return self._variables[name]

    def text(self, expr: Expr, node: str, port: str = "") -> str:
        """A value that a node uses."""
        return self.printer.text(expr, Site(node, port))

    def owned(self, expr: Expr, node: str, port: str = "") -> str:
        """A value that a caller will hold, and so must share nothing that `+=` could alter."""
        if isinstance(expr, Const) and not expr.key:
            return self.printer.fresh(expr, Site(node, port))
        text = self.text(expr, node, port)
        is_shared = is_mutable(expr.type) and may_be_shared(expr, self.flow.steps)
        return f"{self.module.refer(copied)}({text})" if is_shared else text

    def parameters(self) -> list[str]:
        """The graph's inputs as keyword-only parameters, the required ones first."""
        keywords = self.job.unit.interface.keywords
        parameters = []
        for name, each in sorted(self.flow.inputs.items(), key=lambda i: i[1].default is not None):
            default = f" = {self.printer.default(each.default, name)}" if each.default else ""
            parameters.append(
                f"{keywords[name]}: {self.module.annotation(each.port.type)}{default}"
            )
        return ["*", *parameters] if parameters else []

    def trace(self, code: Code, what: str, node: str, *more: str) -> None:
        """Adds a trace call, if this is a debug build."""
        if self.job.debug:
            arguments = ", ".join(["self", quoted(node), *more])
            code.add(f"{self.module.use(RUNTIME, 'trace')}.{what}({arguments})")

    def compute(self, code: Code, steps: Iterable[Step]) -> None:
        """Adds the statements of some steps."""
        updates = []
        for step in steps:
            node, port = step.key
            local = self._locals[step.key]
            code.comment(self.doc_of(node))
            self.trace(code, "starting", node)
            code.add(f"{local} = {self._value_of(step)}", node)
            self.trace(code, "value", f"{node}.{port}" if port else node, local)
            if step.update:
                updates.append((node, step.update))
        for node, update in updates:
            code.add(f"{self.memory(node)} = {self.text(update, node)}", node)

    def call(self, node: str, method: str, values: Mapping[str, Expr]) -> str:
        """A call of a node's function, or of one of its methods."""
        node_type = self.flow.nodes[node].type
        definition, signature = node_type.definition, node_type.methods[method]
        if isinstance(definition, Unit):
            return f"{self.memory(node)}({', '.join(self.keywords(node, values))})"
        if node_type.has_state:
            callee = self.memory(node) + ("" if method == "__call__" else f".{method}")
        else:
            callee = self.module.refer(definition, identifier(node_type.name))
        arguments = []
        for name, kind in signature.supplied.items():
            is_first = signature.parameters[:1] == (name,)
            arguments.append(("" if is_first else f"{name}=") + self.scoped(kind, node))
        declared = {port for each in node_type.methods.values() for port in each.ports}
        taken = {
            port: value
            for port, value in values.items()
            if port in signature.ports or (signature.takes_computed and port not in declared)
        }
        return f"{callee}({', '.join(arguments + self.keywords(node, taken))})"

    def keywords(self, node: str, values: Mapping[str, Expr]) -> list[str]:
        """A node's values as keyword arguments, in the order of its ports."""
        node_type = self.flow.nodes[node].type
        definition = node_type.definition
        spelled = definition.interface.keywords if isinstance(definition, Unit) else {}
        arguments, awkward = [], []
        for port in filter(values.__contains__, node_type.inputs):
            name, text = spelled.get(port, port), self.text(values[port], node, port)
            if identifier(name) == name.lstrip("_"):
                arguments.append(f"{name}={text}")
            else:
                awkward.append(f"{quoted(name)}: {text}")
        return [*arguments, f"**{{{', '.join(awkward)}}}"] if awkward else arguments

    def scoped(self, kind: str, node: str) -> str:
        """A node's own `Context`, `Frame` or `Place`."""
        if kind != "Context":
            parent = self.job.graph.parents.get(node)
            arguments = [quoted(node), *([self.local(parent)] if parent else [])]
            return f"{self.supplied[kind]}.at({', '.join(arguments)})"
        self.job.unit.interface.uses_context = True
        if ("context", node) not in self._attributes:
            attribute = self.members.fresh(f"_{identifier(node).rstrip('_')}_context")
            self._attributes["context", node] = attribute
            self._setup.add(f"self.{attribute} = self.context.at({quoted(node)})")
        return f"self.{self._attributes['context', node]}"

    def memory(self, node: str) -> str:
        """The attribute that holds a node's state, which is declared on first use."""
        if ("memory", node) not in self._attributes:
            attribute = self.members.fresh(f"_{identifier(node)}")
            self._attributes["memory", node] = attribute
            self.job.unit.interface.has_memory |= self._remembers(node)
            annotation, first = self._state_of(node)
            self._declare(attribute, node, annotation)
            self._setup.add(f"self.{attribute} = {first}", node)
        return f"self.{self._attributes['memory', node]}"

    def class_of(self, unit: Unit) -> str:
        """Imports a subgraph's class."""
        return self.module.use(f".{unit.module}", unit.class_name, f"{unit.class_name}Graph")

    def _value_of(self, step: Step) -> str:
        return self.text(step.value, step.key[0])

    def _remembers(self, node: str) -> bool:
        node_type = self.flow.nodes[node].type
        if isinstance(node_type.definition, Unit):
            return node_type.definition.interface.has_memory
        return node in self.flow.initial or node_type.has_state

    def _state_of(self, node: str) -> tuple[str, str]:
        if initial := self.flow.initial.get(node):
            return self.module.annotation(initial.type), self.printer.fresh(initial, Site(node))
        definition = self.flow.nodes[node].type.definition
        if isinstance(definition, Unit):
            self.job.unit.interface.uses_context |= definition.interface.uses_context
            name = self.class_of(definition)
            return name, f"{name}(self.context.at({quoted(node)}))"
        name = self.module.refer(definition)
        generics = self.flow.arguments[node].generics if node in self.flow.arguments else {}
        variables = [each.__name__ for each in getattr(definition, "__parameters__", ())]
        if not variables or not generics.keys() >= set(variables):
            return name, f"{name}()"
        types = ", ".join(self.module.annotation(generics[each]) for each in variables)
        return f"{name}[{types}]", f"{name}()"

    def _declare(self, attribute: str, name: str, annotation: str, doc: str = "") -> None:
        self._state.comment(doc)
        self._state.add(f"{attribute}: {annotation}")
        if attribute.removeprefix("_") != name:
            self._spellings[attribute] = name

    def _name_of(self, read: Read) -> str:
        if read.scope == "node":
            return self._locals[read.name, read.port]
        if read.scope == "memory":
            return self.memory(read.name)
        if read.scope == "input" and not self._keeps_inputs:
            return self.job.unit.interface.keywords[read.name]
        return f"self.{self._variables[read.name]}"

    def _invoke(self, call: Invoke) -> str:
        return self.call(call.node, "__call__", dict(zip(call.ports, call.operands, strict=True)))

    def table(self, name: str, text: str) -> None:
        """Adds a constant to the class."""
        self.constants.add(f"{name}: {self.module.use('typing', 'ClassVar')} = {text}")

    def finish(self, *before: Code, last_setup: str = "") -> None:
        """Gives the unit its code. `before` precedes the class; `last_setup` ends `__init__`."""
        unit, code = self.job.unit, Code()
        constructor = self._constructor(last_setup)
        if self._spellings:
            pairs = (f"{quoted(key)}: {quoted(name)}" for key, name in self._spellings.items())
            self.table("NAMES", f"{{{', '.join(pairs)}}}")
        with code.block(f"class {self._class_name}({self.module.refer(self.base)})"):
            code.add(f"SOURCE = {quoted(unit.source)}")
            code.extend(self.constants)
            for block in (self._state, constructor):
                if block.lines:
                    code.blank()
                    code.extend(block)
            code.extend(self.methods)
            self.tracing.write(code)
        unit.code, unit.lines = self.module.text(unit.doc, unit.source, *before, code)

    def _constructor(self, last_setup: str) -> Code:
        memories, self._state = self._state, Code()
        body, declared = Code(), {**self.flow.inputs, **self.flow.variables}
        for name, attribute in self._variables.items():
            port, default = declared[name].port, declared[name].default
            annotation = self.module.annotation(port.type)
            if (scope := declared[name].scope) != "graph":
                annotation += f" = {self.module.use(RUNTIME, 'Shared')}({quoted(scope)})"
            self._declare(attribute, name, annotation, port.doc)
            if default is None or name in self.flow.inputs:
                given = self.job.unit.interface.keywords[name]
                if is_mutable(port.type):
                    given = f"{self.module.refer(_COPIERS.get(port.type, copied))}({given})"
                body.add(f"self.{attribute} = {given}")
            elif scope != "graph":
                first = self.printer.fresh(default, Site(name))
                body.add(f"self._share({quoted(attribute)}, {first})")
            else:
                body.add(f"self.{attribute} = {self.printer.fresh(default, Site(name))}")
        self._state.extend(memories)
        body.extend(self._setup)
        if last_setup:
            body.add(last_setup)
        code = Code()
        if body.lines:
            context = f"context: {self.module.use(RUNTIME, 'Context')} | None = None"
            parameters = ["self", context, *(self.parameters() if self._keeps_inputs else [])]
            with code.block(f"def __init__({', '.join(parameters)}) -> None"):
                code.add("super().__init__(context)")
                code.extend(body)
        return code

"""One kernel in the making: its loop, the attributes that this reads, and its arguments.

What is on a port is an argument, and no part of the kernel, so an edit needs no new machine code.
"""

from collections.abc import Callable
from typing import Any

from ....nodes.library import color, curve
from ....nodes.port_types import Maybe
from ....runtime.crowds.kernels import kernel
from ....runtime.particles import arguments, kernels
from ....runtime.particles.batch import ATTRIBUTES
from ...emit.code import Code
from ...emit.graph_class import GraphClass
from ...emit.names import identifier
from ...emit.printer import ATOM, PRODUCT, Printer, Site
from ...expressions.folding import value_of
from ...expressions.form import Const, Expr, Invoke, Key, Op, Read, reads
from ...report import Problem
from .flow import KERNEL_TYPES, PARTICLE, STEP, Part, ParticleFlow
from .plan import Source

KERNELS = kernels.__name__
_ARRAYS = {"positions": "Vectors", "velocities": "Vectors", "seeds": "Seeds"}
# The nodes whose lists reach a kernel as tables: the port, what makes one, and what reads it.
_TABLES = {
    curve.keyed: ("keys", arguments.curve_table, kernels.curve_at),
    color.gradient: ("stops", arguments.gradient_table, kernels.gradient_at),
}


class Words:
    """The names that a module's kernels share."""

    def __init__(self, cls: GraphClass) -> None:
        self._names, self._known = cls.module.names, dict[object, str]()

    def __call__(self, word: str, key: object = None) -> str:
        if (key := key or word) not in self._known:
            self._known[key] = self._names.fresh(identifier(word))
        return self._known[key]


class _KernelPrinter(Printer):
    lift: Callable[[Op, Site], str]

    def _operation(self, expr: Op, site: Site) -> tuple[str, int]:
        if name := self.lift(expr, site):
            return name, ATOM
        if expr.op != "/":
            return super()._operation(expr, site)
        left, right = expr.operands  # `divided` is not for numba
        return f"{self.text(left, site, PRODUCT)} / {self.text(right, site, PRODUCT + 1)}", PRODUCT


class KernelWriter:
    """Add to `loop`, and then call `finish`.

    Attributes:
        arrays: Those of the particles that it takes.
        given: The values that its call computes.
    """

    def __init__(self, cls: GraphClass, flow: ParticleFlow, word: Words, source: Source) -> None:
        self._cls, self._flow, self.word, self.source = cls, flow, word, source
        self.loop, self.arrays, self.given = Code(), set[str](), list[Expr]()
        self._loops = Code()
        self._read: set[str] = set()
        self._done: set[Key] = set()
        self._parameters: dict[str, tuple[str, str]] = {}  # each annotation and argument
        self._printer = _KernelPrinter(cls.module, self._name_of, self._invoke, cls.doc_of)
        self._printer.lift = self._lifted

    def call(self, function: Callable[..., Any], *texts: str) -> str:
        """A call of a helper."""
        return f"{self._cls.module.refer(function)}({', '.join(texts)})"

    def item(self, array: str) -> str:
        """The particle's, in one of its arrays."""
        self.arrays.add(array)
        if array == "seeds":
            return f"{self.word(array)}[{self.word('row')}]"
        reader = kernels.number_at if ATTRIBUTES[array] == 1 else kernels.vector_at
        return self.call(reader, self.word(array), self.word("row"))

    def put(self, array: str, value: str) -> None:
        """Stores the particle's."""
        self.arrays.add(array)
        own = f"{self.word(array)}[{self.word('row')}]"
        where = self.word(array), self.word("row"), value
        is_number = ATTRIBUTES[array] == 1
        self.loop.add(f"{own} = {value}" if is_number else self.call(kernels.put_vector, *where))

    def local(self, name: str) -> str:
        """One of `position`, `velocity`, `age`, `life`, `progress`, `seed` and `body`."""
        if name == "life" and "life_spread" not in self.source.part.given:
            return self.port(self.source.part, "life")
        self._read.add(name)
        return self.word(name)

    def port(self, part: Part, port: str, tightness: int = 0) -> str:
        """What is on a port, for this particle."""
        return self.value(part.value(port), part.name, port, tightness)

    def value(self, value: Expr, node: str, port: str = "", tightness: int = 0) -> str:
        """An expression of the kernel. The nodes behind it are added to the loop first."""
        if port and value.type not in KERNEL_TYPES and isinstance(value, Const):
            return self._printer.text(value, Site(node, port))
        if port and not self._flow.varies(value):
            inner = value.type.item if isinstance(value.type, Maybe) else value.type
            if inner not in KERNEL_TYPES:
                message = f"a kernel's wires carry numbers, vectors and bools, not {value.type}."
                raise Problem(f"port {port!r}: {message}", self._flow.nodes[node].at(port))
            return self.parameter(node, port, self._cls.module.annotation(inner), [value])
        for step in self._flow.varying_steps([value]):
            if step.key not in self._done:
                self._done.add(step.key)
                text = self._printer.text(step.value, Site(step.key[0]))
                self.loop.comment(self._cls.doc_of(step.key[0]))
                self.loop.add(f"{self._cls.local(*step.key)} = {text}", step.key[0])
        return self._printer.text(value, Site(node, port), tightness)

    def parameter(
        self,
        node: str,
        port: str,
        annotation: str,
        values: list[Expr],
        maker: Callable[..., Any] | None = None,
        *first: str,
    ) -> str:
        """Adds one, whose argument is a value, or what a function makes of some."""
        texts = [*first, *(self._cls.text(each, node, port) for each in values)]
        name = self.word(f"{node}_{port}", (node, port))
        self._parameters[name] = annotation, self.call(maker, *texts) if maker else texts[0]
        self.given += values
        return name

    def table(self, node: str, port: str, value: Expr, of: Callable[..., Any], at: str) -> str:
        """A curve's or a gradient's value at a place."""
        if self._flow.varies(value):
            message = f"port {port!r}: it is the same for all of the particles."
            raise Problem(message, self._flow.nodes[node].at(port))
        _, maker, reader = _TABLES[of]
        numbers = self._cls.module.use(KERNELS, "Numbers")
        if any(reads(value)):
            return self.call(reader, self.parameter(node, port, numbers, [value], maker), at)
        if not value_of(value):
            message = f"port {port!r}: it needs at least one item."
            raise Problem(message, self._flow.nodes[node].at(port))
        made = self.call(maker, self._cls.printer.fresh(value, Site(node, port)))
        name = self.word(f"{node}_{port}", (node, port))
        self._parameters[name] = numbers, self._cls.module.constant(name, name, made, node)
        return self.call(reader, name, at)

    def end_loop(self) -> None:
        """What is added from now on goes in another, which reads its attributes afresh."""
        refer, start = self._cls.module.refer, self._prologue()
        rows = f"{refer(range)}({refer(len)}({self.word('ages')}))"
        with self._loops.block(f"for {self.word('row')} in {rows}"):
            self._loops.extend(start)
            self._loops.extend(self.loop)
        self.loop.lines, self._read, self._done = [], set(), set()

    def finish(self, title: str, owner: str, *own: str) -> tuple[Code, str]:
        """The kernel, and the statement that runs it on a batch. It takes `own` arrays first."""
        module, word, code = self._cls.module, self.word, Code()
        self.end_loop()
        self.arrays.add("ages")
        title, arrays = word(title, ("", title)), [e for e in ATTRIBUTES if e in self.arrays]
        parameters = [f"{word('step')}: {module.refer(kernels.Step)}"]
        parameters += [f"{word(each)}: {module.use(KERNELS, 'Singles')}" for each in own]
        parameters += [
            f"{word(e)}: {module.use(KERNELS, _ARRAYS.get(e, 'Singles'))}" for e in arrays
        ]
        parameters += [f"{name}: {each}" for name, (each, _) in self._parameters.items()]
        code.add(f"@{module.use('wirework.runtime.crowds', kernel.__name__)}")
        with code.block(f"def {title}({', '.join(parameters)}) -> None"):
            code.extend(self._loops)
        given = [title, word("step"), *map(word, own), *(f"{owner}.{each}" for each in arrays)]
        given += [f"{name}={each}" for name, (_, each) in self._parameters.items()]
        return code, f"{owner}.run({', '.join(given)})"

    def _prologue(self) -> Code:
        """Reads the attributes that the loop has asked for."""
        code, word, read, part = Code(), self.word, self._read, self.source.part
        last = Code()
        if "body" in read:
            known = self.local("position"), self.local("velocity")
            traits = (
                self.port(part, port) if port in part.given else repr(part.setting(port))
                for port in ("mass", "particle_radius")
            )
            body = self.call(kernels.body_of, word("step"), *known, *traits)
            last.add(f"{word('body')} = {body}")
        if "progress" in read:
            last.add(f"{word('progress')} = {self.local('age')} / {self.local('life')}")
        plurals = "positions", "velocities", "ages", "lives", "seeds"
        for name, array in zip(
            ("position", "velocity", "age", "life", "seed"), plurals, strict=True
        ):
            if name in read:
                is_still = name == "velocity" and not self.source.moves
                still = is_still and f"{self._cls.module.refer(kernels.Vec3)}(0.0)"
                code.add(f"{word(name)} = {still or self.item(array)}")
        code.extend(last)
        return code

    def _lifted(self, expr: Op, site: Site) -> str:
        """The parameter for a number that comes of text or a record, which no kernel takes."""
        is_foreign = any(each.type not in KERNEL_TYPES for each in reads(expr))
        if not is_foreign or expr.type not in KERNEL_TYPES or self._flow.varies(expr):
            return ""
        port = f"{site.port or 'value'}_{len(self._parameters)}"
        return self.parameter(site.node, port, self._cls.module.annotation(expr.type), [expr])

    def _name_of(self, read: Read) -> str:
        port = read.port or ""
        if read.name == STEP:
            return f"{self.word('step')}.{port}"
        if read.name == PARTICLE:
            is_own = port in ("age", "life", "progress", "seed")
            return self.local(port) if is_own else f"{self.local('body')}.{port}"
        if read.scope == "memory":
            return self.value(self._flow.arguments_of_kernels[read.name, port], read.name, port)
        if self._flow.varies(read):
            return self._cls.local(read.name, read.port)
        if read.type not in KERNEL_TYPES:
            message = f"{read.name!r} is {read.type}, which can't be mixed with attributes."
            raise Problem(message, ("inputs" if read.scope == "input" else "nodes", read.name))
        keywords = self._flow.job.unit.interface.keywords
        if read.scope == "input":
            name = keywords[read.name]
        elif read.scope == "node":
            name = self._cls.local(read.name, read.port)
        else:
            name = self.word(read.name, read)
        self._parameters[name] = self._cls.module.annotation(read.type), self._cls.text(read, "")
        self.given.append(read)
        return name

    def _invoke(self, call: Invoke) -> str:
        node_type = self._flow.job.unit.nodes[call.node]
        bound = self._flow.nodes[call.node]
        part = Part(bound, dict(zip(call.ports, call.operands, strict=True)))
        if (of := node_type.definition) in _TABLES:
            port = _TABLES[of][0]
            return self.table(call.node, port, part.value(port), of, self.port(part, "at"))
        given = (f"{port}={self.port(part, port)}" for port in call.ports)
        return f"{self._cls.module.refer(of, identifier(node_type.name))}({', '.join(given)})"

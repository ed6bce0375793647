"""The crowd form: a graph's own statements as a function for one agent, and a loop over that."""

import dataclasses
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ....nodes.port_types import BOOL, FLOAT, INT, PortType
from ....runtime.fuzzy.crowd import FuzzyCrowd
from ....runtime.maths import clamp
from ...crowds import CROWDS, AgentKernel, CrowdModule
from ...crowds.writers import CalledWriter
from ...dataflow import Step
from ...emit.code import WIDTH, Code, quoted
from ...emit.printer import Printer, Site
from ...expressions.folding import value_of
from ...expressions.form import Expr, Invoke, Op, Read
from .emitter import FuzzyClass, write_tasks
from .methods import Polynomial, Weighted
from .plan import Plan, TermOf
from .system import Block, Output, Variable
from .terms import is_built_in

_MAX_REPEATED_LINES = 400
_DTYPES: dict[PortType, str] = {FLOAT: "float64", INT: "int64", BOOL: "bool_"}


def write_crowd(
    cls: FuzzyClass, plan: Plan, results: Mapping[str, Expr], crowd: CrowdModule
) -> None:
    """Fills in a crowd module."""
    keys = plan.needed(results.values())
    if not (others := list(dict.fromkeys(_beyond_arithmetic(plan, keys, results)))):
        _Kernel(cls, plan, crowd).write(keys, results)
    elif _has_only_numbers(plan, keys):
        # Its call is then just like a function graph's, which is translated with all its nodes.
        writer = CalledWriter(cls)
        crowd.graph = dataclasses.replace(crowd.graph, kind="function", write_crowd=writer)
        crowd.unit.translated = crowd.graph
        writer(crowd)
    else:
        for node in others:
            cause = "beside these rules a kernel takes only arithmetic on numbers"
            advice = "Work that out in the graph that uses this one, and give it as an input."
            crowd.warn(node, f"its crowd runs agent by agent, as {cause}. {advice}")
        crowd.fall_back()


def _beyond_arithmetic(
    plan: Plan, keys: Sequence[str], results: Mapping[str, Expr]
) -> Iterator[str]:
    """The nodes that numba can't take as they are. No name stands for the inputs and outputs."""
    found = [
        str(wire.at[1]) if wire.at else "" for wire, v in plan.values.items() if not _is_plain(v)
    ]
    found += [node for node, formula in plan.formulas.items() if not _is_plain(formula)]
    for task in map(plan.tasks.__getitem__, keys):
        if isinstance(task, Step):
            is_saved = not task.update or (task.value.type == FLOAT and _is_plain(task.update))
            found += [] if is_saved and _is_plain(task.value) else [task.key[0]]
        elif isinstance(task, TermOf) and isinstance(task.owner, Variable):
            found += [] if is_built_in(task.term) else [task.term.node]
    has_numbers = all(each.port.type in _DTYPES for each in plan.flow.inputs.values())
    yield from found or ([] if has_numbers and all(map(_is_plain, results.values())) else [""])


def _is_plain(expr: Expr) -> bool:
    if isinstance(expr, Invoke) or expr.type not in _DTYPES:
        return False
    return not isinstance(expr, Op) or all(map(_is_plain, expr.operands))


def _has_only_numbers(plan: Plan, keys: Sequence[str]) -> bool:
    """Whether its statements need no list and no array."""
    for task in map(plan.tasks.__getitem__, keys):
        if isinstance(task, Block) or (isinstance(task, TermOf) and task.term.shape == "points"):
            return False
        method = plan.methods[task.name] if isinstance(task, Output) else None
        is_sum = isinstance(method, Weighted) and not method.inverses
        if method and not (is_sum or isinstance(method, Polynomial)):
            return False
    return True


def _for_numba(expr: Expr) -> Expr:
    """Spells differently the few calls on numbers that numba can't compile."""
    if not isinstance(expr, Op):
        return expr
    operands = tuple(map(_for_numba, expr.operands))
    if expr.detail is clamp:
        return Op(expr.type, "call", (Op(expr.type, "call", operands[:2], max), operands[2]), min)
    if expr.detail is float and operands[0].type == BOOL:
        operands = (Op(INT, "call", operands, int),)
    if expr.detail is math.log and len(operands) == 2:
        logs = tuple(Op(FLOAT, "call", (each,), math.log) for each in operands)
        return Op(FLOAT, "call", (Op(FLOAT, "/", logs),), float)
    return dataclasses.replace(expr, operands=operands)


class _Kernel:
    """Its variables have the names that they have in the graph's class."""

    is_kernel = True

    def __init__(self, cls: FuzzyClass, plan: Plan, crowd: CrowdModule) -> None:
        self._plan, self._crowd, self._flow = plan, crowd, plan.flow
        self.module, self._interface = crowd.module, crowd.graph.interface
        names = self.module.names
        self._inputs = {name: names.fresh(word) for name, word in self._interface.keywords.items()}
        self._locals = {key: names.fresh(cls.local(*key)) for key in plan.flow.steps}
        self._memory = names.fresh("memory")
        self._remembered: dict[str, float] = {}
        self._printer = Printer(self.module, self._name_of, str, cls.doc_of)
        self._doc_of = cls.doc_of

    def local(self, node: str, port: str | None = None) -> str:
        return self._locals[node, port]

    def text(self, expr: Expr, node: str, port: str = "") -> str:
        return self._printer.text(_for_numba(expr), Site(node, port))

    def compute(self, code: Code, steps: Iterable[Step]) -> None:
        for step in steps:
            node = step.key[0]
            code.comment(self._doc_of(node))
            code.add(f"{self._locals[step.key]} = {self.text(step.value, node)}", node)

    def trace(self, code: Code, what: str, node: str, *more: str) -> None:
        """A crowd isn't traced."""

    def describe(self, rule: str, text: str, terms: Sequence[str]) -> None:
        """Nor is it explained."""

    def memory(self, node: str) -> str:
        task = self._plan.tasks[node]
        first = task.default if isinstance(task, Output) else value_of(self._flow.initial[node])
        self._remembered.setdefault(node, first)
        return f"{self._memory}[{list(self._remembered).index(node)}]"

    def _name_of(self, read: Read) -> str:
        if read.scope == "node":
            return self._locals[read.name, read.port]
        return self.memory(read.name) if read.scope == "memory" else self._inputs[read.name]

    def write(self, keys: Sequence[str], results: Mapping[str, Expr]) -> None:
        body, methods = Code(), Code()
        tables = write_tasks(self, self._plan, keys, body)
        values = [self.text(value, "outputs", name) for name, value in results.items()]
        agent, step = map(self.module.names.fresh, ("one_agent", "all_agents"))
        is_short = len(body.lines) <= _MAX_REPEATED_LINES and not self._remembered
        repeats = is_short and values and _has_only_numbers(self._plan, keys)
        loop = self._all_agents(step, (body, values) if repeats else agent)
        blocks = self._one_agent(agent, body, values), loop
        if self._remembered:
            pairs = (f"{quoted(n)}: {self.module.value(v)}" for n, v in self._remembered.items())
            methods.add(f"MEMORY: {self.module.use('typing', 'ClassVar')} = {{{', '.join(pairs)}}}")
        self._run(methods, step)
        kernel = AgentKernel(agent, (*self._remembered.values(),), (*self._remembered,))
        self._crowd.finish(self.module.refer(FuzzyCrowd), methods, *blocks, agent=kernel)
        self._crowd.unit.code += tables

    def _array(self, port_type: PortType) -> str:
        return f"{self.module.use('numpy.typing', 'NDArray')}[{self._dtype(port_type)}]"

    def _any_array(self) -> str:
        return f"{self.module.use('numpy.typing', 'NDArray')}[{self.module.use('typing', 'Any')}]"

    def _dtype(self, port_type: PortType) -> str:
        return f"{self._numpy()}.{_DTYPES[port_type]}"

    def _one_agent(self, name: str, body: Code, values: list[str]) -> Code:
        code, annotation, interface = Code(), self.module.annotation, self._interface
        parameters = [f"{self._memory}: {self._array(FLOAT)}"] if self._remembered else []
        parameters += [
            f"{self._inputs[n]}: {annotation(p.type)}" for n, p in interface.inputs.items()
        ]
        result = self._tuple_of(annotation(port.type) for port in interface.outputs.values())
        if len(result) > WIDTH // 2:
            result = self.module.constant("results", "results", result, None)
        with code.block(f"def {name}({', '.join(parameters)}) -> {result}"):
            code.extend(body)
            code.add(f"return {_tupled(values)}", "outputs")
        return code

    def _all_agents(self, name: str, turn: str | tuple[Code, list[str]]) -> Code:
        """A turn is the function for one agent, or its statements and its results."""
        code, fresh, refer = Code(), self.module.names.fresh, self.module.refer
        size, agent, interface = fresh("size"), fresh("agent"), self._interface
        given = {self._memory: FLOAT} if self._remembered else {}
        given |= {self._inputs[key]: port.type for key, port in interface.inputs.items()}
        columns = {local: fresh(f"all_{local}") for local in given}
        outputs = {
            fresh(f"new_{interface.fields[n]}"): p.type for n, p in interface.outputs.items()
        }
        parameters = [f"{columns[local]}: {self._array(each)}" for local, each in given.items()]
        listed = ", ".join([f"{size}: {refer(int)}", *parameters])
        code.add(f"@{self.module.use(CROWDS, 'kernel')}")
        result = self._tuple_of([self._any_array(), "..."])
        with code.block(f"def {name}({listed}) -> {result}"):
            for column, each in outputs.items():
                code.add(f"{column} = {self._numpy()}.empty({size}, {self._dtype(each)})")
            if not isinstance(turn, str):
                code.comment("With no call in it, the loop takes several agents at once.")
            with code.block(f"for {agent} in {refer(range)}({size})"):
                if isinstance(turn, str):
                    arguments = ", ".join(f"{column}[{agent}]" for column in columns.values())
                    held = fresh("values") if outputs else "_"
                    code.add(f"{held} = {turn}({arguments})")
                    values = [f"{held}[{place}]" for place in range(len(outputs))]
                else:
                    body, values = turn
                    words = set(re.findall(r"\w+", " ".join([*_statements(body), *values])))
                    for local in filter(words.__contains__, columns):
                        code.add(f"{local} = {columns[local]}[{agent}]")
                    code.extend(body)
                for column, value in zip(outputs, values, strict=True):
                    code.add(f"{column}[{agent}] = {value}", "outputs")
            code.add(f"return {_tupled(outputs)}")
        return code

    def _tuple_of(self, annotations: Iterable[str]) -> str:
        return f"{self.module.refer(tuple)}[{', '.join(annotations) or '()'}]"

    def _numpy(self) -> str:
        return self.module.use("numpy", alias="np")

    def _run(self, methods: Code, step: str) -> None:
        use, refer, inputs = self.module.use, self.module.refer, self.module.names.fresh("inputs")
        array = self._any_array()
        given = f"{inputs}: {use('collections.abc', 'Mapping')}[{refer(str)}, {array}]"
        with methods.method(
            "_run", given, returns=f"{use('collections.abc', 'Sequence')}[{array}]"
        ):
            keywords = (quoted(self._interface.keywords[name]) for name in self._interface.inputs)
            columns = [f"{self._numpy()}.array({inputs}[{each}])" for each in keywords]
            memory = ["self._memory"] * bool(self._remembered)
            methods.add(f"return {step}({', '.join([f'{refer(len)}(self)', *memory, *columns])})")


def _tupled(items: Iterable[str]) -> str:
    items = list(items)
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def _statements(code: Code) -> list[str]:
    return [line.text for line in code.lines if line.is_code]

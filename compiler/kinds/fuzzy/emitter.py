"""Writes a fuzzy graph's class."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

from ....nodes.port_types import FLOAT, Maybe
from ...dataflow import Step
from ...emit.callable_graph import write_call
from ...emit.code import Code
from ...emit.graph_class import GraphClass
from ...expressions.form import Expr
from .defuzzifying import Defuzzifiers
from .inference import Host, Inference
from .plan import Plan, RuleOf, TermOf
from .system import Block, Output, Variable


def write_tasks(host: Host, plan: Plan, keys: Sequence[str], code: Code) -> str:
    """Adds some tasks' statements. It gives the tables that must end the module."""
    inference = Inference(host, plan)
    defuzzifiers = Defuzzifiers(inference)
    tasks, before = [plan.tasks[key] for key in keys], None
    for task in tasks:
        if (paragraph := _paragraph_of(task)) != before and before is not None:
            code.blank()
        if isinstance(task, RuleOf) and paragraph != before:
            code.comment(task.block.doc)
        before = paragraph
        if node := _timed_as(task):
            host.trace(code, "starting", node)
        if isinstance(task, Step):
            host.compute(code, [dataclasses.replace(task, update=None)])
        elif isinstance(task, Output):
            defuzzifiers.write(code, task)
        else:
            inference.write(code, task)
    for task in tasks:
        if isinstance(task, Step) and task.update:
            node = task.key[0]
            code.add(f"{host.memory(node)} = {host.text(task.update, node)}", node)
    if plan.flow.job.debug and not host.is_kernel:
        computed = set(keys)
        for key, task in plan.tasks.items():
            if not isinstance(task, TermOf) or key in computed or isinstance(task.owner, Output):
                continue
            if task.owner.name in computed and (text := inference.shown(task)):
                host.trace(code, "value", key, text)
    lines = "".join(f"{line}\n" for line in defuzzifiers.tables)
    return lines and f"\n\n{lines}"


def _timed_as(task: object) -> str:
    match task:
        case Output(name):
            return name
        case TermOf():
            return task.term.node
        case RuleOf():
            return task.rule.node
    return ""


def _paragraph_of(task: object) -> str:
    match task:
        case Variable(name) | Block(name) | TermOf(Variable(name)) | RuleOf(Block(name)):
            return f"{name}."
        case TermOf(Output(name)):
            return f"{name}.terms"
        case Output(name):
            return f"{name}."
    return ""


class FuzzyClass(GraphClass):
    """Its call computes a plan's tasks, in place of plain steps."""

    is_kernel = False

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan.flow)
        self._plan = plan
        self._keys: Sequence[str] | None = None
        self._tables = ""
        self._kept = {output.name for output in plan.system.outputs if output.keep_previous}

    def write(self, results: Mapping[str, Expr]) -> None:
        """Gives the unit its code."""
        self._keys = self._plan.needed(results.values())
        write_call(self, [], results)
        self.job.unit.code += self._tables

    def compute(self, code: Code, steps: Iterable[Step]) -> None:
        if self._keys is None:
            super().compute(code, steps)
        else:
            keys, self._keys = self._keys, None
            self._tables = write_tasks(self, self._plan, keys, code)

    def describe(self, rule: str, text: str, terms: Sequence[str]) -> None:
        """Gives a rule its row in a debug build."""
        self.tracing.row("FuzzyRule", rule, text, terms)

    def _remembers(self, node: str) -> bool:
        return node in self._kept or super()._remembers(node)

    def _state_of(self, node: str) -> tuple[str, str]:
        if node in self._kept:  # None, and not NaN, which JSON lacks
            return self.module.annotation(Maybe(FLOAT)), "None"
        return super()._state_of(node)

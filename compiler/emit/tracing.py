"""What a debug build adds to a class: trace calls, and the table `ABOUT`. See docs/tracing.md."""

import ast
import dataclasses
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ..expressions.form import Expr, Invoke, Op, Read
from ..units import Unit
from .code import Code, quoted
from .module import RUNTIME
from .printer import Printer, Site

if TYPE_CHECKING:
    from .graph_class import GraphClass

_WORDS = {"and": ast.And, "or": ast.Or}


class Tracing:
    """In a release build, none of its methods does anything."""

    def __init__(self, cls: "GraphClass") -> None:
        self._cls, self._is_on = cls, cls.job.debug
        # Rows are spelled last, so that they only use names which the release build has too.
        self._rows: dict[tuple[str, str, int | None], Callable[[], list[str]]] = {}
        self._guards: dict[tuple[str, int | None], _GuardRow] = {}

    def otherwise(self, code: Code, what: str, node: str, *more: str) -> None:
        """Adds a trace call as the `else` of the block that has just ended."""
        if self._is_on:
            with code.block("else"):
                self._cls.trace(code, what, node, *more)

    def tried(
        self, code: Code, site: Site, index: int | None, guard: Expr, written: Any, when: str = ""
    ) -> None:
        """Goes after the nodes that a guard needs, and before the guard.

        `when` is what must hold for the guard to be tested at all, and has no effects.
        """
        if not self._is_on:
            return
        row = self._guards[site.node, index] = _GuardRow(self._cls, site, guard, _text_of(written))
        if index is None:
            self._rows["Condition", site.node, None] = lambda: [row.spelled()]
        values = [self._cls.text(each, *site) for each in row.seen.values()]
        self._cls.trace(
            code, "tried", site.node, str(index), *values, *[f"when={when}"] * bool(when)
        )

    def transition(self, state: str, index: int, **fields: Any) -> None:
        """Adds a row, or more fields to it. Those that are empty are left out."""

        def spelled() -> list[str]:
            given = [
                f"{key}={self._cls.module.value(each)}" for key, each in fields.items() if each
            ]
            guard = self._guards.get((state, index))
            return [str(index), *given, *([f"guard={guard.spelled()}"] if guard else [])]

        self._rows["Transition", state, index] = spelled

    def row(self, kind: str, node: str, *fields: Any) -> None:
        """Adds a row of plain data: see `runtime/trace_rows.py`."""
        self._rows[kind, node, None] = lambda: [*map(self._cls.module.value, fields)]

    def write(self, code: Code) -> None:
        """Ends the class with its table."""
        if self._is_on and self._rows:
            trace = self._cls.module.use(RUNTIME, "trace")
            rows = (
                f"{trace}.{kind}({', '.join([quoted(node), *fields()])})"
                for (kind, node, _), fields in self._rows.items()
            )
            code.blank()
            code.add(f"ABOUT = {trace}.about({', '.join(rows)})  # fmt: skip")


class _GuardRow:
    """Splits a guard into the values that it reads, and tests of those that have no effects."""

    def __init__(self, cls: "GraphClass", site: Site, guard: Expr, text: str) -> None:
        self._cls, self._site, self._guard = cls, site, guard
        self.seen = self._values(guard) | self._behind(guard)
        self._text = text or ", ".join(self._values(guard))

    def spelled(self) -> str:
        try:
            tree = ast.parse(self._text, mode="eval").body
        except (SyntaxError, ValueError):  # the name of a node, which may be any text
            tree = None
        value = self._cls.module.value
        logic = self._logic(self._guard, tree)
        return f"{self._row('Guard')}({value(self._text)}, {value([*self.seen])}, {logic})"

    def _row(self, kind: str) -> str:
        return f"{self._cls.module.use(RUNTIME, 'trace')}.{kind}"

    def _logic(self, expr: Expr, tree: ast.expr | None) -> str:
        """Where folding has changed a guard's shape, that much of it is one part."""
        match expr, tree:
            case Op(op="not"), ast.UnaryOp(ast.Not(), inner):
                return f'["not", {self._logic(expr.operands[0], inner)}]'
            case Op(op="and" | "or" as word), ast.BoolOp(sign) if isinstance(sign, _WORDS[word]):
                parts, trees = [*_joined(word, expr)], [*_written(word, tree)]
                if len(parts) == len(trees):
                    return f"[{', '.join([quoted(word), *map(self._logic, parts, trees)])}]"
        return self._part(expr, (tree and ast.get_source_segment(self._text, tree)) or self._text)

    def _part(self, expr: Expr, text: str) -> str:
        module, values = self._cls.module, self._values(expr)
        fields = [module.value(text), module.value([*values])]
        if not self._name_of(expr):
            seen = "seen"
            while seen in module.names:  # it could hide an import
                seen += "_"
            printer = Printer(
                module, lambda read: f"{seen}[{quoted(read.name)}]", str, self._cls.doc_of
            )
            fields.append(f"lambda {seen}: {printer.text(self._by_names(expr), self._site)}")
        if behind := [name for name in self._behind(expr) if name not in values]:
            fields.append(f"behind={module.value(behind)}")
        return f"{self._row('Part')}({', '.join(fields)})"

    def _by_names(self, expr: Expr) -> Expr:
        if name := self._name_of(expr):
            return Read(expr.type, "input", name)
        if isinstance(expr, Op):
            return dataclasses.replace(expr, operands=tuple(map(self._by_names, expr.operands)))
        return expr

    def _values(self, expr: Expr) -> dict[str, Expr]:
        found, pending = {}, [expr]
        while pending:
            if name := self._name_of(part := pending.pop()):
                found.setdefault(name, part)
            elif isinstance(part, Op | Invoke):
                pending += reversed(part.operands)
        return found

    def _behind(self, expr: Expr) -> dict[str, Expr]:
        """A node's memory has moved on by now, so it is left out."""
        steps = [step for step in self._cls.flow.needed([expr]) if not step.update]
        return {name: each for step in steps for name, each in self._values(step.value).items()}

    def _name_of(self, expr: Expr) -> str:
        """The author's name for a value, if reading it can neither raise nor change anything."""
        nodes = self._cls.flow.nodes
        match expr:
            case Read(scope="state"):
                return f"In({quoted(expr.name)})"
            case Read(scope="input" | "variable") if expr.name in nodes:
                return f"{expr.scope}s.{expr.name}"
            case Read():
                return f"{expr.name}.{expr.port}" if expr.port else expr.name
            case Op(
                op="field",
                operands=(Op(detail="graph", operands=(Read(scope="memory") as whole,)),),
            ):
                return f"{whole.name}.{expr.detail}"  # a variable of a nested graph
            case Op(op="field", operands=(Read(scope="event" | "memory") as whole,)):
                return f"{whole.name}.{expr.detail}"
            case Op(op="field", operands=(Read(scope="node", port=None) as whole,)):
                node_type = nodes[whole.name].type
                if len(node_type.outputs) > 1 or isinstance(node_type.definition, Unit):
                    return f"{whole.name}.{expr.detail}"
        return ""


def _text_of(written: Any) -> str:
    if isinstance(written, dict):
        written = written.get("expr", written.get("from"))
    return written.strip() if isinstance(written, str) else ""


def _joined(word: str, expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Op) and expr.op == word:
        for each in expr.operands:
            yield from _joined(word, each)
    else:
        yield expr


def _written(word: str, tree: ast.expr) -> Iterator[ast.expr]:
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, _WORDS[word]):
        for each in tree.values:
            yield from _written(word, each)
    else:
        yield tree

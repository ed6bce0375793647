"""Settles what each name in a text stands for, and the types of the inputs that it leaves out."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator

from .....graphs.diagnostics import suggestion
from .model import FALSE, Declaration, Formula, RuleSet, Source, word
from .spelling import lookalikes
from .tokens import Mistake

_LOGIC = (ast.BoolOp, ast.Not)


class Naming(ast.NodeTransformer):
    """A name is a fact, or else another node, or else an input, which need not be declared."""

    def __init__(self, rules: RuleSet, lines: dict[str, int], declared: set[str]) -> None:
        """`lines` has the line on which each fact and input first stands."""
        self._rules, self._lines, self._declared = rules, lines, declared
        self._uses: Counter[str] = Counter()
        self._line = 1

    def condition(self, formula: Formula, line: int) -> Formula:
        """The formula with a wire's text for each name. Raises `Mistake`."""
        return self._resolved(formula, line, "bool")

    def value(self, formula: Formula, line: int) -> Formula:
        """As `condition`, but here a lone unknown name may be text that lacks its quotes."""
        return self._resolved(formula, line, "")

    def slips(self) -> Iterator[tuple[int, str]]:
        """The line of each name that seems misspelt, and what to say."""
        rules = self._rules

        def standing(name: str) -> tuple[object, ...]:
            return name in self._declared, name in rules.facts, self._uses[name], -self._lines[name]

        for name, others in lookalikes({**rules.inputs, **rules.facts}).items():
            best = max(others, key=standing)
            if name not in self._declared and (standing(best), best) > (standing(name), name):
                lines = [
                    f"`{'fact' if each in rules.facts else 'input'} {word(each)}`"
                    for each in (name, best)
                    if each not in self._declared
                ]
                advice = f"If they are two things, add {' and '.join(lines)}."
                yield self._lines[name], f"{name!r} looks misspelt. Did you mean {best!r}? {advice}"

    def visit_Source(self, node: Source) -> Source:
        self._uses[node.id] += 1
        is_node = node.id in self._rules.facts or node.id in self._rules.others
        return Source(node.id) if is_node else self._input(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if isinstance(owner := node.value, Source):
            if owner.id == "inputs":
                return self._input(node.attr)
            if owner.id in self._rules.others:
                return Source(f"{owner.id}.{node.attr}")
        return ast.Attribute(self.visit(owner), node.attr)

    def _resolved(self, formula: Formula, line: int, wanted: str) -> Formula:
        self._line = line
        tree = self.visit(copy.deepcopy(formula.tree))
        self._infer(tree, wanted)
        return Formula(tree)

    def _input(self, name: str) -> Source:
        self._rules.inputs.setdefault(name, Declaration())
        self._lines.setdefault(name, self._line)
        return Source(f"inputs.{name}")

    def _untyped(self, tree: ast.expr) -> str:
        """The name of the input that it is, if nothing has said that input's type."""
        if isinstance(tree, Source) and tree.id.startswith("inputs."):
            name = tree.id.removeprefix("inputs.")
            declared = self._rules.inputs[name]
            return "" if declared.type or declared.default else name
        return ""

    def _infer(self, tree: ast.expr, wanted: str) -> None:
        if name := self._untyped(tree):
            self._settle(name, wanted)
        match tree:
            case ast.Compare(first, signs, others):
                operands = [first, *others]
                known = next(filter(None, map(self._type_of, operands)), "")
                is_ordered = isinstance(signs[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
                for place, each in enumerate(operands):
                    is_bare_word = place and self._untyped(each) not in self._declared
                    if isinstance(signs[0], ast.In | ast.NotIn) and place:
                        self._infer(each, f"list[{known}]" if known else "")
                    elif is_ordered:
                        self._infer(each, known or "float")
                    elif not known and len(operands) == 2 and self._untyped(others[0]):
                        self._infer(others[0], "")
                    else:
                        self._infer(each, "" if is_bare_word and known != "float" else known)
            case ast.Attribute(owner) | ast.Subscript(owner):
                self._infer(owner, "other")
                self._infer(getattr(tree, "slice", ast.Constant(0)), "int")
            case ast.IfExp(test, body, orelse):
                for each, kind in ((test, "bool"), (body, wanted), (orelse, wanted)):
                    self._infer(each, kind)
            case _:
                is_logic = isinstance(tree, _LOGIC) or isinstance(getattr(tree, "op", 0), _LOGIC)
                for each in ast.iter_child_nodes(tree):
                    if isinstance(each, ast.expr):
                        self._infer(each, "bool" if is_logic else "float")

    def _type_of(self, tree: ast.expr) -> str:
        match tree:
            case ast.Constant(value):
                return {str: "str", int: "float", float: "float"}.get(type(value), "")
            case ast.List([first, *_]):
                return self._type_of(first)
            case Source(id=source) if source.startswith("inputs."):
                return self._rules.inputs[source.removeprefix("inputs.")].type
        return "float" if isinstance(tree, ast.BinOp | ast.UnaryOp | ast.Call) else ""

    def _settle(self, name: str, wanted: str) -> None:
        declared = self._rules.inputs[name]
        if wanted in ("", "other"):
            if name not in self._declared:
                del self._rules.inputs[name]
            if wanted or name in self._declared:
                advice = f"Declare it, as in `input {word(name)}: {'vec3' if wanted else 'float'}`."
                raise Mistake(f"the type of {name!r} can't be told. {advice}")
            nearest = suggestion(name, [*self._rules.inputs, *self._rules.facts])
            raise Mistake(
                f'{name!r} is no input or fact.{nearest} Put text in quotes, as in "{name}", '
                f"or declare an input, as in `input {word(name)}: str`."
            )
        declared.type, declared.default = wanted, FALSE if wanted == "bool" else None

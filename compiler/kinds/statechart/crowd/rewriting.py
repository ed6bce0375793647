"""Puts a generated statechart's few uses of sets, dicts and bound methods in the driver's terms."""

import ast
from dataclasses import dataclass, field
from typing import Any

from ....crowds.translating.rewriting import Stripper


@dataclass
class Mentions:
    """What the methods name, and no table of the class has."""

    timers: dict[str, None] = field(default_factory=dict)
    exits: dict[str, None] = field(default_factory=dict)
    # The source, the domain, and the names of the two methods.
    offers: list[tuple[str, Any, Any, Any]] = field(default_factory=list)


def _own(attribute: str) -> ast.expr:
    return ast.Attribute(ast.Name("self", ast.Load()), attribute, ast.Load())


def _weight(number: Any) -> str:
    return f"weight {number}"


class ChartRewriter(Stripper):
    """It fills in `mentions` as it goes."""

    def __init__(self, mentions: Mentions, is_traced: bool) -> None:
        super().__init__(is_traced)
        self._mentions = mentions
        self._event = ""  # the parameter of the present method
        self._weighted: list[Any] = []  # the numbers of its weighted transitions

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        is_reaction = node.name.startswith("_react_")
        self._event = node.args.args[1].arg if is_reaction else ""
        self._weighted = [
            each.slice.value
            for each in ast.walk(node)
            if isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store)
            if isinstance(each.value, ast.Name) and isinstance(each.slice, ast.Constant)
        ]
        return ast.fix_missing_locations(self.generic_visit(node))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if not (isinstance(node.value, ast.Dict) and self._weighted):
            return node
        names = (ast.Name(_weight(each), ast.Store()) for each in self._weighted)
        return [ast.Assign([each], ast.Constant(0.0), lineno=node.lineno) for each in names]

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node:
            case ast.Assign([ast.Subscript(ast.Name(), ast.Constant(number))]):
                node.targets = [ast.Name(_weight(number), ast.Store())]
            case ast.Assign([ast.Attribute(ast.Name("self"), "_state")], ast.Constant(None)):
                node.value = ast.Constant("")
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        match node.test:
            case ast.UnaryOp(ast.Not(), ast.Call(ast.Attribute(_, "_launch"), [action]) as call):
                node.test = ast.Compare(action, [ast.In()], [_own("_running")])
                return [node, ast.copy_location(ast.Expr(call), node)]
            case ast.Call(ast.Attribute(ast.Name("self"), "_stop"), [action]) as call:
                node.test = ast.Compare(action, [ast.In()], [_own("_running")])
                node.body.insert(0, ast.copy_location(ast.Expr(call), node))
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        match node:
            case ast.Compare(descriptor, [ast.In()], [ast.Name(name) as event]) if (
                name == self._event
            ):
                return ast.Call(_own("_hears"), [descriptor, event], [])
            case ast.Compare(ast.Call(ast.Attribute(ast.Attribute(_, "_history"), "get"), [key])):
                node.left = ast.Subscript(_own("_history"), key, ast.Load())
                node.comparators = node.comparators[0].elts  # pyright: ignore[reportAttributeAccessIssue]
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(ast.Name("self"), "_set_timer" | "_poll"), [key, *_]):
                self._mentions.timers[ast.literal_eval(key)] = None
            case ast.Call(ast.Attribute(ast.Attribute(_, "_reached"), "add"), [key]):
                self._mentions.exits[ast.literal_eval(key)] = None
            case ast.Call(ast.Attribute(ast.Name("self"), "_draw")):
                weights = [ast.Name(_weight(each), ast.Load()) for each in self._weighted]
                numbers = [*map(ast.Constant, self._weighted)]
                node.args = [ast.Tuple([*each], ast.Load()) for each in (numbers, weights)]
            case ast.Call(ast.Attribute(ast.Name("self"), "_offer"), [source]):
                given = {each.arg: each.value for each in node.keywords}
                domain = ast.literal_eval(given["within"]) if "within" in given else None
                do, enter = (getattr(given.get(key), "attr", None) for key in ("do", "enter"))
                self._mentions.offers.append((ast.literal_eval(source), domain, do, enter))
                node.args, node.keywords = [ast.Constant(len(self._mentions.offers))], []
        return node

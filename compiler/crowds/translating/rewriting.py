"""Takes out of a generated module what only a single instance needs."""

import ast
from typing import Any


class Stripper(ast.NodeTransformer):
    """Drops the naming of errors, a call's own tick, and what explains rules.

    Trace calls go too, unless `is_traced`. Then what explains rules becomes more of them.
    """

    def __init__(self, is_traced: bool = False) -> None:
        self._is_traced = is_traced
        self._fired = ""  # the variable in which rules note what has fired

    def visit_Try(self, node: ast.Try) -> Any:
        self.generic_visit(node)
        return node.body

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name("self"), "_end_step")):
                return None
            case ast.Call(ast.Attribute(ast.Name(), kind), [ast.Name("self"), *arguments]) as call:
                # Only a trace call is given the graph itself.
                if kind == "judged":  # which rules have won is noted as they do
                    return self._traced(node, kind, arguments[0])
                if not self._is_traced or kind == "decided":
                    return None
                vars(node)["trace"] = call
        return self.generic_visit(node)

    def _traced(self, place: ast.stmt, kind: str, *arguments: ast.expr) -> ast.stmt | None:
        function = ast.Attribute(ast.Name("trace", ast.Load()), kind, ast.Load())
        call = ast.Call(function, [ast.Name("self", ast.Load()), *arguments], [])
        statement = ast.copy_location(ast.Expr(call), place)
        vars(statement)["trace"] = call
        return statement if self._is_traced else None

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        match node:
            case ast.AnnAssign(ast.Name(name), _, ast.Dict([], [])):
                self._fired = name
                return None
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node:
            case ast.Assign([ast.Subscript(ast.Name(name), fact)], rule) if name == self._fired:
                return self._traced(node, "won", fact, rule)
            case ast.Assign([ast.Attribute(_, "_known")], ast.Dict(keys, values)) if self._fired:
                names = ast.List([each for each in keys if each], ast.Load())
                return self._traced(node, "decided", names, *values)
            case ast.Assign([ast.Attribute(ast.Name("self"), "_fired")]) if self._fired:
                return None
        return self.generic_visit(node)

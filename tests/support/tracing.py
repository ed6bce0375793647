"""Judging debug builds."""

import ast


def _is_trace(statement):
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("trace")), [ast.Name("self"), *_])):
            return True
    return False


def without_tracing(code):
    """A debug build's lines, less its trace calls, an `else` that holds only those, and `ABOUT`."""
    added = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Expr() if _is_trace(node):
                added.update(range(node.lineno, node.end_lineno + 1))
            case ast.If(orelse=[only]) if _is_trace(only):
                added.add(only.lineno - 1)
            case ast.Assign([ast.Name("ABOUT")]):
                added.update(range(node.lineno - 1, node.end_lineno + 1))
    return [line for number, line in enumerate(code.splitlines(), 1) if number not in added]


def class_lines(lines):
    """Those from the first class on, since a debug build has one more import."""
    return lines[next(place for place, line in enumerate(lines) if line.startswith("class ")) :]

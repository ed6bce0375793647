"""Translates a debug build's trace calls into sites: see `runtime/crowds/following.py`."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ....runtime.crowds import following, noting
from ...emit.code import Code
from . import operators
from .program import Program
from .statements import Body
from .values import NONE, NUMBERS, Label, Many, Maybe, Opaque, Unsupported, Value, called, is_text

_VECTORS = {kind: (word, axes) for word, (kind, axes) in following.VECTORS.items()}
_MAX_PARTS = noting.MAX_NOTED // 8  # a part takes up to five numbers


def note(
    body: Body,
    kind: str,
    use: str,
    constants: Sequence[Any] = (),
    values: Sequence[Any] = (),
    row: Value | None = None,
) -> None:
    """Adds a site. Each value is a `Value` with no effects, or else its layout.

    An event's `row` is copied to the table `told`.
    """
    program, writer = body.program, _Writer(body)
    with _only_if(body, body.attribute(program.crowd, "is_followed")):
        layouts = [writer.put(each) if isinstance(each, Value) else each for each in values]
        if row:
            told = ast.Subscript(
                body.attribute(program.crowd, "told").tree, ast.Constant(0), ast.Load()
            )
            body.store(Value(row.kind, told), row)
    fields = map(program.module.value, [kind, use, constants, layouts])
    spelled = ", ".join(fields).removesuffix(", []").removesuffix(", []")
    site = program.constant(program.sites.setdefault(spelled, len(program.sites)))
    helper = noting.reach if kind in following.REACHED else noting.tell
    body.emit(called(NONE, program.runtime(helper), program.crowd, site, effects=True))


def translate(body: Body, call: ast.Call, use: str) -> None:
    """Adds what stands for a trace call. Whatever it can't translate is left out."""
    assert isinstance(call.func, ast.Attribute)
    arguments = call.args[1:]
    leading = {"tried": 2, "fired": 2, "offered": 2, "took": 2, "won": 2}.get(call.func.attr, 1)
    constants = [ast.literal_eval(each) for each in arguments[:leading]]
    try:
        when = body.test(call.keywords[0].value) if call.keywords else body.program.constant(True)
    except Unsupported:
        return
    if when.const is not False and not when.effects:
        with _only_if(body, when):
            values = [_value_of(body, each, use) for each in arguments[leading:]]
            note(body, call.func.attr, use, constants, values)


def write_sites(program: Program, code: Code) -> None:
    """Adds the crowd's table, if it has any."""
    if program.sites:
        site, constant = program.runtime(following.Site), program.module.use("typing", "ClassVar")
        code.add(f"SITES: {constant} = [{', '.join(f'{site}({row})' for row in program.sites)}]")


def _value_of(body: Body, tree: ast.expr, use: str) -> Any:
    match tree:
        case ast.Attribute(ast.Name("self"), attribute) if not (use or attribute.startswith("_")):
            return ["variable", attribute]  # which Python can read for itself, whatever its type
        case ast.Call(ast.Name(), [inner]) if ast.unparse(tree).startswith("copied("):
            return _value_of(body, inner, use)
    first = len(body.out)
    try:
        value = body.read(tree)
    except Unsupported:
        value = None
    if value is None or value.effects or len(body.out) > first:
        del body.out[first:]
        return "hidden"
    return value


@contextmanager
def _only_if(body: Body, test: Value) -> Iterator[None]:
    outer, body.out = body.out, []
    try:
        yield
    finally:
        inner, body.out = body.out, outer
    outer += [ast.If(test.tree, inner, [])] if inner and not test.is_const else inner


class _Writer:
    def __init__(self, body: Body) -> None:
        self._body, self._program, self._parts = body, body.program, 0

    def put(self, value: Value) -> Any:
        """Adds what hands a value over, and gives its layout."""
        body, program, kind = self._body, self._program, value.kind
        self._parts += 1
        if self._parts > _MAX_PARTS:
            return "hidden"
        if value.is_const and type(value.const) in (*NUMBERS, str, NONE):
            return ["is", value.const]
        if kind in NUMBERS or kind is Opaque or (is_text(kind) and kind is not Label):
            self._number(value)
            return kind.__name__ if kind in NUMBERS else "text"
        if kind in _VECTORS:
            word, axes = _VECTORS[kind]
            for axis in axes:
                self._number(body.attribute(value, axis))
            return word
        if isinstance(kind, Maybe):
            self._number(is_none := operators.is_none(program, value))
            with _only_if(body, operators.negation(program, is_none)):
                return ["maybe", self.put(operators.present(program, value))]
        if isinstance(kind, Many):
            parts = [*map(self.put, operators.items(program, value))]
            if "hidden" not in parts:
                return ["named", kind.names, *parts] if kind.names else ["list", *parts]
        return "hidden"

    def _number(self, value: Value) -> None:
        program = self._program
        put = program.runtime(noting.put)
        self._body.emit(called(NONE, put, program.crowd, value, effects=True))

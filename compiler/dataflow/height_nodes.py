"""What is particular to the `heights` nodes: a formula is written as numpy, for a whole map."""

import re
from dataclasses import dataclass
from typing import NoReturn

from ...nodes.library.heights import PLACE, crumble, erode, level, ports_in, road
from ...nodes.port_types import ANY, BOOL, FLOAT, INT, STR
from ...runtime.terrain import Heights
from ..emit.array_printer import ArrayPrinter, has_array_form
from ..emit.module import Module
from ..emit.names import Names
from ..emit.printer import Site
from ..expressions.form import Const, Expr, Op, Read
from ..expressions.parser import Parser
from ..report import Problem
from .binding import Bound, setting_of
from .inference import Arguments

_NUMBERS = BOOL, INT, FLOAT


@dataclass(frozen=True, slots=True)
class _Checked:
    node: str
    names: tuple[str, ...]
    value: Expr

    def _spell(self, module: Module) -> str:
        # A port may be called `length`, and mustn't hide that function.
        imported = re.findall(r"(?<![\w.])\w+", self._body(module, dict.fromkeys(self.names, "_")))
        names = Names().claim(self.names, imported)
        result = self._body(module, names)
        return module.function(f"{self.node}_formula", names.values(), result, self.node)

    def _body(self, module: Module, names: dict[str, str]) -> str:
        printer = ArrayPrinter(module, lambda read: names[read.name], _no_call, lambda _: "")
        return printer.text(self.value, Site(self.node))


def _no_call(_: object) -> NoReturn:
    raise AssertionError("an expression calls no node")


def blank_masks(bound: Bound) -> dict[str, Expr]:
    """A bypassed node leaves no streams, scree or road. Its heights would be a mask of all."""
    if not any(bound.type.definition is each for each in (erode, crumble, road)):
        return {}
    masks = (each for each in bound.type.outputs.values() if each.name != "heights")
    return {each.name: Op(each.type, "call", (), level) for each in masks}


def checked_formula(bound: Bound, arguments: Arguments) -> Const:
    """What the node is given in place of its text: a function. Raises `Problem`."""
    text = setting_of(bound, "formula")
    names = *PLACE, *ports_in(text)
    for name in names[len(PLACE) :]:
        given = arguments.values[name].type
        if given not in (*_NUMBERS, ANY) and getattr(given, "python", None) is not Heights:
            raise Problem(
                f"port {name!r}: it takes heights or a number, not {given}.", bound.at(name)
            )

    def lookup(name: str) -> Expr:
        if name not in names:
            raise Problem(f"there is no port {name!r}.")  # so it is a constant, such as `pi`
        return Read(FLOAT, "input", name)

    try:
        value = Parser(lookup).parse(text)
        if value.type not in _NUMBERS:
            raise Problem(f"a height is one number, but this is {value.type}.")
        if not has_array_form(value):
            raise Problem(
                "here, a formula can't have lists, text, `round(x, digits)` or `log(x, base)`."
            )
    except Problem as problem:
        raise Problem(str(problem), bound.at("formula")) from None
    return Const(STR, _Checked(bound.name, names, value))

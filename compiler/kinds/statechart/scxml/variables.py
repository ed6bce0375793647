"""Reads <data> into the graph's variables, and the values that <data> and <assign> give."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ....expressions.folding import value_of
from ....expressions.form import Expr
from ....expressions.literals import constant_of
from ....expressions.parser import Parser
from ....report import Problem
from .data_model import item_of
from .elements import Element, Faults
from .translation import Translator, Typed
from .writing import Table, doc_of


def read_variables(root: Element, translator: Translator, faults: Faults) -> dict[str, Table]:
    """The `[variables]` table. Wherever a <data> stands, the whole chart can read it."""
    declared: dict[str, Element] = {}
    for holder in root.walk():
        for data in (each for part in holder.named("datamodel") for each in part.children):
            first = declared.setdefault(data.get("id"), data)
            if first is not data:
                faults.add(data, f"{data.get('id')!r} is already declared, at line {first.line}.")
            if holder is not root and root.get("binding") == "late":
                faults.add(data, "late binding can't be kept. <assign> its value in <onentry>.")
    # A <foreach> declares its variables itself, if nothing else does.
    loops = [each for each in root.walk() if each.tag == "foreach"]
    counters = [name for loop in loops for name in (loop.get("item"), loop.get("index")) if name]
    model = translator.model
    model.declare([*declared, *counters])
    values: dict[str, Any] = {}
    tables: dict[str, Table] = {variable: {} for variable in model.variables}
    for variable, data in declared.items():
        with faults.catching(data):
            if (given := assigned(data, variable, translator)) is not None:
                tables[variable]["default"] = constant(given, values)
                values[model.name_of(variable)] = tables[variable]["default"]
        if doc := doc_of(data):
            tables[variable]["doc"] = doc
    return {
        model.name_of(variable): {"type": spelled_type(model.variables[variable]), **table}
        for variable, table in tables.items()
    }


def spelled_type(found: str) -> str:
    """A type for a declaration. What nothing tells is a number."""
    return (found or "float").replace("[]", "[float]")


def assigned(element: Element, variable: str, translator: Translator) -> Typed | None:
    """The value that an element gives to a variable, in `expr` or between its tags."""
    wanted = translator.model.variables[variable]
    if element.get("expr") and element.text:
        raise Problem("it has both `expr` and content. Remove one of them.")
    if element.get("expr"):
        value = translator.value(element.get("expr"), wanted)
    elif element.text:
        value = translator.value(_as_source(element.text, translator.is_python))
    else:
        return None
    try:
        translator.model.assign(variable, value.type)
    except Problem:
        raise Problem(f"{variable!r} is {wanted} elsewhere, so it can't be {value.type}.") from None
    return value


def _as_source(content: str, is_python: bool) -> str:
    """Content is JSON if it can be, and otherwise text."""
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        value = " ".join(content.split())
    return repr(value) if is_python else json.dumps(value, ensure_ascii=False)


def constant(value: Typed, known: Mapping[str, Any]) -> Any:
    """What an expression comes to before the chart runs. Raises `Problem` if that isn't known."""

    def lookup(name: str) -> Expr:
        if name not in known:
            raise Problem(f"{name!r} has no value yet.")
        return constant_of(known[name])

    try:
        return value_of(Parser(lookup).parse(value.text))
    except (Problem, ArithmeticError, ValueError, LookupError) as error:
        raise Problem(f"`{value.text[:80]}` must be known before the chart runs: {error}") from None


def port_value(value: Typed) -> Any:
    """A value as a port holds it: a literal if it is one, or else an expression."""
    if item_of(value.type) is None:  # a port reads [1, 2] as a vector
        with suppress(Problem):
            return constant(value, {})
    return {"expr": value.text}

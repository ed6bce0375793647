"""A transition as text: `saw_player [health < 25] after 5 s weight 2 / shout`."""

import ast
import math
import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ....graphs import EditError
from ....graphs.diagnostics import suggestion
from ....graphs.model import split_reference, wires_in
from .model import Word

EXAMPLE = "saw_player [health < 25] after 5 / shout"
_KEYWORD = re.compile(r"(?:^|(?<=\s))(after|weight)(?=\s|$)")
_QUOTED_OR_BRACKET = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[][]""")
_DURATION = re.compile(
    r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(ms|s|sec|seconds?)?", re.IGNORECASE
)
_WIRED = "←"
_TYPED_WIRE = re.compile(rf"(?:{_WIRED}|<-)\s*(.*)")


class Known(NamedTuple):
    """The names that a label can use."""

    actions: Collection[str] = ()
    sources: Collection[str] = ()  # the nodes that give a value
    variables: Collection[str] = ()  # all that an expression reads by a bare name


def words_of(table: Mapping[str, Any]) -> tuple[Word, ...]:
    """The label of a transition, which is empty if it fires at once and does nothing."""
    texts = _texts(table)
    if type(table.get("after")) in (int, float):
        texts["after"] += " s"
    forms = (
        ("on", Word("{}", "event")),
        ("if", Word("[{}]", "guard")),
        ("after", Word("after {}", "time")),
        ("weight", Word("weight {}", "time")),
        ("do", Word("/ {}", "action")),
    )
    return tuple(w._replace(text=w.text.format(texts[key])) for key, w in forms if texts.get(key))


def as_typed(table: Mapping[str, Any]) -> str:
    """The label in one line."""
    return " ".join(word.text for word in words_of(table))


def from_typed(text: str, table: Mapping[str, Any], known: Known) -> dict[str, Any]:
    """The keys that a typed label changes, with None for those that go. Raises `EditError`."""
    typed, former = _split(text, known), _texts(table)
    if type(table.get("after")) in (int, float):
        former["after"] += " s"
    return {
        key: _value(key, typed[key], known) if typed.get(key) else None
        for key in ("on", "if", "after", "weight", "do")
        if typed.get(key, "") != former.get(key, "")
    }


def event_at(text: str) -> str | None:
    """The part of an event's name that some text ends in, or None if it is past the events."""
    return None if re.search(r"[\[/]", text) or _KEYWORD.search(text) else _last(text)


def _last(text: str) -> str | None:
    word = text.rpartition(",")[2].lstrip()
    return None if " " in word else word


def _texts(table: Mapping[str, Any]) -> dict[str, str]:
    texts = {key: _text(table[key]) for key in ("on", "if", "after", "weight") if key in table}
    return texts | {"do": ", ".join(wire.node for wire in wires_in(table.get("do"), ()))}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, Mapping):
        return f"{_WIRED} {value['from']}" if "from" in value else _text(value.get("expr", "?"))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else " ".join(str(value).split())


def _split(text: str, known: Known) -> dict[str, str]:
    parts: dict[str, str] = {}
    text = text.strip()
    keyword = _KEYWORD.search(text)
    for opening in re.finditer(r"\[", text):
        start = opening.start()
        # In `after delays[0]` the brackets belong to the time.
        if not keyword or start < keyword.start() or not re.search(r"[\w\])]$", text[:start]):
            end = _closing(text, start)
            parts["if"], text = text[start + 1 : end].strip(), f"{text[:start]} {text[end + 1 :]}"
            break
    head, slash, tail = text.rpartition("/")
    if slash and not _is_division(head, tail, known):
        parts["do"], text = ", ".join(_names(tail)), head
    events, *clauses = _KEYWORD.split(text)
    for key, value in zip(clauses[::2], clauses[1::2], strict=True):
        if key in parts or not value.strip():
            raise EditError(f"`{key}` takes one number or expression, as in `{key} 5`.")
        parts[key] = value.strip()
    if "if" not in parts and _is_condition(events):
        return parts | {"if": events.strip()}
    return parts | {"on": ", ".join(_names(events))}


def _is_division(head: str, tail: str, known: Known) -> bool:
    """Whether the slash between two texts is inside an expression, and not before actions."""
    if set(_names(tail)) <= set(known.actions):
        return False
    divisor = _KEYWORD.split(tail)[0].strip()
    if not (_KEYWORD.search(head) or _is_condition(f"{head}/{divisor}")):
        return False
    parsed = _parsed(divisor)
    if isinstance(parsed, ast.Name) and divisor not in known.variables:
        advice = suggestion(divisor, [*known.actions, *known.variables])
        raise EditError(f"There is no action or variable {divisor!r} in this graph.{advice}")
    return parsed is not None and not isinstance(parsed, ast.Tuple)


def _is_condition(text: str) -> bool:
    parsed = _parsed(text)
    is_negation = isinstance(parsed, ast.UnaryOp) and isinstance(parsed.op, ast.Not)
    return is_negation or isinstance(parsed, ast.Compare | ast.BoolOp | ast.Call)


def _parsed(text: str) -> ast.expr | None:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _closing(text: str, start: int) -> int:
    depth = 0
    for found in _QUOTED_OR_BRACKET.finditer(text, start):
        depth += {"[": 1, "]": -1}.get(found[0], 0)
        if not depth:
            return found.start()
    raise EditError("The guard has no closing `]`.")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _value(key: str, text: str, known: Known) -> Any:
    if key in ("on", "do"):
        names: list[Any] = _names(text)
        for name in names:
            if key == "do" and name not in known.actions:
                advice = suggestion(name, known.actions, "Add its node first.")
                raise EditError(f"There is no action {name!r} in this graph.{advice}")
            if key == "on" and re.search(r"[\s<>=\]]", name):
                raise EditError(f"{name!r} is not an event's name. A label reads: {EXAMPLE}")
        names = [{"to": name} for name in names] if key == "do" else names
        return names if len(names) > 1 else names[0]
    wired = _TYPED_WIRE.fullmatch(text)
    source = wired[1] if wired else text
    node, port = split_reference(source)
    is_source = node in known.sources and (port is None or port.isidentifier())
    if is_source and (wired or node not in known.variables):
        return {"from": source}
    if wired:
        advice = suggestion(node, known.sources)
        raise EditError(f"There is no node {source!r} that gives a value.{advice}")
    found = _DURATION.fullmatch(text)
    if found and key != "if" and math.isfinite(number := float(found[1])):
        return number / 1000 if (found[2] or "").lower() == "ms" else number
    return text

"""Says what taking each side of a conflict would do."""

import difflib
from typing import Any

from ...graphs.conflicts import Conflict
from ...graphs.review.values import is_vector, shown, table_at


def sides_of(conflict: Conflict) -> str:
    """Of long values, only the lines or items that differ."""
    values = [conflict.ours, conflict.theirs]
    if conflict.sort == "value" and all(map(_lines, values)):
        return "\n".join(_differing(*map(_lines, values))) or "The two are the same."
    ours, theirs = (_outcome(conflict, value) for value in values)
    was = f"\n\nBefore: {shown(conflict.base)}" * (conflict.base is not None)
    return f"Ours: {ours}\n\nTheirs: {theirs}{was}"


def _outcome(conflict: Conflict, value: Any) -> str:
    if conflict.sort == "removal":
        along = f", with {', '.join(conflict.along)}" * bool(conflict.along)
        return f"remove it{along}" if value is None else f"keep it, as {shown(value)}"
    if conflict.sort == "namesakes":
        return f"keep only {value!r}, with the wires to both"
    if conflict.sort == "parent":
        homes = {child: table_at(home).get("parent") for child, home in table_at(value).items()}
        return ", ".join(f"{c} in {p}" if p else f"{c} at the top" for c, p in homes.items())
    return shown(value)


def _lines(value: Any) -> list[str]:
    if isinstance(value, list) and not is_vector(value):
        return [shown(item) for item in value]
    return value.splitlines() if isinstance(value, str) and "\n" in value else []


def _differing(ours: list[str], theirs: list[str]) -> list[str]:
    lines = []
    for tag, start, end, first, last in difflib.SequenceMatcher(None, ours, theirs).get_opcodes():
        if tag != "equal":
            lines += [f"Ours, at {start + 1}:", *(ours[start:end] or ["nothing"])]
            lines += [f"Theirs, at {first + 1}:", *(theirs[first:last] or ["nothing"]), ""]
    return lines

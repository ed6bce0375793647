"""Brings their changes to comments into a merged text."""

import contextlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

import tomlrt

from ..edits import plain
from ..toml_file import comments_in
from .lines import merged_lines
from .lists import origins

_HOMELESS = "These were beside something that the merge removed or replaced:"


def carry_comments(merged: Any, base: Any, theirs: Any) -> None:
    """Goes through the same place in three parsed texts, which have the same names."""
    if _is_one_line(theirs) and (base is None or _is_one_line(base)):
        return
    if isinstance(merged, tomlrt.Document):
        slots = ["preamble", "epilogue"]
    else:
        slots = ["header_comment", "header_leading_block"] if _has_header(theirs) else []
    for slot in slots:
        versions = [
            getattr(each, slot) if _has_header(each) else None for each in (base, merged, theirs)
        ]
        if (comments := _merged(*versions)) is not None:
            with contextlib.suppress(tomlrt.TOMLError):  # it has no header here
                setattr(
                    merged,
                    slot,
                    " ".join(comments) or None if slot == "header_comment" else comments,
                )
    commented = {
        slot: {key for each in (base, theirs) for key in getattr(each, slot, ())}
        for slot in ("comments", "leading_block")
    }
    for key, base_key, their_key in _counterparts(merged, base, theirs):
        for slot in (s for s, keys in commented.items() if base_key in keys or their_key in keys):
            places = (base, base_key), (merged, key), (theirs, their_key)
            comments = _merged(*(_comment(holder, slot, at) for holder, at in places))
            if comments is not None:
                with contextlib.suppress(tomlrt.TOMLError, KeyError, AttributeError):
                    if comments:
                        getattr(merged, slot)[key] = (
                            " ".join(comments) if slot == "comments" else comments
                        )
                    else:
                        del getattr(merged, slot)[key]
        inner, their_inner = merged[key], theirs[their_key]
        if any(isinstance(inner, sort) and isinstance(their_inner, sort) for sort in (dict, list)):
            carry_comments(inner, None if base_key is None else base[base_key], their_inner)


def missing_comments(text: str, base: str, ours: str, theirs: str) -> list[str]:
    """Those that a side added or both kept, and that the text lacks."""
    was, own, other, present = (Counter(comments_in(each)) for each in (base, ours, theirs, text))
    joined = [f" {each} " for each in present if each not in own and each not in other]
    absent = (comment for comment in own + other - was if comment and comment not in present)
    return [comment for comment in absent if not any(f" {comment} " in each for each in joined)]


def with_strays(text: str, strays: list[str]) -> str:
    """The text, and at its end some comments that have found no place."""
    if not strays:
        return text
    lines = ["", *(f"# {comment}" for comment in (_HOMELESS, *strays)), ""]
    newline = "\r\n" if "\r\n" in text else "\n"
    return text + newline * (not text.endswith("\n")) + newline.join(lines)


def _is_one_line(value: Any) -> bool:
    is_inline = isinstance(value, tomlrt.Array) or getattr(value, "is_inline", False)
    return is_inline and not value.multiline


def _has_header(table: Any) -> bool:
    return isinstance(table, tomlrt.Document) or getattr(table, "is_inline", None) is False


def _counterparts(merged: Any, base: Any, theirs: Any) -> Iterable[tuple[Any, Any, Any]]:
    if isinstance(merged, dict):
        was = base if isinstance(base, dict) else {}
        return [(key, key if key in was else None, key) for key in merged if key in theirs]
    items = plain(theirs)
    in_base = origins(plain(base) if isinstance(base, list) else [], items)
    in_theirs = enumerate(origins(items, plain(merged)))
    return [(index, in_base[other], other) for index, other in in_theirs if other is not None]


def _comment(holder: Any, slot: str, key: Any) -> Any:
    return None if key is None else getattr(holder, slot, {}).get(key)


def _merged(*versions: Any) -> tuple[Any, ...] | None:
    """The lines to write, with None for a blank one, or else None if ours will do."""
    base, ours, theirs = (
        [each] if isinstance(each, str) else list(each or ()) for each in versions
    )
    if [line for line in theirs if line] in (
        [line for line in each if line] for each in (base, ours)
    ):
        return None
    blanked = (["\n" if line is None else line for line in each] for each in (base, ours, theirs))
    was, own, other = blanked
    lines = merged_lines(was, own, other, lambda _, a, b: a + [line for line in b if line not in a])
    return tuple(None if line == "\n" else line for line in lines)

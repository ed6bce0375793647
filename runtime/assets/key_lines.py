"""Finds the lines of a TOML file's keys, which `tomllib` doesn't keep."""

import re
import tomllib

Keys = tuple[str, ...]

_KEY = re.compile(r"""\s*(\[*)((?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[^"'=\[\]#])++)[=\]]""")


def key_lines(text: str) -> dict[Keys, int]:
    """The first line of each table and key. What is inside an inline table has no entry."""
    lines: dict[Keys, int] = {}
    table: Keys = ()
    for number, line in enumerate(text.split("\n"), 1):
        if (found := _KEY.match(line)) and (keys := _keys_in(found[2])):
            if found[1]:
                table, keys = keys, ()
            whole = table + keys
            for depth in range(len(whole)):
                lines.setdefault(whole[: depth + 1], number)
    return lines


def _keys_in(written: str) -> Keys:
    try:
        inner, keys = tomllib.loads(f"{written} = 0"), ()
    except ValueError:  # a row of a list
        return ()
    while isinstance(inner, dict):
        key, inner = next(iter(inner.items()))
        keys += (key,)
    return keys

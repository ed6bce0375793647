"""Changes one value of an asset's import settings, and no other byte of their file."""

import codecs
from collections import Counter
from typing import Any

import tomlrt

from ...graphs import EditError
from ...graphs.toml_file import comments_in
from ...runtime.assets.settings import FORMAT, SettingsFile

_BARE = f"format = {FORMAT}\n"


def with_value(content: bytes | None, keys: tuple[str, ...], value: Any) -> bytes | None:
    """The file's new content, or None if it would say nothing. Raises `EditError`.

    The value None removes the key.
    """
    before = SettingsFile(content or b"")
    # It may be no TOML at all, or of a later Wirework, whose keys could mean other things.
    if before.faults and (not before.data or before.data.get("format", FORMAT) != FORMAT):
        fault = before.faults[0]
        raise EditError(f"Mend line {fault.line} of the settings first: {fault.message}")
    try:
        document = tomlrt.loads(old := content.decode("utf-8-sig") if content else _BARE)
        _put(document, keys, value)
        text = _with_comments_of(old, tomlrt.dumps(document))
    except (tomlrt.TOMLError, TypeError, ValueError) as error:
        raise EditError(f"It can't be written: {error}") from None
    known = {fault.message for fault in before.faults}
    for fault in SettingsFile(text.encode()).faults:
        if fault.severity == "error" and fault.message not in known:
            raise EditError(fault.message)
    if text.strip() == _BARE.strip():
        return None
    return codecs.BOM_UTF8 * (content or b"").startswith(codecs.BOM_UTF8) + text.encode()


def _with_comments_of(old: str, new: str) -> str:
    """Those that went with a removed key are kept, at the end."""
    lost, end = (
        Counter(comments_in(old)) - Counter(comments_in(new)),
        "\r\n" if "\r" in old else "\n",
    )
    lines = "".join(f"# {each}{end}" for each in lost.elements())
    return new + end * bool(lines and not new.endswith("\n")) + lines


def _put(table: Any, keys: tuple[str, ...], value: Any) -> None:
    key, inner = keys[0], keys[1:]
    if value is None and key not in table:
        return
    if inner:
        if key not in table:
            is_inline = isinstance(table, tomlrt.Table) and table.is_inline
            table[key] = {} if is_inline else tomlrt.Table.section()
        if not isinstance(table[key], dict):
            raise TypeError(f"{key!r} must be a table")
        _put(table[key], inner, value)
        if not table[key]:
            del table[key]
    elif value is None:
        del table[key]
    else:
        table[key] = value

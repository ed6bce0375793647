"""Snapshots in files, and where two differ."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import SnapshotError

__tracebackhide__ = True


def write_snapshot(snapshot: dict[str, Any], file: str | PathLike[str] | None) -> dict[str, Any]:
    """Writes it if there is a file, and gives it back."""
    if file is not None:
        Path(file).write_text(json.dumps(snapshot), "utf-8")
    return snapshot


def read_snapshot(snapshot: Mapping[str, Any] | str | PathLike[str]) -> Mapping[str, Any]:
    """One that is given as it is, or by its file."""
    if isinstance(snapshot, Mapping):
        return snapshot
    try:
        return json.loads(Path(snapshot).read_bytes())
    except (ValueError, RecursionError) as error:
        raise SnapshotError(f"{snapshot} is not a snapshot: {error}") from None


def first_difference(here: Any, there: Any, path: str = "") -> str | None:
    """Of two pieces of plain data."""
    if json.dumps(here, sort_keys=True) == json.dumps(there, sort_keys=True):
        return None
    if isinstance(here, dict) and isinstance(there, dict):
        for key in sorted({*here, *there}):
            if found := first_difference(here.get(key), there.get(key), f"{path}[{key!r}]"):
                return found
    return f"{path} is {here!r:.120} here, and {there!r:.120} there"

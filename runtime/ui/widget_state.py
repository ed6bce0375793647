"""A widget as plain data: its own state, and the ports and style keys that bindings have changed.

Bound values are saved, and not computed again, since the world may have moved on after them.
"""

import contextlib
import functools
from collections.abc import Mapping
from typing import Any

from ..errors import SnapshotError
from ..graph import ATOMS, Change, plain_data
from ..maths import Color
from .widget import Widget


def saved_state(widget: Widget, where: str) -> dict[str, Any]:
    """A bound value that isn't plain data is left out, and comes back with the next tick."""
    saved: dict[str, Any] = {}
    for name, each in widget.FIELDS.items():
        value = getattr(widget, name)
        if each.is_saved:
            saved[name] = _plain(value, each.type, f"{where}.{name}")
        elif value != widget._first.get(name, each.default):
            with contextlib.suppress(SnapshotError):
                saved[name] = _plain(value, each.type, "")
    to_plain, first = plain_data().to_plain, widget._first_style
    if widget.style != first:
        bound = {key: value for key, value in widget.style.items() if value != first.get(key)}
        saved["style"] = to_plain(bound, where)
    if widget._followed:
        saved["_followed"] = to_plain(widget._followed, where)
    return saved


def _plain(value: Any, annotation: Any, where: str) -> Any:
    if type(value) is annotation and annotation in ATOMS:
        return value
    return plain_data().to_restorable(value, annotation, where)


def read_state(kind: type[Widget], data: object, where: str) -> dict[str, Any]:
    """The values of the fields that a saved state has. Raises `SnapshotError`."""
    from_plain = plain_data().from_plain
    saved: dict[str, Any] = from_plain(data, dict[str, Any], where)
    fields = kind.FIELDS.items()
    return {n: from_plain(saved[n], f.type, f"{where}.{n}") for n, f in fields if n in saved}


def plan_load(widget: Widget, data: Any, where: str) -> Change:
    """Raises `SnapshotError`. The change marks only what differs."""
    from_plain = plain_data().from_plain
    values = read_state(type(widget), data, where)
    followed = read_state(type(widget), data.get("_followed", {}), where)
    style = {
        key: from_plain(value, Color if isinstance(value, list) else bool | float | str, where)
        for key, value in from_plain(data.get("style", {}), dict[str, Any], where).items()
    }
    return functools.partial(_load, widget, values, style, followed)


def unbind(widget: Widget) -> None:
    """Takes back what bindings have set, since an edit may have removed them."""
    own = {name: getattr(widget, name) for name, each in widget.FIELDS.items() if each.is_saved}
    _load(widget, own, {}, widget._followed)


def _load(
    widget: Widget, values: Mapping[str, Any], style: Mapping[str, Any], followed: Mapping[str, Any]
) -> None:
    for name, each in widget.FIELDS.items():
        each.put(widget, values[name] if name in values else widget._first.get(name, each.default))
    widget._followed = dict(followed)
    if widget.style != (whole := {**widget._first_style, **style}):
        widget.style = whole
        if widget.tree:
            widget.tree.restyled.add(widget)

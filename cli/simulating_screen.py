"""What `simulate` does for a screen: steps that use its widgets, and what those then show."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..graphs.diagnostics import listing, suggestion
from .faults import WrongCall

if TYPE_CHECKING:
    from ..nodes.ports import Port
    from ..runtime import Screen


def use_widget(screen: "Screen", step: str, read_value: Callable[[str, "Port"], Any]) -> bool:
    """Does `WIDGET.EXIT` or `WIDGET.PORT=VALUE`. False if the step names no widget."""
    from ..nodes.ports import port_of

    target, sign, text = (part.strip() for part in step.partition("="))
    path, _, name = target.rpartition(".")
    if (widget := screen.tree.widgets.get(path)) is None:
        return False
    known = [n for n, each in widget.FIELDS.items() if each.is_tied] if sign else widget.EXITS
    if name not in known:
        what = "port that a player changes called" if sign else "exit"
        advice = suggestion(name, known, f"It has {listing(known) if known else 'none'}.")
        raise WrongCall(f"the widget {path!r} has no {what} {name!r}.{advice}")
    if screen.finished or not (widget.is_shown and widget.is_enabled):
        raise WrongCall(f"{step!r} can't be done, as {path!r} is hidden or disabled by then")
    if sign:
        setattr(widget, name, read_value(text, port_of(name, widget.FIELDS[name].annotation)))
    if not sign or "changed" in widget.EXITS:
        widget.fire("changed" if sign else name)
    screen._catch_up()
    return True


def shown_by(screen: "Screen") -> dict[str, Any]:
    """The exit that it has ended by, or else the reading of each widget that shows."""
    if screen.finished:
        return {"outcome": screen.outcome}
    readings = ((each.path, each.reading()) for each in screen.tree.root.walk() if each.is_shown)
    return {"widgets": {path: reading for path, reading in readings if reading is not None}}

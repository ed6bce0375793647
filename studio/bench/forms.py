"""The Try dock's two forms, made of the inspector's rows: events to send, and values to set."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from ...compiler.dataflow.events import name_fault
from ...compiler.report import Problem
from ...nodes.port_types import BUILT_IN, STR, VEC3
from ...nodes.ports import Port
from ..diagram.values import default_of
from ..inspector.form_area import FormArea
from ..inspector.rows import Action, Buttons, Entry, Heading, Note, Part, Row
from ..inspector.widgets import Widgets
from .orders import Move, Send, Set
from .planning import Plan, as_plain
from .trial import Sight, Trial

_HALF_LINE = 14  # letters; a longer name has a line to itself
_OTHER = Port("event", STR, doc="Type any event's name, and press Enter to send it.")
_OBJECT = Port("object", STR, doc="Type a path. If there is no such object, one stands in.")


class LiveForm(FormArea):
    """A form whose edits, and drags on the way, go straight to their rows' `write`."""

    def __init__(self) -> None:
        super().__init__(Widgets())
        self._latest: Sequence[Row] = ()
        self._undrag: tuple[Entry, Any] | None = None

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Keeps its widgets if it can."""
        self._latest = rows
        if self.form.can_show(rows, ()):
            self.form.follow_values(rows)
            return
        self.form.blockSignals(True)
        self.replace(rows)
        self.form.edited.connect(self._enter)
        self.form.dragged.connect(self._drag)
        self.form.cancelled.connect(lambda: self._undrag and self._enter(*self._undrag))

    def _drag(self, entry: Entry, value: Any) -> None:
        self._undrag = self._undrag or (entry, entry.values[0])
        self._write(entry, value)

    def _enter(self, entry: Entry, value: Any) -> None:
        self._undrag = None
        if self._write(entry, value):
            self.form.show_values(self._latest)

    def _write(self, entry: Entry, value: Any) -> bool:
        try:
            entry.write(value.put_in(entry.values[0]) if isinstance(value, Part) else value)
        except (Problem, ValueError) as problem:  # a user's dataclass may raise the second
            self.form.refuse(entry.key, str(problem)[:1].upper() + str(problem)[1:])
            return False
        return True


class EventsForm(LiveForm):
    """A button for each event that the graph hears, with the fields of its payload."""

    def __init__(self, trial: Trial) -> None:
        super().__init__()
        self._trial = trial
        self._fields: dict[tuple[str, str, str], Any] = {}  # by event, field and type

    def refresh(self) -> None:
        """Follows the graph."""
        self.show_rows(list(self._rows(plan)) if (plan := self._trial.plan) else [])

    def _rows(self, plan: Plan) -> Iterator[Row]:
        def button(event: str) -> Action:
            return Action(event, functools.partial(self._send, event))

        # The fields of a key press are seldom of interest.
        detailed = {e: ports for e, ports in plan.events.items() if ports and e[:6] != "input."}
        yield Heading("Events")
        plain = [event for event in plan.events if event not in detailed]
        if short := [event for event in plain if len(event) <= _HALF_LINE]:
            yield Buttons(tuple(map(button, short)))
        yield from (Buttons((button(event),)) for event in plain if event not in short)
        for event, ports in detailed.items():
            yield Buttons((button(event),))
            for name, port in ports.items():
                key = event, name, str(port.type)
                value = self._fields.get(key, default_of(port))
                yield Entry(key, name, port, (value,), functools.partial(self._keep, key, port))
        yield Entry(
            ("other",), "other event", _OTHER, ("",), self._send_typed, False, starts_group=True
        )

    def _keep(self, key: tuple[str, str, str], port: Port, value: Any) -> None:
        as_plain(value, port)
        self._fields[key] = value
        self.refresh()

    def _send(self, event: str) -> None:
        ports = self._trial.plan.events.get(event, {}) if self._trial.plan else {}
        payload = (
            {"name": event.split(".", 2)[2]}
            if event[:6] == "input." and event.count(".") > 1
            else {}
        )
        for name, port in ports.items():
            if (key := (event, name, str(port.type))) in self._fields:
                payload[name] = as_plain(self._fields[key], port)
        self._trial.order(Send(event, payload))

    def _send_typed(self, text: str) -> None:
        if fault := name_fault(text.strip()):
            raise Problem(fault)
        self._send(text.strip())


class ValuesForm(LiveForm):
    """The graph's inputs and variables, and objects' positions and variables."""

    def __init__(self, trial: Trial) -> None:
        super().__init__()
        self._trial = trial

    def refresh(self) -> None:
        """Follows the graph."""
        if (plan := self._trial.plan) is None:
            self.show_rows([])
        elif sight := self._trial.sight:
            self.show_rows(list(self._rows(plan, sight)))

    def _rows(self, plan: Plan, sight: Sight) -> Iterator[Row]:
        for title, ports in (("Variables", plan.variables), ("Inputs", plan.inputs)):
            if ports:
                yield Heading(title)
            for name, port in ports.items():
                value, write = _short(sight.variables.get(name)), functools.partial(self._set, port)
                yield Entry(("variables", name), name, port, (value,), write)
        if not (plan.variables or plan.inputs):
            yield Note("It has no variables or inputs.")
        yield Heading("Objects")
        for path, position in sight.objects.items():
            port, write = Port(path, VEC3, doc="Where it is."), functools.partial(self._move, path)
            yield Entry(
                ("objects", path), path, port, ([round(each, 3) + 0.0 for each in position],), write
            )
            for name, (sort, value) in sight.others[path].items():
                port = Port(f"{path}.{name}", BUILT_IN[sort])
                write = functools.partial(self._set_of, path, name, port)
                yield Entry(("objects", path, name), f"    {name}", port, (_short(value),), write)
        yield Entry(("other",), "other object", _OBJECT, ("",), self._add, False)

    def _set(self, port: Port, value: Any) -> None:
        self._trial.set(port.name, as_plain(value, port))

    def _set_of(self, path: str, name: str, port: Port, value: Any) -> None:
        self._trial.order(Set(name, as_plain(value, port), path))

    def _move(self, path: str, position: Any) -> None:
        self._trial.order(Move(path, as_plain(position, Port(path, VEC3))))

    def _add(self, text: str) -> None:
        if not all(part.strip() for part in text.split("/")):
            raise Problem("a path is names with slashes between them, such as tower/lamp.")
        self._trial.add_object(text.strip())


def _short(value: Any) -> Any:
    """With few enough digits to read while it changes."""
    if isinstance(value, list):
        return list(map(_short, value))
    return float(f"{value:.7g}") if isinstance(value, float) else value

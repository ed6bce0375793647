"""A screen placed in another: once, or once for each item of a list.

Its root becomes a widget of its host's tree, with no box round it. Its graph is an instance of its
own, which runs when its host gives it its inputs.
"""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..actor import STOPPED
from ..context import Context
from ..errors import RunawayError, SnapshotError
from ..graph import Change, _state_of, plain_data
from ..maths import copied
from ..nested import Nested
from .tree import sheet_within
from .widget import Widget

if TYPE_CHECKING:
    from .screen import Screen

MAX_ROWS = 2_000
ITEM, INDEX = "item", "index"  # the inputs that tell a row which it is

Inner = TypeVar("Inner", bound="Screen")
Item = TypeVar("Item")


@dataclass(frozen=True)
class Row(Generic[Item]):
    """The row that took an exit. Each run has its own."""

    index: int = -1
    item: Item | None = None


@dataclass
class _SavedRows:
    source: str
    each: list[dict[str, Any]]


class Placement:
    """What `Placed` and `Rows` share. `ports` and `style` win over the root's own."""

    def __init__(
        self, context: Context, style: Mapping[str, Any], ports: Mapping[str, Any]
    ) -> None:
        self.host: Screen = context._actor  # pyright: ignore[reportAttributeAccessIssue]
        self.name = context._node.rpartition("/")[2]
        self.screens: list[Screen] = []
        self.parent: Widget | None = None
        self.siblings: Sequence[Widget | Placement] = ()
        self._style, self._ports = style, ports

    def set(self, port: str, value: Any) -> None:
        """Changes a port of each root. Classes are added to the root's own."""
        for root in (screen._root_widget for screen in self.screens):
            if port == "classes":
                root.classes = [*root._first.get(port, root.FIELDS[port].default), *value]
            elif root.FIELDS[port].is_tied:
                root.follow(port, value)
            else:
                setattr(root, port, value)

    def set_style(self, key: str, value: Any) -> None:
        """Changes a style key of each root."""
        for screen in self.screens:
            screen._root_widget.set_style(key, value)

    def _exited(self, screen: "Screen", exit: str) -> None:
        self.host._fire(self.name, exit)

    def _adopt(self, screen: "Screen", step: str) -> None:
        """Takes on an instance that has run nothing."""
        root, path = screen._root_widget, self.host._prefix + step
        screen._placement, screen._prefix = self, f"{path}/"
        sheet = sheet_within(self.host._root_widget.sheet or self.host.SHEET, screen.SHEET)
        for widget in root.walk():
            widget.sheet = sheet
            widget.path = path if widget is root else screen._prefix + widget.name
        for port, value in self._ports.items():
            root._first[port] = [*root.classes, *value] if port == "classes" else value
            root.FIELDS[port].put(root, root._first[port])
        root._first_style = {**root._first_style, **self._style}
        root.style = dict(root._first_style)
        self.screens.append(screen)

    def _regraft(self) -> None:
        assert self.parent
        self.parent.set_children(
            [
                widget
                for each in self.siblings
                for widget in (
                    [each]
                    if isinstance(each, Widget)
                    else (one._root_widget for one in each.screens)
                )
            ]
        )

    def _give(self, screen: "Screen", inputs: Mapping[str, Any]) -> None:
        for name, value in inputs.items():
            if getattr(screen, name) != value:
                setattr(screen, name, copied(value))
                screen._wake = 0
        if screen.finished:  # it has yet to start
            screen._outcome = None
            screen._start()
        else:
            screen.update()


class Placed(Placement, Nested[Inner]):
    """One component."""

    def __init__(
        self,
        graph: type[Inner],
        context: Context,
        style: Mapping[str, Any] = MappingProxyType({}),
        **ports: Any,
    ) -> None:
        Nested.__init__(self, graph, context)
        Placement.__init__(self, context, style, ports)

    def show(self, /, **inputs: Any) -> None:
        """Gives it its inputs, and its turn. The first time, it starts."""
        if not self._has_started:
            self._become(self.graph)
        self._give(self.graph, inputs)

    def _become(self, graph: Inner, has_started: bool = True) -> None:
        self.graph, self._has_started, self.screens = graph, has_started, []
        if has_started:
            self._adopt(graph, self.name)
        self._regraft()

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        if self._has_started == bool(data):  # in place, so that its layout is kept
            return self.graph._plan_load(data) if data else []
        graph = self.graph._dormant(self.context)
        changes = graph._plan_load(data) if data else []
        return [functools.partial(self._become, graph, bool(data)), *changes]


class Rows(Placement):
    """A component for each item of a list. A row keeps its state while its index is in the list."""

    def __init__(
        self,
        graph: "type[Screen]",
        context: Context,
        style: Mapping[str, Any] = MappingProxyType({}),
        **ports: Any,
    ) -> None:
        super().__init__(context, style, ports)
        self._graph, self._context = graph, context
        self._told = graph.ROW_INPUTS

    def show(self, items: Sequence[Any], /, **inputs: Any) -> None:
        """Gives each row its inputs and its turn, and makes as many as there are items."""
        if len(items) > MAX_ROWS:
            raise RunawayError(
                f"{self.host.SOURCE}: {self.name!r} has {len(items):,} rows, and the limit is "
                f"{MAX_ROWS:,}. Show a part of the list, or use a ui.list"
            )
        known = len(self.screens)
        if known != len(items):
            for leaving in self.screens[len(items) :]:
                leaving.stop()
            self._resize(len(items), [self._new(index) for index in range(known, len(items))])
        for index, (screen, item) in enumerate(zip(self.screens, items, strict=True)):
            for name in self._told:
                inputs[name] = item if name == ITEM else index
            self._give(screen, inputs)

    def _new(self, index: int) -> "Screen":
        return self._graph._dormant(self._context.at(str(index)))

    def _resize(self, count: int, newcomers: Sequence["Screen"]) -> None:
        del self.screens[count - len(newcomers) :]
        for screen in newcomers:
            self._adopt(screen, f"{self.name}/{len(self.screens)}")
        self._regraft()

    def _exited(self, screen: "Screen", exit: str) -> None:
        item = copied(getattr(screen, ITEM)) if ITEM in self._told else None
        self.host._fire(self.name, exit, Row(self.screens.index(screen), item))

    def _as_plain(self) -> dict[str, Any]:
        rows = [each._save() | {"triggers": sorted(each.TRIGGERS)} for each in self.screens]
        return {"source": self._graph.SOURCE, "each": rows}

    @classmethod
    def _from_plain(cls, data: Any) -> "Rows":
        """Whether its rows fit is for `_plan_load` to say."""
        plain_data().from_plain(data, _SavedRows, "")
        return cls.__new__(cls)

    def _plan_load(self, data: Any, where: str) -> list[Change]:
        saved: _SavedRows = plain_data().from_plain(data, _SavedRows, where)
        rows = saved.each if saved.source == self._graph.SOURCE else []
        known = len(self.screens)
        if len(rows) > MAX_ROWS:
            raise SnapshotError(f"{where} has more than {MAX_ROWS:,} rows")
        newcomers = [self._new(index) for index in range(known, len(rows))]
        changes: list[Change] = [functools.partial(self._resize, len(rows), newcomers)]
        for screen, row in zip([*self.screens, *newcomers], rows, strict=False):
            changes += _plan_row(screen, row)
        return changes


def _plan_row(screen: "Screen", saved: Mapping[str, Any]) -> list[Change]:
    """A row whose graph has been edited starts again, with the values that still fit it."""
    with contextlib.suppress(SnapshotError):
        if plain_data().from_plain(saved.get("triggers"), set[str], "") == screen.TRIGGERS.keys():
            return screen._plan_load(saved)
    idle: dict[str, Any] = {"active": [], "outcome": STOPPED, "variables": {}, "nodes": {}}
    for section, name in _state_of(type(screen)):
        with contextlib.suppress(SnapshotError, KeyError, TypeError):
            value = saved[section][name]
            screen._plan_load({"active": [], section: {name: value}})
            idle[section][name] = value
    return screen._plan_load(idle)

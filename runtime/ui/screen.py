"""The base of a compiled screen: an activity with a tree of widgets.

Widgets' exits are its triggers. They are fired as input is read, and answered in the screen's turn
in the same tick. Each turn ends by giving the widgets their bound values.
"""

import functools
import typing
from collections.abc import Callable, Mapping, Sequence
from types import NoneType
from typing import Any, ClassVar

from ..activity import Activity
from ..actor import Result
from ..context import Context
from ..events import HOST, RAISED, Event, descriptors
from ..graph import Change, _state_of, plain_data
from . import widget_state
from .components import Placement, Row, Rows
from .tree import ROLES, Sheet, Tree
from .widget import Widget

_UNGIVEN = object()  # an input that an edit has added, until its host's next turn


class Screen(Activity):
    """One instance of a compiled screen. It shows until it takes an exit, or is stopped."""

    LAYER: ClassVar[int] = 0
    MODAL: ClassVar[bool] = False
    KEEPS_FOCUS: ClassVar[bool] = False  # from one of its runs to the next
    SHEET: ClassVar[Sheet] = Sheet()
    # By `node.port`: what is told when the player changes a widget's port, or a component's input.
    TIES: ClassVar[Mapping[str, Callable[[Any, Any], object]]] = {}
    BACK: ClassVar[Sequence[str]] = ()  # the triggers that Escape fires
    ROW_INPUTS: ClassVar[Sequence[str]] = ()  # which of `item` and `index` it has
    _ENDS_WHEN_IDLE = False

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self._root_widget = Widget()
        self._placements: list[Placement] = []
        self._placement: Placement | None = None  # that has it as a component
        self._prefix = ""  # of its widgets' paths
        self._since = 0  # the game's tick at which it began to show
        self._is_early = False  # other graphs are still starting, so its bindings wait
        self._is_refreshing = False
        self._remembered: tuple[int, dict[str, Any]] = -1, {}
        if systems := getattr(self.context._agent.world, "_systems", None):
            systems["screens"].look_in(self.context._agent.name)

    @property
    def tree(self) -> Tree:
        """Its widgets, by path: `screen.tree["play"]`. A component has its host's."""
        assert self._root_widget.tree
        return self._root_widget.tree

    # What a generated class fills in.

    def _build(self) -> Widget:
        """Makes its widgets, and gives the root."""
        return Widget()

    def _refresh(self) -> None:
        """Gives components their inputs, and widgets their bound values."""

    # What a generated class calls.

    def _open(self, root: Widget) -> None:
        self._root_widget = root
        for widget in root.walk():
            widget.screen, widget.sheet = self, self.SHEET
        Tree(root, self.SHEET, self.LAYER, self.MODAL)
        self._start()

    def _hold(self, parent: Widget, children: Sequence[Widget | Placement]) -> None:
        """Gives a widget children of which some are components."""
        for each in children:
            if isinstance(each, Placement):
                each.parent, each.siblings = parent, children
                self._placements.append(each)
        parent.set_children([each for each in children if isinstance(each, Widget)])

    def _start(self) -> None:
        self._since = self._clock.tick + self._clock._behind
        world: Any = self.context._agent.world
        if getattr(world, "_asker", None) == "graph" and not self._placement:
            self._is_early = not self.context._is_dormant
            world._systems["screens"].has_newcomers = True
        super()._start()

    def _take_exit(self, exit: str) -> None:
        if self._placement:
            self._placement._exited(self, exit)
            return
        self._halt(exit)
        if run := self._current:  # the screen's own attributes are in the run's keeping
            run.attributes["_ending"] = exit

    def _hand_up(self, input: str, value: Any) -> bool:
        """Offers its host a new value of an input, and says whether a variable took it."""
        return bool(self._placement) and self._placement.host._tie(
            self._placement.name, input, value
        )

    def _once(self, node: str, compute: Callable[[], Result]) -> Result:
        """For bindings, a node with memory runs once a tick, however many turns that has."""
        if not self._is_refreshing:
            return super()._once(node, compute)
        if self._remembered[0] != self._clock.tick:
            self._remembered = self._clock.tick, {}
        if node not in (results := self._remembered[1]):
            results[node] = compute()
        return results[node]

    # What widgets, components and the router call.

    def _changed(self, widget: Widget, field: str) -> None:
        value = getattr(widget, field)
        is_taken = self._tie(widget.name, field, value)
        if widget is self._root_widget and field in Widget.FIELDS:  # which its host may bind
            is_taken = is_taken or self._hand_up(field, value)
        if is_taken and field in widget._followed:
            widget._followed[field] = value
        self._touch()

    def _tie(self, node: str, port: str, value: Any) -> bool:
        tie = self.TIES.get(f"{node}.{port}")
        return tie is not None and tie(self, value) is not False

    def _touch(self) -> None:
        """Its state has changed, so it needs a turn."""
        if not self._busy:
            self._rouse()
            if self._placement:
                self._placement.host._touch()

    def _is_wired(self, widget: Widget, exit: str) -> bool:
        return widget.name in self.TRIGGERS and exit in self.TRIGGERS[widget.name].exits

    def _fired(self, widget: Widget, exit: str) -> None:
        self._fire(widget.name, exit)

    def _go_back(self) -> bool:
        """Fires its `screen.on_back` triggers, and says if it has any."""
        for trigger in self.BACK:
            self._fire(trigger, "then")
        return bool(self.BACK)

    def _fire(self, trigger: str, exit: str, row: Row[Any] | None = None) -> None:
        if self.finished:
            return
        if trigger in self.TRIGGERS and exit in self.TRIGGERS[trigger].exits:
            self._trigger(trigger, exit)
            if row and (kept := _state_of(type(self)).get(("nodes", trigger))):
                self._triggered[-1].attributes[kept[0]] = row
        self._touch()
        outermost = self
        while outermost._placement:
            outermost = outermost._placement.host
        actor = self.context._agent.actor
        if not (outermost._busy or self._busy or (actor and actor._on_wake)):
            outermost._run()  # no game is about to give it a turn

    def _catch_up(self) -> None:
        """Gives the widgets their bound values, outside its turn."""
        self._is_early = False
        if not (self.finished or self._busy):
            self._rouse()
            self._run()

    def _unbind(self) -> None:
        for _, attribute in _widgets_of(type(self)):
            if isinstance(widget := getattr(self, attribute), Widget):
                widget_state.unbind(widget)
        for screen in self._components():
            screen._unbind()
            screen._rouse()

    # The loop.

    def _components(self) -> "list[Screen]":
        return [screen for placement in self._placements for screen in placement.screens]

    def _step(self) -> bool:
        if super()._step():
            return True
        if self._outcome is not None or self._is_early:
            return False
        self._is_refreshing = True
        try:
            self._refresh()
        finally:
            self._is_refreshing = False
        return bool(self._triggered or self._queue or self._ending)

    def _work(self) -> None:
        if not self._placement:
            for widget in list(self.tree.ticking):
                widget.tick()
        if self._runs or self._running:
            super()._work()

    def _spread(self, event: Event) -> bool:
        is_taken = super()._spread(event)
        if self._placements and event.to not in (RAISED, HOST):
            heard = descriptors(event.name)
            for screen in self._components():
                if not heard.isdisjoint(screen._listening()):
                    screen._deliver(event)
                    is_taken = True
        return is_taken

    def _listening(self) -> frozenset[str]:
        heard = super()._listening()
        if self._placements and self._outcome is None:
            for screen in self._components():
                heard = heard | more if (more := screen._listening()) else heard
        return heard

    def _next_wake(self) -> int:
        """One that a host runs can't wake that host, so it never sleeps."""
        is_hosted = self.context._node and not self._placement
        is_bound = type(self)._refresh is not Screen._refresh
        if self._outcome is None and (is_bound or is_hosted or self.tree.ticking):
            return self._clock.tick + 1
        return super()._next_wake()

    def _wind_up(self) -> None:
        for screen in self._components():
            screen.stop()
        for widget in self._root_widget.walk():
            if widget.screen is self:
                widget.close()
        super()._wind_up()

    # Saving.

    def _saved_value(self, name: str, value: object, annotation: Any) -> Any:
        if isinstance(value, Widget):
            return widget_state.saved_state(value, f"{self.SOURCE}: {name}")
        if isinstance(value, Rows):
            return value._as_plain()
        is_input = ("variables", name) in _state_of(type(self))
        if value is None and is_input and NoneType not in typing.get_args(annotation):
            return _UNGIVEN
        return super()._saved_value(name, value, annotation)

    def _save(self) -> dict[str, Any]:
        data: dict[str, Any] = super()._save() | {"since": self._since}
        if variables := data.get("variables"):
            data["variables"] = {n: each for n, each in variables.items() if each is not _UNGIVEN}
        if not self._placement:
            holders = ((role, getattr(self.tree, role)) for role in ROLES)
            data["roles"] = {role: widget.path for role, widget in holders if widget}
        return data

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from_plain, changes = plain_data().from_plain, list[Change]()
        nodes = dict(from_plain(data.get("nodes", {}), dict[str, Any], self.SOURCE))
        for name, attribute in _widgets_of(type(self)):
            if name in nodes:
                own, where = getattr(self, attribute), f"{self.SOURCE}: {name}"
                if isinstance(own, Rows):
                    changes += own._plan_load(nodes.pop(name), where)
                else:
                    changes.append(widget_state.plan_load(own, nodes.pop(name), where))
        changes += super()._plan_load({**data, "nodes": nodes})
        since = from_plain(data.get("since", self._since), int, self.SOURCE)
        roles = from_plain(data.get("roles", {}), dict[str, str], self.SOURCE)
        return [*changes, functools.partial(self._resume, since, roles)]

    def _resume(self, since: int, roles: Mapping[str, str]) -> None:
        self._since, self._remembered, self._is_early = since, (-1, {}), False
        self._triggered.clear()
        for role in () if self._placement else ROLES:
            setattr(self.tree, role, self.tree.widgets.get(roles.get(role, "")))


@functools.lru_cache(maxsize=256)
def _widgets_of(screen: type[Screen]) -> list[tuple[str, str]]:
    """The name and the attribute of each widget that is saved, and of each list of rows."""
    return [
        (name, attribute)
        for (_, name), (attribute, kind) in _state_of(screen).items()
        if kind is Rows or (isinstance(kind, type) and issubclass(kind, Widget))
    ]

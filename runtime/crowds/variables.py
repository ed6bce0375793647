"""Crowds that keep a row for each agent, and show their variables as arrays."""

import difflib
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from .. import trace
from ..context import Context, _nth, _stream
from ..graph import Change, Graph, _state_of
from ..maths import copied
from ..plain_data import to_plain
from . import columns, saving
from .callbacks import InPython
from .columns import Column, Texts
from .crowd import Crowd
from .helpers import CrowdState
from .rows import Row, Rows

_SPARE_TEXTS = 1000


def variables_of(graph: type[Graph]) -> dict[str, Any]:
    """The type of each public attribute that is a generated class's state."""
    return dict(each for (section, _), each in _state_of(graph).items() if section == "variables")


class RowCrowd(Crowd):
    """Each variable is an attribute. One that a method hides is there as `crowd["name"]`."""

    # From a generated class that has a kernel.
    SHARED: ClassVar[type[CrowdState] | None] = None
    KERNEL: ClassVar[Any] = None
    DICE: ClassVar[Mapping[str, str]] = {}  # the field of each node that draws numbers
    SAVED_AS: ClassVar[saving.Names] = {}
    IN_PYTHON: ClassVar[Sequence[InPython]] = ()
    TEXTS: ClassVar[Sequence[Any]] = ("",)
    SITES: ClassVar[Sequence[Any]] = ()  # a debug build's trace calls
    _AGENT: ClassVar[type[Row]] = Row  # the base of the rows of a crowd with no kernel

    def __init__(self, graph: type[Graph], size: int, context: Context | None = None) -> None:
        super().__init__(graph, size, context)
        self._variables = variables_of(graph)
        self._texts = Texts(self.TEXTS)
        self._agents: Rows[Any] = Rows(self._agent_class(), size)
        self._shared: Any = self.SHARED and self.SHARED()
        if self._shared:
            self._shared.agents = self._agents
        self._seeded: int | None = None
        self._follower: Any = self._new_follower() if self.SITES else None

    def __getitem__(self, name: str) -> Column:
        cells, field = self._cells(name)
        if columns.is_numeric(field):
            return cells
        column = columns.read(cells, field, self._texts)
        column.flags.writeable = False  # it is a copy, so a write would be lost
        return column

    def __setitem__(self, name: str, values: Any) -> None:
        cells, field = self._cells(name)
        subject = f"{self._graph.SOURCE}: {name!r}"
        column = columns.checked(values, self._variables[name], self._size, subject)
        columns.write(cells, field, column, self._texts)

    def __getattr__(self, name: str) -> Column:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or name == "context" or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            getattr(self, name)
            self[name] = value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._variables]

    def _agent_class(self) -> type[Row]:
        if self.SHARED:
            return self.SHARED.FIELDS["agents"].__args__[0]
        fields = {f"{name}_": columns.field_for(each) for name, each in self._variables.items()}
        variables = type("Variables", (Row,), {"__annotations__": fields})
        return type("Agent", (self._AGENT,), {"__annotations__": {"variables": variables}})

    def _cells(self, name: str) -> tuple[Column, Any]:
        if not isinstance(name, str):
            raise TypeError("a crowd holds an array for each variable: index one of those")
        if name not in self._variables:
            nearest = difflib.get_close_matches(name, self._variables, n=1)
            advice = f". Did you mean {nearest[0]!r}?" if nearest else ""
            raise KeyError(f"{self._graph.SOURCE} has no variable {name!r}{advice}")
        row = self._agents.row.FIELDS["variables"]
        field = list(row.FIELDS)[list(self._variables).index(name)]
        return self._agents.array["variables"][field], row.FIELDS[field]

    def _forget_texts(self, *tables: Rows[Any]) -> None:
        """Drops the texts and objects that no row holds any more, once there are many."""
        most = len(self.TEXTS) + _SPARE_TEXTS + 4 * self._size * len(self._variables)
        if len(self._texts.values) > most:
            held = [cells for rows in (self._agents, *tables) for cells in saving.text_cells(rows)]
            self._texts.keep(len(self.TEXTS), held)

    # With a kernel.

    def _new_follower(self) -> Any:
        from .following import Follower

        return Follower(self)

    def _ready(self) -> Any:
        """The shared row, with the time, and with each agent's dice those of the seed."""
        shared, clock, agent = self._shared, self.context._clock, self.context._agent
        shared.tick, shared.rate, shared.index = clock.tick, clock.rate, 0
        if trace._tallies:
            trace._count(self._graph, "crowded", "", bool(self.SITES))
        if self._follower:
            self._follower.begin(shared)
        if self._seeded != agent.seed:
            self._seeded = agent.seed
            for node, field in self.DICE.items():
                crowd = _stream(agent.seed, f"{agent.name}#", node)
                streams = _nth(crowd, np.arange(self._size, dtype=np.uint64))
                self._agents.array[field]["stream"].view("u8")[:] = streams
        return shared

    def _save(self) -> dict[str, Any]:
        return {"rows": saving.save(self._agents, self._texts, self._saved_names())}

    def _saved_names(self) -> saving.Names:
        fields = self._agents.row.FIELDS["variables"].FIELDS
        names = (name for section, name in _state_of(self._graph) if section == "variables")
        pairs = zip(fields, names, strict=True)
        return {f"variables.{field}": f"variables.{name}" for field, name in pairs} | {
            **self.SAVED_AS
        }

    def _plain_variables(self) -> dict[str, list[Any]]:
        """Every agent's value of each, by its name in the graph."""
        return {
            name: to_plain(columns.scattered(self[attribute], kind), name)
            for (section, name), (attribute, kind) in _state_of(self._graph).items()
            if section == "variables"
        }

    def _loaded_rows(self, data: Mapping[str, Any]) -> Rows[Any]:
        loaded, source = Rows(self._agents.row, self._size), self._graph.SOURCE
        loaded.array["variables"] = self._agents.array["variables"]
        types = {".".join(key): kind for key, (_, kind) in _state_of(self._graph).items()}
        rows = saving.section(data, "rows", source)
        saving.load(loaded, self._texts, self._saved_names(), rows, source, types)
        return loaded

    def _plan_rows(self, loaded: Rows[Any]) -> list[Change]:
        unseed = functools.partial(setattr, self, "_seeded", None)
        return [saving.plan_load(self._agents, loaded), unseed]

    # With single instances. The arrays are the true values of the variables, before and after.

    def _on_singles(self, act: Callable[[Any, int], object], indices: Sequence[int]) -> None:
        singles = self._singles or []
        for name, annotation in self._variables.items() if indices else ():
            values = columns.scattered(self[name], annotation)
            if not self._is_common(name):
                for index in indices:
                    setattr(singles[index], name, copied(values[index]))
            elif changed := [each for each in values if each != getattr(singles[0], name)]:
                setattr(singles[0], name, copied(changed[0]))
        try:
            for index in indices:
                act(singles[index], index)
        finally:
            self._read_singles(indices)
            self._forget_texts()

    def _is_common(self, name: str) -> bool:
        return getattr(getattr(self._graph, name, None), "_scope", "") in ("squad", "game")

    def _read_singles(self, indices: Sequence[int]) -> None:
        singles = self._singles or []
        for name, annotation in self._variables.items() if indices else ():
            cells, field = self._cells(name)
            which = list(range(self._size) if self._is_common(name) else indices)
            part = cells[which]
            values = columns.gathered([getattr(singles[i], name) for i in which], annotation)
            columns.write(part, field, values, self._texts)
            cells[which] = part

    def _save_singles(self, singles: list[Any]) -> dict[str, Any]:
        self._on_singles(lambda *_: None, range(self._size))
        return super()._save_singles(singles)

    def _plan_load_singles(self, snapshot: Mapping[str, Any]) -> list[Change]:
        changes = super()._plan_load_singles(snapshot)
        return [*changes, lambda: self._read_singles(range(self._size))]

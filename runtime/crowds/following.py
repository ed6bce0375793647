"""One chosen agent of a crowd: its records, from the sites that a kernel passes, and its state."""

import contextlib
import functools
from collections import namedtuple
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import trace
from ..actor import NEVER
from ..context import Context
from ..graph import Graph, _state_of
from ..maths import Color, Quat, Vec2, Vec3, copied
from . import columns
from .crowd import Crowd, agent_name
from .noting import FIRST_SITE, MAX_NOTED
from .rows import Rows

if TYPE_CHECKING:
    from .variables import RowCrowd

REACHED = ("entered", "fired", "ran", "took")
VECTORS: dict[str, tuple[Any, str]] = {
    "vec2": (Vec2, "xy"),
    "vec3": (Vec3, "xyz"),
    "color": (Color, "xyzw"),
    "quat": (Quat, "wxyz"),
}
_NUMBERS = {"bool": bool, "int": int, "float": float}
_HIDDEN = object()  # a value that a kernel can't hand over


class Site(NamedTuple):
    """A row of a generated `SITES`: one trace call, in one use of a graph.

    A value is `bool`, `int`, `float`, `text`, `hidden` or one of `VECTORS`, or else a list:
    `["is", constant]`, `["variable", attribute]`, `["maybe", value]`, `["list", *values]` or
    `["named", names, *values]`.
    """

    kind: str  # a function of `trace`, or a method of the follower
    use: str
    constants: Sequence[Any] = ()
    values: Sequence[Any] = ()


def chosen_in(crowd: Crowd) -> list[int]:
    """The agents that have listeners of their own."""
    numbers = (each for each in trace._chosen_in(crowd.context._agent.name) if len(each) < 9)
    indices = (int(each) for each in numbers if each.isascii() and each.isdecimal())
    return sorted({index for index in indices if index < len(crowd)})


def shadow(graph: type[Graph], context: Context, inputs: dict[str, Any]) -> None:
    """Calls a single instance for the sake of its records, if the graph remembers nothing."""
    with contextlib.suppress(ArithmeticError, ValueError):  # where a kernel gives a NaN
        if not (single := graph(context))._remembers():
            call: Any = single
            call(**inputs)


class Follower:
    """It changes nothing that an agent can read, or that is saved."""

    def __init__(self, crowd: "RowCrowd") -> None:
        self._crowd, self._sites = crowd, crowd.SITES
        self._followed, self._chosen = np.zeros(len(crowd), bool), list[int]()
        self._reached = np.zeros(len(self._sites), bool)
        self._noted = np.zeros(MAX_NOTED)
        self._stand_ins: dict[tuple[int, str], Any] = {}
        self._fired: dict[str, str] = {}  # in the call of a `rules` graph that is under way
        self._working = ""  # the node
        self._index = 0  # of the agent
        self._count: Any = None  # a view of the shared row's `noted_count`

    def begin(self, shared: Any) -> None:
        """For just before a kernel runs."""
        if (chosen := chosen_in(self._crowd)) != self._chosen:
            self._followed[self._chosen], self._chosen = False, chosen
            self._followed[chosen] = True
            self._stand_ins.clear()
        if "followed" not in vars(shared):
            tables = {"followed": self._followed, "reached": self._reached, "noted": self._noted}
            for field, array in tables.items():
                setattr(shared, field, Rows.over(float if field == "noted" else bool, array))
            self._count = shared._record["noted_count"]
        self._count[...], self._fired = 0, {}
        if trace._REACHED or trace._tallies:
            self._reached[:] = False

    def end(self) -> None:
        """For when it has run."""
        for each in np.flatnonzero(self._reached).tolist() if trace._tallies else ():
            kind, use, constants, _ = self._sites[each]
            trace._count(self._class_at(use), kind, *constants)
        if trace._REACHED:
            sites = (self._sites[each] for each in np.flatnonzero(self._reached).tolist())
            deeds: list[Any] = [
                (kind, self._class_at(use).SOURCE, node, detail[0] if detail else None, use)
                for kind, use, (node, *detail), _ in sites
            ]
            context = self._crowd.context
            trace.reached(context._agent.name, context.tick + context._clock._behind, deeds)

    def answer(self, number: int) -> None:
        """Gives the record of the site that the kernel has come to."""
        shared, site = self._crowd._shared, self._sites[FIRST_SITE - number]
        count = int(self._count) if site.values else 0
        self._count[...] = 0
        if site.kind in ("starting", "worked", "value") and not site.use:
            self._working = site.constants[0] if site.kind == "starting" else ""
        own = getattr(self, f"_tell_{site.kind}", None)
        if not (own or trace._TABLES[site.kind]):  # pyright: ignore[reportArgumentType]
            return
        numbers, self._index = iter(self._noted[:count].tolist()), shared.index
        values = [self._read(each, numbers) for each in site.values]
        if not any(each is _HIDDEN for each in values):
            tell = own or getattr(trace, site.kind)
            tell(self._stand_in(self._index, site.use), *site.constants, *values)

    def _tell_won(self, graph: Any, fact: str, rule: str) -> None:
        self._fired[fact] = rule

    def _tell_judged(self, graph: Any, rule: str) -> None:
        trace.judged(graph, rule, rule in self._fired.values())

    def _tell_decided(self, graph: Any, names: list[str], *values: Any) -> None:
        fired, self._fired = self._fired, {}
        trace.decided(graph, dict(zip(names, values, strict=True)), fired)

    def _tell_called(self, graph: Any, names: list[str], *values: Any) -> None:
        use = graph.context._node
        context = self._crowd._context_of(self._index).at(use)
        shadow(self._class_at(use), context, dict(zip(names, values, strict=True)))

    def _stand_in(self, index: int, use: str) -> Any:
        """As much of an instance as the functions of `trace` look at."""
        if (index, use) not in self._stand_ins:
            graph, context = self._class_at(use), self._crowd._context_of(index)
            context._node = use
            own = SimpleNamespace(context=context, SOURCE=graph.SOURCE, ABOUT=graph.ABOUT)
            self._stand_ins[index, use] = own
        return self._stand_ins[index, use]

    def _class_at(self, use: str) -> type[Graph]:
        graph = self._crowd._graph
        for node in use.split("/") if use else ():
            graph = _state_of(graph)["nodes", node][1]
        return graph

    def _read(self, layout: Any, numbers: Iterator[float]) -> Any:
        match layout:
            case "hidden":
                return _HIDDEN
            case "text":
                return self._crowd._texts.values[int(next(numbers))]
            case str() if layout in VECTORS:
                kind, axes = VECTORS[layout]
                return kind(*(next(numbers) for _ in axes))
            case str():
                return _NUMBERS[layout](next(numbers))
            case ["is", constant]:
                return constant
            case ["variable", attribute]:
                return variable_of(self._crowd, attribute, self._index)
            case ["maybe", inner]:
                return None if next(numbers) else self._read(inner, numbers)
            case ["named", names, *parts]:
                return _tuple_of(*names)(*(self._read(each, numbers) for each in parts))
        return [self._read(each, numbers) for each in layout[1:]]


@functools.lru_cache(maxsize=256)
def _tuple_of(*names: str) -> Any:
    return namedtuple("Outputs", names, rename=True)  # pyright: ignore[reportUntypedNamedTuple]


def variable_of(crowd: "RowCrowd", attribute: str, index: int) -> Any:
    """One agent's value, as a single instance would have it."""
    cells, field = crowd._cells(attribute)
    if field in (bool, int, float):
        return cells[index].item()
    column = cells[index : index + 1]
    if not columns.is_numeric(field):
        column = columns.read(column, field, crowd._texts)
    return copied(columns.scattered(column, crowd._variables[attribute])[0])


class CrowdAgent:
    """One agent, to look at. It is how the agent is whenever it is asked."""

    def __init__(self, crowd: Any, index: int) -> None:
        if not 0 <= index < len(crowd):
            raise ValueError(f"a crowd of {len(crowd)} has no agent {index}")
        self.crowd, self.index = crowd, index
        self.graph: type[Any] = crowd._graph
        self.name = agent_name(crowd.context._agent.name, index)
        self.context: Context = crowd._context_of(index)

    @property
    def single(self) -> Graph | None:
        """Its instance, in a crowd that has no kernel."""
        return None if self.crowd._singles is None else self.crowd._singles[self.index]

    @property
    def variables(self) -> dict[str, Any]:
        """Its inputs and variables, by their names in the graph."""
        attributes = getattr(self.crowd, "_variables", ())
        names = self.graph.NAMES
        return {names.get(at, at): variable_of(self.crowd, at, self.index) for at in attributes}

    @property
    def active(self) -> set[str]:
        """Its active states, leaves and those round them."""
        return {
            name for name in getattr(self.graph, "STATES", ()) if self.crowd.is_in(name)[self.index]
        }

    @property
    def states(self) -> list[str]:
        """Its active leaf states, in document order."""
        active, states = self.active, getattr(self.graph, "STATES", {})
        leaves = (n for n in states if n in active and not self.graph._OUTLINE.children[n])
        return [states[name].id or name for name in leaves]

    @property
    def finished(self) -> bool:
        """Whether it has come to its end, or been stopped."""
        return hasattr(self.graph, "STATES") and bool(self.crowd.finished[self.index])

    @property
    def timers(self) -> dict[str, int]:
        """The tick at which each of its kernel's timers is due."""
        return self._ticks("TIMERS", NEVER)

    @property
    def running(self) -> dict[str, int]:
        """The tick of the next turn of each action that its kernel is running."""
        return self._ticks("ACTIONS", 0)

    def _ticks(self, table: str, absent: int) -> dict[str, int]:
        fields = getattr(type(self.crowd), table, {})
        ticks = {key: int(self.crowd._agents.array[at][self.index]) for key, at in fields.items()}
        return {key: tick for key, tick in ticks.items() if tick != absent}

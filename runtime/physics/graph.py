"""The base of a physics graph. In each tick its fields act, bodies move, and its probes sample.

A game calls it in those phases, and not in its turn among the other graphs, where it only hears
events. Alone it has no bodies to act on, and samples as its time advances.
"""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from ..actor import NEVER, Actor
from ..context import Context
from ..graph import Change
from ..maths import Vec3, copied
from .graph_nodes import Probe

if TYPE_CHECKING:
    from .graph_fields import ActiveFields

# The readings that a probe keeps between two samples, since its event may never come.
MAX_WAITING = 10_000

Reading = TypeVar("Reading")


class Sampling(NamedTuple):
    """When a probe is due: after each interval, and in a tick in which it has heard an event."""

    every: float = 0.0
    on: Sequence[str] = ()


@dataclass
class _Saved:
    sampled: dict[str, int] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)
    gravity: list[Vec3 | None] = field(default_factory=list)


class Physics(Actor):
    """One instance of a physics graph."""

    SAMPLING: ClassVar[Mapping[str, Sampling]] = {}
    EVERY_TICK: ClassVar[bool] = False  # it has something to do even when no probe is due

    __slots__ = (
        *("_asked", "_fields", "_is_listed", "_probes", "_sampled", "_soonest", "_this_tick"),
        "_this_ticks_results",
    )
    _readings: Any = None

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self._probes: list[Probe] = []
        self._sampled: dict[str, int] = {}  # when each probe's interval last began
        self._asked: set[str] = set()  # the probes whose events have come
        self._soonest = 0
        self._is_listed = False
        self._fields: ActiveFields | None = None
        if type(self)._set_fields is not Physics._set_fields:
            from . import graph_fields

            self._fields = graph_fields.ActiveFields(self)
        self._this_tick = -1
        self._this_ticks_results: dict[str, Any] = {}

    @property
    def readings(self) -> Any:
        """What each probe gave when it was last sampled, as an attribute named after it."""
        return self._readings

    @property
    def outputs(self) -> Any:
        """The graph's outputs, as they were at the end of the last tick."""
        return getattr(self._readings, "outputs", ())

    def __call__(self, **inputs: Any) -> Any:
        """For a graph that runs alone: sets some inputs, runs a tick, and gives the outputs."""
        if unknown := sorted(inputs.keys() - _inputs_of(type(self))):
            raise TypeError(f"{self.SOURCE} has no input {unknown[0]!r}")
        for name, value in inputs.items():
            setattr(self, name, copied(value))
        self.advance(self.context.dt)
        return self.outputs

    # What a generated class fills in.

    def _set_fields(self, fields: "ActiveFields") -> None:
        """Works out what is on the fields' ports in this tick."""

    def _sample(self, due: set[str]) -> None:
        """Runs the probes that are due, with what feeds them and what follows them."""

    # What a generated class calls.

    def _probe(self, node: str) -> Probe:
        self._probes.append(Probe(self.context.at(node)))
        return self._probes[-1]

    def _once(self, node: str, compute: Callable[[], Reading]) -> Reading:
        """A whole tick is one step, whatever events come between its fields and its probes."""
        if self._this_tick != self._clock.tick:
            self._this_tick, self._this_ticks_results = self._clock.tick, {}
        if node not in self._this_ticks_results:
            self._this_ticks_results[node] = compute()
        return self._this_ticks_results[node]

    @staticmethod
    def _gather(waiting: list[Reading], readings: Iterable[Reading]) -> None:
        waiting += readings
        del waiting[:-MAX_WAITING]

    @staticmethod
    def _drain(waiting: list[Reading]) -> list[Reading]:
        readings = waiting.copy()
        waiting.clear()
        return readings

    # What a game calls.

    def _enlist(self, is_listed: bool) -> None:
        world: Any = self.context.world
        self._is_listed = is_listed
        probes = world._systems["probes"]
        (probes.add if is_listed else probes.remove)(self)
        for source in self._fields.sources if self._fields else ():
            fields = world._systems["fields"]
            (fields.add if is_listed else fields.remove)(source)

    def _after_physics(self) -> None:
        if self._outcome is None:
            self._run(self._take_readings)
            if self._delayed:
                self._rouse()

    # The loop.

    def _take_readings(self) -> None:
        clock = self._clock
        due, self._asked = self._asked, set()
        self._soonest = clock.tick + 1 if self.EVERY_TICK else NEVER
        for probe, (every, _) in self.SAMPLING.items():
            if every:
                interval, last = max(clock.ticks(every), 1), self._sampled.get(probe)
                if last is None or clock.tick >= last + interval:
                    due.add(probe)
                    last = self._sampled[probe] = clock.tick
                self._soonest = min(self._soonest, last + interval)
        self._sample(due)

    def _react(self, event: frozenset[str]) -> bool:
        asked = {probe for probe, each in self.SAMPLING.items() if not event.isdisjoint(each.on)}
        if asked:
            self._asked |= asked
            self._soonest = 0
        return bool(asked) or not event.isdisjoint(self.PAYLOADS)

    def _work(self) -> None:
        if not self._is_listed and self._clock.tick >= self._soonest:
            self._take_readings()

    def _next_wake(self) -> int:
        is_idle = self._is_listed or self.finished
        return min(super()._next_wake(), NEVER if is_idle else self._soonest)

    def _save(self) -> dict[str, Any]:
        saved = super()._save() | {"sampled": dict(self._sampled), "asked": sorted(self._asked)}
        return saved | ({"gravity": self._fields.save()} if self._fields else {})

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from ..plain_data import from_plain

        saved: _Saved = from_plain(data, _Saved, self.SOURCE)
        own = self._setting(
            _sampled={name: tick for name, tick in saved.sampled.items() if name in self.SAMPLING},
            _asked=saved.asked & self.SAMPLING.keys(),
            _soonest=0,
            _this_tick=-1,
        )
        if self._fields:
            own.append(functools.partial(self._fields.load, saved.gravity))
        return [*own, *super()._plan_load(data)]


@functools.lru_cache(maxsize=256)
def _inputs_of(graph: type[Physics]) -> set[str]:
    return inspect.signature(graph).parameters.keys() - {"context"}

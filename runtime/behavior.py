"""What drives a generated behaviour tree.

A walk goes down from the root, and each node's method answers `success`, `failure` or `running`.
The tree is walked as it starts, when an event has ended a leaf, and in the ticks that need it.
A leaf's action is ticked at most once a tick.

Most ticks are calm: a walk would find the same conditions, and come to the same leaves. So the walk
leaves a watch for each branch that tests conditions, and while all the watches hold, `update` ticks
the running leaves directly. That is only a short cut, and none of it is saved.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from . import trace
from .actor import DONE, NEVER, Actor
from .context import Context
from .errors import SnapshotError
from .events import Event
from .graph import Change
from .maths import copied

SUCCESS, FAILURE, RUNNING = "success", "failure", "running"

# A count of passes or a deadline, the children still to try, or the status of each child.
Note = int | list[str] | dict[str, str]

LOOPS = ("repeat", "retry", "until")
# The types of branch that keep their place while they run, and the note that each keeps with it.
NOTES: Mapping[str, type | None] = {
    "sequence": None,
    "selector": None,
    "random": list,
    "parallel": dict,
    "timeout": int,
    **dict.fromkeys(LOOPS),
}


@dataclass
class _Saved:
    running: dict[str, int] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    notes: dict[str, Note] = field(default_factory=dict)
    ready: dict[str, int] = field(default_factory=dict)
    last: str | None = None


class BehaviorTree(Actor):
    """One instance of a compiled behaviour tree."""

    # The type and the children of each branch that can take time, parents first.
    BRANCHES: ClassVar[Mapping[str, tuple[str, Sequence[str]]]] = {}
    # Whether it starts over when its root ends. With None it does unless another graph runs it.
    REPEATS: ClassVar[bool | None] = None
    _PARENTS: ClassVar[Mapping[str, str]] = {}

    __slots__ = (
        *("_awake", "_calm_until", "_due", "_ended", "_last", "_notes", "_places", "_ready"),
        *("_repeats", "_watches"),
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        branches = cls.BRANCHES.items()
        cls._PARENTS = {child: name for name, (_, children) in branches for child in children}

    def __init__(self, context: Context | None = None) -> None:
        self._places: dict[str, str] = {}  # each running branch's running child, if it has just one
        self._notes: dict[str, Any] = {}
        self._ended: dict[str, str] = {}  # leaves' outcomes, until the walk collects them
        self._due = NEVER  # the tick at which a branch needs the next walk
        self._ready: dict[str, int] = {}  # the tick at which each cooldown or once is over
        self._last: str | None = None
        self._watches: list[tuple[Callable[[str], bool], str]] = []  # the outermost first
        self._awake: list[tuple[str, Callable[[Any], object]]] = []
        self._calm_until = 0
        super().__init__(context)
        self._repeats = self.context._agent.actor is self if self.REPEATS is None else self.REPEATS

    @property
    def states(self) -> list[str]:
        """The running leaves, from left to right."""
        return sorted(self._running, key=self._RANKS.__getitem__)

    @property
    def running(self) -> list[str]:
        """Every running node: leaves, and the branches above them."""
        return sorted(self._with_ancestors([*self._running, *self._places]))

    @property
    def outcome(self) -> str | None:
        """How the root last ended: `success` or `failure`, or None if it hasn't yet."""
        return self._last

    def update(self) -> None:
        """Does the work of the clock's current tick. For whoever owns the clock."""
        now = self._clock.tick
        if now == self._wake < self._calm_until:
            self._wake = soon = now + 1
            self._busy = True
            try:
                for holds, child in self._watches:
                    if not holds(child):
                        break
                else:
                    for leaf, tick in self._awake:
                        self._running[leaf] = soon
                        tick(self)
                        if self._is_unsettled:
                            break
                    else:
                        self._busy = False
                        return
            except BaseException as error:
                self._fail(error)
                raise
        elif now < self._wake:
            return
        self._run(self._tick if self._delayed or self._outcome else self._begin)
        if self._due == now + 1:
            self._wake, self._calm_until = self._due, 0
        else:
            self._look_ahead(now + 1)

    # What a generated class fills in.

    def _walk_tree(self) -> str:
        """Runs the root."""
        return SUCCESS

    # What a generated class calls for a leaf.

    def _resume(self, leaf: str) -> str:
        """Ticks a running leaf if it is due, and gives its status."""
        now, ended = self._clock.tick, self._ended
        if self._running[leaf] <= now and leaf not in ended:
            self._running[leaf] = now + 1
            if self._awaited:
                self._awaited.pop(leaf, None)
            self.TICKS[leaf](self)
        if leaf not in ended:
            return RUNNING
        super()._stop(leaf)
        return ended.pop(leaf)

    def _conclude(self, leaf: str, status: str) -> None:
        self._ended[leaf], self._is_unsettled = status, True
        if self._is_traced:
            trace.ended(self, leaf, status)

    def _sleep(self, action: str, until: int | None, events: frozenset[str]) -> None:
        super()._sleep(action, until, events)
        self._is_unsettled = True

    def _delay(self, event: Event, seconds: float, id: str) -> None:
        super()._delay(event, seconds, id)
        self._is_unsettled = True

    def _stop(self, action: str) -> bool:
        if self._watches and action in self._running:  # a watch may be for a branch that is gone
            self._poll()
        is_aborted = super()._stop(action) and self._ended.pop(action, None) is None
        if is_aborted and self._is_traced:
            trace.aborted(self, action)
        return is_aborted

    def _halt(self, outcome: str = DONE) -> None:
        super()._halt(SUCCESS if outcome == DONE else outcome)

    # What a generated class calls for a branch.

    def _mark(self, branch: str, child: str, status: str) -> str:
        """Keeps a branch's place if it is still running, and passes its status on."""
        if status == RUNNING:
            self._places[branch] = child
        elif branch in self._places or branch in self._notes:
            self._places.pop(branch, None)
            self._notes.pop(branch, None)
        return status

    def _leave(self, branch: str) -> bool:
        """Forgets a branch's place, and says whether it was running."""
        if branch not in self._places:
            return False
        del self._places[branch]
        self._notes.pop(branch, None)
        return True

    def _poll(self) -> None:
        self._due = self._clock.tick + 1

    def _watch(self, holds: Callable[[str], bool], child: str) -> None:
        """Polls, unless `holds` says that the branch would come to the same child again."""
        self._watches.insert(0, (holds, child))

    def _passes(self, loop: str) -> range:
        """A walk may end one pass and start another, so that a loop can never run away."""
        return range(2 if self._places.get(loop) else 1)

    def _count(self, loop: str, limit: int) -> bool:
        """Counts a pass, and says whether it was the last."""
        passes = self._notes[loop] = self._notes.get(loop, 0) + 1
        return 0 < limit <= passes

    def _pause(self, loop: str) -> str:
        self._poll()
        return self._mark(loop, "", RUNNING)

    def _set_deadline(self, branch: str, seconds: float) -> None:
        self._notes[branch] = self._tick_after(seconds)

    def _is_late(self, branch: str) -> bool:
        if self._clock.tick >= self._notes[branch]:
            return True
        self._due = min(self._due, self._notes[branch])
        return False

    def _block(self, branch: str, seconds: float = math.inf) -> None:
        self._ready[branch] = self._tick_after(seconds)

    def _is_blocked(self, branch: str) -> bool:
        return self._clock.tick < self._ready.get(branch, 0)

    def _shuffle(self, branch: str, names: list[str], weights: list[float] | None = None) -> None:
        """Draws an order, in which each child is as likely to be next as its weight says."""
        weights = [1.0] * len(names) if weights is None else weights
        if len(weights) != len(names) or not all(0 <= each < math.inf for each in weights):
            raise ValueError(f"it needs {len(names)} weights of 0 or more, but has {weights}")
        random, children = self.context.at(branch).random, self.BRANCHES[branch][1]
        pairs = zip(names, weights, strict=True)
        waits = {n: -math.log1p(-random()) / w for n, w in pairs if w and n in children}
        self._notes[branch] = sorted(waits, key=waits.__getitem__)

    def _untried(self, branch: str) -> list[str]:
        order = self._notes[branch]
        return order[order.index(self._places[branch]) :] if branch in self._places else order

    def _statuses(self, parallel: str) -> dict[str, str]:
        if parallel not in self._places:
            self._places[parallel] = ""
            self._notes[parallel] = dict.fromkeys(self.BRANCHES[parallel][1], RUNNING)
        return self._notes[parallel]

    def _verdict(self, parallel: str, needed: int) -> str:
        statuses = list(self._notes[parallel].values())
        if statuses.count(SUCCESS) >= needed:
            return SUCCESS
        return FAILURE if len(statuses) - statuses.count(FAILURE) < needed else RUNNING

    def _tick_after(self, seconds: float) -> int:
        return NEVER if seconds == math.inf else self._clock.tick + self._clock.ticks(seconds)

    # The loop.

    def _begin(self) -> None:
        self._due, self._watches = NEVER, []
        status = self._walk_tree()
        if self._is_traced:
            trace.worked(self, "")
        if status == RUNNING:
            return
        self._last = status
        if self._is_traced:
            trace.ended(self, "", status)
        if self._repeats:
            self._poll()
        elif not self._ending:
            self._halt(status)

    def _work(self) -> None:
        self._begin()

    def _settle(self) -> None:
        if self._is_unsettled:
            super()._settle()

    def _look_ahead(self, soon: int) -> None:
        """Works out when the next tick with any work is, and for how long ticks can be calm."""
        until = min(self._due, self._delayed[0].tick) if self._delayed else self._due
        awake = self._awake = []
        if until > soon:
            for leaf, due in self._running.items():
                if due <= soon and leaf not in self._awaited:
                    awake.append((leaf, self.TICKS[leaf]))
                elif due < until:
                    until = due
            if len(awake) > 1:
                awake.sort(key=lambda each: self._RANKS[each[0]])
        self._wake = soon if awake or self._watches else until
        self._calm_until = until if soon > 1 else 0  # in tick 0, `_rouse` would go unnoticed

    def _react(self, event: frozenset[str]) -> bool:
        if has_news := bool(self._ended):
            self._begin()
        return has_news

    def _wind_up(self) -> None:
        self._cancel()
        self._due, self._watches = NEVER, []
        if self._ending in (SUCCESS, FAILURE):
            self._last = self._ending

    def _start_over(self, inputs: Mapping[str, Any]) -> bool:
        if self._busy or not self.finished:
            return False
        for name, value in inputs.items():
            setattr(self, name, copied(value))
        self._outcome, self._wake = None, 0
        self._run(self._begin)
        return True

    def _fail(self, error: BaseException) -> None:
        self._wake = self._calm_until = 0
        super()._fail(error)

    # Saving and restoring.

    def _with_ancestors(self, nodes: Iterable[str | None]) -> set[str]:
        found: set[str] = set()
        for node in nodes:
            while node and node not in found:
                found.add(node)
                node = self._PARENTS.get(node)
        return found

    def _misfits(
        self, leaves: Iterable[str], places: Mapping[str, str], notes: Mapping[str, Any]
    ) -> list[str]:
        """The running nodes that the next walk couldn't take up where they are."""
        active = self._with_ancestors([*leaves, *places])

        def fits(branch: str) -> bool:
            kind, children = self.BRANCHES.get(branch, ("", ()))
            if kind not in NOTES:
                return branch not in places
            place, note, wanted = places.get(branch), notes.get(branch), NOTES[kind]
            if place is None or not isinstance(note, wanted or int | None):
                return False
            if isinstance(note, list) and not {place} <= set(note) <= set(children):
                return False
            if isinstance(note, dict):
                return note.keys() == set(children)
            running = [child for child in children if child in active]
            return running == [place] or (kind in LOOPS and not running and not place)

        return sorted(node for node in active if not fits(node))

    def _is_whole(self) -> bool:
        return not self._ended and not self._misfits(self._running, self._places, self._notes)

    def _save(self) -> dict[str, Any]:
        from .plain_data import to_plain

        notes = {branch: note for branch, note in self._notes.items() if branch in self._places}
        return super()._save() | {
            "places": dict(self._places),
            "notes": to_plain(notes, self.SOURCE),
            "ready": dict(self._ready),
            "last": self._last,
        }

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from .plain_data import from_plain

        changes = super()._plan_load(data)
        saved: _Saved = from_plain(data, _Saved, self.SOURCE)
        if misfits := self._misfits(saved.running, saved.places, saved.notes):
            raise SnapshotError(f"{self.SOURCE}: the saved nodes {misfits} no longer fit the tree")
        return changes + self._setting(
            _places=saved.places,
            _notes={branch: saved.notes[branch] for branch in saved.notes.keys() & saved.places},
            _ended={},
            _ready=saved.ready,
            _calm_until=0,
            _last=saved.last,
        )

"""The one stream through which a debug build says what it does. A release build never calls it.

Each function here that is named like a kind gives a record of that kind. docs/tracing.md has the
rules for whoever writes the calls.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from .events import PRIVATE, Event
from .maths import copied

# Generated modules name the rows through this one.
from .trace_rows import (  # noqa: F401
    Branch,
    Condition,
    FuzzyRule,
    Guard,
    Part,
    Transition,
    Trigger,
    about,
    weigh,
)

if TYPE_CHECKING:
    from .actor import Actor
    from .graph import Graph

Deed = Literal[
    "value", "entered", "exited", "fired", "ran", "heard", "ignored", "sent",
    "possible", "ended", "aborted", "learned",
]  # fmt: skip
Detail = Literal[
    "starting", "worked", "took", "tried", "judged", "weighed", "decided", "offered", "outranked",
    "posted", "reached",
]  # fmt: skip
Kind = Deed | Detail

DEEDS: tuple[Kind, ...] = get_args(Deed)  # what a listener gets unless it says otherwise
ALL: tuple[Kind, ...] = (*DEEDS, *get_args(Detail))


class Record(NamedTuple):
    """One thing that a graph did."""

    kind: Kind
    tick: int
    agent: str  # `object/graph` in a game, `object/crowd#17` in a crowd, and empty if it is alone
    source: str  # the graph's file
    node: str  # empty for the graph as a whole
    value: object  # as the function of its kind says
    use: str = ""  # in a subgraph, the nodes that lead to this instance of it: `outer/inner`


class Tried(NamedTuple):
    """A guard or a condition, as it was when it was tested."""

    transition: int | None  # its index in the state, or None for a node's own condition
    held: bool
    text: str
    seen: Mapping[str, Any]  # each name that it read, or that the nodes before it read
    deciding: Sequence[tuple[Part, bool]]  # the parts that settled it, and what each came to


Listener = Callable[[Record], None]
# For one kind: the listeners of each agent that has its own, and under None those of all others.
# It is empty while nobody wants the kind, which is all that a call then looks at.
_Table = dict[str | None, list[Listener]]

_TABLES: dict[Kind, _Table] = {kind: {} for kind in ALL}
_VALUE, _STARTING, _WORKED = _TABLES["value"], _TABLES["starting"], _TABLES["worked"]
_RAN, _TOOK, _TRIED, _JUDGED = (_TABLES[kind] for kind in ("ran", "took", "tried", "judged"))
_WEIGHED, _POSTED, _REACHED = _TABLES["weighed"], _TABLES["posted"], _TABLES["reached"]
_wishes: dict[object, tuple[Listener, frozenset[Kind], str | None]] = {}

# What has ever happened: a graph's class, a kind, a node and a detail. The class tells apart two
# projects' graphs of one name, which a record can't.
Tally = set[tuple[type, str, str, object]]
_tallies: list[Tally] = []
# The only characters whose animation graphs give records, or None for all. The debugger sets it.
_cast_members: frozenset[str] | None = None


@contextmanager
def listen(
    listener: Listener, kinds: Iterable[Kind] = DEEDS, agent: str | None = None
) -> Iterator[None]:
    """Passes the records of some kinds to `listener` while the block runs.

    With `agent`, it gets that one's alone, and `posted`. That is also how one agent of a crowd
    is chosen: the others give no records.
    """
    wanted, key = frozenset(kinds), object()
    if unknown := sorted(wanted - _TABLES.keys()):
        raise ValueError(f"{unknown[0]!r} is no kind of record. The kinds are {', '.join(ALL)}")
    _wishes[key] = listener, wanted, agent
    _file(wanted)
    try:
        yield
    finally:
        del _wishes[key]
        _file(wanted)


@contextmanager
def tallying() -> Iterator[Tally]:
    """Notes what is reached while the block runs, for coverage. It makes no records.

    The kinds are `entered`, `fired`, `ran`, `took`, `held` for a condition's outcome, and
    `crowded` for a graph that ran as a kernel, with whether that kernel has trace calls.
    """
    _tallies.append(tally := Tally())
    try:
        yield tally
    finally:
        _tallies[:] = [each for each in _tallies if each is not tally]


def _count(graph: type, kind: str, node: str, detail: object = None) -> None:
    for tally in _tallies:
        tally.add((graph, kind, node, detail))


def _count_outcome(graph: "Graph", node: str, values: Sequence[object]) -> None:
    cls, newest = type(graph), _tallies[-1]
    if (cls, "held", node, True) not in newest or (cls, "held", node, False) not in newest:
        row: Any = graph.ABOUT[node, None]
        with suppress(Exception):  # the condition itself is about to raise it
            held, _ = weigh(row.guard.logic, dict(zip(row.guard.names, values, strict=True)))
            _count(cls, "held", node, held)


def _file(kinds: Iterable[Kind]) -> None:
    for kind in kinds:
        table = _TABLES[kind]
        table.clear()
        wishes = [
            (listener, None if table is _POSTED else agent)
            for listener, wanted, agent in _wishes.values()
            if kind in wanted
        ]
        for _, agent in wishes:
            table[agent] = [listener for listener, own in wishes if own in (None, agent)]


def _record(kind: Kind, graph: "Graph", node: str, value: object = None) -> None:
    if table := _TABLES[kind]:
        _tell(table, kind, graph, node, value)


def _tell(table: _Table, kind: Kind, graph: "Graph", node: str, value: object) -> None:
    context = graph.context
    agent = context._agent.name
    if listeners := table.get(agent) or table.get(None):
        tick = context._clock.tick + context._clock._behind  # the game's, which no pause stops
        record = Record(kind, tick, agent, graph.SOURCE, node, value, context._node)
        for listener in listeners:
            listener(record)


# Nodes. These are called so often that each first looks whether anybody listens to this agent.


def starting(graph: "Graph", node: str) -> None:
    """A node is about to work: a data node, or an action's start, tick or cancel.

    The instance's next `value`, `worked` or `starting` ends that work, unless it raises.
    """
    if _STARTING and (None in _STARTING or graph.context._agent.name in _STARTING):
        _tell(_STARTING, "starting", graph, node, None)


def value(graph: "Graph", node: str, result: object) -> None:
    """A node gave a result. For one of several, or of an input, `node` is `node.port`."""
    if _VALUE and (None in _VALUE or graph.context._agent.name in _VALUE):
        _tell(_VALUE, "value", graph, node, result)


def worked(graph: "Graph", node: str) -> None:
    """The call that `starting` announced has returned. With no node, a tree's walk is over."""
    if _WORKED and (None in _WORKED or graph.context._agent.name in _WORKED):
        _tell(_WORKED, "worked", graph, node, None)


def ran(graph: "Graph", action: str) -> None:
    """An action was started, a trigger fired, or a rule won."""
    if _tallies:
        _count(type(graph), "ran", action)
    if _RAN:
        _tell(_RAN, "ran", graph, action, None)


def took(graph: "Graph", node: str, exit: str, when: bool = True) -> None:
    """A branch, a switch or an action that has a choice left by an exit, wired or not."""
    if _tallies and when:
        _count(type(graph), "took", node, exit)
    if _TOOK and when:
        _tell(_TOOK, "took", graph, node, exit)


def tried(
    graph: "Graph", node: str, transition: int | None, *values: object, when: bool = True
) -> None:
    """A guard or a condition is about to be tested. The record's value is a `Tried`."""
    if _tallies and transition is None and when:
        _count_outcome(graph, node, values)
    if _TRIED and when and (None in _TRIED or graph.context._agent.name in _TRIED):
        row: Any = graph.ABOUT[node, transition]
        guard: Guard = row.guard
        seen = {name: copied(each) for name, each in zip(guard.names, values, strict=True)}
        try:
            held, deciding = weigh(guard.logic, seen)
        except Exception:  # noqa: BLE001
            return  # the guard itself is about to raise it
        _record("tried", graph, node, Tried(transition, held, guard.text, seen, deciding))


def judged(graph: "Graph", rule: str, result: float, *terms: float) -> None:
    """Whether a rule won a fact in this call, or a fuzzy rule's degree. It fired if that is > 0.

    A fuzzy rule first gives `weighed`, with the degree of each of its terms, by their text.
    The result is the rule's `value` too.
    """
    if _WEIGHED and terms and (None in _WEIGHED or graph.context._agent.name in _WEIGHED):
        row: Any = graph.ABOUT[rule, ""]
        _record("weighed", graph, rule, dict(zip(row.terms, terms, strict=True)))
    if _tallies and result > 0:
        _count(type(graph), "ran", rule)
    if _JUDGED:
        _tell(_JUDGED, "judged", graph, rule, result)
    if _VALUE:
        _tell(_VALUE, "value", graph, rule, result)


def decided(graph: "Graph", known: Mapping[str, Any], fired: Mapping[str, str]) -> None:
    """A `rules` graph's call is over: what it knew, and the rule that won each fact."""
    _record("decided", graph, "", (known, fired))


# States.


def entered(graph: "Graph", state: str) -> None:
    """A state became active."""
    if _tallies:
        _count(type(graph), "entered", state)
    _record("entered", graph, state)


def exited(graph: "Graph", state: str) -> None:
    """A state was left."""
    _record("exited", graph, state)


def fired(graph: "Graph", state: str, transition: int | str) -> None:
    """A state's transition was taken, by its index, or an action's exit, by its target state."""
    if _tallies:
        _count(type(graph), "fired", state, transition)
    _record("fired", graph, state, transition)


def offered(graph: "Graph", state: str, transition: int) -> None:
    """A transition is enabled, and will fire unless another region's or a draw outranks it."""
    _record("offered", graph, state, transition)


def outranked(graph: "Graph", state: str, winner: str) -> None:
    """What a state offered is in conflict with what another did, and is dropped.

    For a trigger whose firing is ignored, since its last run is going, both names are its own.
    """
    _record("outranked", graph, state, winner)


def possible(graph: "Graph", states: list[str]) -> None:
    """A recogniser's possible states changed."""
    _record("possible", graph, "", states)


# Events.


def follow(actor: "Actor") -> None:
    """Has the runtime report its own part in an instance's work, by the functions here."""
    actor._is_traced = True


def hearing(actor: "Actor", event: Event, hear: Callable[[Event], bool]) -> None:
    """Has an event heard. `hear` says whether anything came of it."""
    if event.name.startswith(PRIVATE):
        hear(event)
        return
    _record("heard", actor, "", event)
    if not hear(event):
        _record("ignored", actor, "", event)


def sent(graph: "Graph", node: str, event: Event) -> None:
    """An event left. A delayed one leaves when its time has come, and from no node."""
    _record("sent", graph, node, event)


def posted(tick: int, events: Iterable[Event]) -> None:
    """A game is about to deliver these, each to whoever listens. Their records have no graph."""
    for listener in _POSTED.get(None, ()):
        for event in events:
            if not event.name.startswith(PRIVATE):
                listener(Record("posted", tick, "", "", "", event))


# Behaviour trees and networks.


def ended(graph: "Graph", node: str, outcome: str) -> None:
    """A node of a behaviour tree, or the whole tree, came to `success` or `failure`."""
    _record("ended", graph, node, outcome)


def aborted(graph: "Graph", leaf: str) -> None:
    """A behaviour tree's leaf was stopped before its end."""
    _record("aborted", graph, leaf)


def learned(
    graph: "Graph", node: str, inputs: Mapping[str, object], wanted: Mapping[str, object]
) -> None:
    """A network was given a row to learn from."""
    _record("learned", graph, node, (inputs, wanted))


# Crowds.


def reached(crowd: str, tick: int, deeds: Iterable[tuple[Kind, str, str, object, str]]) -> None:
    """Some agent of a kernel's crowd has just done each of these, once or more.

    The value is the `entered`, `fired`, `ran` or `took` record, under the crowd's own name.
    """
    for kind, source, node, detail, use in deeds:
        deed = Record(kind, tick, crowd, source, node, detail, use)
        for listener in _REACHED.get(crowd) or _REACHED.get(None, ()):
            listener(deed._replace(kind="reached", value=deed))


def _chosen_in(crowd: str) -> list[str]:
    """What follows the `#`, of each of its agents that has a listener of its own."""
    names = (agent.rpartition("#") for _, _, agent in _wishes.values() if agent)
    return [index for name, mark, index in names if mark and name == crowd]

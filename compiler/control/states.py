"""Reads and checks the tree of states, and which of them can be entered together."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...graphs.diagnostics import listing, suggestion
from ...nodes.library.structure import kind_of_state
from ..dataflow import Dataflow
from ..dataflow.binding import Bound, setting_of
from ..report import AlreadyReported, Problem

if TYPE_CHECKING:
    from .transitions import Transition


@dataclass(eq=False)
class State:
    """One state of any kind, with the actions that its control wires start."""

    bound: Bound
    kind: str  # state, parallel, final or history
    path: tuple[str, ...]  # its ancestors, outermost first, and then itself
    id: str = ""
    deep: bool = False
    children: list[str] = field(default_factory=list)  # less its histories
    histories: list[str] = field(default_factory=list)
    initial: list[str] = field(default_factory=list)  # its `initial`, or a history's `default`
    initial_actions: list[str] = field(default_factory=list)
    entry: list[str] = field(default_factory=list)
    tick: list[str] = field(default_factory=list)
    exit: list[str] = field(default_factory=list)
    transitions: "list[Transition]" = field(default_factory=list)
    owned: list[str] = field(default_factory=list)  # actions that take time, and end with it

    @property
    def name(self) -> str:
        """The node's name."""
        return self.path[-1]

    @property
    def parent(self) -> str | None:
        """The state round it."""
        return self.path[-2] if len(self.path) > 1 else None


class States(dict[str, State]):
    """A graph's states in document order. Outer ones, which have none, go by name after `first`."""

    def __init__(self, flow: Dataflow, first: Iterable[Any] = ()) -> None:
        super().__init__()
        self._flow, self._graph, self._report = flow, flow.job.graph, flow.job.report
        kinds = {name: kind_of_state(each.type.definition) for name, each in flow.nodes.items()}
        self._kinds = {name: kind for name, kind in kinds.items() if kind}
        self._check_children()
        parents = self._graph.parents
        leading = [name for name in first if isinstance(name, str)]
        for name in leading:
            leading += [parents[name]] if name in parents else []
        self.roots = sorted(name for name in self._kinds if parents.get(name) not in self._kinds)
        self.roots.sort(key=lambda root: root not in leading)
        for root in self.roots:
            self._add((root,))
        self._order = {name: index for index, name in enumerate(self)}
        self._check_ids()

    def holds(self, outer: str | None, inner: str) -> bool:
        """Whether a state lies strictly inside another, or inside the chart."""
        return outer is None or outer in self[inner].path[:-1]

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Some states, each once, in document order."""
        return sorted(set(names), key=self._order.__getitem__)

    def are_orthogonal(self, first: str, second: str) -> bool:
        """Whether two states lie in different regions of one parallel state."""
        pairs = zip(self[first].path, self[second].path, strict=False)
        shared = [a for a, b in pairs if a == b]
        are_apart = first not in shared and second not in shared
        return bool(shared) and are_apart and self[shared[-1]].kind == "parallel"

    def targets(self, written: Sequence[Any], inside: str | None = None) -> list[str]:
        """States that can be entered together. Raises `Problem`."""
        for name in written:
            self._require_state(name)
            if not self.holds(inside, name):
                raise Problem(f"{name!r} is not inside {inside!r}. Choose a state that is.")
        # A history stands for all that is inside its parent.
        whole = [self[n].parent or n if self[n].kind == "history" else n for n in set(written)]
        for first, second in itertools.pairwise(sorted(whole, key=self._order.__getitem__)):
            if not self.are_orthogonal(first, second):
                raise Problem(
                    f"{listing(self.in_order(written))} can't be entered together. Several targets "
                    "must lie in different regions of a parallel state."
                )
        return self.in_order(written)

    def entered(self, inside: str | None, targets: Sequence[str]) -> Iterator[State]:
        """What entering some targets enters. A history stands for whatever it may recall."""
        outer = self[inside] if inside else None
        if outer and not targets:
            targets = outer.initial or outer.children[:1] if outer.kind == "state" else ()
        below: dict[str, list[str]] = {}
        for target in targets:
            child = self[target].path[len(outer.path) if outer else 0]
            below.setdefault(child, []).extend([target] * (target != child))
        if outer and outer.kind == "parallel" and below.keys().isdisjoint(outer.histories):
            below = {child: below.get(child, []) for child in outer.children}
        for child, deeper in below.items():
            yield self[child]
            yield from self.entered(child, deeper)

    def domain(self, source: str, targets: Sequence[str], is_internal: bool) -> str | None:
        """The state that a transition stays inside, or None for the chart."""
        path = self[source].path
        for name in reversed(path if is_internal else path[:-1]):
            if self[name].kind == "state" and all(self.holds(name, each) for each in targets):
                return name
        return None

    def _require_state(self, name: Any) -> None:
        if isinstance(name, str) and name in self:
            return
        if isinstance(name, str) and name in self._graph.nodes and name not in self._flow.nodes:
            raise AlreadyReported  # its type is faulty
        advice = suggestion(str(name), self, f"The states are {listing(self)}.")
        if named := [state.name for state in self.values() if state.id == name]:
            advice = f" That is an `id`: write the node's name, {named[0]!r}."
        elif (node := self._flow.nodes.get(str(name))) and node.type.declaration.is_action:
            advice = " To run an action, wire it to `do` or `entry`."
        raise Problem(f"it leads to {name!r}, which is no state.{advice}")

    def _check_children(self) -> None:
        nodes, kinds = self._flow.nodes, self._kinds
        for child, parent in self._graph.parents.items():
            location = ("nodes", parent, "children")
            if parent in nodes and nodes[parent].type.declaration.is_widget:
                continue  # the screen checks its own tree
            if parent in nodes and parent not in kinds:
                self._report.error(location, "only a state can have children.")
            elif kinds.get(parent) in ("final", "history"):
                self._report.error(location, f"a {kinds[parent]} state has no children.")
            elif child in nodes and child not in kinds:
                message = f"its child {child!r} is not a state. Run an action from `entry`."
                self._report.error(location, message)
            elif (kinds.get(parent), kinds.get(child)) == ("parallel", "final"):
                message = f"a region can't be final. Put {child!r} inside a chart.state."
                self._report.error(location, message)

    def _add(self, path: tuple[str, ...]) -> None:
        name = path[-1]
        bound = self._flow.nodes[name]
        state = self[name] = State(bound, self._kinds[name], path)
        if bound.node.bypass:
            self._report.error(bound.at("bypass"), "a state can't be bypassed. Remove `bypass`.")
        with self._report.catching(bound.node.location):
            state.id = setting_of(bound, "id") or name
            state.deep = state.kind == "history" and setting_of(bound, "deep")
        for child in filter(self._kinds.__contains__, self._graph.children_of(name)):
            (state.histories if self._kinds[child] == "history" else state.children).append(child)
            self._add((*path, child))
        if (state.kind == "history" and not state.parent) or (
            state.histories and not state.children
        ):
            message = "a history belongs among the children of the state that it remembers."
            self._report.error(bound.node.location, message)

    def _check_ids(self) -> None:
        taken = {name: name for name in self}
        for name, state in self.items():
            if (other := taken.setdefault(state.id or name, name)) != name:
                message = f"its id {state.id!r} already stands for {other!r}. Choose another."
                self._report.error(state.bound.at("id"), message)

"""Why a node of a behaviour tree did or didn't run."""

import itertools

from ..actor import NEVER
from ..trace_rows import Branch
from .answers import Answer, tested
from .cases import Case
from .nodes import of_node

_STEPS = ("tried", "ran", "ended", "aborted")


class TreeInquiry:
    """It goes down from the root, to the first branch that kept the walk from the node."""

    def __init__(self, case: Case) -> None:
        self._case = case
        rows = case.graph.ABOUT.values()
        self._branches = {row.node: row for row in rows if isinstance(row, Branch)}
        self._parents = {c: row.node for row in self._branches.values() for c in row.children}
        self._running = set(case.instance.running)

    def answer(self, node: str) -> Answer:
        """The answer."""
        case, path = self._case, [node]
        if node in self._running:
            return Answer("fired", "It is running.")
        while path[-1] in self._parents:
            path.append(self._parents[path[-1]])
        for parent, child in itertools.pairwise(reversed(path)):
            if child not in self._running and (bar := self._bar(self._branches[parent], child)):
                ran = case.latest("ran", node)
                return bar.then(f"It last ran at tick {ran.tick}." if ran else case.stopped)
        if node in self._branches and (place := self._last_in(node)) >= 0:
            return self._outcome_at(place)
        answer, ended = of_node(case, node), case.latest("ended", node)
        is_action = case.latest("tried", node) is None
        return answer.then(f"It ended in {ended.value}.") if ended and is_action else answer

    def _bar(self, parent: Branch, child: str) -> Answer | None:
        case, name = self._case, parent.node
        if parent.kind == "guard" and (tried := case.latest("tried", name)):
            answer = tested(tried)
            return None if answer.fired else answer.after(f"The guard {name!r} kept it out.")
        if (ready := case.instance._ready.get(name, 0) + case.behind) >= NEVER:
            return Answer("inactive", f"{name!r} has had its one success.")
        if ready > case.tick:
            return Answer("timer", f"The cooldown {name!r} has {case.time_to(ready)} left.")
        running = next((each for each in parent.children if each in self._running), None)
        if parent.kind == "random" and running:
            return Answer("chance", f"{name!r} drew {running!r}, which is running.")
        if parent.kind not in ("sequence", "selector"):
            return None
        earlier = parent.children[: parent.children.index(child)]
        if running in earlier:
            return Answer("taken", f"{running!r} comes before it in {name!r}, and is running.")
        place = max(map(self._last_in, earlier), default=-1)
        if running or place <= self._last_in(child):
            return None
        last, stop = self._outcome_at(place), max(earlier, key=self._last_in)
        record = case.records[place]
        if record.kind == "aborted":
            return Answer("taken", f"{stop!r} comes before it in {name!r}. {last.text}", last.tick)
        # A cooldown that turns a walk back leaves no record, and nor does a constant.
        is_leaf = record.node == stop and stop not in self._branches
        has_failed = record.value == "failure" or not last.fired
        has_passed_on = is_leaf and has_failed == (parent.kind == "selector")
        if has_passed_on or case.instance._is_blocked(child):
            return None
        if parent.kind == "selector":
            text = f"{stop!r} comes before it in {name!r}, and succeeded. {last.text}"
            return Answer("taken", text, last.tick, last.values)
        return Answer("guard", f"{name!r} stopped at {stop!r}. {last.text}", last.tick, last.values)

    def _last_in(self, node: str) -> int:
        """The place of the latest step of a walk, at a node or below it."""
        below = [node]
        for each in below:
            below += self._branches[each].children if each in self._branches else ()
        return self._case.last(_STEPS, set(below))

    def _outcome_at(self, place: int) -> Answer:
        record = self._case.records[place]
        if record.kind == "aborted":
            text = f"{record.node!r} was stopped at tick {record.tick}."
            return Answer("inactive", text, record.tick)
        if tried := self._case.latest("tried", record.node):
            return tested(tried)
        if record.kind == "ran":
            return Answer("fired", f"{record.node!r} ran at tick {record.tick}.", record.tick)
        text = f"{record.node!r} ended in {record.value} at tick {record.tick}."
        return Answer("fired", text, record.tick)

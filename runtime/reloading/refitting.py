"""Turns one graph's saved state into what its new build can load."""

from dataclasses import dataclass
from typing import Any

from .. import Activity, Actor, Graph, Nested, Nfa, SnapshotError, Statechart
from ..actor import DONE, STOPPED
from ..graph import _state_of
from ..network import Network
from ..plain_data import from_plain
from .merging import Saved, merged, plain, saved_state
from .rehearsing import follow, instance, rehearse


class _Misfit(Exception):
    """Why a graph can't go on from where it was."""


@dataclass(frozen=True)
class Refit:
    """`before` and `after` are the two builds as they start, and may be spoilt. `new` will load."""

    owner: str
    before: Graph
    after: Graph
    new: Graph
    notes: list[str]

    def of(self, saved: Saved) -> Saved:
        """The state to load. A graph that can't go on starts again, with its variables."""
        variables = self._members("variables", saved)
        state = {**saved, "variables": variables, "nodes": self._members("nodes", saved)}
        if "learned" in state and not _are_trained_alike(self.before, self.after):
            self.notes.append(f"{self.owner} forgot what it had learned: its network has changed.")
            del state["learned"]
        if not isinstance(self.new, Actor):
            return state
        try:
            self._fit_control(state, saved)
            self.new._dormant(self.new.context)._plan_load(state)
        except (_Misfit, SnapshotError) as error:
            if self.new.context._node and saved["outcome"] is not None:
                return {}  # its host isn't running it, and will start it when it wants it
            cause = str(error).removeprefix(f"{self.new.SOURCE}: ")
            self.notes.append(f"{self.owner} ({self.new.SOURCE}) restarted: {cause}.")
            return self._restarted(self.new, variables)
        return state

    def _restarted(self, like: Actor, variables: Saved) -> Saved:
        actor = instance(like, variables)
        actor._start()
        return saved_state(actor, self.owner, self.notes)

    def _members(self, section: str, saved: Saved) -> Saved:
        """The variables, or the memory of nodes. What is left out keeps the new build's start."""
        fitted = {}
        for name, value in saved.get(section, {}).items():
            is_lost = value is None and section == "nodes"
            if not is_lost and (section, name) in _state_of(type(self.new)):
                try:
                    fitted[name] = self._member(section, name, value)
                except _Misfit as cause:
                    what = f"{self.owner}: {section[:-1]} {name!r}"
                    self.notes.append(f"{what} started afresh: {cause}.")
        return fitted

    def _member(self, section: str, name: str, saved: Any) -> Any:
        graphs = self.before, self.after, self.new
        starts = [getattr(each, _state_of(type(each))[section, name][0]) for each in graphs]
        if section == "nodes" and _sort_of(starts[0]) != _sort_of(starts[1]):
            raise _Misfit("its type has changed")
        if isinstance(starts[0], Nested):
            if not saved:
                return saved
            starts = [each.graph._dormant(each.context) for each in starts]
        if isinstance(starts[0], Graph):
            before, after, new = starts
            return Refit(f"{self.owner}/{name}", before, after, new, self.notes).of(saved)
        value = merged(plain(starts[0]), saved, plain(starts[1]), depth=section == "nodes")
        try:
            from_plain(value, _state_of(type(self.new))[section, name][1], "")
        except SnapshotError:
            raise _Misfit("its value no longer fits its type") from None
        return value

    def _fit_control(self, state: Saved, saved: Saved) -> None:
        new = self.new
        if saved["outcome"] == STOPPED and not saved.get("active"):
            return
        if (
            isinstance(new, Nfa)
            and isinstance(old := self.before, Nfa)
            and old.INITIAL != new.INITIAL
        ):
            raise _Misfit("its initial states have changed")
        if not isinstance(new, Statechart):
            self._fit_actions(state, saved)
            return
        is_over = state["outcome"] is not None
        if not is_over or (isinstance(new, Activity) and state["outcome"] == DONE):
            self._fit_chart(state, saved, saved.get("variables", {}))
        elif state["active"]:
            state["active"] = self._configuration(saved["active"])
        if isinstance(new, Activity):
            state["runs"] = [
                each for run in saved["runs"] if (each := self._run(run, state, saved))
            ]
            if is_over and state["running"]:  # a trigger has been added
                state["outcome"] = None

    def _run(self, run: Saved, state: Saved, saved: Saved) -> Saved | None:
        assert isinstance(self.new, Activity)
        fitted = {**run, "variables": state["variables"], "nodes": self._members("nodes", run)}
        try:
            trigger = self.new.TRIGGERS.get(run["trigger"])
            if trigger is None or run["exit"] not in trigger.exits:
                raise _Misfit("its trigger is gone")
            self._fit_chart(fitted, run, saved.get("variables", {}))
        except _Misfit as cause:
            self.notes.append(f"{self.owner}: a run of {run['trigger']!r} ended: {cause}.")
            return None
        del fitted["variables"]
        return fitted

    def _fit_chart(self, state: Saved, saved: Saved, old_variables: Saved) -> None:
        """The states, timers and actions of a chart, or of one run of an activity."""
        assert isinstance(self.before, Statechart) and isinstance(self.after, Statechart)
        if saved["active"] or not isinstance(self.new, Activity):
            state["active"] = self._configuration(saved["active"])
        state["timers"] = dict(saved["timers"])
        self._fit_actions(state, saved)
        is_run = "trigger" in saved
        if state["active"] or not is_run:
            before = rehearse(self.before, old_variables, saved["active"], is_run=is_run)
            after = rehearse(self.after, state["variables"], state["active"], is_run=is_run)
            for action in before.saved["running"].keys() - state["nodes"].keys():
                if action in saved["running"] and action in after.saved.get("nodes", ()):
                    del before.saved["running"][action]  # it has lost its memory, so it starts
            follow(state, before, after)

    def _fit_actions(self, state: Saved, saved: Saved) -> None:
        assert isinstance(self.new, Actor)
        running = {name: at for name, at in saved["running"].items() if name in self.new.TICKS}
        for name in list(running):
            attribute, _ = _state_of(type(self.new)).get(("nodes", name), ("", None))
            if isinstance(getattr(self.new, attribute, None), Nested):
                if not state["nodes"].get(name):
                    del running[name]
                elif type(self.before) is not type(self.new):  # it may have new things to do
                    running[name] = min(running[name], self.new.context.tick + 1)
        state["running"] = running
        state["awaited"] = {
            name: each for name, each in saved["awaited"].items() if name in running
        }

    def _configuration(self, active: list[str]) -> list[str]:
        """The same leaf states, with whatever is round them now."""
        assert isinstance(self.before, Statechart) and isinstance(self.new, Statechart)
        old, new = self.before._outline, self.new._outline
        if not old.is_configuration(active):
            raise _Misfit("it was between two states")
        leaves = [state for state in active if not old.children[state]]
        for leaf in leaves:
            if new.children.get(leaf, True):
                raise _Misfit(f"its state {leaf!r} is gone, or now has states inside it")
        found = sorted(
            {state for leaf in leaves for state in new.path[leaf]}, key=new.order.__getitem__
        )
        if not new.is_configuration(found):
            raise _Misfit("its parallel regions have changed")
        return found


def _are_trained_alike(before: Graph, after: Graph) -> bool:
    if not (isinstance(before, Network) and isinstance(after, Network)):
        return False
    weights = [{n: a.tolist() for n, a in g.WEIGHTS._asdict().items()} for g in (before, after)]
    return before.WIRING == after.WIRING and weights[0] == weights[1]


def _sort_of(node: object) -> str:
    """What a node's memory must still be, to be kept."""
    graph = node.graph if isinstance(node, Nested) else node
    return graph.SOURCE if isinstance(graph, Graph) else type(node).__name__

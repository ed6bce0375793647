"""Turns one graph's saved state into what its new build can load."""

from dataclasses import dataclass
from typing import Any

from .. import Activity, Actor, Graph, Nested, Nfa, SnapshotError, Statechart
from ..actor import DONE, STOPPED
from ..graph import _state_of
from ..plain_data import from_plain
from .edits import Edits
from .merging import Saved, same, saved_state
from .origins import Shape, inner_of
from .rehearsing import follow, imagined, instance, rehearse


class _Misfit(Exception):
    """Why a graph can't go on from where it was."""


@dataclass(frozen=True)
class Refit:
    """`before` and `after` are the two builds as they start, and may be spoilt. `new` will load.

    `before` is None if its build is gone. `was` and `starts` are what they started with.
    """

    owner: str
    edits: Edits
    was: Saved
    starts: Saved
    before: Graph | None
    after: Graph
    new: Graph

    @property
    def notes(self) -> list[str]:
        """All that hasn't fitted so far."""
        return self.edits.notes

    @property
    def _shapes(self) -> tuple[Shape, Shape]:
        return self.edits.old.shapes[self.was["source"]], self.edits.new.shapes[self.new.SOURCE]

    @property
    def _title(self) -> str:
        return f"{self.owner} ({self.new.SOURCE})"

    def of(self, saved: Saved) -> Saved:
        """The state to load. A graph that can't go on starts again, with its variables."""
        variables = self._members("variables", saved)
        state = {**saved, "variables": variables, "nodes": self._members("nodes", saved)}
        self._note_strays(saved.get("variables", {}))
        if "learned" in state and not self._can_keep_learning(state):
            self.notes.append(f"{self._title} forgot what it had learned: its network has changed.")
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
            self.notes.append(f"{self._title} restarted: {cause}.")
            return self._restarted(self.new, variables)
        return state

    def _can_keep_learning(self, state: Saved) -> bool:
        old, new = self._shapes
        try:
            self.new._plan_load({"learned": state["learned"]})
        except SnapshotError:
            return False
        return bool(new.weights) and (old.weights == new.weights or not self.edits.author_wins)

    def _note_strays(self, variables: Saved) -> None:
        was, starts = self.was["variables"], self.starts["variables"]
        gone = (name for name in variables if name not in starts)
        lost = [name for name in gone if not same(variables[name], was.get(name))]
        added = [name for name in starts if name not in variables]
        self.edits.note_strays(self._title, "variable", lost, added)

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
                    what = f"{self._title}: {section[:-1]} {name!r}"
                    self.notes.append(f"{what} started afresh: {cause}.")
        return fitted

    def _member(self, section: str, name: str, saved: Any) -> Any:
        old, new = self._shapes
        if section == "nodes" and old.types.get(name, [None])[0] not in (None, *new.types[name]):
            raise _Misfit("its type has changed")
        graphs = self.before, self.after, self.new
        before, after, own = (_member_of(each, section, name) for each in graphs)
        starts = self.starts[section].get(name, saved)
        was = self.was[section].get(name, starts)
        if isinstance(own, Graph):
            if isinstance(own, Nested) and not saved:
                return saved
            inner = inner_of(before), inner_of(after), inner_of(own)
            return Refit(f"{self.owner}/{name}", self.edits, was, starts, *inner).of(saved)
        value = self.edits.merged(was, saved, starts, depth=section == "nodes")
        try:
            from_plain(value, _state_of(type(self.new))[section, name][1], "")
        except SnapshotError:
            raise _Misfit("its value no longer fits its type") from None
        return value

    def _fit_control(self, state: Saved, saved: Saved) -> None:
        new = self.new
        if saved["outcome"] == STOPPED and not saved.get("active"):
            return
        was, now = self._shapes
        if isinstance(new, Nfa) and was.initial != now.initial and self.edits.author_wins:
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
            self.notes.append(f"{self._title}: a run of {run['trigger']!r} ended: {cause}.")
            return None
        del fitted["variables"]
        return fitted

    def _fit_chart(self, state: Saved, saved: Saved, old_variables: Saved) -> None:
        """The states, timers and actions of a chart, or of one run of an activity."""
        assert isinstance(self.after, Statechart)
        if saved["active"] or not isinstance(self.new, Activity):
            state["active"] = self._configuration(saved["active"])
        old, new = ({name for own in each.held.values() for name in own} for each in self._shapes)
        gone = old - new  # which nothing would ever cancel
        state["timers"] = {name: due for name, due in saved["timers"].items() if name not in gone}
        self._fit_actions(state, saved)
        is_run = "trigger" in saved
        if (state["active"] or not is_run) and self._may_have_gained(state):
            before = None
            if isinstance(self.before, Statechart):
                before = rehearse(self.before, old_variables, saved["active"], is_run=is_run)
            after = rehearse(self.after, state["variables"], state["active"], is_run=is_run)
            triggers = () if is_run else self._shapes[1].held[""]
            before = before or imagined(after, saved, self._known(saved), triggers)
            for action in before.saved["running"].keys() - state["nodes"].keys():
                if action in saved["running"] and action in after.saved.get("nodes", ()):
                    del before.saved["running"][action]  # it has lost its memory, so it starts
            follow(state, before, after)

    def _may_have_gained(self, state: Saved) -> bool:
        """A rehearsal runs entry actions, so a save has none that it can do without."""
        old, new = self._shapes
        if self.before is not None or not old.code:
            return True
        is_same = all(old.held.get(each) == new.held[each] for each in ("", *state["active"]))
        has_triggers = bool(new.held[""]) and "trigger" not in state
        return old.code != new.code and (
            has_triggers or not is_same or not state["running"].keys() <= state["nodes"].keys()
        )

    def _known(self, saved: Saved) -> set[str]:
        """The timers and actions that the old build had, in the states that are active."""
        old, new = self._shapes
        known = {each for state in ("", *saved["active"]) for each in old.held.get(state, ())}
        if not old.code:  # nothing is known of it but which nodes had memory
            return known - set(new.actions).difference(saved.get("nodes", ()), saved["running"])
        placed = {each for held in old.held.values() for each in held}
        return known | set(old.actions).difference(placed) | saved["running"].keys()

    def _fit_actions(self, state: Saved, saved: Saved) -> None:
        assert isinstance(self.new, Actor)
        running = {name: at for name, at in saved["running"].items() if name in self.new.TICKS}
        for name in list(running):
            attribute, _ = _state_of(type(self.new)).get(("nodes", name), ("", None))
            if isinstance(getattr(self.new, attribute, None), Nested):
                if not state["nodes"].get(name):
                    del running[name]
                elif self._is_rebuilt():  # it may have new things to do
                    running[name] = min(running[name], self.new.context.tick + 1)
        state["running"] = running
        state["awaited"] = {
            name: each for name, each in saved["awaited"].items() if name in running
        }

    def _is_rebuilt(self) -> bool:
        if self.before is None:
            return self.edits.old.shapes != self.edits.new.shapes
        return type(self.before) is not type(self.new)

    def _configuration(self, active: list[str]) -> list[str]:
        """The same leaf states, with whatever is round them now."""
        assert isinstance(self.new, Statechart)
        old, new = self._shapes[0].outline(), self.new._outline
        if unknown := [state for state in active if state not in old.order]:
            raise _Misfit(f"its state {unknown[-1]!r} is gone")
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


def _member_of(graph: Graph | None, section: str, name: str) -> Any:
    return graph and getattr(graph, _state_of(type(graph))[section, name][0])

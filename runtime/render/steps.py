"""Finds what a query draws for a sight: by the looks that it selects, and then by its steps."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import WireworkError
from .groups import Group
from .shelf import Shelf
from .sights import Sight
from .state import Objects

Step = Callable[[Sight, Sequence[Group]], Iterable[Group]]
Groups = tuple[Group, ...]
Chosen = tuple[bool, ...]  # which of a view's looks


class NodesStep(NamedTuple):
    """A step, and the node that added it."""

    node: str
    run: Step
    culls: bool


@dataclass(frozen=True, repr=False)
class Stepped(Objects):
    """A query that nodes have added steps to. Nobody types those, so `Objects` has no field."""

    steps: tuple[NodesStep, ...] = ()

    def __repr__(self) -> str:
        plain = Objects(self.tag, self.without, self.effect)
        return f"{plain} through {', '.join(each.node for each in self.steps)}"


def steps_of(objects: Objects) -> tuple[NodesStep, ...]:
    """In the order in which they run."""
    return objects.steps if isinstance(objects, Stepped) else ()


class Selection:
    """The queries of one frame. Each step runs once for each sight and what comes before it.

    Attributes:
        bases: The queries that narrow every other, in turn.
        skipped: The nodes and subgraphs whose steps are switched off.
        nodes: Those that have added a step, or would have.
    """

    def __init__(self, shelf: Shelf) -> None:
        self.bases: list[Objects] = []
        self.skipped: Collection[str] = ()
        self.nodes: dict[str, None] = {}
        self._shelf = shelf
        self._chosen: dict[Hashable, Chosen] = {}
        self._parts: dict[tuple[Group, Chosen], Group] = {}
        self._results: dict[Hashable, Groups] = {}

    def with_step(self, objects: Objects, step: NodesStep) -> Objects:
        """A query with one more step, unless that is switched off."""
        self.nodes[step.node] = None
        if any(f"{step.node}/".startswith(f"{each}/") for each in self.skipped):
            return objects
        return Stepped(objects.tag, objects.without, objects.effect, (*steps_of(objects), step))

    def chosen(self, objects: Objects, hidden: tuple[str, ...] = ()) -> Chosen:
        """Which of the view's looks a query selects, less those with some tags."""
        if (key := (objects.tag, objects.without, objects.effect, hidden)) not in self._chosen:
            self._chosen[key] = tuple(
                (not objects.tag or objects.tag in look.tags)
                and (not objects.effect or objects.effect in look.effects)
                and objects.without not in look.tags
                and not any(tag in look.tags for tag in hidden)
                for look in self._shelf.view.looks
            )
        return self._chosen[key]

    def selected(self, objects: Objects) -> Groups:
        """By their looks alone, wherever they are."""
        groups = self._shelf.groups
        for each in (*self.bases, objects):
            groups = self._with_looks(groups, self.chosen(each))
        return groups

    def groups(self, objects: Objects, sight: Sight, hidden: tuple[str, ...] = ()) -> Groups:
        """The frame's steps come first, so that all queries share their work."""
        if not any(chosen := self.chosen(objects, hidden)):
            return ()
        groups, done = self._shelf.groups, set[str]()
        for query, looks in [
            *((each, self.chosen(each)) for each in self.bases),
            (objects, chosen),
        ]:
            steps = [each for each in steps_of(query) if each.node not in done]
            groups = self._run(steps, sight, self._with_looks(groups, looks))
            done.update(each.node for each in steps)  # a pass may be wired to the same nodes
        return groups

    def _with_looks(self, groups: Groups, chosen: Chosen) -> Groups:
        if all(chosen):
            return groups
        if (key := (groups, chosen)) not in self._results:
            parts = (self._part(each, chosen) for each in groups if any(chosen))
            self._results[key] = tuple(each for each in parts if len(each))
        return self._results[key]

    def _part(self, group: Group, chosen: Chosen) -> Group:
        if (group, chosen) not in self._parts:
            kinds = {chosen[each] for each in self._shelf.looks_of(group.path)}
            if len(kinds) > 1:
                part = group.only(np.array(chosen)[group.looks])
            else:
                part = group if True in kinds else group.only(np.empty(0, np.intp))
            self._parts[group, chosen] = part
        return self._parts[group, chosen]

    def _run(self, steps: Iterable[NodesStep], sight: Sight, groups: Groups) -> Groups:
        for step in steps:
            if groups and (sight.is_bounded or not step.culls):
                if (key := (step.node, id(step), sight._same, groups)) not in self._results:
                    self._results[key] = self._charged(step, sight, groups)
                    self._shelf.notes[id(step)] = step  # so that no other takes its id
                groups = self._results[key]
        return groups

    def _charged(self, step: NodesStep, sight: Sight, groups: Groups) -> Groups:
        ledger = self._shelf.device.ledger
        caller = ledger.node
        ledger.turn_to(step.node)
        given = step.run(sight._for(step.node), groups)
        found = tuple(given) if isinstance(given, Iterable) else (given,)
        if not all(isinstance(each, Group) for each in found) or isinstance(given, Group):
            raise WireworkError(f"node {step.node!r}: its step must give a list of `Group`s")
        if found != groups or step.node in self._shelf.notes.get(("tests", sight._same), ()):
            self._shelf.watch.steps.add(step.node)
        ledger.turn_to(caller)
        return tuple(each for each in found if len(each))

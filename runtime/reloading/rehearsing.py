"""Finds the timers and actions that an edit has added to, changed in or taken from active states.

The old and the new build each enter those states, in a game that is thrown away.
"""

import contextlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .. import Actor, Statechart
from ..actor import STOPPED
from ..events import PRIVATE
from .merging import Saved, same, saved_state


class Rehearsal(NamedTuple):
    """What a graph would have running, had it just started and come to some states."""

    saved: Saved
    is_whole: bool  # no action raised an error


def instance(like: Actor, variables: Saved) -> Actor:
    """Another instance in the same place, with some variables, that is about to start."""
    actor = like._dormant(like.context)
    for change in actor._plan_load(actor_with(variables)):
        change()
    actor._outcome = None
    return actor


def actor_with(variables: Saved) -> Saved:
    """The state of a graph that is doing nothing."""
    return {"variables": variables, "active": [], "outcome": STOPPED}


def rehearse(
    like: Statechart, variables: Saved, active: Sequence[str], *, is_run: bool
) -> Rehearsal:
    """A run of an activity has states, but no triggers."""
    actor, is_whole = instance(like, variables), False
    assert isinstance(actor, Statechart)
    actor._busy = True  # so that nothing follows from what it sends to itself
    # An entry action needn't work a second time. If it never works, the next visit will say so.
    with contextlib.suppress(Exception):
        if not is_run:
            actor._begin()
            actor._leave(None)
        _load_variables(actor, variables)
        for state in active:
            actor.STATES[state].enter(actor)
        is_whole = True
    actor._busy = False
    saved = saved_state(actor, "", [])
    _load_variables(actor, variables)  # the shared ones are compared again for the next graph
    return Rehearsal(saved, is_whole)


def _load_variables(actor: Actor, variables: Saved) -> None:
    for change in super(Actor, actor)._plan_load({"variables": variables}):
        change()


def imagined(
    after: Rehearsal, saved: Saved, known: Collection[str], triggers: Collection[str]
) -> Rehearsal:
    """For a build that is gone: whichever timers and actions it had, it started as the new does.

    A trigger is the exception, since the saved state shows which events it was waiting for.
    """
    new = after.saved
    old = new | {
        key: {name: each for name, each in new[key].items() if name in known}
        for key in ("timers", "running")
    }
    old["awaited"] = new["awaited"] | {
        name: events
        for name, events in saved["awaited"].items()
        if name in triggers and name in new["awaited"]
        if not any(each.startswith(PRIVATE) for each in events)
    }
    return Rehearsal(old, is_whole=True)


def follow(state: Saved, before: Rehearsal, after: Rehearsal) -> None:
    """Starts, moves and stops timers and actions in a saved state, as the edit has them."""
    old, new = before.saved, after.saved
    timers, running, awaited = state["timers"], state["running"], state["awaited"]
    if after.is_whole:
        for timer in old["timers"].keys() - new["timers"].keys():
            timers.pop(timer, None)
        for action in old["running"].keys() - new["running"].keys():
            running.pop(action, None)
            awaited.pop(action, None)
    for timer, due in new["timers"].items():
        if timer in timers:
            timers[timer] += due - old["timers"].get(timer, due)
        elif timer not in old["timers"]:  # or else it has been spent
            timers[timer] = due
    for action, wake in new["running"].items():
        if action not in old["running"] or (action in running and _differ(action, old, new)):
            running[action] = wake
            awaited.pop(action, None)
            if action in new["awaited"]:
                awaited[action] = new["awaited"][action]
            if (node := new.get("nodes", {}).get(action)) is not None:
                state["nodes"][action] = node


def _differ(action: str, old: Saved, new: Saved) -> bool:
    """Whether an action starts differently. A field that its class has gained doesn't count."""
    first, second = (each.get("nodes", {}).get(action) or {} for each in (old, new))
    if "running" in first and "outcome" in first:
        return False  # it is a whole graph, which follows its own edits
    return any(old[key].get(action) != new[key].get(action) for key in ("running", "awaited")) or (
        not all(same(first[key], second[key]) for key in first.keys() & second.keys())
    )

"""Refuses an action that a loop waits for, if something else can have it running meanwhile.

A loop, a sequence or a join goes on when no action of its body is running, whoever started it,
and a race that it loses cancels them all. That can only go wrong where the flow forks, with one
arm leading to the loop and another into its body.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...nodes.node_types import DONE
from .actions import Actions

_FIRE_ONCE = ("on.start", "on.at", "on.after")


class Fork(NamedTuple):
    """Wires that run side by side. One that can run beside itself is listed twice."""

    arms: list[str]
    is_race: bool = False


def fork_of_triggers(actions: Actions) -> Fork:
    """In a statechart they share their actions, and one can fire while its last are running."""
    again = [name for name in actions.triggers if actions[name].bound.type.name not in _FIRE_ONCE]
    return Fork(actions.triggers + again)


def shared_steps(
    actions: Actions, live: list[str], uses: Counter[str], outer: Iterable[Fork]
) -> Iterator[tuple[str, str]]:
    """Each such action, and its loop. `outer` has the forks that are not actions' exits."""
    forks = [*outer]
    for action in map(actions.__getitem__, live):
        forks += [Fork(arms, action.is_race) for arms in action.exits.values() if len(arms) > 1]
    forks_to: dict[str, list[int]] = {}
    for index, fork in enumerate(forks):
        for arm in fork.arms:
            forks_to.setdefault(arm, []).append(index)
    sources: dict[str, list[str]] = {}
    for name in actions.reachable(forks_to):
        for target in actions[name].targets:
            sources.setdefault(target, []).append(name)
    for loop in filter(actions.bodies.__contains__, live):
        if waits := _open_to_others(actions, loop, uses):
            leading = _leading_to(loop, sources)
            near = [forks[i] for i in sorted({i for n in leading for i in forks_to.get(n, ())})]
            beside = [arm for fork in near for arm in _beside(actions, fork, loop, leading)]
            if shared := _first_of(actions, waits, beside, loop):
                yield shared, loop


def _open_to_others(actions: Actions, loop: str, uses: Counter[str]) -> set[str]:
    """The actions of a body that take time, and that some wire from outside it leads to."""
    first = actions[loop].body_targets
    inside = actions.reachable(first)
    own = Counter(first + [target for name in inside for target in actions[name].targets])
    opened = actions.reachable(name for name in inside if uses[name] > own[name])
    return {name for name in opened if actions[name].takes_time}


def _leading_to(name: str, sources: dict[str, list[str]]) -> set[str]:
    found, pending = set[str](), [name]
    while pending:
        if (each := pending.pop()) not in found:
            found.add(each)
            pending += sources.get(each, ())
    return found


def _beside(actions: Actions, fork: Fork, loop: str, leading: set[str]) -> list[str]:
    """What a fork may be running while a loop that it leads to is."""
    if fork.is_race:  # what follows a racer's end runs only once its rivals are cancelled
        racers = [arm for arm in fork.arms if arm in actions.bodies]
        own = [arm for arm in racers if arm == loop or loop in actions.bodies[arm]]
        rivals = [arm for arm in racers if own and own != [arm]]
        return [target for arm in rivals for target in actions[arm].body_targets]
    own = [arm for arm in fork.arms if arm in leading]
    return [arm for arm in fork.arms if own != [arm]]


def _first_of(actions: Actions, wanted: set[str], starts: list[str], loop: str) -> str | None:
    """One of some actions that wires lead to, other than through the loop, or one round it."""
    seen, pending = set[str](), starts[::-1]
    while pending:
        if (name := pending.pop()) in wanted:
            return name
        if name in actions and name not in seen:
            seen.add(name)
            # Neither starts again, or takes another step, while the loop is running.
            is_held = name == loop or loop in actions.bodies.get(name, ())
            pending += actions[name].exits.get(DONE, []) if is_held else actions[name].targets
    return None

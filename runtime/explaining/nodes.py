"""Why a trigger, a branch, a state or any other node did or didn't do its part."""

from typing import Any

from ..actor import NEVER
from ..trace_rows import Trigger
from .answers import Answer, shown, tested
from .cases import Case
from .hearing import event_of, last_heard, unheard


def of_trigger(case: Case, row: Trigger) -> Answer:
    """It tells of the latest of firing, hearing its event and testing its condition."""
    node = row.node
    place = case.last(["ran", "outranked", "tried"], [node])
    heard = last_heard(case, row.on)
    if heard > place:
        record = case.records[heard]
        text = f"At tick {record.tick} it heard {event_of(record).name!r}, and let it pass."
        return Answer("guard", text, record.tick)
    if place >= 0:
        return _last_of_trigger(case, node, case.records[place].kind)
    if case.stopped or node not in case.running:
        return Answer("inactive", case.stopped or "It fires only once, and that was earlier.")
    if row.on:
        return unheard(case, row.on)
    if case.tick + 1 < (due := case.running[node]) < NEVER:
        return Answer("timer", f"It next looks in {case.time_to(due)}.")
    return Answer("asleep", "It is waiting, and what it waits for didn't happen in these ticks.")


def _last_of_trigger(case: Case, node: str, kind: Any) -> Answer:
    record, fired = case.latest(kind, node), case.latest("ran", node)
    assert record
    if kind == "outranked":
        text = f"It fired at tick {record.tick}, but its last run was still going"
        return Answer("taken", f'{text}, and `again` is "ignore".', record.tick)
    if kind == "ran":
        return Answer("fired", f"It fired at tick {record.tick}.", record.tick)
    answer = tested(record)
    if not answer.fired:
        return answer.then(f"It last fired at tick {fired.tick}." if fired else "")
    if fired:
        return Answer("fired", f"It fired at tick {fired.tick}.", fired.tick, answer.values)
    text = f"{answer.text} It fires only as that changes."
    return Answer("asleep", text, answer.tick, answer.values)


def of_exit(case: Case, action: str, exit: str) -> Answer:
    """`exit` is one of the action's own, or a state that one leads to."""
    start = case.last(["ran"], [action])
    since = [each for each in case.records[start + 1 :] if each.node == action]
    for each in reversed(since):
        if each.kind in ("took", "fired") and each.value == exit:
            return Answer("fired", f"It was taken at tick {each.tick}.", each.tick)
    if took := next((each for each in reversed(since) if each.kind == "took"), None):
        answer = Answer(
            "taken", f"{action!r} left by {took.value!r} at tick {took.tick}.", took.tick
        )
        if tried := case.latest("tried", action):
            test = tested(tried)
            return Answer(
                "guard", f"{test.text} So it left by {took.value!r}.", took.tick, test.values
            )
        return answer
    if action in case.running:
        tried = case.latest("tried", action)
        answer = Answer("asleep", f"{action!r} is still running.")
        return answer.then(tested(tried).text if tried else "")
    if start >= 0:
        return Answer("inactive", f"{action!r} was stopped before its end.")
    return Answer("inactive", f"{action!r} didn't run in these ticks.").then(case.stopped)


def of_node(case: Case, node: str) -> Answer:
    """What it last did."""
    if tried := case.latest("tried", node):
        return tested(tried)
    if node in case.active:
        entered = case.latest("entered", node)
        since = f", since tick {entered.tick}" if entered else ""
        return Answer("fired", f"It is active{since}.", entered.tick if entered else None)
    if left := case.latest("exited", node):
        return Answer("inactive", f"It was left at tick {left.tick}.", left.tick)
    if ran := case.latest("ran", node):
        going = " It is still running." * (node in case.running)
        return Answer("fired", f"It ran at tick {ran.tick}.{going}", ran.tick)
    if node in case.running:
        return Answer("fired", "It is running.")
    if gave := case.latest("value", node):
        text = shown(gave.value)
        return Answer("fired", f"It gave {text} at tick {gave.tick}.", gave.tick, {node: text})
    return Answer("inactive", "Nothing led to it in these ticks.").then(case.stopped)

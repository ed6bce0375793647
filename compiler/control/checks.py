"""Warns of what a sound chart probably doesn't mean: states never entered, and the like."""

from collections.abc import Iterator, Sequence

import networkx as nx

from ...graphs.diagnostics import listing
from ...nodes.port_types import FLOAT
from ...runtime.events import descriptors
from ..expressions.form import Const, reads
from .chart import Chart
from .runaways import Runaways
from .runs import Loose, across_runs
from .states import State, States
from .transitions import Transition

_Earlier = dict[tuple[str | None, str], Transition]  # by descriptor, and by the text of the guard


def warn(chart: Chart, initial: Sequence[str] = (), loose: Loose = ()) -> None:
    """Of a chart with errors it says only what those can't be the cause of."""
    report = chart.flow.job.report
    runaways = () if report.failed else Runaways(chart)
    endless = dict(_endless(chart))
    looping = {each.source for each in endless}  # there, the loop is the one thing to mend
    shadowed = (found for found in _shadowed(chart.states) if found[0].source not in looping)
    for transition, message in (*endless.items(), *runaways, *shadowed):
        number = f"transition {transition.index + 1}: " if transition.index is not None else ""
        report.warning(transition.location, number + message)
    if report.failed:
        return
    for name in sorted(chart.actions.keys() - set(chart.live)):
        report.warning(("nodes", name), "no control wire leads to it, so it never runs.")
    for name in _unreachable(chart, initial):
        message = "nothing leads to it, so it is never entered. Add a transition, or remove it."
        report.warning(("nodes", name), message)
    for location, message in across_runs(chart, loose) if chart.has_runs else ():
        report.warning(location, message)


def _unreachable(chart: Chart, initial: Sequence[str]) -> list[str]:
    states, reached = chart.states, set[str]()
    pending = [(None, initial), *((each.domain, each.targets) for each in chart.exits)]
    tried = set()
    while pending:
        inside, targets = pending.pop()
        if (inside, *targets) in tried:
            continue
        tried.add((inside, *targets))
        for state in states.entered(inside, targets):
            if state.name not in reached:
                reached.add(state.name)
                moves = (each for each in state.transitions if each.can_fire and each.targets)
                pending += [(each.domain, each.targets) for each in moves]
                if state.kind == "history" and state.parent:
                    parent = states[state.parent]
                    pending += [(parent.name, state.initial)]
                    if not state.initial and state.name in parent.initial:
                        pending += [(parent.name, parent.children[:1])]
    missed = [state for state in states.values() if state.name not in reached]
    return [state.name for state in missed if state.parent is None or state.parent in reached]


def _is_certain(transition: Transition) -> bool:
    """Whether it fires whenever it is asked, given its event."""
    after = transition.after
    waits = after and not (isinstance(after, Const) and after.value == 0)
    unsure = transition.test or transition.weight or transition.reached or waits
    return transition.can_fire and not unsure


def _endless(chart: Chart) -> Iterator[tuple[Transition, str]]:
    """Transitions that need nothing, and lead round to each other."""
    states, moves = chart.states, nx.DiGraph()
    taken: dict[str, Transition] = {}
    ways_out: dict[str, list[Transition]] = {}
    for name, state in states.items():
        if state.children:
            continue
        chain = (t for outer in reversed(state.path) for t in states[outer].transitions)
        for each in (t for t in chain if not t.events and t.can_fire):
            if _is_certain(each) and each.targets:
                taken[name] = each
                inside = states.entered(each.domain, each.targets)
                moves.add_edges_from((name, s.name) for s in inside if not s.children)
                break
            ways_out.setdefault(name, []).append(each)
    for knot in nx.strongly_connected_components(moves):
        loop = states.in_order(knot)
        if len(loop) == 1 and not moves.has_edge(loop[0], loop[0]):
            continue
        steps = list(dict.fromkeys(taken[name] for name in loop))
        if not _may_end(chart, loop, steps, [t for name in loop for t in ways_out.get(name, ())]):
            advice = "Give one of them an event, a guard or an `after`."
            message = f"it goes round {listing(loop)} for ever, with no trigger. {advice}"
            yield from ((each, message) for each in steps)


def _may_end(
    chart: Chart, loop: list[str], steps: list[Transition], ways_out: list[Transition]
) -> bool:
    """Whether an earlier transition that fails on one pass could fire on a later one."""
    visited = {name for leaf in loop for name in chart.states[leaf].path}
    acts = any(each.actions for each in steps) or any(
        chart.states[name].entry or chart.states[name].exit for name in visited
    )
    for each in ways_out:
        scopes = {read.scope for read in reads(each.test)} if each.test else set()
        if not each.after and (acts or each.weight or scopes & {"node", "state"}):
            return True
    return False


def _shadowed(states: States) -> Iterator[tuple[Transition, str]]:
    always: dict[str, set[str]] = {}  # the descriptors that each state never passes on
    for state in reversed(states.values()):
        inner = [always[child] for child in state.children]
        taken = {e for each in inner for e in each if all(descriptors(e) & o for o in inner)}
        yield from _shadowed_in(state, taken)
        own = (event for each in state.transitions if _is_certain(each) for event in each.events)
        always[state.name] = {*taken, *own}


def _shadowed_in(state: State, taken_inside: set[str]) -> Iterator[tuple[Transition, str]]:
    first: _Earlier = {}
    timed = [each for each in state.transitions if _time_of(each) is not None and not each.test]
    timed = [each for each in timed if each.index is not None]
    leaving = [each for each in timed if each.targets and each.domain != state.name]
    soonest = min(leaving, key=lambda each: _time_of(each) or 0, default=None)
    stay = (soonest and _time_of(soonest)) or 0  # the longest that the state is ever active
    for each in (t for t in state.transitions if t.index is not None and t.can_fire):
        rivals = [_rival(first, event, each) for event in each.events or [None]]
        is_late = stay == 0 if each.events else (_time_of(each) or 0) > stay
        if soonest and is_late:
            rivals = [soonest]
        if rival := all(rivals) and rivals[0]:
            number = (rival.index or 0) + 1
            yield (
                each,
                f"it never fires, as transition {number} always does first. Tell them apart.",
            )
        elif each.events and all(descriptors(event) & taken_inside for event in each.events):
            yield each, "it never fires, as every state inside takes its event first."
        if not (each.weight or each.poll or each.after) and _is_repeatable(each):
            for event in each.events or [None]:
                first.setdefault((event, repr(each.test)), each)


def _rival(first: _Earlier, event: str | None, later: Transition) -> Transition | None:
    """An earlier transition that takes an event whenever a later one would."""
    names = sorted(descriptors(event)) if event else [None]
    keys = [(name, guard) for name in names for guard in (repr(None), repr(later.test))]
    return next((first[key] for key in [(None, repr(None)), *keys] if key in first), None)


def _time_of(transition: Transition) -> float | None:
    """When one fires that waits for nothing else."""
    is_plain = not (transition.events or transition.weight) and transition.can_fire
    after = transition.after or Const(FLOAT, 0.0)
    return after.value if is_plain and isinstance(after, Const) else None


def _is_repeatable(transition: Transition) -> bool:
    """Whether its guard gives the same answer twice, as one that draws a number needn't."""
    return not transition.test or all(read.scope != "node" for read in reads(transition.test))

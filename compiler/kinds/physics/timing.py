"""Works out when each probe is sampled, and cuts a tick's sampling into passes.

A probe with `every` or `on` keeps its own times. One without follows the probes that feed it, if
any of those has times. Failing that it is sampled when the probes that it feeds are, unless it
sends or is wanted by a field or an output. All others are sampled in every tick.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ....graphs.diagnostics import listing
from ...dataflow.sorting import sort
from ...expressions.form import Expr
from .flow import PhysicsFlow, values_of


class _When(NamedTuple):
    due: frozenset[str] | None = None  # whenever one of these is, or with None in every tick
    stream: str = ""  # and then once for each of this probe's readings


@dataclass
class Pass:
    """Some probes that are sampled together, in order."""

    due: list[str]  # it runs when one of these is due, or with none in every tick
    stream: str = ""  # the others run once for each of this probe's readings
    probes: list[str] = field(default_factory=list)


def plan_passes(flow: PhysicsFlow, outputs: Mapping[str, Expr]) -> list[Pass]:
    """Leaves out the probes that are bypassed, and those that only follow such."""
    feeds = {
        name: set() if each.bound.node.bypass else flow.behind([flow.steps[name, None].value])[1]
        for name, each in flow.probes.items()
    }
    times = _led(flow, feeds)
    times |= _pulled(flow, feeds, times, outputs)
    live = {name: times[name] for name in flow.probes if times[name].due != frozenset()}
    unit = {name: when.stream or name for name, when in live.items()}
    edges = {(unit[a], unit[b]) for b in live for a in feeds[b] if a in live and unit[a] != unit[b]}
    due = {name: sorted(when.due or ()) for name, when in live.items()}
    order, _ = sort(set(unit.values()), edges, edges, key=lambda name: (due[name], name))
    passes: list[Pass] = []
    for name in order:
        if flow.probes[name].is_stream:
            passes.append(Pass(due[name], name, [n for n in live if unit[n] == name != n]))
        elif passes and not passes[-1].stream and passes[-1].due == due[name]:
            passes[-1].probes.append(name)
        else:
            passes.append(Pass(due[name], probes=[name]))
    return passes


def _led(flow: PhysicsFlow, feeds: Mapping[str, set[str]]) -> dict[str, _When]:
    """The probes that have times of their own, and those that follow them."""
    times: dict[str, _When] = {}
    for name, probe in flow.probes.items():
        leaders = [times[each] for each in sorted(feeds[name]) if each in times]
        if probe.bound.node.bypass:
            times[name] = _When(frozenset())
        elif probe.sampling or probe.is_stream:
            due = frozenset([name]) if probe.sampling else None
            times[name] = _When(due, name if probe.is_stream else "")
        elif streams := sorted({each.stream for each in leaders} - {""}):
            times[name] = times[streams[0]]
            if len(streams) > 1:
                flow.job.report.error(
                    probe.bound.node.location,
                    f"it would run once for each reading of both {listing(streams)}. "
                    "Give each of them a node of its own.",
                )
        elif leaders:
            times[name] = _When(_either(leaders))
    return times


def _pulled(
    flow: PhysicsFlow,
    feeds: Mapping[str, set[str]],
    led: Mapping[str, _When],
    outputs: Mapping[str, Expr],
) -> dict[str, _When]:
    """The other probes."""
    _, always_wanted = flow.behind([*outputs.values(), *values_of(flow.fields.values())])
    wishes: dict[str, list[_When]] = {name: [] for name in flow.probes}
    times: dict[str, _When] = {}
    for name, probe in reversed(flow.probes.items()):
        if name not in led:
            is_free = wishes[name] and not probe.sends and name not in always_wanted
            times[name] = _When(_either(wishes[name]) if is_free else None)
        own = _When() if probe.gathers else led.get(name) or times[name]
        for feeder in feeds[name]:
            wishes[feeder].append(own)
    return times


def _either(times: list[_When]) -> frozenset[str] | None:
    sets = [each.due for each in times if each.due is not None]
    return frozenset[str]().union(*sets) if len(sets) == len(times) else None

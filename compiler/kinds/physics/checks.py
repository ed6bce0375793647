"""The faults of a physics graph that only show once all its nodes are sound."""

from collections.abc import Mapping

from ....graphs.diagnostics import listing
from ....nodes.library import probe_events, probe_senses
from ...dataflow.events import name_fault
from ...expressions.form import Const, Expr
from ...expressions.literals import zero
from .flow import PhysicsFlow, ProbeNode
from .timing import Pass

_LOOKERS = (probe_senses.LineOfSight, probe_senses.ViewCone)
_ONE_PHASE = ("enter", "stay", "leave")


def check(flow: PhysicsFlow, passes: list[Pass], outputs: Mapping[str, Expr]) -> None:
    """Reports to the flow's job."""
    report = flow.job.report
    for name, value in outputs.items():
        with report.catching(("outputs", name), f"output {name!r}: "):
            zero(value.type)
    for probe in flow.probes.values():
        with report.catching(probe.bound.node.location):
            for port in probe.bound.type.outputs.values():
                zero(port.type)
        _check_events(flow, probe)
        _check_subject(flow, probe)
    for each in (each for each in passes if not each.due and not each.stream):
        for name in each.probes:
            _check_flood(flow, flow.probes[name])
    for each in (each for each in passes if each.stream):
        for name in each.probes:
            _check_stuck(flow, flow.probes[name], flow.probes[each.stream])
    _check_gravities(flow)


def _check_events(flow: PhysicsFlow, probe: ProbeNode) -> None:
    bound, report, fields = probe.bound, flow.job.report, {}
    for key in probe.events:
        if isinstance(event := bound.keys[key], str):
            if fault := name_fault(event):
                report.error(bound.at(key), fault)
            for name, each in flow.events.fields_of(event.strip()).items():
                if fields.setdefault(name, each.port.type) != each.port.type:
                    message = f"its events share a payload, but give {name!r} different types."
                    report.error(bound.at(key), f"{message} Rename one of the fields.")


def _check_subject(flow: PhysicsFlow, probe: ProbeNode) -> None:
    bound, warn = probe.bound, flow.job.report.warning
    definition, keys = bound.type.definition, bound.keys
    if definition in _LOOKERS and not (keys.get("target") or keys.get("tag")):
        warn(bound.node.location, "it looks for nothing. Give it a `target` or a `tag`.")
    is_measure = definition.__module__ == probe_senses.subjects.__module__
    key = "target" if definition in _LOOKERS else "object" if is_measure else ""
    if keys.get(key) and isinstance(keys.get("tag"), str) and keys["tag"]:
        warn(bound.at(key), f"with a `tag`, its `{key}` is ignored. Remove one of them.")


def _check_flood(flow: PhysicsFlow, probe: ProbeNode) -> None:
    if probe.bound.type.definition is probe_events.send and "when" not in probe.bound.keys:
        flow.job.report.warning(
            probe.bound.node.location,
            "it sends in every tick. Wire `when`, or give it `every` or `on`. "
            "If that is meant, write `when = true`.",
        )


def _check_stuck(flow: PhysicsFlow, probe: ProbeNode, stream: ProbeNode) -> None:
    is_switch = probe.bound.type.definition in (probe_events.When, probe_events.Threshold)
    is_stock = stream.bound.type.definition in (probe_senses.Contact, probe_senses.Overlap)
    if is_switch and is_stock and stream.bound.keys.get("phase", "enter") in _ONE_PHASE:
        name = stream.bound.name
        flow.job.report.warning(
            probe.bound.node.location,
            f"it runs only when {name!r} tells of something, so it stays on in between. For an "
            f'event each time, use probe.send with `when`. Or give {name!r} `phase = "any"`.',
        )


def _check_gravities(flow: PhysicsFlow) -> None:
    always = [
        name
        for name, each in flow.fields.items()
        if each.is_gravity and each.is_everywhere
        if not (switch := each.limits.get("enabled"))
        or (isinstance(switch, Const) and switch.value)
    ]
    for name in always[:-1]:
        flow.job.report.warning(
            ("nodes", name),
            f"{listing(always)} each replace all gravity, and only {always[-1]!r} counts. "
            "Limit one by `tag` or `within`, or add a pull with field.expression.",
        )

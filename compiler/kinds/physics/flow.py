"""Checks a physics graph's nodes. Fields and probes are set apart from the data that feeds them."""

import dataclasses
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from ....graphs.diagnostics import suggestion
from ....nodes.library import field as field_types
from ....nodes.port_types import BOOL, COLOR, FLOAT, INT, QUAT, VEC2, VEC3, type_of
from ....nodes.probing import LIMITS, SAMPLING, is_field, is_probe, reading_of
from ....runtime.events import descriptor
from ....runtime.physics.graph import Sampling
from ....runtime.physics.graph_nodes import Body
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound, setting_of
from ...dataflow.forces import parse_force
from ...dataflow.inference import Checker
from ...expressions.conversions import convert
from ...expressions.form import Const, Expr, Invoke, Key, Read, reads
from ...expressions.literals import constant_of
from ...expressions.operators import arithmetic
from ...report import Problem, Report
from ...units import Job
from .. import Kind

# What a kernel takes as an argument, and can therefore change without new machine code.
KERNEL_TYPES = (BOOL, INT, FLOAT, VEC2, VEC3, QUAT, COLOR)
# In a field's formula, `Read(type, "memory", BODY, part)` is a part of the body, and
# `Read(type, "memory", node, port)` one of the field's ports. No node's name has a slash.
BODY = "/body"


@dataclass(frozen=True)
class Field:
    """One field node."""

    bound: Bound
    limits: dict[str, Expr]  # those of `enabled`, `tag` and `within` that it was given
    ports: dict[str, Expr]  # its kernel's arguments
    fixed: dict[str, Expr]  # the other ports, which are written into the kernel
    formula: Expr | None  # the force, for a `field.expression`

    @property
    def is_gravity(self) -> bool:
        """Whether it replaces gravity, in place of adding a force."""
        return self.bound.type.definition is field_types.gravity

    @property
    def is_everywhere(self) -> bool:
        """Whether it reaches all things alike, when it is on."""
        return self.limits.keys() <= {"enabled"}


@dataclass(frozen=True)
class ProbeNode:
    """One probe. Its call is among the flow's steps."""

    bound: Bound
    sampling: Sampling | None  # if it has times of its own
    is_stream: bool  # a sample gives any number of readings

    @property
    def gathers(self) -> bool:
        """Whether it is called in every tick, and its readings wait until it is due."""
        return self.is_stream and getattr(self.bound.type.definition, "EVERY_TICK", False)

    @property
    def sends(self) -> bool:
        """Whether it has been given an event to send."""
        return bool(self.events)

    @property
    def events(self) -> list[str]:
        """Those of its keys that name an event to send."""
        ports = self.bound.type.inputs.values()
        return [
            p.name for p in ports if p.refers == "event" and p.name != "on" if self._has(p.name)
        ]

    def _has(self, key: str) -> bool:
        return bool(self.bound.keys.get(key))


class PhysicsFlow(Dataflow):
    """`fields` leaves out those that are bypassed. `probes` has them, with a reading of zeros."""

    def __init__(self, job: Job, kind: Kind) -> None:
        self.fields: dict[str, Field] = {}
        self.probes: dict[str, ProbeNode] = {}
        super().__init__(job, kind)
        self.fields = dict(sorted(self.fields.items()))
        self.probes = dict(sorted(self.probes.items(), key=lambda each: self._rank[each[0]]))

    def behind(self, values: Iterable[Expr]) -> tuple[list[Step], set[str]]:
        """The steps of data nodes that some values need, and the probes that those read."""
        steps: dict[Key, Step] = {}
        probes, pending = set[str](), list(values)
        while pending:
            for read in (each for each in reads(pending.pop()) if each.scope == "node"):
                if read.name in self.probes:
                    probes.add(read.name)
                elif (key := (read.name, read.port)) not in steps:
                    step = steps[key] = self.steps[key]
                    pending += [step.value, step.update] if step.update else [step.value]
        return self.in_order(steps.values()), probes

    def in_order(self, steps: Iterable[Step]) -> list[Step]:
        """Some steps, each after those that it reads."""
        return sorted(steps, key=lambda step: (self._rank[step.key[0]], step.key[1] or ""))

    def _check(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        if is_field(bound.type):
            if not bound.node.bypass:
                self.fields[bound.name] = self._field(bound, report)
            return {}
        return self._probe(bound, report) if is_probe(bound.type) else super()._check(bound, report)

    def _probe(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        if isinstance(event := bound.keys.get("on"), str):
            bound.keys["on"] = [event]
        self._check_payload_names(bound)
        live = dataclasses.replace(bound, node=dataclasses.replace(bound.node, bypass=False))
        outputs = super()._check(live, report)
        call, times = self.steps[bound.name, None].value, [port.name for port in SAMPLING]
        assert isinstance(call, Invoke)
        own = {
            port: v for port, v in zip(call.ports, call.operands, strict=True) if port not in times
        }
        call = Invoke(call.type, call.node, tuple(own), tuple(own.values()))
        self.steps[bound.name, None] = Step((bound.name, None), call)
        every, on = (setting_of(bound, name) for name in times)
        heard = list(dict.fromkeys(descriptor(each) for each in on if each.strip()))
        sampling = Sampling(every, heard) if every or heard else None
        typed = dataclasses.replace(bound, type=self.job.unit.nodes[bound.name])
        self.probes[bound.name] = ProbeNode(typed, sampling, reading_of(bound.type)[1])
        return outputs

    def _check_payload_names(self, bound: Bound) -> None:
        own = self.job.catalog.types[bound.type.name]
        if not (method := own.methods["__call__"]).takes_computed:
            return
        for port in own.inputs.values():
            event = bound.keys.get(port.name)
            if port.refers == "event" and isinstance(event, str):
                taken = self.events.fields_of(event.strip()).keys() & {
                    *own.inputs,
                    *method.supplied,
                }
                if taken:
                    raise Problem(
                        f"the event {event!r} has a field {min(taken)!r}, and {own.name} has a use "
                        "of its own for that name. Rename the field.",
                        bound.at(port.name),
                    )

    def _field(self, bound: Bound, report: Report) -> Field:
        is_formula = bound.type.definition is field_types.expression
        arguments = Checker(self.job, report, self.values, bound).check(all_required=not is_formula)
        self.job.unit.nodes[bound.name] = node_type = arguments.concrete(bound.type)
        given = dict(arguments.values)
        limits = {
            port.name: value
            for port in LIMITS
            if (value := given.pop(port.name, None))
            if not (isinstance(value, Const) and value.value == port.default)
        }
        if is_formula:
            return self._formula(bound, limits, given)
        ports, fixed = {}, {}
        for name in node_type.methods["__call__"].ports:
            port = node_type.inputs[name]
            value = given.get(name) or convert(constant_of(port.default), port.type)
            if value.type in KERNEL_TYPES:
                ports[name] = value
            elif isinstance(value, Const):
                fixed[name] = value
            else:
                raise _not_for_kernels(bound, name, value)
        return Field(bound, limits, ports, fixed, None)

    def _formula(self, bound: Bound, limits: dict[str, Expr], given: dict[str, Expr]) -> Field:
        ports: dict[str, Expr] = {}
        declared = {unicodedata.normalize("NFKC", each) for each in (*self.inputs, *self.variables)}

        def lookup(name: str) -> Expr:
            if name in Body._fields:
                if name in declared:
                    raise Problem(
                        f"{name!r} could be the body's or the graph's. Rename the graph's own."
                    )
                return _of_body(name)
            try:
                value = given.get(name) or self.values.declared(name)
            except Problem as problem:
                if meant := suggestion(name, Body._fields):
                    raise Problem(f"port {name!r} has no value.{meant}") from None
                raise Problem(f"port {name!r} has no value, and {problem}") from None
            if value.type not in KERNEL_TYPES:
                raise _not_for_kernels(bound, name, value)
            if isinstance(value, Const) and value.type == INT:  # so that 2 can become 2.5
                value = convert(value, FLOAT)
            ports[name] = value
            return Read(value.type, "memory", bound.name, name)

        force = parse_force(self.values, bound, lookup)
        if any(read.scope != "memory" for read in reads(force)):
            message = "it can't read an event's field itself. Give that to a port, as { expr = … }."
            raise Problem(message, bound.at("expression"))
        inputs = dict(bound.type.inputs)
        inputs |= {n: dataclasses.replace(inputs[n], type=v.type) for n, v in ports.items()}
        self.job.unit.nodes[bound.name] = dataclasses.replace(bound.type, inputs=inputs)
        if setting_of(bound, "gives") == "acceleration":
            force = arithmetic("*", force, _of_body("mass"))
        return Field(bound, limits, ports, {}, force)


def values_of(fields: Iterable[Field]) -> list[Expr]:
    """All that is on some fields' ports."""
    return [value for each in fields for value in (*each.ports.values(), *each.limits.values())]


def _of_body(part: str) -> Read:
    return Read(type_of(Body.__annotations__[part]), "memory", BODY, part)


def _not_for_kernels(bound: Bound, port: str, value: Expr) -> Problem:
    message = f"port {port!r}: a field's wires carry numbers, vectors and bools, not {value.type}."
    return Problem(message, bound.at(port))

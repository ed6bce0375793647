"""Checks a particle graph's nodes, and tells what differs for each particle from what doesn't."""

import dataclasses
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ....nodes.library import field as field_types
from ....nodes.library import structure
from ....nodes.library.particles import emitters, looks
from ....nodes.node_types import RESULT
from ....nodes.port_types import BOOL, COLOR, FLOAT, INT, VEC2, VEC3, type_of
from ....nodes.ports import Port
from ....nodes.probing import is_field
from ....runtime import maths
from ....runtime.particles import kernels
from ....runtime.physics.graph_nodes import Body
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound, setting_of
from ...dataflow.declarations import Declared
from ...dataflow.flow import _inlined
from ...dataflow.forces import parse_force
from ...dataflow.inference import Arguments, Checker
from ...dataflow.values import Values
from ...expressions.conversions import convert
from ...expressions.form import Const, Expr, Key, Op, Read
from ...expressions.literals import constant_of
from ...report import Problem, Report
from ...units import Job, Unit
from .. import Kind

# `Read(type, "memory", PARTICLE, name)` is one of a particle's attributes, and the same with `STEP`
# a part of the tick. With a node, it is that node's port. No node's name has a slash.
PARTICLE, STEP = "/particle", "/step"
PLAYING = "playing"
KERNEL_TYPES = (BOOL, INT, FLOAT, VEC2, VEC3, COLOR)
EMITTERS = emitters.emitter, emitters.sub_emitter
RULES = emitters.plane, emitters.terrain, emitters.colliders, emitters.remove
LOOKS = looks.sprites, looks.meshes
_STREAM = type_of(emitters.Particles)
_SEED = Read(INT, "memory", PARTICLE, "seed")


def _chance(function: Any, salt: int) -> Expr:
    result = VEC3 if function is kernels.chances else FLOAT
    return Op(result, "call", (_SEED, Const(INT, salt)), function)


ATTRIBUTES: dict[str, Expr] = {
    **{name: Read(VEC3, "memory", PARTICLE, name) for name in ("position", "velocity")},
    "speed": Op(FLOAT, "call", (Read(VEC3, "memory", PARTICLE, "velocity"),), maths.length),
    **{name: Read(FLOAT, "memory", PARTICLE, name) for name in ("age", "life", "progress")},
    "random": _chance(kernels.chance, 0),
    **{name: Read(FLOAT, "memory", STEP, name) for name in ("time", "elapsed")},
}


@dataclass(frozen=True)
class Part:
    """An emitter, a rule, a look or a field: a node that is written into kernels."""

    bound: Bound
    given: dict[str, Expr]  # the ports that have a value
    emitter: str = ""  # whose particles are wired to it
    formula: Expr | None = None  # of a `field.expression`

    @property
    def name(self) -> str:
        """The node's."""
        return self.bound.name

    @property
    def definition(self) -> Any:
        """Its type's."""
        return self.bound.type.definition

    def value(self, port: str) -> Expr:
        """What is on a port, or its default."""
        own = self.bound.type.inputs[port]
        return self.given.get(port) or convert(constant_of(own.default), own.type)

    def setting(self, port: str) -> Any:
        """A value that can't be wired."""
        given = self.given.get(port)
        return given.value if isinstance(given, Const) else self.bound.type.inputs[port].default


class _Values(Values):
    def declared(self, name: str) -> Expr:
        """The graph's own names come first."""
        is_attribute = name in ATTRIBUTES and name not in self._declared
        return ATTRIBUTES[name] if is_attribute else super().declared(name)


class ParticleFlow(Dataflow):
    """`parts` leaves out what is bypassed, and has each after those that are wired to it."""

    VALUES = _Values

    def __init__(self, job: Job, kind: Kind) -> None:
        self.parts: dict[str, Part] = {}
        # What is on the ports of the nodes that run for each particle. Kernels are given it.
        self.arguments_of_kernels: dict[tuple[str, str], Expr] = {}
        super().__init__(job, kind)
        self._add_playing()

    def attributes_of(self, value: Expr, of: str = PARTICLE) -> set[str]:
        """The attributes that a value reads, itself or through other nodes."""
        own = (each for each in self.sources([value]) if each.scope == "memory")
        found = set[str]()
        for each in own:
            if each.name == of:
                found.add(each.port or "")
            elif given := self.arguments_of_kernels.get((each.name, each.port or "")):
                found |= self.attributes_of(given, of)
        return found

    def varies(self, value: Expr) -> bool:
        """Whether it differs from one particle to the next."""
        return bool(self.attributes_of(value))

    def varying_steps(self, values: Iterable[Expr]) -> list[Step]:
        """Those of the steps behind some values that run for each particle."""
        return [each for each in self.needed(values) if self.varies(each.value)]

    def _add_playing(self) -> None:
        if PLAYING in self.job.graph.variables or (
            PLAYING in self.inputs and self.inputs[PLAYING].port.type != BOOL
        ):
            section = "inputs" if PLAYING in self.inputs else "variables"
            message = "`playing` is the bool input that says whether it starts with its object."
            self.job.report.error((section, PLAYING), f"{message} Rename this one.")
        elif PLAYING not in self.inputs:
            doc = "Whether it starts with its object, or waits for particles.start."
            port = self.job.unit.interface.inputs[PLAYING] = Port(PLAYING, BOOL, True, doc)
            self.inputs[PLAYING] = Declared(port, Const(BOOL, True))

    def _check(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        definition = bound.type.definition
        if definition is emitters.attributes:
            return dict(ATTRIBUTES)
        if is_field(bound.type) or definition in (*EMITTERS, *RULES, *LOOKS):
            return self._part(bound, report)
        if isinstance(definition, Unit) and definition.interface.has_memory:
            raise Problem(f"{definition.source} has memory, which particles' nodes can't.")
        outputs = super()._check(bound, report)
        steps = [step for key, step in self.steps.items() if key[0] == bound.name]
        is_random = definition is emitters.random
        if bound.node.bypass or not (is_random or any(self.varies(e.value) for e in steps)):
            return outputs
        if isinstance(definition, Unit):
            raise Problem("a subgraph can't read a particle's attributes. Use an expression.")
        return self._for_each_particle(bound, report) or outputs

    def _for_each_particle(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        """Writes an inline node out again, with what is on its ports as kernels' arguments."""
        name, definition = bound.name, bound.type.definition
        is_expression = definition is structure.expression
        if not (is_expression or bound.type.declaration.inline or definition is emitters.random):
            return {}
        checker = Checker(self.job, report.copy(), self.values, bound)
        given = checker.check(all_required=not is_expression)
        node_type = given.concrete(bound.type)
        part = Part(Bound(bound.node, node_type, bound.keys), given.values)
        if definition is emitters.random:
            low, high = (self._as_argument(name, e, part.value(e)) for e in ("low", "high"))
            salt = 8 + zlib.crc32(name.encode(errors="replace")) % 9973 * 3  # past the emitters'
            share = _chance(kernels.chances if low.type == VEC3 else kernels.chance, salt)
            span = Op(low.type, "*", (Op(low.type, "-", (high, low)), share))
            return self._assign(name, {RESULT: Op(low.type, "+", (low, span))}, report)
        values = {port: self._as_argument(name, port, each) for port, each in given.values.items()}
        lifted = Arguments(values, given.generics)
        if is_expression:
            return self._assign(name, {RESULT: self._expression(part.bound, lifted)}, report)
        return self._assign(name, _inlined(part.bound, lifted), report)

    def _as_argument(self, node: str, port: str, value: Expr) -> Expr:
        if value.type not in KERNEL_TYPES or self.varies(value):
            return value
        self.arguments_of_kernels[node, port] = value
        return Read(value.type, "memory", node, port)

    def _part(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        name, definition = bound.name, bound.type.definition
        if isinstance(event := bound.keys.get("on"), str):
            bound.keys["on"] = [event]
        is_formula = definition is field_types.expression
        given = Checker(self.job, report, self.values, bound).check(all_required=not is_formula)
        values = dict(given.values)
        stream = values.pop("particles", None)
        emitter = stream.name if isinstance(stream, Read) and stream.scope == "node" else ""
        if stream and not (emitter and self.nodes[emitter].type.definition in EMITTERS):
            raise Problem("port 'particles': wire it to an emitter.", bound.at("particles"))
        if not bound.node.bypass and (not emitter or emitter in self.parts):
            formula = self._formula(bound, values) if is_formula else None
            self.parts[name] = Part(bound, values, emitter, formula)
        if is_field(bound.type):
            return {}
        key: Key = (name if definition in EMITTERS else emitter), None
        if definition in EMITTERS:  # so that a wrong use of it is found, and not a missing step
            self.steps[key] = Step(key, Const(_STREAM, None))
        return {RESULT: Read(_STREAM, "node", *key)}

    def _formula(self, bound: Bound, given: dict[str, Expr]) -> Expr:
        def lookup(name: str) -> Expr:
            if name in Body._fields:
                own = Read(type_of(Body.__annotations__[name]), "memory", PARTICLE, name)
                return ATTRIBUTES.get(name, own)
            if name in given:
                return self._as_argument(bound.name, name, given[name])
            try:
                return self.values.declared(name)
            except Problem as problem:
                raise Problem(f"port {name!r} has no value, and {problem}") from None

        force = parse_force(self.values, bound, lookup)
        ports = dict(bound.type.inputs)
        ports |= {name: dataclasses.replace(ports[name], type=v.type) for name, v in given.items()}
        self.job.unit.nodes[bound.name] = dataclasses.replace(bound.type, inputs=ports)
        if setting_of(bound, "gives") == "acceleration":
            return Op(VEC3, "*", (force, Read(FLOAT, "memory", PARTICLE, "mass")))
        return force

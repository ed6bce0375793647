"""Puts stand-ins where a test has stubbed nodes. They are generated code, like any other node.

A data node keeps its type, and only its step changes. An action is given a type of its own, with
the same ports and exits, so that every kind writes it as it would a user's action. A rule, a fact,
a fuzzy term or a network's end is no call, so its kind asks for one with `stand_in_for`.
"""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ...nodes.library import structure
from ...nodes.node_types import DONE, Method, NodeType
from ...nodes.port_types import ANY, Plain, PortType, core
from ...nodes.probing import SAMPLING, is_field, is_probe, reading_of
from ..emit.code import quoted
from ..emit.module import RUNTIME, Module
from ..expressions.folding import value_of
from ..expressions.form import Expr, Op, Read, reads
from ..expressions.literals import constant_of, zero
from ..kinds import Kind
from ..report import Problem, Report
from ..units import Job, Unit
from .binding import Bound
from .inference import Checker

if TYPE_CHECKING:
    from .flow import Dataflow

_STAND_INS = f"{RUNTIME}.testing.stand_ins"
_CONDITION = "behavior.condition"
INSTEAD = "Stub what feeds it, or what it leads to."


def is_only_switched_off(node_type: NodeType) -> bool:
    """Whether it is a render pass or a field, whose results no test could write down."""
    is_render_graph = isinstance(unit := node_type.definition, Unit) and unit.kind == "render"
    return is_render_graph or "Frame" in node_type.needs or is_field(node_type)


def is_written_by(kind: Kind, node_type: NodeType) -> bool:
    """Whether it is no call, but a part of what a kind of graph writes out, as a rule is."""
    is_adapted = kind.name == "fuzzy" and kind.adapts and kind.adapts(node_type) is not node_type
    return bool(is_adapted) or node_type.name in kind.own_types


def stubs_in(job: Job) -> frozenset[str]:
    """What a test has stubbed in a graph."""
    return frozenset(job.files.stubs.get(job.unit.source, ()))


def with_stubs(job: Job, kind: Kind, nodes: dict[str, Bound]) -> set[str]:
    """Replaces the stubbed actions, and gives the data nodes that have yet to be."""
    data = set()
    for name in sorted(nodes.keys() & stubs_in(job)):
        bound = nodes[name]
        with job.report.catching(bound.node.location):
            _refuse_structure(bound)
            if is_only_switched_off(bound.type):
                nodes[name] = dataclasses.replace(
                    bound, node=dataclasses.replace(bound.node, bypass=True)
                )
            elif bound.type.declaration.is_action:
                job.unit.nodes[name] = stand_in = _action_type(job, bound)
                leaf = dataclasses.replace(bound.node, children=())
                nodes[name] = dataclasses.replace(bound, node=leaf, type=stand_in)
            elif not is_written_by(kind, bound.type):
                data.add(name)
    return data


def _refuse_structure(bound: Bound) -> None:
    definition = bound.type.definition
    if bound.node.bypass:
        raise Problem("it is bypassed, so it can't be stubbed.")
    if structure.kind_of_state(definition):
        advice = "Stub its actions, or what its guards read."
        raise Problem(f"a state gives no answer, so it can't be stubbed. {advice}")
    if definition is structure.race:
        advice = "Stub its rivals, each with an `after`, to choose the winner."
        raise Problem(f"a race gives no answer, so it can't be stubbed. {advice}")


def stand_in_for(
    flow: "Dataflow", name: str, outputs: Mapping[str, PortType], first: Any = None
) -> Expr:
    """The call for a part that its kind writes out. Its ports are the graph's inputs."""
    values = {each: Read(held.port.type, "input", each) for each, held in flow.inputs.items()}
    stand_in = _StubbedNode(flow.job.unit.source, name, list(values), outputs, first=first)
    result = next(iter(outputs.values())) if len(outputs) == 1 else ANY
    return Op(result, "call", tuple(values.values()), stand_in)


def stub_data_node(
    flow: "Dataflow", bound: Bound, report: Report, outputs: dict[str, Expr | Problem]
) -> tuple[Expr, dict[str, Expr | Problem]]:
    """The call that replaces a checked node's steps, and what wires from it then read."""
    name, node_type = bound.name, flow.job.unit.nodes[bound.name]
    kinds = (core(port.type) for port in node_type.outputs.values())
    if any(isinstance(each, Plain) and each.is_handle for each in kinds):
        raise Problem(f"{node_type.name} gives no plain value, so it can't be stubbed. {INSTEAD}")
    values = _arguments(flow, bound, report)
    record, is_stream = reading_of(bound.type) if is_probe(bound.type) else (None, False)
    types = _types_of(node_type)
    stand_in = _StubbedNode(flow.job.unit.source, name, list(values), types, record, is_stream)
    ports = node_type.outputs
    result = next(iter(ports.values())).type if len(ports) == 1 and not record else ANY
    whole = Read(result, "node", name)
    if not record:
        outputs = {
            port: whole if len(ports) == 1 else Op(each.type, "index", (whole, constant_of(port)))
            for port, each in ports.items()
        }
    return Op(result, "call", tuple(values.values()), stand_in), outputs


def _arguments(flow: "Dataflow", bound: Bound, report: Report) -> dict[str, Expr]:
    if bound.type.definition is structure.previous:  # its input may come later, round a loop
        return {}
    given = Checker(flow.job, report.copy(), flow.values, bound).check(all_required=False).values
    values = _defaults(bound.type) | given
    if is_probe(bound.type):
        return {port: v for port, v in values.items() if port not in [p.name for p in SAMPLING]}
    if bound.type.definition is structure.expression:  # it also reads the graph's own, by name
        step = flow.steps.get((bound.name, None))
        named = (e for e in (reads(step.value) if step else ()) if e.scope in ("input", "variable"))
        others = {each.name: each for each in named if each.name in bound.type.inputs}
        return others | {port: value for port, value in given.items() if port != "expression"}
    return values


def _defaults(node_type: NodeType) -> dict[str, Expr]:
    found: dict[str, Expr] = {}
    for name, port in node_type.inputs.items():
        with suppress(Problem):  # a default that can't be written is left out
            found |= {} if port.required else {name: constant_of(port.default)}
    return found


def _action_type(job: Job, bound: Bound) -> NodeType:
    real, declaration = bound.type, bound.type.declaration
    exits, failures, type_name = real.exits, tuple(declaration.failures), real.name
    is_branch = type_name.startswith("behavior.") and type_name != _CONDITION
    if is_branch or type_name == _CONDITION:  # under another name, a tree takes it for a leaf
        exits, failures, type_name = ("success", "failure"), ("failure",), "stubbed_leaf"
    is_loop, takes_time = "next" in real.methods, is_branch or "tick" in real.methods
    # The first is the one that a stub takes unless it is told another.
    by_default = sorted(exits, key=lambda exit: (exit in failures, is_loop and exit != DONE))
    computed = any(method.takes_computed for method in real.methods.values())

    def method(ports: tuple[str, ...] = (), exits: tuple[str, ...] = ()) -> Method:
        return Method(ports, {"context": "Context"}, computed and bool(ports), ("context",), exits)

    chooses = is_branch or (not takes_time and (len(exits) > 1 or bool(failures)))
    methods = {"start": method(tuple(real.inputs), exits if chooses else ())}
    methods |= {"tick": method(exits=exits), "cancel": method()} if takes_time else {}
    methods |= dict.fromkeys(declaration.entries, method())

    def spell(module: Module) -> str:
        arguments = [
            *map(quoted, (job.unit.source, bound.name)),
            f"exits={module.value(by_default)}",
            *(["takes_time=True"] * takes_time),
            *(["may_end_at_once=True"] * is_branch),
            *([f"entries={module.value(declaration.entries)}"] * bool(declaration.entries)),
            f"defaults={_table({n: module.value(value_of(v)) for n, v in defaults.items()})}",
            f"outputs={_outputs(module, _types_of(job.unit.nodes[bound.name]))}",
        ]
        return _defined(module, "stubbed_action", bound.name, arguments)

    defaults = _defaults(real)
    return dataclasses.replace(
        real,
        declaration=dataclasses.replace(declaration, name=type_name, ports=None, failures=failures),
        definition=type("StubbedAction", (), {"_spell": staticmethod(spell)}),
        exits=exits,
        methods=methods,
        result="attributes",
    )


@dataclasses.dataclass(frozen=True, eq=False)
class _StubbedNode:
    source: str
    node: str
    ports: list[str]
    outputs: Mapping[str, PortType]
    record: Any = None  # that a probe gives
    is_stream: bool = False
    first: Any = None  # its answer if the test gives none, where that isn't zero

    __name__ = "stub"  # as any function that is called has one

    def _spell(self, module: Module) -> str:
        arguments = [
            *map(quoted, (self.source, self.node)),
            f"ports={module.value(self.ports)}",
            f"outputs={_outputs(module, self.outputs, self.first)}",
            *([f"record={module.refer(self.record)}"] if self.record else []),
            *(["is_stream=True"] * self.is_stream),
        ]
        return f"{_defined(module, 'StubbedNode', self.node, arguments)}.of(self)"


def _defined(module: Module, maker: str, node: str, arguments: list[str]) -> str:
    text = f"{module.use(_STAND_INS, maker)}({', '.join(arguments)})"
    return module.constant(("stub", text), f"{node}_stub", text, None)


def _types_of(node_type: NodeType) -> dict[str, PortType]:
    return {name: port.type for name, port in node_type.outputs.items()}


def _outputs(module: Module, types: Mapping[str, PortType], given: Any = None) -> str:
    """The type of each, and what it is when the test doesn't say."""
    rows = {}
    for name, port_type in types.items():
        first = "None"
        with suppress(Problem):
            first = module.value(value_of(zero(port_type)) if given is None else given)
        rows[name] = f"({module.annotation(port_type)}, {first})"
    return _table(rows)


def _table(rows: Mapping[str, str]) -> str:
    return f"{{{', '.join(f'{quoted(name)}: {text}' for name, text in rows.items())}}}"

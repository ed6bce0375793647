"""Finds each node's type, brings its keys up to date, and computes its ports."""

import copy
import dataclasses
import inspect
import unicodedata
from dataclasses import dataclass
from typing import Any

from ...graphs import Node
from ...graphs.diagnostics import InShader, Location, suggestion
from ...nodes.decorators import Declaration
from ...nodes.library import structure
from ...nodes.node_types import Method, NodeType
from ...nodes.port_types import ANY, STR, DefinitionError, ListOf
from ...nodes.ports import GlslError, Port
from ...runtime.file_names import cleaned
from ..expressions.folding import value_of
from ..expressions.literals import checked, literal
from ..kinds import Kind, a_graph, kinds
from ..report import AlreadyReported, Problem
from ..units import Job, Unit
from .events import Events
from .playing import with_particle_inputs
from .spawning import with_prefab_inputs
from .unknown_keys import takes_payload, unknown_key
from .wearing import with_material_inputs


@dataclass(frozen=True, slots=True)
class Bound:
    """A node with its type, and its keys as that type spells them today."""

    node: Node
    type: NodeType
    keys: dict[str, Any]

    @property
    def name(self) -> str:
        """The node's name."""
        return self.node.name

    def at(self, key: str) -> Location:
        """Where one of its keys is."""
        if key not in self.node.keys and key.partition(".")[0] in self.node.keys:
            return "nodes", self.name, *key.split(".")  # a prefab's override, with no quotes
        former = self.type.declaration.former_ports
        spellings = (old for old, new in former.items() if new == key and old in self.node.keys)
        return "nodes", self.name, key if key in self.node.keys else next(spellings, key)


def bind_nodes(job: Job, kind: Kind, events: Events) -> dict[str, Bound]:
    """The nodes whose types could be worked out. The others are reported."""
    bound = {}
    for name in sorted(job.graph.nodes):
        node = job.graph.nodes[name]
        with job.report.catching((*node.location, "type")):
            node_type = _find_type(job, kind, node.type)
            job.unit.nodes[name] = node_type
            keys = _upgraded(node, node_type)
            node_type = _with_payload(_specialised(Bound(node, node_type, keys)), keys, events)
            node_type = with_prefab_inputs(job, node_type, keys)
            node_type = with_material_inputs(job, node_type, keys)
            node_type = with_particle_inputs(job, node_type, keys)
            job.unit.nodes[name] = node_type = kind.adapts(node_type) if kind.adapts else node_type
            bound[name] = Bound(node, node_type, keys)
            if node.children and not kind.has_children:
                message = f"nodes in {a_graph(kind.name)} have no children. Remove the key."
                job.report.error((*node.location, "children"), message)
    if kind.completes:
        kind.completes(job, bound)
    for each in bound.values():
        _report_unknown_keys(job, each)
    return bound


def _find_type(job: Job, kind: Kind, name: str) -> NodeType:
    if not name:
        raise AlreadyReported
    if cleaned(name).lower().endswith(".toml"):
        return _subgraph_type(job, kind, name)
    if (found := job.catalog.find(name)) is None:
        usable = [each for each, other in job.catalog.types.items() if kind.admits(other)]
        short = [each for each in usable if each.rpartition(".")[2] == name.rpartition(".")[2]]
        missing = "" if job.catalog.defects else "If it comes from a node pack, install that."
        advice = f" Did you mean {short[0]!r}?" if short else suggestion(name, usable, missing)
        if job.catalog.defects:
            advice += (
                f" It may be defined in {job.catalog.defects[-1].path.name}, which has an error."
            )
        if "/" in name or "\\" in name:
            advice = " A graph's path ends in `.graph.toml`."
        job.unit.unknown_types.add(name)
        raise Problem(f"unknown type {name[:80]!r}.{advice}")
    if not kind.admits(found):
        homes = ", ".join(each.name for each in kinds().values() if each.admits(found))
        advice = (kind.refuses and kind.refuses(found)) or f"The kinds that take it: {homes}."
        raise Problem(f"{name} can't be used in {a_graph(kind.name)}. {advice}")
    return found


def _subgraph_type(job: Job, kind: Kind, written: str) -> NodeType:
    unit = job.files.subgraph(written, job.graph.path)
    job.unit.subgraphs[unit.path] = unit
    job.unit.size += unit.size
    job.unit.depth = max(job.unit.depth, unit.depth + 1)
    if unit.kind in kinds() and unit.kind not in kind.subgraphs:
        raise Problem(
            f"{written!r} is {a_graph(unit.kind)}, and {a_graph(kind.name)} can only use "
            f"{', '.join(kind.subgraphs)} graphs."
        )
    if not unit.code:
        raise Problem(f"{written!r} has errors. Mend those first.")
    name = written if written.lower().endswith(".toml") else unit.source
    if not kind.admits(found := type_of_graph(unit, name, kind.has_actions)):
        raise Problem(
            f"{written!r} uses time, chance or the world, which a {kind.name} graph lacks."
        )
    return found


def type_of_graph(unit: Unit, written: str, as_action: bool = False) -> NodeType:
    """The type of a node that stands for a whole graph. One that runs in time can be an action."""
    interface = unit.interface
    if interface.exits and as_action:
        given = tuple(interface.inputs)
        methods = {
            "start": Method(given, {}, False, ()),
            "tick": Method(given, {}, False, (), interface.exits),
            "cancel": Method((), {}, False, ()),
        }
        declaration = Declaration(written, True, failures=interface.failures)
        ports = interface.inputs, interface.variables
        return NodeType(declaration, unit, unit.doc, *ports, interface.exits, methods, "attributes")
    # A graph that runs in time is given a context of its own when it is attached.
    supplied = {"context": "Context"} if interface.uses_context and not interface.exits else {}
    methods = {"__call__": Method(tuple(interface.inputs), supplied, False, ())}
    ports = interface.inputs, {} if interface.exits else interface.outputs
    return NodeType(Declaration(written), unit, unit.doc, *ports, (), methods, "attributes")


def _upgraded(node: Node, node_type: NodeType) -> dict[str, Any]:
    location = (*node.location, "version")
    if not 1 <= node.version <= node_type.version:
        raise Problem(
            f"it has version {node.version} of {node_type.name}, but the installed version is "
            f"{node_type.version}. Upgrade what provides the type.",
            location,
        )
    if node.version == node_type.version:
        return node_type.upgraded(node.keys, node.version)
    try:
        return node_type.upgraded(copy.deepcopy(node.keys), node.version)
    except Exception as error:  # noqa: BLE001
        message = f"its upgrade from version {node.version} failed: {type(error).__name__}: {error}"
        raise Problem(message, location) from None


def _specialised(bound: Bound) -> NodeType:
    compute, keys = bound.type.declaration.ports, bound.keys
    if compute is None:
        return bound.type
    names = list(inspect.signature(compute).parameters)
    for name in names:  # a port's name is text, even if it is typed as a whole number
        if bound.type.inputs[name].type == ListOf(STR) and isinstance(keys.get(name), list):
            keys[name] = [str(each) if type(each) is int else each for each in keys[name]]
    settings = {name: setting_of(bound, name) for name in names}
    location = bound.at(names[0]) if names else bound.node.location
    try:
        node_type = bound.type.specialised(settings)
    except GlslError as error:
        raise Problem(str(error), location, InShader(error.line, error.problem)) from None
    except (ValueError, DefinitionError) as error:
        raise Problem(str(error), location) from None
    except Exception as error:  # noqa: BLE001
        message = f"its ports can't be computed: {type(error).__name__}: {error}"
        raise Problem(message, location) from None
    if node_type.definition is structure.expression:
        claimed = {name: Port(name, ANY) for name in structure.CONSTANTS if name in keys}
        node_type = dataclasses.replace(node_type, inputs={**node_type.inputs, **claimed})
    # Python's parser normalises the names in an expression: a typed µ becomes a Greek mu.
    for key in [key for key in keys if key not in node_type.inputs]:
        if (normal := unicodedata.normalize("NFKC", key)) in node_type.inputs.keys() - keys.keys():
            keys[normal] = keys.pop(key)
    return node_type


def _with_payload(node_type: NodeType, keys: dict[str, Any], events: Events) -> NodeType:
    """A type that takes an `event` and `**payload` has a port for each of the event's fields."""
    if not takes_payload(node_type):
        return node_type
    named = (
        keys.get(n) for n, p in node_type.inputs.items() if p.refers == "event" and p.type == STR
    )
    sent = [each.strip() for each in named if isinstance(each, str)]
    fields = {name: each.port for event in sent for name, each in events.fields_of(event).items()}
    return dataclasses.replace(node_type, inputs={**node_type.inputs, **fields})


def setting_of(bound: Bound, name: str) -> Any:
    """The Python value of one of a node's settings."""
    port, written = bound.type.inputs[name], bound.keys.get(name)
    if written is None:
        if port.required:
            raise Problem(f"it needs `{name}`.", bound.node.location)
        return port.default
    try:
        if isinstance(written, dict) and written.keys() & {"from", "expr"}:
            raise Problem("it is a setting, so it can't be wired. Type its value.")
        return value_of(checked(literal(written, port.type), port))
    except Problem as problem:
        raise Problem(f"port {name!r}: {problem}", bound.at(name)) from None


def _report_unknown_keys(job: Job, bound: Bound) -> None:
    for key in bound.keys:
        if key not in bound.type.inputs and key not in bound.type.exits:
            severity, message = unknown_key(bound.type, bound.keys, key)
            (job.report.error if severity == "error" else job.report.warning)(
                bound.at(key), message
            )

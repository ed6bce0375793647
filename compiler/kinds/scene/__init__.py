"""`scene`: code that builds a tree of objects, and attaches the graphs that drive them."""

from collections.abc import Iterator

from ....graphs import GraphFile
from ...dataflow import Dataflow, Step
from ...dataflow.sorting import sort, spelled
from ...emit.callable_graph import write_method
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.module import RUNTIME
from ...expressions.form import Invoke, Read, reads
from ...units import Job, Unit, with_subgraphs
from .. import CALLED, Kind
from .crowds import check_crowds, is_crowd, request_kernels
from .ground import check_path_maps
from .modifiers import check_modifiers


def _compile(job: Job, kind: Kind) -> None:
    flow = Dataflow(job, kind)
    objects = {name for name, each in flow.nodes.items() if "Place" in each.type.needs}
    actors = {
        name: each.type.definition
        for name, each in flow.nodes.items()
        if isinstance(each.type.definition, Unit) and each.type.definition.interface.exits
    }
    _check_tree(flow, objects, set(actors))
    check_crowds(flow)
    if job.report.failed:
        return
    placed = [name for name in _walk(job.graph) if name in objects or name in actors]
    check_path_maps(flow, placed)
    check_modifiers(flow, placed)
    steps = _ordered(
        flow, [name for name in placed if name not in actors] + [*filter(actors.get, placed)]
    )
    if not job.report.failed:
        _write(GraphClass(flow), steps, objects, actors)
        request_kernels(flow, placed)


def _check_tree(flow: Dataflow, objects: set[str], actors: set[str]) -> None:
    graph, report = flow.job.graph, flow.job.report
    for name, bound in flow.nodes.items():
        if bound.node.children and name not in objects:
            report.error(bound.at("children"), "only an object can have children.")
        is_owned = name in graph.parents and not is_crowd(flow, graph.parents[name])
        if is_owned and name not in objects | actors:
            message = f"its child {name!r} is no object, nor a graph that runs in time. Remove it."
            report.error(("nodes", graph.parents[name], "children"), message)
        if name in actors and name not in graph.parents:
            message = "it is attached to nothing. List it in an object's `children`."
            report.error(bound.node.location, message)


def _walk(graph: GraphFile, names: list[str] | None = None) -> Iterator[str]:
    """Parents before children, less what is bypassed and everything under it."""
    for name in sorted(graph.nodes.keys() - graph.parents.keys()) if names is None else names:
        if not graph.nodes[name].bypass:
            yield name
            yield from _walk(graph, graph.children_of(name))


def _ordered(flow: Dataflow, placed: list[str]) -> list[Step]:
    """Graphs come last in `placed`, in the order in which they will run."""
    steps = flow.needed(Read(flow.steps[name, None].value.type, "node", name) for name in placed)
    rank = {name: index for index, name in enumerate(placed)}
    edges = [(r.name, s.key[0]) for s in steps for r in reads(s.value) if r.scope == "node"]
    edges += [(parent, child) for child, parent in flow.job.graph.parents.items()]
    order, cycles = sort({step.key[0] for step in steps}, edges, key=lambda n: (rank.get(n, -1), n))
    for cycle in cycles:
        message = f"it is wired to something inside itself: {spelled(cycle)}. Remove the wire."
        flow.job.report.error(("nodes", cycle[0]), message)
    position = {name: index for index, name in enumerate(order)}
    return sorted(steps, key=lambda step: position.get(step.key[0], 0))


def _write(cls: GraphClass, steps: list[Step], objects: set[str], actors: dict[str, Unit]) -> None:
    place = cls.supplied["Place"] = cls.module.names.fresh("place")
    cls.printer.hoists = False
    cls.printer.may_raise = bool(steps)
    parents = cls.job.graph.parents
    used = {parents.get(step.key[0]) for step in steps}
    used |= {read.name for step in steps for read in reads(step.value) if read.scope == "node"}
    body = Code()
    for step in steps:
        name, call = step.key[0], step.value
        if name in actors and isinstance(call, Invoke):
            inputs = cls.keywords(name, dict(zip(call.ports, call.operands, strict=True)))
            arguments = ", ".join([cls.class_of(actors[name]), *inputs])
            body.comment(cls.doc_of(name))
            body.add(f"{cls.scoped('Place', name)}.attach({arguments})", name)
        elif name in objects and name not in used:
            body.comment(cls.doc_of(name))
            body.add(cls.text(call, name), name)
        else:
            cls.compute(body, [step])
    if not steps:
        body.add("pass")
    if prefabs := {each for unit in with_subgraphs(actors.values()) for each in unit.prefabs}:
        # Modules are named and not imported, since a prefab's may need this one.
        pairs = (f"{quoted(each.source)}: {quoted(each.module)}" for each in sorted(prefabs))
        cls.table("PREFABS", f"{{{', '.join(pairs)}}}")
    write_method(cls, [f"{place}: {cls.module.use(RUNTIME, 'Place')}"], "None", body)
    cls.finish()


KIND = Kind(
    "scene",
    _compile,
    subgraphs=(*CALLED, "activity", "behavior", "nfa", "physics", "statechart"),
    supplies=("Place",),
    sections=(),
    has_children=True,
)

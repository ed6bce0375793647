"""`scene`: code that builds a tree of objects, and attaches the graphs that drive them."""

from collections.abc import Iterator

from ....graphs import GraphFile
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound
from ...dataflow.sorting import sort, spelled
from ...emit.graph_class import GraphClass
from ...expressions.form import Const, Read, reads
from ...units import Job
from .. import CALLED, Kind
from .animators import check_animators
from .bodies import check_bodies
from .contents import TABLE, Contents, Inner, is_attached, prefab_of
from .crowds import check_crowds, is_crowd, request_kernels
from .ground import check_path_maps
from .lightmaps import check_lightmaps
from .materials import check_materials
from .modifiers import check_modifiers
from .prefabs import check_added_children, check_inputs, with_prefab_ports
from .regions import check_regions
from .sequences import check_sequences
from .tables import fill_from_tables, rows_to_place
from .terrain import check_terrains
from .videos import check_videos
from .writing import SceneWriter


def _complete(job: Job, nodes: dict[str, Bound]) -> None:
    for name, bound in nodes.items():
        if prefab := prefab_of(bound.type):
            nodes[name] = with_prefab_ports(job, bound, prefab)
    fill_from_tables(job, nodes)
    job.unit.nodes |= {name: bound.type for name, bound in nodes.items()}


def _compile(job: Job, kind: Kind) -> None:
    flow = Dataflow(job, kind)
    objects = {name for name, each in flow.nodes.items() if "Place" in each.type.needs}
    actors = {
        name: each.type.definition for name, each in flow.nodes.items() if is_attached(each.type)
    }
    _check_tree(flow, objects, set(actors))
    check_crowds(flow)
    check_inputs(flow)
    if job.report.failed:
        return
    placed = [name for name in _walk(job.graph) if name in objects or name in actors]
    job.unit.contents = _contents(flow, placed)
    check_added_children(flow, placed)
    check_materials(flow)
    check_path_maps(flow, placed)
    check_bodies(flow, job.unit.contents)
    check_terrains(flow)
    check_modifiers(flow)
    check_animators(flow)
    check_sequences(flow)
    check_videos(flow)
    check_regions(flow)
    check_lightmaps(flow)
    steps = _ordered(flow, placed)
    if not job.report.failed:
        SceneWriter(GraphClass(flow)).write(steps)
        request_kernels(flow, placed)


def _contents(flow: Dataflow, placed: list[str]) -> Contents:
    job, nodes = flow.job, {}
    for name in placed:
        bound, given, rows = flow.nodes[name], flow.arguments[name].values, None
        values = {
            port: each.value if isinstance(each, Const) else None for port, each in given.items()
        }
        if prefab := prefab_of(bound.type):
            with job.report.catching(bound.at(TABLE), f"port {TABLE!r}: "):
                rows = rows_to_place(job, bound, prefab)
        nodes[name] = Inner(job.unit.nodes[name], job.graph.parents.get(name), values, rows)
    outer = [name for name, each in nodes.items() if each.parent is None]
    return Contents(nodes, outer[0] if len(outer) == 1 else None)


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
    """As in `placed`, which is the order in which graphs will run, as far as wires allow."""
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


KIND = Kind(
    "scene",
    _compile,
    subgraphs=(
        *CALLED,
        *("activity", "animation", "behavior", "clip", "nfa", "particles", "physics"),
        *("scene", "screen", "statechart"),
    ),
    supplies=("Place",),
    sections=("inputs",),
    has_children=True,
    own_types=("scene.table",),
    completes=_complete,
)

"""What an animation graph is doing for one character.

It is read from the cast's state, and not from the trace, so it is right at any tick that the game
has been taken to, and costs nothing until it is asked for.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from ..animation.cast import Cast
from ..animation.fades import Fade
from ..animation.graph import AnimationGraph
from ..animation.graph_kernels import SHOWN
from ..animation.playheads import Playhead
from ..animation.pose_nodes import PoseNode
from .live import entry_of


def uses_in(graph: AnimationGraph, source: str) -> Iterator[AnimationGraph]:
    """Where a file is at work in a cast's graph: as that itself, or as subgraphs."""
    if source == graph.SOURCE:
        yield graph
    for name, inner in vars(graph).items():
        if isinstance(inner, AnimationGraph) and name != "_output":
            yield from uses_in(inner, source)


def report(
    cast: Cast, row: int, source: str, results: Mapping[str, object], character: str
) -> dict[str, Any]:
    """A file's entry in the protocol's `graphs`, with its nodes' last `results`.

    Of several uses of a subgraph, it is of the one that shows most.
    """
    activity = cast.activity(row)
    output = cast._stage._nodes[cast._output]
    graph = max(
        uses_in(cast._work, source),
        key=lambda each: activity[getattr(each, "_output", output).name].weight,
    )
    nodes, output = graph._nodes, getattr(graph, "_output", output)
    known = {name: each for name, each in results.items() if name not in nodes}
    known |= {f"variables.{name}": cast.get(row, name) for name in graph.VARIABLES}
    if graph is cast._work:
        known |= {f"inputs.{name}": cast.get(row, name) for name in graph.INPUTS}
    own = {name: node for name, node in nodes.items() if node.name == graph._path + name}
    whole = activity[output.name].weight
    weights = {
        "character": character,
        "nodes": {name: activity[node.name].weight for name, node in nodes.items()},
        "wires": [*_wires(graph, row), (_name_in(graph, output), "outputs", "", whole)],
        "playheads": {
            name: (*activity[node.name][1:], [phase for phase, _ in node.phases])
            for name, node in own.items()
            if isinstance(node, Playhead)
        },
        "points": {name: _point_of(node, row) for name, node in own.items() if is_blend(node)},
        "playing": cast.playing(row),
    }
    return entry_of(known, weights)


def is_blend(node: PoseNode) -> bool:
    """Whether it mixes poses by their places."""
    return hasattr(node, "_mix_by_place")


def _point_of(blend: Any, row: int) -> tuple[str, list[float], list[tuple[float, ...]]]:
    poses = zip(blend._points.tolist(), blend._mix[SHOWN, :, row].tolist(), strict=True)
    return blend.name, blend._at[:, row].tolist(), [(*point, share) for point, share in poses]


def _wires(graph: AnimationGraph, row: int) -> Iterator[tuple[str, str, str, float]]:
    """A pose that feeds two nodes may show through only one of them."""
    for node in graph._stage._nodes:
        if not node.name.startswith(graph._path):
            continue
        target, _, inner = node.name.removeprefix(graph._path).partition("/")
        weight = node.activity(row).weight
        for place, source in enumerate(node._sources):
            if not (inner and source.name.startswith(f"{graph._path}{target}/")):
                port = node.motions[place] if isinstance(node, Fade) and not inner else ""
                share = weight * float(node._mix[SHOWN, place, row])
                yield _name_in(graph, source), target, port, share


def _name_in(graph: AnimationGraph, node: PoseNode) -> str:
    given = getattr(graph, "_given", {})
    if key := next((key for key, each in given.items() if each is node), None):
        return f"inputs.{key}"
    return node.name.removeprefix(graph._path).partition("/")[0]

"""What one process hands in after its tests. It needs none of the compiler proper."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ...graphs import GraphError, GraphFile
from ...graphs.files import decode, read_bytes
from ...runtime.trace import Tally
from ..loading import project_of
from ..places import source_name
from ..projects import graph_files
from .results import digest_of

Hit = tuple[str, str, str, Any]  # a graph's source, and then as in `trace.tallying`


def hits_in(tally: Tally, root: Path) -> set[Hit]:
    """Those of one project's builds, stubbed or not."""
    return {
        (getattr(graph, "SOURCE", ""), kind, node, detail)
        for graph, kind, node, detail in tally
        if project_of(graph) == root
    }


def own_graphs(root: Path) -> dict[str, Path]:
    """By their sources, in order. The graphs under `tests/` are the tests' own."""
    found = {source_name(path, root): path.resolve() for path in graph_files(root)}
    return {source: found[source] for source in sorted(found) if not source.startswith("tests/")}


def digests_in(root: Path) -> dict[str, str]:
    """Of the graphs as they are now. One that can't be read has none."""
    digests = {}
    for source, path in own_graphs(root).items():
        if not source.lower().endswith(".scene.toml"):
            with suppress(GraphError):
                digests[source] = digest_of(GraphFile(path, decode(read_bytes(path), path)))
    return digests

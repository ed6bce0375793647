"""Where a node's type is defined."""

import inspect
from pathlib import Path

from ...compiler.report import Problem
from ...compiler.workspace import Workspace
from ...graphs import GraphFile
from ...graphs.model import SUFFIXES
from ...nodes.catalog import Make, Split, source_of


def source_of_node(workspace: Workspace, graph: GraphFile, name: str) -> tuple[Path, int] | None:
    """A line of Python, or the file of a subgraph. None if the type is missing."""
    written = graph.nodes[name].type
    if written.lower().endswith(SUFFIXES):
        try:
            return workspace.find(written, graph.path), 1
        except Problem:
            return None
    if not (found := workspace.catalog.find(written)):
        return None
    definition = found.definition
    if isinstance(definition, Make | Split):
        definition = definition.record.python
    return source_of(inspect.unwrap(definition))

"""The kinds of graph. Each is a package here with a `KIND`, and knows nothing of the others."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...graphs.diagnostics import Location
from ...graphs.model import GraphFile
from ...nodes.catalog import Catalog
from ...nodes.node_types import NodeType
from ...runtime.collecting import uncollected
from ..units import Job

if TYPE_CHECKING:
    from ..dataflow.binding import Bound

# The kinds that are called for their outputs, and so can be a data node in any other.
CALLED = ("function", "rules", "fuzzy", "network")


@dataclass(frozen=True)
class Kind:
    """Which nodes a kind admits, and how it is checked and emitted."""

    name: str
    compile: Callable[[Job, "Kind"], None]
    subgraphs: tuple[str, ...]  # the kinds whose files can be a node's type
    supplies: tuple[str, ...]  # which of `Context`, `Frame` and the like its nodes may take
    sections: tuple[str, ...]  # which of inputs, variables, events and outputs it has
    settings: tuple[str, ...] = ()  # its own top-level keys
    has_actions: bool = False
    has_children: bool = False
    # Where its own keys hold an `expression` or name an `event`, for renaming to follow.
    mentions: Callable[[GraphFile], Iterable[tuple[Location, str]]] | None = None
    # What texts in a language of its own become when a node, or `inputs.NAME`, is renamed.
    respells: Callable[[GraphFile, Catalog, str, str], Iterable[tuple[Location, str]]] | None = None
    # By file suffix, such as ".scxml": what gives a graph file's text, or raises `GraphError`.
    importers: Mapping[str, Callable[[Path], str]] = field(default_factory=dict, hash=False)
    own_types: tuple[str, ...] = ()  # the types of node that no other kind admits
    # Gives a node's type the ports that it has only in this kind.
    adapts: Callable[[NodeType], NodeType] | None = None
    # Changes the ports and keys of some nodes, once all have their types.
    completes: "Callable[[Job, dict[str, Bound]], None] | None" = None
    # For a type that makes no sense in this kind: why, and what to use. Otherwise nothing.
    refuses: Callable[[NodeType], str | None] | None = None
    runs_glsl: bool = False
    has_widgets: bool = False

    def admits(self, node_type: NodeType) -> bool:
        """Whether a type of node can be used in this kind of graph."""
        if node_type.name in _owned_types():
            return node_type.name in self.own_types
        if self.refuses and self.refuses(node_type):
            return False
        if node_type.declaration.glsl_only and not self.runs_glsl:
            return False
        if node_type.declaration.is_widget:
            return self.has_widgets
        allowed = self.has_actions or not node_type.declaration.is_action
        return allowed and node_type.needs <= set(self.supplies)


@functools.cache
@uncollected()
def kinds() -> dict[str, Kind]:
    """Every kind, by name."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return {name: importlib.import_module(f".{name}", __name__).KIND for name in names}


@functools.cache
def _owned_types() -> frozenset[str]:
    return frozenset(name for kind in kinds().values() for name in kind.own_types)


def a_graph(kind: str) -> str:
    """`a scene graph` or `an activity graph`, for a message."""
    return f"{'an' if kind.startswith(('a', 'e', 'i', 'o', 'nf')) else 'a'} {kind} graph"

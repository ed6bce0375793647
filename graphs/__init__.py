"""The document: the model of a graph file, its edits and its undo. It knows no kind."""

import importlib
from typing import TYPE_CHECKING, Any

from .diagnostics import Diagnostic, EditError, GraphError
from .document import Document
from .model import GraphFile, Node, Wire

if TYPE_CHECKING:
    from .building import GraphBuilder, NodeBuilder
    from .writable import expr, to

# `load` of a fresh build has no use for an editor of TOML.
_ON_FIRST_USE = {
    "GraphBuilder": ".building",
    "NodeBuilder": ".building",
    "expr": ".writable",
    "to": ".writable",
}

__all__ = [
    "Diagnostic",
    "Document",
    "EditError",
    "GraphBuilder",
    "GraphError",
    "GraphFile",
    "Node",
    "NodeBuilder",
    "Wire",
    "expr",
    "to",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_ON_FIRST_USE[name], __name__), name)

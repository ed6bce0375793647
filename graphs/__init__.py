"""The document: the model of a graph file, its edits and its undo. It knows no kind."""

from .diagnostics import Diagnostic, EditError, GraphError
from .document import Document
from .model import GraphFile, Node, Wire

__all__ = ["Diagnostic", "Document", "EditError", "GraphError", "GraphFile", "Node", "Wire"]

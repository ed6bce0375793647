"""Tells a run-time error as a diagnostic, at the node that raised it."""

from pathlib import Path

from ..graphs import Diagnostic, GraphError, GraphFile
from ..runtime.node_faults import node_fault, users_traceback
from .places import path_of

__all__ = ["diagnostic_of", "users_traceback"]


def diagnostic_of(error: BaseException, root: Path) -> Diagnostic | None:
    """An error at the innermost node that it passed through, if there is one."""
    if not (fault := node_fault(error)):
        return None
    origin, message = fault
    path = path_of(origin.source, root)
    location = ("outputs",) if origin.node == "outputs" else ("nodes", origin.node)
    try:
        line = GraphFile.read(path).toml.line_of(location)
    except GraphError:  # it has been changed or removed since it was compiled
        line = 1
    return Diagnostic(path.resolve(), line, message, origin.node)

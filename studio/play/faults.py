"""An error in a child process, on its way to the node that raised it."""

import contextlib
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ...compiler.faults import diagnostic_of, users_traceback
from ...graphs import Diagnostic, GraphError, GraphFile
from ...runtime import WireworkError


def report_error(error: BaseException, root: Path, tell: Callable[..., None]) -> str:
    """Tells the studio of an error, and returns it in one line."""
    if fault := diagnostic_of(error, root):
        if stack := users_traceback(error):
            tell("log", text=stack)
        where = {"path": str(fault.path), "line": fault.line, "node": fault.node}
        tell("fault", **(fields := where | {"message": fault.message}))
        return fault_line(fields)
    if isinstance(error, WireworkError):
        tell("log", text=str(error))
        return str(error)
    tell("log", text="".join(traceback.format_exception(error)).rstrip())
    return f"{type(error).__name__}: {error}"


def fault_line(fault: Mapping[str, Any]) -> str:
    """What a `fault` message says, in one line."""
    return f"Node {fault['node']!r}: {fault['message']}"


def refusal_of(problem: str) -> str:
    """What a material's node is marked with, by its preview and by the game alike."""
    return f"the driver refuses its GLSL: {problem}"


def failure_line(error: GraphError | OSError) -> str:
    """Why there is no new build, in one line."""
    if isinstance(error, OSError):
        return str(error)
    first = error.diagnostics[0]
    node = f"node {first.node!r}: " if first.node else ""
    return f"{first.path.name}: {node}{first.message}"


def located(fault: Mapping[str, Any], texts: Mapping[Path, str]) -> Diagnostic:
    """The child knows only the file on disk, where the node may be elsewhere or nowhere."""
    path, line, node = Path(fault["path"]), fault["line"], fault["node"]
    if path in texts or not line:  # an attached game reads no graph files
        location = ("outputs",) if node == "outputs" else ("nodes", node)
        with contextlib.suppress(GraphError):
            graph = GraphFile(path, texts[path]) if path in texts else GraphFile.read(path)
            line = graph.toml.line_of(location)
    return Diagnostic(path, line or 1, fault["message"], node)

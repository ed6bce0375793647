"""Tells a `ShaderError` as diagnostics: on its node and line, and on the nodes that hold that."""

import contextlib
import re
from collections.abc import Iterator

import toml_rs

from ...compiler.places import PROJECT_FILE, STOCK
from ...compiler.report import Problem
from ...compiler.workspace import Workspace
from ...graphs import Diagnostic, GraphError, GraphFile
from ...graphs.diagnostics import InShader, Location
from ..scripts.sources import source_of_node
from .flattened import Use, way_to

_LONG_QUOTE = re.compile("'''|\"\"\"")


def diagnostics_of(
    workspace: Workspace, uses: list[Use], name: str, fault: InShader, message: str
) -> Iterator[Diagnostic]:
    """The innermost first. A stock graph can't be mended, so its user is blamed if it has one."""
    way = way_to(name, uses)
    if not way:
        yield Diagnostic(uses[0].unit.path, 1, f"node {name!r}: {message}")
        return
    inner, faulty = way[-1]
    for unit, node in reversed([each for each in way if STOCK not in each[0].path.parents] or way):
        with contextlib.suppress(GraphError):  # it has been spoiled since it was compiled
            graph = workspace.graph(unit.path)
            if unit is not inner:
                cause = f"node {faulty!r} of {inner.source}: {message.splitlines()[0]}"
                yield graph.toml.diagnostic(("nodes", node), cause)
                continue
            inputs = unit.nodes[node].inputs
            written = graph.nodes[node].keys if node in graph.nodes else {}
            shaders = [key for key in written if key in inputs and inputs[key].language == "glsl"]
            location = ("nodes", node, *shaders[:1])
            at = line_in(graph, location, fault.line) if shaders and fault.line else None
            at = at or graph.toml.line_of(location)
            is_pythons = node in graph.nodes and not any(port.language for port in inputs.values())
            told = message + (_defined_in(workspace, graph, node) if is_pythons else "")
            yield Diagnostic(unit.path, at, told, node, location=location, in_shader=fault)


def in_material(workspace: Workspace, source: str, name: str, message: str) -> Iterator[Diagnostic]:
    """On the node, or on the subgraph that holds it."""
    with contextlib.suppress(GraphError, Problem):  # it has been spoiled since it was compiled
        graph = workspace.graph(workspace.find(source, workspace.root / PROJECT_FILE))
        node = name.partition("/")[0]
        yield graph.toml.diagnostic(("nodes", node) if node in graph.nodes else ("kind",), message)


def _defined_in(workspace: Workspace, graph: GraphFile, node: str) -> str:
    if not (found := source_of_node(workspace, graph, node)):
        return ""
    path, root = found[0].resolve(), workspace.root
    shown = path.relative_to(root).as_posix() if path.is_relative_to(root) else path
    return f"\n{graph.nodes[node].type} is defined in {shown}:{found[1]}."


def line_in(graph: GraphFile, location: Location, line: int) -> int:
    """The line of a file on which a line of a string begins, whatever escapes the string has."""
    first = graph.toml.line_of(location)
    head, *rest = graph.toml.text.split("\n")[first - 1 :]
    if not (opening := _LONG_QUOTE.search(head)):
        return first
    written = ""
    for number, row in enumerate([head[opening.start() :], *rest], first):
        written += f"{row}\n"
        try:
            value = toml_rs.loads(f"v = {written}{opening[0]}", toml_version="1.1.0")["v"]
        except ValueError:  # the string has ended
            return number
        if value.count("\n") >= line:
            return number
    return first

"""The values that the compiler works out, and which a running game therefore never reports."""

import contextlib

from ...compiler.dataflow import Dataflow
from ...compiler.expressions.form import Const
from ...compiler.kinds import kinds
from ...compiler.report import Report, TooManyErrors
from ...compiler.units import Job, Unit
from ...compiler.workspace import Workspace
from ...graphs import GraphFile
from ...runtime.debugging.texts import short_text


def constants_of(workspace: Workspace, graph: GraphFile) -> dict[str, str]:
    """Each constant output as text, by `node.port`."""
    if kind := kinds().get(graph.kind):
        scratch = Unit(graph.path, "", "", "")
        job = Job(graph, scratch, Report(graph.toml), workspace.catalog, workspace, debug=False)
        with contextlib.suppress(TooManyErrors):
            return {
                f"{node}.{port}": short_text(value.value)
                for node, outputs in Dataflow(job, kind).values.outputs.items()
                for port, value in outputs.items()
                if isinstance(value, Const)
            }
    return {}

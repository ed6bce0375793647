"""For a graph that names a clip in a port, and doesn't run it as a node."""

from ...report import Problem
from ...units import Job, Unit
from .. import a_graph, kinds


def use_clip(job: Job, written: str) -> Unit:
    """The clip at a path, which is then built with this graph. Raises `Problem`."""
    unit = job.files.subgraph(written, job.graph.path)
    job.unit.subgraphs[unit.path] = unit
    if unit.kind in kinds() and unit.kind != "clip":
        raise Problem(f"{written!r} is {a_graph(unit.kind)}, and not a clip.")
    if not unit.code:
        raise Problem(f"{written!r} has errors. Mend those first.")
    return unit

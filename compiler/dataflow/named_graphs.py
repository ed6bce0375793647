"""For a graph that names another in a port, and doesn't run it as a node."""

from ..kinds import a_graph, kinds
from ..report import Problem
from ..units import Job, Unit


def use_graph(job: Job, written: str, kind: str, otherwise: str) -> Unit:
    """The graph at a path, which is then built with this one. Raises `Problem`.

    `otherwise` ends the message for a graph of another kind.
    """
    unit = job.files.subgraph(written, job.graph.path)
    job.unit.subgraphs[unit.path] = unit
    if unit.kind in kinds() and unit.kind != kind:
        raise Problem(f"{written!r} is {a_graph(unit.kind)}, and {otherwise}.")
    if not unit.code:
        raise Problem(f"{written!r} has errors. Mend those first.")
    return unit

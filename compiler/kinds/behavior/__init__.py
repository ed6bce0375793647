"""`behavior`: behaviour trees, whose leaves are the actions that charts use."""

import dataclasses

from ....runtime.behavior import FAILURE, SUCCESS
from ...control import SUBGRAPHS
from ...dataflow import Dataflow
from ...units import Job
from .. import Kind
from .emitter import write_tree
from .tree import OWN_TYPES, Tree, refusal


def _compile(job: Job, kind: Kind) -> None:
    job.unit.interface.exits = SUCCESS, FAILURE
    job.unit.interface.failures = (FAILURE,)
    tree = Tree(Dataflow(job, kind))
    for name, node_type in job.unit.nodes.items():  # so that the studio offers no control wire
        job.unit.nodes[name] = dataclasses.replace(node_type, exits=())
    repeats = job.graph.settings.get("repeat")
    if not isinstance(repeats, bool | None):
        job.report.error(("repeat",), "`repeat` must be true or false.")
    elif tree.root and not job.report.failed:
        write_tree(tree.flow, tree.root, repeats)


KIND = Kind(
    "behavior",
    _compile,
    subgraphs=SUBGRAPHS,
    supplies=("Context",),
    sections=("inputs", "variables", "events"),
    settings=("repeat", "while_paused"),
    has_actions=True,
    has_children=True,
    own_types=OWN_TYPES,
    refuses=refusal,
)

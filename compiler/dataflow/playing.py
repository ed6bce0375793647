"""Gives `particles.play` a port for each input of its graph."""

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

from ...nodes.library.particles.actions import play
from ...nodes.node_types import NodeType
from ..report import Problem
from ..units import Job


def with_particle_inputs(job: Job, node_type: NodeType, keys: Mapping[str, Any]) -> NodeType:
    """The port's own check says what is wrong with a graph that has none to give."""
    if node_type.definition is play and isinstance(written := keys.get("graph"), str):
        with contextlib.suppress(Problem):
            inputs = job.files.subgraph(written, job.graph.path).interface.inputs
            ports = {
                name: port for name, port in inputs.items() if name not in ("playing", "context")
            }
            return dataclasses.replace(
                node_type, inputs={**node_type.inputs, **ports, **node_type.inputs}
            )
    return node_type

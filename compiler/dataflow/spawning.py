"""Gives `object.spawn` a port for each input of its prefab."""

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

from ...graphs import GraphError
from ...nodes.library.spawn import Spawn
from ...nodes.node_types import NodeType
from ..report import Problem, Report, TooManyErrors
from ..units import Job
from .declarations import read_section


def with_prefab_inputs(job: Job, node_type: NodeType, keys: Mapping[str, Any]) -> NodeType:
    """The prefab may hold this very graph, so only its `[inputs]` are read now."""
    if node_type.definition is Spawn and isinstance(written := keys.get("prefab"), str):
        # The port's own check, or else compiling the prefab, will say what is wrong.
        with contextlib.suppress(Problem, GraphError, TooManyErrors):
            prefab = job.files.graph(job.files.find(written, job.graph.path))
            aside = dataclasses.replace(job, graph=prefab, report=Report(prefab.toml))
            ports = {name: each.port for name, each in read_section(aside, "inputs").items()}
            return dataclasses.replace(
                node_type, inputs={**node_type.inputs, **ports, **node_type.inputs}
            )
    return node_type

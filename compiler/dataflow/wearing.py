"""Gives the nodes that put a material graph on an object a port for each of its inputs."""

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

from ...nodes.library.scene_materials import Texture, place_material, set_material
from ...nodes.node_types import NodeType
from ...nodes.ports import port_of
from ..report import Problem
from ..units import Job, Unit
from .named_graphs import use_graph

_OWN = ("material", "graph", "object", "place", "context")  # any other gives way to an input


def with_material_inputs(job: Job, node_type: NodeType, keys: Mapping[str, Any]) -> NodeType:
    """The port's own check says what is wrong with a graph that has none to give."""
    written = keys.get("graph")
    if node_type.definition in (place_material, set_material) and isinstance(written, str):
        with contextlib.suppress(Problem):
            ports = dict(job.files.subgraph(written, job.graph.path).interface.inputs)
            for name, port in ports.items():
                if str(port.type) == "texture":
                    ports[name] = dataclasses.replace(
                        port_of(name, Texture, ""), doc=port.doc, asset_form="texture"
                    )
            added = {name: port for name, port in ports.items() if name not in _OWN}
            return dataclasses.replace(node_type, inputs={**node_type.inputs, **added})
    return node_type


def use_material(job: Job, written: str) -> Unit:
    """The material at a path, which is then built with this graph. Raises `Problem`."""
    unit = use_graph(job, written, "material", "only a material can be worn")
    if job.files.graph(unit.path).settings.get("fragment"):
        raise Problem(f"{written!r} is a fragment, which is only for use in other materials.")
    return unit

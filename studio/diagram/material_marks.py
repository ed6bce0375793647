"""What only a material's boxes show: a socket for each thing that it can say of its surface."""

import dataclasses
from pathlib import PurePosixPath
from typing import Any

from ...compiler.kinds.material.outputs import OUTPUTS, Settings, is_used
from ...graphs import GraphFile
from ...nodes.port_types import FLOAT
from ...nodes.ports import Port, Range
from .model import MATERIAL

# What the renderer has for an output that is left out, where that is one value.
_LEFT_OUT = {"color": "#ffffff", "alpha": 1.0, "metallic": 0.0, "roughness": 0.5, "occlusion": 1.0}


def has_surface(graph: GraphFile) -> bool:
    """Whether it is a material, and no fragment of one."""
    return graph.kind == MATERIAL and graph.settings.get("fragment") is not True


def surface_ports(graph: GraphFile) -> dict[str, Port]:
    """The outputs that have an effect, and any others that the file gives."""
    given = {k: v for k in ("shading", "blend") if isinstance(v := graph.settings.get(k), str)}
    settings, ports = dataclasses.replace(Settings(), **given), {}
    for name, output in OUTPUTS.items():
        if name in graph.outputs or is_used(name, settings):
            bounds = Range(2, 8) if name == "toon_bands" else Range(0, 1)
            port = Port(name, output.type, _LEFT_OUT.get(name, output.default), doc=output.doc)
            ports[name] = dataclasses.replace(port, range=bounds if port.type == FLOAT else None)
    return ports


def texture_name(value: Any) -> str:
    """What a node has room to say of a texture."""
    path = value.get("path", "") if isinstance(value, dict) else value
    return PurePosixPath(path).name or "none" if isinstance(path, str) else ""

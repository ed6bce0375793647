"""What a diff needs to know of node types, to tell a change from another spelling."""

from ..graphs.review.spelling import KnownPorts
from ..nodes.catalog import Catalog
from ..nodes.port_types import FLOAT, Plain, core


def known_ports(catalog: Catalog, type_name: str) -> KnownPorts:
    """Nothing is known of a subgraph, or of a type that the catalog lacks."""
    if (node_type := catalog.find(type_name)) is None:
        return KnownPorts()
    types = {name: core(port.type) for name, port in node_type.inputs.items()}
    # One number also fills a vector.
    floats = [
        name
        for name, each in types.items()
        if each == FLOAT or (isinstance(each, Plain) and each.name in ("vec2", "vec3"))
    ]
    return KnownPorts(floats, list(node_type.outputs))

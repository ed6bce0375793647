"""What the overrides of a placed prefab reach inside it."""

import dataclasses
from typing import NamedTuple

from ....compiler.kinds.scene.contents import TABLE, contents_of, prefab_of
from ....compiler.units import Unit
from .arrangement import Arrangement
from .ports import Ports


class Reached(NamedTuple):
    """A port of a node in a prefab."""

    path: str  # of that node's object, in the whole scene
    ports: Ports  # that node's
    port: str
    is_object: bool
    is_shared: bool  # a prefab's outer object and the node that places it are one object


def overrides_of(scene: Arrangement, name: str) -> dict[str, Reached]:
    """By their keys. Those that are for all the rows of a table are left out."""
    box, found = scene.boxes[name], dict[str, Reached]()

    def reach(prefab: Unit, path: str, key: str, rest: str) -> None:
        contents, (node, _, port) = contents_of(prefab), rest.partition(".")
        if not (inner := contents.nodes.get(node)) or inner.rows is not None:
            return
        steps, above = [], node
        while above and above != contents.root:
            steps.append(above)
            above = contents.nodes[above].parent
        path = "/".join([path, *reversed(steps)])
        if inner.prefab and "." in port:
            reach(inner.prefab, path, key, port)
            return
        start = key.removesuffix(port)
        given = {k.removeprefix(start): v for k, v in box.keys.items() if k.startswith(start)}
        keys = {**inner.values, **given}
        own = dataclasses.replace(box, subtitle=inner.type.name, node_type=inner.type, keys=keys)
        is_shared = bool(inner.prefab) or not steps
        found[key] = Reached(path, Ports(own), port, inner.is_object, is_shared)

    prefab = prefab_of(box.node_type) if box.node_type else None
    if box.node_type and prefab and not (box.keys.get(TABLE) or scene.is_copy(name)):
        for key in (each for each in box.node_type.inputs if "." in each):
            reach(prefab, scene.path(name), key, key)
    return found

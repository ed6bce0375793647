"""Gives a node whose type is a scene its ports, and checks how it is used."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from ....graphs.diagnostics import Location
from ....nodes import Asset, Color, Vec3
from ....nodes import Unit as In
from ....nodes.library.scene import place_crowd
from ....nodes.library.scene_tables import TABLE_SUFFIXES
from ....nodes.library.spawn import Spawn
from ....nodes.node_types import RESULT, Method, node_type_of
from ....nodes.ports import Port, port_of
from ....runtime.world import GameObject
from ...dataflow import Dataflow
from ...dataflow.binding import Bound
from ...dataflow.values import is_computed
from ...units import Job, Unit
from .contents import TABLE, contents_of, override_of, paths_in, prefab_of

_PORTS = (
    port_of("position", Annotated[Vec3, In("m"), "Of the prefab's origin."], Vec3(0)),
    port_of(
        "rotation", Annotated[Vec3, In("°"), "Roll about Z, then pitch about X, then yaw."], Vec3(0)
    ),
    port_of("scale", Vec3, Vec3(1)),
    port_of("visible", bool, True),
    port_of("tint", Annotated[Color, "Multiplies the base colour of all its models."], Color(1)),
    port_of(
        TABLE,
        Annotated[str, Asset(*TABLE_SUFFIXES), "With one, it is a group with a copy for each row."],
        "",
    ),
)


def plain_ports(prefab: Unit) -> dict[str, Port]:
    """Those that any node which places a scene has."""
    return {port.name: port for port in _PORTS} | prefab.interface.inputs


def with_prefab_ports(job: Job, bound: Bound, prefab: Unit) -> Bound:
    """Of the many ports inside the prefab, it has those that it overrides."""
    inputs, keys = plain_ports(prefab), {}
    for location, value in written_keys(prefab, bound.node.keys):
        key, at = ".".join(map(str, location)), (*bound.node.location, *location)
        if key in keys:
            job.report.error(at, f"{key!r} is given twice, with and without quotes. Remove one.")
        elif "." not in key or key in inputs:
            keys[key] = value
        else:
            with job.report.catching(at, f"override {key[:80]!r}: "):
                inputs[key], keys[key] = override_of(prefab, key).port, value
    node_type = dataclasses.replace(
        bound.type,
        inputs=inputs,
        outputs={RESULT: port_of(RESULT, GameObject)},
        methods={"__call__": Method(tuple(inputs), {"place": "Place"}, False, ("place",))},
        result="single",
    )
    return Bound(bound.node, node_type, keys)


def written_keys(prefab: Unit, keys: Mapping[str, Any]) -> Iterator[tuple[Location, Any]]:
    """Each value, and where in its node it is. TOML takes a bare `a.b = 1` for a table `a`."""
    plain = plain_ports(prefab)
    for key, value in keys.items():
        if key in plain:
            yield (key,), value
        else:
            yield from _flattened(prefab, (key,), value)


def _flattened(prefab: Unit, location: Location, value: Any) -> Iterator[tuple[Location, Any]]:
    is_table = isinstance(value, dict) and value and not is_computed(value)
    if not is_table or _is_at_port(prefab, ".".join(map(str, location))):
        yield location, value
        return
    for key, inner in value.items():
        yield from _flattened(prefab, (*location, key), inner)


def _is_at_port(scene: Unit, key: str) -> bool:
    """Whether a table there is one value, such as a dataclass."""
    name, _, rest = key.partition(".")
    if (inner := contents_of(scene).nodes.get(name)) is None:
        return False
    return rest in inner.type.inputs or bool(inner.prefab and _is_at_port(inner.prefab, rest))


def is_free_input(name: str) -> bool:
    """A scene's inputs are ports of the nodes that place it or spawn it, which have others."""
    spawn = node_type_of(Spawn)
    taken = *(port.name for port in _PORTS), *spawn.inputs, *spawn.exits, "context"
    return name not in taken and "." not in name


def check_inputs(flow: Dataflow) -> None:
    """Reports those that couldn't be set from outside, or left unset."""
    for name, declared in flow.inputs.items():
        if not is_free_input(name):
            message = "the nodes that place or spawn a scene have another use for it. Rename it."
            flow.job.report.error(("inputs", name), f"input {name!r}: {message}")
        elif declared.default is None:
            message = "a scene must also start with nothing given. Add a `default`."
            flow.job.report.error(("inputs", name), f"input {name!r}: {message}")


def check_added_children(flow: Dataflow, placed: Sequence[str]) -> None:
    """They go under the prefab's outer object, beside its own."""
    graph, contents = flow.job.graph, contents_of(flow.job.unit)
    for name in placed:
        prefab, added = prefab_of(flow.nodes[name].type), graph.children_of(name)
        if not (prefab and added):
            continue
        depth = 2 if contents_of(prefab).root else 1
        inside = list(paths_in(prefab))
        taken = {path[-1] for path, _, _ in inside if len(path) == depth}
        outer = (unit.nodes[node] for path, unit, node in inside if len(path) < depth)
        at = flow.nodes[name].at("children")
        if (rows := contents.nodes[name].rows) is not None:
            taken = rows.keys()
        elif any(each.definition is place_crowd for each in outer):
            flow.job.report.error(at, f"{prefab.source} is a crowd, which takes no more children.")
        for child in (each for each in added if each in taken and each in contents.nodes):
            message = (
                f"it has a child {child!r} already, from its prefab or table. Rename this one."
            )
            flow.job.report.error(at, message)

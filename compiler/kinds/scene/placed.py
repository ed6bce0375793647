"""Every node that a scene places, also inside its prefabs, with their overrides worked in."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ....nodes.node_types import NodeType
from ...units import Unit
from .contents import BYPASS, contents_of, prefab_of


class Placed(NamedTuple):
    """An object or an attached graph."""

    path: str
    type: NodeType
    values: Mapping[str, Any]  # None stands for one that is wired
    node: str  # of the outermost scene: itself, or the prefab that it is in

    @property
    def parent(self) -> str:
        """The path of the object that it is a child of."""
        return self.path.rpartition("/")[0]


def placed_in(scene: Unit, is_wanted: Callable[[NodeType], bool]) -> Iterator[Placed]:
    """Parents and earlier children first."""
    return _walk(scene, "", {}, lambda each: is_wanted(each) and not prefab_of(each))


def all_placed_in(scene: Unit) -> Iterator[Placed]:
    """Likewise, with each placing of a prefab before what that holds."""
    return _walk(scene, "", {}, lambda each: True)


def _walk(
    scene: Unit, path: str, overrides: Mapping[str, Any], is_wanted: Callable[[NodeType], bool]
) -> Iterator[Placed]:
    """A placed prefab's one outer object has the `path` itself."""
    contents = contents_of(scene)
    paths: dict[str | None, str] = {None: path}
    for name, inner in contents.nodes.items():
        own = {
            key.removeprefix(f"{name}."): value
            for key, value in overrides.items()
            if key.startswith(f"{name}.")
        }
        if inner.parent not in paths or own.get(BYPASS, False) is not False:
            continue
        is_root = bool(path) and name == contents.root
        here = paths[name] = path if is_root else f"{paths[inner.parent]}/{name}".lstrip("/")
        values = {**inner.values, **own}
        if prefab := inner.prefab:
            copies = {f"{here}/{row}": cells for row, cells in (inner.rows or {}).items()}
            if is_wanted(inner.type):
                placings = {here: values, **copies}.items()
                yield from (Placed(start, inner.type, ports, name) for start, ports in placings)
            for start, cells in copies.items() if inner.rows is not None else [(here, {})]:
                inside = _walk(prefab, start, {**values, **cells}, is_wanted)
                yield from (each._replace(node=name) for each in inside)
        elif is_wanted(inner.type):
            defaults = {key: port.default for key, port in inner.type.inputs.items()}
            yield Placed(here, inner.type, defaults | values, name)

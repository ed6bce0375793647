"""Finds the names of collision layers that nothing in the project's scenes is in."""

from collections.abc import Iterable, Iterator

from ..graphs import GraphFile
from ..graphs.diagnostics import Location, listing, suggestion
from ..graphs.model import items_of
from ..nodes import library
from ..runtime.physics.rigid.parts import DEFAULT_LAYER
from .kinds.scene.contents import contents_of, prefab_of
from .kinds.scene.prefabs import written_keys
from .survey import Finding, Survey
from .units import Unit

_NAMING = "layers", "collides_with", "ignores"
_ON_TERRAIN = "scene.vegetation", "scene.grass"  # whose `layers` are a terrain's


def unknown_layers(survey: Survey) -> Iterator[Finding]:
    """With no scene the world is a host program's, and may have any."""
    scenes = [unit for unit in survey.graphs if unit.kind == "scene"]
    if not (survey.workspace.project and scenes and all(unit.code for unit in scenes)):
        return
    if None in (given := set(_layers_given(scenes))):
        return
    known = sorted({DEFAULT_LAYER, *filter(None, given)})
    for unit in survey.asked:
        for location, name in _layers_named(survey.graphs[unit], unit):
            if name not in known and not survey.is_in_python(name):
                advice = suggestion(name, known, f"The layers are {listing(known)}.")
                yield unit, location, f"nothing in any scene is in the layer {name[:80]!r}.{advice}"


def _layers_given(scenes: Iterable[Unit]) -> Iterator[str | None]:
    """None stands for one that is computed."""
    for inner in (each for scene in scenes for each in contents_of(scene).nodes.values()):
        for values in (inner.values, *(inner.rows or {}).values()):
            for port, value in values.items():
                if port.rpartition(".")[2] == "layer" and isinstance(value, str | None):
                    yield value


def _layers_named(graph: GraphFile, unit: Unit) -> Iterator[tuple[Location, str]]:
    for name, node_type in unit.nodes.items():
        if (node := graph.nodes[name]).bypass or node.type in _ON_TERRAIN:
            continue
        if prefab := prefab_of(node_type):
            written = [
                each for each in written_keys(prefab, node.keys) if each[0][0] not in _NAMING
            ]
        elif node_type.definition.__module__.startswith(library.__name__):
            written = [((key,), value) for key, value in node.keys.items()]
        else:
            continue
        for keys, value in written:
            if str(keys[-1]).rpartition(".")[2] in _NAMING:
                items = items_of(value, (*node.location, *keys))
                yield from ((at, each) for at, each in items if isinstance(each, str))

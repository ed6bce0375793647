"""Finds typed paths, tags and agent variables that nothing in the project's scenes has."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..graphs import GraphFile
from ..graphs.diagnostics import Location, suggestion
from ..nodes import library
from ..nodes.node_types import NodeType
from ..runtime.events import EVERYONE, HOST, SELF
from .dataflow.values import is_computed
from .kinds.scene.contents import contents_of, override_of, paths_in, prefab_of
from .refactoring.mentions import Mention
from .survey import Finding, Survey
from .units import Unit

# All up to the last spawned object in a path, such as `cave/slime.3`, less that object's name.
_SPAWNED = re.compile(r"(?:.*/)?([^/]+)\.\d+(?=/|\Z)")
_NUMBER = re.compile(r"#\d+\Z")  # of one in a scene.point_masses
_AGENT = re.compile(r"/[^/]+#\d+\Z")  # of a crowd, after the crowd's own path
_UPWARDS = re.compile(r"(?:\.\.?(?:/|\Z))*")


@dataclass
class _World:
    """What all the scenes and prefabs have between them."""

    paths: set[str] = field(default_factory=set)
    tails: set[str] = field(default_factory=set)  # how paths end, for those that are relative
    tags: set[str] = field(default_factory=set)
    has_unknown_tags: bool = False
    makers: set[str] = field(default_factory=set)  # users' own types, which may add more objects


def unknown_objects(survey: Survey) -> Iterator[Finding]:
    """With no scene the world is a host program's, and may have anything."""
    scenes = [unit for unit in survey.graphs if unit.kind == "scene"]
    if not (survey.workspace.project and scenes and all(unit.code for unit in scenes)):
        return
    world = _World()
    for unit in scenes:
        _add_scene(world, survey.graphs[unit], unit)
        _add_prefabs(world, unit)
    for unit, graph in survey.graphs.items():
        for name, node in graph.nodes.items() if unit.kind == "particles" else ():
            if node.keys.get("scene_fields") and isinstance(own := node.keys.get("tags", []), list):
                world.tags.update([name, *map(str, own)])
    shared = (each for unit in survey.graphs for each in unit.interface.scopes.items())
    variables = {name for name, scope in shared if scope == "agent"}
    for unit in survey.asked:
        graph = survey.graphs[unit]
        sought = *_tags_sought(graph, unit), *_paths_in_tables(unit, survey.mentions[unit])
        for location, role, text in (*survey.mentions[unit], *sought):
            is_off = location[0] == "nodes" and graph.nodes[str(location[1])].bypass
            if is_off or not text or survey.is_in_python(text):
                continue
            if role == "object" and (fault := _path_fault(text, world)):
                yield unit, location, fault
            elif role == "tag" and not (text in world.tags or world.has_unknown_tags):
                advice = suggestion(text, world.tags, "Add it to an object's `tags`.")
                yield unit, location, f"no object in any scene has the tag {text!r}.{advice}"
            elif role == "agent_variable" and text not in variables and survey.is_complete:
                advice = suggestion(text, variables, 'Declare it with `scope = "agent"`.')
                yield unit, location, f"no graph has an agent variable {text!r}.{advice}"


def _is_built_in(node_type: NodeType) -> bool:
    return node_type.definition.__module__.startswith(library.__name__)


def _add_scene(world: _World, graph: GraphFile, unit: Unit) -> None:
    objects = [name for name, each in unit.nodes.items() if "Place" in each.needs]
    outer = [name for name in objects if name not in graph.parents]
    # A prefab with several outer objects is spawned in a group that is named after its file.
    group = [unit.path.name.partition(".")[0]] * (len(outer) != 1)
    world.paths.update(group)
    for name in objects:
        line = [name]
        while line[0] in graph.parents:
            line.insert(0, graph.parents[line[0]])
        world.paths |= {"/".join(line), "/".join(group + line)}
        world.tails |= {"/".join(line[start:]) for start in range(len(line))}
        if is_computed(tags := graph.nodes[name].keys.get("tags", [])):
            world.has_unknown_tags = True
        elif isinstance(tags, list):
            world.tags.update(map(str, tags))
        if not (_is_built_in(unit.nodes[name]) or prefab_of(unit.nodes[name])):
            world.makers.add(name)
            world.has_unknown_tags = True


def _add_prefabs(world: _World, unit: Unit) -> None:
    """What is inside the prefabs that a scene places. Their own scenes give their own tags."""
    contents = contents_of(unit)
    group = [unit.path.name.partition(".")[0]] * (contents.root is None)
    for line, scene, node in paths_in(unit):
        is_driven = getattr(scene.nodes[node].definition, "kind", "") == "particles"  # by its path
        if is_driven or "Place" in scene.nodes[node].needs:
            world.paths |= {"/".join(line), "/".join([*group, *line])}
            world.tails |= {"/".join(line[start:]) for start in range(len(line))}
    for inner in (each for each in contents.nodes.values() if each.prefab):
        for values in (inner.values, *(inner.rows or {}).values()):
            for tags in (each for port, each in values.items() if port.endswith(".tags")):
                world.has_unknown_tags |= tags is None
                world.tags.update(tags if isinstance(tags, list) else ())


def _tags_sought(graph: GraphFile, unit: Unit) -> Iterator[tuple[Location, str, str]]:
    for name, node_type in unit.nodes.items() if unit.kind != "particles" else ():
        tag = graph.nodes[name].keys.get("tag")
        if isinstance(tag, str) and "tag" in node_type.inputs and _is_built_in(node_type):
            yield ("nodes", name, "tag"), "tag", tag


def _paths_in_tables(unit: Unit, typed: list[Mention]) -> Iterator[tuple[Location, str, str]]:
    """Each that a node of a scene is given, once, less those that are typed on it."""
    seen = {(each.location[:2], each.text) for each in typed}
    for name, inner in contents_of(unit).nodes.items() if unit.kind == "scene" else ():
        rows, paths = [inner.values, *(inner.rows or {}).values()], set[str]()
        for key in {key for row in rows for key in row}:
            port = inner.type.inputs.get(key)
            if port is None and inner.prefab:
                port = override_of(inner.prefab, key).port
            if port and port.refers == "object":
                cells = (row.get(key) or [] for row in rows)
                paths.update(*([each] if isinstance(each, str) else each for each in cells))
        at = "nodes", name
        yield from ((at, "object", path) for path in sorted(paths) if (at, path) not in seen)


def _path_fault(written: str, world: _World) -> str | None:
    """A graph can be attached anywhere, so a relative path is sought below every object."""
    if written in (EVERYONE, SELF, HOST):
        return None
    path = posixpath.normpath(written) if written.startswith(".") else written
    if _NUMBER.search(path) and _path_fault(_NUMBER.sub("", written), world) is None:
        return None
    path = path if path in world.paths else _AGENT.sub("", path)
    rest, known = _UPWARDS.sub("", path, count=1), world.paths
    start = path.removesuffix(rest)
    if spawned := _SPAWNED.match(rest):
        start, rest = "", spawned[1] + rest[spawned.end() :]
    elif written.startswith("."):
        start, known = start or "./", world.tails
    if not rest or rest in known or not world.makers.isdisjoint(rest.split("/")[:-1]):
        return None
    # The commonest slip is the right name, without the objects that it is under.
    meant = [each for each in sorted(known) if each.endswith(f"/{rest}")] or known
    options = [SELF, HOST] if rest.startswith("@") else [start + each for each in meant]
    nearest = f" Did you mean {options[0]!r}?" if meant is not known else suggestion(path, options)
    return f"no scene or prefab has an object {written[:80]!r}.{nearest}"

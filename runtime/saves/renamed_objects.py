"""Follows the renamed nodes of scenes, which are parts of the paths of objects and graphs."""

import functools
import posixpath
from collections.abc import Iterator, Sequence
from typing import Any

from ..blueprints import Blueprint, prefabs_of
from ..settings import Settings
from .files import Save

Saved = dict[str, Any]


def follow_objects(
    save: Save, settings: Settings, renames: Sequence[tuple[str, str]], states: list[Saved]
) -> None:
    """Changes the tables that go by path, and each text in `states` that is a renamed path."""
    snapshot, origin = save.snapshot, save.origin
    if (level := snapshot["levels"]["current"]) not in (settings._first_level, *settings.levels):
        return
    paths = _new_paths(save, settings._classes_of(level)[0], renames)

    def moved(text: str) -> str:
        path, mark, number = text.partition("#")
        return paths.get(path, path) + mark + number

    def within(data: Any) -> Any:
        if isinstance(data, dict):  # a graph that is inside has a turn of its own
            is_graph = id(data) in graphs
            return data if is_graph else {key: within(value) for key, value in data.items()}
        if isinstance(data, list):
            return [*map(within, data)]
        return moved(data) if isinstance(data, str) else data

    graphs = set(map(id, states))
    for state in states:
        state |= {key: within(state[key]) for key in ("variables", "nodes") if key in state}
        if isinstance(state.get("delayed"), list):
            for *_, event in state["delayed"]:
                event[1:] = within(event[1:])
        for key, column in state.get("rows", {}).items():
            if key.startswith(("variables.", "nodes.")) and "texts" in column:
                column["texts"] = within(column["texts"])
    for event in snapshot["events"]:
        event[1:] = within(event[1:])
    for key in ("variables", "census", "shared", "jobs", "systems"):
        snapshot[key] = within(snapshot[key])
    origin["modifiers"], origin["joints"] = within(origin["modifiers"]), within(origin["joints"])
    for table in _tables_by_path(snapshot, origin):
        items = [(moved(path), value) for path, value in table.items()]
        table.clear()
        table.update(items)


def _tables_by_path(snapshot: Saved, origin: Saved) -> Iterator[Saved]:
    systems = snapshot["systems"]
    yield from (snapshot["objects"], snapshot["graphs"], snapshot["census"]["inputs"])
    yield from (snapshot["shared"]["agents"], systems.get("masses", {}).get("groups", {}))
    yield from (systems.get(name, {}) for name in ("modifiers", "motions", "sequences"))
    yield from (each for each in systems.get("bodies", {}).values() if isinstance(each, dict))
    yield from (origin[key] for key in ("objects", "modifiers", "masses", "joints"))
    yield from systems.get("animation", {}).values()
    yield from (origin["graphs"], origin["crowds"])
    yield from (origin.get(key, {}) for key in ("animators", "animation_graphs"))


def _new_paths(save: Save, scene: Any, renames: Sequence[tuple[str, str]]) -> dict[str, str]:
    """A path changes where the build has the new name in that place, and the save didn't."""
    census, origin, prefabs = save.snapshot["census"], save.origin, prefabs_of(scene)
    spawned = {each["path"]: prefabs.get(each["prefab"]) for each in census["spawned"]}
    former: set[str] = {
        *origin["objects"],
        *origin["graphs"],
        *origin["crowds"],
        *census["destroyed"],
    }
    present, paths = set(_paths_in(Blueprint(scene))), {"": ""}

    def renamed(name: str) -> str:
        return functools.reduce(lambda now, pair: pair[1] if now == pair[0] else now, renames, name)

    for path in sorted(former, key=lambda each: each.count("/")):
        above, _, name = path.rpartition("/")
        new, parent = renamed(name), paths.get(above, above)
        is_taken = posixpath.join(above, new) in former and renamed(new) == new
        is_renamed = posixpath.join(parent, new) in present and not is_taken
        paths[path] = posixpath.join(parent, new if is_renamed else name)
        if prefab := spawned.get(path):
            inner = (each.partition("/")[2] for each in _paths_in(prefab))
            present.update(f"{paths[path]}/{each}" for each in inner)
    return paths


def _paths_in(blueprint: Blueprint) -> Iterator[str]:
    yield from (thing.path for thing in blueprint.world.objects)
    yield from (f"{each.owner.path}/{each.name}" for each in blueprint.attachments)

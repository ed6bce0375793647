"""Gives a save the names that the project has now, by the `renamed` list of `wirework.toml`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..events import ACTION_EVENTS
from ..moved_files import followed
from ..settings import Settings
from .files import Save
from .renamed_objects import follow_objects

Saved = dict[str, Any]
Respell = Callable[[str], str]

# The parts of a graph's state whose keys, or whose texts, are the names of its nodes.
_KEYED = ("nodes", "running", "awaited", "timers", "history", "places", "notes", "ready", "sampled")
_NAMING = ("active", "history", "places", "notes", "trigger", "asked", "possible")
_NAMING += ("roles", "triggers")
_NAMING_COLUMNS = ("state", "regions.", "history.")


def follow_renames(save: Save, settings: Settings) -> None:
    """Changes it in place, by those that were made after it was written."""
    known, objects = list(save.renamed), []
    for entry in settings.renamed:
        if entry in known:
            known.remove(dict(entry))
        elif "file" in entry:
            _follow_file(save, entry["file"], entry["to"])
        elif "event" in entry:
            _follow_event(save, entry["event"], entry["to"])
        elif "action" in entry:
            for family in ACTION_EVENTS:
                _follow_event(save, f"{family}.{entry['action']}", f"{family}.{entry['to']}")
        elif "bus" in entry:
            for sound in _sounds(save).get("sounds", ()):
                if sound.get("bus", "effects") == entry["bus"]:
                    sound["bus"] = entry["to"]
        elif "variable" in entry:
            _follow_variable(save, entry)
            if entry.get("graph") == getattr(settings.mixer, "SOURCE", ""):
                _rekey(_sounds(save).get("inputs"), _swap(entry["variable"], entry["to"]))
        elif entry["graph"].endswith(".scene.toml"):
            objects.append((entry["node"], entry["to"]))
        else:
            _follow_node(save, entry["graph"], entry["node"], entry["to"])
    if objects:
        follow_objects(save, settings, objects, [state for state, _, _ in _states(save)])


def _states(save: Save) -> list[tuple[Saved, str, str]]:
    """Each graph's saved state and start, at any depth, with its file and its path from the top."""
    shapes, found = save.origin["shapes"], []

    def visit(state: Saved, source: str, path: str) -> None:
        found.append((state, source, path))
        for each in (*state.get("runs", ()), *state.get("agents", ())):
            visit(each, source, path)
        for name, inner in state.get("nodes", {}).items():
            if inner and (kind := shapes[source]["types"].get(name, [""])[0]) in shapes:
                visit(inner, kind, f"{path}{name}/")
            elif name.endswith("/.rows") and inner and inner["source"] in shapes:  # of a screen
                for row in inner["each"]:
                    visit(row, inner["source"], f"{path}{name}/")

    for name, start in (save.origin["graphs"] | save.origin["crowds"]).items():
        visit(start, start["source"], "")
        visit(save.snapshot["graphs"].get(name, {}), start["source"], "")
    return found


def _sounds(save: Save) -> Saved:
    return save.snapshot["systems"].get("sounds", {})


def _characters(save: Save, graph: str | None) -> Iterator[tuple[Saved, Saved]]:
    """The state of each that an animation graph poses, and the inputs that it started with."""
    states = save.snapshot["systems"].get("animation", {}).get("characters", {})
    for path, source in save.origin.get("animation_graphs", {}).items():
        if source == graph and path in states:
            yield states[path], save.origin["animators"].get(path, {})


def _rekey(table: Any, respell: Respell) -> None:
    if isinstance(table, dict):
        items = [(respell(key), value) for key, value in table.items()]
        table.clear()
        table.update(items)


def _respelled(data: Any, respell: Respell) -> Any:
    if isinstance(data, dict):
        return {respell(key): _respelled(value, respell) for key, value in data.items()}
    if isinstance(data, list):
        return [_respelled(each, respell) for each in data]
    return respell(data) if isinstance(data, str) else data


def _swap(old: str, new: str) -> Respell:
    return lambda name: new if name == old else name


def _under(old: str, new: str, marks: str) -> Respell:
    """For a name, and for those that go on from it after one of some marks."""
    starts = tuple(old + mark for mark in marks)
    return lambda name: new + name[len(old) :] if name == old or name.startswith(starts) else name


def _follow_file(save: Save, old: str, new: str) -> None:
    """Any text may be the path: a graph's source, a level, or an asset in a variable."""
    for table in (save.snapshot, save.origin):
        table.update(_respelled(table, lambda text: followed(text, old, new)))


def _follow_event(save: Save, old: str, new: str) -> None:
    event, payload = _under(old, new, "."), _under(f"events/{old}", f"events/{new}", ".")
    for each in save.snapshot["events"]:
        each[0] = event(each[0])
    for sound in _sounds(save).get("sounds", ()):
        sound["markers"] = _respelled(sound.get("markers", []), event)
    for state, _, _ in _states(save):
        _rekey(state.get("nodes"), payload)
        _rekey(state.get("rows"), _under(f"nodes.events/{old}", f"nodes.events/{new}", ".:"))
        for table in (state.get("awaited", {}), state.get("awaits", {})):
            table.update({action: [*map(event, events)] for action, events in table.items()})
        if isinstance(delayed := state.get("delayed", []), dict):  # a kernel's
            delayed["name"]["texts"] = [*map(event, delayed["name"]["texts"])]
        else:
            for *_, each in delayed:
                each[0] = event(each[0])
    for shape in save.origin["shapes"].values():
        _rekey(shape["types"], payload)


def _follow_variable(save: Save, entry: Mapping[str, str]) -> None:
    old, new, scope = entry["variable"], entry["to"], entry.get("scope")
    shapes, snapshot, swap = save.origin["shapes"], save.snapshot, _swap(old, new)
    sharing = {source for source, shape in shapes.items() if shape["scopes"].get(old, "") == scope}
    for state, source, _ in _states(save):
        if source in sharing or source == entry.get("graph"):
            _rekey(state.get("variables"), swap)
            _follow_in_learned(state, f"inputs.{old}", f"inputs.{new}")
            _rekey(state.get("rows"), _under(f"variables.{old}", f"variables.{new}", "."))
    for state, starts in _characters(save, entry.get("graph")):
        _rekey(state.get("inputs"), swap)
        _rekey(starts, swap)
    for source in sharing:
        _rekey(shapes[source]["scopes"], swap)
    boards = {"game": {"": snapshot["variables"]}, "squad": snapshot["shared"]["squads"]}
    boards["agent"] = snapshot["shared"]["agents"]
    for board in boards.get(scope or "", {}).values():
        _rekey(board, swap)
    for each in snapshot["census"]["spawned"]:
        if each["prefab"] == entry.get("graph"):
            _rekey(snapshot["census"]["inputs"].get(each["path"]), swap)


def _follow_node(save: Save, graph: str, old: str, new: str) -> None:
    def respell(name: str) -> str:
        """A timer's name has those of its two states, and a history's that of its region."""
        parts = [name] if name.startswith("events/") else name.split("/")
        return "/".join(new if each == old else each for each in parts)

    shapes = save.origin["shapes"]
    for state, source, path in _states(save):
        for use in _uses(shapes, source, graph) if not path else ():
            _rekey(state.get("draws"), _under(use + old, use + new, "/"))
            for table in ("nodes", "draws"):
                column = _under(f"{table}.{use}{old}", f"{table}.{use}{new}", ":/")
                _rekey(state.get("rows"), column)
        if source != graph:
            continue
        for key in _KEYED:
            if key not in _NAMING:
                _rekey(state.get(key), respell)
        state |= {key: _respelled(state[key], respell) for key in _NAMING if key in state}
        _rekey(state.get("awaits"), respell)
        _follow_in_learned(state, old, new)
        _follow_node_in_rows(state.get("rows", {}), respell)
    for state, _ in _characters(save, graph):
        for key in ("nodes", "draws"):
            _rekey(state.get(key), _under(old, new, "/"))
    if shape := shapes.get(graph):
        _rekey(shape["types"], respell)
        for key in ("actions", "parents", "parallel", "held", "initial", "histories"):
            shape[key] = _respelled(shape[key], respell)


def _follow_in_learned(state: Saved, old: str, new: str) -> None:
    if learned := state.get("learned"):
        respell, wiring = _under(old, new, "./"), learned["wiring"]
        features = {name for name in wiring if name.startswith("inputs.")}
        for name in (name for name in wiring if "/" not in name and name not in features):
            wiring[name] = [*map(respell, wiring[name])]  # a layer's sources
        _rekey(wiring, respell)
        _rekey(learned["weights"], respell)


def _follow_node_in_rows(rows: Saved, respell: Respell) -> None:
    def column(key: str) -> str:
        table, _, name = key.partition(".")
        is_named = table in ("running", "awaited", "timers", "regions", "history")
        return f"{table}.{respell(name)}" if is_named else key

    _rekey(rows, column)
    for key in (key for key in rows if key.startswith(_NAMING_COLUMNS)):
        rows[key]["texts"] = [*map(respell, rows[key]["texts"])]


def _uses(shapes: Saved, outer: str, graph: str, path: str = "") -> Iterator[str]:
    """The path of each instance of a graph within another, as the start of its nodes' paths."""
    if outer == graph:
        yield path
    for name, (kind, *_) in shapes[outer]["types"].items():
        if kind in shapes:
            yield from _uses(shapes, kind, graph, f"{path}{name}/")

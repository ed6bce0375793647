"""Input for a graph that is tried: sending an action's event also puts the action in that state."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...compiler.input_map import action_in
from ...runtime import Game
from ...runtime.input.bindings import name_fault, read_action
from ...runtime.input.controls import REST, SHAPES

_SHAPE_READ = {"input.axis": "axis", "input.vector": "vector"}


def guessed_map(read: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """An input map for a graph with no project, from each name and the type of its node."""
    names = {name: _SHAPE_READ.get(node_type, "button") for name, node_type in sorted(read)}
    return {
        name: {"type": shape}
        for name, shape in names.items()
        if name not in SHAPES and not name_fault(name)
    }


def events_for(actions: Mapping[str, Any], read: Iterable[str]) -> set[str]:
    """Those that work the actions which a graph reads as values."""
    shapes = {name: read_action(actions[name]).shape for name in read if name in actions}
    return {
        f"action.{change}.{name}"
        for name, shape in shapes.items()
        for change in (("press", "release") if shape == "button" else ("change",))
    }


def mirror(game: Game, event: str, payload: Mapping[str, Any]) -> None:
    """Has nodes read what an event says, if it is an action's."""
    actions, (family, name) = game.input._door.actions, action_in(event) or ("", "")
    if name not in actions.map:
        return
    shape, value = actions.map[name].shape, float(payload.get("value", 0))
    x, y = payload.get("vector", REST) if shape == "vector" else (value, 0.0)
    if family == "action.press" and shape == "button":
        x = 1.0
    actions.pretend(name, REST if family == "action.release" else (x, y))

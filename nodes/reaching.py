"""How the library's nodes reach objects by their paths, and the optional parts of a world."""

import functools
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from ..runtime.context import Context
from ..runtime.errors import WireworkError
from ..runtime.input.idle import Idle
from ..runtime.object_paths import whole_path
from ..runtime.world_faults import lacking
from .ports import Refers

if TYPE_CHECKING:
    from ..runtime import Game
    from ..runtime.paths import PathMap

Ability = TypeVar("Ability")
_IDLE = Idle()

Path = Annotated[
    str,
    Refers("object"),
    "An object's path, such as `tower/lamp` or `./sword`. `.` is this graph's, and empty is none.",
]


def locate(context: Context, path: str) -> Any | None:
    """The object at a path, or None if that is empty or it is gone. A misspelling is an error."""
    if path == ".":
        return context.object
    if not path:
        return None
    world = context.world
    if path[0] == ".":
        path = whole_path(world.path(context._agent.object), path)
    thing = world.find(path)
    if thing is None and (is_gone := getattr(world, "is_gone", None)) and not is_gone(path):
        raise LookupError(f"there is no object {path!r} in the world")
    return thing


def require(context: Context, path: str) -> Any:
    """The object at a path, for a node that has no way to go on without it."""
    if not path:
        raise LookupError("its path is empty, and so leads to no object. Ask object.exists first")
    if (thing := locate(context, path)) is None:
        raise LookupError(f"there is no object {path!r} in the world now. Ask object.exists first")
    return thing


def full_path(context: Context, path: str) -> str:
    """A path from the top of the world. One that starts with a dot is from here."""
    if not path.startswith("."):
        return path
    return whole_path(context.world.path(context.object), path)


def path_map_of(context: Context) -> "PathMap | None":
    """The map that the graph's object walks on, if its world has `PathMaps` and gives one."""
    ask = getattr(context.world, "path_map", None)
    return ask(context.object) if ask else None


def world_with(context: Context, protocol: type[Ability]) -> Ability:
    """The world, which must have the methods of one of the optional protocols."""
    world: Any = context.world
    return world if _has_all(type(world), protocol) else _checked(world, protocol, "a world")


def input_with(context: Context, protocol: type[Ability]) -> Ability:
    """The world's `input`, which must have the methods of a protocol. With none, an idle one."""
    source: Any = getattr(context.world, "input", None) or _IDLE
    return source if _has_all(type(source), protocol) else _checked(source, protocol, "an input")


def _checked(source: Any, protocol: type[Ability], what: str) -> Ability:
    if missing := [name for name in _methods_of(protocol) if not hasattr(source, name)]:
        advice = lacking(source, getattr(protocol, missing[0]))
        raise WireworkError(f"this node needs {what} with {protocol.__name__}. {advice}")
    return source


@functools.lru_cache(maxsize=256)
def _has_all(cls: type, protocol: type) -> bool:
    return all(hasattr(cls, name) for name in _methods_of(protocol))


@functools.cache
def _methods_of(protocol: type) -> list[str]:
    return [name for name in vars(protocol) if not name.startswith("_")]


def game_of(context: Context) -> "Game | None":
    """None for a graph that runs alone, or in a host."""
    levels = getattr(context.world, "levels", None)  # only a game has them
    return levels and levels._game


def world_time(context: Context) -> float:
    """The world's own, which is behind that of a graph that has run during a pause."""
    game = game_of(context)
    return game.world_clock.tick / game.world_clock.rate if game else context.time

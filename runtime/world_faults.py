"""Says what is wrong with a host's world. It looks only after an error, so it costs no time."""

import inspect
import re
import traceback
from collections.abc import Iterator
from typing import Any

from . import protocols
from .context import Context
from .maths import Vec3

_PLACES = ("position", "forward", "middle")


def _protocol_methods() -> dict[str, Any]:
    classes = (each for each in vars(protocols).values() if getattr(each, "_is_protocol", False))
    return {
        name: method
        for each in classes
        if each.__module__ == protocols.__name__ and not each.__name__.startswith("Input")
        for name, method in vars(each).items()
        if not name.startswith("_")
    }


def header_of(method: Any) -> str:
    """How a method's definition begins."""
    text = re.sub(r"([>:] )'([^']+)'", r"\1\2", str(inspect.signature(method)))
    text = re.sub(r"(?:\w+\.)+|, /", "", text).replace("~Numbers", "tuple")
    text = re.sub(r"Optional\[(\w+)\]", r"\1 | None", text)
    text = re.sub(r"\b(vec[23]|quat)\b", lambda name: name[0].title(), text)
    return f"`def {method.__name__}{text}`"


def lacking(owner: object, method: Any) -> str:
    """Advice for a world that lacks a method."""
    return f"Give {type(owner).__name__} the method `{method.__name__}`: {header_of(method)}"


def wrong_result(owner: object, method: Any, result: object, wanted: str) -> str:
    """The fault of a method that has returned the wrong thing."""
    name = f"{type(owner).__name__}.{method.__name__}"
    return f"{name} gave {result!r:.60}, and must give {wanted}: {header_of(method)}"


def wrong_parameters(owner: object, method: Any) -> str | None:
    """The fault of a world's method that can't be called as another can, if it has that."""
    name, parameters = method.__name__, [*inspect.signature(method).parameters.values()][1:]
    arguments = [each for each in parameters if each.kind < each.VAR_POSITIONAL]
    try:
        inspect.signature(getattr(owner, name)).bind(*arguments)
    except TypeError:
        return f"{type(owner).__name__}.{name} must be a method like {header_of(method)}"
    except ValueError:  # written in C, with no signature to read
        pass
    return None


def explain(error: BaseException) -> None:
    """Adds a note to an error in one of the library's nodes, if a host's world is to blame."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not frames or not str(frames[-1].f_globals.get("__name__")).startswith("wirework."):
        return  # the traceback shows the host's own mistake
    held = (each for frame in reversed(frames) for each in frame.f_locals.values())
    if (context := next((each for each in held if isinstance(each, Context)), None)) is None:
        return
    world = context._agent.world
    world = getattr(getattr(world, "_game", None), "host", world)  # a runner shows a stand-in
    if world is None or type(world).__module__.startswith("wirework."):
        return
    fault = next(_faults(world, context._agent.object, error), None)
    if fault and fault not in getattr(error, "__notes__", ()):
        error.add_note(fault)


def _faults(world: Any, thing: Any, error: BaseException) -> Iterator[str]:
    methods = _protocol_methods()
    if (
        isinstance(error, AttributeError)
        and error.name in methods
        and not hasattr(world, error.name)
    ):
        yield lacking(world, methods[error.name])
    for name, method in methods.items():
        title = getattr(getattr(world, name, None), "__name__", None)
        if f"{title}()" in str(error) and (fault := wrong_parameters(world, method)):
            yield fault
    for name in _PLACES:
        try:
            result = getattr(world, name)(thing)
        except Exception:  # noqa: BLE001, S112 - the first error is the one to tell of
            continue
        if not isinstance(result, Vec3):
            wanted = "a Vec3. For a 2D game, build on wirework.runtime.hosting.World2D"
            yield wrong_result(world, methods[name], result, wanted)

"""Finds out whether a frame would be the same as the last one, without drawing it."""

import copy
import dataclasses
import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from ..assets.versions import version_of
from ..graph import Graph
from ..world import View
from ..world.made import Made, PartShader

_WATCHED = "time", "screens", "videos"
_FIELDS = [each.name for each in dataclasses.fields(View) if each.name not in _WATCHED]
_FROZEN = {"looks", "fixtures", "scenery", "model_overrides", "upcoming", "poses"}  # inside
_FEW_BYTES = 1 << 16


class Watch:
    """What a frame has turned out to depend on, besides its view and its pipeline.

    Attributes:
        time: The view's, for those who read it and yet don't depend on it.
        reads_time: Whether anything has depended on it.
        looks_back: Whether anything has depended on how the frame before differed.
        is_settled: False if the next frame may differ, whatever it is given.
        files: The version of each that is followed as it is saved.
        steps: The nodes whose steps have changed what they were given, or left a test.
        videos: For each that has been drawn, whether a view would show the same picture of it.
    """

    def __init__(self) -> None:
        self.time = 0.0
        self.reads_time = self.looks_back = False
        self.is_settled = True
        self.files: dict[Path, str] = {}
        self.steps: set[str] = set()
        self.videos: dict[object, Callable[[View], bool]] = {}

    def over(self, view: View) -> View:
        """The same view, but that it tells when its time is read."""
        self.time, watched = view.time, object.__new__(_WatchedView)
        vars(watched).update(vars(view), _watch=self)
        return watched

    def unsettle(self) -> None:
        """Has the next frame drawn, whatever it shows."""
        self.is_settled = False


class _WatchedView(View):
    @property
    def time(self) -> float:  # pyright: ignore[reportIncompatibleVariableOverride]
        if watch := vars(self).get("_watch"):
            watch.reads_time = True
        return vars(self)["time"]

    @time.setter
    def time(self, seconds: float) -> None:  # pyright: ignore[reportIncompatibleVariableOverride]
        vars(self)["time"] = seconds  # as `dataclasses.replace` does


class _Drawn(NamedTuple):
    settings: Any
    view: list[Any]
    watch: Watch
    is_final: bool  # or else it looked back at a frame that was another


class Stillness:
    """Remembers what the picture was drawn from, but for its screens."""

    def __init__(self) -> None:
        self._last: _Drawn | None = None
        self._settings: Any = None
        self._is_repeat = False

    def forget(self) -> None:
        """Has the next frame drawn."""
        self._last = None

    def is_unchanged(self, view: View, pipeline: object, *settings: object) -> bool:
        """If it isn't, call `note` once the frame has been drawn."""
        last, state = self._last, _state_of(pipeline)
        now = None if state is None else [state, *settings]
        self._is_repeat = bool(last and now and _repeats(last, view, now))
        if last and self._is_repeat and last.is_final:
            return True
        self._last, self._settings = None, _kept(now)
        return False

    def note(self, view: View, watch: Watch) -> None:
        """Of the frame that has just been drawn."""
        if self._settings is not None and watch.is_settled:
            fields = [_kept(getattr(view, name), name not in _FROZEN) for name in _FIELDS]
            is_final = self._is_repeat or not watch.looks_back
            self._last = _Drawn(self._settings, fields, watch, is_final)


def _repeats(last: _Drawn, view: View, settings: Any) -> bool:
    watch = last.watch
    return (
        (not watch.reads_time or watch.time == view.time)
        and all(stands(view) for stands in watch.videos.values())
        and _same(last.settings, settings)
        and all(map(_same, last.view, (getattr(view, name) for name in _FIELDS)))
        and all(version_of(path) == version for path, version in watch.files.items())
    )


def _state_of(pipeline: object) -> Any:
    """All that a call depends on. None for a function, which may read anything, and for memory."""
    if pipeline is None:
        return [None]
    if isinstance(pipeline, functools.partial):
        inner = _state_of(pipeline.func)
        return inner and [inner, pipeline.args, pipeline.keywords]
    if not isinstance(pipeline, Graph) or pipeline._remembers():
        return None
    context = pipeline.context
    return [pipeline, vars(pipeline), context._clock.tick, context._agent.draws]


def _kept(value: Any, is_deep: bool = True) -> Any:
    """A copy of as much of a value as its owner might change."""
    if isinstance(value, np.ndarray):
        return value.copy() if value.flags.writeable else value
    if isinstance(value, dict):
        return {key: _kept(each) for key, each in value.items()} if is_deep else dict(value)
    if isinstance(value, list | tuple):
        return tuple(map(_kept, value) if is_deep else value)
    if isinstance(value, Made | PartShader):
        parts = {name: _kept(each) for name, each in vars(value).items() if name != "attributes"}
        return dataclasses.replace(value, **parts)
    if isinstance(value, set):
        return set(value)
    if _is_record(value) and not value.__dataclass_params__.frozen:
        own = copy.copy(value)
        for each in dataclasses.fields(value):
            setattr(own, each.name, _kept(getattr(value, each.name)))
        return own
    if hasattr(value, "to_bytes") and hasattr(value, "to_list"):  # PyGLM's
        return value.__class__(value)
    return value


def _is_record(value: Any) -> bool:
    """Whether it is a dataclass that is compared by its fields."""
    kind = value.__class__
    return dataclasses.is_dataclass(kind) and kind.__eq__ is not object.__eq__


def _same(old: Any, new: Any) -> bool:
    """It says no where finding out would take long."""
    if old is new:
        return True
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(_same, old, new))
    if old.__class__ is not new.__class__:
        return False
    if isinstance(old, np.ndarray):
        return _same_arrays(old, new)
    if isinstance(old, functools.partial):
        return _same(*((each.func, each.args, each.keywords) for each in (old, new)))
    if isinstance(old, Mapping):
        return list(old) == list(new) and all(map(_same, old.values(), new.values()))
    if _is_record(old):
        names = (each.name for each in dataclasses.fields(cast(Any, old)))
        return all(_same(getattr(old, name), getattr(new, name)) for name in names)
    try:
        return bool(old == new)
    except ValueError:  # it has arrays inside
        return False


def _same_arrays(old: np.ndarray, new: np.ndarray) -> bool:
    if old.shape != new.shape or old.dtype != new.dtype:
        return False
    if old.ndim and not old.strides[0] and not new.strides[0]:  # one row, broadcast
        old, new = old[:1], new[:1]
    # A long array that can't be written is the same object for as long as it is the same.
    if new.nbytes > _FEW_BYTES and not (
        new.flags.writeable and _same_arrays(old.flat[:64], new.flat[:64])
    ):
        return False
    return old.tobytes() == new.tobytes()

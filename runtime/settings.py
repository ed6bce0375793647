"""A compiled `wirework.toml`."""

import difflib
import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .blueprints import Scene
from .file_names import cleaned, meant_among

Pipeline = Callable[[], Callable[..., Any]]


class UnknownLevelError(LookupError):
    """A game has no level of some name."""

    level = ""


@dataclass(frozen=True)
class Settings:
    """What a game is made from. `scene` and `pipeline` are those of its first level."""

    name: str
    scene: Scene
    pipeline: Pipeline
    tick_rate: int = 60
    size: tuple[int, int] = (1280, 720)
    vsync: bool = True
    max_fps: int = 240
    capture_pointer: bool = False
    input: Mapping[str, Any] = field(default_factory=dict)  # each action, as the file has it
    # The default of each of the project's own settings for the player.
    preferences: Mapping[str, bool | float | str] = field(default_factory=dict)
    # The scene and the pipeline of each other level, as `module.Class` beside the first scene's
    # module. They are imported when the level is loaded.
    levels: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    _pack: str = field(default="", repr=False, compare=False)  # the file, if it came from one
    # In a pack, what each level does before its world is built. The world holds the results.
    _commands_of: Callable[[str], Sequence[Callable[[], object]]] = field(
        default=lambda level: (), repr=False, compare=False
    )
    renamed: Sequence[Mapping[str, str]] = ()  # oldest first, for saves to follow
    mixer: Any = None  # the class of its audio graph. None: the stock one
    has_sound: bool = False  # in any level or prefab, so that mixing is ready before the first
    _imported: dict[str, tuple[Scene, Pipeline]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @property
    def _first_level(self) -> str:
        return getattr(self.scene, "SOURCE", "")

    def _level_named(self, written: str) -> str:
        """A level's name, or a `LookupError`."""
        known = [self._first_level, *self.levels]
        if (name := meant_among(written, known)) is not None:
            return name
        near = difflib.get_close_matches(cleaned(written)[:200], known, 1, 0.85)
        guess = f" Did you mean {near[0]!r}?" if near else ""
        error = UnknownLevelError(
            f"{written[:200]!r} is no level of this game.{guess} A level whose name no graph has "
            "typed must be listed in `levels`, in wirework.toml"
        )
        error.level = written
        raise error

    def _classes_of(self, level: str) -> tuple[Scene, Pipeline]:
        if level == self._first_level:
            return self.scene, self.pipeline
        if level not in self._imported:
            scene, pipeline = map(self._import, self.levels[level])
            self._imported[level] = scene, pipeline
        return self._imported[level]

    def _import(self, name: str) -> Any:
        module, _, cls = name.partition(".")
        package = self.scene.__module__.rpartition(".")[0]
        return getattr(importlib.import_module(f".{module}", package), cls)

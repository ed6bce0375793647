"""The player's settings as a game holds them: quality, full screen, volumes and its own."""

import contextlib
import difflib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from .events import Event

if TYPE_CHECKING:
    from .game import Game
    from .settings import Settings

Value = bool | float | str

VOLUME = "volume."  # before a bus's name, or `master`
MAX_TEXT = 1_000
_QUALITIES = "low", "medium", "high"  # the renderer's own would load it for a headless game
BUILT_IN: Mapping[str, Value] = {"quality": "high", "fullscreen": False, f"{VOLUME}master": 1.0}
OPENING = "the player's settings"  # the question by which a recording has those of the start

_Reader = Callable[["Settings"], Mapping[str, Value]]
_reader: ContextVar[_Reader | None] = ContextVar("reader", default=None)


@contextlib.contextmanager
def starting_with(read: _Reader | None) -> Iterator[None]:
    """A game that is made meanwhile has the choices from `read` before any of its graphs starts."""
    token = _reader.set(read)
    try:
        yield
    finally:
        _reader.reset(token)


def default_of(name: str, own: Mapping[str, Value]) -> Value:
    """Raises `LookupError`. Every bus has a volume, and `own` are the project's settings."""
    if name in own or name in BUILT_IN:
        return own[name] if name in own else BUILT_IN[name]
    if name.startswith(VOLUME) and name != VOLUME:
        return 1.0
    near = difflib.get_close_matches(name[:200], [*own, *BUILT_IN], 1)
    advice = f"Did you mean {near[0]!r}?" if near else "Add it under [settings] in wirework.toml."
    raise LookupError(f"there is no setting {name[:200]!r}. {advice}")


def checked_value(name: str, value: Any, default: Value) -> Value:
    """A value as a setting holds it, or else a `ValueError` that says what it takes."""
    if name == "quality":
        if (tier := str(value).strip().lower()) in _QUALITIES:
            return tier
        wanted = '"low", "medium" or "high"'
    elif isinstance(default, bool):
        if isinstance(value, bool):
            return value
        wanted = "true or false"
    elif isinstance(default, str):
        if isinstance(value, str) and len(value) <= MAX_TEXT:
            return value.encode(errors="replace").decode()  # half a surrogate pair can't be saved
        wanted = f"text of up to {MAX_TEXT:,} characters"
    else:
        is_volume = name.startswith(VOLUME)
        low, high = (0, 1) if is_volume else (-1e300, 1e300)
        if isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high:
            return float(value)
        wanted = "a number from 0 to 1" if is_volume else "a number"
    raise ValueError(f"the setting {name!r} takes {wanted}, not {value!r:.60}")


class PlayerSettings(Mapping[str, Value]):
    """`game.preferences`: the settings by name, as graphs see them.

    What is assigned or deleted here is input, and so takes effect at the start of the next tick.
    """

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._chosen: dict[str, Value] = {}
        # Told of each choice, with None for a reset. Only a game that has a player has one.
        self._on_change: Callable[[str, Value | None], None] | None = None

    def __getitem__(self, name: str) -> Value:
        try:
            return self._value_of(name)
        except LookupError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter({**BUILT_IN, **self._game.settings.preferences, **self._chosen})

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __setitem__(self, name: str, value: Value) -> None:
        self._game.input.feed([["setting", name, value]])

    def __delitem__(self, name: str) -> None:
        self._game.input.feed([["setting", name, None]])

    @property
    def volumes(self) -> dict[str, float]:
        """From 0 to 1: that of `master`, and of each bus for which one has been chosen.

        A choice counts before its tick, so a game that starts muted makes no sound at all.
        """
        chosen = (each for each in self._to_come().items() if each[0].startswith(VOLUME))
        return {"master": 1.0} | {name.removeprefix(VOLUME): float(v) for name, v in chosen}

    def _begin(self) -> None:
        if read := _reader.get():
            answer, tape = lambda: dict(read(self._game.settings)), self._game._tape
            self._load(tape.ask(OPENING, answer) if tape else answer())

    def _value_of(self, name: str) -> Value:
        if name in self._chosen:
            return self._chosen[name]
        return default_of(name, self._game.settings.preferences)

    def _checked(self, name: str, value: Any) -> Value | None:
        default = default_of(name, self._game.settings.preferences)
        return None if value is None else checked_value(name, value, default)

    def _choose(self, name: str, value: Any) -> None:
        """At once. With None, the setting goes back to its default."""
        value = self._checked(name, value)
        if value == self._chosen.get(name):
            return
        before = self[name]
        if value is None:
            del self._chosen[name]
        else:
            self._chosen[name] = value
        if self[name] != before:
            self._game._post(Event(f"settings.changed.{name}", payload={"name": name}))
        if self._on_change:
            self._on_change(name, value)

    def _load(self, chosen: Mapping[str, Any]) -> None:
        """What no longer fits the project is dropped."""
        self._chosen = {}
        for name, value in chosen.items():
            try:
                self._chosen[name] = checked_value(
                    name, value, default_of(name, self._game.settings.preferences)
                )
            except (LookupError, ValueError):
                continue

    def _insist_on(self, chosen: Mapping[str, Value]) -> None:
        """After a restore, which must not take a player's choices away."""
        if self._on_change:
            coming = self._to_come()
            names = sorted(
                name for name in {*chosen, *coming} if chosen.get(name) != coming.get(name)
            )
            self._game.input.feed(["setting", name, chosen.get(name)] for name in names)

    def _to_come(self) -> dict[str, Value]:
        """The choices, once the waiting signals have been taken."""
        chosen: dict[str, Any] = dict(self._chosen)
        chosen |= {
            each[1]: each[2] for each in self._game.input._door.waiting if each[0] == "setting"
        }
        return {name: value for name, value in chosen.items() if value is not None}

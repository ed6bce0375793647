"""The player's settings. They outlive levels and loads. With no game, each has its default."""

from typing import Annotated, Any, Literal, TypeVar

from ...runtime.player_settings import BUILT_IN, VOLUME
from .. import Context, Range, Refers, action, node
from ..reaching import game_of

Tier = Literal["low", "medium", "high"]
Bus = Annotated[
    str, Refers("bus"), "A bus of the mixer, such as `music`, or `master` for all sound."
]
Name = Annotated[str, Refers("setting"), "One that wirework.toml has under [settings]."]
Held = TypeVar("Held", float, bool, str)

_NODES = {float: "number", bool: "flag", str: "text"}


def _read(context: Context, name: str, otherwise: Held) -> Held:
    if (game := game_of(context)) is None:
        return otherwise
    value: Any = game.preferences._value_of(name)
    if type(value) is not type(otherwise):
        raise TypeError(f"the setting {name!r} is for settings.{_NODES[type(value)]} to read")
    return value


def _write(context: Context, name: str, value: object) -> None:
    if game := game_of(context):
        game.preferences._choose(name, value)


@node("settings.quality")
def quality(context: Context) -> Tier:
    """The best tier that the player wants pictures drawn with."""
    tier: Any = _read(context, "quality", str(BUILT_IN["quality"]))
    return tier


@node("settings.fullscreen")
def fullscreen(context: Context) -> bool:
    """Whether the player wants the window to fill the screen."""
    return _read(context, "fullscreen", False)


@node("settings.volume")
def volume(context: Context, bus: Bus = "master") -> float:
    """How loud the player wants a bus, from 0 to 1."""
    return _read(context, VOLUME + bus, 1.0)


@node("settings.number")
def number(context: Context, name: Name) -> float:
    """One of the project's own settings, such as the mouse's speed."""
    return _read(context, name, 0.0)


@node("settings.flag")
def flag(context: Context, name: Name) -> bool:
    """One of the project's own settings that is on or off."""
    return _read(context, name, False)


@node("settings.text")
def text(context: Context, name: Name) -> str:
    """One of the project's own settings that is text."""
    return _read(context, name, "")


@action("settings.set_quality")
def set_quality(
    context: Context, quality: Annotated[str, "`low`, `medium` or `high`."] = "high"
) -> None:
    """Changes the best tier that pictures are drawn with."""
    _write(context, "quality", quality)


@action("settings.set_fullscreen")
def set_fullscreen(context: Context, fullscreen: bool = True) -> None:
    """Has the window fill the screen, or go back to its size."""
    _write(context, "fullscreen", bool(fullscreen))


@action("settings.set_volume")
def set_volume(
    context: Context, bus: Bus = "master", volume: Annotated[float, Range(0, 1)] = 1.0
) -> None:
    """Changes how loud a bus is. A volume outside the range is taken for the nearest end."""
    _write(context, VOLUME + bus, min(max(volume, 0.0), 1.0))


@action("settings.set_number")
def set_number(context: Context, name: Name, value: float = 0.0) -> None:
    """Changes one of the project's own settings."""
    _write(context, name, value)


@action("settings.set_flag")
def set_flag(context: Context, name: Name, value: bool = True) -> None:
    """Turns one of the project's own settings on or off."""
    _write(context, name, bool(value))


@action("settings.set_text")
def set_text(context: Context, name: Name, value: str = "") -> None:
    """Changes one of the project's own settings that is text."""
    _write(context, name, value)


@action("settings.reset")
def reset(
    context: Context,
    name: Annotated[str, Refers("setting"), "Such as `volume.music`. Empty means all."] = "",
) -> None:
    """Goes back to a setting's default. Bindings have `input.reset_bindings`."""
    if game := game_of(context):
        for each in [name] if name else sorted(game.preferences._chosen):
            game.preferences._choose(each, None)

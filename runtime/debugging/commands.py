"""The debugger's commands, checked. The package's docstring says what each does."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from ..errors import WireworkError

MAX_LISTED = 1_000  # breakpoints, or watches
_Share = Annotated[float, Meta(ge=0, le=1)]
_Typed = Annotated[str, Meta(max_length=100_000)]


class Breakpoint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Where to stop."""

    source: str
    node: str
    transition: int | str | None = None
    condition: str = ""
    only_chosen: bool = False


class Watch(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An expression to show at each moment."""

    text: str
    source: str = ""


class Command(msgspec.Struct, tag_field="do", tag=str.lower, forbid_unknown_fields=True):
    """Its `do` is its class's name, in small letters."""


class Play(Command):
    serial: int = 0
    replay: bool = False


class Pause(Command):
    serial: int = 0


class Step(Command):
    by: Literal["tick", "node", "back"] = "tick"


class Seek(Command):
    tick: int
    hurry: bool = False


class Load(Command):
    folder: str
    stamp: tuple[str, str, str | None]
    root: str
    assets: dict[str, str] = {}
    first_assets: dict[str, str] = {}
    drafts: dict[str, str] = {}
    rules: str | None = None
    trace: str = ""


class Release(Command):
    pass


class Save(Command):
    path: str


class Open(Command):
    path: str


class Budget(Command):
    bytes: Annotated[int, Meta(ge=2**16)]


class Breakpoints(Command):
    breakpoints: Annotated[list[Breakpoint], Meta(max_length=MAX_LISTED)]


class Watches(Command):
    watches: Annotated[list[Watch], Meta(max_length=MAX_LISTED)]


class Plot(Command):
    numbers: list[tuple[str, str]]


class Weigh(Command):
    source: str = ""


class Time(Command):
    on: bool


class Agents(Command):
    match: _Typed = ""


class Choose(Command):
    agent: _Typed | None = None
    at: tuple[_Share, _Share] | None = None


class Why(Command):
    source: str
    node: str
    transition: int | str | None = None


class Set(Command):
    variable: str
    to: _Typed
    graph: str = ""


class Console(Command):
    text: _Typed


class Complete(Command):
    text: _Typed


_BY_NAME = {each.__name__.lower(): each for each in Command.__subclasses__()}


def command_of(data: dict[str, Any]) -> Command:
    """Raises `WireworkError` for what is no command."""
    if not isinstance(name := data.get("do"), str) or name not in _BY_NAME:
        raise WireworkError(f"there is no command {name!r:.40}")
    try:
        return msgspec.convert(data, _BY_NAME[name])
    except msgspec.ValidationError as error:
        raise WireworkError(str(error)) from None

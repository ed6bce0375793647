"""Finds the game to attach to, or asks for its address."""

import re
from typing import TYPE_CHECKING

from ...graphs import EditError
from ...runtime.debugging.listening import HOST, Address, address_in
from ..refactoring.prompt import NamePrompt

if TYPE_CHECKING:
    from ..window import StudioWindow

_HELP = (
    "Start the game with `wirework run PROJECT --debug`, or call `runner.debug()` in your own "
    f"program. If it prints a token, type its address and that token, as in {HOST}:50123 9f86d081…"
)
_TYPED = re.compile(r"(?:(\S*):)?(\d{1,5})\.?[\s,]+([!-~]{1,200})", re.ASCII)


def parse_address(text: str) -> Address:
    """Raises `EditError`."""
    if not (found := _TYPED.fullmatch(" ".join(text.split()))) or not 0 < int(found[2]) < 2**16:
        raise EditError(f"type the address, a space and the token, as in {HOST}:50123 9f86d081…")
    if (found[1] or HOST).lower() not in (HOST, "localhost"):
        raise EditError(f"a game listens only on this machine, at {HOST}.")
    return Address(int(found[2]), found[3])


def attach_to_game(window: "StudioWindow") -> None:
    """To the project's, if one has said where it listens."""
    if address := address_in(window.project.root):
        _attach(window, address)
    else:
        ask_for_address(window)


def ask_for_address(window: "StudioWindow") -> None:
    """For a game that couldn't leave a note."""

    def attempt(_: str, text: str) -> None:
        _attach(window, parse_address(text))

    NamePrompt(window, "Attach", _HELP, {"": ""}, attempt, "Game's address")


def _attach(window: "StudioWindow", address: Address) -> None:
    window.playing.attach(address)
    window.show_dock("Viewport")

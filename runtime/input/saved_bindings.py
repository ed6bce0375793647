"""Keeps the player's bindings between launches. Only a game that is played in a window has them."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..drafts import replacing

if TYPE_CHECKING:
    from ..game import Game

FORMAT = 1
MAX_BYTES = 2**20


def keep_bindings(game: "Game", path: Path, warn: Callable[[str], None]) -> None:
    """Gives a game the bindings in a file, and writes each later change to it.

    No fault stops the game, and what can't be used is left in the file.
    """
    try:
        saved = _read(path)
    except (OSError, ValueError, RecursionError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        warn(f"{path}: {why}. Until it is mended or deleted, bindings are neither read nor saved")
        return
    actions = saved["actions"]
    for name, bindings in actions.items():
        try:
            game.input.bind(name, bindings)
        except (LookupError, ValueError) as error:
            warn(f"{path}: the bindings of {name[:60]!r} are ignored: {error}")

    def save(name: str, bindings: list[Any] | None) -> None:
        if bindings == actions.get(name):
            return
        if bindings is None:
            del actions[name]
        else:
            actions[name] = bindings
        try:
            _write(path, saved)
        except OSError as error:
            warn(f"{path}: the bindings can't be saved: {error.strerror}")

    game.input._door.on_rebound = save


def _read(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {"format": FORMAT, "actions": {}}
    if path.stat().st_size > MAX_BYTES:
        raise ValueError("the file is over the limit of 1 MiB")
    try:
        saved = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} isn't JSON: {error.msg}") from None
    if type(saved) is not dict or type(saved.get("actions")) is not dict:
        raise ValueError("the file has no table of `actions`")
    if saved.get("format") != FORMAT:
        raise ValueError(
            f"its format is {saved.get('format')!r:.20}, and this version reads {FORMAT}"
        )
    return saved


def _write(path: Path, saved: dict[str, Any]) -> None:
    with replacing(path) as file:
        file.write(json.dumps(saved, indent=2, sort_keys=True).encode() + b"\n")

"""A screen alone in a game, for a picture of it."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..settings import Settings
from ..solo import SoloGame, solo_game
from .screen import Screen


class _Preview(SoloGame):
    def _open_level(self) -> None:
        world = self.world
        world.is_gone = lambda path: world.find(path) is None  # pyright: ignore[reportAttributeAccessIssue]
        super()._open_level()


def preview_game(
    screen: type[Screen], folder: Path, inputs: Mapping[str, Any] | None = None, **settings: Any
) -> SoloGame:
    """Every object that the screen names counts as gone, so its nodes give their fallbacks."""

    def make(plain: Settings, folder: Path, seed: int) -> SoloGame:
        return _Preview(dataclasses.replace(plain, **settings), folder, seed)

    return solo_game(screen, folder, inputs=inputs, _make=make)

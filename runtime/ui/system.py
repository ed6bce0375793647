"""The screens that a game is showing."""

from typing import TYPE_CHECKING

from ..systems import System
from .tree import Tree

if TYPE_CHECKING:
    from ..scene_world import SceneWorld
    from .screen import Screen


class Screens(System):
    """It saves nothing: each screen saves its own widgets, with the rest of its graph."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._screens: list[Screen] = []

    @property
    def shown(self) -> list[Tree]:
        """From back to front: by layer, and then by when each began to show."""
        return [screen.tree for screen in self._screens]

"""The screens that a game is showing."""

import contextlib
import dataclasses
import functools
import typing
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ..actor import Actor
from ..graph import _state_of
from ..nested import Nested
from ..systems import System
from .screen import Screen
from .tree import Tree

if TYPE_CHECKING:
    from ..scene_world import SceneWorld
    from ..world import View


class Screens(System):
    """It saves nothing: each screen saves its own widgets, with the rest of its graph."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.has_newcomers = False  # whose bindings wait until every graph has started
        self._aspect: float | None = None
        self._poses: Callable[[], Any] = world.matrices
        self._graphs: set[str] = set()  # the attached ones that are screens, or can run any

    @property
    def shown(self) -> list[Tree]:
        """From back to front: by layer, and then by when each began to show."""
        screens = [each for each in self._running() if each.tree.root.visible]
        if len(screens) > 1:
            screens.sort(key=_depth)
        return [screen.tree for screen in screens]

    def look_in(self, graph: str) -> None:
        """Screens are looked for, and never listed, since a restore drops some unannounced."""
        self._graphs.add(graph)

    def settle(self) -> None:
        if self.has_newcomers:
            self.has_newcomers = False
            with self.world._asked_by("graph"):
                for screen in sorted(self._running(), key=_depth):
                    if screen._is_early:
                        screen._catch_up()
        if door := getattr(self.world, "input", None):
            door.gate.settle()

    def step(self) -> None:
        self.settle()
        self._graphs = {name for name in self._graphs if name in self.world._schedule.graphs}

    def step_paused(self) -> None:
        self.step()

    def add_to(self, view: "View", share: float) -> "View":
        from .layout import HEIGHT
        from .painting.retained import paint

        door: Any = self.world.input
        size = HEIGHT * (self._aspect or door.pointer.aspect()), HEIGHT
        self._poses = functools.cache(lambda: self.world.matrices(share))
        try:
            paintings = [paint(tree, size) for tree in self.shown]
        finally:
            self._poses = self.world.matrices
        return dataclasses.replace(view, screens=[each for each in paintings if each.parts])

    @contextlib.contextmanager
    def shaped(self, aspect: float) -> Iterator[None]:
        """Views are meanwhile for a picture of another shape than the one that input comes from."""
        self._aspect = aspect
        try:
            yield
        finally:
            self._aspect = None

    def poses(self) -> Any:
        """Objects' matrices: between ticks for a picture, and otherwise as they stand."""
        return self._poses()

    def bind_again(self) -> None:
        """Shows what an edit has made of the bindings. One that fails says so in the next tick."""
        for screen in sorted(self._running(), key=_depth):
            screen._unbind()
            with contextlib.suppress(Exception):
                screen._catch_up()

    def _running(self) -> list[Screen]:
        graphs = self.world._schedule.graphs
        return [each for name in self._graphs if name in graphs for each in _in(graphs[name])]


def _depth(screen: Screen) -> tuple[int, int, str, str]:
    return screen.LAYER, screen._since, screen.context._agent.name, screen.context._node


def _in(actor: Actor) -> Iterator[Screen]:
    """The screens that a graph is, or is running, less those that are placed in others."""
    if actor._outcome is not None:
        return
    if isinstance(actor, Screen):
        if not actor._placement:
            yield actor
        for component in actor._components():
            if component._placements or _nested_in(type(component)):
                yield from _in(component)
    for attribute in _nested_in(type(actor)):
        runs = (run.attributes.get(attribute) for run in getattr(actor, "_runs", ()))
        for nested in filter(None, (getattr(actor, attribute), *runs)):
            yield from _in(nested.graph)


@functools.lru_cache(maxsize=256)
def _nested_in(graph: type[Actor]) -> list[str]:
    return [at for at, each in _state_of(graph).values() if typing.get_origin(each) is Nested]

"""The phases of a tick that follow the graphs. A game loads one when an object first needs it.

A scene's node gives its object a `Part`, which is frozen data, shared by every copy of the object.
The part names the `System` that acts on it, and the system keeps whatever changes.
"""

import importlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from .errors import SnapshotError
from .graph import Change

if TYPE_CHECKING:
    from .scene_world import SceneWorld
    from .world import GameObject, View

# By the name that snapshots know them by, in the order in which they step: a module and its class.
SYSTEMS: Mapping[str, tuple[str, str]] = {
    "clips": (".clips.system", "Clips"),
    "sequences": (".sequences.system", "Sequences"),
    "ground": (".terrain.standing", "Ground"),
    "water": (".water.floating", "Floating"),
    "fields": (".physics.fields", "Fields"),
    "masses": (".physics.masses", "Masses"),
    "bodies": (".physics.rigid", "RigidBodies"),
    "animation": (".animation.system", "Animations"),
    "modifiers": (".modifiers", "Modifiers"),
    "motions": (".physics.motions", "Motions"),
    "probes": (".physics.probes", "Probes"),
    "particles": (".particles.system", "Particles"),
    "sounds": (".audio.system", "Sounds"),
    "speech": (".audio.speech.system", "Speech"),
    "cameras": (".cameras", "Cameras"),
    "screens": (".ui.system", "Screens"),
}


class Part(Protocol):
    """Something that an object has for a system to act on."""

    SYSTEM: ClassVar[str]


class System:
    """One phase of the tick. Each method does nothing, unless a subclass has a use for it."""

    def __init__(self, world: "SceneWorld") -> None:
        self.world = world

    def enter(self, thing: "GameObject") -> None:
        """An object with its part has come in. Its pose isn't final, nor its children there."""

    def leave(self, thing: "GameObject") -> None:
        """That object is about to go, after its children and before its parent."""

    def prepare(self) -> None:
        """Does slow work for a level that has yet to start, maybe on another thread.

        The level's objects have entered. The game must go the same way with this or without.
        """

    def settle(self) -> None:
        """Objects have come in between ticks, and a picture may be taken before the next."""

    def announce(self) -> None:
        """Posts the events that this tick is to begin with, whether or not it is paused."""

    def lead(self) -> None:
        """Does what can't wait for its own phase: after the graphs, and before any `step`."""

    def step(self) -> None:
        """Runs one tick."""

    def step_paused(self) -> None:
        """Takes the place of `lead` and `step` in a tick in which the world stands still."""

    def arrange(self, share: float, stack: ExitStack) -> None:
        """Moves objects for a picture, which may be between ticks. The stack puts them back."""

    def add_to(self, view: "View", share: float) -> "View":
        """A view with what it shows that is no object."""
        return view

    def snapshot(self) -> dict[str, Any]:
        """Its state, by objects' paths, as data that `json` can write."""
        return {}

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """Checks a state, which may be empty. The change runs once the objects are restored."""
        return lambda: None

    def check_newcomers(self, things: Iterable["GameObject"], saved: Mapping[str, Any]) -> None:
        """Checks the same state against the objects that a restore is about to bring in."""


class Systems:
    """Those that one world has needed so far."""

    def __init__(self, world: "SceneWorld") -> None:
        self._world = world
        self.loaded: dict[str, System] = {}  # in the order of `SYSTEMS`
        self.is_stepping = False

    def __getitem__(self, name: str) -> Any:
        if name not in self.loaded:
            module, cls = SYSTEMS[name]
            made = getattr(importlib.import_module(module, __package__), cls)(self._world)
            loaded = self.loaded | {name: made}
            self.loaded = {each: loaded[each] for each in SYSTEMS if each in loaded}
        return self.loaded[name]

    def prepare(self) -> None:
        """Has each do its slow work ahead."""
        for system in self.loaded.values():
            system.prepare()

    def settle(self) -> None:
        """Has each put its newcomers in their places."""
        for system in self.loaded.values():
            system.settle()

    def announce(self) -> None:
        """Has each post the events of the tick that is beginning."""
        for system in self.loaded.values():
            system.announce()

    def step(self) -> None:
        """Runs each one's tick."""
        self.is_stepping = True
        try:
            for system in self.loaded.values():
                system.lead()
            for system in self.loaded.values():
                system.step()
        finally:
            self.is_stepping = False

    def step_paused(self) -> None:
        """Runs what each does in a paused tick."""
        self.is_stepping = True
        try:
            for system in self.loaded.values():
                system.step_paused()
        finally:
            self.is_stepping = False

    def snapshot(self) -> dict[str, Any]:
        """The state of those that have any."""
        return {name: saved for name, each in self.loaded.items() if (saved := each.snapshot())}

    def plan_restore_one(self, name: str, saved: Mapping[str, Any]) -> Change:
        """Checks the state of one, and leaves the others alone."""
        if name not in SYSTEMS:
            raise SnapshotError(f"this version of Wirework lacks the saved system {name!r}")
        return self[name].plan_restore(saved)

    def plan_restore(self, saved: Mapping[str, Mapping[str, Any]]) -> list[Change]:
        """Checks what `snapshot` gave."""
        if unknown := sorted(saved.keys() - SYSTEMS.keys()):
            raise SnapshotError(f"this version of Wirework lacks the saved systems {unknown}")
        needed = [name for name in SYSTEMS if name in saved or name in self.loaded]
        return [self[name].plan_restore(saved.get(name, {})) for name in needed]

"""Makes soundscapes. It only reads the game, and all that it keeps is a cache."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..cameras import _axes, camera_of
from ..maths import Vec3, triple
from ..world import GameObject
from .placing import Floats, Places, moves_of
from .playbacks import Playback
from .soundscape import Listener, Soundscape

if TYPE_CHECKING:
    from ..game import Game
    from .system import Sounds

MAX_SPEED = 200.0  # metres a second. What is faster has been put there
MAX_JOLT = 8.0  # likewise, a change of velocity from one soundscape to the next
_RECENT = 0.25  # seconds for which the last soundscape says anything of this one


def soundscape_of(game: "Game") -> Soundscape:
    """What `Game.soundscape` gives."""
    clock, settings = game.world_clock, game.settings
    scape = Soundscape(
        game.clock.tick / clock.rate,
        clock.tick / clock.rate,
        game.is_paused,
        mixer=settings.mixer,
        volumes=game.preferences.volumes,
        folder=Path(game.folder),
        pack=settings._pack or "",
    )
    if "sounds" not in game.world._systems.loaded:
        return scape
    system: Sounds = game.world._systems["sounds"]
    if system.hearing is None or system.changed is None:
        system.hearing = Hearing(system)
    return system.hearing.added_to(scape)


class _Steadier:
    """Logic can put an object elsewhere without saying so. A velocity counts once it has lasted."""

    def __init__(self) -> None:
        self._time = -np.inf
        self._keys = np.zeros(0, np.int64)  # in order
        self._measured = self._believed = np.zeros((0, 3), np.float32)

    def velocities(self, time: float, keys: list[int], measured: Floats) -> Floats:
        believed = measured * (np.linalg.norm(measured, axis=1, keepdims=True) <= MAX_SPEED)
        wanted = np.array(keys, np.int64)
        if len(self._keys) and 0 <= time - self._time <= _RECENT:
            at = self._keys.searchsorted(wanted).clip(max=len(self._keys) - 1)
            jolts = np.linalg.norm(measured - self._measured[at], axis=1)
            keeps = (self._keys[at] == wanted) & ((jolts > MAX_JOLT) | (time == self._time))
            believed[keeps] = self._believed[at[keeps]]
        self._time, self._keys, self._measured, self._believed = time, wanted, measured, believed
        return believed.copy()


class Hearing:
    """Follows one system's playbacks by their changes, until that is restored."""

    def __init__(self, system: "Sounds") -> None:
        self._system, self._places = system, Places(system.world)
        self._flat: dict[int, Playback] = {}
        self._sources, self._ears = _Steadier(), _Steadier()
        system.changed = {*system.playbacks, *system.ended}

    def added_to(self, scape: Soundscape) -> Soundscape:
        """With the listener, and what there is to hear from there."""
        system, listener = self._system, self._listener(scape)
        self._catch_up()
        serials, positions, directions, moves = self._places.near(Vec3(listener.position))
        spatial = tuple(system.playbacks.get(each) or system.ended[each] for each in serials)
        speeds = moves * np.float32(system.world._clock.rate)
        velocities = self._sources.velocities(scape.world_time, serials, speeds)
        if scape.paused:  # those that hold will go on as they were, and nothing passes the rest
            velocities[np.array([not each.sound.holds for each in spatial], bool)] = (
                listener.velocity
            )
        return replace(
            scape,
            era=system.era,
            listener=listener,
            flat=tuple(self._flat[serial] for serial in sorted(self._flat)),
            spatial=spatial,
            positions=positions,
            directions=directions,
            velocities=velocities,
            mixer_inputs=dict(system.inputs),
        )

    def _catch_up(self) -> None:
        system = self._system
        system.forget_ended()
        changed, system.changed = system.changed or (), set()
        for serial in changed:
            playback = system.playbacks.get(serial) or system.ended.get(serial)
            if playback is None or not playback.length:  # its file can't be read
                self._flat.pop(serial, None)
                self._places.remove(serial)
            elif playback.sound.space:
                self._places.put(playback)
            else:
                self._flat[serial] = playback

    def _listener(self, scape: Soundscape) -> Listener:
        world, listeners = self._system.world, self._system.listeners
        camera = camera_of(world)
        shown = [each for each in listeners if world.shown()[each.index]]
        thing: GameObject | None = min(shown, key=world.path, default=camera)
        if thing is None:
            return Listener()
        if camera and (thing is camera or listeners[thing].faces_as_camera):
            right, up, forward = _axes(camera.matrix())
        else:  # an object faces along +Z, and a camera along -Z
            left, up, back = _axes(thing.matrix())
            right, forward = -left, -back
        key = [int(world._serials[thing.index])]  # so after a cut it is the new camera's own
        speeds = moves_of(world, np.array([thing.index])) * np.float32(world._clock.rate)
        velocity = Vec3(self._ears.velocities(scape.world_time, key, speeds)[0].tolist())
        return Listener(*map(triple, (world.position(thing), forward, right, up, velocity)))

"""Makes soundscapes. It only reads the game, and all that it keeps is a cache."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..cameras import _axes, camera_of
from ..maths import Vec3, triple
from ..world import GameObject
from .placing import Floats, Places
from .playbacks import Playback
from .soundscape import Listener, Soundscape

if TYPE_CHECKING:
    from ..game import Game
    from .system import Sounds

MAX_SPEED = 200.0  # metres a second. What is faster has been put there
MAX_JOLT = 8.0  # likewise, a change of velocity from one soundscape to the next
_RECENT = 0.25  # seconds for which the last soundscape says anything of this one
_path_of = functools.lru_cache(maxsize=8)(Path)  # parsing takes a tenth of a soundscape's time


def soundscape_of(game: "Game") -> Soundscape:
    """What `Game.soundscape` gives."""
    clock, settings, heard = game.world_clock, game.settings, {}
    if "sounds" in game.world._systems.loaded:
        system: Sounds = game.world._systems["sounds"]
        if system.hearing is None or system.changed is None:
            system.hearing = Hearing(system)
        heard = system.hearing.fields(game.is_paused)
    return Soundscape(
        game.clock.tick / clock.rate,
        clock.tick / clock.rate,
        game.is_paused,
        mixer=settings.mixer,
        volumes=game.preferences.volumes,
        folder=_path_of(game.folder),
        pack=settings._pack or "",
        **heard,
    )


def _exceeds(vectors: Floats, length: float) -> NDArray[np.bool_]:
    return np.einsum("ij,ij->i", vectors, vectors) > length * length


class _Steadier:
    """Logic can put an object elsewhere without saying so. A velocity counts once it has lasted."""

    def __init__(self) -> None:
        self._time = -np.inf
        self._keys = np.zeros(0, np.int64)  # in order
        self._measured = self._believed = np.zeros((0, 3), np.float32)

    def velocities(self, time: float, keys: NDArray[np.int64], measured: Floats) -> Floats:
        believed = measured * ~_exceeds(measured, MAX_SPEED)[:, None]
        if 0 <= time - self._time <= _RECENT:
            at = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
            keeps = self._keys[at] == keys
            if time != self._time:
                keeps &= _exceeds(measured - self._measured.take(at, axis=0), MAX_JOLT)
            if keeps.any():
                believed[keeps] = self._believed[at[keeps]]
        self._time, self._keys, self._measured, self._believed = time, keys, measured, believed
        return believed.copy()


class Hearing:
    """Follows one system's playbacks by their changes, until that is restored."""

    def __init__(self, system: "Sounds") -> None:
        self._system, self._places, self._steadier = system, Places(system.world), _Steadier()
        self._flat: dict[int, Playback] = {}
        self._spatial: dict[int, Playback] = {}
        system.changed = {*system.playbacks, *system.ended}

    def fields(self, is_paused: bool) -> dict[str, Any]:
        """Those of a soundscape that tell of the listener, and of what there is to hear."""
        system, world = self._system, self._system.world
        self._catch_up()
        thing, (right, up, forward) = self._listener()
        ears = world.position(thing) if thing else Vec3(0)
        near, clock = self._places.near(ears, thing), world._clock
        # The listener goes by its object, so after a cut its velocity is the new camera's own.
        keys = np.append(-world._serials[thing.index] if thing else 0, near.serials)
        speeds = near.moves * np.float32(clock.rate)
        velocities = self._steadier.velocities(clock.tick / clock.rate, keys, speeds)
        spatial = tuple(map(self._spatial.__getitem__, near.serials.tolist()))
        if is_paused:  # those that hold will go on as they were, and nothing passes the rest
            velocities[[True, *(not each.sound.holds for each in spatial)]] = velocities[0]
        velocity = Vec3(velocities[0].tolist())
        return {
            "era": system.era,
            "listener": Listener(*map(triple, (ears, forward, right, up, velocity))),
            "flat": tuple(self._flat[serial] for serial in sorted(self._flat)),
            "spatial": spatial,
            "positions": near.positions,
            "directions": near.directions,
            "velocities": velocities[1:],
            "mixer_inputs": dict(system.inputs),
        }

    def _catch_up(self) -> None:
        system = self._system
        system.forget_ended()
        changed, system.changed = system.changed or (), set()
        for serial in changed:
            playback = system.playbacks.get(serial) or system.ended.get(serial)
            if playback is None or not playback.length:  # its file can't be read
                self._flat.pop(serial, None)
                self._spatial.pop(serial, None)
                self._places.remove(serial)
            elif playback.sound.space:
                self._spatial[serial] = playback
                self._places.put(playback)
            else:
                self._flat[serial] = playback

    def _listener(self) -> tuple[GameObject | None, tuple[Vec3, Vec3, Vec3]]:
        """Its object, with its right, its up and its forward."""
        world, listeners = self._system.world, self._system.listeners
        camera = camera_of(world)
        shown = [each for each in listeners if world.shown()[each.index]]
        if (thing := min(shown, key=world.path, default=camera)) is None:
            return None, (Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, -1))
        if camera and (thing is camera or listeners[thing].faces_as_camera):
            return thing, _axes(camera.matrix())
        left, up, back = _axes(thing.matrix())  # an object faces along +Z, and a camera along -Z
        return thing, (-left, up, -back)

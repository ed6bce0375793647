"""Shows a clip at one time on a world that no game is running, for an editor."""

from collections.abc import Callable
from typing import NamedTuple

from ....runtime.clips.curves import Numbers
from ....runtime.clips.tracks import Cuts, Marks, RigTrack
from ....runtime.object_paths import whole_path
from ....runtime.world import GameObject, World
from .reading import ClipReading


class Shown(NamedTuple):
    """What is left to the caller, since a world doesn't hold it."""

    camera: GameObject | None  # that it has cut to
    rigs: list[tuple[GameObject, str, str, Numbers]]  # a joint or morph, its part, and its value
    faults: dict[str, str]  # why a track did nothing, by its name


def show_clip(
    clip: ClipReading,
    world: World,
    time: float,
    home: str = "",
    model_path: Callable[[str], str] = str,
) -> Shown:
    """Relative tracks lie over the poses that the world has, so put those back between calls.

    Args:
        clip: As it was read.
        world: It is changed.
        time: In seconds.
        home: The path of the object that `.` stands for.
        model_path: Takes a model's written path to one from the project.
    """

    def find(written: str) -> GameObject:
        if (thing := world.find(path := whole_path(home, written))) is None:
            raise LookupError(f"there is no object {path!r} in the scene")
        return thing

    shown, bases = Shown(None, [], {}), world.poses.copy()
    for name, reading in clip.playing.items():
        try:
            track = reading.track(model_path)
            if isinstance(track, Cuts):
                path = track.camera_at(time)
                shown = shown._replace(camera=find(path) if path else None)
            elif isinstance(track, RigTrack):
                shown.rigs.append((find(track.object), track.name, track.part, track.value(time)))
            elif not isinstance(track, Marks):
                track.apply(world, thing := find(track.object), time, bases[thing.index].tolist())
        except (LookupError, ValueError) as error:
            shown.faults[name] = str(error)
    return shown

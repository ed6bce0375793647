"""A world's sounds as plain data, and the way back, which follows edits to scenes and files."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ..errors import SnapshotError
from ..graph import Change
from ..plain_data import from_plain, to_plain
from .parts import Emitter
from .playbacks import Playback, Sound
from .playing import MAX_PITCH, MIN_PITCH

if TYPE_CHECKING:
    from .system import Sounds

_WHAT = "the sounds"
_DEFAULTS = {each.name: each.default for each in dataclasses.fields(Playback)}
_values = attrgetter(*_DEFAULTS)


@dataclass
class _Saved:
    count: int = 0
    sounds: list[Sound] = field(default_factory=list)
    playbacks: list[dict[str, Any]] = field(default_factory=list)  # `sound` is a place in those
    # How the scene had each emitter: its path, its checksum, its volume and its pitch.
    emitters: list[tuple[str, int, float, float]] = field(default_factory=list)
    inputs: dict[str, float] = field(default_factory=dict)
    picks: dict[str, str] = field(default_factory=dict)


def snapshot_of(system: "Sounds") -> dict[str, Any]:
    """Empty until something has happened."""
    places: dict[Sound, int] = {}
    rows = []
    for _, playback in sorted(system.playbacks.items()):
        pairs = zip(_DEFAULTS.items(), _values(playback), strict=True)
        rows.append(row := {name: value for (name, usual), value in pairs if value != usual})
        row["sound"] = places.setdefault(playback.sound, len(places))
    emitters = sorted(
        (thing.path, part.checksum, part.volume, part.pitch)
        for thing, part in system.emitters.items()
        if thing not in system.newcomers
    )
    inputs, picks = dict(sorted(system.inputs.items())), dict(sorted(system.picks.items()))
    saved = _Saved(system.count, list(places), rows, emitters, inputs, picks)
    return {} if saved == _Saved() else to_plain(saved, _WHAT)


def plan_restore(system: "Sounds", data: Mapping[str, Any]) -> Change:
    """Raises `SnapshotError`."""
    saved: _Saved = from_plain(data, _Saved, _WHAT)
    if not all(row.get("sound") in range(len(saved.sounds)) for row in saved.playbacks):
        raise SnapshotError("a saved playback has no sound")
    rows = [row | {"sound": saved.sounds[int(row["sound"])]} for row in saved.playbacks]
    playbacks: list[Playback] = from_plain(rows, list[Playback], _WHAT)
    for each in playbacks:
        times = each.length, each.began, each.since, each.start, each.stops, each.marked
        is_sound = MIN_PITCH <= each.pitch <= MAX_PITCH and 0 <= each.loop_start <= each.length
        if not (is_sound and each.serial <= saved.count and math.isfinite(sum(times))):
            raise SnapshotError(f"the saved playback of {each.sound.file!r} is out of range")

    def restore() -> None:
        system._clear()
        system.count, system.inputs, system.picks = saved.count, saved.inputs, saved.picks
        for each in playbacks:
            system._add(_remeasured(system, each))
        _follow_scene(system, {each[0]: each[1:] for each in saved.emitters})

    return restore


def _remeasured(system: "Sounds", playback: Playback) -> Playback:
    """Its file may have been exported again."""
    if playback.sound.is_key:
        return playback
    facts = system.shelf.facts(playback.sound.file)
    length, loop_start = facts.length_for(playback.sound.loop), facts.loop_start
    if (length, loop_start) == (playback.length, playback.loop_start):
        return playback
    return replace(playback, length=length, loop_start=loop_start)


def _follow_scene(system: "Sounds", before: Mapping[str, tuple[int, float, float]]) -> None:
    """An emitter goes on with its new ports, or starts again if it is to play something else."""
    system.newcomers = {}
    for thing, part in sorted(system.emitters.items(), key=lambda each: each[0].path):
        checksum, volume, pitch = before.get(thing.path, (None, 0.0, 0.0))
        if checksum != part.checksum:
            system.newcomers[thing] = None
        for serial in [*system._by_owner.get(thing.path, ())]:
            if (playback := system.playbacks[serial]).is_emitted:
                _follow_emitter(system, playback, part, (checksum, volume, pitch))
    for playback in list(system.playbacks.values()):
        owner = playback.owner
        if owner and "#" not in owner and system.world.find(owner) is None:
            system.cut_loose(playback)
    system.settle()


def _follow_emitter(
    system: "Sounds", playback: Playback, part: Emitter, before: tuple[int | None, float, float]
) -> None:
    (checksum, volume, pitch), serial = before, playback.serial
    if checksum != part.checksum:
        system.stop(serial)
        return
    if playback.sound != part.sound:
        system._change(playback, sound=replace(part.sound, file=playback.sound.file))
    if volume != part.volume:
        system.fade(serial, part.volume)
    if pitch != part.pitch:
        system.set_pitch(serial, playback.pitch * part.pitch / pitch)

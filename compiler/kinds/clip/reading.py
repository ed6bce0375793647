"""Reads a clip's tracks and keys, with no compiling. What is faulty is left out, and listed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ....graphs import GraphFile, Node
from ....graphs.diagnostics import Location
from ....nodes.catalog import built_in
from ....runtime.clips.curves import Curve, Key, Steps, numbers
from ....runtime.clips.tracks import Track
from ...dataflow.binding import Bound, setting_of
from ...report import Problem
from .channels import CHANNELS, TRACK_TYPES, Channel
from .keys import read_key, seconds

Faults = list[tuple[Location, str]]

MAX_KEYS = 100_000  # of a track
_CLOSEST = 1e-6  # seconds between two keys
_TEXTS = "scene", "object", "model"
SETTINGS = "length", "loop", "fps", *_TEXTS


@dataclass
class TrackReading:
    """One node of a clip. It has no `channel`, and no keys, if it can't be made out."""

    node: Node
    channel: Channel | None = None
    settings: dict[str, Any] = field(default_factory=dict)  # every port but `keys`
    keys: list[Key] = field(default_factory=list)  # the good ones, in order of time
    places: list[int] = field(default_factory=list)  # of each of those, in the written list
    faults: Faults = field(default_factory=list)

    @cached_property
    def curve(self) -> Curve | Steps:
        """Its values in time, in the units that they are written in. It needs a key."""
        if self.channel and self.channel.components:
            return Curve(self.keys, self.settings["interpolation"])
        return Steps(self.keys)

    @property
    def end(self) -> float:
        """When its last key is reached, and has faded in."""
        last, fade = self.keys[-1], self.settings.get("fade", 0.0)
        return last.at + (len(self.keys) > 1) * (fade if last.fade is None else last.fade)

    def track(self, model_path: Callable[[str], str] = str) -> Track:
        """What a game would play. `model_path` takes a written path to one from the project."""
        keys = self.keys
        if self.node.type == "track.model":
            keys = [key._replace(value=key.value and model_path(key.value)) for key in keys]
        definition: Any = built_in().types[self.node.type].definition
        return definition(**self.settings, keys=keys)


@dataclass
class ClipReading:
    """A whole file. `scene`, `object` and `model` are what the studio shows it on."""

    tracks: dict[str, TrackReading]  # in name order, bypassed ones too
    length: float = 0.0  # as it is written, or else as far as the last key
    loop: bool = False
    fps: float = 30.0  # what the studio snaps keys to
    scene: str = ""
    object: str = ""  # the path in that scene that stands for `.`
    model: str = ""
    faults: Faults = field(default_factory=list)  # its own, and not its tracks'

    @property
    def playing(self) -> dict[str, TrackReading]:
        """The tracks that have keys, and are not bypassed."""
        return {name: t for name, t in self.tracks.items() if t.keys and not t.node.bypass}


def read_clip(graph: GraphFile, read: Callable[[Node], TrackReading] | None = None) -> ClipReading:
    """`read` stands in for `read_track`, for an editor that remembers unchanged tracks."""
    clip = ClipReading({n: (read or read_track)(graph.nodes[n]) for n in sorted(graph.nodes)})
    clip.length = max((each.end for each in clip.playing.values()), default=0.0)
    for name in SETTINGS:
        if name in graph.settings:
            try:
                setattr(clip, name, _setting(name, graph.settings[name]))
            except Problem as problem:
                clip.faults.append(((name,), str(problem)))
    return clip


def _setting(name: str, written: Any) -> Any:
    if name == "length":
        return seconds(written, name)
    if name == "fps" and not (type(written) in (int, float) and 1 <= written <= 1000):
        raise Problem("`fps` is a number from 1 to 1,000.")
    if name == "loop" and type(written) is not bool:
        raise Problem("`loop` is true or false.")
    if name in _TEXTS and not isinstance(written, str):
        raise Problem(f"`{name}` is a path in quotes.")
    return written


def read_track(node: Node) -> TrackReading:
    """It depends on that node alone."""
    track = TrackReading(node)
    if node.type not in TRACK_TYPES:
        return track  # the compiler says what is wrong with its type
    bound = Bound(node, built_in().types[node.type], dict(node.keys))
    for name in bound.type.inputs:
        try:
            if name != "keys":
                track.settings[name] = setting_of(bound, name)
        except Problem as problem:
            track.faults.append((problem.location or node.location, str(problem)))
    if not track.faults:
        track.channel = CHANNELS[node.type, track.settings.get("property", "")]
        _read_keys(track, track.channel, node.keys.get("keys", []))
    return track


def _read_keys(track: TrackReading, channel: Channel, written: Any) -> None:
    location = *track.node.location, "keys"
    if not isinstance(written, list) or len(written) > MAX_KEYS:
        message = f"`keys` is a list of up to {MAX_KEYS:,} tables: [{{ at = 0, value = … }}, …]."
        track.faults.append((location, message))
        return

    def refuse(place: int, why: object) -> None:
        track.faults.append(((*location, place), f"key {place + 1}: {why}"))

    found: list[tuple[float, int, Key]] = []
    for place, each in enumerate(written):
        try:
            key = read_key(each, channel)
        except Problem as problem:
            refuse(place, problem)
        else:
            found.append((key.at, place, key))
    keys, places = track.keys, track.places
    for at, place, key in sorted(found):
        if keys and at - keys[-1].at < _CLOSEST and channel.sort != "event":
            advice = 'Remove one. For a jump, give the key before `interpolation = "step"`.'
            advice = advice if channel.components else "Remove one."
            refuse(place, f"key {places[-1] + 1} is also at {at:g} s. {advice}")
        elif keys and channel.sort == "numbers" and _width(key) != _width(keys[0]):
            first = f"key {places[0] + 1} has {_width(keys[0])}"
            refuse(place, f"its value has {_width(key)} numbers, and {first}. Make them alike.")
        else:
            keys.append(key)
            places.append(place)


def _width(key: Key) -> int:
    return len(numbers(key.value))

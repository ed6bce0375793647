"""Events: whom they are for, how their names match, and those that the engine sends."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from .maths import Vec2, Vec3

EVERYONE = "*"
SELF = "@graph"
HOST = "@host"  # the graph that runs the sender
RAISED = ""  # in place of a receiver, for an event that never leaves its graph
ANY_EVENT = "*"
# Begins the name of an event that only wakes the action which waits for it. No author's name can.
PRIVATE = "*:"

LEVEL_NEWS = f"{PRIVATE}level"  # wakes the actions that wait for a load
SOUND_CUE, SOUND_ENDED = "sound.cue", "sound.ended"  # before a label, and a sound's name
VIDEO_ENDED = "video.ended"  # before a video's name

_NO_PAYLOAD: Mapping[str, Any] = {}


class Event(NamedTuple):
    """Something that happened, on its way to the graphs that may react."""

    name: str
    to: str = EVERYONE  # or an object's path
    sender: str = ""  # the graph that sent it and has heard it already; empty from outside
    payload: Mapping[str, Any] = _NO_PAYLOAD  # values or plain data: the receiver converts them


class Held(Event):
    """One for the graphs that a pause has stopped. Those that went on have heard it already."""

    __slots__ = ()


def answer_to(deed: str, slot: str) -> str:
    """The event that wakes the actions which have asked to save, load or delete a slot."""
    return f"{PRIVATE}{deed}/{slot}/"  # the last stroke keeps `descriptor` off the slot's name


def motion_news(animator: str, motion: str, outcome: str) -> str:
    """The event that wakes the actions which wait for a motion of the animator at a path."""
    return f"{PRIVATE}animation/{animator}/{motion}/{outcome}"


@lru_cache(maxsize=4096)
def descriptors(name: str) -> frozenset[str]:
    """What a listener can say to hear an event: `a.b` is heard as `a.b`, `a` and `*`."""
    if name.startswith(PRIVATE):
        return frozenset([name])
    parts = name.split(".")
    return frozenset([ANY_EVENT, *(".".join(parts[: end + 1]) for end in range(len(parts)))])


def descriptor(written: str) -> str:
    """`a.*` and `a.` mean the same as `a`, and `.*` the same as `*`."""
    return written.strip().removesuffix(".*").removesuffix(".") or ANY_EVENT


@dataclass(frozen=True)
class Button:
    """A key or a mouse button, and where the pointer was."""

    name: str = ""
    position: Vec2 = field(default_factory=Vec2)


@dataclass(frozen=True)
class ObjectChange:
    """The path of an object."""

    object: str = ""


@dataclass(frozen=True)
class LevelChange:
    """What has happened to a level. Each event fills in `level`, and one other field at most."""

    level: str = ""
    previous: str = ""  # of `level.start`
    next: str = ""  # of `level.end`; empty if the game quits
    error: str = ""  # of `level.failed`


@dataclass(frozen=True)
class ActionChange:
    """An input action, and where it stands. A vector's `value` is its length."""

    name: str = ""
    value: float = 0.0
    vector: Vec2 = field(default_factory=Vec2)


@dataclass(frozen=True)
class Rebound:
    """An input action whose bindings have changed."""

    name: str = ""


@dataclass(frozen=True)
class PadChange:
    """How many gamepads are plugged in."""

    count: int = 0
    before: int = 0


@dataclass(frozen=True)
class CameraChange:
    """The path of the camera that the game is seen through."""

    camera: str = ""
    before: str = ""


@dataclass(frozen=True)
class Picking:
    """What the pointer has done to an object."""

    object: str = ""
    point: Vec3 = field(default_factory=Vec3)
    normal: Vec3 = field(default_factory=Vec3)
    position: Vec2 = field(default_factory=Vec2)
    button: str = ""
    ground: Vec3 = field(default_factory=Vec3)
    onto: str = ""


@dataclass(frozen=True)
class SoundNews:
    """The sound that has passed a cue, or ended."""

    name: str = ""
    file: str = ""
    object: str = ""
    stopped: bool = False  # by logic, before its end


@dataclass
class Loaded:
    """A save has been loaded. The slot is empty for a file."""

    slot: str = ""


@dataclass(frozen=True)
class SettingChange:
    """One of the player's settings that has changed."""

    name: str = ""


@dataclass(frozen=True)
class WidgetUse:
    """A widget that the player has used: its path, its type, and the file that it is in."""

    widget: str = ""
    type: str = ""
    screen: str = ""


WIDGET_EVENTS = ("focused", "clicked", "changed", "submitted", "back")  # each follows `ui.`
ACTION_EVENTS = ("action.press", "action.release", "action.change")  # each before an action's name
# Each follows `pointer.` for everyone, and `picked.` for the object and its ancestors.
POINTER_EVENTS = ("enter", "leave", "click", "drag_start", "drag", "drop")

# The payload of each family of events that the engine sends.
BUILT_IN: Mapping[str, type | None] = {
    **dict.fromkeys(ACTION_EVENTS, ActionChange),
    **{f"{family}.{name}": Picking for family in ("picked", "pointer") for name in POINTER_EVENTS},
    "camera.changed": CameraChange,
    "done.state": None,
    "game.loaded": Loaded,
    "game.paused": None,
    "game.resumed": None,
    "input.pads": PadChange,
    "input.rebound": Rebound,
    "input.press": Button,
    "input.release": Button,
    **{f"level.{name}": LevelChange for name in ("end", "failed", "ready", "start")},
    "modifier.arrived": ObjectChange,
    "object.destroyed": ObjectChange,
    "object.spawned": ObjectChange,
    **{f"ui.{name}": WidgetUse for name in WIDGET_EVENTS},
    SOUND_CUE: SoundNews,
    SOUND_ENDED: SoundNews,
    VIDEO_ENDED: SoundNews,
    "settings.changed": SettingChange,
}

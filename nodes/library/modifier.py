"""Changing and reading modifiers while the game runs. One that is gone is left alone."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

from .. import Context, Range, Refers, Unit, Vec3, action, node
from ..reaching import full_path, locate

if TYPE_CHECKING:
    from ...runtime.modifiers import Modifiers
    from ...runtime.modifiers.ties import Tie

Which = Annotated[str, Refers("object"), "A modifier's path, such as `camera/orbit` or `./aim`."]
Snap = Annotated[bool, "Whether it jumps to its place, and skips its smoothing."]
Degrees = Annotated[float, Unit("°")]
Metres = Annotated[float, Unit("m")]


def _find(context: Context, path: str) -> "tuple[Modifiers, Tie] | None":
    systems = getattr(context.world, "_systems", None)  # only a game has modifiers
    if systems is None or (thing := locate(context, path)) is None:
        return None
    return systems["modifiers"], systems["modifiers"].tie_of(thing)


def _rewire(
    context: Context, modifier: str, targets: list[str], snap: bool, joint: str = ""
) -> None:
    if found := _find(context, modifier):
        for each in targets:
            target = locate(context, each)  # a misspelling is an error
            if target and joint:
                found[0].world._systems["animation"].reader([target], joint)  # likewise
        system, tie = found
        paths = [full_path(context, each) for each in targets if each]
        system.rewire(tie, paths, on=tie.on, snap=snap, joint=joint)


@action("modifier.retarget")
def retarget(
    context: Context,
    modifier: Which,
    target: Annotated[str, Refers("object"), "An object's path. With none, it rests."] = "",
    snap: Snap = False,
    joint: Annotated[
        str, Refers("joint"), "A joint of the target's model, in place of its origin."
    ] = "",
) -> None:
    """Gives a modifier another target. It is an error if that closes a loop."""
    _rewire(context, modifier, [target], snap, joint)


@action("modifier.reroute")
def reroute(
    context: Context,
    modifier: Which,
    targets: Annotated[list[str], Refers("object"), "The objects to pass through."],
) -> None:
    """Gives a `scene.ride` other objects to pass through. It keeps its share of the way."""
    _rewire(context, modifier, targets, snap=True)


@action("modifier.switch")
def switch(context: Context, modifier: Which, on: bool = True, snap: Snap = False) -> None:
    """Turns a modifier on or off. While it is off, its object is free to be moved."""
    if found := _find(context, modifier):
        found[0].rewire(found[1], found[1].targets, on=on, snap=snap, joint=found[1].joint)


@action("modifier.set")
def set_modifier(
    context: Context,
    modifier: Which,
    offset: Annotated[Vec3 | None, Unit("m")] = None,
    smoothing: Annotated[float | None, Range(0), Unit("s")] = None,
    angle: Annotated[float | None, Unit("°"), "Of an orbit."] = None,
    pitch: Annotated[float | None, Unit("°"), "Of an orbit."] = None,
    radius: Annotated[float | None, Unit("m"), "Of an orbit."] = None,
    speed: Annotated[float | None, "Of an orbit in °/s, or of a ride in m/s."] = None,
    progress: Annotated[float | None, Range(0, 1), "Of a ride."] = None,
) -> None:
    """Changes those of a modifier's values that it is given."""
    if found := _find(context, modifier):
        system, tie = found
        dials = {"smoothing": smoothing, "angle": angle, "pitch": pitch, "radius": radius}
        for name, value in (dials | {"speed": speed, "progress": progress}).items():
            if value is not None:
                system.set_dial(tie, name, value)
        if offset is not None:
            system.set_offset(tie, (offset.x, offset.y, offset.z))


@action("modifier.steer")
def steer(
    context: Context,
    modifier: Which,
    angle: Degrees = 0.0,
    pitch: Degrees = 0.0,
    radius: Metres = 0.0,
) -> None:
    """Adds to an orbit's angle, pitch and radius, within its limits."""
    if found := _find(context, modifier):
        system, tie = found
        for name, change in (("angle", angle), ("pitch", pitch), ("radius", radius)):
            system.set_dial(tie, name, system.dial(tie, name) + change)


class ModifierState(NamedTuple):
    """What a modifier's kind lacks is 0."""

    on: bool = False
    target: Annotated[str, "Its whole path, or the first one's."] = ""
    offset: Annotated[Vec3, Unit("m")] = Vec3()
    angle: Degrees = 0.0
    pitch: Degrees = 0.0
    radius: Metres = 0.0
    speed: float = 0.0
    progress: float = 0.0


@node("modifier.read")
def read_modifier(context: Context, modifier: Which) -> ModifierState:
    """How a modifier stands now."""
    if (found := _find(context, modifier)) is None:
        return ModifierState()
    system, tie = found
    dials = (system.dial(tie, name) for name in ModifierState._fields[3:])
    return ModifierState(tie.on, "".join(tie.targets[:1]), Vec3(system.offset(tie)), *dials)

"""Actions that push bodies, steer characters and drive joints. All vectors are in world space."""

import math
from typing import Annotated, Literal

from ...runtime.protocols import Characters, Dynamics, Spins, Switches
from .. import Context, Range, Refers, Unit, Vec3, action
from ..reaching import Path, locate, require, world_with
from ..walking import TurnRate, turn

ZERO = Vec3(0)
RADIANS = math.pi / 180

Where = Annotated[Vec3 | None, Unit("m"), "Where it acts. By default, at the centre of mass."]


@action("physics.impulse")
def impulse(
    context: Context, impulse: Annotated[Vec3, Unit("N·s")], point: Where = None, object: Path = "."
) -> None:
    """Strikes an object once. It does nothing to one that is gone, or that forces don't move."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Dynamics).apply_impulse(thing, impulse, point)


@action("physics.angular_impulse")
def angular_impulse(
    context: Context, impulse: Annotated[Vec3, Unit("N·m·s"), "Its axis."], object: Path = "."
) -> None:
    """Sets a body spinning. It does nothing to one that is gone, or that forces don't move."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Spins).apply_angular_impulse(thing, impulse)


@action("physics.push", failures=["lost"])
class Push:
    """Keeps a force and a torque on an object, for a time or until it is stopped."""

    ticks: int = 0

    def start(self) -> None:
        self.ticks = 0

    def tick(
        self,
        context: Context,
        force: Annotated[Vec3, Unit("N")] = ZERO,
        torque: Annotated[Vec3, Unit("N·m"), "Its axis."] = ZERO,
        point: Where = None,
        seconds: Annotated[float, Range(0), Unit("s"), "0 is for ever."] = 0.0,
        object: Path = ".",
    ) -> Literal["done", "lost"] | None:
        if (thing := locate(context, object)) is None:
            return "lost"
        if force != ZERO:
            world_with(context, Dynamics).apply_impulse(thing, force * context.dt, point)
        if torque != ZERO:
            world_with(context, Spins).apply_angular_impulse(thing, torque * context.dt)
        self.ticks += 1
        return "done" if 0 < context.ticks(seconds) <= self.ticks else None


@action("physics.set_velocity")
def set_velocity(
    context: Context, velocity: Annotated[Vec3, Unit("m/s")] = ZERO, object: Path = "."
) -> None:
    """Replaces a velocity. A kinematic body keeps it up, and a character is thrown."""
    world_with(context, Dynamics).set_velocity(require(context, object), velocity)


@action("physics.set_angular_velocity")
def set_angular_velocity(
    context: Context,
    velocity: Annotated[Vec3, Unit("°/s"), "An axis, times a speed."] = ZERO,
    object: Path = ".",
) -> None:
    """Replaces a body's spin. A kinematic one keeps it up."""
    world_with(context, Spins).set_angular_velocity(require(context, object), velocity * RADIANS)


@action("physics.walk")
class Walk:
    """Walks the graph's object at a velocity, read on every tick, until it is stopped."""

    def tick(
        self,
        context: Context,
        velocity: Annotated[Vec3, Unit("m/s")] = ZERO,
        turn_rate: TurnRate = 720.0,
    ) -> None:
        if velocity != ZERO:
            turn(context, velocity, turn_rate)
            here = context.world.position(context.object)
            context.world.move(context.object, here + velocity * context.dt)


@action("physics.jump", failures=["airborne"])
def jump(
    context: Context,
    height: Annotated[float, Range(0, 1e6), Unit("m")] = 1.0,
    in_air: Annotated[bool, "Whether it can jump with nothing under its feet."] = False,
    object: Path = ".",
) -> Literal["then", "airborne"]:
    """Throws a character upwards, fast enough to rise so far."""
    world, thing = world_with(context, Characters), require(context, object)
    if world.is_on_foot(thing) and not (in_air or world.grounded(thing)):
        return "airborne"
    world.jump(thing, height)
    return "then"


@action("physics.teleport")
def teleport(
    context: Context,
    position: Annotated[Vec3, Unit("m")],
    keep_velocity: bool = False,
    object: Path = ".",
) -> None:
    """Puts an object at a point, passing nothing on the way, and with no streak in the picture."""
    thing = require(context, object)
    if hasattr(context.world, "teleport"):
        world_with(context, Characters).teleport(thing, position, keep_velocity)
    else:
        context.world.move(thing, position)


@action("physics.set_solid")
def set_solid(context: Context, solid: bool = True, object: Path = ".") -> None:
    """Turns an object's colliders on or off, and its descendants'. Off, nothing notices them."""
    world_with(context, Switches).set_solid(require(context, object), solid)


@action("physics.set_kinematic")
def set_kinematic(context: Context, kinematic: bool = True, object: Path = ".") -> None:
    """Lets graphs carry a dynamic body, or lets it go with the velocity that they gave it."""
    world_with(context, Switches).set_kinematic(require(context, object), kinematic)


@action("physics.drive_joint")
def drive_joint(
    context: Context,
    joint: Annotated[str, Refers("object"), "A hinge's or a slider's path, such as `./hinge`."],
    speed: Annotated[float | None, "What it keeps up, in °/s or m/s."] = None,
    target: Annotated[float | None, "What it goes to and holds, in place of that."] = None,
) -> None:
    """Sets a joint's motor. With neither a speed nor a target, the motor is off."""
    world_with(context, Spins).drive_joint(require(context, joint), speed, target)

"""Fields, which push rigid bodies and point masses, and the volumes that limit them.

All points and directions are in the space of the object that the graph is attached to.
"""

import math
from typing import Annotated, Any, Literal

from pyglm import glm

from ...runtime.maths import from_euler
from ...runtime.physics.graph_nodes import Region
from ...runtime.protocols import Overlaps
from .. import (
    Body,
    Context,
    Gizmo,
    Ports,
    Quat,
    Range,
    Setting,
    Unit,
    Vec3,
    cross,
    dot,
    length,
    node,
    normalize,
)
from ..probing import LIMITS
from ..reaching import Path, require, world_with
from .structure import CONSTANTS, names_in

ORIGIN, UP, TWO = Vec3(0), Vec3(0, 1, 0), Vec3(2)
EARTH, BREEZE = Vec3(0, -9.81, 0), Vec3(0, 0, 5)

Point = Annotated[Vec3, Unit("m"), Gizmo("point")]
Soft = Annotated[float, Range(0), Unit("m"), "How far inside its edge a field has full strength."]
Linear = Annotated[float, Range(0), Unit("kg/s"), "The force for each m/s of speed."]
Quadratic = Annotated[float, Range(0), Unit("kg/m"), "The force for each (m/s)² of speed."]


@node("field.sphere")
def sphere(
    center: Point = ORIGIN,
    radius: Annotated[float, Range(0), Unit("m"), Gizmo("radius", at="center")] = 1.0,
    soft: Soft = 0.0,
) -> Region:
    """A volume, for the `within` of fields and probes."""
    return Region("sphere", center, Vec3(2 * radius), Quat(), soft)


@node("field.box")
def box(
    center: Point = ORIGIN,
    size: Annotated[
        Vec3, Unit("m"), Gizmo("box", at="center", turn="rotation"), "From side to side."
    ] = TWO,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ORIGIN,
    soft: Soft = 0.0,
) -> Region:
    """A volume, for the `within` of fields and probes."""
    turn = Quat() if rotation == ORIGIN else from_euler(rotation)
    return Region("box", center, abs(size), turn, soft)


@node("field.point_of")
def point_of(context: Context, object: Path = ".") -> Annotated[Vec3, Unit("m")]:
    """Where an object is, in the space that this graph's fields and volumes are placed in."""
    origin, rotation = world_with(context, Overlaps).frame(context.object)
    return glm.conjugate(rotation) * (context.world.position(require(context, object)) - origin)


@node("field.gravity")
def gravity(
    body: Body, acceleration: Annotated[Vec3, Unit("m/s²"), Gizmo("direction")] = EARTH
) -> Vec3:
    """Replaces the world's gravity for all that it reaches."""
    return acceleration * body.mass


@node("field.drag")
def drag(body: Body, linear: Linear = 0.1, quadratic: Quadratic = 0.0) -> Vec3:
    """Slows things down, as still air or water does."""
    return body.velocity * -(linear + quadratic * length(body.velocity))


@node("field.wind")
def wind(
    body: Body,
    velocity: Annotated[Vec3, Unit("m/s"), Gizmo("direction")] = BREEZE,
    linear: Linear = 0.5,
    quadratic: Quadratic = 0.0,
) -> Vec3:
    """The drag of moving air, which brings things up to its own velocity."""
    passing = velocity - body.velocity
    return passing * (linear + quadratic * length(passing))


@node("field.attractor")
def attractor(
    body: Body,
    center: Point = ORIGIN,
    strength: Annotated[float, Unit("m/s²"), "At 1 m. Below 0 it pushes away."] = 10.0,
    falloff: Annotated[float, "The power of distance by which it weakens. A planet's is 2."] = 2.0,
    core: Annotated[
        float,
        Range(0.001),
        Unit("m"),
        Gizmo("radius", at="center"),
        "Inside this it fades to nothing, so that what passes the centre isn't flung away.",
    ] = 0.25,
) -> Vec3:
    """Pulls heavy and light things alike towards a point."""
    inward = center - body.position
    gap = max(length(inward), core, 0.001)
    return inward * (
        body.mass * strength / (gap * gap * gap if falloff == 2 else gap ** (falloff + 1))
    )


@node("field.vortex")
def vortex(
    body: Body,
    center: Point = ORIGIN,
    axis: Annotated[Vec3, Gizmo("direction", at="center")] = UP,
    swirl: Annotated[float, Unit("m/s²"), "Anticlockwise, seen from the axis's tip."] = 5.0,
    pull: Annotated[float, Unit("m/s²"), "Towards the axis."] = 5.0,
    lift: Annotated[float, Unit("m/s²"), "Along the axis."] = 0.0,
) -> Vec3:
    """Whirls things round an axis. Add a drag, or they go ever faster."""
    along, offset = normalize(axis), body.position - center
    outward = normalize(offset - along * dot(offset, along))
    return (cross(along, outward) * swirl - outward * pull + along * lift) * body.mass


@node("field.spring")
def spring(
    body: Body,
    anchor: Point = ORIGIN,
    stiffness: Annotated[float, Range(0), Unit("N/m")] = 10.0,
    rest_length: Annotated[float, Range(0), Unit("m"), Gizmo("radius", at="anchor")] = 0.0,
    damping: Annotated[float, Range(0), Unit("kg/s"), "It acts along the spring."] = 0.0,
) -> Vec3:
    """Ties each thing that it reaches to a point."""
    offset = body.position - anchor
    outward = normalize(offset)
    stretch = length(offset) - rest_length
    return outward * -(stiffness * stretch + damping * dot(body.velocity, outward))


@node("field.buoyancy")
def buoyancy(
    body: Body,
    surface: Annotated[Point, "A point of the surface, which is level in this space."] = ORIGIN,
    density: Annotated[float, Range(0), Unit("kg/m³"), "Of the fluid."] = 1000.0,
    damping: Annotated[float, Range(0), Unit("1/s"), "How fast it calms what is in it."] = 2.0,
) -> Vec3:
    """Bears things up by the weight of the fluid that they displace. Each counts as a sphere."""
    radius = body.radius
    sunk = min(max(surface.y - body.position.y + radius, 0.0), 2 * radius)
    displaced = density * math.pi * sunk * sunk * (radius - sunk / 3)
    return (body.gravity + body.velocity * damping) * -displaced


# A formula's own ports, whose names can't stand for values in it.
NOT_IN_FORMULAS = ("expression", "gives", *(port.name for port in LIMITS))


def _ports_of(expression: str) -> Ports:
    names = (name.id for name in names_in(expression))
    return Ports(inputs={name: Any for name in names if name not in (*CONSTANTS, *Body._fields)})


@node("field.expression", ports=_ports_of)
def expression(
    body: Body,
    expression: Annotated[str, Setting] = "-position",
    gives: Annotated[Literal["force", "acceleration"], Setting] = "force",
    **values: Any,
) -> Vec3:
    """A typed formula of a body's `position`, `velocity`, `mass`, `radius`, `gravity` and `time`.

    Each other name in it becomes a port, or reads the graph's input or variable of that name.
    """
    raise TypeError("this type has a meaning only in a graph, and can't be called")

"""Point masses: spheres that never spin, cheap enough to have by the thousand."""

import math
from typing import Annotated, Literal

from ...runtime.assets import MODEL_SUFFIXES
from ...runtime.blueprints import Place
from ...runtime.maths import from_euler
from ...runtime.physics.masses.parts import MAX_COUNT, Collides, PointMass, Swarm
from ...runtime.physics.rigid.parts import DEFAULT_LAYER, BodyPart, CharacterPart
from ...runtime.world import GameObject
from ...runtime.world.looks import Look
from .. import Asset, Color, Range, Unit, Vec3, node
from .scene import CASTS_SHADOW, NO_TAGS, ORIGIN, TWO, WHITE, Effects

_LEAST_MASS, _LEAST_RADIUS, _MOST_SPREAD = 1e-9, 1e-4, 0.9

Mass = Annotated[float, Range(_LEAST_MASS), Unit("kg")]
Radius = Annotated[float, Range(_LEAST_RADIUS), Unit("m"), "An object's scale doesn't change it."]
Velocity = Annotated[Vec3, Unit("m/s"), "At the start. It is turned with the object."]
Bounce = Annotated[
    float, Range(0, 1), "The share of a blow's speed that is kept. Two have the larger."
]
Friction = Annotated[float, Range(0), "Two have their geometric mean. At 0 it slides for ever."]
Meets = Annotated[Collides, "With `colliders`, it passes through other point masses."]
Layer = Annotated[str, "By which rays, overlaps and colliders pick it out or pass it by."]


def _checked(part: PointMass) -> PointMass:
    """A wired value gets past a port's range."""
    limits = {
        "mass": (_LEAST_MASS, math.inf),
        "radius": (_LEAST_RADIUS, math.inf),
        "bounce": (0, 1),
        "friction": (0, math.inf),
        "count": (0, MAX_COUNT),
        "size": (0, math.inf),
        "radius_spread": (0, _MOST_SPREAD),
    }
    for name, value in vars(part).items():
        least, most = limits.get(name, (-math.inf, math.inf))
        for number in (
            value if isinstance(value, Vec3) else [value] * isinstance(value, int | float)
        ):
            if not math.isfinite(number):
                raise ValueError(f"`{name}` must be finite, and is {number}")
            if not least <= number <= most:
                bounds = (
                    f"from {least:,g} to {most:,g}" if most < math.inf else f"{least:g} or more"
                )
                raise ValueError(f"`{name}` must be {bounds}, and is {number:,}")
    return part


@node("scene.point_mass")
def place_point_mass(
    place: Place,
    mass: Mass = 1.0,
    radius: Radius = 0.1,
    velocity: Velocity = ORIGIN,
    bounce: Bounce = 0.0,
    friction: Friction = 0.5,
    collides: Meets = "everything",
    layer: Layer = DEFAULT_LAYER,
) -> GameObject:
    """Makes its parent a point mass, which fields and collisions move. It has the parent's tags."""
    if place.parent is None:
        raise ValueError("it is the point mass of nothing. List it in an object's `children`")
    if type(place.parent.part) is Swarm:
        raise ValueError(f"{place.parent.name!r} is many point masses already")
    for other in place.parent.children:
        if type(other.part) in (PointMass, BodyPart, CharacterPart):
            raise ValueError(f"only one thing can move an object, and {other.name!r} does")
    part = PointMass(mass, radius, velocity, bounce, friction, collides, layer or DEFAULT_LAYER)
    return place.add(part=_checked(part))


@node("scene.point_masses")
def place_point_masses(
    place: Place,
    count: Annotated[int, Range(0, MAX_COUNT), "How many there are."] = 100,
    position: Annotated[
        Vec3, Unit("m"), "Of the centre of the volume that they start in."
    ] = ORIGIN,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ORIGIN,
    shape: Literal["box", "sphere"] = "box",
    size: Annotated[Vec3, Unit("m"), "Of that volume, from side to side. It may be flat."] = TWO,
    mass: Annotated[Mass, "Of one with the given radius. The others have the same density."] = 1.0,
    radius: Radius = 0.1,
    radius_spread: Annotated[
        float,
        Range(0, _MOST_SPREAD),
        "The share of `radius` by which each may be above or below it.",
    ] = 0.0,
    velocity: Velocity = ORIGIN,
    velocity_spread: Annotated[
        Vec3, Unit("m/s"), "The most that each component is above or below `velocity`."
    ] = ORIGIN,
    bounce: Bounce = 0.0,
    friction: Friction = 0.5,
    collides: Meets = "everything",
    layer: Layer = DEFAULT_LAYER,
    tags: Annotated[
        list[str], "Words by which fields, probes and triggers pick them out."
    ] = NO_TAGS,
    model: Annotated[
        str,
        Asset(*MODEL_SUFFIXES, form="model"),
        "Drawn once for each, scaled by its radius. With none, a ball.",
    ] = "",
    tint: Annotated[Color, "Multiplies the model's base colour."] = WHITE,
    visible: bool = True,
    effects: Effects = CASTS_SHADOW,
) -> GameObject:
    """Many point masses, held in arrays and drawn instanced. The seed scatters them in a volume."""
    own = mass, radius, velocity, bounce, friction, collides, layer or DEFAULT_LAYER
    look = Look(tuple(tags), tuple(filter(None, effects)))
    swarm = Swarm(*own, count, shape, size, velocity_spread, radius_spread, model, look)
    thing = place.add(part=_checked(swarm))
    thing.position, thing.rotation = position, from_euler(rotation)
    thing.tint, thing.visible = tint, visible
    return thing

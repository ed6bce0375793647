"""Where particles come from, and what stops them. Places are in the space of the graph's object."""

from typing import Annotated, Literal, NamedTuple, NoReturn

from ....runtime.particles.tables import Moment
from ... import Blendable, Gizmo, Range, Refers, Setting, Unit, Vec3, node

ORIGIN, UP, ONE = Vec3(0), Vec3(0, 1, 0), Vec3(1)
NONE: list[str] = []
MOST = 500_000


class Particles:
    """What wires carry from an emitter."""


def only_in_graphs() -> NoReturn:
    """The compiler writes these nodes into kernels."""
    raise TypeError("this type has a meaning only in a graph, and can't be called")


Share = Annotated[float, Range(0, 1)]
Time = Annotated[float, Range(0), Unit("s")]
Life = Annotated[float, Range(0.001, 60), Unit("s")]
Varies = Annotated[float, Range(0, 1), "Each has up to this share more or less."]
Volume = Annotated[Literal["point", "sphere", "disc", "box"], Setting, "In which they are born."]
Radius = Annotated[
    float, Range(0), Unit("m"), Gizmo("radius", at="center"), "Of a sphere, or a level disc."
]
Hollow = Annotated[Share, "The share of `radius` that stays empty. 1 gives a shell or a ring."]
Size = Annotated[Vec3, Unit("m"), Gizmo("box", at="center"), "Of a box, from side to side."]
Center = Annotated[Vec3, Unit("m"), Gizmo("point")]
Direction = Annotated[Vec3, Gizmo("direction", at="center")]
Spread = Annotated[float, Range(0, 180), Unit("°"), "From `direction`. 180 is every way."]
Speed = Annotated[float, Unit("m/s"), "Along `direction`."]
Outward = Annotated[float, Unit("m/s"), "A further speed, away from the centre of its shape."]
Gravity = Annotated[float, "The share of the world's that they feel. Below 0 they rise."]
Mass = Annotated[float, Range(1e-6), Unit("kg"), "What fields take each to weigh."]
Thickness = Annotated[float, Range(0), Unit("m"), "What fields and collisions take each to have."]
Wind = Annotated[float, Range(0), Unit("1/s"), "How fast they take up the scene's wind."]
SceneFields = Annotated[bool, Setting, "Whether the game's physics graphs push them too."]
Tags = Annotated[list[str], Setting, "By which fields pick them out. Its own name is one too."]


@node("particles.emitter")
def emitter(
    rate: Annotated[float, Range(0), Unit("Hz"), "Particles in a second."] = 0.0,
    burst: Annotated[int, Range(0, MOST), "How many it makes at once, as it starts."] = 0,
    every: Annotated[Time, "Repeats the burst. 0 is never."] = 0.0,
    on: Annotated[
        list[str], Setting, Refers("event"), "The burst is at each of these, and not at the start."
    ] = NONE,
    delay: Annotated[Time, "From the start of the graph to its own."] = 0.0,
    duration: Annotated[Time, "For how long it then emits. 0 is until it is stopped."] = 0.0,
    life: Life = 1.0,
    life_spread: Varies = 0.0,
    space: Annotated[
        Literal["world", "local"], Setting, "With `local` they move with the graph's object."
    ] = "world",
    shape: Volume = "point",
    center: Center = ORIGIN,
    radius: Radius = 0.5,
    hollow: Hollow = 0.0,
    size: Size = ONE,
    speed: Speed = 0.0,
    speed_spread: Varies = 0.0,
    direction: Direction = UP,
    spread: Spread = 0.0,
    outward: Outward = 0.0,
    inherit: Annotated[float, "The share of its object's velocity that they start with."] = 0.0,
    gravity: Gravity = 0.0,
    mass: Mass = 1.0,
    particle_radius: Thickness = 0.0,
    wind: Wind = 0.0,
    scene_fields: SceneFields = False,
    tags: Tags = NONE,
) -> Particles:
    """Makes particles, at a rate and in bursts. The graph's fields push them."""
    only_in_graphs()


@node("particles.sub_emitter")
def sub_emitter(
    particles: Annotated[Particles, "Its parents, whose space it shares."],
    at: Annotated[Moment, Setting, "When in a parent's life it emits."] = "death",
    count: Annotated[int, Range(0, MOST), "At each birth, death or collision."] = 1,
    rate: Annotated[float, Range(0), Unit("Hz"), "Along each parent's trail."] = 20.0,
    least_blow: Annotated[
        float, Range(0), Unit("m/s"), "A slower collision doesn't count, so resting ones don't."
    ] = 0.5,
    life: Life = 1.0,
    life_spread: Varies = 0.0,
    shape: Volume = "point",
    center: Annotated[Vec3, Unit("m"), "From the parent."] = ORIGIN,
    radius: Annotated[float, Range(0), Unit("m"), "Of a sphere, or a level disc."] = 0.5,
    hollow: Hollow = 0.0,
    size: Annotated[Vec3, Unit("m"), "Of a box, from side to side."] = ONE,
    speed: Speed = 0.0,
    speed_spread: Varies = 0.0,
    direction: Vec3 = UP,
    spread: Spread = 0.0,
    outward: Outward = 0.0,
    inherit: Annotated[float, "The share of the parent's velocity that they start with."] = 0.0,
    gravity: Gravity = 0.0,
    mass: Mass = 1.0,
    particle_radius: Thickness = 0.0,
    wind: Wind = 0.0,
    scene_fields: SceneFields = False,
    tags: Tags = NONE,
) -> Particles:
    """Makes particles where others are born, die or strike something, or along their way."""
    only_in_graphs()


Bounce = Annotated[Share, "The share of a blow's speed that is kept."]
Friction = Annotated[float, Range(0), "Coulomb's."]
Dies = Annotated[bool, Setting, "Whether a particle ends where it strikes."]


@node("particles.plane")
def plane(
    particles: Particles,
    point: Center = ORIGIN,
    normal: Annotated[Vec3, Gizmo("direction", at="point"), "Towards the open side."] = UP,
    bounce: Bounce = 0.3,
    friction: Friction = 0.3,
    dies: Dies = False,
) -> Particles:
    """Keeps an emitter's particles on one side of an endless plane."""
    only_in_graphs()


@node("particles.terrain")
def terrain(
    particles: Particles, bounce: Bounce = 0.3, friction: Friction = 0.3, dies: Dies = False
) -> Particles:
    """Keeps an emitter's particles above the scene's terrains."""
    only_in_graphs()


@node("particles.colliders")
def colliders(
    particles: Particles, bounce: Bounce = 0.3, friction: Friction = 0.3, dies: Dies = False
) -> Particles:
    """Has the scene's fixed colliders stop an emitter's particles. The game feels nothing."""
    only_in_graphs()


@node("particles.remove")
def remove(particles: Particles, when: bool = False) -> Particles:
    """Ends each of an emitter's particles for which a condition holds."""
    only_in_graphs()


class Attributes(NamedTuple):
    position: Annotated[Vec3, Unit("m"), "In the space of the graph's object."]
    velocity: Annotated[Vec3, Unit("m/s")]
    speed: Annotated[float, Unit("m/s")]
    age: Annotated[float, Unit("s")]
    life: Annotated[float, Unit("s")]
    progress: Annotated[float, "0 at its birth, and 1 at its death."]
    random: Annotated[float, "From 0 to 1, and the same all its life."]
    time: Annotated[float, Unit("s"), "Since the game began."]
    elapsed: Annotated[float, Unit("s"), "Since the graph was last started."]


@node("particles.attributes")
def attributes() -> Attributes:
    """Those of each particle that they are wired to. Expressions know them by the same names."""
    only_in_graphs()


@node("particles.random")
def random(low: Blendable = 0.0, high: Blendable = 1.0) -> Blendable:
    """A value between two, which each particle keeps all its life. A vec3 is anywhere in a box."""
    only_in_graphs()

"""Driving particle graphs from logic. With no scene these do nothing."""

from typing import TYPE_CHECKING, Annotated, Any

from ....runtime.maths import from_euler
from ....runtime.physics.frames import Frame
from ... import Asset, Context, Range, Refers, Unit, Vec3, action, node
from ...reaching import full_path, locate
from .emitters import MOST

if TYPE_CHECKING:
    from ....runtime.particles.graph import ParticleGraph

ZERO = Vec3(0)
Which = Annotated[
    str,
    Refers("object"),
    "A particle graph, such as `./fire`, or an object for all that are below it. Empty is none.",
]


def _scene_of(context: Context) -> Any:
    world: Any = context.world
    return None if getattr(world, "_has_no_scene", True) else world


def _found(context: Context, path: str) -> "list[ParticleGraph]":
    if not path or (world := _scene_of(context)) is None:
        return []
    whole, graphs = full_path(context, path), world._systems["particles"].graphs
    if (own := world._schedule.graphs.get(whole)) in graphs:
        return [own]
    if locate(context, path) is None:
        return []
    named = ((each.context._agent.name, each) for each in graphs)
    if not (found := sorted(pair for pair in named if pair[0].startswith(f"{whole}/"))):
        raise LookupError(f"{whole!r} has no particle graph. List one among its children")
    return [graph for _, graph in found]


@action("particles.start")
def start(
    context: Context,
    object: Which = ".",
    restart: Annotated[bool, "Whether one that is playing goes back to its start."] = False,
) -> None:
    """Starts a particle graph's emitters."""
    for graph in _found(context, object):
        graph.play(restart=restart)


@action("particles.stop")
def stop(context: Context, object: Which = ".") -> None:
    """Stops a particle graph's emitters. The particles that they have made live on."""
    for graph in _found(context, object):
        graph.pause()


@action("particles.burst")
def burst(
    context: Context,
    object: Which = ".",
    count: Annotated[int, Range(0, MOST), "With 0, each emitter's own `burst`."] = 0,
    emitter: Annotated[str, "The name of one of its emitters. Empty means each."] = "",
) -> None:
    """Has a particle graph make some particles at once, whether or not it is playing."""
    graphs = _found(context, object)
    for graph in [each for each in graphs if emitter in each.EMITTERS] or graphs:
        graph.burst(count, emitter)


@node("particles.is_playing")
def is_playing(context: Context, object: Which = ".") -> bool:
    """Whether a particle graph has been started, and not stopped since. Of several, any."""
    return any(each.is_playing for each in _found(context, object))


@action("particles.play")
def play(
    context: Context,
    graph: Annotated[
        str,
        Asset(".graph.toml", form="particles"),
        "A particle graph. Its inputs are then ports of this node.",
    ],
    position: Annotated[Vec3, Unit("m"), "In the world."] = ZERO,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ZERO,
    scale: Annotated[float, Range(0.001)] = 1.0,
    seconds: Annotated[float, Range(0, 3600), Unit("s"), "For how long it emits."] = 1.0,
    **inputs: Any,
) -> None:
    """Plays a particle graph once, at a point, with no object. It goes straight on."""
    if graph and (world := _scene_of(context)):
        frame = Frame(Vec3(position), from_euler(rotation), Vec3(scale))
        world._systems["particles"].play(context, graph, frame, seconds, **inputs)

"""Runs of pictures or of models: putting one on an object, and driving it from logic."""

import math
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from ...runtime.assets import MODEL_SUFFIXES
from ...runtime.assets.frames import Frames
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.frame_runs import MAX_FRAMES, frames_of
from ...runtime.places import Place
from ...runtime.sequences.parts import SLACK, Mode, Sequence, part_of
from ...runtime.world import GameObject, MaterialOverride
from ...runtime.world.looks import Reel
from .. import Asset, Context, Range, Refers, Setting, Unit, action, node
from ..reaching import locate
from .material_inputs import Named

if TYPE_CHECKING:
    from ...runtime.sequences.system import Sequences

_MAX_RATE = 1000
_RECHECK = 1.0  # seconds. An edit can end a sequence with no news
_RUN = "Numbered files, by a pattern such as `{}`, or by the first."

Rate = Annotated[float, Range(0, _MAX_RATE), Unit("Hz"), "Frames in a second."]
Ending = Annotated[Mode, "`once` holds the last frame, and `ping_pong` goes back and forth."]
CrossFade = Annotated[
    float, Range(0, 1), "The share of each frame's time in which it fades into the next."
]
Start = Annotated[float, Range(0), "How many frames are skipped, as for a crowd of flames."]
Playing = Annotated[bool, "Whether it starts with its object, or waits for sequence.play."]
Cells = Annotated[int, Range(1, MAX_FRAMES), Setting, "Of the sheet."]
Which = Annotated[
    str, Refers("object"), "A sequence, or an object for all that are below it. Empty is none."
]


class _Numbered(Asset):
    """Marks text as a run of files. The node gets its span."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(*suffixes)
        self.form = "frames"


@node("scene.texture_sequence")
def place_texture_sequence(
    place: Place,
    frames: Annotated[str, _Numbered(*IMAGE_SUFFIXES), _RUN.format("fire_####.png")] = "",
    sheet: Annotated[
        str, Asset(*IMAGE_SUFFIXES, form="image"), "Or one image, with a frame in each cell."
    ] = "",
    columns: Cells = 1,
    rows: Cells = 1,
    cells: Annotated[
        int, Range(0, MAX_FRAMES), Setting, "How many of the sheet's are in use. 0 is all."
    ] = 0,
    rate: Rate = 24.0,
    mode: Ending = "loop",
    cross_fade: CrossFade = 0.0,
    start: Start = 0.0,
    playing: Playing = True,
    material: Named = "",
    blend: Annotated[
        Literal["auto", "opaque", "mask", "blend", "add"],
        "What alpha does. `auto` is as the model says, but blends an opaque one if it must.",
    ] = "auto",
    unlit: Annotated[bool, "Whether it shows as it is painted, whatever the light."] = False,
    double_sided: Annotated[bool, "Whether the backs of faces show too."] = False,
    filter: Annotated[Literal["smooth", "nearest"], "`nearest` is for pixel art."] = "smooth",
    wrap: Annotated[Literal["clamp", "repeat"], "`repeat` is for frames that tile."] = "clamp",
) -> GameObject:
    """Plays pictures as the base colour of its parent's model, and of those below that."""
    if bool(frames) == bool(sheet):
        raise ValueError("it needs either `frames` or a `sheet`")
    source = Frames(sheet, columns, rows, cells) if sheet else Frames(frames)
    part = _checked(Sequence(source.length, rate, mode, cross_fade, start, playing, material))
    reel = Reel(source.path, source[1:], blend, unlit, double_sided, filter, wrap)
    _parent(place).materials += (MaterialOverride(material, reel=reel),)
    return place.add(part=part)


@node("scene.mesh_sequence")
def place_mesh_sequence(
    place: Place,
    frames: Annotated[str, _Numbered(*MODEL_SUFFIXES), _RUN.format("wave_###.obj")],
    rate: Rate = 24.0,
    mode: Ending = "loop",
    cross_fade: CrossFade = 0.0,
    start: Start = 0.0,
    playing: Playing = True,
) -> GameObject:
    """Gives its parent each of some models in turn. Colliders stay as they are."""
    parent, models = _parent(place), frames_of(frames)
    if not frames:
        raise ValueError("it needs `frames`")
    if any(isinstance(each.part, Sequence) and each.part.models for each in parent.children):
        raise ValueError(f"{parent.path!r} has a mesh sequence already. Remove one of the two")
    own = parent.model or ""
    part = _checked(Sequence(len(models), rate, mode, cross_fade, start, playing, "", models, own))
    place._blueprint.world.set_model(parent, part.opening_model)
    return place.add(part=part)


def _parent(place: Place) -> GameObject:
    if place.parent is None or place.parent in place._blueprint.crowds:
        raise ValueError("it shows on nothing. List it in the `children` of a scene.object")
    return place.parent


def _checked(part: Sequence) -> Sequence:
    """Wired values and a table's have met no check."""
    if not (0 <= part.rate <= _MAX_RATE and 0 <= part.cross_fade <= 1 and 0 <= part.start <= 1e9):
        raise ValueError(
            f"`rate` is from 0 to {_MAX_RATE}, `cross_fade` from 0 to 1, and `start` 0 or more"
        )
    return part


def _found(context: Context, path: str) -> "list[tuple[Sequences, GameObject]]":
    """Only a game with a scene has sequences."""
    world: Any = context.world
    if getattr(world, "_has_no_scene", True) or (thing := locate(context, path)) is None:
        return []
    system = world._systems["sequences"]
    return [(system, each) for each in system.named(thing)]


@action("sequence.play")
def play(
    context: Context,
    object: Which = ".",
    rewind: Annotated[bool, "Whether it goes back to its start, or on from where it is."] = True,
    speed: Annotated[float, Range(0, 1000), "It multiplies the rate."] = 1.0,
) -> None:
    """Starts a texture or mesh sequence, and goes straight on."""
    for system, thing in _found(context, object):
        system.order(thing, speed, rewinds=rewind)


@action("sequence.stop")
def stop(
    context: Context,
    object: Which = ".",
    rewind: Annotated[bool, "Whether it goes back to its start, or stays where it is."] = False,
) -> None:
    """Holds a sequence still."""
    for system, thing in _found(context, object):
        system.order(thing, 0.0, rewinds=rewind)


@action("sequence.wait", failures=["interrupted", "lost"])
class Wait:
    """Waits for a sequence to end, or for one that loops to come round.

    It is `interrupted` if the sequence is stopped or rewound meanwhile.
    """

    path: str = ""
    laps: tuple[int, ...] = ()
    orders: tuple[int, ...] = ()

    def start(self, context: Context, object: Which = ".") -> None:
        found, self.path = _found(context, object), object
        self.laps = tuple(_laps(system, thing) for system, thing in found)
        self.orders = tuple(system.heads[thing].orders for system, thing in found)

    def tick(self, context: Context) -> Literal["done", "interrupted", "lost"] | None:
        from ...runtime.sequences.system import news_of

        if getattr(context.world, "_has_no_scene", True):
            return "done"
        try:
            found = _found(context, self.path)
        except LookupError:
            found = []
        if not found or len(found) != len(self.laps):
            return "lost"
        if self.orders != tuple(system.heads[thing].orders for system, thing in found):
            return "interrupted"
        waits = []
        for (system, thing), laps in zip(found, self.laps, strict=True):
            if not (system.has_ended(thing) or _laps(system, thing) > laps):
                part = part_of(thing)
                left = part.lap - (system.passed(thing) + SLACK) % part.lap
                pace = part.rate * system.heads[thing].speed
                waits.append(left / pace if pace else math.inf)
        if not waits:
            return "done"
        until = context.tick + max(context.ticks(min(max(waits), _RECHECK)), 1)
        context.sleep(until=until, event=[news_of(thing) for _, thing in found])
        return None


def _laps(system: "Sequences", thing: GameObject) -> int:
    return int((system.passed(thing) + SLACK) // part_of(thing).lap)


class State(NamedTuple):
    frame: Annotated[int, "From 0. In a cross-fade, the one that shows more."]
    is_playing: bool


@node("sequence.state")
def state(context: Context, object: Which = ".") -> State:
    """Where a sequence has got to. Of several, it tells of the first."""
    for system, thing in _found(context, object):
        part = part_of(thing)
        frame = int(part.shown(system.passed(thing)) + 0.5) % part.length
        return State(frame, bool(system.heads[thing].speed) and not system.has_ended(thing))
    return State(0, False)

"""Driving animation from logic, which names motions and never clips."""

import contextlib
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pyglm import glm

from ...runtime.events import motion_news
from ...runtime.maths import Quat
from .. import Context, Range, Refers, Unit, Vec3, action, node, normalize
from ..reaching import locate, require

if TYPE_CHECKING:
    from ...runtime.animation.system import Animations

Which = Annotated[
    str,
    Refers("object"),
    "The animated object, or an ancestor of it. `.` is this graph's, and empty is none.",
]
Motion = Annotated[
    str, Refers("motion"), "A motion of its animation graph or, with no graph, a clip of its model."
]
Fade = Annotated[
    float | None, Range(0), Unit("s"), "How long the change takes, in place of the graph's time."
]

_RECHECK = 1.0  # seconds. An edit or a rename can end a motion with no news


def _system(context: Context) -> "Animations | None":
    """Only a game has animation."""
    world: Any = context.world
    return world._systems["animation"] if hasattr(type(world), "_has_no_scene") else None


def _animated(context: Context, path: str) -> "tuple[Animations, Any] | None":
    if (system := _system(context)) is None or system.world._has_no_scene:
        return None
    return (system, thing) if (thing := locate(context, path)) else None


def _say(context: Context, path: str, motion: str, fade: float | None, once: bool) -> None:
    if found := _animated(context, path):
        found[0].play(found[1], motion, fade, once=once)
    elif (system := _system(context)) and system.world._has_no_scene:
        system.said[(system.world.find(path) or context.object).path] = motion


@action("animation.play")
def play(context: Context, motion: Motion, object: Which = ".", fade: Fade = None) -> None:
    """Fades to a motion, and goes straight on. A loop that is playing already isn't disturbed."""
    _say(context, object, motion, fade, once=False)


@action("animation.perform", failures=["interrupted", "lost"])
class Perform:
    """Plays a motion to its end. If it is cancelled, what was playing before comes back."""

    path: str = ""
    name: str = ""
    former: tuple[str, ...] = ()

    def start(
        self, context: Context, motion: Motion, object: Which = ".", fade: Fade = None
    ) -> None:
        self.path, self.name, self.former = object, motion, ()
        if found := _animated(context, object):
            character = found[0].character_of(found[1])
            self.former = tuple(character.cast.fallbacks(character.row, motion))
            self._wait(context, character.path)
        _say(context, object, motion, fade, once=True)

    def tick(self, context: Context) -> Literal["done", "interrupted", "lost"] | None:
        if (system := _system(context)) is None or system.world._has_no_scene:
            return "done"
        if (character := self._character(context)) is None:
            return "lost"
        if self._goes_on(character):
            self._wait(context, character.path)
            return None
        news = motion_news(character.path, self.name, "interrupted")
        return "interrupted" if context.event and context.event.name == news else "done"

    def cancel(self, context: Context) -> None:
        character, system = self._character(context), _system(context)
        if system and character and self._goes_on(character):
            for motion in self.former:
                with contextlib.suppress(ValueError):  # an edit has taken it away
                    system.play(character.thing, motion)

    def _goes_on(self, character: Any) -> bool:
        """False also if an edit has renamed or removed the motion."""
        cast, row = character.cast, character.row
        return self.name in cast.playing(row) and not cast.has_ended(row, self.name)

    def _character(self, context: Context) -> Any:
        if (found := _animated(context, self.path)) is None:
            return None
        try:
            return found[0].character_of(found[1])
        except LookupError:  # the model was a child, and has been destroyed
            return None

    def _wait(self, context: Context, animator: str) -> None:
        news = [motion_news(animator, self.name, each) for each in ("done", "interrupted")]
        context.sleep(
            until=context.tick + context.ticks(_RECHECK), event=[*news, "object.destroyed"]
        )


@action("animation.set")
def set_input(
    context: Context,
    input: Annotated[str, "An input of its animation graph or, with none, `speed` or `loop`."],
    value: Any = 0.0,
    object: Which = ".",
) -> None:
    """Changes one input of an object's animation."""
    if found := _animated(context, object):
        character = found[0].character_of(found[1])
        character.cast.set(character.row, **{input: value})
        found[0].world._is_nudged = True


@node("animation.is_playing")
def is_playing(context: Context, motion: Motion, object: Which = ".") -> bool:
    """Whether a motion is the one that was asked for, and has yet to reach its end."""
    if found := _animated(context, object):
        character = found[0].character_of(found[1])
        return not character.cast.has_ended(character.row, motion)
    system = _system(context)
    return bool(system and system.world._has_no_scene and motion in system.playing(context.object))


@action("animation.set_morph")
def set_morph(
    context: Context,
    morph: Annotated[str, Refers("morph"), "One of its model's."],
    weight: Annotated[float | None, "With none, its animation has the morph again."] = None,
    object: Which = ".",
) -> None:
    """Holds a morph at a weight, over whatever animates it."""
    if found := _animated(context, object):
        system, thing = found[0], found[0].rigged(found[1])
        system.lay(thing, morph, "weight", weight or 0.0)  # a misspelling is an error either way
        if weight is None:
            system.lift(thing, morph, "weight")


class JointPlace(NamedTuple):
    """In world space."""

    position: Annotated[Vec3, Unit("m")]
    rotation: Quat


@node("animation.joint")
def joint_of(
    context: Context,
    joint: Annotated[str, Refers("joint"), "One of its model's."],
    object: Which = ".",
) -> JointPlace:
    """Where a joint is now. With no scene, that is where its object is."""
    if (found := _animated(context, object)) is None:
        return JointPlace(context.world.position(require(context, object)), Quat())
    matrix = found[0].joint_matrix(found[0].rigged(found[1]), joint)
    up, ahead = normalize(Vec3(matrix[1])), normalize(Vec3(matrix[2]))
    rotation = glm.quat_cast(glm.mat3(*glm.cross(up, ahead), *up, *ahead))
    return JointPlace(Vec3(matrix[3]), glm.normalize(rotation))

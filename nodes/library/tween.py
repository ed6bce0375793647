"""Actions that ease a value, or an object's pose, to an end that they reach exactly."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Literal

from pyglm import glm

from ...runtime.maths import copied, from_euler
from ...runtime.protocols import PosePart, Poses
from .. import Blendable, Context, Quat, Unit, Vec3, action, lerp
from ..ports import Seconds
from ..reaching import Path, locate, world_with
from .curve import Ends, Shape, ease

EasedEnds = Annotated[Ends, "Which ends are eased: the start (in), the finish, or both."]

ZERO, ONE = Vec3(0), Vec3(1)


@dataclass
class _Timed:
    began: int = 0
    lasts: int = 1

    def _begin(self, context: Context, seconds: float) -> None:
        self.began, self.lasts = context.tick, max(1, context.ticks(seconds))

    def _progress(self, context: Context) -> float:
        return min(1.0, (context.tick - self.began) / self.lasts)


@action("tween.value", outputs=["value"])
class TweenValue(_Timed, Generic[Blendable]):
    """Eases its output from one value to another. It then stays at the end."""

    # A list, since no first value would fit every type that the node can have.
    values: list[Blendable] = field(default_factory=list)  # the start, the end and the present one

    @property
    def value(self) -> Blendable:
        if not self.values:
            raise LookupError("a tween's `value` was read before it had started")
        return self.values[-1]

    def start(
        self, context: Context, start: Blendable = 0.0, end: Blendable = 1.0, seconds: Seconds = 1.0
    ) -> None:
        self._begin(context, seconds)
        self.values = copied([start, end, start])

    def tick(
        self, context: Context, shape: Shape = "cubic", ends: EasedEnds = "in_out"
    ) -> Literal["done"] | None:
        start, end, _ = self.values
        progress = self._progress(context)
        self.values[-1] = lerp(start, end, ease(progress, shape, ends))
        return "done" if progress == 1 else None


@dataclass
class _OfObject(_Timed):
    PART: ClassVar[PosePart]

    path: str = ""

    def _set_out(self, context: Context, object: str, seconds: float, otherwise: Any) -> Any:
        """Starts the clock, and gives the value to start from."""
        self._begin(context, seconds)
        self.path = object
        thing = locate(context, object)
        return otherwise if thing is None else world_with(context, Poses).local(thing, self.PART)

    def _at(self, share: float) -> Any:
        raise NotImplementedError

    def tick(
        self, context: Context, shape: Shape = "cubic", ends: EasedEnds = "in_out"
    ) -> Literal["done", "lost"] | None:
        if (thing := locate(context, self.path)) is None:
            return "lost"
        progress = self._progress(context)
        value = self._at(ease(progress, shape, ends))
        world_with(context, Poses).set_local(thing, self.PART, value)
        return "done" if progress == 1 else None


@action("tween.position", failures=["lost"])
class TweenPosition(_OfObject):
    """Slides an object from where it is, in its parent's space."""

    PART: ClassVar[PosePart] = "position"

    first: Vec3 = ZERO
    last: Vec3 = ZERO

    def start(
        self,
        context: Context,
        end: Annotated[Vec3, Unit("m")] = ZERO,
        seconds: Seconds = 1.0,
        relative: Annotated[bool, "Whether `end` is added to the present position."] = False,
        object: Path = ".",
    ) -> None:
        self.first = self._set_out(context, object, seconds, ZERO)
        self.last = self.first + end if relative else Vec3(end)

    def _at(self, share: float) -> Vec3:
        return lerp(self.first, self.last, share)


@action("tween.scale", failures=["lost"])
class TweenScale(_OfObject):
    """Grows or shrinks an object from its present scale."""

    PART: ClassVar[PosePart] = "scale"

    first: Vec3 = ONE
    last: Vec3 = ONE

    def start(
        self,
        context: Context,
        end: Vec3 = ONE,
        seconds: Seconds = 1.0,
        relative: Annotated[bool, "Whether `end` multiplies the present scale."] = False,
        object: Path = ".",
    ) -> None:
        self.first = self._set_out(context, object, seconds, ONE)
        self.last = self.first * end if relative else Vec3(end)

    def _at(self, share: float) -> Vec3:
        return lerp(self.first, self.last, share)


@action("tween.rotation", failures=["lost"])
class TweenRotation(_OfObject):
    """Turns an object the short way to a rotation in its parent's space, or else by some angles."""

    PART: ClassVar[PosePart] = "rotation"

    first: Quat = Quat()
    angles: Vec3 = ZERO
    is_relative: bool = False

    def start(
        self,
        context: Context,
        end: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ZERO,
        seconds: Seconds = 1.0,
        relative: Annotated[bool, "Whether it turns by `end`, about its own axes."] = False,
        object: Path = ".",
    ) -> None:
        self.first = self._set_out(context, object, seconds, Quat())
        self.angles, self.is_relative = Vec3(end), relative

    def _at(self, share: float) -> Any:
        if self.is_relative:
            return self.first * from_euler(self.angles * share)
        last = from_euler(self.angles)
        return last if share == 1 else glm.slerp(self.first, last, share)

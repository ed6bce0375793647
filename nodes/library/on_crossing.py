"""Nodes that notice objects in the volume of a `scene.trigger`, as they enter, leave or stay."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from ...runtime.events import PRIVATE, SELF
from ...runtime.protocols import Volumes
from .. import Context, action
from ..reaching import Path, locate, world_with
from .on import Fired, Frames, Interval, rest

# The rest of a larger crowd follows in later ticks, or the graph would be taken for a runaway.
_MOST_IN_A_TICK = 500


def _held_by(context: Context, trigger: str) -> set[str] | None:
    """The paths of the objects in a volume, or None if there is no such trigger now."""
    if (volume := locate(context, trigger)) is None:
        return None
    return set(map(context.world.path, world_with(context, Volumes).inside(volume)))


@dataclass
class _Crossing:
    INWARDS: ClassVar[bool]

    object: Annotated[str, "The path of the object that crossed."] = ""
    inside: list[str] = field(default_factory=list)
    untold: list[str] = field(default_factory=list)

    def tick(
        self, context: Context, trigger: Path = ".", seconds: Interval = 0.0, frames: Frames = 1
    ) -> Fired:
        if not self.untold:
            self._look(context, trigger)
        if not self.untold:
            rest(context, seconds, frames)
            return None
        self.object = self.untold.pop()
        if not self.untold:
            rest(context, seconds, frames)
        elif len(self.untold) % _MOST_IN_A_TICK:
            # A call can fire only once, so it has itself called again in the same tick.
            again = f"{PRIVATE}next/{context._node}"
            context.sleep(until=context.tick + 1, event=again)
            context.send(again, SELF)
        return "then"

    def _look(self, context: Context, trigger: str) -> None:
        now, before = _held_by(context, trigger) or set(), set(self.inside)
        if now != before:
            self.untold = sorted(now - before if self.INWARDS else before - now, reverse=True)
            self.inside = sorted(now)


@action("on.enter", trigger=True, again="beside", outputs=["object"])
class OnEnter(_Crossing):
    """Fires for each object that has come into a trigger's volume, or is there at the start."""

    INWARDS: ClassVar[bool] = True


@action("on.leave", trigger=True, again="beside", outputs=["object"])
class OnLeave(_Crossing):
    """Fires for each object that has left a trigger's volume, or was destroyed in it."""

    INWARDS: ClassVar[bool] = False


@action("object.wait_inside", outputs=["object"], failures=["lost"])
class WaitInside:
    """Goes on once an object is in a trigger's volume, which is tested at once and on every tick.

    Of several it takes the first by path. It is `lost` if the trigger is gone.
    """

    object: Annotated[str, "The path of the object that is inside."] = ""

    def start(self, context: Context, trigger: Path = ".") -> Literal["then", "lost"] | None:
        return self.tick(context, trigger)

    def tick(self, context: Context, trigger: Path = ".") -> Literal["then", "lost"] | None:
        held = _held_by(context, trigger)
        self.object = min(held or (), default="")
        return "lost" if held is None else "then" if held else None

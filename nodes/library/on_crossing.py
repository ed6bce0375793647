"""Triggers that fire as objects enter and leave the volume of a `scene.trigger`."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from ...runtime.events import SELF
from ...runtime.protocols import Volumes
from .. import Context, action
from ..reaching import Path, locate, world_with
from .on import Fired, Frames, Interval, rest

# A call of `tick` can fire only once, so it sends this to be called again in the same tick.
_AGAIN = "trigger.next"
# The rest of a larger crowd follows in later ticks, or the graph would be taken for a runaway.
_MOST_IN_A_TICK = 500


@dataclass
class _Crossing:
    INWARDS: ClassVar[bool]

    object: Annotated[str, "The path of the object that crossed."] = ""
    inside: list[str] = field(default_factory=list)
    untold: list[str] = field(default_factory=list)

    def tick(
        self, context: Context, trigger: Path = "", seconds: Interval = 0.0, frames: Frames = 1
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
            context.sleep(event=_AGAIN)
            context.send(_AGAIN, SELF)
        return "then"

    def _look(self, context: Context, trigger: str) -> None:
        volume = locate(context, trigger)
        held = () if volume is None else world_with(context, Volumes).inside(volume)
        now, before = set(map(context.world.path, held)), set(self.inside)
        if now != before:
            self.untold = sorted(now - before if self.INWARDS else before - now, reverse=True)
            self.inside = sorted(now)


@action("on.enter", trigger=True, outputs=["object"])
class OnEnter(_Crossing):
    """Fires for each object that has come into a trigger's volume, or is there at the start."""

    INWARDS: ClassVar[bool] = True


@action("on.leave", trigger=True, outputs=["object"])
class OnLeave(_Crossing):
    """Fires for each object that has left a trigger's volume, or was destroyed in it."""

    INWARDS: ClassVar[bool] = False

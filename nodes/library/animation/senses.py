"""Numbers to drive a blend with."""

from typing import Annotated, Literal

import numpy as np

from ....runtime.animation.graph_kernels import smooth
from ....runtime.animation.poses import column
from ... import Setting, Unit, node
from ...animation import CastNode, Floats, Stage, Vec3s
from ...ports import Seconds


@node("animation.speed")
def speed(stage: Stage) -> Annotated[Floats, Unit("m/s")]:
    """How fast the character moves over the ground."""
    velocities = stage.velocities()
    return np.hypot(velocities[:, 0], velocities[:, 2])


@node("animation.velocity")
def velocity(
    stage: Stage,
    space: Annotated[Literal["model", "world"], Setting, "In the model, z is ahead."] = "model",
) -> Annotated[Vec3s, Unit("m/s")]:
    """The character's own velocity."""
    velocities = stage.velocities()
    return velocities if space == "world" else stage.into_model(velocities, are_points=False)


@node("animation.smooth")
class Smooth(CastNode):
    """Follows a number with a lag, as math.smooth does, for the whole cast at once."""

    current: Floats = 0.0

    def __call__(
        self,
        stage: Stage,
        value: Floats = 0.0,
        half_life: Annotated[Seconds, Setting, "Time to close half the gap."] = 0.1,
    ) -> Floats:
        kept = 0.5 ** (stage.seconds / half_life) if half_life else 0.0
        smooth(self.current, column(value, stage.size), stage.has_ticked, kept)
        return self.current

"""Nodes that choose between poses: by name, or by numbers."""

from typing import Annotated, Any

import numpy as np

from ....runtime.animation.fades import Fade
from ....runtime.animation.graph_kernels import mix_by_place
from ... import Ports, Refers, Setting, Vec2, node
from ...animation import Floats, Pose, PoseNode, Posing
from ...node_types import RESERVED_KEYS
from ...ports import Seconds

Names = Annotated[list[str], Setting, Refers("motion")]
_FadeTime = Annotated[Seconds, Setting, "How long the fade to this motion takes."]


_OWN_KEYS = ("motions", "returning", "in_step", "seconds", "self", "posing")


def check_motions(motions: list[str]) -> None:
    """Raises `ValueError` unless each can be the name of a port of one cross-fade."""
    taken = {*_OWN_KEYS, *RESERVED_KEYS, *(f"{name}_seconds" for name in motions)}
    if not motions:
        raise ValueError('it needs some motions, such as motions = ["idle", "walk"].')
    for name in motions:
        if not name or any(each in ". /*" for each in name) or name in taken:
            raise ValueError(f"{name!r} can't be the name of a motion. Choose another.")
        if motions.count(name) > 1:
            raise ValueError(f"it has the motion {name!r} twice. Remove one.")


def _motion_ports(
    motions: list[str], returning: list[str], in_step: list[str], seconds: float
) -> Ports:
    times = {f"{name}_seconds": seconds for name in motions}
    check_motions(motions)
    for port, names in ("returning", returning), ("in_step", in_step):
        if strays := [name for name in names if name not in motions]:
            raise ValueError(f"{strays[0]!r} is in `{port}`, but is none of its motions.")
    if set(returning) == set(motions):
        raise ValueError("every motion is in `returning`, so there is none to return to.")
    return Ports(dict.fromkeys(motions, Pose) | dict.fromkeys(times, _FadeTime), defaults=times)


@node("animation.cross_fade", ports=_motion_ports)
class CrossFade(Fade):
    """Fades to the motion that game logic asks for by name. It starts in the first.

    A motion whose clips don't loop starts again whenever it is asked for, and tells of its end.
    """

    def start(
        self,
        motions: Annotated[Names, "Each is a port, for its pose."] = ["idle"],  # noqa: B006
        returning: Annotated[Names, "Those that go back, at their end, to the one before."] = [],  # noqa: B006
        in_step: Annotated[Names, "Those whose loops keep to one phase, such as gaits."] = [],  # noqa: B006
        seconds: Annotated[Seconds, Setting, "Of a fade, unless its motion has its own."] = 0.2,
        **times: Any,
    ) -> None:
        self.offer(motions, [times.get(f"{name}_seconds", seconds) for name in motions], returning)
        self.keep_in_step(in_step)

    def __call__(self, posing: Posing, **poses: Any) -> Pose:
        return self.mixed(posing, [poses[name] for name in self.motions])


class _ByPlace(PoseNode):
    IN_STEP = STEADY = True

    def _lay_out(self, points: list[tuple[float, float]]) -> None:
        self._points = np.array(points, float)
        self._at: Any
        self._keep("_at", (0.0, 0.0), ())

    def _mix_by_place(self) -> None:
        mix_by_place(self._mix, self._points, self._at)


@node("animation.blend")
class Blend(_ByPlace):
    """Mixes the two poses on either side of a number. Their clips keep in step."""

    def start(self, at: Annotated[list[float], Setting, "The value for each pose."]) -> None:
        self._lay_out([(each, 0.0) for each in at])

    def tick(self, value: Floats = 0.0) -> None:
        if not self._is_as_before(value):
            self._at[0] = value
            self._mix_by_place()

    def __call__(self, posing: Posing, poses: list[Pose]) -> Pose:
        return self.mixed(posing, poses)


@node("animation.blend_2d")
class Blend2D(_ByPlace):
    """Mixes the poses round a point, such as a velocity. Their clips keep in step."""

    def start(self, at: Annotated[list[Vec2], Setting, "The x and y for each pose."]) -> None:
        self._lay_out([(each.x, each.y) for each in at])

    def tick(self, x: Floats = 0.0, y: Floats = 0.0) -> None:
        if not self._is_as_before(x, y):
            self._at[0], self._at[1] = x, y
            self._mix_by_place()

    def __call__(self, posing: Posing, poses: list[Pose]) -> Pose:
        return self.mixed(posing, poses)

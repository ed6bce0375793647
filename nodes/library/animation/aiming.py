"""Nodes that turn joints toward a target."""

import itertools
import math
from typing import Annotated, Any, Literal

import numpy as np

from ....runtime.animation import reaching
from ... import Range, Refers, Setting, Unit, Vec3, node
from ...animation import Floats, Joint, Joints, Pose, PoseNode, Posing, Vec3s
from ...port_types import STR
from ...ports import Seconds

Space = Annotated[Literal["world", "model"], Setting, "What `target` is measured in."]
Ease = Annotated[Seconds, Setting, "How long it takes to take up an object, or to let one go."]
Limit = Annotated[float, Setting, Range(0, 180), Unit("°")]
_ORIGIN, _AHEAD = Vec3(0), Vec3(0, 0, 1)


class _Aimed(PoseNode):
    """It keeps its target in the model's space, as that lies once root motion has moved it."""

    point: Any
    weight: Any
    presence: Any  # of its object, which eases in and out

    def _aim(self, joints: list[int], space: str, seconds: float) -> None:
        names = self.stage.body.skeleton.names
        for above, below in itertools.pairwise(joints):
            if above not in self.stage.body.line_to(below)[:-1]:
                raise ValueError(f"the joint {names[below]!r} doesn't hang from {names[above]!r}")
        self._joints, self._space, self._ease = joints, space, seconds
        self.keep("point", _ORIGIN)
        self.keep("weight")
        self.keep("presence")
        self.needs_together(*joints)
        self.stage._aiming.append(self._take_aim)

    def tick(
        self,
        target: Annotated[Vec3s, "A point or, with an object, an offset from that."] = _ORIGIN,
        object: Annotated[Any, STR, Refers("object"), "While there is none, it lets go."] = "",
        weight: Annotated[Floats, Range(0, 1)] = 1.0,
    ) -> None:
        self._given = target, object, weight

    def _take_aim(self) -> None:
        stage, (target, paths, weight) = self.stage, self._given
        points = np.broadcast_to(np.asarray(target, float), (stage.size, 3))
        if isinstance(paths, str) and not paths:
            points = stage.into_model(points) if self._space == "world" else points
        else:
            places = stage.scenery.positions(
                stage.full(paths, str) if isinstance(paths, str) else paths
            )
            is_world = self._space == "world"
            points = stage.into_model(places + points * is_world) + points * (not is_world)
        is_there = np.isfinite(points).all(axis=1)
        self.point[is_there] = points[is_there]
        step = np.where(stage.has_ticked, stage.seconds / self._ease if self._ease else 1.0, 1.0)
        self.presence = np.clip(self.presence + np.where(is_there, step, -step), 0.0, 1.0)
        self.weight = np.fmin(np.fmax(weight, 0.0), 1.0) * self.presence

    def _is_idle(self, posing: Posing) -> bool:
        return not (posing.has(self._joints[-1]) and np.count_nonzero(posing[self.weight]))


@node("animation.look_at")
class LookAt(_Aimed):
    """Turns a joint, such as the head, to face a point or an object."""

    def start(
        self,
        joint: Joint,
        also: Annotated[Joints, "Joints above it that share the turn, such as the neck."] = [],  # noqa: B006
        forward: Annotated[Vec3, Setting, "The way that it faces, in the model at rest."] = _AHEAD,
        yaw_limit: Annotated[Limit, "To either side."] = 90.0,
        pitch_limit: Annotated[Limit, "Up or down."] = 60.0,
        space: Space = "world",
        seconds: Ease = 0.2,
    ) -> None:
        self._aim(
            [*sorted({*map(self.stage.joint, also)}), self.stage.joint(joint)], space, seconds
        )
        self._gaze = tuple(forward), math.radians(yaw_limit), math.radians(pitch_limit)

    def __call__(self, posing: Posing, pose: Pose) -> Pose:
        if self._is_idle(posing):
            return pose
        aim = posing[self.point], posing[self.weight]
        return reaching.look_at(pose, self._joints, *aim, *self._gaze)


@node("animation.reach")
class Reach(_Aimed):
    """Two-bone IK: puts a hand or a foot on a point or an object, or as near as it can get."""

    def start(
        self,
        joint: Annotated[Joint, "The end of the limb."],
        middle: Annotated[Joint, "The elbow or knee. By default, the end's parent."] = "",
        upper: Annotated[Joint, "The shoulder or hip. By default, the middle's parent."] = "",
        pole: Annotated[Vec3 | None, Setting, "A point in the model to bend toward."] = None,
        keep_end: Annotated[bool, Setting, "The end keeps its direction, as a foot does."] = False,
        space: Space = "world",
        seconds: Ease = 0.2,
    ) -> None:
        limb = [self.stage.joint(joint)]
        for name in (middle, upper):
            parent = int(self.stage.body.skeleton.parents[limb[0]])
            if parent < 0 and not name:
                raise ValueError(
                    f"the joint {joint!r} needs two joints above it, to be a limb's end"
                )
            limb.insert(0, self.stage.joint(name) if name else parent)
        self._aim(limb, space, seconds)
        self._pole, self._keeps_end = None if pole is None else tuple(pole), keep_end

    def __call__(self, posing: Posing, pose: Pose) -> Pose:
        if self._is_idle(posing):
            return pose
        point, weight = posing[self.point], posing[self.weight]
        return reaching.reach(pose, self._joints, point, self._pole, weight, self._keeps_end)

"""Nodes that turn joints toward a target."""

import itertools
import math
from typing import Annotated, Any, Literal

import numpy as np

from ....runtime.animation import reaching
from ....runtime.animation.arrays import is_blank, normalize
from ....runtime.animation.cast_state import Column
from ....runtime.animation.graph_kernels import AIM, IS_ON, PRESENCE, WEIGHT, take_aim
from ....runtime.animation.poses import column
from ... import Range, Refers, Setting, Unit, Vec3, node
from ...animation import Floats, Joint, Joints, Pose, PoseNode, Posing, Vec3s, matrices
from ...port_types import STR
from ...ports import Seconds

Space = Annotated[Literal["world", "model"], Setting, "What `target` is measured in."]
Ease = Annotated[Seconds, Setting, "How long it takes to take up, change or let go an object."]
Limit = Annotated[float, Setting, Range(0, 180), Unit("°")]
_ORIGIN, _AHEAD = Vec3(0), Vec3(0, 0, 1)


class _Aimed(PoseNode):
    """It keeps its target in the model's space, as that lies once root motion has moved it."""

    aims: Any  # see `AIM`
    lag: Any  # how far it aimed from a new object, in yaw, pitch and distance
    lagging: Any  # the share of that which is left

    def _aim(self, joints: list[int], space: str, seconds: float, ahead: Vec3 = _AHEAD) -> None:
        names = self.stage.body.skeleton.names
        for above, below in itertools.pairwise(joints):
            if above not in self.stage.body.line_to(below)[:-1]:
                raise ValueError(f"the joint {names[below]!r} doesn't hang from {names[above]!r}")
        self._joints, self._space, self._ease = joints, space, seconds
        self._keep("aims", [0.0] * len(AIM), [(self.name, each) for each in AIM])
        self.keep("lag", _ORIGIN)
        self.keep("lagging")
        self._pivot = self.stage.body.skeleton.rest_matrices[joints[0], :3, 3].astype(float)
        self._heading = math.atan2(ahead.x, ahead.z)
        self._objects = self.stage._previous[self.name] = Column(str, "")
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
        aims, weights = self.aims, column(weight, stage.size)
        if is_blank(aims[IS_ON]) and is_blank(weights > 0):
            return
        points = self._points(np.asarray(target, float), paths)
        step = stage.seconds / self._ease if self._ease else 1.0
        if isinstance(paths, str):
            take_aim(aims, points, weights, step)
            return
        is_there = np.isfinite(points[:, 0] + points[:, 1] + points[:, 2]) & (weights > 0)
        swept = self._swept(points, paths, is_there, step)
        take_aim(aims, np.where(is_there[:, None], swept, np.nan).copy("C"), weights, step)
        self.lagging *= aims[IS_ON]

    def _points(self, target: Any, paths: Any) -> Any:
        """In the model's space, and NaN where an object is missing."""
        stage, is_world = self.stage, self._space == "world"
        if isinstance(paths, str) and not paths:
            return stage.into_model(target) if is_world else target + np.zeros((stage.size, 3))
        places = stage.scenery.positions(paths)
        return stage.into_model(places + target) if is_world else stage.into_model(places) + target

    def _swept(self, points: Any, paths: Any, is_there: Any, step: float) -> Any:
        """Its aim goes from one object to the next round the front, and not through the joint."""
        if np.count_nonzero(is_new := is_there & (paths != self._objects.values)):
            self.lag[is_new] = self._polar(self.aims[:3].T[is_new]) - self._polar(points[is_new])
            self.lagging[is_new] = self.aims[PRESENCE, is_new] > 0
        self._objects.hold(np.where(is_there, paths, ""))
        if not np.count_nonzero(self.lagging):
            return points
        self.lagging = np.maximum(self.lagging - step, 0.0)
        yaw, pitch, distance = (self._polar(points) + self.lag * self.lagging[:, None]).T
        yaw, level = yaw + self._heading, np.cos(pitch)
        ways = np.column_stack([np.sin(yaw) * level, np.sin(pitch), np.cos(yaw) * level])
        swept = self._pivot + ways * np.exp(distance)[:, None]
        return np.where(self.lagging[:, None] > 0, swept, points)

    def _polar(self, points: Any) -> Any:
        """The distance is a logarithm, so that no lag makes it negative."""
        x, y, z = (points - self._pivot).T
        yaw, level = (np.arctan2(x, z) - self._heading + np.pi) % math.tau - np.pi, np.hypot(x, z)
        return np.column_stack([yaw, np.arctan2(y, level), np.log(np.hypot(y, level) + 1e-12)])

    def _aim_in(self, posing: Posing) -> tuple[Any, Any] | None:
        """Its points and its weights, unless it has nothing to do."""
        if not posing.has(self._joints[-1]):
            return None
        aims = posing[self.aims]
        return (aims[:3].T, aims[WEIGHT]) if np.count_nonzero(aims[WEIGHT]) else None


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
        last = self.stage.joint(joint)
        self._aim([*sorted({*map(self.stage.joint, also)} - {last}), last], space, seconds, forward)
        self._gaze = tuple(forward), math.radians(yaw_limit), math.radians(pitch_limit)

    def __call__(self, posing: Posing, pose: Pose) -> Pose:
        if not (aim := self._aim_in(posing)):
            return pose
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
        of: Annotated[Joint, "A joint along whose axes `target` lies, in place of an object."] = "",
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
        self._of = self.stage.joint(of) if of else None
        if self._of is not None:
            if limb[0] in self.stage.body.line_to(self._of):
                raise ValueError(f"the joint {of!r} moves with the limb, which can't reach for it")
            self.needs_together(*limb, reads=[self._of])
        self._pole, self._keeps_end = None if pole is None else tuple(pole), keep_end

    def __call__(self, posing: Posing, pose: Pose) -> Pose:
        if not (aim := self._aim_in(posing)):
            return pose
        point, weight = aim
        if self._of is not None:
            frames = matrices(pose)[:, posing.body.places[self._of], :3]
            axes = normalize(frames[:, :, :3].swapaxes(1, 2))  # an armature is often scaled
            point = frames[:, :, 3] + np.add.reduce(axes * point[:, :, None], axis=1)
        return reaching.reach(pose, self._joints, point, self._pole, weight, self._keeps_end)

    def _take_aim(self) -> None:
        if self._of is None:
            super()._take_aim()
        else:
            target, _, weight = self._given
            self.aims[:3].T[:] = np.asarray(target)
            np.fmin(np.fmax(weight, 0.0), 1.0, out=self.aims[WEIGHT])

"""Walking on a map: a route over many ticks, found again when it is out of date, and swerving."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from pyglm.glm import distance

from ..maths import Vec3, dot

if TYPE_CHECKING:
    from .path_map import PathMap

# Positions are float32, so a walk of a whole number of strides may fall short by this much.
SLACK = 1e-4
# A goal may move by this share of the way that is left before it is worth another search.
_DRIFT = 0.1
_LEAP = 1.0  # metres by which a goal or a walker can be displaced, and its review still wait
_LOOK_AHEAD = 0.25  # metres
_SWERVES = (0.0, 20.0, -20.0, 40.0, -40.0, 60.0, -60.0, 75.0, -75.0, 90.0)


@dataclass
class Trip:
    """Plain data, so a restored game walks on just as the first did, with no new search."""

    ahead: list[Vec3] = field(default_factory=list)  # the corners still to come, and the end
    is_complete: bool = True
    # What the route was found for:
    goal: Vec3 = field(default_factory=Vec3)
    revision: int | None = None
    last: Vec3 = field(default_factory=Vec3)  # where the last stride ended
    spare: float = 0.0  # what that had left, if it came to the end of the route
    doubted: int = 0  # for how many strides it has put off a review of the route

    def walk(
        self, ground: "PathMap", here: Vec3, goal: Vec3, reach: float, stop: float, approach: bool
    ) -> tuple[Vec3, Literal["arrived", "blocked"] | None]:
        """Where a stride of some reach ends, and whether that is the end."""
        is_near, self.spare = distance(here, goal) <= stop, reach
        if is_near and ground.is_clear(here, goal):
            return here, "arrived"
        self._review(ground, here, goal, reach + stop, math.inf if approach else stop)
        if self.revision is None:
            return here, "arrived" if is_near else "blocked"
        if is_near and not self.is_complete:
            return here, "arrived"
        # An open goal is never "near" through a wall: it is `stop` away along the route.
        short = stop if self.is_complete else 0.0
        left = max(0.0, self._length(here) - short)
        self.spare = max(0.0, reach - left)
        self.last = there = self._stride(here, left if left <= reach + SLACK else reach)
        if ground._walked is not None:
            ground._walked.append(self)
        if self.is_complete:
            return there, "arrived" if left <= reach + SLACK else None
        if distance(there, goal) <= stop + SLACK:
            return there, "arrived"
        return there, None if self.ahead else "blocked"

    def carry_on(
        self,
        ground: "PathMap",
        here: Vec3,
        goal: Vec3,
        reach: float,
        stop: float,
        approach: bool,
        patience: int,
    ) -> Vec3 | None:
        """What `walk` gives in mid leg, sooner. With None, there is more to it: call that.

        A walker that is jostled, or whose goal moves, reviews its route once in `patience` strides.
        """
        margin = reach + stop + 2 * SLACK
        if distance(here, goal) <= margin:
            return None
        is_same_map = self.revision == ground.revision
        if self.doubted or here != self.last or goal != self.goal or not is_same_map:
            may_wait = is_same_map and self.doubted + 1 < patience
            if may_wait and distance(here, self.last) + distance(goal, self.goal) < _LEAP:
                self.doubted += 1
                if self.is_complete and len(self.ahead) == 1:
                    self.ahead[0] = Vec3(goal)
            else:
                self._review(ground, here, goal, reach + stop, math.inf if approach else stop)
                self.last = here
        if not self.ahead:
            return None
        gap = distance(here, corner := self.ahead[0])
        if gap <= reach + SLACK or (gap <= margin and self._length(here) <= margin):
            return None
        self.last, self.spare = here + (corner - here) * (reach / gap), 0.0
        if ground._walked is not None:
            ground._walked.append(self)
        return self.last

    def _review(
        self, ground: "PathMap", here: Vec3, goal: Vec3, margin: float, within: float
    ) -> None:
        if self._is_outdated(ground, here, goal, margin):
            self._plan(ground, here, goal, within)
        self.doubted = 0

    def _plan(self, ground: "PathMap", here: Vec3, goal: Vec3, within: float) -> None:
        self.goal, self.revision = Vec3(goal), ground.revision
        if route := ground.route(here, goal, within=within):
            self.ahead, self.is_complete = route.points[1:], route.is_complete
        else:
            self.ahead, self.revision = [], None

    def _is_outdated(self, ground: "PathMap", here: Vec3, goal: Vec3, margin: float) -> bool:
        if self.revision != ground.revision or not self.ahead:
            return True
        drift, length = distance(goal, self.goal), self._length(here)
        if self.is_complete:  # its end may have followed a goal that has since gone back
            drift = max(drift, distance(goal, self.ahead[-1]))
        if drift > 0 and drift > _DRIFT * (length - margin - SLACK):
            return True
        pushed = distance(here, self.last)  # by something else, or by rounding
        if not (pushed or self.doubted):
            return False
        return pushed > _DRIFT * length or not ground.is_clear(here, self.ahead[0])

    def _length(self, here: Vec3) -> float:
        length = 0.0
        for corner in self.ahead:
            length, here = length + distance(here, corner), corner
        return length

    def _stride(self, here: Vec3, reach: float) -> Vec3:
        while self.ahead:
            if (gap := distance(here, self.ahead[0])) > reach + SLACK:
                return here + (self.ahead[0] - here) * (reach / gap)
            here, reach = self.ahead.pop(0), max(0.0, reach - gap)
        return here


def short_of_walls(ground: "PathMap", here: Vec3, goal: Vec3) -> Vec3:
    """The goal, or a point on the way to it, which a straight line reaches."""
    if ground.weight(here) == math.inf:
        return goal  # or it would never get out
    for eighths in range(8, 0, -1):  # a plain loop, which a crowd's kernel can hold
        point = goal if eighths == 8 else here + (goal - here) * (eighths / 8)
        if ground.is_clear(here, point):
            return point
    return here


def swerved(ground: "PathMap", here: Vec3, way: Vec3, forward: Vec3, reach: float) -> Vec3:
    """The open direction that is nearest to a level one, and at most square to it. Else zero."""
    if ground.weight(here) == math.inf:
        return way
    side = Vec3(way.z, 0, -way.x)
    side = side if dot(side, forward) >= 0 else -side
    # Square to it, only the side that it faces is tried, or in a corner it would turn to and fro.
    for degrees in _SWERVES:
        angle = math.radians(degrees)
        turned = way * math.cos(angle) + side * math.sin(angle)
        if ground.is_clear(here, here + turned * max(reach, _LOOK_AHEAD)):
            return turned
    return Vec3()

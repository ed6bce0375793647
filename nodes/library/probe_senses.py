"""Probes that look and feel. They are placed in their object's space, and answer in the world's."""

import dataclasses
import math
from collections.abc import Callable
from operator import itemgetter
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from ...runtime.physics.graph_nodes import Region, Segment
from ...runtime.physics.probes_members import members_in_cone
from ...runtime.physics.probes_outlines import cone_outline, region_outline
from ...runtime.physics.probes_swarms import contacts_in_swarm
from ...runtime.protocols import Contacts, Overlaps
from .. import Gizmo, Probe, Range, Unit, Vec3, distance, node
from ..reaching import Path, locate, world_with
from . import physics_queries as ask
from .physics_queries import ANY_LAYER, EyeHeight, Layers, RayResult, Target, TargetHeight
from .probe import subjects

ORIGIN, AHEAD = Vec3(0), Vec3(0, 0, 1)

Phase = Literal["enter", "stay", "leave"]
Phases = Annotated[Literal["enter", "stay", "leave", "any"], "Which of them it tells of."]
Only = Annotated[str, "Only the objects that have it count. Empty means all."]
Targets = Annotated[str, "With a tag, it looks for the nearest that has that, and not the target."]


@node("probe.ray")
def ray(
    probe: Probe,
    origin: Annotated[Vec3, Unit("m"), Gizmo("point")] = ORIGIN,
    direction: Annotated[Vec3, Gizmo("direction", at="origin")] = AHEAD,
    reach: Annotated[float, Range(0), Unit("m")] = 100.0,
    layers: Layers = ANY_LAYER,
) -> RayResult:
    """The first collider, other than its object's, along a line that moves and turns with that."""
    position, rotation = world_with(probe, Overlaps).frame(probe.object)
    start = position + rotation * origin
    found = ask.ray(probe, start, rotation * direction, reach, layers)
    probe._outline = lambda: [(start, found.point)]
    return found


class Sight(NamedTuple):
    """Once its target is out of sight, all but `seen` stay as they last were."""

    seen: bool = False
    object: Annotated[str, "The path of what it saw."] = ""
    position: Annotated[Vec3, Unit("m")] = ORIGIN
    distance: Annotated[float, Unit("m")] = 0.0


def _members(
    probe: Probe,
    tag: str,
    eye_height: float | None,
    target_height: float | None,
    reach: float = math.inf,
    angle: float = 360.0,
) -> list[Any]:
    """Those of crowds and swarms that are worth a ray."""
    if not tag:
        return []
    world = probe.world
    eye = ask._point_on(probe, probe.object, eye_height) - Vec3(0, target_height or 0, 0)
    paths = members_in_cone(world, tag, eye, world.forward(probe.object), reach, angle)
    return [world.find(path) for path in paths]


@dataclasses.dataclass
class _Eyes:
    last: Sight = Sight()  # noqa: RUF009

    def _look(
        self,
        probe: Probe,
        things: list[Any],
        sees: Callable[[str], bool],
        farthest: float = math.inf,
    ) -> Sight:
        world = probe.world
        here, own = world.position(probe.object), world.path(probe.object)
        near: list[tuple[float, str, Vec3]] = []
        for each in things:
            if (gap := distance(here, place := world.position(each))) <= farthest:
                near.append((gap, world.path(each), place))
        near.sort(key=itemgetter(0, 1))
        for gap, path, place in near:
            if path != own and sees(path):
                self.last = Sight(True, path, place, gap)
                return self.last
        if self.last.seen:
            self.last = self.last._replace(seen=False)
        return self.last

    def _line(self, probe: Probe, eye_height: float | None, height: float | None) -> list[Segment]:
        if not self.last.seen or (other := probe.world.find(self.last.object)) is None:
            return []
        return [
            (ask._point_on(probe, probe.object, eye_height), ask._point_on(probe, other, height))
        ]


@node("probe.line_of_sight")
class LineOfSight(_Eyes):
    """Looks for a target that no collider hides, at any distance and in any direction."""

    def __call__(
        self,
        probe: Probe,
        target: Target = "",
        tag: Targets = "",
        eye_height: EyeHeight = None,
        target_height: TargetHeight = None,
        layers: Layers = ANY_LAYER,
    ) -> Sight:
        probe._outline = lambda: self._line(probe, eye_height, target_height)
        return self._look(
            probe,
            subjects(probe, target, tag) + _members(probe, tag, eye_height, target_height),
            lambda path: ask.line_of_sight(probe, path, eye_height, target_height, layers),
        )


@node("probe.view_cone")
class ViewCone(_Eyes):
    """Looks for a target that is in the cone before its object, and that no collider hides."""

    def __call__(
        self,
        probe: Probe,
        target: Target = "",
        tag: Targets = "",
        reach: Annotated[float, Range(0), Unit("m"), Gizmo("radius")] = 15.0,
        angle: Annotated[float, Range(0, 360), Unit("°"), "The whole width of its view."] = 120.0,
        eye_height: EyeHeight = None,
        target_height: TargetHeight = None,
        layers: Layers = ANY_LAYER,
    ) -> Sight:
        def outline() -> list[Segment]:
            eye = ask._point_on(probe, probe.object, eye_height)
            cone = cone_outline(eye, probe.world.forward(probe.object), reach, angle)
            return cone + self._line(probe, eye_height, target_height)

        probe._outline = outline
        members = _members(probe, tag, eye_height, target_height, reach, angle)
        farthest = math.inf  # between their origins
        if eye_height is not None and target_height is not None:
            farthest = (reach + abs(eye_height - target_height)) * 1.001
        return self._look(
            probe,
            subjects(probe, target, tag) + members,
            lambda path: ask.can_see(probe, path, reach, angle, eye_height, target_height, layers),
            farthest,
        )


class Crossing(NamedTuple):
    """One object, and the volume."""

    phase: Phase = "enter"
    other: Annotated[str, "The object's path."] = ""
    inside: Annotated[int, "How many are in the volume now."] = 0


@node("probe.overlap")
class Overlap:
    """Tells of each collider or point mass that has entered a volume, stays in it or has left it.

    It compares one sample with the next, so what passes through between two goes unnoticed.
    """

    inside: list[str] = []  # noqa: RUF012

    def __call__(
        self,
        probe: Probe,
        within: Region,
        phase: Phases = "enter",
        tag: Only = "",
        layers: Layers = ANY_LAYER,
    ) -> list[Crossing]:
        world = world_with(probe, Overlaps)
        probe._outline = lambda: region_outline(within, *world.frame(probe.object))
        position, rotation = world.frame(probe.object)
        center, turn = position + rotation * within.center, rotation * within.rotation
        found = world.overlapping(within.shape, within.size, center, turn, tag, layers)
        family = f"{probe.world.path(probe.object)}/"
        now = {path for path in map(probe.world.path, found) if not f"{path}/".startswith(family)}
        before, self.inside = set(self.inside), sorted(now)
        phases: dict[Phase, set[str]]
        phases = {"leave": before - now, "stay": before & now, "enter": now - before}
        return [
            Crossing(each, path, len(now))
            for each, paths in phases.items()
            if phase in (each, "any")
            for path in sorted(paths)
        ]


class Touch(NamedTuple):
    """One contact, in one tick."""

    phase: Phase = "enter"
    other: Annotated[str, "The path of what it touches."] = ""
    point: Annotated[Vec3, Unit("m")] = ORIGIN
    normal: Annotated[Vec3, "Away from the other."] = ORIGIN
    impulse: Annotated[float, Unit("N·s"), "Along the normal."] = 0.0
    object: Annotated[str, "The path of what is touched. In a swarm, that of the one."] = ""


@node("probe.contact")
class Contact:
    """Tells of each thing that an object has hit, goes on touching or has parted from.

    With an interval it misses none: they wait for its next sample.
    """

    EVERY_TICK: ClassVar[bool] = True

    # Each that goes on and has passed the tag and the impulse, so that only those are said to end.
    felt: list[tuple[str, str]] = []  # noqa: RUF012

    def __call__(
        self,
        probe: Probe,
        phase: Phases = "enter",
        min_impulse: Annotated[float, Range(0), Unit("N·s"), "It ignores gentler touches."] = 0.0,
        tag: Only = "",
        object: Annotated[Path, "A swarm stands for all of its point masses."] = ".",
    ) -> list[Touch]:
        world, found = probe.world, []
        if (thing := locate(probe, object)) is not None:
            path = world.path(thing)
            found = [(path, each) for each in world_with(probe, Contacts).contacts(thing)]
            found += contacts_in_swarm(world, thing)
        if phase in ("enter", "stay"):
            found = [each for each in found if each[1].phase == phase]
        touches = [Touch(*each, own) for own, each in found]
        if tag or min_impulse:
            touches = self._feel(probe, touches, tag, min_impulse)
        return [each for each in touches if phase in (each.phase, "any")]

    def _feel(self, probe: Probe, touches: list[Touch], tag: str, least: float) -> list[Touch]:
        before, self.felt, told = set(self.felt), [], []
        for each in touches:
            counts = was_felt = (pair := (each.object, each.other)) in before
            if each.phase != "leave":
                counts = each.impulse >= least and (
                    was_felt or not tag or tag in getattr(probe.world.find(each.other), "tags", ())
                )
                self.felt += [pair] * (counts or was_felt)
            told += [each] * counts
        return told

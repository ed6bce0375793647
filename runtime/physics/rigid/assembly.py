"""Keeps rapier's world in step with the objects that come and go."""

from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import rapier3d as rapier

from ...maths import triple
from ...world import GameObject
from ..fields import EARTH_GRAVITY
from ..frames import frame_of
from .characters import Character
from .forms import Form, capsule_of, form_of
from .joints import JointState, Link, other_path
from .layers import Layers
from .parts import MAX_SPEED, BodyPart, CharacterPart, ColliderPart, Geometry, JointPart
from .records import Body, Solid, lineage
from .threads import Threads
from .watching import PoseWatch, Record

if TYPE_CHECKING:
    from ...scene_world import SceneWorld

STILL = rapier.Vec3(0, 0, 0)
_ORDER = {BodyPart: 0, CharacterPart: 0, ColliderPart: 1, JointPart: 2}


def trigger_above(thing: GameObject) -> GameObject | None:
    """The trigger that a collider gives its shape to, in place of being solid."""
    parent = thing.parent
    return parent if parent and parent.index in parent._world.volumes else None


class Assembly:
    """The records of all that has been settled. Their order counts for nothing."""

    def __init__(self, world: "SceneWorld", layers: Iterable[str] = ()) -> None:
        self.world, self.layers, self.watch = world, Layers(layers), PoseWatch(world)
        simulation = rapier.PhysicsWorld(gravity=triple(EARTH_GRAVITY))
        simulation.integration_parameters.dt = 1 / world._clock.rate
        simulation.integration_parameters.normalized_max_linear_velocity = MAX_SPEED
        self._anchor = simulation.add_body(rapier.RigidBody.fixed())  # for joints to the world
        self.adopt(simulation)
        self.arrivals: set[GameObject] = set()
        self.bodies: dict[GameObject, Body] = {}  # by owner
        self.solids: dict[GameObject, Solid] = {}
        self.links: dict[GameObject, Link] = {}
        self.owned: dict[GameObject, list[Solid]] = {}
        self.body_at: dict[rapier.RigidBodyHandle, Body] = {}
        self.solid_at: dict[rapier.ColliderHandle, Solid] = {}
        # The velocities of those that were awake, after the last step and after the one before.
        self.velocities: dict[Body, rapier.Vec3] = {}
        self.former_velocities: dict[Body, rapier.Vec3] = {}
        self.shovers: list[Character] = []  # those that have pushed a body in the last step
        self.inert: set[str] = set()  # the colliders that are off, and the joints that are cut
        self.is_disturbed = True  # colliders have come, gone or jumped since characters last moved
        self.displaced: set[Solid] = set()  # moved or switched, since strollers last looked
        self.revision = 0  # changes with the records, or the bodies' masses or scales

    def adopt(self, simulation: rapier.PhysicsWorld) -> None:
        """Uses a world of rapier's. The records must then be bound to it."""
        self.threads = Threads(simulation)
        simulation.physics_pipeline.counters.disable()  # or it times each stage of each step
        self.simulation, self.queries = simulation, simulation.query_pipeline

    def records(self) -> list[Record | Link]:
        """All of them, in an order that a restore doesn't change."""
        groups: tuple[Iterable[Any], ...] = self.bodies.values(), self.solids.values()
        return [each for group in (*groups, self.links.values()) for each in by_path(group)]

    def settle(self, joints: Mapping[str, JointState] | None = None) -> None:
        """Makes the records of the arrivals. One that raises is dropped, and the rest wait."""
        if not self.arrivals:
            return
        self.revision += 1
        for thing in [each for each in self.arrivals if _ORDER[type(each.part)] == 0]:
            for each in (thing.parent or thing).family():  # it may take over scenery
                if each in self.solids and isinstance(each.part, ColliderPart):
                    self._remove_solid(self.solids[each])
                    self.arrivals.add(each)
        grown: dict[Body | None, None] = {}
        try:
            for thing in sorted(self.arrivals, key=lambda it: (_ORDER[type(it.part)], it.path)):
                self.arrivals.remove(thing)
                if isinstance(part := thing.part, JointPart):
                    self._add_link(thing, part, (joints or {}).get(thing.path))
                elif isinstance(part, ColliderPart):
                    grown[self._add_collider(thing, part)] = None
                elif isinstance(part, BodyPart | CharacterPart):
                    grown[self._add_body(thing, part)] = None
        finally:
            for body in filter(None, grown):
                body.weigh(self.simulation)
            self._refresh()

    def prepare(self) -> None:
        """Reads the arrivals' meshes and makes their shapes, which `settle` then finds cached."""
        dynamic = {
            each.parent
            for each in self.arrivals
            if isinstance(each.part, BodyPart) and each.part.motion == "dynamic"
        }
        for thing in sorted(self.arrivals, key=lambda it: it.path):
            if isinstance(part := thing.part, ColliderPart):
                is_convex = not dynamic.isdisjoint(lineage(thing))
                form = form_of(part.geometry, thing, self.world._folder, is_convex=is_convex)
                if form.surface or form.heights is not None:
                    form.shaped(frame_of(thing).scale)

    def _refresh(self) -> None:
        self.simulation.update_query_pipeline()
        self.is_disturbed = True

    def body_above(self, thing: GameObject | None) -> Body | None:
        """The body of an object, or else of its nearest ancestor that has one."""
        return next((self.bodies[each] for each in lineage(thing) if each in self.bodies), None)

    def solid_named(self, path: str) -> Solid | None:
        """The collider or the character's capsule at a path."""
        thing = self.world._by_path.get(path)
        return self.solids.get(thing) if thing else None

    def _add_body(self, thing: GameObject, part: BodyPart | CharacterPart) -> Body:
        body = Character(thing, part) if isinstance(part, CharacterPart) else Body(thing, part)
        if other := self.bodies.get(body.owner):
            raise ValueError(f"{thing.path!r} is a second body, beside {other.thing.path!r}")
        body.insert(self.simulation)
        self.bodies[body.owner] = self.body_at[body.handle] = body
        self.velocities[body] = self.former_velocities[body] = body.rigid.linvel
        self.watch.add(body, lineage(body.owner))
        if isinstance(part, CharacterPart):
            skin = ColliderPart(Geometry("capsule"), part.layering)
            self._add_solid(thing, skin, capsule_of(part), body)
        return body

    def _add_collider(self, thing: GameObject, part: ColliderPart) -> Body | None:
        if trigger_above(thing):
            self.layers.groups(part.layering)  # now, or the first look would give them their bits
            return None
        body = self.body_above(thing)
        is_dynamic = body is not None and (body.motion == "dynamic" or body.is_held)
        if is_dynamic and part.geometry.shape == "height_field":
            raise ValueError(f"{thing.path!r} is a height field, which no dynamic body can have")
        form = form_of(part.geometry, thing, self.world._folder, is_convex=is_dynamic)
        self._add_solid(thing, part, form, body)
        return body

    def _add_solid(
        self, thing: GameObject, part: ColliderPart, form: Form, body: Body | None
    ) -> None:
        solid = Solid(thing, part, form, body)
        solid.insert(self.simulation, self._groups_of(solid))
        self.solids[thing] = self.solid_at[solid.handle] = solid
        self.owned.setdefault(solid.owner, []).append(solid)
        self.owned[solid.owner].sort(key=lambda each: each.thing.path)
        if body:
            body.solids = self.owned[solid.owner]
        self.watch.add(solid, _placers(solid))

    def _groups_of(self, solid: Solid) -> rapier.InteractionGroups:
        groups = self.layers.groups(solid.part.layering)
        return rapier.InteractionGroups.none() if solid.thing.path in self.inert else groups

    def set_solid(self, thing: GameObject, is_solid: bool) -> None:
        """Turns the colliders under an object on or off. They keep their masses."""
        for solid in filter(None, map(self.solids.get, thing.family())):
            if is_solid == (solid.thing.path in self.inert):
                self.inert ^= {solid.thing.path}
                solid.collider.collision_groups = self._groups_of(solid)
                self.displaced.add(solid)
                self.is_disturbed = True

    def hold(self, body: Body, is_held: bool) -> None:
        """See `Body.hold`."""
        if body.is_held != is_held:
            body.hold(is_held)
            body.weigh(self.simulation)
            self.revision += 1

    def _add_link(self, thing: GameObject, part: JointPart, saved: JointState | None) -> None:
        if thing.path in self.inert:
            return
        if (body := self.body_above(thing)) is None:
            raise ValueError(f"the joint {thing.path!r} is on no body. Give its parent one")
        path = other_path(thing, part)
        if path and self.world.is_gone(path):
            return
        other = self.world.find(path) if path else None
        if path and other is None:
            raise LookupError(f"the joint {thing.path!r} is to {path!r}, which is not in the world")
        if (other_body := self.body_above(other)) is body:
            raise ValueError(f"the joint {thing.path!r} has the same body at both ends")
        link = self.links[thing] = Link(thing, part, body, other, other_body)
        if saved and saved.origin == link.state.origin:
            link.state = saved
        far = other_body.handle if other_body else self._anchor
        link.handle = self.simulation.impulse_joints.insert(far, body.handle, link.built())

    def remove(self, thing: GameObject) -> None:
        """Takes out what an object's part has made."""
        self.arrivals.discard(thing)
        self.inert.discard(thing.path)
        if link := self.links.pop(thing, None):
            self.simulation.impulse_joints.remove(link.handle)
        if solid := self.solids.get(thing):
            self._remove_solid(solid)
        if thing.parent and (body := self.bodies.get(thing.parent)) and body.thing is thing:
            self._remove_body(body)

    def _remove_solid(self, solid: Solid) -> None:
        self.watch.remove(solid, _placers(solid))
        del self.solids[solid.thing], self.solid_at[solid.handle]
        self.owned[solid.owner].remove(solid)
        if not self.owned[solid.owner]:
            del self.owned[solid.owner]
        self.simulation.remove_collider(solid.handle)
        self.displaced.discard(solid)
        self.is_disturbed = True
        self.revision += 1
        if solid.body:
            solid.body.weigh(self.simulation)

    def _remove_body(self, body: Body) -> None:
        for solid in list(body.solids):  # which outlast it as scenery, unless they go too
            self._remove_solid(solid)
            self.arrivals.add(solid.thing)
        for thing, link in list(self.links.items()):
            if body in (link.body, link.other_body):
                del self.links[thing]
                self.inert.add(thing.path)
        self.watch.remove(body, lineage(body.owner))
        del self.bodies[body.owner], self.body_at[body.handle]
        self.velocities.pop(body, None)
        self.shovers = [each for each in self.shovers if each is not body]
        self.simulation.remove_body(body.handle)
        self.revision += 1

    def cut_orphans(self) -> None:
        """Takes out the joints whose other ends have been destroyed, though they were no bodies."""
        for link in by_path(e for e in self.links.values() if e.other and not e.other.exists):
            self.remove(link.thing)
            self.inert.add(link.thing.path)

    def follow(self, records: Iterable[Record], *, at_once: bool = False) -> None:
        """Brings some records to their objects' poses. Unless `at_once`, they travel there."""
        is_stale = False
        reshaped: dict[Body, None] = {}
        for record in records:
            if isinstance(record, Solid):
                if self._follow_solid(record):
                    is_stale = True
                    reshaped |= {record.body: None} if record.body else {}
                continue
            frame = frame_of(record.owner)
            if at_once:
                record.put(frame.position, frame.rotation)
            else:
                record.follow(frame)
            if at_once or record.motion in ("dynamic", "fixed"):
                is_stale = True
                self.displaced.update(record.solids)
            if frame.scale != record.scale:
                record.scale = frame.scale
                self.revision += 1
                reshaped[record] = None
                is_stale |= sum(map(self._follow_solid, record.solids)) > 0
        for body in reshaped:
            if body.motion == "dynamic":
                body.weigh(self.simulation)
                self.revision += 1
        if is_stale:
            self._refresh()

    def _follow_solid(self, solid: Solid) -> bool:
        del self.solid_at[solid.handle]
        has_changed = solid.follow(self.simulation)
        self.solid_at[solid.handle] = solid
        if has_changed:
            self.displaced.add(solid)
        return has_changed

    def gained_velocity(self, body: Body) -> rapier.Vec3:
        """In the last tick."""
        return self.velocities.get(body, STILL) - self.former_velocities.get(body, STILL)


def by_path(records: Iterable[Any]) -> list[Any]:
    """Sorted by the paths of their own objects."""
    return sorted(records, key=lambda each: each.thing.path)


def _placers(solid: Solid) -> list[GameObject]:
    """The objects whose poses say where a collider is on its body, or in the world."""
    top = solid.body and solid.body.owner
    return list(takewhile(lambda each: each is not top, lineage(solid.thing)))

"""Saves the bodies' velocities beside the world's poses, and rapier's own snapshot as a cache.

Only the cache knows of the contacts' warm start and the order of the solver's work, which exact
replay needs. It is bincode, and no pickle. It is used only under its own fingerprint, which covers
the cache, the rest of the save, the scene, the version and the platform.
"""

import base64
import contextlib
import dataclasses
import hashlib
import platform
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import msgspec
import rapier3d as rapier
from pyglm import glm

from ...errors import SnapshotError
from ...maths import Quat, Vec3
from ...plain_data import from_plain, to_plain
from ...protocols import Contact
from ...world import GameObject
from .assembly import STILL, Assembly, by_path
from .bulk import with_fields, without_fields
from .characters import Character, Gait
from .conversions import vector
from .joints import JointState, Link
from .parts import MAX_LAYERS
from .records import ZERO, Body, Solid

if TYPE_CHECKING:
    from ...scene_world import SceneWorld

FORMAT = 1

Pose = tuple[float, float, float, float, float, float, float, float, float, float]


@dataclass
class SavedBody:
    """For a kinematic body, the velocities are those that it keeps up by itself."""

    velocity: Vec3 = ZERO
    angular_velocity: Vec3 = ZERO
    stepped: tuple[Vec3, Vec3] = ZERO, ZERO  # its velocities after the last two steps
    gait: Gait | None = None
    is_held: bool = False
    scale: Vec3 | None = None  # under an uneven parent, it depends on how the body was turned


@dataclass
class Saved:
    """All by path. An object that isn't mentioned starts as the scene has it."""

    format: int = FORMAT
    bodies: dict[str, SavedBody] = field(default_factory=dict)  # by owner
    joints: dict[str, JointState] = field(default_factory=dict)
    layers: list[str] = field(default_factory=list)
    contacts: dict[str, list[Contact]] = field(default_factory=dict)
    arrivals: list[str] = field(default_factory=list)  # not settled yet
    unseen: dict[str, Pose] = field(default_factory=dict)  # moved since physics had them here
    is_disturbed: bool = True
    inert: list[str] = field(default_factory=list)
    cache: Any = None


@dataclass
class _Cache:
    fingerprint: str
    handles: list[tuple[int, int]]  # in the order of `Assembly.records`
    world: str
    cuts: list[tuple[int, str]] = field(default_factory=list)


def save(assembly: Assembly, contacts: dict[str, list[Contact]]) -> dict[str, Any]:
    """It changes nothing, so a game that is saved goes on as one that isn't."""
    watch = assembly.watch
    unseen = {each.path: watch.seen[watch.slots[each]].tolist() for each in watch.moved()}
    saved = Saved(
        FORMAT,
        {
            each.owner.path: _saved_body(assembly, each)
            for each in by_path(assembly.bodies.values())
        },
        {each.thing.path: each.state for each in by_path(assembly.links.values())},
        assembly.layers.names,
        dict(sorted(contacts.items())),
        sorted(each.path for each in assembly.arrivals),
        dict(sorted(unseen.items())),
        assembly.is_disturbed,
        sorted(assembly.inert),
    )
    handles = [(each.handle.index, each.handle.generation) for each in assembly.records()]
    kept, cuts = without_fields(assembly.simulation.snapshot(), by_path(assembly.solids.values()))
    blob = base64.b64encode(zlib.compress(kept, 1)).decode()
    plain = to_plain(saved, "the bodies")
    fingerprint = _fingerprint(assembly, plain, [*handles, *cuts], blob)
    plain["cache"] = _Cache(fingerprint, handles, blob, [*cuts])
    # Through JSON, so that tuples become the lists that a file would give back.
    return msgspec.json.decode(msgspec.json.encode(plain))


def _saved_body(assembly: Assembly, body: Body) -> SavedBody:
    history = assembly.velocities, assembly.former_velocities
    last, before = (vector(each.get(body, STILL)) for each in history)
    if body.motion == "dynamic":
        rigid = body.rigid
        return SavedBody(
            vector(rigid.linvel), vector(rigid.angvel), (last, before), scale=body.scale
        )
    gait = body.gait if isinstance(body, Character) else None
    return SavedBody(body.drift, body.spin, (last, before), gait, body.is_held, body.scale)


def _fingerprint(assembly: Assembly, plain: dict[str, Any], handles: object, blob: str) -> str:
    world, watch = assembly.world, assembly.watch
    system = rapier.__version__, sys.platform, platform.machine(), world._clock.rate
    state = [plain["bodies"], plain["joints"], plain["layers"], plain["inert"], handles]
    digest = hashlib.sha256(msgspec.json.encode([system, state, blob], order="sorted"))
    for each in assembly.records():
        shape = each.form.checksum if isinstance(each, Solid) else 0
        digest.update(f"{each.thing.path}\0{each.part.checksum}\0{shape}\0".encode())
    slots = [watch.slots[each] for each in sorted(watch.things, key=world.path)]
    digest.update((watch.seen[slots] + 0.0).tobytes())  # which makes -0 and 0 the same
    return digest.hexdigest()


def checked(data: object) -> Saved:
    """Raises `SnapshotError`."""
    if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
        raise SnapshotError("the bodies were saved by a later version of Wirework. Upgrade it")
    saved: Saved = from_plain(data, Saved, "the bodies")
    if len(saved.layers) > MAX_LAYERS or not _size_of(saved) < 1e30:
        raise SnapshotError("the bodies: a saved number is out of range")
    return saved


def _size_of(saved: Saved) -> float:
    """The sum of all that rapier may be given, which isn't finite if any of that isn't."""
    vectors: list[Vec3 | Quat] = []
    numbers: list[float | None] = [each for pose in saved.unseen.values() for each in pose]
    for body in saved.bodies.values():
        vectors += body.velocity, body.angular_velocity, *body.stepped, body.scale or ZERO
        if gait := body.gait:
            vectors += gait.velocity, gait.thrown
            numbers.append(gait.floor)
    for joint in saved.joints.values():
        vectors += joint.own_point, joint.own_rotation, joint.point, joint.rotation
        numbers += joint.length, joint.speed, joint.target
    return sum(map(glm.length, vectors)) + sum(map(abs, filter(None, numbers)))


def restored(world: "SceneWorld", things: set[GameObject], saved: Saved) -> Assembly:
    """A new assembly of the objects that have parts, whose poses have been restored."""
    assembly = Assembly(world, saved.layers)
    assembly.inert = {each.path for each in things}.intersection(saved.inert)
    waiting = set(saved.arrivals) if saved.cache or saved.bodies else None
    late = {each for each in things if waiting is None or each.path in waiting}
    assembly.arrivals = things - late
    with _posed_as(world, saved.unseen):
        assembly.settle(saved.joints)
        known = [
            (body, saved.bodies[owner.path])
            for owner, body in assembly.bodies.items()
            if owner.path in saved.bodies
        ]
        for body, state in known:
            if body.motion == "dynamic":
                assembly.hold(body, state.is_held)
        is_exact = _adopt_cache(assembly, saved)
        for body, state in known:
            _restore_body(assembly, body, state, is_exact)
    walkers = by_path(each for each in assembly.bodies.values() if isinstance(each, Character))
    assembly.shovers = [each for each in walkers if each.gait.shoves]
    assembly.arrivals, assembly.is_disturbed = late, saved.is_disturbed or not is_exact
    return assembly


@contextlib.contextmanager
def _posed_as(world: "SceneWorld", poses: dict[str, Pose]) -> Iterator[None]:
    rows = {
        world._by_path[path].index: pose for path, pose in poses.items() if path in world._by_path
    }
    present = world.poses[list(rows)]
    for row, pose in rows.items():
        world.poses[row] = pose
    try:
        yield
    finally:
        world.poses[list(rows)] = present


def _restore_body(assembly: Assembly, body: Body, state: SavedBody, is_exact: bool) -> None:
    history = assembly.velocities, assembly.former_velocities
    for velocities, velocity in zip(history, state.stepped, strict=True):
        velocities[body] = rapier.Vec3(*velocity)
    if is_exact and state.scale is not None and state.scale != body.scale:
        body.scale = state.scale
        for solid in body.solids:
            solid.frame = solid.present_frame()
    if isinstance(body, Character):
        body.gait = dataclasses.replace(state.gait or Gait())
        body.feet = vector(body.rigid.translation)
    elif body.motion == "kinematic":
        body.drift, body.spin = state.velocity, state.angular_velocity
    elif body.motion == "dynamic" and not is_exact:
        # It starts awake, since what it rested on may have changed. It will soon sleep again.
        body.rigid.linvel = rapier.Vec3(*state.velocity)
        body.rigid.angvel = rapier.Vec3(*state.angular_velocity)


def _adopt_cache(assembly: Assembly, saved: Saved) -> bool:
    records = assembly.records()
    try:
        cache = msgspec.convert(saved.cache, _Cache)
        plain = to_plain(saved, "the bodies")
        places = [*cache.handles, *cache.cuts]
        if cache.fingerprint != _fingerprint(assembly, plain, places, cache.world):
            return False
        forms = {each.thing.path: each.form for each in assembly.solids.values()}
        whole = with_fields(zlib.decompress(base64.b64decode(cache.world)), cache.cuts, forms)
        simulation = rapier.PhysicsWorld.restore(whole)
    except (msgspec.ValidationError, ValueError, zlib.error, rapier.SerializationError):
        return False
    assembly.adopt(simulation)
    for record, numbers in zip(records, cache.handles, strict=True):
        handle: Any = type(record.handle).from_raw_parts(*numbers)
        if isinstance(record, Link):
            record.handle = handle
        else:
            record.bind(simulation, handle)
    assembly.body_at = {each.handle: each for each in assembly.bodies.values()}
    assembly.solid_at = {each.handle: each for each in assembly.solids.values()}
    return True

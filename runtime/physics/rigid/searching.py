"""Rays and volumes against the colliders, as the last step left them."""

from collections.abc import Callable, Sequence
from typing import Any

import rapier3d as rapier
from pyglm import glm

from ...maths import Vec3, triple
from ...protocols import Hit
from ...world import GameObject
from ..frames import Frame, frame_of
from .assembly import Assembly
from .conversions import isometry, vector
from .forms import Form, form_of, plain_form
from .parts import ColliderPart
from .records import Solid, lineage

_ANY_LAYER = rapier.InteractionGroups.all()  # which leaves out the colliders that are off
_FARTHEST = 1e30  # rapier's numbers are float32


def cast_ray(
    assembly: Assembly,
    origin: Vec3,
    direction: Vec3,
    reach: float,
    ignore: Sequence[GameObject],
    layers: Sequence[str],
) -> Hit | None:
    """See `Rays`. From inside a collider it hits that at once."""
    if not (reach > 0 and glm.dot(direction, direction) > 0 and glm.length(origin) < _FARTHEST):
        return None
    among = _filter(assembly, layers, _unless(assembly, ignore))
    ray = rapier.Ray(triple(origin), triple(direction))
    found = assembly.queries.cast_ray_and_get_normal(ray, min(reach, _FARTHEST), True, among)
    if found is None:
        return None
    handle, hit = found
    normal = vector(hit.normal) if hit.toi > 0 else -direction
    return Hit(assembly.solid_at[handle].owner, origin + direction * hit.toi, normal, hit.toi)


def _unless(assembly: Assembly, ignore: Sequence[GameObject]) -> Callable[[Any, Any], bool] | None:
    passed = [*ignore, *assembly.world._doomed]
    if not passed:
        return None
    # A fixed body may be a whole building, which hides what is in it.
    bodies = [body for body in map(assembly.body_above, ignore) if body and body.motion != "fixed"]

    def is_in_the_way(handle: rapier.ColliderHandle, _: object) -> bool:
        solid = assembly.solid_at[handle]
        return solid.body not in bodies and solid.lineage.isdisjoint(passed)

    return is_in_the_way


def _filter(
    assembly: Assembly, layers: Sequence[str], test: Callable[[Any, Any], bool] | None = None
) -> rapier.QueryFilter:
    groups = assembly.layers.only(layers) if layers else _ANY_LAYER
    return rapier.QueryFilter(groups=groups, predicate=test)


def reaching_into(
    assembly: Assembly, form: Form, frame: Frame, among: rapier.QueryFilter
) -> list[Solid]:
    """The colliders that overlap a shape. A flat one has none."""
    found: list[Solid] = []
    if all(form.size * frame.scale):
        pose, shape = isometry(*form.pose_in(frame)), form.shaped(frame.scale)
        assembly.queries.intersect_shape(
            pose, shape, lambda handle: found.append(assembly.solid_at[handle]), among
        )
    return found


def overlapping(
    assembly: Assembly, shape: Any, size: Vec3, frame: Frame, layers: Sequence[str]
) -> set[GameObject]:
    """See `Overlaps`."""
    form = plain_form(shape, triple(glm.min(glm.abs(size), 1e9)))
    return {each.owner for each in reaching_into(assembly, form, frame, _filter(assembly, layers))}


def touching_trigger(assembly: Assembly, trigger: GameObject) -> set[GameObject]:
    """The objects whose colliders reach into a trigger, less those that it hangs from."""
    volume, folder = assembly.world.volumes[trigger.index], assembly.world._folder
    own = plain_form(volume.shape, volume.size)
    found = reaching_into(assembly, own, frame_of(trigger), _filter(assembly, ()))
    for child in trigger.children:
        if isinstance(part := child.part, ColliderPart):
            form = form_of(part.geometry, child, folder, is_convex=True)
            among = rapier.QueryFilter(groups=assembly.layers.groups(part.layering))
            found += reaching_into(assembly, form, frame_of(child), among)
    return {each.owner for each in found}.difference(lineage(trigger))


def middle_of(assembly: Assembly, thing: GameObject) -> Vec3 | None:
    """The centre of the bounds of an object's colliders, if it has any."""
    solids = assembly.owned.get(thing)
    if not solids:
        return None
    if len(solids) == 1 and solids[0].form.shape in ("box", "sphere", "capsule"):
        return vector(solids[0].collider.translation)
    boxes = [each.collider.compute_aabb() for each in solids]
    low, high = vector(boxes[0].mins), vector(boxes[0].maxs)
    for box in boxes[1:]:
        low, high = glm.min(low, vector(box.mins)), glm.max(high, vector(box.maxs))
    return (low + high) / 2

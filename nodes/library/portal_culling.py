"""Culling by a scene's regions and portals."""

import functools
from collections.abc import Sequence
from typing import Annotated

from ...runtime.render import EVERYTHING, Frame, Group, Objects, Sight
from ...runtime.visibility.regions import MARGIN, IndexKind, Region
from ...runtime.world.looks import SHADOW
from .. import Range, Unit, node


@node("visible.portals")
def portals(
    frame: Frame,
    objects: Objects = EVERYTHING,
    outdoors: Annotated[IndexKind, "The index of what is in no region."] = "octree",
    margin: Annotated[
        float, Range(0.01, 10), Unit("m"), "How far a region's side may miss its wall."
    ] = MARGIN,
    shadows: Annotated[
        bool, "Whether lights are held to portals too. Off, if walls or roofs cast no shadows."
    ] = True,
) -> Objects:
    """Leaves out what is in a `scene.region` that no open `scene.portal` gives a view of."""
    if not frame.stage.fixtures(Region):
        return objects
    from ...runtime.visibility.portal_culling import Outlook, Rooms

    def step(sight: Sight, groups: Sequence[Group]) -> Sequence[Group]:
        if sight.is_clamped or sight.sees_through or not (shadows or sight.is_cameras):
            return groups
        rooms = sight.memory(lambda: Rooms(margin, outdoors), (margin, outdoors), of="renderer")
        boxes = {group.path: group.all_boxes for group in groups}
        rooms.follow(sight.view.fixtures, boxes, sight.frame_number)
        rooms.walk(sight.view_projection, outlook := sight.memory(Outlook, of="sight"))
        rooms.gather(outlook)
        sight.also(functools.partial(rooms.sees, outlook.frustums))
        rows = outlook.rows
        found = [group.among(rows[group.path]) for group in groups if group.path in rows]
        if sight.light and sight.light.light.kind != "sun":
            rooms.walk(sight.camera.view_projection, seen := sight.memory(Outlook))
            if not rooms.meet(outlook, seen) and _all_cast(sight, found) and sight.darken():
                return []
        return found

    return frame.with_step(objects, step, culls=True)


def _all_cast(sight: Sight, groups: Sequence[Group]) -> bool:
    """One that casts no shadow may be a wall, which the light would then pass."""
    clear = {n for n, look in enumerate(sight.view.looks) if SHADOW not in look.effects}
    return not clear or all(clear.isdisjoint(group.looks.tolist()) for group in groups)

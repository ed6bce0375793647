"""Rooms, and the openings between them. The pipeline's `visible.portals` culls by these."""

from typing import Annotated

from ...runtime.maths import from_euler
from ...runtime.places import Place
from ...runtime.visibility.regions import IndexKind, Portal, Region, RegionPart, Size, Zone
from ...runtime.world import GameObject
from .. import Unit, Vec3, node

ORIGIN, ROOM, DOORWAY = Vec3(0), Vec3(6, 3, 6), Vec3(1.2, 2.2, 1)

Middle = Annotated[Vec3, Unit("m"), "Of its middle."]
Angles = Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."]
Sides = Annotated[Vec3, Unit("m"), "From side to side. Fit it to the walls, floor and ceiling."]


@node("scene.region")
def place_region(
    place: Place,
    position: Middle = ORIGIN,
    rotation: Angles = ORIGIN,
    size: Sides = ROOM,
    index: Annotated[IndexKind, "An octree pays where a region has thousands of objects."] = "list",
) -> GameObject:
    """A room, which is seen into and out of only through portals. It finds what is in it."""
    return _placed(place, Region(_sides(size), index), position, rotation)


@node("scene.region_part")
def place_region_part(
    place: Place, position: Middle = ORIGIN, rotation: Angles = ORIGIN, size: Sides = ROOM
) -> GameObject:
    """One more box of the region that it is a child of, as for a room in the shape of an L."""
    above = place.parent
    while above and not isinstance(above.fixture, Region):
        above = above.parent
    if above is None:
        raise ValueError("it is part of nothing. List it in the `children` of a scene.region")
    return _placed(place, RegionPart(_sides(size)), position, rotation)


@node("scene.portal")
def place_portal(
    place: Place,
    position: Middle = ORIGIN,
    rotation: Angles = ORIGIN,
    size: Annotated[
        Vec3, Unit("m"), "Its width and height, and a depth that reaches into both regions."
    ] = DOORWAY,
    open: Annotated[bool, "Close it only while something opaque fills it."] = True,
) -> GameObject:
    """A doorway or a window, which faces along Z. It finds the regions on its two sides."""
    return _placed(place, Portal(_sides(size), open), position, rotation)


def _sides(size: Vec3) -> Size:
    if not all(side > 0 for side in size):
        raise ValueError(f"each side of `size` must be above 0, but it is {list(size)}")
    return size.x, size.y, size.z


def _placed(place: Place, zone: Zone, position: Vec3, rotation: Vec3) -> GameObject:
    thing = place.add(fixture=zone)
    thing.position, thing.rotation = position, from_euler(rotation)
    return thing

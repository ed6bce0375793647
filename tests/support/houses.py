"""A house of blocks, with a room of each awkward sort. Walls are 0.2 thick, and 3 high.

   x = 0       4       8       12
z = 0  +-------+-- w --+-------+      d: a door, w: a window
       w hall  d study d       |      The hall, study, gallery and store make a loop.
    4  +-- d --+-- d --+       w      The gallery is an L, with a closet standing in it.
       | store d gallery    [] |      The loft is over the hall, through a hatch.
    8  +-------+--- d -+-------+      The shed is apart, and turned.
"""

import itertools

import numpy as np
from pyglm import glm

from wirework.runtime.maths import Vec3, from_euler
from wirework.runtime.visibility.region_layout import Placed
from wirework.runtime.visibility.regions import Portal, Region, RegionPart
from wirework.runtime.world import World

CUBE = "\n".join(
    [
        *(f"v {x} {y} {z}" for x, y, z in itertools.product((-0.5, 0.5), repeat=3)),
        *("f 1 2 4 3", "f 5 7 8 6", "f 1 5 6 2", "f 3 4 8 7", "f 1 3 7 5", "f 2 6 8 4"),
    ]
)
DOOR, WINDOW = (1.2, 0, 2.2), (1.6, 1, 2.2)  # the width, sill and head of each


def zone(data, path, position=(0, 0, 0), yaw=0):
    pose = glm.translate(Vec3(position)) * glm.mat4_cast(from_euler(Vec3(0, yaw, 0)))
    return Placed(data, np.array(pose.to_list()).T, path)


class House:
    """`inset` draws each region that far inside the middles of its walls."""

    def __init__(self, model="cube.obj", inset=0.0, yaw=0, index="list", props=60):
        self.world, self.model, self.inset, self.index = World(), model, inset, index
        self.random, self.solids = np.random.default_rng(5), []
        self.top = self.put("house", None, rotation=(0, yaw, 0))
        for name, low, high in (
            ("hall", (0, 0, 0), (4, 3, 4)),
            ("study", (4, 0, 0), (8, 3, 4)),
            ("store", (0, 0, 4), (4, 3, 8)),
            ("gallery", (4, 0, 4), (12, 3, 8)),
            ("loft", (0, 3, 0), (4, 6, 4)),
            ("closet", (9.5, 0, 5.5), (11, 2.4, 7)),
        ):
            self.room(name, low, high)
        wing = RegionPart((4 - 2 * inset, 3, 4))
        self.put("wing", self.world.find("house/gallery"), (2, 0, -4 + inset), fixture=wing)
        for start, end, hole in (
            *(((0, 0), (4, 0), None), ((4, 0), (8, 0), WINDOW), ((8, 0), (12, 0), None)),
            *(((0, 4), (4, 4), DOOR), ((4, 4), (8, 4), DOOR), ((0, 8), (4, 8), None)),
            *(((4, 8), (12, 8), DOOR), ((0, 0), (0, 4), WINDOW), ((0, 4), (0, 8), None)),
            *(((4, 0), (4, 4), DOOR), ((4, 4), (4, 8), DOOR), ((8, 0), (8, 4), DOOR)),
            ((12, 0), (12, 8), WINDOW),
        ):
            self.wall(start, end, hole)
        self.walls_round(0, 0, 4, 4, WINDOW, base=3)
        self.walls_round(9.5, 5.5, 11, 7, (0.8, 0, 2), height=2.4)
        self.block((10.25, 2.4, 6.25), (1.7, 0.1, 1.7))
        for middle, size in (
            *(((6, -0.1, 4), (60, 0.2, 60)), ((2, 6, 2), (4.2, 0.2, 4.2))),
            *(((8, 3, 4), (8, 0.2, 8)), ((2, 3, 5), (4, 0.2, 6)), ((3, 3, 1), (2, 0.2, 2))),
        ):
            self.block(middle, size)
        self.put("hatch", self.top, (1, 3, 1), (90, 0, 0), fixture=Portal((2, 2, 1)))
        self.props = [self.prop(spot) for spot in self.random.uniform(-3, 15, (props, 2))]
        self.props += [self.block((x, 3.5, z), (0.8, 0.8, 0.8)) for x, z in ((1, 3), (3, 1))]
        self.in_closet = self.block((10.25, 0.3, 6.25), (0.4, 0.6, 0.4))
        house, self.top = self.top, self.put("shed", self.top, (16, 0, 3), (0, 30, 0))
        self.room("room", (0, 0, 0), (3, 3, 3))
        self.walls_round(0, 0, 3, 3, DOOR)
        self.block((1.5, 3, 1.5), (3.2, 0.2, 3.2))
        self.props.append(self.prop((1.5, 2)))
        self.top = house

    def put(self, name, parent, position=(0, 0, 0), rotation=(0, 0, 0), **components):
        thing = self.world.add(name or f"n{self.world._roster}", parent, **components)
        thing.position, thing.rotation = Vec3(position), from_euler(Vec3(rotation))
        return thing

    def block(self, middle, size):
        tags = ("roof",) if middle[1] >= 3 else ()
        thing = self.put("", self.top, middle, model=self.model, tags=tags)
        thing.scale, thing.tint = Vec3(size), (*self.random.uniform(0.2, 1, 3), 1)
        self.solids.append(thing)
        return thing

    def prop(self, spot):
        x, z = spot
        size = self.random.uniform(0.2, 0.9, 3)
        return self.block((x, size[1] / 2, 0.7 * z), size)

    def room(self, name, low, high):
        size = np.subtract(high, low) - (2 * self.inset, 0, 2 * self.inset)
        self.put(name, self.top, np.add(low, high) / 2, fixture=Region(tuple(size), self.index))

    def walls_round(self, west, north, east, south, hole, **levels):
        self.wall((west, north), (west, south), hole, **levels)
        self.wall((east, north), (east, south), None, **levels)
        self.wall((west, north), (east, north), None, **levels)
        self.wall((west, south), (east, south), None, **levels)

    def wall(self, start, end, hole, base=0, height=3):
        is_along_x, half = start[1] == end[1], np.abs(np.subtract(end, start)).sum() / 2 + 0.1
        x, z = np.add(start, end) / 2

        def piece(left, right, low, high):
            along, width, y = (left + right) / 2, right - left, base + (low + high) / 2
            if high > low and is_along_x:
                self.block((x + along, y, z), (width, high - low, 0.2))
            elif high > low:
                self.block((x, y, z + along), (0.2, high - low, width))

        if hole is None:
            return piece(-half, half, 0, height)
        width, sill, head = hole
        for sides in ((-half, -width / 2), (width / 2, half)):
            piece(*sides, 0, height)
        for levels in ((0, sill), (head, height)):
            piece(-width / 2, width / 2, *levels)
        middle, turn = (x, base + (sill + head) / 2, z), (0, 0 if is_along_x else 90, 0)
        portal = Portal((width, head - sill, 1))
        return self.put(f"gap_{x:g}_{base}_{z:g}", self.top, middle, turn, fixture=portal)

    def is_solid(self, point, clearance=0.02):
        matrices = self.world.matrices()[[each.index for each in self.solids]].astype(float)
        own = (np.linalg.inv(matrices) @ (*point, 1))[:, :3]
        scales = np.linalg.norm(matrices[:, :3, :3], axis=1)
        return bool((np.abs(own) < 0.5 + clearance / scales).all(axis=1).any())

    def cameras(self, count, seed):
        """Eyes and targets. A third stand in portals, and none in a wall."""
        random, found = np.random.default_rng(seed), []
        portals = [each for each in self.world.objects if isinstance(each.fixture, Portal)]
        while len(found) < count:
            anywhere = self.top.matrix() * Vec3(random.uniform((-3, 0.3, -3), (19, 4.5, 10)))
            first, second = (self.world.position(each) for each in random.choice(portals, 2))
            eye = anywhere if len(found) % 3 else first + Vec3(random.normal(0, 0.25, 3))
            if not self.is_solid(eye):
                found.append((eye, second + Vec3(random.normal(0, 1, 3))))
        return found

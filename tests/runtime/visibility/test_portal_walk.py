"""Rays are the reference: whatever one meets first must be among what is kept."""

import numpy as np
import pytest
from pyglm import glm

from support.houses import House
from wirework.runtime.maths import Vec3
from wirework.runtime.visibility.frustum import Frustum, planes_of
from wirework.runtime.visibility.index_boxes import InstanceBoxes
from wirework.runtime.visibility.portal_culling import Outlook, Rooms
from wirework.runtime.visibility.regions import MARGIN
from wirework.runtime.world import view_of

CUBE = np.array([[-0.5] * 3, [0.5] * 3], np.float32)
WIDE = glm.perspective(glm.radians(70), 1.5, 0.05, 100)
FLAT = glm.ortho(-5, 5, -3, 3, 0.05, 100)


class Watcher:
    def __init__(self, house):
        self.house, self.rooms, self.frame = house, Rooms(MARGIN, "octree"), 0
        self.boxes, self.outlook = InstanceBoxes(), Outlook()

    def kept(self, eye, target, lens=WIDE):
        self.matrix = lens * glm.lookAt(Vec3(eye), Vec3(target), Vec3(0, 1, 0))
        self.view, self.frame = view_of(self.house.world), self.frame + 1
        self.boxes.update(self.view.models["cube.obj"], CUBE)
        self.rooms.follow(self.view.fixtures, {"cube.obj": self.boxes}, self.frame)
        self.rooms.walk(self.matrix, self.outlook)
        self.rooms.gather(self.outlook)
        return set(self.outlook.rows.get("cube.obj", np.empty(0)).tolist())

    def regions(self, eye, target):
        self.kept(eye, target)
        return {self.rooms.layout.name_of(n).removeprefix("house/") for n in self.outlook.frustums}

    def sees(self, thing, eye, target):
        kept = self.kept(eye, target)
        serial = self.house.world._serials[thing.index]
        return self.view.serials["cube.obj"].tolist().index(serial) in kept

    def met_by_rays(self, count=300):
        """A ray that starts inside a block meets nothing."""
        spots = np.random.default_rng(self.frame).uniform(-1, 1, (count, 2))
        back = np.linalg.inv(np.array(self.matrix.to_list()))
        ends = [np.column_stack([spots, np.full((count, 2), (z, 1))]) @ back for z in (-1, 1)]
        inverses = np.linalg.inv(self.view.models["cube.obj"].astype(float))[:, :3]
        start, end = (inverses @ (each / each[:, 3:]).T for each in ends)
        first, second = ((side - start) / (end - start) for side in (-0.5, 0.5))
        enter, leave = np.minimum(first, second).max(1), np.maximum(first, second).min(1)
        enter[(enter > leave) | (leave < 0) | (enter > 1)] = np.inf
        nearest = enter.min(axis=0)
        return set(enter.argmin(axis=0)[(nearest > 0) & (nearest < np.inf)].tolist())


@pytest.fixture(scope="module")
def watcher():
    return Watcher(House())


@pytest.mark.parametrize("options", [{}, {"inset": 0.1}, {"inset": -0.1}, {"yaw": 35}])
def test_nothing_that_a_ray_meets_is_left_out(options):
    watcher, shares = Watcher(house := House(**options)), []
    for number, camera in enumerate(house.cameras(20, seed=1)):
        kept = watcher.kept(*camera, FLAT if number % 5 == 4 else WIDE)
        assert watcher.met_by_rays() <= kept, camera
        shares.append(
            len(kept) / Frustum(planes_of(watcher.matrix)).touches(watcher.boxes.boxes).sum()
        )
    assert np.mean(shares) < 0.8  # most of so small a house is walls, which stay


def test_a_window_shows_the_outdoors_and_the_room_beyond_that(watcher):
    assert watcher.regions((10, 1.5, 4.1), (16, 1.5, 1.9)) >= {"the outdoors", "shed/room"}
    assert watcher.regions((10, 1.5, 2), (10, 1.5, 0)) == {"gallery"}


def test_an_inner_region_hides_its_things_from_the_one_round_it(watcher):
    in_closet = watcher.house.in_closet
    assert watcher.sees(in_closet, (7, 1.5, 6.25), (10, 0.5, 6.25))
    assert not watcher.sees(in_closet, (10, 1.5, 2), (10, 0.5, 6))


def test_a_closed_portal_is_a_wall_and_changes_no_layout():
    watcher = Watcher(house := House())
    camera, door = ((1, 1.5, 2), (8, 1.5, 2)), house.world.find("house/gap_4_0_2")
    assert {"study", "gallery"} <= watcher.regions(*camera)
    layout = watcher.rooms.layout
    house.world.change_fixture(door, open=False)
    assert not {"study", "gallery"} & watcher.regions(*camera)
    assert watcher.rooms.layout is layout


def test_things_that_move_come_and_go_change_regions():
    watcher = Watcher(house := House(props=20))
    for number, camera in enumerate(house.cameras(30, seed=2)):
        for each in house.props:
            each.position += Vec3(house.random.normal(0, 0.3, 3)) * (1, 0, 1)
        house.props += [house.prop(spot) for spot in house.random.uniform(0, 12, (4, 2))]
        if number % 2:
            house.solids.remove(gone := house.props.pop(number))
            house.world._remove(gone)
        kept = watcher.kept(*camera)
        assert watcher.met_by_rays() <= kept
    thing, camera = house.props[0], ((2, 1.5, 0.8), (2, 1, 3))
    thing.position = Vec3(2, 1, 3)
    assert watcher.sees(thing, *camera)
    thing.position = Vec3(0.6, 1, 5.2)
    assert not watcher.sees(thing, *camera)


def test_a_house_that_moves_takes_its_regions_along():
    watcher = Watcher(house := House())
    before = watcher.kept((1, 1.5, 2), (8, 1.5, 2))
    house.top.position = Vec3(0, 0, 64)
    assert watcher.kept((1, 1.5, 66), (8, 1.5, 66)) == before


def test_a_room_that_moves_leaves_each_thing_where_a_fresh_start_would():
    watcher, cameras = Watcher(house := House(yaw=20)), [((10, 9, 14), (10, 0, 4))]
    cameras += house.cameras(3, seed=3)
    watcher.kept(*cameras[0])
    contents = watcher.rooms._contents
    for name, way in (("shed/room", (0, 0, 2)), ("closet", (-3, 0, 0)), ("gap_4_0_2", (0, 0, 1))):
        house.world.find(f"house/{name}").position += Vec3(way)
        fresh = Watcher(house)
        assert [watcher.kept(*each) for each in cameras] == [fresh.kept(*each) for each in cameras]
        assert np.array_equal(contents._keys, fresh.rooms._contents._keys)


def test_any_box_can_be_asked_about(watcher):
    watcher.kept((3, 1.5, 2), (0, 1.5, 2))
    middles = np.array([(-20, 1.5, 2), (-20, 1.5, 14), (1, 1, 2), (6, 1, 2)], np.float32).T
    boxes = np.concatenate([middles - 0.3, middles + 0.3])
    assert watcher.rooms.sees(watcher.outlook.frustums, boxes).tolist() == [
        True,
        False,
        True,
        False,
    ]

"""Culling by portals changes no pixel."""

import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest
from pyglm import glm

from support.houses import CUBE, House
from support.passes import renderer
from support.scenery import aimed
from wirework.nodes import Color
from wirework.nodes.library.portal_culling import portals
from wirework.nodes.library.render import drawing, outlines, shadows
from wirework.nodes.library.render.depth import depth
from wirework.runtime.maths import Vec3, facing
from wirework.runtime.render import Objects
from wirework.runtime.world import Camera, Light, view_of
from wirework.runtime.world.looks import SHADOW

WIDE, FLAT = Camera(70, 0.05, 100), Camera(near=0.05, projection="orthographic", height=6)


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    (model := tmp_path_factory.mktemp("house") / "cube.obj").write_text(CUBE)
    made = House(str(model))
    made.put("sky", None, light=Light("ambient", intensity=0.2))
    made.put("sun", None, light=Light("sun")).rotation = facing(Vec3(-1, 0.5, -0.6))
    made.put("lamp", None, (6, 2, 1.5), light=Light("point", intensity=6))
    return made


def both(house, camera, passes, lens=WIDE, **ports):
    """The picture and the count of triangles with portals, and then without."""
    shared, found = renderer(), []
    view = dataclasses.replace(view_of(house.world), camera=(lens, aimed(*camera)))
    for is_culled in (True, False):

        def pipeline(frame, is_culled=is_culled):
            if is_culled:
                frame.narrow(portals(frame.at("portals"), **ports))
            return SimpleNamespace(screen=passes(frame.at("node")))

        shared.pipeline = pipeline
        shared.resize((72, 48))
        shared.draw(view)
        found += [shared.read(), shared.costs["node"].triangles]
    return found


def lit(frame):
    sun = depth(frame, shadows.shadow_map(frame, 128, cascades=2))
    lamp = depth(frame, shadows.point_shadow(frame, 64))
    target = drawing.clear(frame, Color(0, 0, 0, 1), 1)
    return frame.color(drawing.draw(frame, target, shadow=sun, point_shadow=lamp))


def test_no_pixel_changes_with_shadows_over_random_cameras(house):
    for number, camera in enumerate(house.cameras(12, seed=4)):
        culled, fewer, plain, every = both(house, camera, lit, FLAT if number % 4 == 3 else WIDE)
        assert plain.std() > 0
        assert np.array_equal(culled, plain), camera
        assert fewer < every / 2


def test_a_mirrors_camera_starts_at_the_mirror_and_not_behind_the_wall(house):
    """It stands in the store, and its near plane is the hall's side of the wall between."""

    def reflected(frame):
        pose, cut = aimed((0.7, 1.5, 6), (3.5, 1.5, 1)), glm.vec4(0, 0, -1, 3.88)
        with frame.through(WIDE, pose, (72, 48), plane=cut) as other:
            return other.color(drawing.draw(other, drawing.clear(other, Color(0, 0, 0, 1), 1)))

    culled, fewer, plain, every = both(house, ((1, 1.5, 1), (1, 1.5, 4)), reflected)
    assert len(np.unique(plain.reshape(-1, 4), axis=0)) > 5
    assert np.array_equal(culled, plain)
    assert fewer < every


def test_what_is_drawn_through_walls_is_not_culled(house):
    culled, fewer, plain, every = both(house, ((1, 1.5, 1), (8, 1.5, 8)), outlines.mask)
    assert np.array_equal(culled, plain)
    assert fewer == every


def test_walls_that_the_whole_frame_leaves_out_hide_nothing(house):
    def cutaway(frame):
        frame.narrow(Objects(without="roof"))
        return frame.color(drawing.draw(frame, drawing.clear(frame, Color(0, 0, 0, 1), 1)))

    culled, _, plain, _ = both(house, ((6, 9, 5), (6, 0, 4)), cutaway)
    assert np.array_equal(culled, plain)


def test_an_effect_runs_for_what_is_behind_a_wall_but_not_behind_the_camera(house):
    ghost = house.put(
        "ghost", None, (2, 1, 6.5), model=house.model, effects=("x-ray",), tags=("it",)
    )
    found = []

    def asking(frame):
        found.append([frame.stage.sees(each) for each in (Objects(effect="x-ray"), Objects("it"))])
        return frame.blank()

    for target in ((2, 1, 6.5), (2, 1, -20)):
        both(house, ((2, 1.5, -9), target), asking)
    house.world._remove(ghost)
    assert found[::2] == [[True, False], [False, False]]


def test_rows_may_be_given_in_any_order(house):
    def step(_, groups):
        found.extend(each.only([1, 4, 6]).among([6, 1, 2]).rows.tolist() for each in groups)
        return groups

    def asking(frame):
        frame.stage.sees(frame.with_step(Objects(), step))
        return frame.blank()

    found = []
    both(house, ((6, 9, 5), (6, 0, 4)), asking)
    assert found[-1] == [1, 6]


def test_lights_can_be_left_alone(house):
    def casting(frame):
        depth(frame, shadows.shadow_map(frame, 128, cascades=1))
        return frame.blank()

    camera = (1, 1.5, 1), (8, 1.5, 8)
    (_, held, _, every), (_, free, _, _) = (both(house, camera, casting, shadows=e) for e in (1, 0))
    assert held < free == every


def test_a_lamp_that_lights_nothing_in_sight_draws_no_casters(house):
    def casting(frame):
        depth(frame, shadows.point_shadow(frame, 64), Objects(effect=SHADOW))  # as stock has it
        return frame.blank()

    assert both(house, ((1, 4.5, 3), (1, 4.6, 4)), casting)[1] == 0
    assert both(house, ((1, 1.5, 2), (8, 1.5, 2)), casting)[1] > 0
    screen = house.put("screen", None, (6, 2, 0.8), model=house.model, effects=())
    assert both(house, ((1, 4.5, 3), (1, 4.6, 4)), casting)[1] > 0  # it might be a wall
    house.world._remove(screen)


@pytest.mark.parametrize("is_another_camera", [False, True])
def test_its_casters_are_drawn_after_all_for_a_pass_that_may_see_its_light(
    house, is_another_camera
):
    """From above, the roof hides the lamp's room. But a cutaway leaves roofs out."""

    def cutaway(frame):
        lamp = depth(frame, shadows.point_shadow(frame, 64))
        if is_another_camera:
            with frame.through(WIDE, aimed((5, 2, 3), (7, 0, 1)), (72, 48)) as other:
                target = drawing.clear(other, Color(0, 0, 0, 1), 1)
                return other.color(drawing.draw(other, target, point_shadow=lamp))
        target, rooms = drawing.clear(frame, Color(0, 0, 0, 1), 1), Objects(without="roof")
        return frame.color(drawing.draw(frame, target, rooms, point_shadow=lamp))

    culled, _, plain, _ = both(house, ((6, 5, 2.6), (6, 0, 2)), cutaway)
    assert plain[..., :3].max() > 200
    assert np.array_equal(culled, plain)

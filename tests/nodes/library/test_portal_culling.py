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
from wirework.runtime.world import Camera, Light, view_of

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


def test_lights_can_be_left_alone(house):
    def casting(frame):
        depth(frame, shadows.shadow_map(frame, 128, cascades=1))
        return frame.blank()

    camera = (1, 1.5, 1), (8, 1.5, 8)
    (_, held, _, every), (_, free, _, _) = (both(house, camera, casting, shadows=e) for e in (1, 0))
    assert held < free == every

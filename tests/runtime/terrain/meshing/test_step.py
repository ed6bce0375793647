"""The three nodes' pictures, against a loud background."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from pyglm import glm

from support.meshing import hills, wanderings
from support.pictures import WHITE_SKY
from wirework.nodes import Color
from wirework.nodes.library import terrain_meshing
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.drawing import clear
from wirework.nodes.library.render.shadows import shadow_map
from wirework.runtime.errors import WireworkError
from wirework.runtime.render import EVERYTHING, Renderer
from wirework.runtime.terrain import Land, Terrain
from wirework.runtime.terrain.meshing import Mesher, Piece, chunked, geomipmap, step, with_mesher
from wirework.runtime.terrain.model import with_land
from wirework.runtime.world import Camera, Fixture, Light, View

NODES = terrain_meshing.geomipmap, terrain_meshing.chunked, terrain_meshing.roam
each_node = pytest.mark.parametrize("node", NODES)
BLACK = "void main() { pixel = vec4(0.0, 0.0, 0.0, 1.0); }"
SIZE = 192, 108
POSE = glm.rotate(0.5, glm.vec3(0, 1, 0)) * glm.scale(glm.vec3(1.5, 0.7, 1))
LAND = Land(hills(65, 65), POSE, "hills")
ISLE = Land(hills(9, 17, seed=1), glm.translate(glm.vec3(0, 0, 80)), "isle")


def looking(eye, target):
    pose = glm.inverse(glm.lookAt(glm.vec3(eye), glm.vec3(target), glm.vec3(0, 1, 0)))
    return np.array(pose.to_list(), np.float32).T


def view_of(eye, target, lands=(LAND,), lights=WHITE_SKY):
    view = View((Camera(60, 0.1, 300), looking(eye, target)), lights, {})
    for land in lands:
        view = with_land(view, land)
    return replace(view, fixtures=[Fixture(e.terrain, e.pose, e.path) for e in lands])


@pytest.fixture(scope="module")
def renderer():
    with Renderer(lambda frame: None, ".", SIZE) as renderer:
        yield renderer


@pytest.fixture
def background(renderer, request):
    """Draws terrains in black on magenta, through some nodes. Gives where the magenta shows."""

    def background(view, *nodes, pixels=6.0, name="", shadows=False):
        def pipeline(frame):
            objects = EVERYTHING
            for node in nodes:
                objects = node(frame.at(request.node.name + name + node.__name__), objects, pixels)
            frame.narrow(objects)
            if shadows:
                depth(frame.at("sun"), shadow_map(frame.at("sun"), size=64))
            target = clear(frame.at("sky"), Color(1, 0, 1, 1), samples=1)
            frame.at("ground").draw_models(target, BLACK)
            return SimpleNamespace(screen=frame.color(target))

        renderer.pipeline = pipeline
        renderer.draw(view)
        return renderer.read()[..., 0] > 0

    return background


def holes(background, node, count):
    """Pixels of background that lie too deep within the full grid's outline to be its error."""
    found = 0
    for eye, target in wanderings(LAND, count, seed=1):
        view = view_of(np.add(eye, (0, 8, 0)).tolist(), target)
        near_edge = np.pad(background(view), 6, constant_values=True)
        for axis in (0, 1):
            near_edge = np.any([np.roll(near_edge, by, axis) for by in range(-6, 7)], axis=0)
        assert (~near_edge).sum() > 500
        found += (background(view, node) & ~near_edge[6:-6, 6:-6]).sum()
    return found


@each_node
def test_no_crack_shows(background, node):
    assert holes(background, node, 6) == 0


def test_cracks_would_show(background, monkeypatch):
    monkeypatch.setattr(geomipmap, "_forms", lambda levels: 16 * levels)
    monkeypatch.setattr(chunked, "_skirted", lambda surface, *_: surface)
    assert holes(background, terrain_meshing.geomipmap, 6) > 0
    assert holes(background, terrain_meshing.chunked, 6) > 0


@each_node
def test_pieces_are_culled_by_each_sight_and_no_pixel_changes(
    background, renderer, node, monkeypatch
):
    sun = [(Light("sun"), looking((1, 1, 0), (0, 0, 0)))]
    view, pictures, costs = view_of((0, 9, 20), (0, 0, 60), (LAND, ISLE), sun), [], []
    for name in "culled", "whole":
        pictures.append(background(view, node, name=name, shadows=True))
        costs.append({key: each.triangles for key, each in renderer.costs.items()})
        monkeypatch.setattr(step.Frustum, "touches", lambda *_: True)
    assert np.array_equal(*pictures)
    assert 0 < costs[0]["ground"] < 0.6 * costs[1]["ground"]
    assert costs[0]["sun"] > costs[0]["ground"]  # what is behind the camera casts its shadow


def test_the_full_grid_is_never_built(background, monkeypatch):
    monkeypatch.setattr("wirework.runtime.terrain.terrain.triangles_of", None)
    view = view_of((0, 20, 30), (0, 0, 0), [Land(hills(9, 9))], lights=[])
    for node in NODES:
        assert not background(view, node).all()
    with pytest.raises(Exception, match="NoneType"):
        background(view)


class Lid(Mesher):
    def pieces(self, terrain, tolerance):
        return [Piece(terrain.positions([0, -1, 0], [0, 0, -1]), [[0, 1, 2]])]


def test_a_users_own_mesher_takes_over_from_an_earlier_node(background, renderer):
    def lid(frame, objects, pixels):
        return with_mesher(frame, objects, pixels, Lid)

    assert not background(view_of((0, 60, 1), (0, 0, 0)), terrain_meshing.chunked, lid).all()
    assert renderer.costs["ground"].triangles == 1


def test_changed_heights_show_in_the_next_frame(background):
    heights = LAND.terrain.heights.copy()
    heights[30:34, 30:34] = 30
    tower = Land(Terrain(heights, LAND.terrain.size), POSE, "hills")
    views = [view_of((0, 12, 40), (0, 12, 0), [each]) for each in (LAND, tower, LAND)]
    assert [background(each, terrain_meshing.chunked)[54, 96] for each in views] == [1, 0, 1]


def test_no_error_at_all_is_refused(background):
    with pytest.raises(WireworkError, match=r"`pixels` is 0, and must be 0\.1 or more"):
        background(view_of((0, 9, 9), (0, 0, 0)), terrain_meshing.roam, pixels=0)

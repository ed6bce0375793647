import numpy as np
import pytest
from pytest import approx

from support.pictures import pose
from wirework.runtime.assets import Material, Mesh, Part
from wirework.runtime.render.adjacency import with_neighbours
from wirework.runtime.render.proxies import proxy_of

FLAT = np.array([(0, 0, 0), (2, 0, 0), (0, 0, 3)], np.float32)
MESH = Mesh(np.array([(0, 1, 2)], np.uint32), FLAT, FLAT)


@pytest.mark.parametrize(("is_box", "volume"), [(True, 24), (False, 12)])
def test_a_proxy_encloses_each_place_of_a_part_and_looks_outwards(is_box, volume):
    part = Part(MESH, Material(), np.array([pose(), pose((0, 4, 0))]))
    mesh = proxy_of([part], is_box=is_box).parts[0].mesh
    assert mesh.moments[1] == approx(volume)
    found = with_neighbours(mesh)
    assert (found[:, [1, 3, 5]] != found[:, [4, 0, 2]]).all()


@pytest.mark.parametrize(("is_box", "area"), [(True, 6), (False, 3)])
def test_a_flat_model_has_a_proxy_with_two_sides(is_box, area):
    mesh = proxy_of([Part(MESH, Material())], is_box=is_box).parts[0].mesh
    a, b, c = mesh.positions[mesh.indices.T]
    upwards = np.cross(b - a, c - a)[:, 1] / 2
    assert upwards.clip(0).sum() >= area
    assert upwards.sum() == approx(0)


def test_blended_parts_have_none():
    assert not proxy_of([Part(MESH, Material(alpha_mode="BLEND"))], is_box=True).parts

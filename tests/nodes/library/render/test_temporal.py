"""Temporal anti-aliasing, against the same picture with many samples."""

import dataclasses
import itertools

import numpy as np
import pytest
from pyglm import glm

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import facing_view, pose
from support.scenery import matrix
from wirework.nodes.library.render.temporal import motion, taa

SIDE = 24
WHITE = "void main() { pixel = vec4(vec3(0.1), 1.0); }"  # dim, so that its light adds up evenly
STARTS = itertools.count(100, 100)


@pytest.fixture
def view_of(tmp_path):
    path = Gltf().save(tmp_path / "square.gltf")

    def view_of(x=0.0, camera=0.0):
        tilted = glm.translate(glm.vec3(x, 0, 0)) * glm.rotate(0.2, glm.vec3(0, 0, 1))
        view = facing_view({path: [matrix(glm.scale(tilted, glm.vec3(0.4)))]})
        return dataclasses.replace(view, camera=(view.camera[0], pose((camera, 0, 100))))

    return view_of


def picture(view, time=0.0, *, smooth=True, moving=False, side=SIDE):
    def make(frame):
        target = frame.target(depth=True)
        frame.draw_models(target, WHITE)
        color, moves = frame.color(target), motion(frame) if moving else None
        return taa(frame, color, frame.depth(target), moves, 32) if smooth else color

    return drawn(make, (side, side), view, time)[..., 0] * 10


def exact(view):
    fine = picture(view, smooth=False, side=8 * SIDE)
    return fine.reshape(SIDE, 8, SIDE, 8).mean(axis=(1, 3))


def played(views, **options):
    start = next(STARTS)
    return [picture(view, start + n / 60, **options) for n, view in enumerate(views)][-1]


def error(found, view):
    return np.abs(found - exact(view)).sum()


def test_a_still_edge_comes_to_its_true_coverage(view_of):
    view = view_of()
    smooth = error(played([view] * 40), view)
    assert smooth < error(picture(view, smooth=False), view) / 4


@pytest.mark.parametrize("mover", ["camera", "x"])
def test_what_moves_stays_smooth_in_its_place_and_leaves_no_trail(view_of, mover):
    views = [view_of(**{mover: 0.023 * step}) for step in range(-15, 15)]
    found = played(views, moving=mover == "x")
    assert error(found, views[-1]) < 0.7 * error(picture(views[-1], smooth=False), views[-1])
    assert found[:, np.convolve(exact(views[-1]).max(axis=0), [1] * 5, "same") == 0].max() == 0


def test_the_motion_image_leads_back_to_where_a_point_was(view_of):
    for step in range(2):
        back = drawn(motion, (8, 8), view_of(0.1 * step), step / 60)
    assert back[4, 4, :3] == pytest.approx([-0.1, 0, 0], abs=1e-3) and not back[0, 0].any()


def test_a_paused_or_rewound_picture_depends_on_no_other(view_of):
    alone = picture(view_of(), next(STARTS))
    for back in (0, 0.01):
        start = next(STARTS)
        for step in range(3):
            picture(view_of(0.02), start + step / 64)
        assert (picture(view_of(), start + 2 / 64 - back) == alone).all()

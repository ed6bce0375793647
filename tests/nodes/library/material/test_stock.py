import functools
import tomllib

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.material_probes import SIDE, compiled, flat_view, mapped_square, shown, square, wearing
from support.model_files import png
from support.passes import drawn
from support.pictures import HERE, facing_view, plain_pipeline, pose
from wirework.compiler.places import STOCK
from wirework.nodes import Color
from wirework.nodes.library.render.drawing import clear
from wirework.runtime.render import State
from wirework.runtime.world import Light

NAMES = [each.name.partition(".")[0] for each in sorted((STOCK / "materials").iterdir())]
PLACE = "void main() { pixel = vec4(surface().position, 1.0); }"


@functools.cache
def stock(name):
    return compiled(STOCK / f"materials/{name}.graph.toml")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return flat_view({square().save(tmp_path_factory.mktemp("stock") / "square.gltf"): [HERE]})


def places(view, time=0.0):
    """Where each pixel's point is, with an alpha of 1 if there is one."""

    def make(frame):
        target = clear(frame, Color(0, 0, 0, 0))
        for parts in ("opaque", "blended"):
            frame.draw_models(target, PLACE, parts=parts, state=State())
        return frame.color(target)

    return drawn(make, (SIDE, SIDE), view, time)


@pytest.mark.parametrize("name", NAMES)
def test_each_is_laid_out_and_draws(name, plain):
    graph = tomllib.loads((STOCK / f"materials/{name}.graph.toml").read_text("utf-8"))
    assert graph["nodes"].keys() <= graph["layout"].keys()
    assert places(wearing(plain, stock(name)))[..., 3].any()


def test_standard_gives_the_picture_of_a_models_own_material(tmp_path):
    file = mapped_square()
    for name, pixels in file.images.items():
        (tmp_path / f"{name}.png").write_bytes(png(pixels))
    lights = [(Light("ambient"), HERE), (Light("point", intensity=3), pose((1, 1, 2)))]
    view = facing_view({file.save(tmp_path / "mapped.gltf"): [HERE]}, lights)
    dressed = wearing(
        view,
        stock("standard"),
        base_color=(0.9, 0.8, 0.7, 0.9),
        emissive=(0.1, 0.2, 0.3, 1),
        metallic=0.7,
        roughness=0.8,
        normal_strength=0.6,
        occlusion_strength=0.5,
        **{f"{name}_map": str(tmp_path / f"{name}.png") for name in file.images},
    )
    own, ours = (drawn(lambda f: plain_pipeline(f).screen, (16, 16), v) for v in (view, dressed))
    assert own[..., :3].std(axis=(0, 1)).min() > 0.02
    assert_allclose(ours, own, atol=0.002)


def test_dissolve_goes_from_whole_to_nothing(plain):
    views = (wearing(plain, stock("dissolve"), amount=each) for each in (0, 0.5, 1))
    whole, half, gone = (places(view)[..., 3].mean() for view in views)
    assert (whole, gone) == (1, 0)
    assert 0.2 < half < 0.8


def test_a_flag_moves_more_the_farther_it_is_from_the_pole(plain):
    view = wearing(plain, stock("flag"))
    moved = np.ptp([places(view, time)[0, :, 2] for time in (0, 0.3, 0.6, 0.9)], axis=0)
    assert moved[-1] > 0.05
    assert moved[0] < moved[-1] / 15


def test_glass_lets_through_what_it_does_not_mirror(plain):
    def wall(frame, target):
        frame.fill(target, "void main() { pixel = vec4(1.0, 0.5, 0.25, 1.0); }")

    seen = shown(wearing(plain, stock("glass"), tint=(0.5, 1, 1, 1)), before=wall)
    assert_allclose(seen[8, 8], 0.96 * np.array([0.5, 0.5, 0.25]), atol=0.002)

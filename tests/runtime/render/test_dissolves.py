from dataclasses import replace

import numpy as np
import pytest

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import HERE, facing_view
from support.posed import read_back
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.outlines import mask
from wirework.runtime.materials import MaterialGraph
from wirework.runtime.render import State
from wirework.runtime.world import MaterialOverride
from wirework.runtime.world.looks import Look


class Plain(MaterialGraph):
    surface_glsl = "void ww_shade(inout Surface s) {}"


@pytest.fixture(scope="module")
def squares(tmp_path_factory):
    """A view of a square that fills it for each share, all in one place."""
    path = str(Gltf().save(tmp_path_factory.mktemp("dissolves") / "square.gltf"))
    return lambda *shares: replace(
        facing_view({path: [HERE] * len(shares)}), dissolves={path: np.float32(shares)}
    )


def layers(frame):
    target = frame.target()
    frame.draw_models(target, "void main() { pixel = vec4(1.0); }", state=State("add"))
    return frame.color(target)


@pytest.mark.parametrize("look", [Look(), Look(overrides=(MaterialOverride(graph=Plain),))])
@pytest.mark.parametrize("share", [1e-6, 0.25, 0.7, 1])
def test_a_share_and_its_complement_cover_each_pixel_once(squares, share, look):
    own, both = (
        drawn(layers, (16, 16), replace(squares(*shares), looks=[look]))[..., 0]
        for shares in ([share], [share, -share])
    )
    assert own.mean() == pytest.approx(share, abs=1 / 128)
    assert np.ptp(own.reshape(4, 4, 4, 4).sum(axis=(1, 3))) <= 1  # evenly
    assert (both == 1).all()


def test_depth_is_written_where_colour_is(squares):
    def depths(frame):
        source = frame.depth(depth(frame, frame.target(depth=True)))
        shader = "uniform sampler2D z; void main() { pixel = vec4(texture(z, uv).r < 1.0); }"
        return frame.fullscreen(shader, {"z": source})

    assert (drawn(depths, view=squares(0.4)) == drawn(layers, view=squares(0.4))).all()


@pytest.mark.parametrize(("share", "is_drawn"), [(0.4, 0), (0.5, 1), (-0.5, 0), (-0.4, 1)])
def test_masks_and_geometry_stages_have_it_whole_while_most_of_it_shows(squares, share, is_drawn):
    assert (drawn(mask, view=squares(share)) == is_drawn).all()
    assert read_back(squares(share), 2)[0].any() == is_drawn

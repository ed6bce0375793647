import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.material_probes import Probe, U, V, X, Y, shown, vectors
from wirework.runtime.render import State

# A wall 3 m behind the square, and a post in front of its right quarter.
SCENE = """
void main() {
    pixel = vec4(uv, 0.5, 1.0);
    gl_FragDepth = uv.x < 0.75 ? 0.65 : 0.4;
}
"""
OPEN = U < 0.75
SHIFT = np.where(U < 0.5, 0.25, 0)  # beyond that, the post is in the way
BENT = np.tan(np.radians(30) - np.arcsin(0.5 / 1.5))  # by Snell's law, a metre deeper
EXPECTED = {
    "seen": vectors(U + SHIFT, 1 - V, 0.5),
    "behind__position": vectors(X + 2 * SHIFT, Y, -3),
    "vec3(behind__depth - 100, behind__gap, fade)": vectors(3, 3, 0.75),
    "vec3(bend.x, bend.y, 0)": vectors(-0.8 * np.sin(np.arctan(BENT)) / 2, 0, 0),
}


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(
        tmp_path_factory.mktemp("screen"),
        [*EXPECTED],
        {"blend": "blend"},
        seen=("material.scene_color", {"offset": [0.25, 0]}),
        behind=("material.scene_depth", {"offset": [0.25, 0]}),
        fade=("material.depth_fade", {"over": 4.0}),
        bend=("material.refraction", {"normal": [1, 0, 3**0.5], "thickness": 0.8}),
    )


@pytest.mark.parametrize("reading", EXPECTED)
def test_what_lies_behind(probe, reading):
    def before(frame, target):
        frame.fill(target, SCENE, state=State(depth="replace"))

    seen = shown(probe.view(reading), before=before)
    assert_allclose(seen[OPEN], EXPECTED[reading][OPEN], atol=0.004)

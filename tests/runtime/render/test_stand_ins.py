"""A graph that was made for a host's images, drawn by our own renderer."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
from pyglm import glm

from wirework.compiler import plan
from wirework.runtime.render import Depth, Frame, Target, Texture
from wirework.runtime.world import Camera, Light, View

EXAMPLES = Path(__file__).parents[3] / "examples"
POSE = np.array(glm.translate((0, 0, 4)).to_list(), "f4").T
BLOCK = {str(EXAMPLES / "starter/assets/block.obj"): np.eye(4, dtype="f4")[None]}
SCENE = View((Camera(), POSE), [(Light("sun"), POSE)], BLOCK)
SHOW = """uniform sampler2D color, depth;
void main() { pixel = vec4(texture(color, uv).r, metres_at(texture(depth, uv).r) / 7.0, 0, 1); }"""


def test_required_images_are_the_scenes_as_it_was_before_the_graph_drew_on_it(picture):
    def post(
        frame: Frame, *, color: Texture, depth: Depth, scene: Target, mask: Texture | None = None
    ):
        assert mask is None
        frame.fill(scene, "void main() { pixel = vec4(0); }")
        return SimpleNamespace(screen=frame.fullscreen(SHOW, {"color": color, "depth": depth}))

    # In sRGB: the paint's red of 0.85, and 3.5 metres of 7.
    assert np.allclose(picture(SCENE, post)[50, 50, :2], (237, 188), atol=1)


def test_such_a_graph_has_a_plan():
    frame = plan(EXAMPLES / "moderngl_post/graphs/post.graph.toml")
    assert frame.order == ["ink", "fog", "bloom", "tone", "smooth"]
    assert [each.form for each in frame.images if each.users[0] == "inputs"] == [
        "1280x720 color16",
        "1280x720 depth",
    ]

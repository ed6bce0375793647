import numpy as np
import pytest
from PIL import Image

from support.rigs import Figure, arm

PIPELINE = """kind = "render"
[nodes.shape]
type = "render.mask"
[outputs]
screen = { from = "shape" }
"""


@pytest.fixture
def render(cli, write, tmp_path):
    """Of an arm whose first clip bends it."""
    file = arm()
    del file["animations"][0]
    start = "render", file.save(tmp_path / "arm.glb"), "-o", tmp_path / "a.png", "--size=60x60"
    write("shape.graph.toml", PIPELINE)
    return lambda *options: cli(*start, "--pipeline", tmp_path / "shape.graph.toml", *options)


@pytest.fixture
def shape(render, tmp_path):
    def shape(*options):
        result = render(*options)
        assert result.code == 0, result.err
        return np.asarray(Image.open(tmp_path / "a.png"))[..., 0] > 128

    return shape


def test_the_first_clip_loops_before_a_camera_that_stands_still(shape):
    straight, bent = shape(), shape("--time", 0.95)
    assert (straight != bent).sum() > 100
    assert straight[48:].any()
    assert (straight == bent)[48:].all()  # the upper arm
    assert (shape("--time", 2.95) == bent).all()


def test_a_clip_that_travels_stays_in_the_picture(shape):
    start, end = shape("--clip", "walk"), shape("--clip", 2, "--time", 0.99)
    assert not (start & end).any()
    for each in (start, end):
        assert each.sum() == each[1:-1, 1:-1].sum() > 50


def test_an_unknown_clip_is_answered_with_those_that_there_are(render):
    result = render("--clip", "run")
    assert result.code == 2
    assert "no clip 'run'. --clip takes 0 ('bend'), 1 ('swing')," in result.err


def test_another_files_clip_plays_by_joints_names(render, shape, tmp_path):
    other, stranger = arm(with_mesh=False, prefix="mixamorig:"), Figure()
    del other["animations"][:2]
    stranger.joint("stem")
    stranger.keys("sway", "stem", "position", [0, 1], [(0, 0, 0), (1, 0, 0)])
    lent = shape("--clip", other.save(tmp_path / "swing.glb"), "--time", 0.9)
    assert (lent != shape("--clip", "swing", "--time", 0.9)).sum() < 3
    result = render("--clip", stranger.save(tmp_path / "plant.glb"))
    assert result.code == 1 and "plant.glb: clip 'sway' moves nothing" in result.err

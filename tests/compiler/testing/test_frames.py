import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.graphs import toml, wire
from wirework.compiler.testing import Harness, expect
from wirework.runtime import WireworkError
from wirework.runtime.render import Cost, Renderer
from wirework.runtime.testing.pictures import MEAN, WORST, Album, difference

SMALL = {"size": (96, 54)}


def pipeline(threshold=1.0, **more):
    nodes = {
        "canvas": {"type": "render.clear", "samples": 1},
        "opaque": {"type": "render.draw", "target": wire("canvas")},
        "bloom": {"type": "render.bloom", "color": wire("opaque.color"), "threshold": threshold},
        "tone": {"type": "render.tone_map", "color": wire("bloom")},
        "spare": {"type": "render.fxaa", "color": wire("tone")},
    }
    return toml("render", nodes=nodes | more, outputs={"screen": wire("tier" if more else "tone")})


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    starter = Path(__file__).parents[3] / "examples/starter"
    root = tmp_path_factory.mktemp("frames") / "starter"
    shutil.copytree(starter, root, ignore=shutil.ignore_patterns("build", "tests"))
    with (root / "wirework.toml").open("a", encoding="utf-8") as settings:
        settings.write('pipeline = "graphs/look.graph.toml"\n')
    (root / "graphs/look.graph.toml").write_text(pipeline(), "utf-8")
    return root


@pytest.fixture
def wirework(project):
    with Harness(project / "tests/test_it.py") as harness:
        yield harness


def test_the_plan_with_no_gpu(wirework):
    expect(plan := wirework.plan()).to_run("opaque", "bloom", "tone")
    expect(plan).not_to_run("spare")
    for wrong, told in (
        (lambda: expect(plan).to_run("tone", "bloom"), "'tone' to run before 'bloom'\n\nOrder"),
        (lambda: expect(plan).to_run("spare"), "it is culled"),
        (lambda: expect(plan).not_to_run("bloom"), "but it does"),
    ):
        with pytest.raises(AssertionError, match=told):
            wrong()
    with pytest.raises(LookupError, match="Did you mean 'bloom'"):
        expect(plan).not_to_run("blom")


def test_a_stubbed_pass_is_left_out(wirework):
    wirework.stub("bloom")
    assert "bloom" not in wirework.plan().order
    assert "bloom" not in wirework.game()._bill(None, "high").passes


def test_budgets_count_what_the_renderer_does(wirework):
    game = wirework.game()
    with Renderer(game.settings.pipeline(), game.folder, SMALL["size"]) as renderer:
        renderer.draw(game.view())
        renderer.draw(game.view())
        real = sum((cost for name, cost in renderer.costs.items() if name), Cost())
        mebibytes = (renderer.memory - 96 * 54 * 4) / 2**20  # less the picture itself
    budget = {"draws": real.draws, "triangles": real.triangles, "mebibytes": mebibytes}
    expect(game).to_cost_at_most(**budget, **SMALL)
    for name, most in budget.items():
        with pytest.raises(AssertionError, match=r"a frame takes .* \(most: \w+"):
            expect(game).to_cost_at_most(**{name: most - 0.001}, **SMALL)


def test_a_changed_bloom_threshold_fails_with_three_pictures(project, wirework):
    stored = project / "tests/pictures/start.png"
    with pytest.raises(AssertionError, match=r"there is no picture(?s:.*)--update-pictures"):
        expect(game := wirework.game()).to_match_picture("start", **SMALL)
    assert not stored.exists()
    wirework._album.may_update = True
    expect(game).to_match_picture("start", **SMALL)
    wirework._album.may_update, before = False, stored.read_bytes()
    expect(game).to_match_picture("start", **SMALL)

    (project / "graphs/hazy.graph.toml").write_text(pipeline(threshold=0.3), "utf-8")
    with pytest.raises(AssertionError, match="FLIP's mean error") as failure:
        expect(wirework.game(pipeline="graphs/hazy.graph.toml")).to_match_picture("start", **SMALL)
    files = dict(re.findall(r"  (\w+): +(.*\.png)", str(failure.value)))
    actual, expected, heat = (np.asarray(Image.open(each)) for each in files.values())
    assert list(files) == ["actual", "expected", "difference"] and stored.read_bytes() == before
    assert (expected == game.picture(**SMALL)).all() and actual.sum() > expected.sum()
    assert heat.shape == actual.shape and heat.any()


def test_a_shader_that_falls_back_fails_and_is_named(project, wirework):
    broken = {"type": "render.glsl", "shader": "void main() { pixel = oops; }"}
    tier = {"type": "render.quality", "low": wire("opaque.color"), "high": wire("ink")}
    (project / "graphs/ink.graph.toml").write_text(pipeline(ink=broken, tier=tier), "utf-8")
    game = wirework.game(pipeline="graphs/ink.graph.toml")
    with pytest.raises(WireworkError, match=r"low was drawn(?s:.*)ink\.graph\.toml: in node 'ink'"):
        game.picture(**SMALL)


def test_a_small_wrong_patch_fails_though_the_mean_passes_and_rounding_does_not(tmp_path):
    ramp = np.linspace(60, 200, 128).astype(np.uint8)
    picture = np.stack([np.tile(ramp, (72, 1))] * 3, axis=2)
    noisy = (picture + np.random.default_rng(0).integers(-1, 2, picture.shape)).astype(np.uint8)
    spotted = picture.copy()
    spotted[20:24, 100:104] = 255, 0, 255
    found = difference(picture, spotted)
    assert found.mean < MEAN and found.worst > WORST and found.at == (102, 22)

    album = Album(tmp_path, tmp_path / "failed", may_update=True)
    for each in (picture, noisy):
        assert album.fault("ramp", each, MEAN, WORST) is None
    assert album.updated == [tmp_path / "ramp.png"]  # one that still matches is left alone
    album.may_update = False
    assert "worst patch, at (102, 22)" in album.fault("ramp", spotted, MEAN, WORST)
    assert "is 64x72, and the stored picture is 128x72" in album.fault(
        "ramp", picture[:, :64], 1, 1
    )
    (tmp_path / "ramp.png").write_text("version https://git-lfs")
    assert "can't be read" in album.fault("ramp", picture, MEAN, WORST)

"""The detail nodes, by what they draw."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from support.detailed import globe, obj_of, part
from support.pictures import pose
from support.rigs import arm, column
from wirework.nodes.baking import Work
from wirework.nodes.library.bake.geometry import lod_chain
from wirework.nodes.library.bake.packing import save_packed
from wirework.nodes.library.detail import continuous, levels
from wirework.runtime.assets import Model, load_model
from wirework.runtime.detail import choosing
from wirework.runtime.render import Renderer
from wirework.runtime.render.showreel import Showreel
from wirework.runtime.world import Camera, View

WHITE, SIDE = "void main() { pixel = vec4(1.0); }", 64


class Studio:
    def __init__(self, folder):
        self.folder, self.options = folder, {}
        self.renderer = Renderer(self._pipeline, folder, (SIDE, SIDE))

    def _pipeline(self, frame):
        fine = continuous(frame.at("continuous"), **self.options)
        frame.narrow(levels(frame.at("levels"), fine, self.options.get("error", 1.0)))
        frame.at("draw").draw_models(target := frame.target(depth=True), WHITE)
        return SimpleNamespace(screen=frame.color(target))

    def triangles(self, model, distance, lens=None, places=None, **more):
        """The model's nearest point is so far off, if it is a ball."""
        camera = lens or Camera(fov=90), pose((0, 0, distance + 1))
        placed = {model: np.array(places or [pose()])}
        self.renderer.draw(View(camera, [], placed, era=self.era, **more))
        return self.renderer.costs["draw"].triangles

    def covered(self):
        return self.renderer.read()[..., 0] > 127


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detail")
    for name, text in {
        "authored.obj": obj_of(ball_LOD0=globe(10), ball_LOD1=globe(4)),
        "generated.obj": obj_of(ball=globe(10)),
        "generated.obj.import.toml": "levels = 3",
        "smooth.obj": obj_of(ball=globe(10)),
        "smooth.obj.import.toml": "continuous_detail = true\nlevels = 1",
    }.items():
        (folder / name).write_text(text)
    with (studio := Studio(folder)).renderer:
        yield studio


@pytest.fixture
def studio(shared):
    shared.era, shared.options, shared.renderer.skipped = object(), {}, ()
    shared.renderer.resize((SIDE, SIDE))
    return shared


@pytest.fixture(scope="module")
def border(shared):
    """Where the authored level's error is a pixel: at 90 degrees, 32 of them span the distance."""
    return SIDE / 2 * load_model(shared.folder / "authored.obj").detail.levels[0].error


def test_the_level_goes_by_distance_scale_lens_and_picture(studio, border):
    def fresh(*arguments, **options):
        studio.era = object()
        return studio.triangles("authored.obj", *arguments, **options)

    assert [fresh(0.95 * border), fresh(1.3 * border)] == [400, 64]
    assert fresh(1.3 * border, Camera(fov=60)) == 400
    assert fresh(1.3 * border + 1, places=[pose(scale=(2, 2, 2))]) == 400
    flat = [Camera(projection="orthographic", height=2 * border * each) for each in (0.95, 1.3)]
    assert [fresh(100, flat[0]), fresh(1, flat[1])] == [400, 64]
    studio.renderer.resize((SIDE, 2 * SIDE))
    assert fresh(1.3 * border) == 400
    studio.renderer.skipped = ["levels"]
    assert fresh(100) == 400


@pytest.mark.parametrize("at", [1.0, 1.12, 1.25])
def test_a_camera_that_trembles_at_a_border_sees_no_flicker(studio, border, at, monkeypatch):
    def tremble():
        distances = border * at * np.tile([0.97, 1.03], 12)
        counts = [studio.triangles("authored.obj", each) for each in distances]
        return np.count_nonzero(np.diff(counts))

    assert tremble() == 0
    if at == 1:  # the control
        monkeypatch.setattr(choosing, "BAND", 1.0)
        assert tremble() > 0


def test_a_level_dissolves_into_the_next_and_leaves_no_hole(studio, border):
    studio.triangles("authored.obj", 1.05 * border)
    counts, pictures = [], []
    for _ in range(17):  # nothing moves, and yet the frames are drawn
        counts.append(studio.triangles("authored.obj", 1.3 * border))
        pictures.append(studio.covered())
    assert counts[:14] == [464] * 14 and 64 in counts
    assert all((each >= pictures[-1]).all() for each in pictures)
    areas = [each.sum() for each in pictures]
    assert areas == sorted(areas, reverse=True) and len(set(areas)) > 3


@pytest.mark.parametrize("model", ["generated.obj", "smooth.obj"])
def test_the_outline_stays_within_a_pixel(studio, model):
    counts = []
    for distance in 0.5, 1, 2, 4, 8:
        studio.renderer.skipped = ["levels", "continuous"]
        studio.triangles(model, distance)
        full, studio.renderer.skipped = studio.covered(), ()
        counts.append(studio.triangles(model, distance))
        inner = np.all([np.roll(full, way, axis) for way in (1, -1) for axis in (0, 1)], axis=0)
        assert (inner <= studio.covered()).all() and inner.any()
    assert counts == sorted(counts, reverse=True) and counts[-1] < 100 < counts[0]


def test_continuous_detail_goes_a_few_collapses_at_a_time_and_does_not_tremble(studio):
    counts = [studio.triangles("smooth.obj", each) for each in np.geomspace(1.5, 4, 50)]
    assert (np.diff(counts) <= 0).all() and np.diff(counts).min() >= -8
    assert len(set(counts)) > 25
    assert {studio.triangles("smooth.obj", each) for each in [3.6, 3.9] * 4} == {counts[-1]}


def test_many_instances_share_a_few_meshes(studio):
    studio.options = {"meshes": 6}
    row = [pose((0, 0, -each)) for each in np.linspace(0, 12, 100)]
    assert studio.triangles("smooth.obj", 1, places=row) < 100 * 150
    assert 3 <= studio.renderer.costs["draw"].draws <= 7


@pytest.mark.parametrize("kind", ["generated", "authored"])
def test_a_level_of_a_character_takes_its_pose(studio, kind):
    figure, path = arm(), studio.folder / f"{kind}.glb"
    if kind == "authored":
        upper = np.repeat([0, 0.5, 1], 4)
        weights = {"elbow": upper, "shoulder": 1 - upper}
        figure.mesh("skin_LOD1", *column([0, 1, 2]), weights=weights)
    else:
        path.with_name(f"{path.name}.import.toml").write_text("levels = 1\nlevel_share = 0.8")
    bent = Showreel(load_model(figure.save(path)).rig, "bend", frames=1).posed(0.99)
    lens, studio.options = replace(Camera(), projection="orthographic", height=5), {"error": 4.0}
    assert studio.triangles(path.name, 3, lens, poses={path.name: bent}) < 36
    hand, upright = studio.covered()[19, 22], studio.covered()[9, 32]
    assert hand and not upright


def test_a_baked_and_packed_chain_is_drawn_level_by_level(studio):
    chain = lod_chain(Work(), Model((part(globe(10)),)), count=2)
    save_packed(Work(), chain, str(studio.folder / "baked.glb"))
    seen = []
    for distance in np.geomspace(0.2, 60, 20):
        studio.era = object()  # a cut, so that no two levels fade
        seen.append(studio.triangles("baked.glb", distance))
    assert list(dict.fromkeys(seen)) == [400, *(each.triangles for each in chain.detail.levels)]

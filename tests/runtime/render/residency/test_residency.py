"""`residency.budget`, by what it draws and by what the driver holds."""

import ctypes
import functools
import gc
import threading
import time
import weakref
from dataclasses import replace
from types import SimpleNamespace

import moderngl
import numpy as np
import pytest

from support.detailed import globe, obj_of
from support.drivers import driven, needs_egl
from support.gl_hosts import Host
from support.model_files import png
from support.pictures import WHITE_SKY, pose
from support.residency import Witness, paint, sign
from support.rigs import arm
from wirework.nodes.library.detail import levels
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.shadows import point_shadow, shadow_map
from wirework.nodes.library.render.sights import Shutter
from wirework.nodes.library.residency import budget
from wirework.nodes.library.visible import frustum
from wirework.runtime.assets import load_model
from wirework.runtime.render import HostRenderer, Renderer
from wirework.runtime.render.hosts import default_context_kept, host_context_set_aside
from wirework.runtime.render.meter import measure, measuring
from wirework.runtime.render.residency import files
from wirework.runtime.render.showreel import Showreel
from wirework.runtime.world import Camera, Light, MaterialOverride, View
from wirework.runtime.world.looks import Look

SIGNS, TEXTURE, MIB = 20, 21_844, 2**20  # the bytes of 64x64 with its mip levels
QUARTER = SIGNS * TEXTURE / 4
STREET = {f"{n}.gltf": pose((2 * n, 0, 0))[None] for n in range(SIGNS)}
PAINTED = "void main() { pixel = vec4(surface().color, 1.0); }"


class Pipeline:
    def __init__(self):
        self.STREAMS, self.terms, self.shadows = True, {}, None

    def __call__(self, frame):
        seen = levels(frame.at("levels"), frustum(frame.at("frustum")), fade=0)
        frame.narrow(budget(frame.at("budget"), seen, **self.terms) if self.STREAMS else seen)
        if self.shadows:
            depth(frame.at("casters"), self.shadows(frame.at("shadows"), 128))
        frame.at("draw").draw_models(target := frame.target(depth=True), PAINTED)
        return SimpleNamespace(screen=frame.color(target))


def view_at(x, width=4, models=STREET, **more):
    lens = Camera(projection="orthographic", height=width / 2)
    return View((lens, pose((x, 0, 3))), WHITE_SKY, models, **more)


def settle(renderer, draw):
    deadline = time.monotonic() + 30
    draw()
    while renderer.is_loading:
        assert time.monotonic() < deadline
        time.sleep(0.001)
        draw()


class Stand:
    """One context for all the tests, since each would compile its shaders again."""

    def __init__(self, renderer):
        self.renderer, self.pipeline = renderer, renderer.pipeline

    def start(self, most=QUARTER, background=False, **terms):
        self.pipeline.STREAMS = False
        self.picture(view_at(0, models={}))
        self.pipeline.STREAMS = True
        self.pipeline.terms = {"megabytes": most / MIB, "prefetch": 0} | terms
        self.renderer.loads_in_background = background

    def picture(self, view):
        self.renderer.draw(view)
        return self.renderer.read()

    def settled(self, view):
        settle(self.renderer, functools.partial(self.renderer.draw, view))
        return self.renderer.read()

    def plain(self, *views):
        self.pipeline.STREAMS = False
        return [self.picture(each) for each in views]

    def witness(self, ask=Witness.bytes):
        with self.renderer._device.current():
            return ask(Witness(self.renderer._device.gl))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("street")
    for number in range(SIGNS):
        sign(folder / f"{number}.gltf", number)
    return folder


@pytest.fixture(scope="module")
def stand(folder):
    with Renderer(Pipeline(), folder, (128, 64)) as renderer:
        yield Stand(renderer)


@pytest.fixture
def peaks(monkeypatch):
    """What the driver holds just after each texture has been made whole, in mid frame."""
    found, build = [], moderngl.Texture.build_mipmaps

    def noted(texture, *levels):
        build(texture, *levels)
        found.append(Witness(texture.ctx).bytes())

    monkeypatch.setattr(moderngl.Texture, "build_mipmaps", noted)
    return found


@pytest.fixture
def gate(monkeypatch):
    """Models are read only once it is set. `threads` has those that have read any."""
    gate = threading.Event()
    gate.threads = []

    def held(path):
        gate.threads.append(threading.current_thread())
        assert gate.wait(30)
        return load_model(path)

    monkeypatch.setattr(files, "load_model", held)
    yield gate
    gate.set()


@pytest.mark.parametrize("background", [False, True])
def test_a_level_of_four_times_the_budget_plays_within_it(stand, peaks, background):
    walk = [view_at(x) for x in (*range(0, 2 * SIGNS, 3), *range(2 * SIGNS - 4, 0, -9))]
    wanted = stand.plain(*walk)
    assert stand.witness() > 4 * QUARTER
    stand.start(background=background, prefetch=4)
    peaks.clear()
    for view, plain in zip(walk, wanted, strict=True):
        assert ((stand.settled if background else stand.picture)(view) == plain).all()
        assert 0 < stand.witness() <= QUARTER
    report = stand.renderer.residency
    assert len(peaks) == report.loads > SIGNS and max(peaks) <= QUARTER
    assert report.evictions == report.loads - len(report.paths("resident"))
    assert report.bytes == stand.witness() and "19.gltf" in report.paths("evicted")


def test_only_what_survives_the_culls_is_read_and_what_is_evicted_is_let_go(stand, monkeypatch):
    read = {}

    def noted(path):
        model = load_model(path)
        read[path.name] = weakref.ref(model.parts[0].material.maps["base_color"].pixels)
        return model

    monkeypatch.setattr(files, "load_model", noted)
    stand.start(2.5 * TEXTURE)
    stand.picture(view_at(1, 3))
    assert list(read) == ["0.gltf", "1.gltf"]
    gc.disable()
    try:
        stand.picture(view_at(21, 3))
        stand.picture(view_at(21, 3))
        assert [name for name, pixels in read.items() if pixels() is not None] == [
            "10.gltf",
            "11.gltf",
        ]
    finally:
        gc.enable()


def test_a_priority_rises_with_use_and_falls_without_and_the_lowest_goes(stand):
    stand.start(2.5 * TEXTURE)
    priorities = []
    for x in (0, 0, 0, 2, 4):
        stand.picture(view_at(x, 1))
        priorities += [e.priority for e in stand.renderer.residency.files if e.path == "0.gltf"]
    assert np.sign(np.diff(priorities)).tolist() == [1, 1, -1, -1]
    assert stand.renderer.residency.paths("evicted") == ["1.gltf"]  # though it is the later used


def test_a_box_stands_in_while_threads_read_and_uploads_are_bounded(stand, gate, monkeypatch):
    (plain,) = stand.plain(view := view_at(1))
    stand.start(background=True, upload=4096 / MIB)
    while not stand.picture(view).any(axis=(0, 1))[0]:  # until the bounds have been read
        pass
    assert len(np.unique(stand.picture(view).reshape(-1, 4), axis=0)) == 1
    assert {"0.gltf", "1.gltf"} <= set(stand.renderer.residency.paths("loading"))
    written, write = [], moderngl.Texture.write
    monkeypatch.setattr(
        moderngl.Texture,
        "write",
        lambda texture, data, *a: written.append(data.nbytes) or write(texture, data, *a),
    )
    gate.set()
    frames = []
    while stand.renderer.is_loading:
        written.clear()
        picture = stand.picture(view)
        frames.append(sum(written))
    assert (picture == plain).all() and max(frames) <= 4096 < sum(frames) / 7
    assert threading.current_thread() not in gate.threads


def test_what_is_near_is_fetched_before_it_is_seen(stand):
    stand.start(background=True, prefetch=4.5)
    for _ in range(10):
        stand.settled(view_at(0, 1))
    report = stand.renderer.residency
    assert sorted(report.paths("resident")) == ["0.gltf", "1.gltf", "2.gltf"]
    assert [each.path for each in report.files if each.is_used] == ["0.gltf"]


@pytest.mark.parametrize("background", [False, True])
def test_a_view_that_needs_more_gets_smaller_textures_and_one_warning(
    stand, peaks, caplog, background
):
    wide, near = view_at(19, 40), view_at(1)
    plain, sharp = stand.plain(wide, near)
    stand.start(background=background)
    peaks.clear()
    assert np.abs(stand.settled(wide).astype(int) - plain).mean() < 1
    report, uploads = stand.renderer.residency, len(peaks)
    assert len(report.paths("resident")) == report.loads == SIGNS
    assert {each.halvings for each in report.files} == {1, 2}
    for _ in range(5):
        stand.picture(wide)
    assert len(peaks) == uploads
    assert (stand.settled(near) == sharp).all() and max(peaks) <= QUARTER
    assert len(caplog.records) == 1 and "needs more than the budget" in caplog.text


def test_meshes_that_can_never_fit_stay_boxes_and_are_not_read_again(stand, folder, gate, caplog):
    balls = {f"ball{n}.obj": pose((n, 0, 0))[None] for n in range(3)}
    for name in balls:
        (folder / name).write_text(obj_of(ball=globe(10)))
    gate.set()
    stand.start(MIB)
    stand.picture(view := view_at(1, models=balls))
    stand.start(most := 0.8 * stand.renderer.residency.bytes)
    for _ in range(5):
        stand.picture(view)
    assert stand.renderer.residency.paths("refused") == ["ball2.obj"] and stand.witness() <= most
    assert len(gate.threads) == 6 and len(caplog.records) == 1


def test_a_lower_budget_holds_in_the_next_frame(stand):
    stand.start(MIB)
    stand.picture(view_at(9, 20))
    stand.pipeline.terms["megabytes"] = TEXTURE / MIB
    stand.picture(view_at(9, 20))
    assert stand.witness() <= TEXTURE and stand.renderer.residency.evictions == 0


@pytest.mark.parametrize("streams", [False, True])
def test_one_image_is_held_once_for_as_long_as_it_has_a_user(stand, folder, streams):
    sign(folder / "twin.gltf", 0)
    models = {"0.gltf": pose()[None], "twin.gltf": pose((2, 0, 0))[None]}
    stand.start(1.5 * TEXTURE)
    stand.picture(view_at(0, models={}))
    stand.pipeline.STREAMS = streams
    both = stand.picture(view_at(1, models=models))
    assert stand.witness(Witness.textures) == [TEXTURE] and (both[:, :64] == both[:, 64:]).all()
    stand.renderer._device._frame += 1000
    for _ in range(2):
        one = stand.picture(view_at(1, models={"twin.gltf": models["twin.gltf"]}))
    assert (one[:, 64:] == both[:, 64:]).all()
    stand.renderer._device._frame += 1000
    stand.picture(view_at(1, models={}))
    assert stand.witness() == 0


def test_the_images_of_a_scenes_materials_count_too(stand, folder):
    looks = [Look(overrides=(MaterialOverride(texture=f"{n}.png"),)) for n in range(8)]
    for number in range(8):
        (folder / f"{number}.png").write_bytes(png(paint(100 + number)))
    dressed = {"looks": tuple(looks), "model_looks": {"0.gltf": np.arange(8, dtype=np.int32)}}
    row = {"0.gltf": np.array([pose((2 * n, 0, 0)) for n in range(8)])}
    views = [view_at(2 * n, 1, row, **dressed) for n in range(8)]
    wanted = stand.plain(*views)
    stand.start(2.5 * TEXTURE, background=True)
    for view, plain in zip(views, wanted, strict=True):
        assert (stand.settled(view) == plain).all() and stand.witness() <= 2.5 * TEXTURE


@pytest.mark.parametrize("background", [False, True])
@pytest.mark.parametrize("damage", ["image", "file"])
def test_a_failed_load_is_told_once_and_keeps_its_box_until_it_is_mended(
    stand, folder, caplog, background, damage
):
    text = (path := sign(folder / "bad.gltf", 0)).read_text()
    path.write_text(text.replace("base64,iVBOR", "base64,AAAAA") if damage == "image" else "{")
    (plain,) = stand.plain(view_at(0, models={"0.gltf": pose()[None]}))
    stand.start(background=background)
    for _ in range(4):
        picture = stand.settled(view := view_at(0, models={"bad.gltf": pose()[None]}))
    ((*_, error),) = stand.renderer.residency.files
    assert [each.levelname for each in caplog.records] == ["ERROR"] and error in caplog.text
    assert "bad.gltf" in error and picture[32, 64, 0] == picture[32, 64, 1] > 0
    path.write_text(text)
    assert (stand.settled(view) == plain).all()


def test_levels_of_detail_and_poses_are_drawn_and_go_with_their_models(stand, folder):
    (folder / "lod.obj").write_text(obj_of(ball_LOD0=globe(10), ball_LOD1=globe(4)))
    bent = Showreel(load_model(arm().save(folder / "arm.glb")).rig, "bend", frames=1).posed(0.99)
    models = {"lod.obj": pose(scale=(0.1,) * 3)[None], "arm.glb": pose((1, -1, 0))[None]}
    (plain,) = stand.plain(view := view_at(0, 6, models, poses={"arm.glb": bent}))
    triangles = stand.renderer.costs["draw"].triangles
    for background in (False, True):
        stand.start(3 * TEXTURE, background)
        assert (stand.settled(view) == plain).all()
        assert stand.renderer.costs["draw"].triangles == triangles < len(globe(10).indices)
        assert stand.witness() <= stand.renderer.residency.bytes
        stand.settled(view_at(9, 20))
        assert sorted(stand.renderer.residency.paths("evicted")) == ["arm.glb", "lod.obj"]
        assert stand.witness() == stand.renderer.residency.bytes


def test_a_picture_that_is_taken_once_is_taken_again_until_it_has_no_placeholder(stand):
    def pipeline(frame):
        shown = stand.pipeline(frame)
        if moment := shutter.due(frame, 0):
            shutter.taken = moment
            taken.append(stand.renderer.residency.paths("resident"))
        return shown

    stand.start(background=True)
    shutter, taken, pipeline.STREAMS = Shutter(), [], True
    stand.renderer.pipeline = pipeline
    try:
        for _ in range(3):
            stand.settled(view_at(0, 1))
    finally:
        stand.renderer.pipeline = stand.pipeline
    assert taken[0] == [] and taken.count(["0.gltf"]) == 1


@pytest.mark.parametrize(
    ("shadows", "light", "used"),
    [
        (shadow_map, (Light("sun"), pose(yaw=90)), [9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]),
        (point_shadow, (Light("point", range=12), pose((11, 0, 0.5))), [6, 7, 8, 9, 10]),
    ],
)
def test_a_caster_is_used_only_if_its_shadow_can_fall_in_view(
    stand, monkeypatch, shadows, light, used
):
    stand.start(MIB)
    monkeypatch.setattr(stand.pipeline, "shadows", shadows)
    stand.picture(replace(view_at(18, 0.2), lights=[light]))
    assert sorted(int(each[:-5]) for each in stand.renderer.residency.paths("resident")) == used


def test_the_meter_lifts_the_budget_so_that_a_cull_loses_nothing(stand, caplog, monkeypatch):
    monkeypatch.setattr(measuring, "MOST_ROUNDS", 2)
    (plain,) = stand.plain(view := view_at(1, 3, dict(list(STREET.items())[:6])))
    stand.start(2.5 * TEXTURE)
    (reading,) = measure(stand.renderer, view, "frustum")
    assert reading.loss == 0 and (reading.plain == plain).all() and not reading.is_idle
    assert (stand.picture(view) == plain).all() and stand.witness() <= 2.5 * TEXTURE
    assert not caplog.records


@needs_egl
def test_a_host_loads_within_the_budget_and_keeps_its_own_state_and_objects(stand, folder):
    wanted = stand.plain(*(views := [view_at(1, 3), view_at(21, 3)]))
    (pipeline := Pipeline()).terms = {"megabytes": 2.5 * TEXTURE / MIB, "prefetch": 0}
    with host_context_set_aside(), default_context_kept():
        canvas = (host := Host()).canvas((128, 64))
        host.PixelStorei(row_length := 0x0CF2, 7)
        objects = host.objects()
        with HostRenderer(pipeline, folder) as renderer:
            renderer.loads_in_background = True
            for view, plain in zip(views, wanted, strict=True):
                settle(renderer, functools.partial(renderer.draw, target=canvas, scene=view))
                assert np.abs(host.read(canvas)[::-1] - plain).max() <= 1
                assert 2 * TEXTURE < Witness(host.ctx).bytes() <= 2.5 * TEXTURE
            assert renderer.residency.evictions == 2
        host.GetIntegerv(row_length, kept := (ctypes.c_int * 1)())
        assert (host.objects(), kept[0]) == (objects, 7)
        host.ctx.release()


def test_a_scene_with_no_camera_or_light_is_framed_as_ever(stand):
    (plain,) = stand.plain(view := View(None, [], {"0.gltf": pose(yaw=30)[None]}))
    stand.start()
    assert (stand.picture(view) == plain).all()


@needs_egl
def test_a_lost_context_and_closing_with_reads_under_way(stand, folder, gate):
    (plain,) = stand.plain(view := view_at(1))
    renderer, drivers = driven(Pipeline(), folder, (128, 64))
    own, renderer.loads_in_background = Stand(renderer), True
    with renderer:
        while not gate.threads:
            renderer.draw(view)
        drivers[0].lose()
        renderer.draw(view)
        gate.set()
        assert (own.settled(view) == plain).all() and len(drivers) == 2
        gate.clear()
        renderer.draw(view_at(30))
        assert renderer.is_loading
    gate.set()  # so closing didn't wait
    for thread in gate.threads:
        thread.join(30)
        assert not thread.is_alive()

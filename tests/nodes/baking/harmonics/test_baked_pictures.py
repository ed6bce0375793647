"""Transfer, probes and reflections, as scenes place them and pipelines draw them."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest

from support.image_files import write_exr
from support.lit_shapes import X, Y, Z, lobe, lobe_on, quad
from support.passes import drawn
from support.pictures import HERE, facing_view, pose
from support.solids import group, placing, playing
from wirework.nodes import Color
from wirework.nodes.baking import Model, Work
from wirework.nodes.baking.stage import Environment, stage_of_model
from wirework.nodes.baking.stage.stages import ProbeSpot
from wirework.nodes.library.bake import probes as baking
from wirework.nodes.library.bake.transfer import save_transfer, transfer
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.drawing import clear, draw
from wirework.nodes.library.render.environment import environment
from wirework.nodes.library.render.probes import probes
from wirework.nodes.library.scene_baked import place_lightmap
from wirework.nodes.library.scene_harmonics import place_light_probes, place_transfer
from wirework.nodes.library.scene_reflections import place_probe
from wirework.runtime.assets import load_model
from wirework.runtime.baked.harmonics import basis, of_panorama, panorama_directions
from wirework.runtime.baked.lightmaps import Layout, Lightmap, Mapped, lightmap_bytes
from wirework.runtime.baked.probes import ProbeGrid
from wirework.runtime.baked.transfer import read_transfer
from wirework.runtime.errors import WireworkError
from wirework.runtime.world import Light

DARK = [(Light("ambient", intensity=0.0), HERE)]
SQUARE = "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4\n"
transferring, lightmap, grid, probe = map(
    placing, (place_transfer, place_lightmap, place_light_probes, place_probe)
)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baked")
    (folder / "white.mtl").write_text("newmtl white\nKd 1 1 1\nPr 1\n")
    (folder / "square.obj").write_text(f"mtllib white.mtl\nusemtl white\n{SQUARE}")
    (folder / "nook.obj").write_text(
        f"mtllib white.mtl\nusemtl white\n{SQUARE}v 2 -2 1\nv 2 2 1\nf 2 5 6 3\n"
    )
    for name, light in ("square", "unshadowed"), ("nook", "interreflected"):
        baked = transfer(Work(), load_model(folder / f"{name}.obj"), light, 2, 64, 1)
        save_transfer(baked, str(folder / f"{name}.transfer"))
    image = lobe(panorama_directions(64)).astype("f4")
    write_exr(folder / "lobe.exr", {"RGB": image})
    return lambda name: str(folder / name)


def view_of(lights=DARK, **nodes):
    view = playing(**nodes).view()
    return dataclasses.replace(view, camera=facing_view({}).camera, lights=lights)


def picture(view, sky="", rotation=0.0, is_deferred=False):
    def make(frame):
        probes(frame)
        light, target = environment(frame, sky, 1.0, rotation), clear(frame, Color(0, 0, 0, 1), 1)
        if is_deferred:
            deferred(frame, target, gbuffer(frame, environment=light), environment=light)
        else:
            draw(frame, target, environment=light)
        return frame.color(target)

    return drawn(make, (8, 8), view)[..., :3]


def transferred(files, name, **keys):
    own = transferring(transfer=files(f"{name}.transfer"))
    return group(model=files(f"{name}.obj"), own=own, **keys)


@pytest.mark.parametrize("is_deferred", [False, True])
def test_unshadowed_transfer_draws_the_analytic_irradiance(files, is_deferred):
    view = view_of(it=transferred(files, "square", rotation=(-20, 30, 0), scale=(1, 2, 3)))
    (matrix,) = view.models[files("square.obj")]
    for turn in 0, 100:
        normal = pose(yaw=-turn)[:3, :3] @ matrix[:3, 2] / 3
        seen = picture(view, files("lobe.exr"), turn, is_deferred)
        assert abs(seen - lobe_on(normal)).max() < 0.015


def test_turning_the_environment_is_turning_the_object_back(files):
    still, turned = (view_of(it=transferred(files, "nook", rotation=(0, e, 0))) for e in (0, -70))
    lens, eye = still.camera
    turned = dataclasses.replace(turned, camera=(lens, pose(yaw=-70) @ eye))
    seen = picture(still, files("lobe.exr"), 70)
    assert abs(picture(turned, files("lobe.exr")) - seen).max() < 0.003
    assert abs(picture(still, files("lobe.exr")) - seen).max() > 0.03


def test_transfer_takes_the_scenes_ambient_light_as_a_plain_object_does(files):
    lights = [(Light("ambient", color=(1, 0.5, 0.2), ground=(0, 0.2, 0.6)), HERE)]
    plain = group(model=files("square.obj"), rotation=(-40, 0, 0))
    own = transferred(files, "square", rotation=(-40, 0, 0))
    a, b = (picture(view_of(lights, it=each)) for each in (plain, own))
    assert abs(a - b).max() < 0.015


def test_a_suns_bounce_is_its_harmonics_through_the_bounced_weights(files):
    sun = pose(yaw=-60)  # which shines on the nook's wall
    huge = {"model": files("nook.obj"), "scale": (40, 40, 40)}  # so that one vertex fills the view
    lit, bare = (
        picture(view_of([(Light("sun"), sun), *DARK], it=group(own=own, **huge)))
        for own in (transferring(transfer=files("nook.transfer"), sun_bounce=e) for e in (1, 0))
    )
    (part,) = read_transfer(Path(files("nook.transfer"))).parts
    mesh = part.splits.applied_to(load_model(Path(files("nook.obj"))).parts[0].mesh)
    middle = part.weights[~mesh.positions.any(axis=1), :9, 0][0] @ basis(sun[:3, 2]) * np.pi
    assert middle > 0.01
    assert abs((lit - bare) / middle - 1).max() < 0.06  # on both triangles, which share no vertex


def test_transfer_of_another_mesh_is_left_out_with_one_warning(files, caplog):
    wrong = group(model=files("square.obj"), own=transferring(transfer=files("nook.transfer")))
    view = view_of([(Light("ambient"), HERE)], it=wrong)
    assert np.array_equal(seen := picture(view), picture(view))
    assert seen.min() > 0.5
    assert caplog.text.count("baked from another mesh") == 1


def test_transfer_and_a_lightmap_on_one_object_is_an_error(files):
    layout = Layout.of(load_model(Path(files("square.obj"))), [np.zeros((1, 2, 3, 2))])
    mapped = Lightmap(np.ones((1, 1, 3)), (layout,), (Mapped("it", HERE, 0),))
    Path(files("a.lightmap")).write_bytes(lightmap_bytes(mapped))
    view = view_of(it=transferred(files, "square"), map=lightmap(lightmap=files("a.lightmap")))
    with pytest.raises(WireworkError, match=r"'it' has both .* Remove 'it/own'"):
        picture(view)


@pytest.mark.parametrize("is_deferred", [False, True])
def test_a_grid_blends_its_probes_by_place_and_normal(files, is_deferred):
    def strength(x, y, z):
        return 0.6 + 0.2 * x + 0.1 * y - 0.15 * z

    box, counts = np.array([[-3, -2, -2.5], [3, 2, 2.5]], "f4"), np.array([6, 4, 5])
    middles = np.indices(counts) + (box[0] + 0.5)[:, None, None, None]
    harmonics = strength(*middles)[..., None, None] * of_panorama(lobe(panorama_directions(64)))
    baking.save_light_probes(ProbeGrid(box, harmonics, np.zeros(counts)), files("a.probes"))
    it = group(model=files("square.obj"), rotation=(-20, 30, 0))
    view = view_of(it=it, light=grid(probes=files("a.probes")))
    normal = view.models[files("square.obj")][0, :3, 2]
    x, y = np.meshgrid(*[np.linspace(-7 / 8, 7 / 8, 8)] * 2)
    places = np.array([x, y, -(x * normal[0] + y * normal[1]) / normal[2]]).T + normal / 2
    expected = strength(*places.T)[..., None] * lobe_on(normal)
    assert abs(picture(view, is_deferred=is_deferred) - expected).max() < 0.015


def even_grid(files, name, light, reach, anchors):
    harmonics = np.tile(of_panorama(light(panorama_directions(64))), (2, 1, 3, 1, 1))
    box = np.array([[-reach] * 3, [reach] * 3], "f4")
    baking.save_light_probes(ProbeGrid(box, harmonics, np.zeros((2, 1, 3)), anchors), files(name))
    return grid(probes=files(name), fade=0.01)


def test_each_copy_of_a_prefab_takes_its_grid_along_and_the_smallest_grid_wins(files):
    was = pose(yaw=20).astype("f4")
    was[:3, 3] = 0, 50, 0  # where the speck stood in the baked scene
    light = even_grid(files, "own.probes", lobe, 2, {"speck": was})
    wide = even_grid(files, "wide.probes", lambda ways: np.full(ways.shape, 0.9), 99, {})
    speck = group(model=files("nook.obj"), position=(0, 50, 0), rotation=(0, 20, 0))
    left = group(speck=speck, light=light, position=(-2.5, 0, 0))
    placed = {"position": (1.5, 0, 0), "rotation": (0, 90, 0), "scale": (0.5, 2, 0.5)}
    right = group(speck=speck, light=light, **placed)
    seen = picture(view_of(it=group(model=files("square.obj")), a=wide, left=left, right=right))
    assert abs(seen[:, :2] - lobe_on(Z)).max() < 0.015
    assert abs(seen[:, 2:6] - 0.9).max() < 0.025
    assert abs(seen[:, 6:] - lobe_on(-X)).max() < 0.015


def test_a_grid_below_a_placed_object_of_its_own_scene_stays_where_it_was_baked(files):
    was = pose(yaw=90).astype("f4")
    was[:3, 3] = 0, 50, 0
    light = even_grid(files, "held.probes", lobe, 2, {"room": was})
    room = group(model=files("nook.obj"), position=(0, 50, 0), rotation=(0, 90, 0), light=light)
    view = playing(it=group(model=files("square.obj")), room=room).view()  # no lamps must stand in
    seen = picture(dataclasses.replace(view, camera=facing_view({}).camera))
    assert abs(seen - lobe_on(Z)).max() < 0.015


def test_a_probe_uses_its_baked_maps_and_draws_nothing(files, caplog):
    panorama = lobe(panorama_directions(64)).astype("f4")
    stage = stage_of_model(Model((quad(-9 * Z, X / 99, Y / 99),)))
    spots = (ProbeSpot("spot", HERE, 40, 0.05),)
    stage = dataclasses.replace(stage, environment=Environment(panorama=panorama), probes=spots)
    baking.save_reflections(baking.reflections(Work(), stage, 1, 0), files("a.reflections"))
    it = group(model=files("square.obj"), rotation=(-20, 30, 0))
    view = view_of(it=it, spot=probe(baked=files("a.reflections"), diffuse=1.0))
    normal = view.models[files("square.obj")][0, :3, 2]
    assert abs(picture(view) - lobe_on(normal)).max() < 0.02  # this pipeline can't capture
    hall = group(rotation=(0, 80, 0), spot=probe(baked=files("a.reflections"), diffuse=1.0))
    turned = picture(view_of(it=it, hall=hall))
    assert abs(turned - lobe_on(pose(yaw=-80)[:3, :3] @ normal)).max() < 0.02
    assert not caplog.text

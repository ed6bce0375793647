"""Forward and deferred lighting side by side: as passes, and as the stock graphs."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from support.model_files import Gltf
from support.pictures import HERE, at, facing_view, linear, pose
from support.pipelines import part, render_graph
from support.scenery import aimed, directions, lit_image, save_hdr, sphere
from wirework.compiler import load, plan
from wirework.nodes.library.render.drawing import BACKDROP
from wirework.nodes.library.render.fog_layers import Fog
from wirework.runtime.render import Capabilities, Renderer
from wirework.runtime.world import Camera, Fixture, Light, View
from wirework.runtime.world.looks import Look

STOCK = Path(__file__).resolve().parents[3] / "nodes/stock"
LIGHTS = [
    (Light("sun", (1, 0.8, 0.6), 0.5), aimed((2, 1, 3), 0)),
    (Light("sun", (0.2, 0.2, 1), 0.2), aimed((0, -1, 1), 0)),
    (Light("spot", (0.3, 1, 0.3), 4, angle=25), aimed((-2, 1, 3), 0)),
    (Light("point", (1, 0.2, 0.2), 2), pose((0, -1.5, 2))),
    (Light("ambient", (0.5, 0.6, 1), 0.2, ground=(0.3, 0.2, 0)), HERE),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pipelines")


@pytest.fixture(scope="module")
def still_life(folder):
    """Every kind of light and material, each shading some of the others."""
    noise = np.random.default_rng(1).integers(0, 256, (4, 4, 4))
    wall, metal = Gltf(), sphere(color=(1, 0.7, 0.3, 1))
    wall.pbr["roughnessFactor"], metal.pbr["roughnessFactor"] = 0.6, 0.3
    metal.pbr["metallicFactor"] = 0.8
    leaf = Gltf(alphaMode="MASK", doubleSided=True, emissiveFactor=[0, 0.1, 0.2])
    texture = leaf.pbr["baseColorTexture"] = leaf.texture(noise)
    leaf["materials"][0].update(normalTexture=texture | {"scale": 0.3}, occlusionTexture=texture)
    unlit = Gltf(color=(0.2, 0.5, 0.1, 1), extensions={"KHR_materials_unlit": {}})
    placed = [
        (wall, pose(scale=(2, 1.3, 1))),
        (metal, pose((0.2, 0.1, 0.7), scale=(0.5, 0.5, 0.5))),
        (leaf, pose((-0.9, 0.4, 0.6), yaw=160, scale=(0.5, 0.5, 1))),
        (unlit, pose((1, -0.7, 0.3), scale=(0.3, 0.3, 1))),
        (Gltf(color=(0.4, 0.6, 1, 0.5), alphaMode="BLEND"), pose((0.9, 0.9, 0.6), 20, (0.6,) * 3)),
    ]
    models = {str(file.save(folder / f"{n}.gltf")): at[None] for n, (file, at) in enumerate(placed)}
    return View((Camera(), aimed((0.5, 0.3, 4), 0)), LIGHTS, models)


@pytest.fixture(scope="module")
def stock(folder):
    def stock(name, *bypassed, samples=4):
        text = (STOCK / f"{name}.graph.toml").read_text("utf-8")
        text = text.replace("medium = 4\n", f"medium = {samples}\n")
        for node in bypassed:
            text = text.replace(f"[nodes.{node}]\n", f"[nodes.{node}]\nbypass = true\n")
        path = folder / f"{'_'.join([name, *bypassed])}_{samples}.graph.toml"
        path.write_text(text, "utf-8")
        return load(path)()

    return stock


def assert_agree(first, second):
    """All but for rounding, which can tip a few pixels at the edge of a shadow."""
    apart = abs(first - second).max(axis=2) / (0.05 + first.max(axis=2))
    assert np.quantile(apart, 0.995) < 0.02
    assert apart.mean() < 0.003
    assert first.std() > 0.1


@pytest.mark.parametrize("lens", [Camera(), Camera(projection="orthographic", height=3)])
def test_forward_and_deferred_agree(still_life, lens):
    view = View((lens, still_life.camera[1]), LIGHTS, still_life.models)
    assert_agree(*(lit_image(view, (128, 96), path=path) for path in ("forward", "deferred")))


def test_forward_and_deferred_agree_in_an_environment(still_life, folder):
    file = save_hdr(folder / "sky.hdr", 0.5 + np.sin(3 * directions(64)) / 2)
    view = View(still_life.camera, LIGHTS[-1:], still_life.models)
    assert_agree(*(lit_image(view, path=path, file=file) for path in ("forward", "deferred")))


def test_the_stock_graphs_agree_but_for_bloom_and_the_smoothing_of_edges(
    picture, stock, still_life
):
    forward = picture(still_life, stock("forward", samples=1))
    deferred = picture(still_life, stock("deferred", "lens", "fxaa"))
    assert_agree(linear(forward), linear(deferred))


@pytest.mark.parametrize("samples", [1, 4])
def test_a_depth_pre_pass_changes_no_pixel(still_life, samples):
    view = View(still_life.camera, LIGHTS[-1:], still_life.models)
    plain, early = (lit_image(view, path=path, samples=samples) for path in ("forward", "pre-pass"))
    assert (plain == early).all()


def test_a_pre_pass_in_the_tree_runs_first_and_hides_what_is_behind_with_no_colour(
    picture, saved, write
):
    text = (STOCK / "forward.graph.toml").read_text("utf-8")
    text = text.replace('"transparent"]', '"transparent", "early"]').replace(
        "[nodes.opaque]\n",
        '[nodes.early]\ntype = "render.depth"\n[nodes.opaque]\nobjects = { without = "ghost" }\n',
    )
    view = facing_view({saved(Gltf()): [HERE, pose((1, 0, 1))]})
    looks = {path: np.array([0, 1]) for path in view.models}
    view = dataclasses.replace(view, looks=[Look(), Look(tags=("ghost",))], model_looks=looks)
    shown = linear(picture(view, load(write("early.graph.toml", text))()))
    assert at(shown, -0.5, 0).min() > 0.8
    assert at(shown, 0.5, 0) == approx(tuple(BACKDROP)[:3], abs=0.002)


@pytest.mark.parametrize("path", ["forward", "deferred"])
def test_instances_of_blended_models_interleave_and_hide_behind_opaque_ones(saved, path):
    red, blue = (saved(Gltf(color=(r, 0, 1 - r, 0.5), alphaMode="BLEND")) for r in (1, 0))
    models = {
        red: [pose((0, 0, z)) for z in (4, -1, 2)],
        blue: [pose((0, 0, z)) for z in (1, 3)],
        saved(Gltf(color=(0, 1, 0, 1))): [HERE],
    }
    shown = at(lit_image(facing_view(models), path=path), 0, 0)
    shares = np.array([1 / 2 + 1 / 8, 1 / 16, 1 / 4 + 1 / 16])
    assert shown == approx(0.96 * shares + 0.04, abs=0.045)
    assert shown[0] - shown[2] == approx(shares[0] - shares[2], abs=0.015)


def test_more_samples_cover_an_edges_pixel_by_its_share(saved):
    view = facing_view({saved(Gltf()): [pose((1 + 1 / 64, 0, 0))]})  # half of column 32
    assert lit_image(view, samples=4)[32, 31:34, 0] == approx((0, 0.5, 1), abs=0.01)


@pytest.mark.parametrize("name", ["forward", "deferred"])
def test_a_stock_graph_lights_and_shadows_at_every_tier_down_to_one_pixel(stock, saved, name):
    models = {saved(Gltf()): [HERE, pose((2.5, 0, 2), scale=(0.2, 0.2, 1))]}
    view = facing_view(models, [(Light("sun"), pose(yaw=45))])
    with Renderer(stock(name), ".", (1, 1)) as renderer:
        for quality in ("low", "medium", "high"):
            renderer.quality = quality
            for size in ((1, 1), (40, 40)):
                renderer.resize(size)
                renderer.draw(view)
                assert renderer.fault is None
                assert at(linear(renderer.read()), 0, 0) == approx(0.707, rel=0.04)
            assert at(linear(renderer.read()), 0.5, 0) == approx(0, abs=0.01)
            assert ("fxaa" in renderer.costs) == (name == "deferred" or quality == "low")
            drawing = {node for node, cost in renderer.costs.items() if cost.draws}
            assert not drawing & {"air/fog", "lens/blurred", "main.depth", "grade", "lookup"}
            assert ("occlusion" in drawing) == (quality == "high")
            assert ("lens/halo" in drawing) == (name == "deferred" and quality != "low")


def test_a_stock_graph_is_one_node_whose_inputs_switch_its_passes_on_and_off(write, saved):
    wanted = {"occlusion": 0, "bloom": 0.5, "blur": 2, "vignette": 0.5}
    nodes = {"stock": part("wirework:forward.graph.toml", **wanted)}
    pipeline = load(write("own.graph.toml", render_graph(nodes, "stock")))()
    view = facing_view({saved(Gltf()): [HERE]})
    view = dataclasses.replace(view, fixtures=[Fixture(Fog(), glm.mat4())])
    extras = {f"stock/{each}" for each in ("occlusion", "lens/blurred", "lens/halo", "grade")}
    with Renderer(pipeline, ".", (8, 8)) as renderer:
        renderer.draw(view)
        assert renderer.fault is None
        drawing = {node for node, cost in renderer.costs.items() if cost.draws}
    assert extras - drawing == {"stock/occlusion"}
    assert "stock/air/fog" in drawing


def test_the_deferred_graph_has_taa_in_place_of_fxaa_at_high_on_a_graphics_card():
    def smoothing(quality, **device):
        frame = plan("wirework:deferred.graph.toml", quality=quality, device=Capabilities(**device))
        return {"motion", "taa", "fxaa"} & set(frame.order)

    assert smoothing("high", hardware=True) == {"motion", "taa"}
    assert smoothing("high", hardware=False) == smoothing("medium", hardware=True) == {"fxaa"}

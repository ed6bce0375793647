"""Classes are written by hand here, so that these test the renderer and not the compiler."""

import dataclasses

import numpy as np
import pytest
from PIL import Image

from support.model_files import SQUARE_UVS, Gltf
from support.passes import drawn, renderer
from support.pictures import HERE, at, facing_view, pose
from support.scenery import lit_image
from wirework.nodes import Color
from wirework.runtime.materials import MaterialGraph, MaterialInput, Sampler
from wirework.runtime.render import ShaderError
from wirework.runtime.render.linking import refusals
from wirework.runtime.world import Light, MaterialOverride
from wirework.runtime.world.looks import Look

PLAIN = "void main() { Surface s = surface(); pixel = vec4(s.color, 1.0) * s.alpha; }"


def graph(body, **attributes):
    text = f"void ww_shade(inout Surface s) {{\n{body}\n}}"
    return type("Graph", (MaterialGraph,), {"surface_glsl": text, **attributes})


@pytest.fixture(scope="module")
def square(tmp_path_factory):
    file = Gltf(color=(0.5, 0.25, 1, 1), name="cloth")
    file.attributes["TEXCOORD_0"] = file.accessor(SQUARE_UVS)
    return str(file.save(tmp_path_factory.mktemp("models") / "square.gltf"))


def wearing(model, *pairs, **more):
    """A view of one instance for each pair of a graph, or an override, and a matrix."""
    laid = [e if isinstance(e, MaterialOverride) else MaterialOverride(graph=e) for e, _ in pairs]
    distinct = list(dict.fromkeys(laid))
    return dataclasses.replace(
        facing_view({model: [matrix for _, matrix in pairs]}),
        looks=[Look(overrides=(each,)) for each in distinct],
        model_looks={model: np.array([distinct.index(each) for each in laid])},
        **more,
    )


def flat(view, side=8, shader=PLAIN, time=0.0, before=lambda frame: None):
    def make(frame):
        before(frame)
        target = frame.target(depth=True, colors=["color32"], clear=Color(0, 0, 0, 1))
        frame.draw_models(target, shader)
        frame.draw_models(target, shader, parts="blended")
        return frame.color(target)

    return drawn(make, (side, side), view, time)[::-1, :, :3]


@pytest.mark.parametrize("alpha_mode", ["opaque", "blend"])
def test_ten_thousand_objects_have_their_own_values_in_one_program(square, alpha_mode):
    # More floats than pass between the stages, so the last is fetched by the pixel.
    inputs = {f"v{n}": MaterialInput("color", (n, 0, 0, 0), f"ww_input_v{n}") for n in range(4)}
    body = "s.color = (ww_input_v0 + ww_input_v1 + ww_input_v2 + ww_input_v3).rgb;"
    summing = graph(body, inputs=inputs, alpha_mode=alpha_mode)
    rows, columns = np.divmod(np.arange(10_000), 100)
    matrices = np.tile(pose(scale=(0.01, 0.01, 1)), (10_000, 1, 1))
    matrices[:, 0, 3], matrices[:, 1, 3] = columns / 50 - 0.99, 0.99 - rows / 50
    values = np.random.default_rng(0).random((2, 10_000, 4), np.float32)
    values[1, ::3] = np.nan
    given = {square: {"v0": values[0], "v3": values[1]}}
    view = wearing(square, (summing, HERE), material_inputs=given)
    image = flat(dataclasses.replace(view, models={square: matrices}, model_looks={}), 100)
    wanted = values[0] + np.where(np.isnan(values[1]), (3, 0, 0, 0), values[1]) + (3, 0, 0, 0)
    assert image.reshape(-1, 3) == pytest.approx(wanted[:, :3], abs=1e-5)
    cost = renderer().costs["node"]
    assert (cost.shader_binds, cost.triangles) == (1, 20_000)
    assert cost.draws <= 2  # a software renderer is fed in pieces


@pytest.mark.parametrize("path", ["forward", "pre-pass", "deferred"])
def test_a_displaced_and_cut_square_and_its_shadow_are_where_they_should_be(square, path):
    lifted = graph(
        "s.color = vec3(1, 0, 0); s.unlit = true; s.alpha = ww_local_position.y;",
        vertex_glsl="void ww_displace(inout vec3 p, inout vec3 n) { p += vec3(-0.5, 0, 0.5); }",
        alpha_mode="mask",
        alpha_cutoff=0.0,
        reach=0.75,
    )
    view = wearing(square, (None, HERE), (lifted, pose(scale=(0.3, 0.3, 1))))
    view = dataclasses.replace(view, lights=[(Light("sun"), pose(yaw=-45))])
    image = lit_image(view, (32, 32), path=path)
    assert at(image, -0.5, 0.15) == pytest.approx((1, 0, 0), abs=0.01)
    assert at(image, 0, 0.15).max() < 0.02, "the shadow of the half that is left"
    assert min(at(image, x, -0.15)[2] for x in (-0.5, 0)) > 0.5


def test_bounds_allow_for_displacement(square):
    found = []
    view = wearing(square, (graph("", reach=2.0), HERE))
    flat(view, before=lambda frame: found.extend(frame.stage.bounds()))
    assert [tuple(each) for each in found] == [(-3, -3, -2), (3, 3, 2)]


def test_a_graph_reads_the_models_material_the_time_and_tangents_that_the_mesh_lacks(square):
    reading = graph("s.color = ww_model_surface().color * ww_time + ww_tangent - ww_bitangent;")
    turned = HERE[[1, 0, 2, 3]] * np.float32([[-1], [1], [1], [1]])  # X to Y, and Y to -X
    view = wearing(square, (reading, turned), tints={square: np.float32([[1, 1, 0.5, 1]])})
    assert at(flat(view, time=2.0), 0, 0) == pytest.approx((2, 1.5, 1), abs=1e-4)


@pytest.mark.parametrize(
    ("wrap", "filter", "wanted"),
    [
        ("repeat", "nearest", [0, 1, 0, 1, 0, 1, 0, 1]),
        ("clamp", "nearest", [0, 0, 0, 1, 1, 1, 1, 1]),
        ("mirror", "nearest", [1, 0, 0, 1, 1, 0, 0, 1]),
        ("border", "nearest", [0, 0, 0, 1, 0, 0, 0, 0]),
        ("repeat", "linear", [0.25, 0.75] * 4),
        ("repeat", (0x2703, 0x2600), [0.5] * 8),  # V is shrunk to the last mip level
    ],
)
def test_wrap_and_filter_modes(square, tmp_path, wrap, filter, wanted):
    Image.fromarray(np.uint8([[0, 255]])).save(path := tmp_path / "two.png")
    sampler = Sampler(input="skin", wrap=(wrap, "repeat"), filter=filter, is_color=False)
    textured = graph(
        "s.color = texture(ww_texture_a, ww_uv0 * vec2(4, 99) - vec2(0.875, 0)).rgb;",
        inputs={"skin": MaterialInput("texture", "")},
        samplers={"ww_texture_a": sampler},
    )
    given = MaterialOverride(graph=textured, textures=(("skin", str(path)),))
    assert flat(wearing(square, (given, HERE)))[3, :, 0] == pytest.approx(wanted, abs=0.01)
    assert flat(wearing(square, (textured, HERE))).min() == 1


def test_blended_materials_see_what_is_behind_and_it_is_copied_only_for_them(square):
    body = (
        "s.color = ww_scene_color(ww_screen_uv) * (ww_scene_depth(ww_screen_uv) - ww_pixel_depth);"
    )
    wall = None, pose((0, 0, -3), scale=(2, 2, 1))
    image = flat(wearing(square, wall, (graph(body, alpha_mode="blend"), HERE)))
    assert at(image, 0, 0) == pytest.approx((1.5, 0.75, 3), abs=0.01)
    assert renderer().costs["node"].draws == 4
    image = flat(wearing(square, wall, (graph("", alpha_mode="add"), HERE)))
    assert at(image, 0, 0) == pytest.approx((1.5, 1.25, 2))
    assert renderer().costs["node"].draws == 2


def test_an_overrides_opacity_fades_an_opaque_graph_once(square):
    reading = graph("s = ww_model_surface();")
    image = flat(wearing(square, (MaterialOverride(graph=reading, opacity=0.5), HERE)))
    assert at(image, 0, 0) == pytest.approx((0.25, 0.125, 0.5))


def test_a_pipelines_texture_shows_upright_and_is_black_until_offered(square):
    view = wearing(square, (MaterialOverride(color=(1, 1, 1), texture="pipeline:tv"), HERE))
    bottom_first = np.float32([[[1, 0, 0]], [[0, 1, 0]]])
    image = flat(view, before=lambda frame: frame.offer("tv", frame.upload(bottom_first)))
    assert (image[0, 0].tolist(), image[-1, 0].tolist()) == ([0, 1, 0], [1, 0, 0])
    assert flat(view).max() == 0


def test_the_previous_position_follows_each_object_and_its_displacement(square):
    shader = "void main() { pixel = vec4(surface().position - previous_position(), 1.0); }"
    rising = graph(
        "", vertex_glsl="void ww_displace(inout vec3 p, inout vec3 n) { p.z += ww_time; }"
    )

    def moved(time, places):
        pairs = [(rising, pose((x, 0, 0), scale=(0.2, 1, 1))) for x in places.values()]
        view = wearing(square, *pairs, serials={square: np.array(list(places))})
        return flat(view, 16, shader, time)

    moved(0, {1: -0.5, 2: 0.25})
    image = moved(0.5, {2: 0.5, 3: -0.6})
    assert at(image, 0.5, 0) == pytest.approx((0.25, 0, 0.5), abs=1e-4)
    assert at(image, -0.6, 0)[0] == 0, "a newcomer has not moved"


def test_a_drivers_error_names_the_node_and_the_last_good_material_stays(square, caplog):
    good = graph("s.color = vec3(0, 1, 0);", SOURCE="a.graph.toml")
    bad = graph("s.color = oops;", SOURCE="a.graph.toml", surface_nodes={2: "typo"})
    with pytest.raises(ShaderError, match=r"(?s)a\.graph\.toml: node 'typo': .*= oops;"):
        flat(wearing(square, (bad, HERE)))
    for each in good, bad, bad:
        assert at(flat(wearing(square, (each, HERE))), 0, 0).tolist() == [0, 1, 0]
    assert ["'typo'" in record.message for record in caplog.records] == [True]
    assert [each.node for each in refusals(renderer()._device)] == ["typo"]
    mended = graph("s.color = vec3(0, 0, 1);", SOURCE="a.graph.toml")
    assert at(flat(wearing(square, (mended, HERE))), 0, 0).tolist() == [0, 0, 1]
    assert not refusals(renderer()._device)
    with pytest.raises(ShaderError, match="node 'node': line 1 of its shader"):
        flat(wearing(square, (mended, HERE)), shader="void main() { pixel = oops; }")

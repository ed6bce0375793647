"""What a graph makes of a host's textures, and what it stores in its framebuffers."""

import ctypes
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pyglm import glm

from support.gl_hosts import SRGB8_ALPHA8, decoded, encoded, same, showing
from support.posed import Puppet
from support.rigs import arm, turn
from wirework.compiler import load
from wirework.nodes.library.render.outlines import mask
from wirework.runtime import Color, WireworkError
from wirework.runtime.render import Frame, HostRenderer, Renderer, ShaderError, Target, Texture
from wirework.runtime.render.shaders import glsl
from wirework.runtime.world import Camera, Light, View

ASSETS = Path(__file__).parents[4] / "examples/starter/assets"
SIZE = 8, 6
LIGHT = np.random.default_rng(2).random((6, 8, 4))
BYTES = np.rint(255 * LIGHT).astype(np.uint8)
VIEW = glm.lookAt((0, 0, 4), (0, 0, 0), (0, 1, 0))
LENS = glm.perspective(glm.radians(50), 8 / 6, 0.5, 40)
POSE = np.array(glm.inverse(VIEW).to_list(), "f4").T
BLOCK = {"block.obj": np.eye(4, dtype="f4")[None]}
GREY = Color(0.5, 0.5, 0.5, 1)
GRADE = """
kind = "render"
[inputs]
color = { type = "Texture" }
depth = { type = "Depth" }
gain = 1.0
tint = { type = "color", default = "#ffffff" }
[nodes.grade]
type = "render.glsl"
shader = '''
uniform sampler2D color, depth;
uniform float gain;
uniform vec4 tint;
void main() { pixel = tint * texture(color, uv) * gain / metres_at(texture(depth, uv).r); }
'''
color = { from = "inputs.color" }
depth = { from = "inputs.depth" }
gain = { from = "inputs.gain" }
tint = { from = "inputs.tint" }
[outputs]
screen = { from = "grade" }
"""


@pytest.fixture(scope="module")
def shared(host):
    with HostRenderer(same, ASSETS) as renderer:
        yield renderer


@pytest.fixture
def drawn(host, shared):
    def drawn(pipeline, inputs, canvas=None, **options):
        canvas = canvas or host.canvas(SIZE, "f4")
        shared.pipeline, shared._last_good = pipeline, None
        shared.draw(inputs, target=canvas, **options)
        return host.read(canvas)

    return drawn


def depth_at(host, metres, lens=LENS, signed=True):
    point = lens * glm.vec4(0, 0, -metres, 1)
    value = point.z / point.w / 2 + 0.5 if signed else point.z / point.w
    return host.ctx.depth_texture(SIZE, np.full(48, value, "f4").tobytes())


def test_a_compiled_graph_takes_objects_names_and_numbers(host, drawn, write):
    grade, color = load(write("grade.graph.toml", GRADE))(), host.texture(LIGHT)
    depth = depth_at(host, 4.0)
    wanted = LIGHT[..., :3] * (1, 0.5, 0) * 3 / 4
    spellings = lambda t: t, lambda t: np.uint32(t.glo), lambda t: ctypes.c_uint(t.glo)
    for spell in (*spellings, lambda t: SimpleNamespace(id=t.glo)):
        inputs = {"color": spell(color), "depth": spell(depth), "gain": 3, "tint": (1, 0.5, 0, 1)}
        assert np.allclose(drawn(grade, inputs, projection=LENS)[..., :3], wanted, atol=1e-3)


def test_an_input_is_read_in_place(host, drawn, shared):
    drawn(same, {"color": host.texture(LIGHT)})
    assert shared.memory == 0 and shared.costs[""].draws == 1


def test_each_kind_of_framebuffer_gets_its_own_encoding(host, drawn):
    inputs, rgb = {"color": host.texture(3 * LIGHT - 1)}, 3 * LIGHT[..., :3] - 1
    for canvas in (host.canvas(SIZE), host.canvas(SIZE, internal_format=SRGB8_ALPHA8)):
        stored = drawn(same, inputs, canvas)
        assert np.allclose(stored[..., :3], encoded(rgb), atol=0.6) and stored[..., 3].min() == 255
    assert np.allclose(drawn(same, inputs)[..., :3], rgb, atol=1e-6)
    assert np.allclose(drawn(same, inputs, encoding="srgb")[..., :3], encoded(rgb) / 255, atol=1e-3)
    stored = drawn(same, inputs, host.canvas(SIZE), encoding="linear", alpha="keep")
    assert np.allclose(stored, 255 * np.clip(3 * LIGHT - 1, 0, 1), atol=0.6)


def test_srgb_inputs_are_decoded_by_their_format_or_when_listed(host, drawn):
    declared, plain = host.texture(BYTES, internal_format=SRGB8_ALPHA8), host.texture(BYTES)
    for color, srgb in ((declared, ()), (plain, ["color"]), (plain, "color")):
        found = drawn(same, {"color": color}, srgb=srgb)
        assert np.allclose(found[..., :3], decoded(BYTES[..., :3]), atol=3e-3)


def test_over_blends_in_the_space_that_the_framebuffer_does(host, drawn):
    alpha, rgb = LIGHT[..., 3:], LIGHT[..., :3]
    inputs = {"color": host.texture(np.dstack([rgb * alpha, alpha]))}
    behind = np.full((6, 8, 4), 128, np.uint8)
    for form, wanted in (
        (None, encoded(rgb) * alpha + 128 * (1 - alpha)),
        (SRGB8_ALPHA8, encoded(rgb * alpha + decoded(128) * (1 - alpha))),
    ):
        canvas = host.ctx.framebuffer(host.texture(behind, internal_format=form))
        assert np.allclose(drawn(same, inputs, canvas, alpha="over")[..., :3], wanted, atol=1.6)


def test_it_draws_only_in_the_viewport_of_the_first_buffer_of_what_is_bound(host, shared):
    first, second = (host.texture(np.zeros((12, 16, 4))) for _ in range(2))
    canvas, wanted = host.ctx.framebuffer([first, second]), np.zeros((12, 16, 4))
    canvas.viewport, wanted[5:11, 3:11] = (3, 5, *SIZE), LIGHT
    canvas.use()
    shared.pipeline, inputs = same, {"color": host.texture(LIGHT)}
    shared.draw(inputs, alpha="keep")
    shared.draw(inputs, viewport=(0, 0, 0, 0))
    assert np.allclose(host.read(canvas), wanted) and not any(second.read())


def test_multisampled_inputs_are_merged(host, drawn):
    ctx = host.ctx
    color, depth = ctx.texture(SIZE, 4, samples=4, dtype="f2"), ctx.depth_texture(SIZE, samples=4)
    scene = ctx.framebuffer(color, depth)
    scene.use()
    scene.clear(0, 0, 0, 1, depth=0.25)
    corner = f"#version 330\n{glsl('fullscreen')}"
    white = "#version 330\nout vec4 c; void main() { c = vec4(1); }"
    host.Enable(0x8E51)
    host.SampleMaski(0, 1)  # one sample in four
    ctx.vertex_array(ctx.program(corner, white), []).render(vertices=3)
    assert np.allclose(drawn(same, {"color": color.glo})[..., :3], 0.25)
    host.Disable(0x8E51)
    found = drawn(showing("vec3(d)"), {"depth": depth}, projection=LENS)
    assert np.allclose(found[..., 0], 0.25)


@pytest.mark.parametrize(
    ("lens", "signed"),
    [
        (LENS, True),
        (glm.infinitePerspective(1.0, 1.5, 0.1), True),
        (glm.frustum(-0.1, 0.4, -0.3, 0.2, 0.5, 9), True),
        (glm.ortho(-2, 3, -1, 1, -1, 10), True),
        (glm.perspectiveRH_ZO(1.0, 1.5, 0.5, 20), False),
        (glm.perspectiveRH_ZO(1.0, 1.5, 20, 0.5), False),
    ],
    ids=["plain", "endless", "off-centre", "flat", "zero to one", "reversed"],
)
def test_depth_gives_the_point_that_the_hosts_camera_saw(host, drawn, lens, signed):
    if not (signed or host.has("clip_control")):
        pytest.skip("the device has no clip control")
    inputs = {"depth": depth_at(host, 3.0, lens, signed)}
    if not signed:
        host.ClipControl(0x8CA1, 0x935F)
    try:
        points = drawn(showing("world_at(uv, d)"), inputs, view=VIEW, projection=lens)
    finally:
        if not signed:
            host.ClipControl(0x8CA1, 0x935E)
    seen = lens * VIEW * glm.vec4(*points[1, 2, :3], 1)
    assert np.allclose(points[..., 2], 1, atol=0.01)
    assert np.allclose(seen.xy / seen.w, (2.5 / 4 - 1, 1.5 / 3 - 1), atol=0.01)


def test_matrices_may_have_rows_or_columns_first(host, drawn):
    pipeline, inputs = showing("world_at(uv, d)"), {"depth": depth_at(host, 3.0)}
    wanted = drawn(pipeline, inputs, view=VIEW, projection=LENS)
    for spell in (np.array, lambda m: np.array(m).T, lambda m: tuple(np.ravel(m.to_list()))):
        assert (drawn(pipeline, inputs, view=spell(VIEW), projection=spell(LENS)) == wanted).all()


def test_a_stock_pipeline_draws_a_scene_as_our_own_renderer_does(host, drawn):
    forward = load("wirework:forward.graph.toml")
    scene = View((Camera(), POSE), [(Light("sun"), POSE)], BLOCK)
    with Renderer(forward(), ASSETS, (32, 24)) as own:
        own.draw(scene)
        wanted = own.read()[::-1]
    assert wanted.std() > 10
    assert (drawn(forward(), {}, host.canvas((32, 24)), scene=scene) == wanted).all()


def test_a_pose_is_drawn_in_the_hosts_context(host, drawn, tmp_path):
    def shape(frame: Frame):
        return SimpleNamespace(screen=mask(frame))

    puppet, empty = Puppet(arm(), tmp_path / "arm.glb"), View((Camera(), POSE), [], {})
    for degrees, side in (90, np.s_[:, :12]), (-90, np.s_[:, 20:]):
        scene = puppet.view(empty, [(np.eye(4), {("shoulder", "rotation"): turn(degrees)})])
        covered = drawn(shape, {}, host.canvas((32, 32)), scene=scene)[..., 0] > 0
        assert covered[side].sum() > covered.sum() / 2


def test_our_models_are_drawn_among_the_hosts_by_its_depth(host, drawn):
    def among(frame: Frame, *, scene: Target):
        frame.draw_models(scene, "void main() { pixel = vec4(1); }")
        return SimpleNamespace(screen=frame.color(scene))

    for wall, is_seen in ((9.0, True), (2.0, False)):
        color, depth = host.texture(np.zeros((6, 8, 4))), depth_at(host, wall)
        canvas = host.ctx.framebuffer(color, depth)
        options = {"scene": View(None, [], BLOCK), "view": VIEW, "projection": LENS}
        found = drawn(among, {"scene": canvas}, canvas, **options)
        assert (found[3, 4, 0], found[0, 0, 0]) == (is_seen, 0)
        for each in (canvas, color, depth):  # the next ones may get the same names
            each.release()


def test_the_last_frame_is_a_copy_and_each_renderer_has_its_own(host):
    def late(frame: Frame, *, color: Texture):
        before = frame.recall()
        frame.remember(color)
        return SimpleNamespace(screen=before)

    color, canvas = host.texture(LIGHT), host.canvas(SIZE, "f4")
    with HostRenderer(late) as one, HostRenderer(late) as other:
        one.draw({"color": color}, target=canvas)
        color.write(bytes(48 * 16))
        other.draw({"color": color}, target=canvas)
        one.draw({"color": color}, target=canvas, alpha="keep")
        assert np.allclose(host.read(canvas), LIGHT, atol=1e-3)


def test_resizing_leaves_nothing_behind(host, drawn, shared):
    pipeline, inputs = showing("vec3(uv, 0)"), {"depth": depth_at(host, 3.0)}
    for side in (16, 4, 9):
        found = drawn(pipeline, inputs, host.canvas((side, 2), "f4"), projection=LENS)
        assert np.allclose(found[0, :, 0], (np.arange(side) + 0.5) / side, atol=1e-3)
        assert shared.memory == side * 2 * 8


def test_a_broken_replacement_leaves_the_last_good_pipeline_drawing(host, caplog):
    canvas, inputs = host.canvas(SIZE, "f4"), {"depth": depth_at(host, 3.0)}
    with HostRenderer(None) as renderer:
        for value, wanted in (("0.25", 0.25), ("typo", 0.25), ("0.5", 0.5)):
            renderer.pipeline = showing(f"vec3({value})")
            for _ in range(2):
                canvas.clear()
                renderer.draw(inputs, target=canvas, projection=LENS)
                assert (host.read(canvas)[..., 0] == wanted).all()
                assert isinstance(renderer.fault, ShaderError) == (value == "typo")
    assert caplog.text.count("goes on drawing") == 1


def test_a_colour_may_lack_its_alpha_and_none_is_the_default(drawn):
    def flat(frame: Frame, *, tint: Color = GREY):
        text = "uniform vec4 tint; void main() { pixel = tint; }"
        return SimpleNamespace(screen=frame.fullscreen(text, {"tint": tint}))

    for given, wanted in (
        ((1, 0, 2), (1, 0, 2, 1)),
        (np.float32([1, 0, 2, 0.5]), (1, 0, 2, 0.5)),
        (None, GREY),
    ):
        assert tuple(drawn(flat, {"tint": given}, alpha="keep")[0, 0]) == tuple(wanted)
    for wrong in ("#ff0000", "red", 0.5, (1,), (1, 0), (1, 0, 0, 1, 1)):
        with pytest.raises(WireworkError, match="'tint' takes 3 or 4 numbers"):
            drawn(flat, {"tint": wrong})


def test_a_graphs_class_is_refused_for_what_it_is(host, drawn):
    with pytest.raises(WireworkError, match="an instance of a compiled graph"):
        drawn(load("wirework:forward.graph.toml"), {})


def test_pyglets_objects_are_not_mistaken_for_what_has_the_same_name(host, drawn):
    def pyglets(kind, **fields):
        fields = {"__module__": "pyglet.image", "id": color.glo, "width": 8, "height": 6} | fields
        return type(kind, (), fields)()

    color = host.texture(LIGHT)
    whole = pyglets("TextureRegion", owner=pyglets("Texture"))
    assert np.allclose(drawn(same, {"color": whole}, alpha="keep"), LIGHT)
    for value, problem in (
        (pyglets("TextureRegion", owner=whole.owner, width=4), "a region of a larger texture"),
        (pyglets("Framebuffer"), "must be a Texture, not a Framebuffer"),
    ):
        with pytest.raises(WireworkError, match=problem):
            drawn(same, {"color": value})


def test_mistakes_name_the_input(host, drawn, shared):
    ctx, good = host.ctx, host.texture(LIGHT)
    cube, gone = ctx.texture_cube((1, 1), 4), host.texture(LIGHT)
    for value, problem in (
        (None, "needs a value for its input 'color'"),
        (9999, "'color': this context has no texture 9999"),
        ("a.png", "'color' must be a Texture of .* an OpenGL name, not a str"),
        (ctx.renderbuffer(SIZE), "'color' must be a Texture, not a Renderbuffer"),
        (cube.glo, "'color' must be a 2D texture"),
        (ctx.depth_texture(SIZE), "'color' is a Texture, but was given a depth texture"),
        (ctx.texture(SIZE, 4, dtype="u1"), "'color' holds integers"),
        (gone.release() or gone, "'color' has been released"),
    ):
        with pytest.raises(WireworkError, match=problem):
            drawn(same, {"color": value})
    for options, problem in (
        ({"inputs": {"colour": good}}, "no input 'colour'. It has 'color'"),
        ({"inputs": good}, "give the inputs by name"),
        ({"target": 9999}, "no framebuffer 9999"),
        ({"target": 0}, "no window"),
        ({"target": good}, "must be a Framebuffer, not a Texture"),
        ({"viewport": SIZE}, "left, bottom, width and height"),
        ({"alpha": "blend"}, "'opaque', 'keep', 'over'"),
        ({"srgb": ["depth"]}, "'depth' isn't one"),
        ({"projection": np.ones((4, 4))}, "isn't a camera's projection"),
        ({"view": (1, 2, 3)}, "4 by 4"),
    ):
        with pytest.raises(WireworkError, match=problem):
            shared.draw(**{"inputs": {"color": good}, "target": host.canvas(SIZE)} | options)
    with pytest.raises(WireworkError, match="'depth' is a Depth, so give `projection`"):
        drawn(showing("vec3(d)"), {"depth": depth_at(host, 1.0)})
    assert ctx.error == "GL_NO_ERROR"

"""What a graph leaves of its host's state, and what it makes of an odd one."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import moderngl
import numpy as np
import pytest
from pyglm import glm

from support.gl_hosts import PLAIN_VERTEX, Host, same
from wirework.runtime import WireworkError
from wirework.runtime.render import (
    Depth,
    Frame,
    HostRenderer,
    Renderer,
    ShaderError,
    State,
    Stencil,
    Texture,
)
from wirework.runtime.render.hosts import host_context_set_aside
from wirework.runtime.world import Camera, Light, View

ASSETS = Path(__file__).parents[4] / "examples/starter/assets"
SIZE = 12, 10
POSE = np.array(glm.inverse(glm.lookAt((1, 1, 2), (0, 0, 0), (0, 1, 0))).to_list(), "f4").T
SCENE = View((Camera(), POSE), [(Light("sun"), POSE)], {"block.obj": np.eye(4, dtype="f4")[None]})
DICE = np.random.default_rng(1)
NOISE, GRAIN = DICE.random((10, 12, 4)), DICE.random((3, 5, 3))
MIX = """uniform sampler2D a, b, c, depth;
void main() {
    pixel = 0.2 * (texture(a, 1.1 * uv) + texture(b, uv) + texture(c, uv) + texture(depth, uv).r);
}"""


def busy(frame: Frame, *, color: Texture, depth: Depth, last: str = "1"):
    """Uploads, clears, draws models with several samples and a stencil, blends and computes."""
    grain = frame.upload(GRAIN)
    if frame.device.compute:
        frame.compute("void main() { imageStore(result, ivec2(0), vec4(1)); }")
    scene = frame.target(stencil=True, samples=4)
    marking = Stencil(value=9, passed="replace", write=15, back=Stencil("less", 2, "invert"))
    state = State(depth="write", stencil=marking, clamp=True)
    frame.draw_models(scene, "void main() { pixel = vec4(abs(surface().normal), 1); }", state=state)
    frame.fill(scene, "void main() { pixel = vec4(0.5); }", state=State(stencil=Stencil("equal")))
    frame.fill(scene, f"void main() {{ pixel = vec4(0.1 * {last}); }}", state=State("add", "test"))
    images = {"a": color, "b": grain, "c": frame.color(scene), "depth": depth}
    return SimpleNamespace(screen=frame.fullscreen(MIX, images))


def check_odd_host(host):
    color, depth = (
        host.texture(NOISE),
        host.ctx.depth_texture(SIZE, NOISE[..., 0].astype("f4").tobytes()),
    )
    plain, odd, spared = (host.canvas(SIZE) for _ in range(3))
    inputs = {"color": color, "depth": depth}
    with HostRenderer(busy, ASSETS) as renderer:
        renderer.draw(inputs, target=plain, scene=SCENE, alpha="over")
    color.filter, color.repeat_x = (moderngl.NEAREST_MIPMAP_LINEAR, moderngl.NEAREST), False
    host.make_odd()
    before, objects = host.state(color, depth), host.objects()
    assert len(before) > 1000

    def changes():
        now = host.state(color, depth)
        return {key: (value, now[key]) for key, value in before.items() if now[key] != value}

    renderer = HostRenderer(busy, ASSETS)
    assert changes() == {}
    renderer.draw(inputs, target=odd, scene=SCENE, alpha="over")
    assert changes() == {}
    with pytest.raises(ShaderError):
        renderer.draw(inputs | {"last": "typo"}, target=spared, scene=SCENE)
    assert changes() == {}
    renderer.close()
    assert changes() == {} and host.objects() == objects

    host.BindBuffer(0x88EB, 0)
    for name in range(0x0D00, 0x0D05):
        host.PixelStorei(name, 0)
    assert host.read(plain).std() > 10 and not host.read(spared).any()
    assert (host.read(odd) == host.read(plain)).all()


def test_odd_state_stays_through_opening_drawing_failing_and_closing(fresh_host):
    check_odd_host(fresh_host)


def test_it_does_on_bare_opengl_3_3_too(fresh_host):
    if "llvmpipe" not in fresh_host.ctx.info["GL_RENDERER"]:
        pytest.skip("only Mesa can stand in for an older device")
    later = "viewport_array draw_buffers_blend clip_control transform_feedback2 sample_shading"
    old = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    old["MESA_EXTENSION_OVERRIDE"] = " ".join(f"-GL_ARB_{each}" for each in later.split())
    old["PYTHONPATH"] = str(Path(__file__).parents[3])
    run = [sys.executable, "-P", __file__]
    done = subprocess.run(run, env=os.environ | old, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "330 False\n"), done.stderr


def test_the_hosts_unread_error_its_unlinked_program_and_its_capture_survive(fresh_host):
    host, ctx = fresh_host, fresh_host.ctx
    color, canvas, unlinked = host.texture(NOISE), host.canvas(SIZE), host.CreateProgram()
    samplers = [f"s{n}" for n in range(40)]
    crowded = f"uniform sampler2D {', '.join(samplers)}; void main() {{ pixel = "
    crowded += " + ".join(f"texture({each}, uv)" for each in samplers) + "; }"
    with HostRenderer(lambda frame: frame.fullscreen(crowded)) as renderer:
        with pytest.raises(ShaderError, match="too many samplers"):
            renderer.draw(target=canvas)
        assert host.IsProgram(unlinked) & 255
        renderer.pipeline = same
        host.Enable(12345)
        renderer.draw({"color": color}, target=canvas)
        assert ctx.error == "GL_INVALID_ENUM"

        program = ctx.program(PLAIN_VERTEX, varyings=["o"])
        host.UseProgram(program.glo)
        host.BindBufferBase(0x8C8E, 0, ctx.buffer(reserve=64).glo)
        host.BeginTransformFeedback(0)
        canvas.clear()
        before = host.state()
        renderer.draw({"color": color}, target=canvas)
        assert host.state() == before and host.read(canvas).any()
        host.EndTransformFeedback()

        program.release()  # while it is in use
        renderer.draw({"color": color}, target=canvas)
        assert ctx.error == "GL_NO_ERROR"


def test_it_touches_no_other_context(fresh_host):
    color, canvas = fresh_host.texture(NOISE), fresh_host.canvas(SIZE)
    renderer = HostRenderer(same)
    renderer.draw({"color": color}, target=canvas)
    with host_context_set_aside():
        with pytest.raises(WireworkError, match="no current OpenGL context"):
            HostRenderer(same)
        other = Host()
        other.make_odd()
        objects = other.objects()
        with pytest.raises(WireworkError, match="context that it was made in"):
            renderer.draw({"color": color}, target=canvas)
        renderer.close()
        assert other.objects() == objects
        other.ctx.release()
    with pytest.raises(ValueError, match="closed"):
        renderer.draw()


def test_a_renderer_with_its_own_context_leaves_moderngls_default_one_too(fresh_host):
    with Renderer(None, ".", (1, 1)):
        assert moderngl.get_context() is fresh_host.ctx


if __name__ == "__main__":
    check_odd_host(old := Host())
    print(old.ctx.version_code, old.has("viewport_array"))


def test_a_new_context_with_the_old_ones_handle_keeps_its_objects(fresh_host, monkeypatch):
    monkeypatch.setattr("wirework.runtime.render.hosted.identity.current_context", lambda: 1)
    old = HostRenderer(same)
    old.draw({"color": fresh_host.ctx.texture((2, 2), 4)}, target=fresh_host.canvas((2, 2)))
    with host_context_set_aside():
        other = Host()
        color, canvas = other.ctx.texture((2, 2), 4), other.canvas((2, 2))
        with HostRenderer(same) as new:  # whose objects have the names of the old one's
            new.draw({"color": color}, target=canvas)
            before = other.objects()
            with pytest.raises(WireworkError, match="the context that it was made in"):
                old.draw({"color": color}, target=canvas)
            old.close()
            assert other.objects() == before
        other.ctx.release()

"""Each test runs in a process of its own, on an X server of its own."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PRELUDE = """
import glfw, numpy as np, pytest, subprocess, time
from PIL import Image, ImageGrab
from support.pictures import framed_view, plain_pipeline
from wirework.runtime import WireworkError
from wirework.runtime.render import Renderer
from wirework.runtime.window import Window
view = framed_view(ASSETS + "/guard.glb")

def headless(size):
    with Renderer(plain_pipeline, ".", size) as renderer:
        renderer.draw(view)
        return renderer.read()[..., :3]

def on_screen(window):
    time.sleep(0.3)
    handle = window._surface.handle
    (x, y), (w, h) = glfw.get_window_pos(handle), glfw.get_window_size(handle)
    return np.asarray(ImageGrab.grab((x, y, x + w, y + h)))
"""


@pytest.fixture
def display():
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "640x480x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture
def run(tmp_path):
    def run(display, code):
        settings = {**os.environ, "DISPLAY": display, "PYTHONPATH": str(ROOT / "tests")}
        settings |= {"XDG_SESSION_TYPE": "x11", "WAYLAND_DISPLAY": ""}
        assets = f"ASSETS = {str(ROOT / 'examples/outpost/assets')!r}"
        command = [
            sys.executable,
            "-X",
            "faulthandler",
            "-c",
            assets + PRELUDE + textwrap.dedent(code),
        ]
        done = subprocess.run(
            command, env=settings, cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stderr

    return run


def test_a_window_shows_the_same_picture_as_headless_at_any_size(run, display):
    code = """
    with Window(plain_pipeline, ".", (160, 120)) as window:
        for size in ((160, 120), (301, 203), (1, 1), (90, 140)):
            glfw.set_window_size(window._surface.handle, *size)
            time.sleep(0.1)
            assert window.show(view) and window.show(view)
            window.save("window.png")
            expected = headless(size)
            assert np.array_equal(Image.open("window.png"), expected), size
            assert np.array_equal(on_screen(window), expected), size
        assert expected.any()
    """
    run(display, code)


def test_a_window_follows_the_players_settings(run, display, write):
    write("wirework.toml", 'name = "a"\nscene = "a.scene.toml"')
    write("a.scene.toml", 'format = 1\nkind = "scene"')
    code = """
    from wirework.compiler import load_game
    game = load_game(".")
    with Window(plain_pipeline, ".", (160, 120), quality="medium") as window:
        def frame():
            window.send_input(game)
            game.step()
            assert window.show(view)
            return window.renderer.quality, window.renderer.size
        assert frame() == ("medium", (160, 120))
        game.preferences["quality"], game.preferences["fullscreen"] = "low", True
        assert frame() == ("low", (640, 480))
        del game.preferences["fullscreen"]
        assert frame() == ("low", (160, 120))
    """
    run(display, code)


def test_a_window_asks_for_compute_first_and_opens_on_an_older_device_too(run, display):
    code = """
    hints, asked, hint, create = {}, [], glfw.window_hint, glfw.create_window
    glfw.window_hint = lambda name, value: hints.update({name: value}) or hint(name, value)

    def create_window(*arguments):
        asked.append((hints[glfw.CONTEXT_VERSION_MAJOR], hints[glfw.CONTEXT_VERSION_MINOR]))
        return create(*arguments)

    glfw.create_window = create_window
    import os
    os.environ["MESA_GL_VERSION_OVERRIDE"] = "3.3"
    with Window(plain_pipeline, ".", (64, 64)) as window:
        assert window.show(view) and not window.renderer.device.compute
    assert (asked[0], asked[-1]) == ((4, 3), (3, 3))
    """
    run(display, code)


def test_a_host_with_a_window_of_its_own_keeps_its_context(run, display):
    code = """
    import moderngl
    expected = headless((32, 32))
    glfw.init()
    glfw.make_context_current(glfw.create_window(8, 8, "host", None, None))
    host = moderngl.create_context()
    mine = host.buffer(b"mine")
    assert np.array_equal(headless((32, 32)), expected) and mine.read() == b"mine"
    with Window(plain_pipeline, ".", (32, 32)) as window:
        assert window.show(view) and mine.read() == b"mine"
    assert glfw.get_current_context() and mine.read() == b"mine"
    """
    run(display, code)


def test_closing_or_escape_ends_it_and_another_can_open(run, display):
    code = """
    with Window(plain_pipeline, ".", (64, 64)) as window:
        assert window.show(view)
        glfw.set_window_should_close(window._surface.handle, True)
        assert not window.show(view)
    assert not window.show(view)
    with Window(plain_pipeline, ".", (64, 64), "第二", vsync=False) as window:
        assert window.show(view)
        window._listener._on_key(None, glfw.KEY_ESCAPE, 0, glfw.PRESS, 0)
        assert not window.show(view)
    """
    run(display, code)


def test_a_minimised_window_keeps_its_picture_and_hidpi_draws_every_pixel(run, display):
    code = """
    with Window(plain_pipeline, ".", (64, 48)) as window:
        for pixels in ((128, 96), (0, 0)):
            glfw.get_framebuffer_size = lambda handle: pixels
            assert window.show(view)
            window.save("window.png")
            assert np.array_equal(Image.open("window.png"), headless((128, 96)))
    """
    run(display, code)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="others always have a display")
def test_no_display_is_an_error_that_names_the_way_round(run):
    code = """
    with pytest.raises(WireworkError, match="no display.*--headless"):
        Window(plain_pipeline, ".", (64, 64))
    """
    run("", code)


@pytest.mark.skipif(not shutil.which("xdotool"), reason="xdotool is not installed")
def test_real_keys_and_clicks_become_events_for_the_next_tick(run, display):
    code = """
    from wirework.runtime import Game, Settings
    from wirework.runtime.loop import play_frames
    game = Game(Settings("test", lambda: lambda place: None, None), ".")
    heard = []
    game._post = lambda it: heard.append((it.name.removeprefix("input."), it.payload["position"]))

    def after(keys, count):
        heard.clear()
        subprocess.run(["xdotool", *keys.split()], check=True)
        deadline = time.monotonic() + 20
        while len(heard) < count and time.monotonic() < deadline:
            play_frames(game, window, 1)
        return [event for event, _ in heard]

    with Window(plain_pipeline, ".", (200, 100), vsync=False) as window:
        x, y = glfw.get_window_pos(window._surface.handle)
        clicks = after(f"mousemove {x + 50} {y + 75} click 3", 2)
        assert clicks == ["press.mouse_right", "release.mouse_right"]
        assert heard[0][1] == [0.25, 0.75]
        names = {"space": "space", "7": "7", "Left": "left", "F5": "f5", "comma": "comma"}
        for key, name in (names | {"Return": "enter", "KP_Enter": "enter"}).items():
            assert after(f"key {key}", 2) == [f"press.{name}", f"release.{name}"]
        assert after("keydown shift keydown w sleep 0.8", 2) == ["press.shift", "press.w"]
        assert after("keyup w keyup shift", 2) == ["release.w", "release.shift"]
        assert after("click 5", 2) == ["press.mouse_wheel_down", "release.mouse_wheel_down"]
        assert game.input._door.pointer.state.aspect == 2

        game.input._door.capture(True)
        play_frames(game, window, 3)
        fed, feed = [], game.input.feed
        game.input.feed = lambda signals: (fed.extend(signals), feed(signals))
        assert after("mousemove_relative 300 20 click 1", 2)
        assert heard[0] == ("press.mouse_left", [0.5, 0.5])
        gone = np.sum([rest for kind, *rest in fed if kind == "mouse_motion"], axis=0)
        assert gone.tolist() == [300, -20], fed

        game = Game(Settings("test", lambda: lambda place: None, None, input={"m": "escape"}), ".")
        game._post = lambda it: heard.append((it.name, None))
        assert "action.press.m" in after("key Escape", 4) and window.show(view)
    """
    run(display, code)


def test_a_lost_context_brings_a_new_window_with_the_same_place_and_picture(run, display):
    code = """
    glfw.init()  # Mesa's software renderer tells of resets through EGL, but not through GLX
    glfw.window_hint(glfw.CONTEXT_CREATION_API, glfw.EGL_CONTEXT_API)
    from wirework.runtime import Game, Settings
    game = Game(Settings("empty", lambda: lambda place: None, None), ".")
    with Window(plain_pipeline, ".", (90, 60)) as window:
        lost = window._surface
        strategy = glfw.get_window_attrib(lost.handle, glfw.CONTEXT_ROBUSTNESS)
        assert strategy == glfw.LOSE_CONTEXT_ON_RESET  # which glfw has from the driver
        glfw.set_window_pos(lost.handle, 30, 40)
        assert window.show(view)
        window._devices.set_level("w", 1)
        window.renderer._device.raw.reset_status = iter([0x8254, 0]).__next__
        assert window.show(view) and lost.handle is None
        assert glfw.get_window_pos(window._surface.handle) == (30, 40)
        assert window.show(view) and np.array_equal(on_screen(window), headless((90, 60)))
        window.send_input(game)
        game.step()
        assert game.input["w"].pressed and game.input["w"].released
        assert glfw.set_key_callback(window._surface.handle, None)
    """
    run(display, code)


def test_a_window_that_outgrows_the_device_stretches_its_old_size(run, display):
    code = """
    from wirework.runtime.render import Capabilities
    Capabilities.max_bytes = 2**23
    with Window(plain_pipeline, ".", (60, 45)) as window:
        assert window.show(view)
        glfw.set_window_size(window._surface.handle, 600, 450)
        glfw.set_window_pos(window._surface.handle, 0, 0)
        time.sleep(0.1)
        assert window.show(view) and window.show(view)
        assert window.renderer.size == (60, 45)
        assert np.abs(on_screen(window)[5::10, 5::10] - 1.0 * headless((60, 45))).mean() < 1
    """
    run(display, code)


def test_run_in_a_window_follows_the_players_file_and_matches_a_headless_run(run, display):
    code = """
    import contextlib, io, os, pathlib
    from support.pipelines import part, render_graph
    from wirework.cli import main
    os.environ["WIREWORK_SETTINGS"] = "user"

    def play(*flags):
        with contextlib.redirect_stderr(io.StringIO()) as err:
            code = main(["run", "game", "--frames", "4", "--screenshot", "out.png", *flags])
        return code, err.getvalue(), np.asarray(Image.open("out.png"))

    with contextlib.redirect_stdout(None):
        main(["new", "game"])
    with open("game/wirework.toml", "a") as project:
        project.write('window.size = [64, 36]\\npipeline = "trail.graph.toml"')
    trail = "uniform sampler2D a, b; void main() { pixel = (texture(a, uv) + texture(b, uv)) / 2; }"
    nodes = {
        "canvas": part("render.clear"),
        "lit": part("render.draw", target="<canvas"),
        "before": part("render.last_frame", color="<trail", scale=0.5),
        "trail": part("render.glsl", shader=trail, a="<lit.color", b="<before"),
        "broken": part("render.glsl", shader="void main() { typo; }"),
        "pick": part("render.quality", low="<lit.color", medium="<trail", high="<broken"),
    }
    pathlib.Path("game/trail.graph.toml").write_text(render_graph(nodes, "pick"))
    code, err, low = play()
    assert code == 0 and err.count("warning") == 1
    (settings := pathlib.Path("user/game/settings.toml")).parent.mkdir(parents=True)
    settings.write_text('quality = "medium"')
    code, err, medium = play()
    assert (code, err) == (0, "") and (medium != low).any()
    assert np.array_equal(medium, play("--headless", "--quality", "medium")[2])
    settings.write_text("quality = fast")
    code, err, _ = play()
    assert code == 1 and "settings.toml" in err and settings.read_text() == "quality = fast"
    assert np.array_equal(play("--quality", "low")[2], low)
    """
    run(display, code)

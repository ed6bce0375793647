"""What must stay true of the device's memory and bindings, however a pipeline is used."""

import gc
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from support.drivers import driven, live_objects, needs_egl
from support.model_files import Gltf
from support.pictures import HERE, facing_view, linear
from support.pipelines import part, render_graph
from support.projects import ARENA
from wirework.compiler import load, load_game, plan
from wirework.runtime.render import Renderer, ShaderError
from wirework.runtime.world import Light, View

OUTPOST = Path(__file__).parents[3] / "examples" / "outpost"
NOTHING = View(None, [], {})


def echo(shader, before="before"):
    """A pipeline whose shader reads its own last picture, at half the size."""
    nodes = {
        before: part("render.last_frame", color="<paint", scale=0.5),
        "paint": part("render.glsl", shader=f"uniform sampler2D old;\n{shader}", old=f"<{before}"),
    }
    return render_graph(nodes, "paint")


def holdings(renderer):
    device = renderer._device
    counts = live_objects(renderer, highest=8000)
    return counts | {"images": len(device.pool.images), "kept": len(device._kept)}


@pytest.mark.long
def test_a_thousand_reloads_and_resizes_leak_nothing(write, saved, monkeypatch):
    # A shader's text comes round again only after its program has gone. So each is compiled and
    # linked anew, but the driver has its machine code, which would take 40 seconds in all.
    monkeypatch.setattr("wirework.runtime.render.gl_device.LINGER", linger := 10)
    view = facing_view({saved(Gltf()): [HERE]})

    def reload(step):
        """Each is a new module, a new program, a new last-frame image and a new size."""
        is_broken, blue = step % 5 == 3, step % 2
        body = "typo" if is_broken else f"vec4(texture(old, uv).rg, {blue}, 1)"
        shader = f"const int STEP = {step % 20};\nvoid main() {{ pixel = {body}; }}"
        text = echo(shader, f"old_{step}")
        renderer.pipeline = load(write("echo.graph.toml", text))()
        renderer.resize((1 + step % 7, 1 + step % 5))
        if is_broken:
            with pytest.raises(ShaderError):
                renderer.draw(view)
        else:
            renderer.draw(view)
            assert (renderer.read()[..., 2] == 255 * blue).all()

    def blocks():
        gc.collect()
        return sys.getallocatedblocks()

    with Renderer(None, ".", (8, 8)) as renderer:
        reload(0)
        renderer.draw(view)
        first, noted = holdings(renderer), []
        for step in range(1, 1001):
            reload(step)
            if step in (580, 1000):  # alike in size and faults, and with every cache full
                noted.append((holdings(renderer), blocks()))
        (middle, early), (end, late) = noted
        assert middle == end and first["Program"] < end["Program"] <= first["Program"] + linger
        assert late - early < 2 * 420  # moderngl itself loses one small block with each program
        reload(0)
        for _ in range(linger + 1):
            renderer.draw(view)
        assert holdings(renderer) == first


def test_frames_that_keep_failing_hold_no_more_and_spare_the_last_good_frames_things(monkeypatch):
    monkeypatch.setattr("wirework.runtime.render.gl_device.LINGER", 4)
    white = "void main() { pixel = vec4(1); }"

    def good(frame):
        before = frame.recall()
        frame.remember(frame.fullscreen(white))
        return SimpleNamespace(screen=before)

    def failing(frame, step):
        frame.at(str(step)).remember(frame.fullscreen(f"{white} // {step}"))
        frame.compute("typo") if step % 2 and frame.device.compute else frame.fullscreen("typo")

    with Renderer(good, ".", (2, 2)) as renderer:
        renderer.draw(NOTHING)
        noted = []
        for step in range(30):
            renderer.pipeline = lambda frame, step=step: failing(frame, step)
            with pytest.raises(ShaderError):
                renderer.draw(NOTHING)
            if step in (9, 29):
                noted.append(holdings(renderer))
        assert noted[0] == noted[1]
        renderer.pipeline = good
        renderer.draw(NOTHING)
        assert (renderer.read() == 255).all()


ADAPTING = {
    "paint": part("render.glsl", shader="void main() { pixel = uv.xxxx; }"),
    "eye": part("render.exposure", color="<paint", automatic=True),
}
TRAIL = {
    "paint": ADAPTING["paint"],
    "before": part("render.last_frame", color="<trail"),
    "trail": part("render.mix", color="<paint", other="<before"),
}


@pytest.mark.parametrize(
    "pipeline",
    [
        "wirework:forward.graph.toml",
        "wirework:deferred.graph.toml",
        render_graph(TRAIL, "trail"),
        echo("void main() { pixel = texture(old, uv); }"),
        render_graph(ADAPTING, "eye"),
    ],
    ids=["forward", "deferred", "last frame", "half-size last frame", "automatic exposure"],
)
def test_a_steady_frame_allocates_nothing_and_its_plan_has_the_peak(pipeline, write):
    path = pipeline if pipeline.startswith("wirework:") else write("a.graph.toml", pipeline)
    view = View(None, [(Light("sun"), HERE)], {})
    with Renderer(load(path)(), ".", (32, 18), quality="medium") as renderer:
        device, made = renderer._device, []
        for _ in range(2):
            renderer.draw(view)
        make_image, make_resource = device.pool._make, device.make_resource
        device.pool._make = lambda form: made.append(form) or make_image(form)
        device.make_resource = lambda make: made.append(make) or make_resource(make)
        for _ in range(4):
            renderer.draw(view)
        assert made == []
        found = plan(path, size=(32, 18), quality="medium", device=renderer.device)
        assert found.memory == device.pool.bytes - 32 * 18 * 4  # less the picture


def test_half_size_and_last_frame_targets_render_every_frame_of_any_resize(write):
    text = echo("void main() { pixel = texture(old, uv) + 1.0 / 32.0; }")
    sizes = [(64, 36), (33, 17), (3, 2), (2, 1), (1, 1), (1, 1), (1, 90), (257, 1), (64, 36)]
    with Renderer(load(write("echo.graph.toml", text))(), ".", (8, 8)) as renderer:
        for frames, size in enumerate(sizes, 1):
            renderer.resize(size)
            renderer.draw(NOTHING)
            assert renderer.read().shape[1::-1] == size
            assert np.allclose(linear(renderer.read()), frames / 32, rtol=0.03)


@needs_egl
@pytest.mark.parametrize("pipeline", ["forward", "deferred"])
def test_no_bind_that_reaches_the_driver_repeats_one_of_the_same_frame(pipeline):
    view = load_game(OUTPOST, level=ARENA).view()
    renderer, (driver,) = driven(load(f"wirework:{pipeline}.graph.toml")(), OUTPOST, (32, 18))
    with renderer:
        renderer.quality, renderer.skips_unchanged = "medium", False
        for _ in range(2):  # the first makes the images, which takes binds of its own
            driver.calls.clear()
            renderer.draw(view)
        bound, unit, counts = {}, None, {"glBindTexture": 0, "glBindFramebuffer": 0}
        for name, *arguments in driver.calls:
            if name == "glActiveTexture":
                unit = arguments[0]
                continue
            place = arguments[0], unit if name == "glBindTexture" else None
            assert bound.get(place) != arguments[1], (name, arguments)
            bound[place] = arguments[1]
            counts[name] += 1
        costs = renderer.costs.values()
        uploads = len(view.poses)  # a model's poses are written to a texture, outside any pass
        assert counts["glBindTexture"] - uploads == sum(each.texture_binds for each in costs) > 5
        assert counts["glBindFramebuffer"] == sum(each.target_binds for each in costs) > 5

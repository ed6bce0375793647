import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from support.drivers import live_objects
from support.model_files import Gltf
from support.pictures import HERE, facing_view, plain_pipeline, pose
from wirework.runtime import WireworkError
from wirework.runtime.assets import AssetError
from wirework.runtime.render import Renderer, gl_device
from wirework.runtime.world import View


@pytest.fixture
def view(saved):
    return facing_view({saved(Gltf(color=(1, 0, 0, 1))): [pose((0, 1, 0), scale=(9, 1, 1))]})


def test_importing_loads_no_graphics_library():
    code = """
import sys, wirework.runtime.assets, wirework.runtime.render, wirework.runtime.window
from wirework.nodes.library.render import drawing, shadows, tone
print({"moderngl", "glfw", "PIL"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_size_draws_with_the_top_row_first(view):
    with Renderer(plain_pipeline, ".", (8, 8)) as renderer:
        for width, height in ((1, 1), (1001, 563), (1, 300), (7, 2)):
            renderer.resize((width, height))
            renderer.draw(view)
            shown = renderer.read()
            assert (shown.shape, shown.dtype) == ((height, width, 4), np.uint8)
            assert (shown[: height // 2, :, 0] == 255).all()
            assert (shown[(height + 1) // 2 :, :, 0] == 0).all()


@pytest.mark.parametrize("size", [(0, 5), (5, -1), (10**6, 5)])
def test_an_impossible_size_is_refused_and_the_renderer_goes_on(view, size):
    with pytest.raises(WireworkError, match="pixels a side"):
        Renderer(plain_pipeline, ".", size)
    with Renderer(plain_pipeline, ".", (4, 4)) as renderer:
        with pytest.raises(WireworkError, match="pixels a side"):
            renderer.resize(size)
        renderer.draw(view)
        assert renderer.read()[0, 0, 0] == 255


def test_two_renderers_take_turns_and_one_outlives_the_other(view):
    with Renderer(plain_pipeline, ".", (8, 8)) as first:
        with Renderer(plain_pipeline, ".", (4, 4)) as second:
            first.draw(view)
            second.draw(View(None, [], {}))
            expected = first.read()
            assert expected[..., 0].any()
            assert not second.read()[..., 0].any()
        first.draw(view)
        assert (first.read() == expected).all()
    with pytest.raises(ValueError, match="closed"):
        first.draw(view)


def test_resizes_reloads_and_new_models_leak_nothing(view, saved, monkeypatch):
    for module in ("gl_device", "shelf"):
        monkeypatch.setattr(f"wirework.runtime.render.{module}.LINGER", 2)
    with Renderer(plain_pipeline, ".", (8, 8)) as renderer:
        renderer.draw(view)
        before = live_objects(renderer)
        for step in range(20):
            file = Gltf()
            file.pbr["baseColorTexture"] = file.texture([[step]])
            renderer.pipeline = lambda frame, name=str(step): plain_pipeline(frame.at(name))
            renderer.resize((9 + step, 8))
            renderer.draw(facing_view({saved(file): [HERE]}))
        assert live_objects(renderer) != before
        for _ in range(3):
            renderer.draw(view)
        assert live_objects(renderer) == before


def test_models_are_found_in_the_folder_and_a_missing_one_is_named(tmp_path):
    Gltf().save(tmp_path / "here.gltf")
    with Renderer(plain_pipeline, tmp_path, (4, 4)) as renderer:
        renderer.draw(facing_view({"here.gltf": [HERE]}))
        with pytest.raises(AssetError, match=r"gone\.glb: the file does not exist"):
            renderer.draw(facing_view({"gone.glb": [HERE]}))
        assert (renderer.read() == 255).all()


def test_the_number_of_instances_may_change_from_frame_to_frame(picture, saved):
    square = saved(Gltf())
    cells = [(x / 50 - 0.99, y / 50 - 0.99, 0) for x in range(100) for y in range(100)]
    poses = [pose(cell, scale=(0.01, 0.01, 1)) for cell in cells]
    for count in (3, 10_000, 50):
        assert (picture(facing_view({square: poses[:count]}))[..., 0] > 128).sum() == count


def test_save_writes_the_picture_or_says_why_not(view, tmp_path):
    with Renderer(plain_pipeline, ".", (6, 4)) as renderer:
        renderer.draw(view)
        renderer.save(tmp_path / "a.png")
        assert (np.asarray(Image.open(tmp_path / "a.png")) == renderer.read()[..., :3]).all()
        with pytest.raises(WireworkError, match="can't be written"):
            renderer.save(tmp_path / "a.png" / "b.png")


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="only Linux uses EGL")
def test_a_machine_with_no_opengl_is_told_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("GLCONTEXT_LINUX_LIBEGL", str(tmp_path / "none.so"))
    with pytest.raises(WireworkError, match="install libegl1"):
        gl_device.GlDevice()

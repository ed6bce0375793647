"""Pictures from files."""

import os

import numpy as np
import pytest
from PIL import Image

from support.image_files import write_exr, write_png16
from support.passes import drawn
from support.pictures import linear
from wirework.nodes.library.render.authored import glsl
from wirework.nodes.library.render.image import image
from wirework.runtime.assets import AssetError

PIXELS = np.random.default_rng(1).integers(0, 256, (3, 5, 4), np.uint8)


def read(path, **ports):
    return drawn(lambda frame: image(frame, str(path), **ports))[::-1]


def test_it_is_upright_and_only_srgb_colour_is_decoded(tmp_path):
    Image.fromarray(PIXELS).save(path := tmp_path / "é.png")
    assert read(path)[..., :3] == pytest.approx(linear(PIXELS), abs=1e-3)
    assert read(path)[..., 3] == pytest.approx(PIXELS[..., 3] / 255, abs=1e-3)
    assert read(path, encoding="linear") == pytest.approx(PIXELS / 255, abs=1e-3)


def test_a_photograph_is_turned_as_its_camera_marked_it(tmp_path):
    marks = Image.Exif()
    marks[0x0112] = 6  # the top row is the right-hand side
    stored = Image.fromarray(np.repeat(np.uint8([255, 0]), 8 * 32).reshape(16, 32))
    stored.save(path := tmp_path / "photo.jpg", exif=marks)
    assert read(path)[:, :, 0] == pytest.approx(np.tile(np.repeat([0, 1], 8), (32, 1)), abs=0.02)


def test_from_afar_fine_stripes_keep_their_light(tmp_path):
    stripes = np.uint8(255 * (np.indices((16, 64))[1] % 8 == 0))
    Image.fromarray(stripes).save(path := tmp_path / "stripes.png")
    small = drawn(lambda frame: glsl(frame, color=image(frame, str(path)), scale=1 / 8))
    assert small[..., 0] == pytest.approx(1 / 8, abs=2e-3)


def test_a_saved_file_is_read_again_and_a_damaged_one_is_named(tmp_path, caplog):
    path = tmp_path / "paint.png"
    for second, color in enumerate([(255, 0, 0), (0, 255, 0)]):
        Image.new("RGB", (1, 1), color).save(path)
        os.utime(path, (second, second))
        assert (255 * read(path)[0, 0, :3]).tolist() == list(color)
    path.write_bytes(path.read_bytes()[:30])
    assert (255 * read(path)[0, 0, :3]).tolist() == [0, 255, 0]
    assert "paint.png: the image is damaged" in caplog.text
    with pytest.raises(AssetError, match=r"new\.png: the image is damaged"):
        read(path.rename(tmp_path / "new.png"))


def test_deep_data_keeps_every_step_and_light_is_not_clipped(tmp_path):
    steps = np.arange(60_000, 60_008, dtype=np.uint16).reshape(2, 4, 1)
    heights = read(write_png16(tmp_path / "heights.png", steps), encoding="linear")
    assert (np.rint(heights[..., :1] * 65535) == steps).all()
    colors = read(tmp_path / "heights.png")[..., :3]
    assert colors == pytest.approx(linear(steps.repeat(3, axis=2) / 257), abs=1e-3)
    light = write_exr(tmp_path / "light.exr", {"Y": np.float32([[0.5, 40, 1e9]])})
    assert read(light)[0, :, 0].tolist() == [0.5, 40, 65504]

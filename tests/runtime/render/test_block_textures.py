"""Compressed textures, by what the GPU samples and by what its driver says it holds."""

import ctypes
import dataclasses

import numpy as np
import pytest

from support.compressed import dds_of, picture, psnr
from support.drivers import FUNCTION
from support.passes import drawn
from support.pictures import HERE, facing_view
from wirework.nodes.baking.textures.rendering import square
from wirework.runtime.assets import Material, Model, Part, TextureMap
from wirework.runtime.assets.dds import read_dds
from wirework.runtime.assets.pixels import to_srgb
from wirework.runtime.render.textures import TextureSource, shared_texture
from wirework.runtime.world.view import Scenery

PICTURE, EVERY = picture(), ("bc1", "bc3", "bc4", "bc5", "bc7")
UNMIPPED = 0x2601, 0x2601
SHADER = """
uniform sampler2D image;
uniform float level;
void main() { pixel = textureLod(image, uv, level); }
"""


def sampled(file, is_color=False, formats=EVERY, level=0, halvings=0, piece=100):
    """What a shader reads; and the bytes that were counted, sent, and compressed in the driver."""
    has_levels = len(read_dds(file).levels) > 1
    image = TextureMap(file) if has_levels else TextureMap(file, filter=UNMIPPED)
    source, counts = TextureSource(image, is_color, formats=formats), []
    size = tuple(side >> (level + halvings) for side in source.size)

    def make(frame):
        device = frame._device
        texture = shared_texture(device, source)
        texture.halvings = halvings
        sent = sum(texture.upload(piece))
        counts.extend([texture.bytes, sent, held(device, texture, len(source.blocks.levels))])
        target = frame.target(size)
        frame.fill(target, SHADER, {"image": texture, "level": float(level)})
        texture.release()
        assert not device.raw.errors()
        return frame.color(target)

    return drawn(make), counts


def held(device, texture, levels):
    address = device.gl.mglo._context.load_opengl_function("glGetTexLevelParameteriv")
    ask = FUNCTION(None, *[ctypes.c_int] * 3, ctypes.c_void_p)(address)
    texture._image.gl.use(device.gl.default_texture_unit)
    total, answer = 0, (ctypes.c_int * 1)()
    for level in range(levels):
        ask(0x0DE1, level, 0x86A1, answer)  # whether it is compressed
        if answer[0]:
            ask(0x0DE1, level, 0x86A0, answer)
            total += answer[0]
    return total


@pytest.mark.parametrize(
    ("format", "kept", "block", "least"),
    [
        ("bc1", 3, 8, 35),
        ("bc3", 4, 16, 35),
        ("bc4", 1, 8, 48),
        ("bc5", 2, 16, 48),
        ("bc7", 4, 16, 40),
    ],
)
def test_each_format_comes_back_and_stays_compressed(format, kept, block, least):
    seen, counts = sampled(dds_of([PICTURE], format))
    assert psnr(255 * seen[..., :kept], PICTURE[..., :kept]) > least
    assert counts == [8 * 6 * block] * 3


@pytest.mark.parametrize("format", ["bc1", "bc7"])
def test_a_colour_is_the_same_on_a_device_that_lacks_the_format(format):
    file = dds_of([PICTURE], format, is_color=True)
    (native, _), (decoded, counts) = (sampled(file, True, each) for each in (EVERY, ()))
    assert psnr(255 * to_srgb(native[..., :3]), PICTURE[..., :3]) > 35
    assert decoded == pytest.approx(native, abs=0.01)
    assert counts == [4 * 30 * 22, 4 * 30 * 22, 0]


def test_the_files_own_levels_are_read_and_a_budget_drops_the_largest():
    file = dds_of([np.full((32 >> n, 32 >> n, 4), 51 * n, np.uint8) for n in range(4)], "bc4")
    seen, counts = sampled(file, level=2)
    assert seen[..., :3] == pytest.approx(0.4, abs=0.005)  # and grey
    assert counts == [8 * (64 + 16 + 4 + 1)] * 3
    seen, counts = sampled(file, halvings=1)
    assert seen[..., :3] == pytest.approx(0.2, abs=0.005)
    assert counts == [8 * (16 + 4 + 1)] * 3


def test_a_file_with_one_level_is_given_mips():
    stripes = np.tile(np.uint8([[0] * 4, [255] * 4]), (8, 4, 1))
    source = TextureSource(TextureMap(dds_of([stripes], "bc4")), False, formats=EVERY)

    def make(frame):
        texture = shared_texture(frame._device, source)
        list(texture.upload(1000))
        frame.fill(target := frame.target((8, 8)), SHADER, {"image": texture, "level": 3.0})
        texture.release()
        return frame.color(target)

    assert drawn(make)[..., :3] == pytest.approx(0.5, abs=0.01)


def test_a_bc5_normal_map_gets_its_third_axis_back():
    normal = np.array([0.6, -0.48, 0.64])
    texel = np.rint(127.5 * (np.append(normal, 1) + 1)).astype(np.uint8)
    image = TextureMap(dds_of([np.tile(texel, (4, 4, 1))], "bc5"), filter=UNMIPPED)
    model = Model(
        (Part(square(2, is_floor=False).parts[0].mesh, Material(maps={"normal": image})),)
    )
    scenery = Scenery(None, (), {"bc5": model})

    def make(frame):
        shader = "void main() { pixel = vec4(surface().normal, 1.0); }"
        frame.draw_models(target := frame.target(depth=True), shader)
        return frame.color(target)

    view = dataclasses.replace(facing_view({"bc5": [HERE]}), scenery=scenery)
    assert drawn(make, view=view)[4, 4, :3] == pytest.approx(normal, abs=0.01)
    assert (image.pixels[0, 0] == texel).all()

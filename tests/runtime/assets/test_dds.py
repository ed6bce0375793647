"""DDS files, against Microsoft's layout and Pillow, and the setting that makes them."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from support.compressed import dds_of, picture, psnr
from support.model_files import Gltf, png
from support.packs import packed, project
from wirework.runtime.assets import AssetError, block_encoding, load_image, load_model
from wirework.runtime.assets.dds import read_dds
from wirework.runtime.assets.images import load_texture
from wirework.runtime.packs import open_pack

PICTURE = picture()
GOOD = dds_of([PICTURE, PICTURE[::2, ::2]], "bc7", is_color=True).tobytes()


def patched(at, value):
    return GOOD[:at] + struct.pack("<I", value) + GOOD[at + 4 :]


def test_the_header_is_as_the_specification_has_it():
    words = struct.unpack_from("<37I", GOOD)
    assert GOOD[:4] == b"DDS " and GOOD[84:88] == b"DX10"
    assert words[1:8] == (124, 0xA1007, 22, 30, 8 * 6 * 16, 0, 2)
    assert (words[19], words[20], words[27]) == (32, 0x4, 0x401008)
    assert words[32:] == (99, 3, 0, 1, 1)  # BC7_UNORM_SRGB, TEXTURE2D, one, straight alpha
    assert len(GOOD) == 148 + (8 * 6 + 4 * 3) * 16


@pytest.mark.parametrize(
    ("format", "kept"), [("bc1", 3), ("bc3", 4), ("bc4", 1), ("bc5", 2), ("bc7", 4), ("rgba8", 4)]
)
def test_pillow_reads_what_is_written(format, kept):
    image = Image.open(io.BytesIO(dds_of([PICTURE], format).tobytes()))
    assert psnr(np.asarray(image.convert("RGBA"))[..., :kept], PICTURE[..., :kept]) > 33


@pytest.mark.parametrize("format", ["bc1", "bc3", "bc4", "bc5", "bc7"])
def test_each_strip_and_level_lies_where_it_should(format, monkeypatch):
    monkeypatch.setattr(block_encoding, "_STRIP_TEXELS", 256)
    levels = [PICTURE, PICTURE[::2, ::2], PICTURE[:5, :7]]
    blocks = read_dds(file := dds_of(levels, format))
    assert len(file) == 148 + sum(map(len, blocks.levels))
    for number, level in enumerate(levels):
        assert psnr(blocks.decoded(number)[..., 0], level[..., 0]) > 26


@pytest.mark.parametrize("format", ["DXT1", "DXT3", "DXT5", "BC3"])
def test_what_pillow_writes_is_read(tmp_path, format):
    Image.fromarray(PICTURE).save(path := tmp_path / "a.dds", pixel_format=format)
    with Image.open(path) as image:
        assert (load_image(path) == np.asarray(image)).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GOOD[:130], "cut short, inside its DDS header"),
        (GOOD[:-1], "cut short: it has 1107 of its 1108 bytes"),
        (patched(4, 7), "header makes no sense"),
        (patched(12, 0), "header makes no sense"),
        (patched(16, 2**31), "larger than the limit of 8192 pixels"),
        (patched(28, 2**32 - 1), "can't have 4294967295 mip levels"),
        (patched(112, 0xFE00), "a cube, a volume or an array"),
        (patched(140, 6), "a cube, a volume or an array"),
        (patched(128, 95), r"doesn't read \(DXGI format 95\)"),
        (patched(144, 2), "premultiplied alpha"),
    ],
    ids=range(10),
)
def test_a_damaged_or_huge_file_is_refused(tmp_path, content, cause):
    (path := tmp_path / "a.dds").write_bytes(content)
    with pytest.raises(AssetError, match=f"a.dds: the image .*{cause}"):
        load_texture(path)


def test_a_setting_compresses_an_image_at_its_first_load_alone(tmp_path, write, monkeypatch):
    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path / "cache"))
    (path := tmp_path / "a.png").write_bytes(png(PICTURE))
    write("a.png.import.toml", 'compress = "small"')
    blocks = read_dds(load_texture(path))
    assert (blocks.format, len(blocks.levels)) == ("bc3", 5)
    monkeypatch.setattr(block_encoding, "compressed", None)
    assert psnr(load_image(path), PICTURE) > 33
    write("a.png.import.toml", 'compress = "auto"\ncolor_space = "linear"')
    with pytest.raises(AssetError, match="linear floats, which can't be compressed"):
        load_image(path)


def test_a_pack_holds_a_models_textures_and_an_image_compressed(tmp_path):
    file = Gltf()
    file.pbr["baseColorTexture"] = file.texture(PICTURE)
    thing = {"type": "scene.object", "model": "assets/a.gltf", "children": ["paint"]}
    nodes = {"it": thing, "paint": {"type": "scene.material", "texture": "assets/b.dds"}}
    settings = 'compress = "small"\n'
    root = project(
        tmp_path / "game",
        nodes,
        files={"assets/b.dds": GOOD, "assets/a.gltf.import.toml": settings},
    )
    file.save(root / "assets/a.gltf")
    folder = open_pack(packed(root)).folder
    assert load_texture(folder / "assets/b.dds").tobytes() == GOOD
    image = load_model(folder / "assets/a.gltf").parts[0].material.maps["base_color"]
    assert read_dds(image.stored).format == "bc1"  # the material is opaque
    assert psnr(image.pixels[..., :3], PICTURE[..., :3]) > 33

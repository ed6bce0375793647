"""Heights as terrain tools and surveys export them."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from wirework.nodes.library import heights
from wirework.runtime.assets import AssetError
from wirework.runtime.terrain import Grid, strokes
from wirework.runtime.terrain.images import relief_of

GRID = Grid(8, 8, 9, 9)
LEVELS = np.random.default_rng(1).integers(0, 900, (9, 9)).cumsum(axis=1).astype(np.uint16) * 8


def saved(values, kind, **options):
    Image.fromarray(values).save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def big_endian_floats(values):
    """A deflated TIFF, in the byte order that Pillow doesn't write."""
    strip, (rows, columns) = zlib.compress(values.astype(">f4").tobytes()), values.shape
    tags = {256: columns, 257: rows, 258: 32, 259: 8, 262: 1, 273: 110, 279: len(strip), 339: 3}
    entries = b"".join(struct.pack(">HHIH2x", tag, 3, 1, value) for tag, value in tags.items())
    return struct.pack(">2sHIH", b"MM", 42, 8, len(tags)) + entries + bytes(4) + strip


def read(folder, name, content, grid=GRID, **ports):
    (folder / name).write_bytes(content)
    return heights.image(name, **ports).on(grid, folder)


SHARES = (LEVELS / 65535).astype(np.float32)
BLACK_IS_ZERO = bytes.fromhex("0601 0300 01000000 01")  # TIFF's tag 262
EXPORTS = {
    "a.png": saved(LEVELS, "PNG"),
    "a.tif": saved(LEVELS, "TIFF", compression="tiff_lzw"),
    "big_endian.TIFF": saved(LEVELS.astype(">u2"), "TIFF"),
    "zero_is_white.tif": saved(~LEVELS, "TIFF").replace(BLACK_IS_ZERO, BLACK_IS_ZERO[:-1] + b"\0"),
    "floats.tif": saved(SHARES, "TIFF"),
    "big_floats.tif": big_endian_floats(SHARES),
    "a.r16": LEVELS.astype("<u2").tobytes(),
    "mac.raw": LEVELS.astype(">u2").tobytes(),
    "a.r32": SHARES.astype("<f4").tobytes(),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_keeps_all_sixteen_bits(tmp_path, name):
    found = read(tmp_path, name, EXPORTS[name], height=65535, base=7)
    assert found == pytest.approx(LEVELS + 7.0, abs=0.02)


@pytest.mark.parametrize("form", ["rgb", "rgba", "palette", "alpha alone"])
def test_eight_bits_are_the_same_in_any_form(tmp_path, form):
    grey = (LEVELS >> 8).astype(np.uint8)
    channels = {"rgba": [grey] * 3 + [grey.T], "alpha alone": [0 * grey] * 3 + [grey]}
    image = Image.fromarray(np.dstack(channels.get(form, [grey] * 3)))
    (image.quantize(256) if form == "palette" else image).save(content := io.BytesIO(), "PNG")
    wanted = read(tmp_path, "grey.png", saved(grey, "PNG"))
    assert (read(tmp_path, "a.png", content.getvalue()) == wanted).all()


METRES = np.array([[100, 100, 5000], [100, -32768, 100], [-20, 100, 100]], np.int16)
SURVEYS = {
    "a.hgt": METRES.astype(">i2").tobytes(),
    "a.tif": saved(np.where(METRES < -99, 7, METRES).astype("f4"), "TIFF", tiffinfo={42113: "7"}),
    "a.asc": b"\xef\xbb\xbfNCOLS 3\r\nnrows\t3\r\ncellsize 30\r\nNODATA_value -1\r\n"
    b" 100 100 5e3\r\n100 -1.0 100\r\n-20 100 100\r\n\r\n",
}


@pytest.mark.parametrize("name", SURVEYS)
def test_an_elevation_model_is_in_metres_and_its_gaps_are_filled(tmp_path, name):
    grid, expected = Grid(2, 2, 3, 3), np.where(METRES < -99, 100, METRES)
    assert read(tmp_path, name, SURVEYS[name], grid, values="metres").tolist() == expected.tolist()
    fitted = read(tmp_path, name, SURVEYS[name], grid, values="stretched", height=10)
    assert fitted == pytest.approx((expected + 20) / 502)
    with pytest.raises(AssetError, match=r"from -20 to 5000.*metres"):
        read(tmp_path, name, SURVEYS[name], grid)


@pytest.mark.parametrize("widened", [False, True])
def test_eight_bits_make_no_terraces_and_keep_cliffs(tmp_path, widened):
    true = np.linspace(10, 18, 129) + 100 * (np.arange(129) > 100)
    levels = np.rint(true).astype(np.uint8)[None].repeat(3, axis=0)
    content = saved(levels.astype(np.uint16) * 257 if widened else levels, "PNG")
    row = read(tmp_path, "a.png", content, Grid(128, 2, 129, 3), height=255)[1]
    assert np.abs(row - levels[1]).max() < 0.5
    assert np.diff(row)[8:60] == pytest.approx(1 / 16, rel=0.25)


@pytest.mark.parametrize("shape", [(2, 2), (7, 30), (100, 41)])
def test_any_size_spans_the_ground_from_corner_to_corner(tmp_path, shape):
    plane = np.add.outer(np.linspace(0, 0.25, shape[0]), np.linspace(0, 0.5, shape[1]))
    found = read(tmp_path, "a.tif", saved(plane.astype("f4"), "TIFF"), height=16)
    assert found == pytest.approx((GRID.z + 4) / 2 + GRID.x + 4, abs=0.1)
    assert (found[0, 0], found[-1, -1]) == pytest.approx((0, 12), abs=0.01)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.r16", bytes(100), "no square of 16-bit"),
        ("a.png", EXPORTS["a.png"][:90], "damaged"),
        ("a.tif", EXPORTS["a.tif"][:40], "damaged TIFF"),
        ("a.png", saved(LEVELS[:1], "PNG"), "9 by 1 pixels"),
        ("a.asc", b"ncols 2 nrows 2 1 2 3", "3 heights, but its header says 2 by 2"),
        ("a.asc", b"ncols 2 nrows 2 1,5 2 3 4", "no number.*1,5"),
        ("a.asc", b"ncols 90000 nrows 90000", "from 2 to 8193"),
        ("a.r32", np.full(4, np.nan, "f4").tobytes(), "missing"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, name, content, cause):
    with pytest.raises(AssetError, match=f"{name}: .*{cause}"):
        read(tmp_path, name, content)


def test_strokes_come_back_as_they_were_saved(tmp_path):
    offsets = np.where(LEVELS % 16, 0, SHARES * 200 - 100)
    Image.fromarray(strokes.sculpt_levels(offsets)).save(tmp_path / "s.png")
    Image.fromarray(strokes.paint_levels(SHARES)).save(tmp_path / "p.png")
    again = strokes.sculpted(GRID, relief_of(tmp_path / "s.png"))
    assert again == pytest.approx(offsets, abs=0.002) and not again[offsets == 0].any()
    assert strokes.painted(GRID, relief_of(tmp_path / "p.png")) == pytest.approx(SHARES, abs=0.002)

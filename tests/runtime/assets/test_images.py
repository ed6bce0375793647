import numpy as np
import OpenEXR
import pytest
from PIL import Image

from support.image_files import write_exr, write_png16
from wirework.runtime.assets import AssetError, load_image
from wirework.runtime.assets.hdr import load_hdr
from wirework.runtime.assets.images import preview
from wirework.runtime.assets.settings import settings_path
from wirework.runtime.physics.rigid.fitting import load_heights

DEEP = np.random.default_rng(1).integers(0, 1 << 16, (5, 7, 4), np.uint16)
LIGHT = (DEEP / 100).astype(np.float32)
R, G, B, A = LIGHT.transpose(2, 0, 1)
ONE = np.ones_like(R)


@pytest.mark.parametrize("taken", [[0, 0, 0], [0, 0, 0, 1], [0, 1, 2], [0, 1, 2, 3]])
def test_a_png_keeps_all_sixteen_bits_of_grey_colour_and_alpha(tmp_path, taken):
    pixels = load_image(write_png16(tmp_path / "a.png", DEEP[..., : max(taken) + 1]))
    assert pixels.dtype == np.uint16 and (pixels[..., : len(taken)] == DEEP[..., taken]).all()
    assert len(taken) == 4 or (pixels[..., 3] == 0xFFFF).all()


@pytest.mark.parametrize("channels", [1, 3])
def test_a_deep_pngs_transparent_colour_is_clear(tmp_path, channels):
    path = write_png16(tmp_path / "a.png", DEEP[..., :channels], clear=DEEP[2, 3, :channels])
    assert np.argwhere(load_image(path)[..., 3] == 0).tolist() == [[2, 3]]


@pytest.mark.parametrize(
    "settings", [{}, {"rle": True}, {"orientation": 1}, {"rle": True, "orientation": 1}]
)
def test_a_tga_is_upright_however_it_is_stored(tmp_path, settings):
    Image.fromarray(colors := (DEEP >> 8).astype(np.uint8)).save(tmp_path / "a.TGA", **settings)
    assert (load_image(tmp_path / "a.TGA") == colors).all()


@pytest.mark.parametrize(
    ("planes", "expected"),
    [
        ({"R": R, "G": G, "B": B, "A": A, "Z": ONE}, [R, G, B, A]),
        ({"R": R, "G": G, "B": B, "diffuse.R": A, "diffuse.G": A, "diffuse.B": A}, [R, G, B, ONE]),
        ({"Y": G}, [G, G, G, ONE]),
        ({"Y": G, "A": A}, [G, G, G, A]),
        ({"height": B}, [B, B, B, ONE]),
        ({"albedo.r": R, "albedo.g": G, "albedo.b": B}, [R, G, B, ONE]),
        (
            {f"ViewLayer.Combined.{c}": G for c in "RGB"} | {f"ViewLayer.AO.{c}": A for c in "RGB"},
            [G, G, G, ONE],
        ),
    ],
)
def test_an_exr_gives_its_colour_among_its_channels(tmp_path, planes, expected):
    assert (load_image(write_exr(tmp_path / "夜 空.exr", planes)) == np.dstack(expected)).all()


def test_half_floats_stay_half_and_become_finite(tmp_path):
    row = np.array([[np.nan, np.inf, 2.5]], np.float16)
    path = write_exr(tmp_path / "a.exr", {"Y": row}, compression=OpenEXR.PIZ_COMPRESSION)
    pixels = load_image(path)
    assert pixels.dtype == np.float16 and pixels[0, :, 0].tolist() == [0, 65504, 2.5]


@pytest.mark.parametrize(("left", "top"), [(2, 1), (-3, -2), (-20, 0), (20, 3)])
def test_a_cropped_or_overscanned_exr_fills_its_display_window(tmp_path, left, top):
    def window(*corners):
        return tuple(np.array(each, np.int32) for each in corners)

    data, display = window((left, top), (left + 6, top + 4)), window((0, 0), (7, 7))
    path = write_exr(tmp_path / "a.exr", {"Y": R}, dataWindow=data, displayWindow=display)
    expected = [
        [R[y - top, x - left] if 0 <= y - top < 5 and 0 <= x - left < 7 else 0 for x in range(8)]
        for y in range(8)
    ]
    assert (load_image(path)[..., 0] == expected).all()


def test_an_exr_that_cannot_be_used_says_why(tmp_path):
    path = tmp_path / "a.exr"
    with pytest.raises(AssetError, match=r"a\.exr: .* could be any of AO, Mist"):
        load_image(write_exr(path, {f"{layer}.{c}": R for layer in ("AO", "Mist") for c in "RGB"}))
    with pytest.raises(AssetError, match="9000x1, past the limit of 8192"):
        load_image(write_exr(path, {"Y": np.ones((1, 9000), np.float16)}))


@pytest.mark.parametrize("name", ["a.exr", "a.png"])
def test_a_file_that_is_cut_anywhere_is_refused(tmp_path, name):
    path = tmp_path / name
    write_exr(path, {"R": R, "G": G, "B": B}) if name == "a.exr" else write_png16(path, DEEP)
    whole = path.read_bytes()
    for length in range(0, len(whole) - 30, 13):
        path.write_bytes(whole[:length])
        with pytest.raises(AssetError, match="damaged"):
            load_image(path)


def test_a_panorama_is_linear_light_from_any_format(tmp_path):
    assert (
        load_hdr(write_exr(tmp_path / "a.exr", {"Y": R - 50})) == (R - 50).clip(0)[..., None]
    ).all()
    Image.new("RGB", (2, 1), (188, 0, 255)).save(tmp_path / "a.png")
    assert load_hdr(tmp_path / "a.png")[0, 0] == pytest.approx([0.5, 0, 1], abs=0.005)


def test_a_preview_is_small_and_shows_bright_light_unclipped(tmp_path):
    assert (preview(write_png16(tmp_path / "a.png", DEEP), 9) == np.rint(DEEP / 257)).all()
    ramp = np.linspace(1, 500, 400, dtype=np.float32)[None].repeat(200, axis=0)
    shown = preview(write_exr(tmp_path / "a.exr", {"Y": ramp}), 20)
    assert shown.shape == (10, 20, 4) and (np.diff(shown[5, :, 0].astype(int)) > 0).all()


def test_import_settings_say_how_an_images_colours_are_stored(tmp_path):
    Image.new("RGBA", (1, 1), (188, 188, 188, 51)).save(png := tmp_path / "a.png")
    exr = write_exr(tmp_path / "a.exr", dict.fromkeys("YA", np.float32([[188 / 255]])))
    for space, lights in {"auto": (0.5, 0.737), "srgb": (0.5, 0.5), "linear": (0.737,) * 2}.items():
        for path in (png, exr):
            settings_path(path).write_text(f'color_space = "{space}"')
        assert [load_hdr(each)[0, 0, 0] for each in (png, exr)] == pytest.approx(lights, abs=0.005)
        assert load_image(exr)[0, 0, 3] == np.float32(188 / 255)


def test_heights_keep_their_steps_when_saved_in_colour_or_as_floats(tmp_path):
    png = write_png16(tmp_path / "a.png", DEEP[..., [0, 0, 0]])
    assert (np.rint(load_heights(png) * 65535) == DEEP[..., 0]).all()
    assert (load_heights(write_exr(tmp_path / "a.exr", {"Y": R})) == R).all()

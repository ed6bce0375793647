import numpy as np
import pytest
from PIL import Image, ImageChops, ImageColor

from wirework.nodes import Color, GradientStop
from wirework.nodes.library import color


def near(expected):
    return pytest.approx(expected, abs=1e-4)


def test_make_and_split_are_inverses():
    assert color.split(color.make(1, 2, 3, 0.5))._asdict() == {"r": 1, "g": 2, "b": 3, "a": 0.5}


@pytest.mark.parametrize("hue", [0, 45, 120, 200, 330])
def test_hsv_agrees_with_pillow_and_comes_back(hue):
    made = color.from_hsv(hue - 360, 0.6, 0.8, 0.5)
    expected = np.array(ImageColor.getrgb(f"hsv({hue},60%,80%)")) / 255
    assert list(made)[:3] == pytest.approx(expected, abs=1 / 255)
    assert color.to_hsv(made) == near((hue, 0.6, 0.8, 0.5))


def test_adjusting_keeps_alpha_and_brightness_above_one():
    red = Color(4, 0, 0, 0.5)
    assert list(color.adjust(red, hue=120, saturation=0.5, value=2)) == near([4, 8, 4, 0.5])
    assert color.brighten(red, 2) == Color(8, 0, 0, 0.5)
    assert color.invert(Color(1, 0.25, 0, 0.5)) == Color(0, 0.75, 1, 0.5)


def test_srgb_has_its_published_values():
    assert list(color.from_srgb(0.5, 0.04045, 1, 0.5)) == near([0.21404, 0.00313, 1, 0.5])
    assert color.to_srgb(Color(0.18, 0, 1, 0.5)) == near((0.46136, 0, 1, 0.5))
    primaries = [color.luminance(Color(*row, 1)) for row in np.eye(3)]
    assert primaries == near([0.21264, 0.71517, 0.07219])


@pytest.mark.parametrize("code", ["#f80", "#f804", "#1A2b3C", "#1a2b3c80"])
def test_hex_codes_agree_with_pillow(code):
    expected = np.array(ImageColor.getcolor(code, "RGBA")) / 255
    assert color.to_srgb(color.from_hex(code)) == near(expected)


@pytest.mark.parametrize("code", ["", "#12345", "orange"])
def test_a_bad_hex_code_is_named(code):
    with pytest.raises(ValueError, match="not a colour code"):
        color.from_hex(code)


@pytest.mark.parametrize(
    ("mode", "reference"),
    [
        ("normal", lambda _, layer: layer),
        ("add", ImageChops.add),
        ("multiply", ImageChops.multiply),
        ("screen", ImageChops.screen),
        ("darken", ImageChops.darker),
        ("lighten", ImageChops.lighter),
        ("difference", ImageChops.difference),
    ],
)
def test_blend_modes_agree_with_pillow(mode, reference):
    base, layer = np.array([200, 40, 90]), np.array([30, 180, 90])
    images = [Image.new("RGB", (1, 1), tuple(each)) for each in (base, layer)]
    expected = 0.75 * base + 0.25 * np.array(reference(*images).getpixel((0, 0)))
    blended = color.blend(Color(*base / 255, 0.75), Color(*layer / 255, 0.5), mode, 0.5)
    assert list(blended) == pytest.approx([*expected / 255, 0.75], abs=1 / 255)


def test_a_gradient_interpolates_stops_in_any_order():
    stops = [GradientStop(1, Color(0.5)), GradientStop(0, Color(0)), GradientStop(0.25, Color(1))]
    for at in np.linspace(-0.5, 1.5, 17):
        assert color.gradient(at, stops).y == near(np.interp(at, [0, 0.25, 1], [0, 1, 0.5]))
    assert color.mix(Color(0), Color(1), 0.25) == Color(0.25)


def test_two_stops_in_one_place_make_an_edge():
    stops = [GradientStop(0.5, Color(0)), GradientStop(0.5, Color(1))]
    assert [color.gradient(at, stops).x for at in (0.49, 0.5)] == [0, 1]

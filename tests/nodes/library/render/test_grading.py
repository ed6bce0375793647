"""Grading by hand, and by lookup tables."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.passes import grey, noise, through
from wirework.nodes import Color
from wirework.nodes.library.render.grading import grade, lookup
from wirework.runtime.assets import AssetError
from wirework.runtime.assets.lookup_tables import load_lookup_table
from wirework.runtime.assets.pixels import from_srgb, to_srgb

IMAGE = noise(9, 7)
SHOWN = to_srgb(IMAGE[..., :3])
LUMINANCE = (0.2126, 0.7152, 0.0722)
MIXER = np.array([[0.7, 0.1, 0], [0.3, 0.6, 0.1], [0, 0.2, 0.5]])


def grid(side):
    """The colours of a table's entries. Red changes fastest."""
    steps = np.linspace(0, 1, side)
    return np.array([(r, g, b) for b in steps for g in steps for r in steps])


def rows(colors):
    return "".join(f"{r:.6f} {g:.6f} {b:.6f}\n" for r, g, b in colors)


def looked_up(path, image=IMAGE, **ports):
    return to_srgb(through(lookup, image, file=str(path), **ports)[..., :3])


def test_each_knob_does_what_it_says():
    assert through(grade, IMAGE) == pytest.approx(IMAGE, abs=1e-3)
    levels = IMAGE[..., :3] @ LUMINANCE
    assert through(grade, IMAGE, saturation=0)[..., 0] == pytest.approx(levels, abs=1e-3)
    stops = through(grade, grey([[0.09, 0.18, 0.72]]), contrast=2)[0, :, 1]
    assert stops == pytest.approx([0.045, 0.18, 2.88], rel=3e-3)
    red, green, blue = warm = through(grade, grey([[0.5]]), warmth=1)[0, 0, :3]
    assert (red / blue, warm @ LUMINANCE) == pytest.approx((2, 0.5), rel=3e-3) and red > green
    split = {"shadows": Color(0.5, 0.5, 1, 1), "highlights": Color(1, 0.5, 0.5, 1)}
    dark, bright = through(grade, grey([[0.001, 50]]), **split)[0]
    assert (dark[2] / dark[1], bright[0] / bright[1]) == pytest.approx((2, 2), abs=0.03)
    edged = through(grade, grey(np.ones((41, 41))), vignette=0.6)[..., 0]
    assert (edged[20, 20], edged[0, 0]) == pytest.approx((1, 0.4), abs=0.01)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f'TITLE "Mix # 1"\nLUT_3D_SIZE 3\n{rows(grid(3) @ MIXER)}', SHOWN @ MIXER),
        (f"LUT_3D_SIZE 2\nDOMAIN_MAX 2 1 4\n{rows(grid(2))}", SHOWN / (2, 1, 4)),
        ("LUT_1D_SIZE 3\n0 1 0\n0.5 0.5 0.25\n1 0 0.5\n", SHOWN * (1, -1, 0.5) + (0, 1, 0)),
        (
            (
                "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n"
                f"0 0 0\n4 4 4\n{rows(grid(2) @ MIXER)}"
            ),
            SHOWN / 2 @ MIXER,
        ),
    ],
    ids=["cube", "domain", "curves", "both"],
)
def test_a_cube_file_maps_the_colours_as_the_screen_shows_them(tmp_path, text, expected):
    typed = "\ufeff# Noël\n\n" + text.replace(" ", " \t").replace("\n", " \r\n")
    (path := tmp_path / "a.CUBE").write_bytes(typed.encode())
    assert looked_up(path) == pytest.approx(expected, abs=2e-3)
    assert looked_up(path, strength=0.25) == pytest.approx(0.75 * SHOWN + expected / 4, abs=2e-3)


def test_greys_depend_on_the_tables_greys_alone(tmp_path):
    table = np.random.default_rng(1).random((27, 3))
    table[[0, 13, 26]] = [[0], [0.5], [1]]
    (path := tmp_path / "a.cube").write_text(f"LUT_3D_SIZE 3\n{rows(table)}")
    shown = np.linspace(0, 1, 9)[None]
    assert looked_up(path, grey(from_srgb(shown))) == pytest.approx(grey(shown)[..., :3], abs=2e-3)


@pytest.mark.parametrize("layout", ["strip", "upside down", "hald", "tiles"])
def test_an_image_is_a_table_in_any_usual_layout(tmp_path, layout):
    cube = np.uint8(np.rint(255 * grid(16) @ MIXER)).reshape(16, 16, 16, 3)
    pixels = {
        "strip": np.hstack(list(cube)),
        "upside down": np.hstack(list(cube))[::-1],
        "hald": cube.reshape(64, 64, 3),
        "tiles": np.vstack([np.hstack(list(cube[row : row + 4])) for row in (0, 4, 8, 12)]),
    }[layout]
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert looked_up(tmp_path / "a.png") == pytest.approx(SHOWN @ MIXER, abs=4e-3)


def test_the_manuals_table_changes_nothing():
    neutral = Path(__file__).parents[4] / "docs/images/neutral.png"
    assert looked_up(neutral) == pytest.approx(SHOWN, abs=3e-3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0 0\n", "no LUT_3D_SIZE"),
        ("LUT_3D_SIZE 2\n0 0 0\n", "calls for 8 rows, and it has 1"),
        ("LUT_3D_SIZE 900\n", "from 2 to 65"),
        ("LUT_1D_SIZE 2\n0 0 0\n0,5 1 1\n", "line 3 should have 3 numbers such as 0.5"),
        ("LUT_1D_SIZE 2\n0 0 nan\n1 1 1\n", "line 2"),
        ("LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1\n", "must end above"),
    ],
)
def test_a_faulty_table_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "a.cube").write_text(text)
    with pytest.raises(AssetError, match=rf"a\.cube: .*{message}"):
        load_lookup_table(tmp_path / "a.cube")


def test_a_picture_is_no_table(tmp_path):
    Image.new("RGB", (30, 20)).save(tmp_path / "a.png")
    with pytest.raises(AssetError, match="30x20, but a lookup table is a strip"):
        load_lookup_table(tmp_path / "a.png")

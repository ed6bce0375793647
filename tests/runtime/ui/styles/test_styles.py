from pathlib import Path

import pytest

from wirework.nodes import Color
from wirework.runtime.assets import AssetError
from wirework.runtime.ui.painting.shapes import shown
from wirework.runtime.ui.styles import Theme, check_style, check_theme, default_theme, files, theme
from wirework.runtime.ui.styles.checks import read
from wirework.runtime.ui.styles.values import Percent
from wirework.runtime.ui.tree import Sheet

PALETTE = {"brand": "#ff8800", "faint": "brand 50%", "red": "red 25%"}


def faults(**table):
    return [each.message for each in check_style(table, PALETTE)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("#f80", (255, 136, 0, 255)),
        (" #FF880080 ", (255, 136, 0, 128)),
        ("rgb(255, 136, 0)", (255, 136, 0, 255)),
        ("RGBA(255,136,0,.2)", (255, 136, 0, 51)),
        ("rgb(100% 0% 0% / 20%)", (255, 0, 0, 51)),
        ("hsl(120deg, 100%, 25%)", (0, 127.5, 0, 255)),
        ("Rebecca Purple", (102, 51, 153, 255)),
        ("none", (0, 0, 0, 0)),
        ("faint 40 %", (255, 136, 0, 51)),
        ("red", (255, 0, 0, 63.75)),
        ([0.2158605, 0, 1], (128, 0, 255, 255)),
        (Color(1, 0, 0, 0.2), (255, 0, 0, 51)),
    ],
)
def test_colours_are_read_as_css_gives_them(typed, expected):
    found = shown(read("background", typed, PALETTE))
    assert [255 * each for each in found] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("key", "typed", "expected"),
    [
        ("padding", 4, (4, 4, 4, 4)),
        ("padding", [1, 2], (1, 2, 1, 2)),
        ("padding", "1px 2px 3px", (1, 2, 3, 2)),
        ("margin", [0, "auto"], (0, None, 0, None)),
        ("width", "50 %", Percent(0.5)),
        ("justify", "Space-Between", "space_between"),
        ("align", "centre", "center"),
        ("font_weight", "bold", 700),
        ("opacity", "25%", 0.25),
        ("radius", "50% 0", (100_000, 0, 100_000, 0)),
    ],
)
def test_values_are_read_as_people_type_them(key, typed, expected):
    assert read(key, typed, {}) == expected


@pytest.mark.parametrize(
    ("table", "part"),
    [
        ({"backgrond": "red"}, "Did you mean 'background'?"),
        ({"border-radius": 4}, "Did you mean 'radius'?"),
        ({"hovr": {}}, "Did you mean 'hover'?"),
        ({"color": "brnad"}, "Did you mean 'brand'?"),
        ({"color": "ff8800"}, "Did you mean '#ff8800'?"),
        ({"color": [255, 136, 0]}, 'write "rgb(255, 136, 0)"'),
        ({"color": "rgb(300, 0, 0)"}, "out of its range"),
        ({"color": "white 150%"}, "from 0 to 1"),
        ({"direction": "colum"}, "Did you mean 'column'?"),
        ({"width": -1}, "width is -1, but must be a number from 0"),
        ({"width": float("nan")}, "width is nan"),
        ({"grow": True}, "grow is true"),
        ({"padding": [1] * 5}, "up to 4"),
        ({"hover": {"radius": "big"}}, "in hover, radius is 'big'"),
        ({"hover": {"focus": {}}}, "inside another state"),
    ],
)
def test_a_fault_says_what_to_write(table, part):
    (message,) = faults(**table)
    assert part in message


def test_a_theme_gives_all_its_faults_at_once_and_each_once():
    document = {
        "button": {"radius": 2},
        "colors": {"a": "b", "b": "a", "c": "#12"},
        "styles": {"x": {"color": "c", "gap": "wide"}, "y": 3},
    }
    assert [each.keys for each in check_theme(document, {})] == [
        ("button",),
        ("colors", "a"),
        ("colors", "c"),
        ("styles", "x", "gap"),
        ("styles", "y"),
    ]
    assert "format is 2" in next(check_theme({"format": 2}, {})).message


def test_the_default_theme_has_no_fault():
    assert files.read_theme(Path(theme.__file__).with_name("default.theme.toml"))[1] == []


def test_later_classes_win_then_own_keys_and_each_has_its_states():
    classes = {
        "a": {"grow": 1, "border": 1, "shadow": 1, "hover": {"border": 2, "outline": 2}},
        "b": {"border": 3, "shadow": 3, "press": {"shadow": 4}, "hover": {"shadow": 5}},
    }
    look = Theme(classes).resolve(["a", "b"], {"grow": 6}, {"press", "hover"})
    assert (look.grow, look.border, look.outline, look.shadow) == (6, 3, 2, 4)


def test_only_fonts_and_inks_are_inherited():
    own = default_theme()
    parent = own.resolve([], {"font_size": 9, "color": "red", "radius": 4}, ())
    child = own.resolve([], {}, (), parent)
    assert (child.font_size, child.color, child.radius) == (9, Color(1, 0, 0, 1), (0, 0, 0, 0))


def test_a_new_colour_changes_old_classes_and_a_class_keeps_its_other_keys():
    own = default_theme().over({"button": {"radius": 0, "hover": {"grow": 1}}}, {"accent": "lime"})
    look = own.resolve(["button", "primary"], {}, ["hover"])
    assert (look.background, look.radius[0], look.grow) == (Color(0, 1, 0, 1), 0, 1)
    assert look.brightness > 1 and look.padding[0] > 0


def test_a_bound_value_that_does_not_fit_is_left_out_with_one_warning(caplog):
    own = Theme({"a": {"width": 5}})
    assert [own.resolve(["a"], {"width": -n}, ()).width for n in (1.0, 2.0)] == [5, 5]
    assert len(caplog.records) == 1 and "width is -1.0" in caplog.text


def test_a_file_may_have_a_mark_and_windows_lines_and_a_broken_one_is_named(tmp_path, caplog):
    path = tmp_path / "a.theme.toml"
    path.write_bytes(b"\xef\xbb\xbf[styles.a]\r\ngap = 3\r\n")
    assert files.read_theme(path)[0].classes["a"] == {"gap": 3}
    for data, why in ("gap = 3".encode("utf-16"), "UTF-8"), (b"[styles", "TOML"):
        path.write_bytes(data)
        with pytest.raises(AssetError, match=rf"a\.theme\.toml.*{why}"):
            files.read_theme(path)
    assert all("card" in files.theme_of(Sheet(), path).classes for _ in range(2))
    assert len(caplog.records) == 1 and "a.theme.toml" in caplog.text

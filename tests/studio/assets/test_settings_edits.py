import tomllib

import pytest

from wirework.graphs import EditError
from wirework.studio.assets.settings_edits import with_value

WRITTEN = """\
format = 1
# From the tool's centimetres.
scale   = 0.01  # not inches
licence = "CC0"

[materials.Hull]  # the big one
roughness = 0.5
"""


@pytest.mark.parametrize(
    "saved", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_only_the_value_changes(saved):
    assert with_value(saved(WRITTEN), ("scale",), 2.5) == saved(WRITTEN.replace("0.01", "2.5"))


def test_comments_outlast_what_they_stood_beside():
    content = with_value(WRITTEN.encode(), ("scale",), None)
    content = with_value(content, ("materials", "Hull", "roughness"), None)
    assert tomllib.loads(content.decode()) == {"format": 1, "licence": "CC0"}
    assert all(each in content for each in (b"# From the", b"# not inches", b"# the big one"))


@pytest.mark.parametrize(
    "start", [None, b"materials = { a = { unlit = true } }", b"materials.a.unlit = true"]
)
@pytest.mark.parametrize("name", ["Red.001", 'say "hi" 鉄', ""])
def test_any_material_can_be_remapped(start, name):
    content = with_value(start, ("materials", name, "color"), "#ff0000")
    materials = tomllib.loads(content.decode())["materials"]
    assert materials == ({"a": {"unlit": True}} if start else {}) | {name: {"color": "#ff0000"}}


def test_a_file_that_says_nothing_goes():
    assert with_value(made := with_value(None, ("up",), "z"), ("up",), None) is None
    assert made == b'format = 1\nup = "z"\n'


@pytest.mark.parametrize(
    ("content", "value", "cause"),
    [
        (b"scale = 1,5", 2, "Mend line 1"),
        (b"format = 2", 2, "upgrade"),
        (b"\xff\xfe", 2, "UTF-8"),
        (None, -1, "must be a number"),
    ],
)
def test_refusals_name_the_cause(content, value, cause):
    with pytest.raises(EditError, match=cause):
        with_value(content, ("scale",), value)


def test_a_wrong_value_can_be_mended():
    assert with_value(b'scale = "big"\nup = 3\n', ("scale",), 2) == b"scale = 2\nup = 3\n"

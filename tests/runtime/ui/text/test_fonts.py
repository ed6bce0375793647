import shutil
import struct
import subprocess
import sys
from pathlib import Path

import font_source_sans_pro as default
import pytest

from wirework.runtime.ui.text import FontFile, TextStyle, system_fonts
from wirework.runtime.ui.text.fonts import Fonts

LIGHT, BLACK = (Path(default.font_files_ttf[f"SourceSansPro{n}"]) for n in ("Light", "Black"))
DATA = LIGHT.read_bytes()


@pytest.fixture
def reports():
    return []


@pytest.fixture
def fonts(reports):
    return Fonts(reports.append)


def faces(fonts, text, *paths, **style):
    paragraph = fonts.paragraph(text, TextStyle(tuple(map(FontFile, paths)), **style))
    return [cell.face for cell in paragraph.lines[0].cells]


def collection(*paths):
    """A TTC file: a header, and then each font with the offsets of its tables moved."""
    start, offsets, bodies = 12 + 4 * len(paths), [], b""
    for path in paths:
        data = bytearray(path.read_bytes())
        offsets.append(start + len(bodies))
        for place in range(20, 20 + 16 * struct.unpack_from(">H", data, 4)[0], 16):
            struct.pack_into(
                ">I", data, place, struct.unpack_from(">I", data, place)[0] + offsets[-1]
            )
        bodies += data + bytes(-len(data) % 4)
    return struct.pack(f">4sII{len(paths)}I", b"ttcf", 0x10000, len(paths), *offsets) + bodies


def test_the_projects_font_comes_first_and_the_system_is_not_searched(fonts, monkeypatch):
    monkeypatch.setattr(system_fonts, "system_fonts", None)
    assert [face.traits.weight for face in faces(fonts, "aЖ", BLACK)] == [900, 900]
    assert (
        faces(fonts, "a", Path(default.font_files_otf["SourceSansProLight"]))[0].traits.weight
        == 300
    )
    assert [face.traits.weight for face in faces(fonts, "é\u2009Ω", weight=700)] == [700] * 3


def test_the_nearest_weight_of_a_family_is_used(fonts, tmp_path):
    (both := tmp_path / "both.ttc").write_bytes(collection(LIGHT, BLACK))
    for files in (LIGHT, BLACK), (both,):
        assert faces(fonts, "a", *files)[0].traits.weight == 300
        assert faces(fonts, "a", *files, weight=700)[0].traits.weight == 900


def test_a_font_with_no_bold_is_thickened(fonts):
    plain, bold = (TextStyle((FontFile(LIGHT),), weight=weight) for weight in (400, 700))
    assert fonts.paragraph("lll", bold).width > fonts.paragraph("lll", plain).width + 1


def test_the_system_fills_in_only_what_is_missing(fonts, reports):
    latin, han, again = faces(fonts, "a漢b")
    assert latin is again and han is not latin and han.has("漢") and not reports


def test_a_character_that_no_font_has_is_a_box_and_is_reported_once(fonts, reports, monkeypatch):
    monkeypatch.setenv("WIREWORK_FONTS", "")
    for size in 10, 20:
        paragraph = fonts.paragraph("漢漢" + "!" * size, TextStyle(size=size))
    face, glyph, _, _ = next(paragraph.glyphs())
    assert glyph == 0 and face.font.get_glyph_extents(0).width > 0
    assert len(reports) == 1 and "U+6F22" in reports[0]
    fonts.paragraph("".join(map(chr, range(0x4E00, 0x4F00))), TextStyle())
    assert len(reports) == 20 and "No more" in reports[-1]


@pytest.mark.parametrize(
    "data",
    [None, b"", b"wOF2" + bytes(99), DATA[:-9000], DATA.replace(b"cmap", b"\xff" * 4)],
    ids=range(5),
)
def test_a_bad_font_is_named_once_and_the_default_stands_in(fonts, reports, tmp_path, data):
    if data is not None:
        (tmp_path / "bad.ttf").write_bytes(data)
    for weight in 400, 700:
        assert faces(fonts, "a", tmp_path / "bad.ttf", weight=weight)[0].traits.weight == weight
    assert len(reports) == 1 and "bad.ttf" in reports[0]


def test_the_index_opens_only_what_is_new(tmp_path, monkeypatch):
    opened, read = [], system_fonts.typefaces_in
    monkeypatch.setattr(
        system_fonts, "typefaces_in", lambda p: opened.append(Path(p).name) or read(p)
    )

    def weight_found():
        found = system_fonts.SystemFonts([str(tmp_path)], tmp_path / "index.json")
        assert found.find("漢", 900, False, False) is None
        return found.find("Ж", 900, False, False).traits.weight

    shutil.copy(LIGHT, tmp_path / "light.ttf")
    (tmp_path / "junk.otf").write_text("junk")
    (tmp_path / "index.json").write_text("{ damaged")
    assert weight_found() == weight_found() == 300
    shutil.copy(BLACK, tmp_path / "BLACK.TTF")
    assert weight_found() == 900
    assert opened == ["junk.otf", "light.ttf", "BLACK.TTF"]


def test_the_widgets_load_no_font_library_until_they_show_text():
    code = "import sys, wirework.nodes.library.ui.text_field; sys.exit('uharfbuzz' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", code], check=False).returncode == 0

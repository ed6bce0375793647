import random
import unicodedata

import font_source_sans_pro
import pytest
from PIL import ImageFont

from wirework.runtime.ui.text import TextStyle
from wirework.runtime.ui.text.cleaning import MOST_CHARACTERS, cleaned
from wirework.runtime.ui.text.fonts import Fonts

FONTS = Fonts(report=lambda message: None)
NASTY = [*"a \n\r\t\0\x1b\xad{}אب1(日\u0301\u0489\u094dक\u200d\u202e\u2067\ud800\ufe0f\U0001f1ef👩"]


def set_text(text, width=None, height=None, **style):
    return FONTS.paragraph(text, TextStyle(**style), width, height)


def lines(*arguments, **style):
    return [line.text for line in set_text(*arguments, **style).lines]


def glyphs(text):
    return [glyph for _, glyph, _, _ in set_text(text).glyphs()]


def test_a_width_is_what_freetype_measures():
    peer = ImageFont.truetype(font_source_sans_pro.font_files_ttf["SourceSansPro"], 1000)
    expected = sum(map(peer.getlength, "minimum")) / 50
    assert set_text("minimum").width == pytest.approx(expected, rel=2e-3)
    assert set_text("minimum", size=60).width == pytest.approx(expected * 3, rel=2e-3)
    assert set_text("minimum", letter_spacing=2).width == pytest.approx(expected + 14, rel=2e-3)


def test_pairs_are_kerned_and_marks_take_no_room():
    assert set_text("To").width < set_text("T").width + set_text("o").width - 0.5
    assert glyphs("e\u0301") == glyphs("é")
    assert set_text("q\u0308").width == set_text("q").width


def test_arabic_letters_join_and_run_from_the_right():
    initial, medial, final = glyphs("ببب")[::-1]
    assert len({initial, medial, final, *glyphs("ب")}) == 4
    assert glyphs("ب\u200d")[-1] == initial
    assert 0 not in (initial, medial, final)


def test_a_devanagari_vowel_goes_before_its_consonant():
    [consonant] = glyphs("क")
    assert consonant and glyphs("कि")[1] == glyphs("का")[0] == consonant
    assert len(glyphs("क्ष")) == 1


def test_brackets_are_mirrored_in_a_right_to_left_line():
    drawn = glyphs("(א)")
    assert [drawn[0], drawn[-1]] == glyphs("()")


def test_lines_break_at_spaces_hyphens_and_new_lines():
    width = set_text("one two").width
    assert lines("one two one-seven\n\nend", width) == ["one two", "one-", "seven", "", "end"]
    assert lines("one two one", width - 1) == ["one", "two", "one"]
    assert lines("mm\xadmm", set_text("mmm").width) == ["mm\xad-", "mm"]
    assert lines("a m\xa0m", set_text("m\xa0m").width + 1) == ["a", "m\xa0m"]


def test_chinese_breaks_anywhere_but_before_a_full_stop():
    assert lines("一二三四五。六", 3 * 20) == ["一二三", "四五。", "六"]
    assert lines("一二三。四", 3 * 20) == ["一二", "三。四"]


def test_a_long_word_breaks_between_graphemes():
    assert lines("q\u0308" * 3, 1) == ["q\u0308"] * 3
    assert (
        FONTS.narrowest("a longest word", TextStyle()) == FONTS.measure("longest", TextStyle())[0]
    )


@pytest.mark.parametrize(
    ("text", "align", "share"),
    [("a", "start", 0), ("a", "center", 0.5), ("a", "end", 1), ("א", "start", 1), ("א", "left", 0)],
)
def test_alignment(text, align, share):
    [line] = set_text(text, 100, align=align).lines
    assert line.left == pytest.approx((100 - line.width) * share)


def test_what_does_not_fit_ends_in_an_ellipsis():
    words = "one two three four five six seven"
    for cut in (set_text(words, 90, max_lines=2), set_text(words, 90, 55)):
        assert len(cut.lines) == 2 and cut.lines[1].text.endswith("…") and cut.width <= 90
    [line] = set_text("אבג דהו זחט יכל", 60, wrap=False).lines
    assert line.cells[0].text == "…" and line.width <= 60
    assert lines("fits", 90, 1, wrap=False) == ["fits"]


def test_a_players_text_stays_text():
    for text in "<b>x</b> &amp;", "{0} {name!r} %s", r"\n $HOME":
        assert lines(text) == [text]
    [line] = set_text("a\u202ebc\0\x1b\ud800").lines
    assert "".join(cell.text for cell in line.cells) == "abc\ufffd"
    assert len(glyphs("q" + "\u0301\u0316" * 4000)) == 7


def test_real_writing_is_not_cleaned_away():
    scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    text = scotland + "👨\u200d👩\u200d👧\u200d👦 स्त्र्यै بِسْمِ می\u200cخواهم བསྒྲུབས"
    assert cleaned(text) == text


def test_a_huge_text_is_cut_at_the_limit():
    [line] = lines("x" * 20_000_000)
    assert line == "x" * MOST_CHARACTERS + "…"
    assert FONTS.narrowest("x" * 500, TextStyle(size=10)) == 200


def test_any_string_is_set_whole_and_fits_the_size_that_was_measured():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(each * chance.choice((1, 1, 9)) for each in chance.choices(NASTY, k=12))
        clean = cleaned(text)
        assert cleaned(clean) == clean
        assert not {"Cc", "Cs"} & set(map(unicodedata.category, clean.replace("\n", "")))
        wrapped = lines(text, chance.uniform(0, 200))
        assert "".join("".join(wrapped).replace("-", "").split()) == "".join(clean.split())
        assert lines(text, *FONTS.measure(text, TextStyle())) == lines(text)

import pytest

from wirework.runtime.ui.text.bidi import is_right_to_left, levels_of, visual_order

HEBREW = str.maketrans({chr(ord("A") + n): chr(0x5D0 + n) for n in range(26)})


# As in the annex, capitals stand for right-to-left letters. Brackets are not yet mirrored.
@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("car means CAR.", "car means RAC."),
        ("CAR MEANS car.", ".car SNAEM RAC"),
        ("IT IS 1,234.5% OFF", "FFO 1,234.5% SI TI"),
        ("he said AB 12 CD ok", "he said DC 12 BA ok"),
        ("AB book(s)", "book(s) BA"),
        ("smith (fabrikam ARABIC) HEBREW", "smith (fabrikam CIBARA) WERBEH"),
        ("AB(CD[&ef]!)gh", "gh)!]ef&[DC(BA"),
        ("\u0627 1-2", "2-1 \u0627"),
        ("A 1-2", "1-2 A"),
    ],
)
def test_a_line_is_ordered_as_the_annex_says(typed, seen):
    text = typed.translate(HEBREW)
    order = visual_order(levels_of(text, int(is_right_to_left(text))))
    assert "".join(typed[index] for index in order) == seen

import font_source_sans_pro
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from wirework.runtime.ui.text import Ink, TextStyle
from wirework.runtime.ui.text.fonts import FONTS
from wirework.runtime.ui.text.glyph_cache import GlyphCache, PlacedText


def placed(text, size=20, x=0, y=0, **ink):
    return PlacedText(FONTS.paragraph(text, TextStyle(size=size), 1000), x, y, Ink(**ink))


def han(start, count):
    return "".join(map(chr, range(0x4E00 + start, 0x4E00 + start + count)))


def cut_out(cache, quad):
    left, top, right, bottom = np.round(quad[4:8] * cache.atlas.side).astype(int)
    return cache.atlas.pixels[top:bottom, left:right, 3]


def picture(text, scale=1):
    cache, image = GlyphCache(256), np.zeros((160, 160))
    for quad in cache.quads([text], scale)[0]:
        left, top, right, bottom = quad[:4].astype(int)
        part = image[top:bottom, left:right]
        part[:] = np.maximum(part, cut_out(cache, quad) / 255)
    return image


def test_a_glyph_is_drawn_at_the_real_size_where_freetype_draws_it():
    text = placed("g", 50, x=10)
    font = ImageFont.truetype(font_source_sans_pro.font_files_ttf["SourceSansPro"], 800)
    peer, baseline = Image.new("L", (1280, 1280)), round(text.paragraph.lines[0].baseline * 2)
    ImageDraw.Draw(peer).text((160, baseline * 8), "g", 255, font, anchor="ls")
    expected = np.asarray(peer.reduce(8)) / 255
    assert np.abs(picture(text, 2) - expected).sum() < 0.03 * expected.sum()


def test_an_outline_reaches_as_far_as_it_is_wide_and_a_shadow_is_behind():
    ys, xs = np.nonzero(picture(placed("H", 60, 20, 20)) > 0.5)
    outer_ys, outer_xs = np.nonzero(picture(placed("H", 60, 20, 20, outline=3)) > 0.5)
    assert (xs.min() - 3, ys.max() + 3) == (outer_xs.min(), outer_ys.max())
    ink = {"outline": 1, "shadow_color": (1, 0, 0, 1), "shadow_offset": (4, 6)}
    shadow, outline, fill = GlyphCache(64).quads([placed("H", **ink)], 1)[0]
    assert [each[8:11].tolist() for each in (shadow, outline, fill)] == [
        [1, 0, 0],
        [0, 0, 0],
        [1, 1, 1],
    ]
    assert ((shadow - fill)[:2] + (shadow - fill)[2:4]).tolist() == [8, 12]


def test_only_what_is_new_is_drawn_and_uploaded():
    cache, texture = GlyphCache(256), np.zeros((256, 256, 4), np.uint8)

    def upload(text):
        cache.quads([text], 1)
        changes = cache.atlas.take_changes()
        for (x, y, width, height), data in changes:
            texture[y : y + height, x : x + width].flat = np.frombuffer(data, np.uint8)
        assert (texture == cache.atlas.pixels).all()
        return sum(len(data) for _, data in changes) // 4

    assert upload(placed("Score: 10")) > 0
    drawn = cache.drawn
    assert upload(placed("Score: 10", x=33.3, color=(1, 0, 0, 1))) == 0
    assert 0 < upload(placed("Score: 17")) < 20 * 20
    assert cache.drawn == drawn + 1


def test_thousands_of_characters_pass_through_a_small_cache():
    cache = GlyphCache(256, 256)
    for start in range(0, 2000, 100):
        [quads] = cache.quads([placed(han(start, 100), 16)], 1)
        assert len(quads) == 100 and cache.atlas.side == 256
    fresh = GlyphCache(256)
    for ours, theirs in zip(quads, fresh.quads([placed(han(1900, 100), 16)], 1)[0], strict=True):
        assert np.array_equal(cut_out(cache, ours), cut_out(fresh, theirs))


def test_resizing_a_window_does_not_grow_it():
    cache = GlyphCache(256)
    for scale in np.linspace(0.5, 2, 60):
        assert len(cache.quads([placed("Settings")], scale)[0]) == 8
    assert cache.atlas.side == 256


def test_a_picture_that_needs_more_than_the_most_is_coarser_for_as_long_as_it_does():
    cache, crowded = GlyphCache(64, 256), placed(han(0, 200), 40)
    [quads] = cache.quads([crowded], 1)
    assert cache.atlas.side == 256 and len(quads) == 200
    assert quads[:, :4] == pytest.approx(GlyphCache().quads([crowded], 1)[0][:, :4], abs=6)
    [[quad]] = cache.quads([placed(han(1, 1), 40)], 1)
    assert cut_out(cache, quad).shape[1] == quad[2] - quad[0]


def test_huge_letters_and_outlines_stay_small_in_the_atlas():
    cache = GlyphCache()
    [quads] = cache.quads([placed("W", 720, outline=50)], 6)
    assert cache.atlas.side == 1024 and quads[1, 2] - quads[1, 0] > 3000

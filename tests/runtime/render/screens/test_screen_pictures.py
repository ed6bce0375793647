import math
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image as Picture

from support.drivers import driven
from support.gl_hosts import Host
from support.painted import SIZE, Scroller, box, drawn, on_blue, renderer, spot, view_of
from wirework.nodes import Color
from wirework.nodes.library.render.screens import screens
from wirework.nodes.library.ui.bar import Bar
from wirework.nodes.library.ui.image import Image
from wirework.nodes.library.ui.label import Label
from wirework.runtime import Graph
from wirework.runtime.render import HostRenderer
from wirework.runtime.render.screens import pictures
from wirework.runtime.ui.tree import Tree
from wirework.runtime.world import Camera

BLUE, RED, GREEN, WHITE = [0, 0, 255], [255, 0, 0], [0, 255, 0], [255, 255, 255]


class Counted(Graph):
    """A compiled pipeline's frames may be skipped, unlike a function's."""

    def __call__(self, frame):
        color = on_blue(frame.at("scene")).screen
        return SimpleNamespace(screen=screens(frame.at("screens"), color))


def cover(picture):
    """Of something red, in pixels."""
    return picture[..., 0].sum() / 255


def start_afresh():
    """Another size needs another layer."""
    drawn(box(), scale=0.5)


def saved(path, pixels):
    Picture.fromarray(np.array(pixels, np.uint8)).save(path)
    return str(path)


def test_every_grey_is_itself_in_the_picture():
    greys = [box(**spot(n % 64, n // 64, 1, 1), background=f"rgb({n} {n} {n})") for n in range(256)]
    picture = drawn(box(*greys, grow=1))
    assert (np.arange(256) == picture[:4].reshape(256, 3).T).all()
    assert (picture[4:] == BLUE).all()


def test_alpha_and_opacity_blend_in_srgb_as_in_a_browser():
    inner = box(**spot(0, 0, 9, 9), background="#ff000080")
    picture = drawn(box(**spot(0, 0, 9, 9), background="#ff000080"))
    assert picture[4, 4] == pytest.approx([128, 0, 127], abs=1)
    assert drawn(box(inner, opacity=0.5))[4, 4] == pytest.approx([64, 0, 191], abs=1)


@pytest.mark.parametrize("scale", [0.75, 1, 2.5])
def test_straight_edges_are_sharp_and_round_ones_have_their_area(scale):
    square = drawn(
        box(**spot(3.3, 4.6, 20.2, 9.7), background="red", border=0.2, border_color="red"),
        scale=scale,
    )
    assert set(np.unique(square[..., 0])) == {0, 255}
    disc = drawn(box(**spot(4, 4, 40, 40), background="red", radius=99), scale=scale)
    assert cover(disc) == pytest.approx(math.pi * (20 * scale) ** 2, rel=0.003)
    assert len(np.unique(disc[..., 0])) > 8


def test_corners_go_clockwise_and_a_border_lies_inside_and_an_outline_outside():
    look = {"border": 2, "border_color": "lime", "outline": 1, "outline_gap": 3}
    picture = drawn(box(**spot(10, 10, 30, 30), background="red", radius=[0, 12, 0, 0], **look))
    assert picture[25, 5:14].tolist() == [BLUE, WHITE, BLUE, BLUE, BLUE, GREEN, GREEN, RED, RED]
    corners = [picture[y, x].tolist() for y, x in ((12, 12), (12, 37), (37, 37), (37, 12))]
    assert corners == [RED, BLUE, RED, RED]


def test_a_gradient_is_even_in_srgb_and_fades_out_with_no_dark_fringe():
    look = {"background": "red", "gradient": "transparent", "gradient_angle": 90}
    row, shares = drawn(box(**spot(0, 0, 64, 9), **look))[4], (np.arange(64) + 0.5) / 64
    assert row[:, 0] == pytest.approx(255 * (1 - shares), abs=1.5)
    assert row[:, 2] == pytest.approx(255 * shares, abs=1.5)


def test_a_shadow_is_a_gaussian_blur_and_is_not_under_its_box():
    look = {"shadow": 8, "shadow_color": "red", "shadow_offset": [3, 0]}
    row = drawn(box(**spot(-40, -40, 60, 130), **look))[24, :, 0]
    expected = [255 * math.erfc((x + 0.5 - 23) / 4 / math.sqrt(2)) / 2 for x in range(20, 64)]
    assert row[20:] == pytest.approx(expected, abs=1.5) and not row[:20].any()


def test_children_are_clipped_to_round_corners_and_scrolled():
    rows = [box(height=40, background="lime"), box(height=40, background="red")]
    area = Scroller("area", rows, spot(4, 4, 40, 40, overflow="scroll", radius=20), scroll=(0, 40))
    picture = drawn(area)
    assert cover(picture) == pytest.approx(math.pi * 400, rel=0.003) and not picture[..., 1].any()


def test_text_has_its_colour_and_gains_detail_with_the_picture():
    style = {"color": "#808080", "font_size": 40, "font_weight": 700}
    small, large = (drawn(Label("a", style=style, text="H"), scale=each) for each in (1, 2.5))
    solid = [(each == 128).all(axis=2).sum() / (each[..., 0] > 0).sum() for each in (small, large)]
    assert cover(large) == pytest.approx(cover(small) * 2.5**2, rel=0.03)
    assert 0.5 < solid[0] < solid[1]


@pytest.mark.parametrize(
    ("towards", "filled"),
    [("right", np.s_[:, :10]), ("left", np.s_[:, 30:]), ("up", np.s_[30:]), ("down", np.s_[:10])],
)
def test_a_bar_fills_its_share(towards, filled):
    style = spot(0, 0, 40, 40, accent="red", track="black", radius=0)
    picture = drawn(Bar("a", style=style, value=35.0, low=10.0, high=110.0, towards=towards))
    expected = np.zeros((40, 40), bool)
    expected[filled] = True
    assert ((picture[:40, :40, 0] == 255) == expected).all()


def test_a_bar_stays_within_its_ends():
    shares = [Bar(value=each).share for each in (-1.0, 2.0, math.nan, math.inf)]
    assert shares == [0, 1, 0, 1] and Bar(value=1.0, high=0.0).share == 0


@pytest.mark.parametrize(
    ("fit", "rows"),
    [
        ("stretch", ["rrrrgggg", "rrrrgggg", "wwwwwwww", "wwwwwwww"]),
        ("contain", ["..rrgg..", "..rrgg..", "..wwww..", "..wwww.."]),
        ("cover", ["rrrrgggg", "rrrrgggg", "wwwwwwww", "wwwwwwww"]),
        ("none", ["........", "...rg...", "...ww...", "........"]),
        ("tile", ["rgrgrgrg", "wwwwwwww", "rgrgrgrg", "wwwwwwww"]),
    ],
)
def test_an_image_fits_its_box(tmp_path, fit, rows):
    file = saved(tmp_path / "a.png", [[RED, GREEN], [WHITE, WHITE]])
    picture = drawn(Image("a", style=spot(0, 0, 8, 4), file=file, fit=fit, smooth=False))
    colors = {"r": RED, "g": GREEN, "w": WHITE, ".": BLUE}
    assert picture[:5, :8].tolist() == [[colors[each] for each in row] for row in (*rows, "." * 8)]


def test_slices_keep_their_size_and_do_not_bleed(tmp_path):
    art = np.random.default_rng(1).integers(0, 255, (4, 4, 3))
    picture = drawn(
        Image(
            "a", style=spot(0, 0, 30, 20), file=saved(tmp_path / "a.png", art), slices=[1, 2, 2, 1]
        )
    )
    assert (picture[:20, :30] == art.repeat([1, 17, 1, 1], 0).repeat([1, 27, 1, 1], 1)).all()


def test_an_image_is_tinted_shrinks_with_no_glitter_and_has_its_own_shape(tmp_path):
    checks = 255 * (np.indices((300, 600)).sum(axis=0) % 2)
    file = saved(tmp_path / "a.png", np.dstack([255 - checks] * 3 + [checks * 0 + 255]))
    image = Image("a", style={"width": 40}, file=file, tint=Color(1, 0, 0, 1))
    picture = drawn(image)
    assert image.rect == (0, 0, 40, 20)
    assert np.abs(picture[:20, :40] - [128, 0, 0]).max() <= 2


def test_a_name_chooses_among_images_and_a_large_one_shrinks_to_fit(tmp_path):
    plain, sword = saved(tmp_path / "a.png", [[RED]]), saved(tmp_path / "sword.png", [[RED]] * 99)
    tree = Tree(box(image := Image("a", file=plain, choices=[sword]), align="start"))
    for image.choice, height in ("", 1), ("sword", 48), ("axe", 1):
        assert cover(drawn(tree)) == height


def test_a_missing_image_is_named_once_and_shows_when_it_comes(tmp_path, caplog):
    tree = Tree(box(Image("a", style=spot(0, 0, 4, 4), file=str(tmp_path / "a.png"))))
    pipeline = Counted()
    assert all((drawn(tree, pipeline=pipeline) == BLUE).all() for _ in range(2))
    assert len(caplog.records) == 1 and "a.png" in caplog.text
    saved(tmp_path / "a.png", [[RED]])
    assert cover(drawn(tree, pipeline=pipeline)) == 16


@pytest.mark.parametrize(("largest", "draws"), [(64, 1), (16, 2)])
def test_many_images_share_an_atlas_which_grows(tmp_path, monkeypatch, largest, draws):
    monkeypatch.setattr(pictures, "_FIRST_SIDE", 16)
    monkeypatch.setattr(pictures, "_LARGEST_SIDE", largest)
    files = [saved(tmp_path / f"{n}.png", np.full((6, 6, 3), n)) for n in range(24)]
    images = [Image(f"i{n}", file=file) for n, file in enumerate(files)]
    start_afresh()
    picture = drawn(box(*images, direction="row", wrap=True, width=48))
    assert (picture[:18, :48, 0] == np.arange(24).reshape(3, 8).repeat(6, 0).repeat(6, 1)).all()
    assert renderer().costs["screens"].draws == draws + 1


def test_a_change_draws_only_its_own_part_and_no_scene_and_matches_a_fresh_picture():
    bar = Bar("bar", style=spot(20, 20, 40, 9), value=0.9)
    others = [box(**spot(n * 4, 2, 6, 6), background=f"hsl({n * 30} 90 50)") for n in range(12)]
    tree, pipeline = Tree(box(bar, *others, background="white 20%")), Counted()
    changes = [
        lambda: setattr(bar, "value", 0.2),
        lambda: bar.set_style("left", 3),
        lambda: tree.root.set_children([bar, *others[::-1]]),
        lambda: setattr(bar, "visible", False),
    ]
    drawn(tree, pipeline=pipeline), drawn(tree, pipeline=pipeline)
    assert not renderer().drew
    for change in changes:
        change()
        picture, costs = drawn(tree, pipeline=pipeline), renderer().costs
        assert renderer().drew and "scene" not in costs and costs["screens"].draws == 3
        assert costs["screens"].triangles < 12 or change is changes[2]
        assert (drawn(pipeline=pipeline) == BLUE).all()
        start_afresh()
        assert (picture == drawn(tree, pipeline=Counted())).all()
        drawn(tree, pipeline=pipeline)


def test_old_text_stays_right_when_the_glyph_cache_starts_again():
    old, new = Label("old", text="Hi"), Label("new")
    tree = Tree(box(old, new))
    start_afresh()
    drawn(tree)
    cache = renderer()._device._kept["screens"][0][0]._parts.glyphs
    cache.atlas._bottom, cache.atlas._shelves = cache.atlas.side, {}  # which is to be full
    full, new.text = cache.atlas, "Ox"
    drawn(tree)
    tree.root.set_children([old, new, box(**spot(0, 0, 64, 48), background="black 1%")])
    picture = drawn(tree)
    start_afresh()
    assert cache.atlas is not full and (picture == drawn(tree)).all()


def test_an_unchanged_screen_over_a_moving_scene_is_one_draw_and_no_upload():
    tree = Tree(box(Label("a", text="Hi")))
    assert (drawn(tree) == drawn(tree)).all()
    cost = renderer().costs["screens"]
    assert (cost.draws, cost.bytes) == (1, 8 * SIZE[0] * SIZE[1])  # which is the picture's


def test_it_is_drawn_once_at_full_size_and_never_for_other_cameras():
    def pipeline(frame):
        with frame.through(Camera(), np.eye(4, dtype="f4"), SIZE) as other:
            small = other.color(other.target((8, 6), clear=Color(0, 0, 1, 1)))
            assert screens(other, small) is small
        assert screens(frame.at("stock").at("screens"), small, embedded=False) is small
        return SimpleNamespace(screen=screens(frame, screens(frame, small)))

    picture = drawn(box(**spot(1, 1, 1, 1), background="#ff000080"), pipeline=pipeline)
    assert cover(picture) == pytest.approx(0.5, abs=0.01) and picture[1, 1, 0] == 128


def test_a_lost_context_and_a_host_give_the_same_picture():
    tree = Tree(box(Label("a", text="Hi"), background="#80808080"))
    expected = drawn(tree)
    lost, drivers = driven(Counted(), size=SIZE)
    with lost:
        lost.draw(view_of(Tree(box(Label("a", text="Hi")))))
        drivers[0].lose()
        lost.draw(view_of(tree))
        assert len(drivers) == 2 and (lost.read()[..., :3] == expected).all()
    host = Host()
    canvas = host.canvas(SIZE)
    with HostRenderer(on_blue) as hosted:
        for each in Tree(box(Label("a", text="Ho"))), tree:
            hosted.draw(target=canvas, scene=view_of(each))
    assert (host.read(canvas)[::-1, :, :3] == expected).all()
    host.ctx.release()

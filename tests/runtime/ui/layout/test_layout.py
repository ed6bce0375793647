import gc
import logging
import random
import sys
import weakref

import pytest

from support.painted import Scroller, Words, box
from wirework.runtime import WireworkError
from wirework.runtime.ui.layout import forget_layout, is_at, lay_out, solver
from wirework.runtime.ui.layout.boxes import DEEPEST
from wirework.runtime.ui.painting.retained import paint
from wirework.runtime.ui.tree import Sheet, Tree

SIZE = 400, 300


def places(*children, **style):
    lay_out(Tree(box(*children, **style)), SIZE)
    return [tuple(round(n, 2) for n in each.rect) for each in children]


def test_a_row_shares_what_is_left_and_is_not_rounded():
    found = places(box(width=50), box(grow=1), box(grow=2), direction="row", gap=10, padding=5)
    assert found == [(5, 5, 50, 290), (65, 5, 106.67, 290), (181.67, 5, 213.33, 290)]


def test_percentages_margins_and_absolute_places():
    corner = box(position="absolute", right=10, bottom="10%", width=40, aspect=2)
    half = box(width="50%", height="10%", margin=[4, "auto"])
    assert places(corner, half) == [(350, 250, 40, 20), (100, 4, 200, 30)]


def test_wrapped_lines_have_gaps_of_their_own():
    cells = [box(width=150, height=20) for _ in range(3)]
    found = places(*cells, direction="row", wrap=True, gap=[5, 30])
    assert [each[:2] for each in found] == [(0, 0), (180, 0), (0, 25)]


def test_text_wraps_beside_a_fixed_size_which_does_not_shrink():
    words = Words("words", text="x" * 50, style={"padding": 10})
    found = places(box(width=80, height=9), words, direction="row", align="start")
    assert found == [(0, 0, 80, 9), (80, 0, 320, 60)]
    assert words.content == (10, 10, 300, 40)


def test_a_root_fills_the_picture_unless_it_has_a_size():
    roots = box(margin=10), box(box(height=20), width=100)
    for root in roots:
        lay_out(Tree(root), SIZE)
    assert [root.rect for root in roots] == [(10, 10, 380, 280), (150, 140, 100, 20)]


def test_a_hidden_widget_takes_no_room_and_no_gap():
    first, last = box(box(height=5)), box(height=10)
    tree = Tree(box(first, last, gap=20))
    for visible, top in (True, 25), (False, 0), (True, 25):
        first.visible = visible
        lay_out(tree, SIZE)
        assert (last.rect.y, first.children[0].rect.height) == (top, 5 * visible)


def test_a_nested_scroller_takes_the_room_there_is_and_scrolls_with_no_layout():
    rows = [Words(f"r{n}", text="a") for n in range(100)]
    area = Scroller("area", rows, {"overflow": "scroll", "padding": 10})
    tree = Tree(box(box(height=50), box(box(area))))
    layout = lay_out(tree, SIZE)
    assert (area.rect, area.scroll_range) == ((0, 50, 400, 250), (0, 1770))
    assert len(paint(tree, SIZE).parts) < 25
    area.scroll = 0, 9999
    lay_out(tree, SIZE)
    assert (rows[-1].rect.y, layout.solved) == (270, 1)
    assert is_at(rows[-1], 15, 275) and not is_at(rows[86], 15, rows[86].rect.y + 1)


def test_only_what_changes_is_painted_and_only_a_new_size_is_laid_out():
    words = [Words(f"t{n}", text="12") for n in range(20)]
    fixed = Words("fixed", text="1", style={"width": 50, "height": 20})
    tree = Tree(box(*words, fixed, align="start", hover={"background": "red"}))
    first = paint(tree, SIZE)
    layout, retained = tree.cache["layout"], tree.cache["painting"]

    def work(change):
        before = layout.solved, retained.painted
        change()
        paint(tree, SIZE)
        return layout.solved - before[0], retained.painted - before[1]

    assert work(lambda: None) == (0, 0) and paint(tree, SIZE) is first
    assert work(lambda: setattr(words[3], "text", "34")) == (0, 1)
    assert work(lambda: setattr(fixed, "text", "longer")) == (0, 1)
    assert work(lambda: setattr(words[3], "text", "345")) == (1, 1)
    assert work(lambda: setattr(tree, "hovered", tree.root)) == (0, 1)
    assert work(lambda: tree.root.set_style("opacity", 0.5)) == (0, 1)
    assert work(lambda: tree.root.set_style("offset", [3, 0])) == (0, 1)
    assert words[0].rect.x == 3


def test_what_is_inside_a_disabled_widget_looks_disabled():
    inner = box(disabled={"grow": 1}, hover={"grow": 2})
    tree = Tree(box(box(inner)))
    tree.hovered = inner
    for enabled, grow in (True, 2), (False, 1), (True, 2):
        tree.root.enabled = enabled
        lay_out(tree, SIZE)
        assert inner.look.grow == grow


CHOICES = {
    "direction": ["row", "column"],
    "width": ["auto", 60, "50%"],
    "height": ["auto", 40, "50%"],
    "max_width": ["auto", 90, "80%"],
    "margin": [0, 3, "auto", "2%"],
    "gap": [0, 4, "3%"],
    "aspect": [0, 0, 2],
    "padding": [0, 5, "5%"],
    "grow": [0, 1],
    "wrap": [True, False],
    "align": ["start", "stretch", "center"],
    "overflow": ["visible", "clip", "scroll"],
    "position": ["flow", "flow", "absolute"],
    "opacity": [0, 0.5, 1],
    "radius": [0, 6],
    "offset": [0, 7],
    "background": ["red", "none"],
}


def edit(dice, tree, number):
    widget, kind = dice.choice([*tree.root.walk()]), dice.randrange(8)
    if kind == 0 and widget.parent:
        widget.visible = not widget.visible
    elif kind < 3 and isinstance(widget, Words):
        widget.text = "x" * dice.randrange(1, 30)
    elif kind < 3:
        children = [each for each in widget.children if dice.random() < 0.9]
        children.append(dice.choice([Words, Scroller, Scroller])(f"n{number}"))
        widget.set_children(dice.sample(children, len(children)))
    elif kind == 3 and isinstance(widget, Scroller):
        widget.scroll = 0, dice.randrange(50)
    else:
        widget.set_style(key := dice.choice([*CHOICES]), dice.choice(CHOICES[key]))


def described(tree, size):
    parts = [(each.painted.shapes, *each[1:]) for each in paint(tree, size).parts]
    return parts, [each.rect for each in tree.root.walk()]


@pytest.mark.parametrize("seed", range(4))
def test_edits_give_what_a_fresh_layout_gives(seed):
    dice, tree = random.Random(seed), Tree(Scroller("root"))
    for number in range(160):
        edit(dice, tree, number)
        size = (SIZE, (500, 300))[number // 50 % 2]
        kept = described(tree, size)
        if number % 8 == 7:
            forget_layout(tree)
            assert kept == described(tree, size)


def test_boxes_go_with_their_widgets_and_the_solver_with_its_tree():
    tree = Tree(box())
    for number in range(5):
        tree.root.set_children([Words(f"t{number}")])
        paint(tree, SIZE)
    boxes = tree.cache["layout"]._boxes
    assert len(boxes.of) == len(tree.cache["painting"]._shapes) == 2
    gone = weakref.ref(boxes.solver)
    del tree, boxes
    gc.collect()
    assert gone() is None


def test_an_error_in_measure_is_raised_and_the_next_layout_is_right():
    words = Words("words", text="abc")
    tree = Tree(box(words, align="start"))
    words.measure = lambda width: 1 / 0
    with pytest.raises(ZeroDivisionError):
        lay_out(tree, SIZE)
    del words.measure
    lay_out(tree, SIZE)
    assert words.rect == (0, 0, 30, 20)


def test_a_tree_may_be_only_so_deep():
    deep = innermost = Words("innermost", text="a")
    for _ in range(DEEPEST - 1):
        deep = box(deep, padding=1)
    assert paint(Tree(deep), SIZE).parts and innermost.rect.x == DEEPEST - 1
    with pytest.raises(WireworkError, match="'innermost' is inside more than"):
        lay_out(Tree(box(deep)), SIZE)


def test_loading_the_solver_leaves_logging_alone(monkeypatch):
    for name in [each for each in sys.modules if each.startswith("stretchable")]:
        if "taffylib" not in name:
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(logging.root, "handlers", [])
    solver._binding.__wrapped__()
    assert logging.root.handlers == []


def test_a_saved_theme_restyles_a_screen_that_is_showing(write):
    path = write("a.theme.toml", "[styles.a]\nheight = 5")
    tree = Tree(box(inner := box(classes=["a"])), Sheet(theme=str(path)))
    paint(tree, SIZE)
    write("a.theme.toml", "[styles.a]\nheight = 50")
    paint(tree, SIZE)
    assert inner.rect.height == 50

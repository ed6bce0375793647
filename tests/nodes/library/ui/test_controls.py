"""The widgets that answer input."""

import pytest

from support.inputs import names, overhear
from support.menus import in_menu, point, spot, tap
from wirework.nodes.library.ui.label import Label
from wirework.runtime.ui.painting.shapes import Text


def drag(game, start, *places):
    point(game, *start)
    game.input.press("mouse_left")
    for place in places:
        point(game, *place)
        game.step()
    game.input.release("mouse_left")
    game.step()


def readings(game, name, *controls):
    return [tap(game, control) or game.ui.read(name) for control in controls]


def painted_texts(game):
    shapes = (s for each in game.view().screens for p in each.parts for s in p.painted.shapes)
    return [each.paragraph.text for each in shapes if isinstance(each, Text)]


def test_a_checkbox_turns_over_at_each_accept_and_does_not_repeat():
    game = in_menu()
    assert readings(game, "music", "enter", "space", "pad_a") == [False, True, False]
    game.input.hold("enter", 0.52)
    assert game.ui.read("music")


def test_a_slider_follows_a_drag_far_outside_it_and_sets_its_variable():
    game = in_menu()
    heard, slider = overhear(game), game.ui.find("loudness")
    x, y = spot(game, "loudness")
    drag(game, (x + 5, y))  # on the knob
    assert (slider.value, names(heard, "ui.changed")) == (0.5, [])
    drag(game, (x, y), (1270, 700), (1275, 10))
    assert (slider.screen.volume, names(heard, "ui.changed")) == (1.0, ["ui.changed"])


@pytest.mark.parametrize(
    ("ports", "values"),
    [
        ({}, [0.55, 0.6, 0.55, 1.0, 0.95, 0.0, 0.2]),
        ({"step": 0.3}, [0.6, 0.9, 0.6, 1.0, 0.9, 0.0, 0.3]),
        ({"low": 1.0, "high": -1.0}, [0.4, 0.3, 0.4, -1.0, -0.9, 1.0, 0.6]),
    ],
)
def test_a_slider_steps_to_round_numbers(ports, values):
    game = in_menu()
    for port, value in ports.items():
        setattr(game.ui.find("loudness"), port, value)
    keys = ["down", "right", "right", "left", "end", "left", "home", "page_up"]
    assert readings(game, "loudness", *keys)[1:] == values


def test_a_held_arrow_stops_at_the_end_of_a_slider_and_a_new_press_leaves_it():
    game = in_menu()
    game.input.tap("down")
    game.input.hold("control:right", 1.5)
    assert (game.ui.read("loudness"), game.ui.focused) == (1.0, "loudness")
    tap(game, "right")
    assert game.ui.focused == "slots"


def test_a_choice_steps_to_its_ends_and_accept_goes_round():
    game = in_menu()
    game.ui.hover("quality")
    keys = ["left", "left", "left", "enter", "enter", "enter"]
    assert readings(game, "quality", *keys) == ["medium", "low", "low", "medium", "high", "low"]


def test_a_long_list_paints_only_the_rows_in_view_and_shows_the_selected_one():
    game = in_menu()
    slots = game.ui.find("slots")
    slots.items = [f"Save {number}" for number in range(50_000)]
    game.ui.choose("slots", "Save 41234")
    rows = [text for text in painted_texts(game) if text.startswith("Save")]
    assert "Save 41234" in rows and len(rows) <= 9
    assert readings(game, "slots", "down", "page_up", "end") == [
        *("Save 41235", "Save 41228", "Save 49999")
    ]
    slots.index = 7  # as a graph would
    assert "Save 7" in painted_texts(game)
    game.input.move("mouse_wheel", -20)
    game.step()
    assert "Save 7" not in painted_texts(game)
    slots.items = ["Only"]
    assert "Only" in painted_texts(game)


def test_a_list_submits_at_a_double_click_and_a_drag_selects_nothing():
    game = in_menu()
    heard, slots = overhear(game), game.ui.find("slots")
    game.ui.choose("slots", 1)
    game.ui.choose("slots", 1)
    assert names(heard, "ui.") == ["ui.focused", "ui.changed"]
    game.ui.choose("slots", 0, submit=True)
    assert names(heard, "ui.") == ["ui.changed", "ui.submitted"]
    slots.items = ["Row"] * 100
    x, y = spot(game, "slots")
    drag(game, (x, y), (x, y - 100))
    assert (slots.index, slots.offset()) == (0, pytest.approx((0, 100)))


def test_a_scroll_area_answers_the_wheel_the_keys_and_the_right_stick():
    game = in_menu()
    game.ui.hover("row_1")
    area = game.ui.find("area")
    game.input.move("mouse_wheel", -1.5)
    game.step()
    assert area.offset() == (0, 120)
    end = area.limits()[1]
    assert readings(game, "area", "end", "page_up", "home") == [(0, end), (0, end - 270), (0, 0)]
    game.input.hold("pad_right_stick", 0.1, (0, -1))
    assert area.offset() == pytest.approx((0, 120))


def test_dragging_a_button_scrolls_its_area_and_clicks_nothing():
    game = in_menu()
    heard, (x, y) = overhear(game), spot(game, "row_3")
    drag(game, (x, y), (x, y - 20), (x, y - 90))
    assert (game.ui.read("area"), names(heard, "ui.clicked")) == (pytest.approx((0, 90)), [])


def test_the_thumb_stays_under_the_pointer():
    game = in_menu()
    x, y = spot(game, "area", 0.97, 0.1)
    area = game.ui.find("area")
    before = area._thumb(1).y
    drag(game, (x, y), (x + 300, y + 900), (x - 90, y + 50))
    assert area._thumb(1).y == pytest.approx(before + 50)
    drag(game, spot(game, "area", 0.97, 0.99))
    assert area.offset() == area.limits()


def test_a_scroll_area_of_text_takes_the_focus_and_the_arrows():
    game = in_menu()
    game.ui.find("area").set_children([Label("story", text="Once upon a time. " * 60)])
    game.ui.click("area")
    assert (readings(game, "area", "down", "down"), game.ui.focused) == ([(0, 40), (0, 80)], "area")


def test_a_dialog_is_in_the_middle_and_in_front_at_any_aspect():
    game = in_menu()
    game.ui.click("quit")
    for aspect in 16 / 9, 3.0:
        game.input.feed([["aspect", aspect]])
        game.step()
        assert spot(game, "ask") == pytest.approx((360 * aspect, 360))
    assert painted_texts(game)[-3:] == ["Leave the game?", "Yes", "No"]
    game.ui.find("ask").closable = False
    game.ui.back()
    assert game.ui.shows("ask")


@pytest.mark.parametrize("control", ["j", "enter", "m", "mouse_right"])
def test_a_binding_takes_the_next_press_and_nothing_else_hears_it(control):
    game = in_menu()
    game.ui.click("Space")
    heard = overhear(game)
    assert game.ui.shows("Press…")
    game.input.hold(control, 0.1)
    game.step()
    assert game.input.bindings("jump") == [control, "pad_a"] and game.ui.read("key") == control
    assert not game.ui.shows("Press…") and not names(heard, "action")


@pytest.mark.parametrize("control", ["escape", "pad_b", None])
def test_a_binding_is_left_alone_by_escape_the_other_device_or_time(control):
    game = in_menu()
    game.ui.click("key")
    tap(game, control) if control else game.advance(1.05)
    assert game.ui.shows("Space") and game.input.bindings("jump") == ["space", "pad_a"]

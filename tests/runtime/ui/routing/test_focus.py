import pytest

from support.charts import to
from support.games import thing
from support.graphs import toml
from support.inputs import names, overhear, project
from support.menus import in_menu, playing, point, spot, tap
from wirework.compiler import load_game
from wirework.nodes.library.ui.button import Button
from wirework.nodes.library.ui.dialog import Dialog


def trail(game, *controls):
    return [tap(game, control) or game.ui.focused for control in controls]


def is_in_view(game, name):
    game.view()
    widget = game.ui.find(name)
    return widget.clip[1] <= widget.rect.y and widget.rect.y + widget.rect.height <= widget.clip[3]


def test_a_menu_opens_with_the_focus_on_its_first_widget_and_with_no_event():
    game = playing()
    heard = overhear(game)
    tap(game, "m")
    assert (game.ui.focused, names(heard, "ui")) == ("music", [])


def test_tab_goes_in_the_order_of_the_tree_and_past_what_is_disabled():
    game = in_menu()
    assert trail(game, *["tab"] * 6) == ["loudness", "quality", "name", "key", "slots", "row_0"]
    game.input.press("shift")
    assert trail(game, *["tab"] * 7)[-2:] == ["music", "quit"]


@pytest.mark.parametrize("device", ["", "pad_"])
def test_arrows_go_by_place(device):
    game = in_menu()
    ways = ["down", "down", "down", "down", "right", "right", "down", "left"]
    assert trail(game, *(device + way for way in ways)) == [
        *("loudness", "quality", "name", "key", "slots", "row_0", "row_1", "slots")
    ]


def test_a_scroll_area_is_gone_through_before_it_is_left_and_follows_the_focus():
    game = in_menu()
    game.ui.hover("row_3")
    for number in range(4, 12):
        assert trail(game, "down") == [f"row_{number}"]
        assert is_in_view(game, f"row_{number}")
    assert trail(game, "down", "up") == ["resume", "row_11"]


def test_a_press_wraps_round_and_a_repeat_does_not():
    game = in_menu()
    assert trail(game, "up") == ["key"]
    game.input.hold("control:up", 1.0)
    assert game.ui.focused == "music"


def test_a_stick_steps_once_and_then_repeats_whatever_it_trembles():
    game = in_menu()
    game.ui.hover("row_0")
    heard, ticks = overhear(game), []
    for tick in range(40):
        game.input.move("pad_left_stick", 0.6 + tick % 2 * 0.15 if tick else 0, -0.7)
        game.step()
        ticks += [tick] * len(names(heard, "ui.focused"))
    assert ticks == [0, 24, 29, 34, 39]  # after 0.4 s, and then every 0.08 s


def test_a_stick_that_was_leaning_as_the_menu_opened_moves_nothing():
    game = playing()
    game.input.move("pad_left_stick", 0, 1)
    tap(game, "pad_start")
    game.input.move("pad_left_stick", 0.1, 0.9)
    game.advance(0.6)
    assert game.ui.focused == "music"


def test_the_focus_follows_a_moving_pointer_but_not_out_of_a_text_field():
    game = in_menu()
    game.ui.hover("quality")
    assert trail(game, "up") == ["loudness"]
    game.ui.click("name")
    game.ui.hover("quit")
    assert game.ui.focused == "name"


def test_a_dialog_keeps_the_focus_and_gives_it_back():
    game = in_menu()
    game.ui.click("Quit")
    assert game.ui.focused == "no"
    assert trail(game, "tab", "tab", "up", "left", "escape") == ["yes", "no", "no", "yes", "quit"]
    assert game.ui.screens == ["hud", "menu"]
    assert trail(game, "enter", "enter") == ["no", "quit"]


def test_dialogs_within_dialogs_give_it_back_through_each_other():
    game = in_menu()
    inner, ask = Dialog("inner", [Button("ok")], visible=False), game.ui.find("ask")
    ask.set_children([*ask.children, inner])
    game.ui.click("Quit")
    inner.visible = True
    assert trail(game, "tab") == ["ok"]
    ask.visible = False
    game.step()
    assert game.ui.focused == "quit"


def test_the_focus_moves_on_from_a_widget_that_hides_is_disabled_or_goes():
    game = in_menu()
    area, found = game.ui.find("area"), []
    game.ui.hover("row_2")
    for change in (
        lambda: setattr(game.ui.find("row_2"), "visible", False),
        lambda: setattr(game.ui.find("row_3"), "enabled", False),
        lambda: area.set_children(area.children[:4] + area.children[5:]),
        lambda: setattr(area, "visible", False),
    ):
        change()
        game.step()
        found.append(game.ui.focused)
    assert found == ["row_3", "row_4", "row_5", "music"]


def test_a_screen_under_a_modal_one_has_its_focus_back_afterwards():
    game = playing()
    game.ui.find("map").autofocus = True
    assert trail(game, "f1", "tab", "pad_start") == ["map", "chat", "music"]
    assert not game.ui.find("chat").is_focused
    assert trail(game, "escape") == ["chat"]


def test_a_press_is_kept_until_its_release_and_clicks_only_where_it_began():
    game = in_menu()
    heard = overhear(game)
    for end, told in ("resume", []), ("quit", ["ui.clicked"]):
        point(game, *spot(game, "quit"))
        game.input.press("mouse_left")
        point(game, *spot(game, "resume"))
        game.step()
        assert game.ui.find("quit").is_pressed and not game.ui.find("resume").is_hovered
        point(game, *spot(game, end))
        game.input.release("mouse_left")
        game.step()
        assert names(heard, "ui.clicked") == told


def test_nothing_is_hit_where_it_is_clipped_or_disabled_or_behind_a_dialog():
    game = in_menu()
    heard = overhear(game)
    for name in "row_7", "locked", "map":
        point(game, *spot(game, name))
        tap(game, "mouse_left")
    assert names(heard) == []
    game.ui.click("quit")
    point(game, *spot(game, "resume"))
    tap(game, "mouse_left")
    assert game.ui.shows("ask")


def test_a_paused_hud_takes_nothing():
    game = playing()
    game.pause()
    game.step()
    with pytest.raises(LookupError, match="doesn't run `while_paused`"):
        game.ui.click("map")
    heard = overhear(game)
    point(game, *spot(game, "map"))
    tap(game, "mouse_left")
    assert names(heard, "ui") == []


def test_a_dialog_on_a_hud_is_modal_while_it_shows_and_opens_afresh():
    game = playing()
    root, ask = game.ui.find("root"), Dialog("ask", [Button("a"), Button("b")], visible=False)
    root.set_children([*root.children, ask])
    for _ in range(2):
        ask.visible = True
        assert trail(game, "w", "tab") == ["a", "b"] and not game.input["move"].held
        assert trail(game, "escape", "w") == ["", ""] and game.input["move"].held


def test_back_goes_to_a_screen_with_no_focus_and_then_to_a_dialog_that_is_a_screen(write):
    leaving = {"type": "screen.exit"}
    note = {"type": "ui.label", "text": "Note"}
    graphs = {
        "note": toml(
            "screen",
            layer=1,
            nodes={
                "text": note,
                "back": {"type": "screen.on_back", "then": to("go")},
                "go": leaving,
            },
        ),
        "ask": toml(
            "screen", nodes={"box": {"type": "ui.dialog", "back": to("go")}, "go": leaving}
        ),
    }
    nodes = {name: {"type": f"{name}.graph.toml"} for name in graphs}
    game = load_game(project(write, nodes | {"it": thing(*graphs)}, graphs))
    heard = overhear(game)
    for left in ["ask"], []:
        assert game.input._door.takes_escape
        game.ui.back()
        assert (game.ui.screens, names(heard, "ui")) == (left, ["ui.back"])
    assert not game.input._door.takes_escape

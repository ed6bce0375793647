"""What the screens take from the game, and what they leave it."""

import random

import pytest

from support.charts import to
from support.games import thing
from support.graphs import through_json, toml
from support.inputs import names, overhear, project
from support.menus import button, in_menu, playing, point, setting, spot, tap
from wirework.compiler import load_game
from wirework.runtime.input.devices import Devices


def test_a_hud_takes_no_key_and_only_the_clicks_on_its_controls():
    game = playing()
    heard = overhear(game)
    tap(game, "space")
    assert "action.press.jump" in names(heard)
    point(game, *spot(game, "score"))
    tap(game, "mouse_left")
    game.step()
    assert {"action.press.fire", "pointer.enter", "pointer.click"} <= {*names(heard)}
    game.ui.click("map")
    assert names(heard) == ["ui.clicked", "pointer.leave", "picked.leave"]
    tap(game, "space")  # the button has not taken the focus
    assert names(heard, "action.press") == ["action.press.jump"]
    game.step()
    heard.clear()
    point(game, *spot(game, "tools", 0.01))  # the box round the controls
    tap(game, "mouse_left", "mouse_right")
    assert names(heard) == []


def test_a_modal_screen_takes_everything_but_the_actions_for_menus():
    game = in_menu()
    heard = overhear(game)
    point(game, 5, 5)
    game.input.move("mouse_motion", 30, 0)
    game.input.move("mouse_wheel", 2)
    game.input.tap("jump", "control:w", "mouse_left")
    game.advance(0.1)
    assert names(heard) == []
    tap(game, "pad_start")
    assert game.ui.screens == ["hud"]


def test_what_is_held_is_released_as_a_menu_opens_and_stays_so_until_pressed_again():
    game = playing()
    game.input.press("w", "m")
    game.step()
    heard = overhear(game)
    game.step()
    assert sorted(names(heard, "action.re")) == ["action.release.move"]
    assert game.input["menu"].held
    game.ui.click("Resume")
    game.advance(0.1)
    assert not game.input["move"].held
    game.input.release("w")
    game.input.press("w")
    game.step()
    assert game.input["move"].held


@pytest.mark.parametrize("control", ["space", "pad_a"])
def test_the_key_that_closes_a_menu_does_not_jump(control):
    game = in_menu()
    game.ui.hover("Resume")
    heard = overhear(game)
    game.input.hold(control, 0.6)
    game.step()
    assert (game.ui.screens, names(heard, "action"), names(heard, "input")) == (["hud"], [], [])
    tap(game, control)
    assert game.input["jump"].pressed


def test_a_worn_stick_is_given_back_to_the_game():
    game = in_menu()
    game.input.move("pad_left_stick", 0, -1)
    tap(game, "escape")
    for lean, is_held in (-0.9, False), (-0.25, False), (-0.9, True):
        game.input.move("pad_left_stick", 0, lean)
        game.step()
        assert game.input["move"].held == is_held


def test_typing_in_a_hud_takes_the_keys_until_escape_or_a_click_elsewhere():
    game = playing()
    for leave in (game.ui.back, lambda: game.input.click((0.5, 0.5))):
        game.ui.type("chat", "hello")
        tap(game, "space")
        assert not game.input["jump"].held and game.input._door.takes_escape
        leave()
        tap(game, "space")
        assert game.input["jump"].held and not game.ui.focused


def test_a_menu_frees_the_pointer_and_keeps_escape_from_the_window():
    game = playing()
    door = game.input._door
    door.capture(True)
    assert (door.is_captured, door.takes_escape) == (True, False)
    with pytest.raises(LookupError, match="the pointer is captured"):
        game.ui.click("map")
    tap(game, "m")
    assert (door.is_captured, door.takes_escape) == (False, True)
    point(game, *spot(game, "quit"))  # where the window puts it back
    game.step()
    assert game.ui.focused == "music"
    tap(game, "pad_b")
    assert (door.is_captured, game.ui.screens) == (True, ["hud"])


def test_a_drag_in_the_world_goes_over_the_hud_and_is_dropped_by_a_menu():
    game = playing()
    heard = overhear(game)
    point(game, 640, 360)
    game.input.press("mouse_left")
    point(game, *spot(game, "map"))
    game.step()
    assert "pointer.drag" in names(heard) and not game.ui.find("map").is_hovered
    tap(game, "m")
    game.step()
    assert "pointer.drop" in names(heard)


def test_signals_of_one_tick_meet_the_screens_in_turn():
    game = in_menu()
    heard = overhear(game)
    # Untick, go round to Quit, open its dialog, go to Yes, accept, and then jump.
    game.input.tap("enter")
    game.input.feed([["shift", 1], ["tab", 1], ["tab", 0], ["shift", 0]])
    game.input.tap("enter", "control:left", "enter", "space")
    game.advance(0.1)
    used = [(each.name, each.payload.get("widget")) for each in heard]
    assert [each for each in used if each[0].startswith(("ui.", "action.press"))] == [
        ("ui.changed", "music"),
        ("ui.focused", "quit"),
        ("ui.clicked", "quit"),
        ("ui.focused", "yes"),
        ("ui.clicked", "yes"),
        ("action.press.jump", None),
    ]


def test_a_restore_learns_that_a_key_which_a_menu_had_is_up():
    game, devices = in_menu(), Devices()
    devices.set_level("tab", 1)
    devices.send_to(game)
    game.step()
    held = game.snapshot()
    devices.set_level("tab", 0)
    devices.send_to(game)
    game.restore(held)
    devices.send_to(game)
    game.advance(0.6)
    assert game.ui.focused == "loudness"


def mashing(chance, ticks):
    controls = [
        "m",
        "escape",
        "enter",
        "space",
        "tab",
        "up",
        "down",
        "left",
        "right",
        "w",
        "pad_a",
        "mouse_left",
        "mouse_left",
    ]
    for _ in range(ticks):
        signals = [
            [chance.choice(controls), chance.random() < 0.5] for _ in range(chance.randrange(3))
        ]
        signals += [["pointer", chance.random(), chance.random()]] * (chance.random() < 0.3)
        signals += [["pad_left_stick", chance.uniform(-1, 1), 0.3]] * (chance.random() < 0.1)
        yield signals + [["mouse_wheel", chance.uniform(-2, 2)]] * (chance.random() < 0.1)
    yield [*([name, 0] for name in controls), ["pad_left_stick", 0, 0]]
    yield from [[]] * 20


@pytest.mark.parametrize("seed", range(2))
def test_mashing_leaves_nothing_stuck_and_goes_the_same_way_after_a_restore(seed):
    game, other = playing(), playing()
    heard, script = overhear(game), list(mashing(random.Random(seed), 250))
    for tick, signals in enumerate(script):
        game.input.feed(signals)
        game.step()
        if tick % 50 == 20:
            other.restore(through_json(game.snapshot()))
            game.view()  # which the other never takes
        elif tick > 20:
            other.input.feed(signals)
            other.step()
        if tick % 50 == 19 and tick > 20:
            assert through_json(other.snapshot()) == through_json(game.snapshot())
    told = names(heard)
    assert told.count("ui.focused") > 5 and told.count("action.press.jump") > 0
    for action in ("jump", "fire", "move", "menu"):
        assert told.count(f"action.press.{action}") == told.count(f"action.release.{action}")
    state = game.input._door.actions.state
    assert not (state.withheld or state.swallowed or game.input._door.gate.router.held)


@pytest.mark.parametrize(
    ("text", "fault"),
    [(5, "one piece of text"), ("a" * 70_000, "the limit")],
    ids=["number", "long"],
)
def test_bad_text_is_refused(text, fault):
    with pytest.raises(ValueError, match=fault):
        playing().input.feed([["text", text]])


def test_the_world_does_not_hear_afterwards_of_the_clicks_in_a_pause(write):
    counting = {
        "heard": {"type": "on.event", "event": "ui.clicked", "then": to("note")},
        "note": setting("last", {"expr": "ui.clicked.widget"}),
    }
    variables = {"last": {"type": "str", "default": ""}}
    graphs = {
        "menu": toml("screen", while_paused=True, nodes={"go": button("Go")}),
        "awake": toml("activity", while_paused=True, variables=variables, nodes=counting),
        "asleep": toml("activity", variables=variables, nodes=counting),
    }
    nodes = {name: {"type": f"{name}.graph.toml"} for name in graphs}
    game = load_game(project(write, nodes | {"it": thing(*graphs)}, graphs))
    game.pause()
    game.ui.click("Go")
    game.resume()
    game.advance(0.1)
    assert (game.graphs["it/awake"].last, game.graphs["it/asleep"].last) == ("go", "")


def test_keys_in_the_same_tick_as_a_menus_own_key_meet_that_menu():
    game = playing()
    game.input.tap("m")
    game.input.tap("space")
    game.step()
    assert not game.input["jump"].pressed
    game.step()
    assert game.ui.read("music") is False

import math
import random

import pytest

from support.charts import to
from support.graphs import through_json, toml
from support.inputs import MAP, game_with, names, overhear
from wirework.runtime import Game, SnapshotError
from wirework.runtime.debugging.history import History
from wirework.runtime.input.controls import SOURCES, STICKS
from wirework.runtime.reloading import carry_over


@pytest.fixture
def game(write):
    return game_with(write)


def after(game, name):
    game.step()
    return tuple(game.input[name].vector)


def test_an_action_is_down_while_any_of_its_controls_is(game):
    heard = overhear(game)
    game.input.press("space", "pad_a")
    game.step()
    assert names(heard) == [
        *("input.press.space", "action.press.jump", "input.press.pad_a", "action.change.jump")
    ]
    game.input.release("space")
    game.advance(0.5)
    assert names(heard, "action") == []
    assert game.input["jump"][:4] == (True, False, False, 30)
    game.input.release("pad_a")
    game.step()
    assert names(heard, "action") == ["action.release.jump", "action.change.jump"]
    assert game.input["jump"][:4] == (False, False, True, 31)
    game.step()
    assert game.input["jump"][:4] == (False, False, False, 0)


def test_taps_within_one_tick_all_arrive_and_read_as_held_for_that_tick(game):
    heard = overhear(game)
    game.input.tap("space", "space", "d")
    assert after(game, "jump") == (1, 0) == tuple(game.input["move"].vector)
    assert names(heard, "action")[:4] == ["action.press.jump", "action.release.jump"] * 2
    assert game.input["jump"][:3] == (True, True, True) == game.input["space"][:3]
    assert after(game, "jump") == (0, 0) and not game.input["jump"].held
    assert names(heard) == ["action.change.jump", "action.change.move"]


def test_a_diagonal_is_no_faster_and_opposites_cancel(game):
    game.input.press("w", "d")
    assert after(game, "move") == pytest.approx((0.5**0.5, 0.5**0.5))
    game.input.press("a")
    assert after(game, "move") == (0, 1)
    game.input.press("q")
    assert after(game, "zoom") == (-1, 0)


def test_a_sticks_dead_zone_is_round_and_its_range_starts_from_zero(game):
    game.input.move("pad_right_stick", 0.35, 0.35)
    assert after(game, "look") == (0, 0)
    game.input.move("pad_right_stick", 0.45, 0.6)  # 0.75 long, so halfway out
    assert after(game, "look") == pytest.approx((2 * 0.3, -0.4))
    game.input.move("pad_left_stick_x", 1)
    game.input.move("pad_left_stick_y", -1)  # a square gate's corner
    assert math.hypot(*after(game, "move")) == pytest.approx(1)
    assert game.input["pad_left_stick_down"].held and not game.input["pad_left_stick_up"].held


def test_a_trembling_trigger_fires_once(game):
    heard = overhear(game)
    for pull in (0.3, 0.58, 0.56, 0.58, 0.52, 0.6):
        game.input.move("pad_right_trigger", pull)
        game.step()
    assert [n for n in names(heard, "action") if "change" not in n] == ["action.press.fire"]


@pytest.mark.parametrize("rate", [30, 144])
def test_the_mouse_goes_as_far_at_any_tick_rate(write, rate):
    game = game_with(write, settings=f"tick_rate = {rate}\n{MAP}")
    heard = overhear(game)
    game.input.move("mouse_motion", 30, 0)
    game.input.move("mouse_motion_x", 20)
    for turn in (-0.75, -0.75, -1):
        game.input.move("mouse_wheel", turn)
    assert after(game, "look")[0] / rate == pytest.approx(0.050)
    assert game.input["zoom"].vector.x / rate == pytest.approx(-2.5)
    assert names(heard, "input.press") == ["input.press.mouse_wheel_down"] * 2
    assert after(game, "look") == (0, 0) and game.input["look"].released


def test_an_action_hides_the_key_of_its_name_unless_that_is_asked_for(game):
    game.input.press("left")
    game.step()
    assert game.input["left"].held and not game.input["control:left"].held
    game.input.hold("move", 0.5, (0.1, 0))
    assert game.clock.tick == 31 and game.input["move"].vector.x == pytest.approx(0.1)
    assert after(game, "move") == (0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.press("jmup"), "no input action or control 'jmup'. Did you mean 'jump'"),
        (lambda it: it.press("move"), "'move' is no button"),
        (lambda it: it.move("move", 1), "takes x and y"),
        (lambda it: it.move("pad_left_stick", 2, 0), "goes from -1 to 1"),
        (lambda it: it.move("move", math.nan, 0), "finite"),
        (lambda it: it.feed([["w", 1], ["W", 1]]), "no signal 'W'. Did you mean 'w'"),
        (lambda it: it.bind("jump", "wasd"), "is a vector, and the action is a button"),
        (lambda it: it.click("it"), "has no camera"),
    ],
)
def test_a_wrong_call_is_refused_at_once_and_leaves_nothing(game, call, message):
    with pytest.raises((LookupError, ValueError), match=message):
        call(game.input)
    game.step()
    assert not game.input.taken


def test_rebinding_moves_an_action_and_lets_go_of_the_old_key(game):
    game.input.press("space")
    game.step()
    game.input.bind("jump", "k")
    assert game.input.bindings("jump") == ["k"]
    assert after(game, "jump") == (0, 0) and game.input["jump"].released
    game.input.press("k")
    assert after(game, "jump") == (1, 0)
    game.input.reset()
    assert game.input.bindings("jump") == ["space", "pad_a"]


def some_signals(chance):
    for _ in range(chance.randrange(4)):
        source = chance.choice(
            ["w", "d", "space", "k", "pad_right_trigger", "mouse_wheel", *STICKS]
        )
        level = chance.choice([0, 1, chance.random()])
        yield [source, level, -chance.random()] if source in STICKS else [source, level]
    if chance.random() < 0.1:
        yield ["bind", "jump", chance.choice([None, ["k"]])]


def test_what_a_tick_took_replays_from_any_snapshot(game):
    chance, heard, record = random.Random(1), overhear(game), []
    for _ in range(60):
        start = through_json(game.snapshot())
        game.input.feed(some_signals(chance))
        game.step()
        record.append((start, through_json(game.input.taken), heard.copy(), game.snapshot()))
        heard.clear()
    assert sum(len(events) for _, _, events, _ in record) > 100
    for first in range(0, 60, 13):
        other = Game(game.settings, game.folder)
        other.restore(record[first][0])
        heard = overhear(other)
        for _, signals, events, end in record[first:]:
            other.input.feed(signals)
            other.step()
            assert (heard, through_json(other.snapshot())) == (events, through_json(end))
            heard.clear()


def test_a_snapshot_holds_what_is_waiting_and_a_bad_one_changes_nothing(game):
    game.input.press("space")
    saved = through_json(game.snapshot())
    other = Game(game.settings, game.folder)
    with pytest.raises(SnapshotError, match="the input"):
        other.restore(saved | {"input": {"pads": "two"}, "clock": [9, 0]})
    assert other.clock.tick == 0
    other.restore(saved)
    assert after(other, "jump") == (1, 0)


def test_a_reload_keeps_keys_down_and_follows_the_edited_map(game, write):
    game.input.bind("zoom", "pad_left_stick_x")
    game.input.press("w", "space")
    game.step()
    edited = game_with(write, settings='[input]\nmove = "wasd"\nzoom = "z"\nduck = "space"')
    new, _ = carry_over(game, edited.settings)
    heard = overhear(new)
    assert after(new, "move") == (0, 1)
    assert names(heard) == ["action.press.duck", "action.change.duck"]
    assert new.input.bindings("zoom") == ["z"]


def test_keys_and_bindings_outlive_a_level(write):
    nodes = {"key": {"type": "on.event", "event": "action.press.jump", "then": to("again")}}
    game = game_with(write, toml("activity", nodes=nodes | {"again": {"type": "level.restart"}}))
    first = game.world
    game.input.bind("jump", "k")
    game.input.press("k", "w")
    game.advance(0.2)
    assert game.world is not first and game.input.bindings("jump") == ["k"]
    assert game.world.input.read("move")[:4] == (True, False, False, 11)


def test_the_studio_takes_back_a_tick_with_the_input_that_led_to_it(game):
    history = History(game)
    for key in ("w", "d", "space"):
        game.input.press(key)
        wanted = through_json(game.snapshot())
        history.before_tick()
        game.step()
    history.take_back()
    assert through_json(game.snapshot()) == wanted


def test_every_source_can_be_fed(game):
    game.input.feed([n, 1, 1] if n in (*STICKS, "mouse_motion") else [n, 1] for n in SOURCES)
    game.step()
    assert all(game.input[name].held for name in ("jump", "fire", "left", "look", "zoom", "f12"))

"""The screens, used as a player uses them."""

import os
import re
from pathlib import Path

import pytest

from wirework.compiler.testing import expect


@pytest.fixture
def game(wirework):
    game = wirework.game()
    game.step()
    return game


def click(game, *targets):
    for each in targets:
        game.ui.click(each, within=game.ui.screens[-1])
        game.advance(0.05)


def press(game, *controls):
    for each in controls:
        game.input.tap(each)
        game.advance(0.05)


def test_from_the_title_a_player_who_heeds_the_warnings_wins(game, bot):
    assert game.ui.screens == ["title"] and not game.ui.shows("Continue")
    click(game, "New game")
    assert bot.play(120) == "victory"  # it takes about a minute
    healths = [game.graph(f"{each.path}/brain")["health"] for each in game.world.tagged("guard")]
    assert healths == [0] * 5 and game.graph("player/wounds")["health"] > 0
    game.advance(2)
    assert game.ui.shows("VICTORY") and "sounds/victory.mid" in game.sounds()
    click(game, "Quit to title")
    assert game.ui.screens == ["title"] and len(bot.foes()) == 5


def test_the_health_bar_falls_and_after_a_defeat_he_plays_again(game):
    press(game, "enter")
    for health in (40, 0):
        game.graph("player/wounds").send("hurt", damage=60.0)
        game.advance(1)
        assert health == 0 or game.ui.read("life_bar") == pytest.approx(health, abs=0.1)
    press(game, "space")  # a last dodge presses no button
    game.advance(1)
    assert game.ui.shows("DEFEAT")
    press(game, "enter")
    assert game.ui.screens == ["hud"] and game.ui.read("life_bar") == 100


def test_settings_count_at_once_and_the_hints_follow_the_bindings(game):
    click(game, "Settings")
    game.ui.choose("quality", "low")
    game.ui.slide("music/slider", 0.25)
    game.ui.choose("page", "controls")
    click(game, "dodge/key")
    press(game, "f", "escape")
    assert (game.preferences["quality"], game.preferences["volume.music"]) == ("low", 0.25)
    click(game, "New game")
    assert (game.ui.read("dodge/key"), game.ui.read("move/key")) == ("F", "W A S D")
    press(game, "f")
    expect(game.graph("player/controls")).to_be_in("dodging")

    press(game, "escape")
    click(game, "Settings", "Defaults", "Cancel")
    assert game.preferences["quality"] == "low"
    click(game, "Defaults", "Reset")
    assert (game.ui.read("quality"), game.ui.read("music/slider")) == ("high", 1)
    assert game.input.bindings("dodge")[0] == "space"


def test_a_gamepad_alone_plays_pauses_and_saves(game, bot):
    press(game, "pad_a")
    assert (game.ui.read("dodge/key"), game.ui.read("turn/key")) == ("A", "Right Stick")
    expect(game.graph("player/controls")).not_to_have_entered("dodging")
    press(game, "pad_start")
    places = [bot.place(each) for each in bot.foes()]
    press(game, "pad_down", "pad_a", "pad_down", "pad_a", "pad_b")
    assert game.saves() == ["Slot 2"] and game.ui.screens == ["pause"]
    assert [bot.place(each) for each in bot.foes()] == places
    press(game, "pad_start", "pad_y")
    assert game.ui.screens == ["hud"] and [bot.place(each) for each in bot.foes()] != places


def test_a_save_is_loaded_and_nothing_is_lost_unasked(game, bot):
    click(game, "New game")
    game.input.hold("move", 0.5, (1, 0))
    game.advance(0.3)
    press(game, "escape")
    click(game, "Save", "Slot 1")
    saved = bot.here
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d", game.ui.read("slots/0/when"))
    assert game.ui.read("slots/1/when") == "Empty"
    click(game, "Back", "Resume")
    game.input.hold("move", 0.5, (0, 1))
    press(game, "p")
    for way_in in (["Save", "Slot 1"], ["Load", "Slot 1"], ["Restart"], ["Quit to title"]):
        click(game, *way_in)
        assert game.ui.screens[-1] == "confirm"
        press(game, "enter", *["escape"] * (len(way_in) - 1))
        assert game.ui.screens == ["pause"] and bot.here != saved
    click(game, "Load", "Slot 1", "Load it")
    assert (game.ui.screens, game.is_paused, bot.here) == (["hud"], False, saved)

    press(game, "escape")
    click(game, "Quit to title", "Quit")
    assert bot.here != saved
    click(game, "Continue")
    assert (game.ui.screens, bot.here) == (["hud"], saved)

    [file] = Path(os.environ["WIREWORK_SAVES"]).rglob("*.save")
    file.write_bytes(file.read_bytes()[:999])
    press(game, "escape")
    click(game, "Load", "Slot 1", "Load it")
    assert game.ui.read("trouble").startswith("Slot 1 failed to load") and bot.here == saved

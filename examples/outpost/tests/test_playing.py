"""Whole games, played through the input alone."""

import json


def test_a_player_who_heeds_the_warnings_wins(game, bot):
    assert bot.play(100) == "victory"  # it takes about a minute
    assert game.graphs["rules/referee"].states == ["won"]
    assert all(game.graphs[f"{each.path}/brain"].health == 0 for each in game.world.tagged("guard"))
    assert len(game.world.tagged("guard")) == 5 and game.graphs["player/wounds"].health > 0


def test_one_who_only_walks_up_to_the_guards_loses_and_can_play_again(game, bot):
    assert bot.play(60, strikes=False, dodges=False) == "defeat"
    assert game.graphs["rules/referee"].states == ["lost"]
    assert game.graphs["player/wounds"].health == 0
    place = bot.here
    game.input.hold("move", 1.5, (1, 0))
    assert bot.here == place and game.world.forward(game.world.find("player/figure")).y > 0.9
    assert game.graphs[f"{bot.foes()[0].path}/brain"].states == ["gloat"]

    game.input.tap("r")
    game.advance(0.5)
    assert (bot.ending, game.graphs["player/wounds"].health, len(bot.foes())) == (None, 100, 5)


def test_to_fall_with_the_last_guard_is_only_a_defeat(game, bot):
    game.advance(0.2)
    for each in [*bot.foes(), game.world.find("player")]:
        game.graphs[f"{each.path}/wounds"].send("hurt", damage=1000.0)
    game.advance(0.3)
    assert bot.ending == "defeat" and game.graphs["rules/referee"].states == ["lost"]


def test_guards_that_are_destroyed_count_as_down(game, bot):
    game.advance(0.2)
    for each in bot.foes():
        assert bot.ending is None
        game.destroy(each.path)
        game.advance(0.2)
    assert bot.ending == "victory"


def test_a_game_saved_in_mid_fight_goes_on_just_as_the_first(game, bot, new_game):
    bot.play(30, until=lambda: min(game.graphs[f"{e.path}/brain"].health for e in bot.foes()) < 90)
    game.input.tap("strike")
    game.advance(0.15)
    other = new_game(seed=99)
    other.restore(json.loads(json.dumps(saved := game.snapshot())))
    for each in (bot, type(bot)(other)):
        each.play(6)
    assert other.snapshot() == game.snapshot() != saved

"""Whole games, played through the input alone."""

from wirework.compiler.testing import expect


def test_one_who_only_walks_up_to_the_guards_loses_and_can_play_again(game, bot):
    assert bot.play(60, strikes=False, dodges=False) == "defeat"
    expect(game.graph("rules/referee")).to_be_in("lost")
    expect(wounds := game.graph("player/wounds")).to_have(health=0)
    place = bot.here
    game.input.hold("move", 1.5, (1, 0))
    assert bot.here == place
    assert bot.is_on_his_back("player")
    expect(game.graph(f"{bot.foes()[0].path}/brain")).to_be_in("gloat")
    expect(bot.foes()[0]).to_be_playing("gloat")

    game.input.tap("r")
    game.advance(0.5)
    assert (bot.ending, wounds["health"], len(bot.foes())) == (None, 100, 5)
    game.input.tap("escape")
    game.advance(0.1)
    assert game.finished


def test_to_fall_with_the_last_guard_is_only_a_defeat(game, bot):
    game.advance(0.2)
    for each in [*bot.foes(), game.object("player")]:
        game.graph(f"{each.path}/wounds").send("hurt", damage=1000.0)
    game.advance(0.3)
    assert bot.ending == "defeat"
    expect(game.graph("rules/referee")).to_be_in("lost")
    expect(game.graph("rules/referee")).not_to_have_entered("won")


def test_guards_that_are_destroyed_count_as_down(game, bot):
    game.advance(0.2)
    for each in bot.foes():
        assert bot.ending is None
        game.destroy(each.path)
        game.advance(0.2)
    assert bot.ending == "victory"


def test_a_game_saved_in_mid_fight_goes_on_just_as_the_first(wirework, game, bot, tmp_path):
    brains = [game.graph(f"{each.path}/brain") for each in bot.foes()]
    bot.play(30, until=lambda: min(each["health"] for each in brains) < 90)
    game.input.tap("strike")
    game.advance(0.15)
    saved = game.snapshot(tmp_path / "fight.json")
    other = wirework.game("scenes/arena.scene.toml", seed=99)
    other.restore(tmp_path / "fight.json")
    game.forget()
    for each in (bot, type(bot)(other)):
        each.play(6)
    assert other.snapshot() == game.snapshot() != saved
    assert other.history == game.history != []


def test_the_plan_draws_the_scene_before_it_maps_the_tones(wirework):
    expect(wirework.plan()).to_run("opaque", "sky", "tone")


def test_the_first_frame_keeps_to_its_budget(game):
    expect(game).to_cost_at_most(draws=120, triangles=50_000, mebibytes=96, quality="medium")
    # Ambient occlusion draws every opaque part once more.
    expect(game).to_cost_at_most(draws=165, triangles=55_000, mebibytes=96, quality="high")

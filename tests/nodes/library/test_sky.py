"""The hour and the weather as game state."""

import pytest

from support.games import alone, doing, game_of, thing
from support.graphs import through_json, toml
from wirework.compiler import load_game
from wirework.nodes import Context
from wirework.nodes.library import sky
from wirework.runtime.sky import rain_of, weather_of


def ruled(write, kind, ports, **keys):
    write("rule.graph.toml", doing(kind, **keys))
    nodes = {"sky": {"type": "scene.sky", **ports}, "rule": {"type": "rule.graph.toml"}}
    return game_of(write, nodes | {"ruler": thing("rule")})


def context_of(game):
    return game.graphs["ruler/rule"].context


def test_the_hour_runs_past_midnight_and_comes_back_with_a_snapshot(write):
    game = ruled(write, "sky.set_hour", {"hour": 3, "day_length": 24}, hour=47.5)
    game.advance(0.25)
    saved = through_json(game.snapshot())
    game.advance(0.75)
    assert sky.hour(context_of(game)) == pytest.approx(0.5, abs=0.02)
    assert weather_of(game.view().fixtures).hour == pytest.approx(sky.hour(context_of(game)))
    game.graphs["ruler/rule"].send("stop")
    game.graphs["ruler/rule"].send("go")
    assert sky.hour(context_of(game)) == 23.5
    game.restore(saved)
    assert sky.hour(context_of(game)) == pytest.approx(23.75, abs=0.02)
    assert sky.daylight(context_of(game)) == 0


def test_a_day_length_of_0_stops_it_where_it_is(write):
    game = ruled(write, "sky.set_day_length", {"hour": 13, "day_length": 24}, day_length=0)
    game.advance(1)
    assert sky.hour(context_of(game)) == pytest.approx(13, abs=0.02)
    assert sky.daylight(context_of(game)) == 1


def test_rain_eases_off_and_things_dry_later(write):
    game = ruled(write, "sky.set_weather", {"rain": 1, "cover": 0.2}, rain=0, seconds=1)
    game.advance(0.5)
    assert sky.rain(context_of(game)) == pytest.approx(0.5, abs=0.02)
    assert rain_of(game.view().fixtures) == sky.rain(context_of(game))
    assert sky.cover(context_of(game)) == 1
    game.advance(0.6)
    assert (sky.rain(context_of(game)), sky.cover(context_of(game))) == (0, 0.2)
    assert weather_of(game.view().fixtures).wet > 0.9
    assert game.world.find("sky").fixture.at(100).wet == 0


def test_a_later_level_starts_at_its_own_hour(write):
    write("a.scene.toml", toml("scene", nodes={"it": thing()}))
    nodes = {"sky": {"type": "scene.sky", "hour": 6, "day_length": 24}}
    write("b.scene.toml", toml("scene", nodes=nodes))
    settings = 'scene = "a.scene.toml"\nlevels = ["b.scene.toml"]'
    game = load_game(write("wirework.toml", settings).parent)
    game.advance(1)
    game.load_level("b.scene.toml")
    game.advance(0.5)
    assert weather_of(game.view().fixtures).hour == pytest.approx(6.5, abs=0.06)


def test_the_first_sky_that_shows_gives_the_first_sun(write):
    nodes = {"a": {"type": "scene.sun"}, "b": {"type": "scene.sky", "hour": 7}}
    game = game_of(write, nodes | {"c": {"type": "scene.sky", "hour": 17}})
    assert [light.kind for light, _ in game.view().lights] == ["sun", "ambient", "sun"]
    assert game.view().lights[0][1][0, 2] > 0.8  # its back is to the east
    game.world.find("b").visible = False
    assert game.view().lights[0][1][0, 2] < -0.8


def test_a_scene_with_no_sky_says_so_but_a_graph_runs_alone(write):
    alone(write, "sky.set_hour", hour=3)
    assert sky.hour(Context()) == 10
    write("rule.graph.toml", doing("sky.set_hour"))
    with pytest.raises(Exception, match=r"the scene has no scene\.sky"):
        game_of(write, {"rule": {"type": "rule.graph.toml"}, "ruler": thing("rule")}).step()

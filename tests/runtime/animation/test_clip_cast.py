import pytest

from support.animated_games import at, bent, figure, orders, swung
from support.games import doing, game_of, near
from support.graphs import through_json
from support.rigs import arm
from wirework.runtime import WireworkError
from wirework.runtime.reloading import carry_over


def playing(write, chart=None, settings="", **ports):
    arm().save(write("arm.glb.import.toml", settings).with_name("arm.glb"))
    nodes = figure("hero", *["brain"] * bool(chart), animator={"type": "scene.animation", **ports})
    if chart:
        nodes["brain"] = {"type": write("brain.graph.toml", chart).name}
    return game_of(write, nodes)


def hand(game, seconds=0.0):
    game.advance(seconds)
    return at(game, "hero_sword")


def marks_in(game, ticks):
    found = []
    for _ in range(ticks):
        game.step()
        found += [(game.clock.tick, e.name, e.to) for e in game._pending if e.name[0] != "*"]
    return found


def test_one_node_plays_a_clip_round_and_round(write):
    game = playing(write, clip="bend", speed=0.5, start=0.25)
    assert hand(game) == near(*bent(0.25))
    assert hand(game, 1.0) == near(*bent(0.75))
    assert hand(game, 1.0) == near(*bent(0.25))


def test_a_door_waits_opens_holds_and_shuts_again_by_its_speed(write):
    speeds = {"open": 1, "shut": -2.0}
    chart = orders(
        **{k: {"type": "animation.set", "input": "speed", "value": v} for k, v in speeds.items()}
    )
    game = playing(write, chart, clip="bend", loop=False, speed=0)
    assert hand(game, 0.5) == near(*bent(0))
    game.send("open")
    assert hand(game, 1.5) == near(*bent(1))
    game.send("shut")
    assert hand(game, 0.25) == near(*bent(0.5))
    assert hand(game, 1.0) == near(*bent(0))


@pytest.mark.parametrize(
    ("speed", "expected"),
    [
        (2, [(1, "first"), (15, "half"), (30, "first"), (45, "half")]),
        (-2, [(1, "first"), (15, "half"), (30, "first"), (45, "half")]),
    ],
)
def test_marks_of_the_import_settings_come_once_a_lap_either_way(write, speed, expected):
    settings = "[clips.bend]\nmarks = { first = 0.0, half = 0.5 }"
    game = playing(write, settings=settings, clip="bend", speed=speed)
    assert marks_in(game, 50) == [(*each, "hero") for each in expected]


def test_a_clip_is_performed_once_after_a_fade_that_a_restore_keeps(write):
    game = playing(write, doing("animation.perform", motion="swing", fade=0.5), clip="bend")
    game.advance(1.1)
    assert (game.graphs["hero/brain"].states, hand(game)) == (["done"], near(*swung(1)))
    game.send("go")
    assert hand(game, 0.25) == near(*swung((1 + 0.25) / 2))  # half way from the held end
    saved = through_json(game.snapshot())
    later = hand(game, 0.1), game.snapshot()
    game.restore(saved)
    assert (hand(game, 0.1), game.snapshot()) == later


def test_an_edit_of_the_scene_changes_the_clip_and_keeps_the_playhead(write):
    game = playing(write, clip="bend")
    game.advance(0.5)
    new, notes = carry_over(game, playing(write, clip="swing", speed=0.5).settings)
    assert (notes, hand(new, 0.5)) == ([], near(*swung(0.75)))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"type": "animation.play", "motion": "swimg"}, "no clip 'swimg'. Did you mean 'swing'"),
        ({"type": "animation.set", "input": "sped"}, "can't be given sped = 0.0"),
        ({"type": "animation.set_morph", "morph": "bulg"}, "did you mean 'bulge'"),
        ({"type": "animation.play", "motion": "a", "object": "hero_sword"}, "isn't animated"),
    ],
)
def test_a_wrong_name_in_play_is_a_clear_error(write, action, message):
    game = playing(write, orders(go=action))
    game.send("go")
    with pytest.raises((LookupError, TypeError, WireworkError), match=message):
        game.step()

"""Clips among bodies, levels and saves."""

import pytest

from support.charts import to
from support.clips import clip, track
from support.games import game_of, near, thing
from support.graphs import through_json, toml
from support.packs import TRIANGLE
from wirework.compiler import load_game
from wirework.runtime import SaveError
from wirework.runtime.reloading import carry_over

LIFT = {
    "lift": thing("motor", "deck", "rise"),
    "motor": {"type": "scene.body", "motion": "kinematic"},
    "deck": {"type": "scene.collider", "size": [4, 2, 4], "position": [0, -1, 0]},
    "rise": {"type": "rise.graph.toml"},
    "crate": thing("body", "box", position=[0, 0.5, 0]),
    "body": {"type": "scene.body"},
    "box": {"type": "scene.collider"},
}


def lift(write, *keys, **settings):
    keys = [(at, [0, height, 0]) for at, height in keys]
    write("rise.graph.toml", clip({"length": 2}, up=track("position", *keys, **settings)))
    return game_of(write, LIFT)


def clearance(game):
    return game.world.find("crate").position.y - 0.5 - game.world.find("lift").position.y


def on_cue(write, played):
    nodes = {"cue": {"type": "on.event", "event": "cue", "then": to("it")}}
    write("it.graph.toml", played)
    write("cue.graph.toml", toml("activity", nodes=nodes | {"it": {"type": "it.graph.toml"}}))
    return {"type": "cue.graph.toml"}


def test_a_lift_that_steps_does_not_throw_its_load(write):
    game = lift(write, (0, 0), (0.1, 0.2), interpolation="step")
    game.advance(0.8)
    assert abs(clearance(game)) < 0.05


def test_a_lift_carries_its_load_through_a_rewind_and_an_edit_of_its_keys(write):
    game = lift(write, (0, 0), (2, 2))
    game.advance(0.4)
    middle = through_json(game.snapshot())
    game.advance(0.1)
    end = game.snapshot()
    game.restore(middle)
    game.advance(0.1)
    assert game.snapshot() == end and abs(clearance(game)) < 0.02
    game, notes = carry_over(game, lift(write, (0, 0), (2, 2.8)).settings)
    game.advance(1)
    assert notes == [] and game.world.find("lift").position.y == pytest.approx(2.1)
    assert abs(clearance(game)) < 0.05


def test_a_macro_puts_a_character_on_its_mark_beyond_a_wall(write):
    walk = clip(walk=track("position", (0, [6, 0, 0]), (0.5, [7, 0, 0])))
    nodes = {
        "actor": thing("legs", "cue"),
        "legs": {"type": "scene.character"},
        "cue": on_cue(write, walk),
        "floor": {"type": "scene.collider", "size": [40, 1, 40], "position": [0, -0.5, 0]},
        "wall": {"type": "scene.collider", "size": [1, 8, 40], "position": [3, 0, 0]},
    }
    game = game_of(write, nodes)
    game.send("cue")
    game.step()
    actor = game.world.find("actor")
    assert game.world.matrices(0.5)[actor.index, 0, 3] == pytest.approx(6, abs=0.05)
    game.advance(0.6)
    assert tuple(actor.position) == near(7, 0, 0, within=0.02)


def test_a_macro_that_grows_from_nothing_ends_at_the_objects_own_size(write):
    grow = clip(grow=track("scale", (0, 0), (0.1, 1), relative=True))
    game = game_of(write, {"tree": thing("cue", scale=[2, 3, 2]), "cue": on_cue(write, grow)})
    game.send("cue")
    game.advance(0.2)
    assert tuple(game.world.find("tree").scale) == near(2, 3, 2)


def statue(write, last):
    write("whole.obj", TRIANGLE), write(last, TRIANGLE)
    cue = on_cue(write, clip(swap=track("model", (0, "whole.obj"), (0.1, last))))
    return game_of(write, {"statue": thing("cue", model="whole.obj"), "cue": cue})


def test_a_swapped_model_that_has_been_deleted_is_a_misfit(write, tmp_path):
    game = statue(write, "ruin.obj")
    game.send("cue")
    game.advance(0.2)
    game.save(save := tmp_path / "late.save")
    assert load_game(tmp_path).load(save) == []
    (tmp_path / "ruin.obj").unlink()
    later, note = statue(write, "dust.obj"), "statue has its scene's model again: ruin.obj is gone."
    with pytest.raises(SaveError, match=note):
        later.load(save)
    assert later.load(save, partial=True) == [note]
    reloaded, notes = carry_over(game, later.settings)
    assert notes == [note]
    assert list(later.view().models) == list(reloaded.view().models) == ["whole.obj"]


def test_a_level_reads_the_models_of_its_macros_ahead(write):
    world = statue(write, "ruin.obj").world
    for chore in world._chores(is_aside=False):
        chore()
    assert world._models.keys() == {"whole.obj", "ruin.obj"}

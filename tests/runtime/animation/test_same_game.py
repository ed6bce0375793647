"""However a game is looked at, restored or reloaded, it goes the same way."""

import random

import numpy as np
import pytest

from support.animated_games import animated_game, clip, figure, moves, orders
from support.charts import state
from support.games import doing, thing
from support.graphs import through_json, toml, wire
from support.rigs import arm
from wirework.runtime import Game
from wirework.runtime.crowds import uncompiled
from wirework.runtime.reloading import carry_over

TICKS, SEED = 36, 1
ACTIONS = {
    **{each: {"type": "animation.play", "motion": each} for each in ("idle", "strike", "walk")},
    "hurry": {"type": "animation.set", "input": "pace", "value": 0.7},
    "puff": {"type": "animation.set_morph", "morph": "bulge", "weight": 0.8},
    "relax": {"type": "animation.set_morph", "morph": "bulge"},
    "call": {"type": "object.spawn", "prefab": "imp.scene.toml"},
    "wear": {"type": "modifier.switch", "modifier": "hat/band", "on": True},
    "doff": {"type": "modifier.switch", "modifier": "hat/band", "on": False},
    "turn": {"type": "animation.play", "motion": "bend", "object": "hero_sword"},
}
GRAPH = moves(
    steps=clip("walk", marks=[{"event": "step", "at": 0.1}]),
    stride={"type": "animation.root_motion", "pose": wire("aimed")},
    aimed={"type": "animation.look_at", "pose": wire("steps"), "joint": "elbow", "object": "hat"},
    swing=clip("swing", loop=False, speed=4.0, marks=[{"event": "hit", "at": 0.5}]),
    felt={"type": "animation.speed"},
    eased={"type": "animation.smooth", "value": wire("felt")},
    bent=clip("bend", speed=wire("eased")),
).replace('"agent"', '"game"')


@pytest.fixture(autouse=True)
def _uncompiled():
    with uncompiled():
        yield


def anchor(target, **keys):
    return {"type": "scene.anchor", "target": target, "joint": "hand", **keys}


def busy_game(write):
    brain, act = {"type": "brain.graph.toml"}, {"type": "act.graph.toml"}
    imp = figure("imp", "imp_sword", "act", scale=[-1, 1, 1]) | {"act": act}
    imp["imp_grip"]["target"] = ".."
    write("imp.scene.toml", toml("scene", nodes=imp))
    nodes = figure("hero", "brain", rotation=[0, 30, 0]) | {
        "brain": brain,
        "hero_sword": thing("hero_grip", "spin", model="arm.glb"),
        "spin": {"type": "scene.animation", "clip": "swing"},
        "gem": thing("setting"),
        "setting": anchor("hero_sword"),
        "hat": thing("band", model="arm.glb"),
        "band": anchor("hero", on=False, drawn=True),
        "herd": {"type": "scene.crowd", "model": "arm.glb", "count": 2, "children": ["mind", "it"]},
        "mind": {"type": "mind.graph.toml"},
        "it": {"type": "moves.graph.toml"},
    }
    states = {
        "idle": state({"on": "walk", "to": "walk"}),
        "walk": state({"on": "step", "to": "strike"}),
        "strike": state({"on": "hit", "to": "idle"}),
    }
    charts = {"brain": orders(**ACTIONS), "act": doing("animation.perform", motion="strike")}
    game = animated_game(
        write, nodes, GRAPH, mind=toml("statechart", initial="idle", nodes=states), **charts
    )
    arm().save(game.folder / "other.glb")
    return game


def play(game, seed=SEED):
    """Runs a tick, after some deeds that its number decides."""
    dice = random.Random(seed * 10_000 + game.clock.tick)
    if dice.random() < 0.6:
        game.send(dice.choice([*ACTIONS, "call", "walk", "go", "stop"]))
    if (imps := sorted(game.world._spawned)) and dice.random() < 0.15:
        game.destroy(dice.choice(imps))
    if dice.random() < 0.05:
        game.world.set_model(game.world.find("hero"), dice.choice(["arm.glb", "other.glb"]))
    game.step()


def picture(game, share):
    """Each joint of each posed instance, in the world."""
    view = game.view(share)
    posed = [view.models[m][e.instances][:, None] @ e.joints for m, e in view.poses.items()]
    return sorted(each.tobytes() for each in np.concatenate(posed))


def test_pictures_restores_and_reloads_at_any_tick_leave_it_the_same_game(write):
    plain, states = busy_game(write), []
    for _ in range(TICKS):
        states.append(through_json(plain.snapshot()))
        play(plain)
    assert len(states[-1]["census"]["spawned"]) < states[-1]["census"]["counts"]["imp"]

    watched, pictures = Game(plain.settings, plain.folder), []
    for expected in states:
        watched.view(0.3)
        assert through_json(watched.snapshot()) == expected
        pictures.append(picture(watched, 1.0))
        play(watched)

    for tick in random.Random(SEED).sample(range(TICKS - 2), TICKS - 2):
        watched.restore(states[tick])
        if tick % 20 == 19:
            watched, notes = carry_over(watched, watched.settings)
            assert notes == []
        assert picture(watched, 1.0) == pictures[tick]
        play(watched)
        play(watched)
        assert through_json(watched.snapshot()) == states[tick + 2]

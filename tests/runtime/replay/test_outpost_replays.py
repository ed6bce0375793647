"""A long game of the outpost goes the same way wherever, and from wherever, it is replayed."""

import math
import os
from importlib import resources
from pathlib import Path

import pytest

from support.graphs import in_new_process
from support.projects import ARENA
from wirework.compiler import load_game
from wirework.runtime import Vec3
from wirework.runtime.maths import cross, distance, dot, normalize
from wirework.runtime.replay import Recorder, Trace

OUTPOST = Path(str(resources.files("wirework.examples"))) / "outpost"
TICKS = 10_000

WHOLE_WITH_A_PICTURE = """
import sys
from wirework.compiler import load_game
from wirework.runtime.render import Renderer
from wirework.runtime.replay import Replay, Trace

replay = Replay(Trace(sys.argv[1]), lambda: load_game(sys.argv[2], seed=7, level=sys.argv[3]))
game = replay.game
with Renderer(game.settings.pipeline(), game.folder, (64, 36), quality="low") as renderer:
    while not replay.is_over and not replay.finding:
        replay.step()
        if replay.tick % 25 == 0:
            view = game.view(0.5)
        if replay.tick % 1250 == 0:
            renderer.draw(view)
print(replay.run() or replay.tick)
"""
# Backwards, so that what a game keeps from its last stretch is never what the next should have.
EACH_SNAPSHOT_TO_THE_NEXT = """
import itertools, sys
from wirework.compiler import load_game
from wirework.runtime.replay import Replay, Trace

trace, used, ticks = Trace(sys.argv[1]), load_game(sys.argv[2], level=sys.argv[3]), 0
for n, (start, stop) in enumerate(list(itertools.pairwise(trace.snapshots))[::-1]):
    game = used if n % 2 else load_game(sys.argv[2], level=sys.argv[3])
    replay = Replay(trace, lambda: game, start=start, stop=stop)
    assert replay.run() is None, replay.run()
    ticks += replay.tick - replay.first
print(ticks)
"""


def glance(game, seen):
    """Goes for the nearest guard, and plays again once it has won, lost or taken too long."""
    world, hands = game.world, game.input
    here, up = world.position(world.find("player")), Vec3(0, 1, 0)
    guards = world.tagged("guard")
    seen.update(state for each in guards for state in game.graphs[f"{each.path}/brain"].states)
    foes = [each for each in guards if world.find(f"{each.path}/legs")]
    is_over = game.graphs["rules/referee"].states in (["won"], ["lost"])
    if not foes or is_over or game.clock.tick - game._levels.state.since > 3000:
        return hands.tap("r") if game.clock.tick % 90 == 0 else None
    foe = min(foes, key=lambda each: distance(world.position(each), here))
    goal = world.position(foe)
    route = world.path_map().route(here, goal, within=1.5) if distance(goal, here) > 3 else None
    corner = next((p for p in (route.points if route else ()) if distance(p, here) > 0.6), goal)
    way, (right, _, _) = normalize(corner - here), world.camera_axes(world.camera())
    if distance(goal, here) < 3 and world.find(f"{foe.path}/warning").visible:
        way = cross(up, world.forward(foe))
        hands.tap("space")
    elif distance(goal, here) < 1.7:
        hands.tap("mouse_left")
    stick = (max(-1, min(1, dot(way, axis))) for axis in (right, cross(up, right)))
    hands.move("pad_left_stick", *stick)
    return hands.move("pad_right_stick", math.sin(game.clock.tick / 300) / 2, 0)


@pytest.mark.long
def test_10_000_ticks_replay_in_new_processes_with_and_without_a_picture(tmp_path):
    seen, path = set(), tmp_path / "outpost.trace"
    with Recorder(lambda: load_game(OUTPOST, seed=7, level=ARENA), path) as recorder:
        for tick in range(TICKS):
            if tick % 10 == 0:
                glance(recorder.game, seen)
            recorder.game.step()
    assert {"patrol", "chase", "attack", "dead"} <= seen and recorder.game._levels.state.count >= 2
    assert len(Trace(path).snapshots) > 10
    for seed, program in enumerate((WHOLE_WITH_A_PICTURE, EACH_SNAPSHOT_TO_THE_NEXT), 1):
        surroundings = os.environ | {"PYTHONHASHSEED": str(seed)}
        assert in_new_process(program, path, OUTPOST, ARENA, env=surroundings) == str(TICKS)

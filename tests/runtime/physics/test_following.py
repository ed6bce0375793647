"""Looking at a game changes nothing, though what graphs have asked about is state."""

import pytest

from support.games import game_of, thing
from support.graphs import through_json, toml
from support.solids import FLOOR, ask, crate, group, playing
from wirework.runtime import Vec3


def drift(game, ticks):
    flag = game.world.find("flag")
    for _ in range(ticks):
        flag.position = flag.position + Vec3(0.125, 0, 0)
        game.step()


def test_a_game_that_is_looked_at_has_the_snapshots_of_one_that_is_not():
    plain, watched = (playing(floor=FLOOR, box=crate((0, 0.6, 0)), flag=group()) for _ in "ab")
    phases = []
    for _ in range(20):
        speed = ask(watched, "velocity", "flag").x
        phases += [each.phase for each in ask(watched, "contacts", "box")]
        drift(plain, 1)
        drift(watched, 1)
        assert watched.snapshot() == plain.snapshot()
    assert speed == 7.5 and phases[:2] == ["enter", "stay"]


def asking(write):
    nodes = {
        "asked": {"type": "on.event", "event": "ask", "then": {"to": "note"}},
        "speed": {"type": "physics.velocity"},
        "note": {"type": "variable.set", "variable": "seen", "value": {"from": "speed"}},
    }
    write("ask.graph.toml", toml("activity", nodes=nodes, variables={"seen": {"type": "vec3"}}))
    return game_of(write, {"flag": thing("ask"), "ask": {"type": "ask.graph.toml"}})


@pytest.mark.parametrize("in_a_tick", [True, False])
def test_a_graphs_first_answer_owes_nothing_to_onlookers_and_its_next_is_saved(write, in_a_tick):
    def answer(game):
        graph = game.graphs["flag/ask"]
        (game if in_a_tick else graph).send("ask")
        drift(game, 2)
        return graph.seen.x

    game, other = asking(write), asking(write)
    ask(game, "velocity", "flag")
    drift(game, 2)
    assert answer(game) == 0
    other.restore(through_json(game.snapshot()))
    assert answer(other) == answer(game) == 7.5


def test_a_debugger_can_look_in_the_middle_of_a_tick(write):
    game = asking(write)
    with game.world._asked_by("graph"), game.world._looked_at():
        ask(game, "velocity", "flag")
    assert game.snapshot() == asking(write).snapshot()

import numpy as np
import pytest

from support.animated_games import animated_game, bent, clip, figure, moves, swung
from support.charts import state
from support.games import near
from support.graphs import through_json, toml, wire
from wirework.graphs import GraphError
from wirework.runtime import Game
from wirework.runtime.crowds import uncompiled

HAND = 3
STATES = {
    "idle": state({"on": "fight", "to": "strike"}, {"on": "go", "to": "walk"}),
    "strike": state({"on": "hit", "to": "proud"}),
    "proud": state(),
    "walk": state(),
}
CHART = toml("statechart", initial="idle", variables={"pace": 1.0}, nodes=STATES)
GRAPH = moves(
    steps=clip("walk"), stride={"type": "animation.root_motion", "pose": wire("steps")}
).replace('"agent"', '"game"')


@pytest.fixture(autouse=True)
def _uncompiled():
    with uncompiled():
        yield


def herd(write, animator, graph=GRAPH):
    crowd = {"type": "scene.crowd", "model": "arm.glb", "count": 3, "children": ["brain", "moves"]}
    nodes = {"herd": crowd, "brain": {"type": "brain.graph.toml"}, "moves": animator}
    return animated_game(write, nodes | figure(), graph, brain=CHART)


def hands(game):
    posed = game.view().poses["arm.glb"]
    assert posed.instances.tolist() == [0, 1, 2, 3]  # the first is an object
    return [tuple(each) for each in posed.joints[1:, HAND, :3, 3].tolist()]


def test_agents_play_their_states_with_their_variables_and_hear_their_marks(write):
    game = herd(write, {"type": "moves.graph.toml"})
    agents = game.crowds["herd/brain"]
    agents["pace"][0], start = 0.5, agents.positions.copy()
    agents.send("fight", to=[1])
    agents.send("go", to=[2])
    game.advance(0.1)
    saved = through_json(game.snapshot())
    game.advance(0.5)
    assert hands(game) == [near(*bent(0.3)), near(*swung(0.6)), near(0, 2, 0)]
    assert agents.states == [["idle"], ["proud"], ["walk"]]
    travelled = 2 * 0.6  # a newcomer has nothing to fade from
    assert agents.positions - start == pytest.approx(
        np.outer([0, 0, travelled], agents.forwards[2]), abs=0.03
    )
    other = Game(game.settings, game.folder)
    other.restore(saved)
    other.advance(0.5)
    assert other.snapshot() == game.snapshot()


def test_agents_that_loop_one_clip_are_out_of_step(write):
    assert len(set(hands(herd(write, {"type": "scene.animation", "clip": "bend"})))) == 3


def test_a_crowd_has_no_agent_variables_to_share(write):
    with pytest.raises(GraphError, match=r"can't share 'effort'.* Make it an input"):
        herd(write, {"type": "moves.graph.toml"}, moves())

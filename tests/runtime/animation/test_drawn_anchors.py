import numpy as np
import pytest

from support.animated_games import animated_game, at, figure, swung
from support.games import near, thing


def fighter(write, **grip):
    nodes = figure(animator={"type": "scene.animation", "clip": "swing"}, rotation=[0, 40, 0])
    nodes["hero_sword"] |= {"model": "arm.glb", "children": ["hero_grip", "gem"]}
    nodes["gem"] = thing(model="arm.glb", position=[0, 1, 0])
    nodes["hero_grip"] |= grip
    return animated_game(write, nodes)


@pytest.mark.parametrize("share", [0.4, 1.0])
def test_one_that_is_off_is_drawn_as_one_that_is_on_and_looking_changes_nothing(write, share):
    on, off = fighter(write), fighter(write, on=False, drawn=True)
    left = at(off, "hero_sword")
    assert left == near(*at(on, "hero_sword"))
    for _ in range(2):
        for game in on, off:
            game.advance(0.2)
        before, matrices = off.snapshot(), off.world.matrices().copy()
        drawn = off.view(share).models["arm.glb"]
        assert drawn == pytest.approx(on.view(share).models["arm.glb"], abs=1e-5)
        assert off.snapshot() == before and np.array_equal(off.world.matrices(), matrices)
    assert at(off, "hero_sword") == left != near(*at(on, "hero_sword"))


def test_switching_it_on_places_it_at_once(write):
    game = fighter(write, on=False, drawn=True)
    game.world.find("hero").rotation = game.world.find("hero_sword/gem").rotation
    game.advance(0.4)
    modifiers = game.world._systems["modifiers"]
    tie = modifiers.tie_of(game.world.find("hero_sword/hero_grip"))
    modifiers.rewire(tie, tie.targets, on=True, snap=False, joint=tie.joint)
    assert at(game, "hero_sword") == near(*swung(0.4))


def test_one_that_is_off_is_drawn_on_another_that_is_off(write):
    nodes = figure(animator={"type": "scene.animation", "clip": "swing"})
    nodes["hero_sword"]["model"] = "arm.glb"
    nodes["hero_grip"] |= {"on": False, "drawn": True}
    nodes["bead"] = thing("string", model="arm.glb")  # whose path comes before its target's
    nodes["string"] = nodes["hero_grip"] | {"target": "hero_sword"}
    game = animated_game(write, nodes)
    game.advance(0.5)
    places = sorted(game.view().models["arm.glb"][:, :3, 3].tolist(), key=sum)
    assert places == [pytest.approx(np.multiply(swung(0.5), n), abs=1e-3) for n in range(3)]

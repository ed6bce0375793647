"""The outpost's own tests have the rest. This one reaches into the game, to still an arm."""

from importlib import resources
from pathlib import Path

import pytest

from support.projects import ARENA
from wirework.compiler import load_game
from wirework.runtime import Vec3

OUTPOST = Path(str(resources.files("wirework.examples"))) / "outpost"


@pytest.mark.parametrize("is_animated", [True, False])
def test_the_swing_lands_only_if_the_arm_is_animated(is_animated):
    game = load_game(OUTPOST, level=ARENA)
    world, animations = game.world, game.world._systems["animation"]
    world.teleport(world.find("player"), Vec3(1.5, 0, 1))
    world.teleport(world.find("guards/alaric"), Vec3(1.5, 0, -0.9))
    game.step()
    game.graphs["guards/alaric/brain"].stop()
    figure = world.find("player/figure")
    for joint in () if is_animated else ("upper_arm_r", "forearm_r", "hand_r"):
        animations.lay(figure, joint, "rotation", animations.laid(figure, joint, "rotation"))
    game.input.tap("strike")
    game.advance(0.25)
    assert "strike" in animations.playing(figure)
    game.advance(0.4)
    assert (game.graphs["guards/alaric/wounds"].health < 100) == is_animated

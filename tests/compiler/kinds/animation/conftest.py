import itertools

import pytest

from support.animation_graphs import animation
from support.graphs import ruff
from support.rigs import arm, turn
from wirework.compiler import load
from wirework.runtime.crowds import uncompiled

NODES = '''
import numpy as np

from wirework.nodes import node
from wirework.nodes.animation import Floats, Joint, Pose, PoseNode, Posing, Stage


@node("my.lean")
def lean(posing: Posing, pose: Pose, joint: Joint, degrees: Floats = 0.0) -> Pose:
    """Leans a joint to one side."""
    return posing.turned(pose, joint, (0, 0, 1), degrees)


@node("my.wag")
class Wag(PoseNode):
    """Swings a joint from side to side."""

    cycles: Floats = 0.0

    def tick(self, stage: Stage, rate: Floats = 1.0) -> None:
        self.cycles += rate * stage.seconds

    def __call__(self, posing: Posing, pose: Pose, joint: Joint, degrees: Floats = 30.0) -> Pose:
        swing = np.sin(2 * np.pi * posing[self.cycles])
        return posing.turned(pose, joint, (0, 0, 1), degrees * swing)
'''
CARELESS = '''
from wirework.nodes import node
from wirework.nodes.animation import Pose


@node("my.careless")
def careless(pose: Pose, forgets: bool = False) -> Pose:
    """Gives float64, or nothing."""
    return None if forgets else pose._replace(joints=pose.joints.astype(float))
'''


@pytest.fixture(scope="session")
def animation_project(tmp_path_factory):
    """All that is compiled in it must pass ruff."""
    folder = tmp_path_factory.mktemp("animation")
    figure = arm()
    figure.keys("jog", "root", "position", [0, 0.5], [(0, 0, 0), (0, 0, 3)])
    figure.keys("slow_bend", "elbow", "rotation", [0, 2], [turn(0), turn(90)])
    figure.save(folder / "arm.glb")
    other = arm(with_mesh=False, prefix="mixamorig:")
    other["animations"] = other["animations"][1:2]
    other.save(folder / "bend.glb")
    figure.joint("prop", "root", (1, 0, 0), scale=[0.01] * 3)
    figure.keys("lift", "prop", "rotation", [0, 1], [turn(0), turn(180, (1, 0, 0))])
    figure.save(folder / "armed.glb")
    (folder / "wirework.toml").write_text('name = "animated_arms"')
    (folder / "nodes").mkdir()
    (folder / "nodes/mine.py").write_text(NODES)
    (folder / "nodes/careless.py").write_text(CARELESS)
    yield folder, itertools.count()
    if modules := sorted(folder.glob("build/**/*.py")):
        assert ruff("check", *modules) + ruff("format", "--diff", *modules) == ""


@pytest.fixture
def written(animation_project):
    folder, numbers = animation_project

    def written(nodes, **sections):
        path = folder / f"graph_{next(numbers)}.graph.toml"
        text = nodes if isinstance(nodes, str) else animation(nodes, **sections)
        path.write_text(text, encoding="utf-8")
        return path

    return written


@pytest.fixture
def built(written):
    with uncompiled():
        yield lambda nodes, debug=False, **sections: load(written(nodes, **sections), debug=debug)

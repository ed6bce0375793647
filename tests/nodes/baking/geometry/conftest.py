import numpy as np
import pytest

from wirework.runtime.assets import Material, Mesh, Model, Part
from wirework.runtime.assets.rigs import Morphs, MorphTarget, MovingPart, Rig, Skeleton, Skin


@pytest.fixture(scope="session")
def ball():
    """A closed sphere of radius 1 with a vertex at each pole, in shuffled triangles."""
    rings, around = 11, 18
    down, turn = np.meshgrid(
        np.arange(1, rings + 1) * np.pi / (rings + 1),
        np.arange(around) * 2 * np.pi / around + 0.1,
        indexing="ij",
    )
    body = np.stack([np.sin(down) * np.sin(turn), np.cos(down), np.sin(down) * np.cos(turn)], -1)
    points = np.vstack([body.reshape(-1, 3), [[0, 1, 0], [0, -1, 0]]]).astype(np.float32)
    grid = np.arange(rings * around).reshape(rings, around)
    grid = np.vstack([np.full(around, grid.size), grid, np.full(around, grid.size + 1)])
    beside = np.roll(grid, -1, axis=1)
    a, b, c, d = grid[:-1], grid[1:], beside[1:], beside[:-1]
    triangles = [t for t in np.stack([a, b, c, a, c, d], -1).reshape(-1, 3) if len(set(t)) == 3]
    indices = np.random.default_rng(0).permutation(triangles).astype(np.uint32)
    return Model((Part(Mesh(indices, points, points), Material("Skin")),))


@pytest.fixture(scope="session")
def rigged(ball):
    """The ball. Its second joint's weight is a function of height, and a morph swells its top."""
    mesh, material = ball.parts[0].mesh, ball.parts[0].material
    upper = (mesh.positions[:, 1] + 1) / 2
    joints = np.tile(np.array([0, 1, 0, 0], np.uint16), (len(upper), 1))
    skin = Skin(joints, np.column_stack([1 - upper, upper, 0 * upper, 0 * upper]))
    top = np.flatnonzero(upper > 0.6).astype(np.uint32)
    rest = np.tile(np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1], np.float32), (2, 1))
    binds = np.tile(np.eye(4, dtype=np.float32), (2, 1, 1))
    swell = MorphTarget(0, top, mesh.positions[top] * 0.25)
    part = MovingPart(mesh, material, np.arange(2, dtype=np.int32), binds, skin, (swell,))
    skeleton = Skeleton(("low", "high"), np.array([-1, 0], np.int32), rest)
    return Model(ball.parts, rig=Rig(skeleton, Morphs(("swell",), np.zeros(1, "f4")), (part,)))


@pytest.fixture(scope="session")
def assert_still_rigged():
    def check(model, within=1e-6):
        (part,) = model.rig.parts
        positions, high = part.mesh.positions, model.rig.skeleton.numbers["high"]
        upper = (part.skin.weights * (part.joints[part.skin.joints] == high)).sum(axis=1)
        np.testing.assert_allclose(upper, (positions[:, 1] + 1) / 2, atol=within)
        (swell,) = part.targets
        assert swell.vertices.tolist() == np.flatnonzero(positions[:, 1] > 0.2).tolist()
        np.testing.assert_allclose(swell.positions, positions[swell.vertices] / 4, atol=within)

    return check

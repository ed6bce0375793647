"""A world's fixed colliders, in the tree of bounds by which point masses find theirs."""

from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..crowds.kernels import kernel
from ..maths import Vec3, dot
from ..physics.fields import Doubles
from ..physics.masses.pieces import sweep
from ..physics.masses.solids import Solids
from ..physics.masses.trees import gather, plant
from ..world import World
from .batch import Batch
from .kernels import Numbers, Vectors, put_vector, rebound, vector_at

if TYPE_CHECKING:
    from ..physics.rigid.assembly import Assembly

_LEAST_RADIUS = 0.002  # a point would be put on a surface, and then found to be behind it
_MOST_TURNS = 3  # in one tick. It then waits where it is
_KNOWN: "WeakKeyDictionary[World, Obstacles]" = WeakKeyDictionary()


def obstacles_of(world: World, assembly: "Assembly") -> "Obstacles | None":
    """Less height fields, whose triangles are too many, and which the terrain stands for."""
    solids = [
        each
        for each in assembly.solids.values()
        if each.is_fixed and each.form.heights is None and each.thing.exists
        if each.thing.path not in assembly.inert
    ]
    if not solids:
        return None
    solids.sort(key=lambda each: each.thing.path)
    matrices = world.matrices()[[each.thing.index for each in solids], :3].astype(float)
    source = [each.form for each in solids], matrices.tobytes()
    if world not in _KNOWN or _KNOWN[world].source != source:
        _KNOWN[world] = Obstacles(Solids(solids, range(len(solids))), matrices, source)
    return _KNOWN[world]


class Obstacles:
    """Some colliders, as they stand."""

    def __init__(self, solids: Solids, matrices: Doubles, source: object) -> None:
        self.source = source
        pieces, boxes, _ = solids.pieces(matrices, np.ones(len(matrices), bool))
        nodes, order = plant(boxes)
        trees = np.array([[0, len(nodes) // 2]], np.int32)
        self._tree = nodes, trees, pieces[order], np.empty(len(order), np.int32)

    def stop(
        self, particles: Batch, dt: float, radius: float, bounce: float, friction: float
    ) -> NDArray[np.float64]:
        """Bounces particles off them, and gives how fast each has struck."""
        blows, moving = np.zeros(len(particles)), (particles.positions, particles.velocities)
        numbers = map(float, (dt, max(radius, _LEAST_RADIUS), bounce, friction))
        particles.run(_strike, *moving, blows, *self._tree, *numbers)
        return blows


@kernel
def _strike(
    positions: Vectors,
    velocities: Vectors,
    blows: Numbers,
    nodes: Any,
    trees: Any,
    pieces: Any,
    near: Any,
    dt: float,
    radius: float,
    bounce: float,
    friction: float,
) -> None:
    for row in range(len(blows)):
        velocity, left = vector_at(velocities, row), dt
        here = vector_at(positions, row) - velocity * dt
        reach = dot(velocity, velocity) ** 0.5 * dt + radius
        count = gather(nodes, trees, (here.x, here.y, here.z), reach, near)
        for turn in range(_MOST_TURNS if count else 0):
            move = velocity * left
            start, way = (here.x, here.y, here.z), (move.x, move.y, move.z)
            when, out, depth = 2.0, (0.0, 0.0, 0.0), 0.0
            for each in range(count):
                hit = sweep(pieces, near[each], start, way, radius)
                if hit[0] < when:
                    when, out, depth = hit
            if when > 1:
                if turn:
                    put_vector(positions, row, here + move)
                break
            normal = Vec3(out[0], out[1], out[2])
            # A little clear of the surface, since positions have single precision.
            here, left = here + move * when + normal * (depth + radius / 20), left * (1 - when)
            velocity, blow = rebound(velocity, normal, bounce, friction)
            blows[row] = max(blows[row], blow)
            put_vector(positions, row, here)
            put_vector(velocities, row, velocity)

"""The scene's colliders as point masses meet them: in arrays, so that none has to ask rapier."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from ...maths import Vec3
from ..fields import Doubles, Mask
from . import columns
from .grid import Ints
from .height_fields import HeightFields, Samples
from .parts import Swarm
from .solids import Solids, has_triangles
from .table import Group, Table
from .trees import leaves_for, plant

if TYPE_CHECKING:
    from ...scene_world import SceneWorld
    from ..rigid.records import Body, Solid

# One that is struck goes up to twice as fast as what strikes it, and it may be struck again.
_LONGEST_MOVES = 4
_FASTEST_BODY = 1.0  # in metres a tick. A faster one may be noticed a tick late


class Stage(NamedTuple):
    """The arguments of `travel` that say what there is to run into."""

    kinds: Ints
    meets: Mask
    nodes: Doubles
    trees: Ints
    pieces: Doubles
    colliders: Ints
    surfaces: Doubles
    carriers: Doubles
    near: Ints
    fields: Doubles
    heights: Samples


class Scenery:
    """It holds only what follows from the world as it is, so none of it is saved.

    There are three trees, so that a door that swings doesn't have a level's planted again: of
    scenery that has triangles, of the other scenery, and of the bodies that are near enough.
    """

    def __init__(self, world: "SceneWorld | None") -> None:
        """With no world, there is nothing to run into."""
        self._world = cast("SceneWorld", world)  # only colliders make it look
        self._version: object = None
        self._use([])

    def _use(self, solids: Sequence["Solid"]) -> None:
        self._solids, self.owners = solids, [each.owner.path for each in solids]
        sorts = [*map(_sort_of, solids)]
        self._fields = HeightFields(solids, np.flatnonzero(np.equal(sorts, 3)).tolist())
        self._sets = [Solids(solids, np.flatnonzero(np.equal(sorts, n)).tolist()) for n in range(3)]
        *self._firsts, total = np.cumsum([0, *(leaves_for(s.most_pieces) for s in self._sets)])
        self._nodes, self._pieces = np.empty((2 * total, 6)), np.empty((total + 1, columns.PIECE))
        self._colliders, self._near = np.empty(total, np.int32), np.empty(total, np.int32)
        self._surfaces = np.zeros((len(solids), columns.SURFACE))
        self._surfaces[:, columns.BOUNCE] = [each.part.bounce for each in solids]
        self._surfaces[:, columns.FRICTION] = [each.part.friction for each in solids]
        self._planted: list[tuple[bytes, int]] = [(b"", 0)] * 3  # from what, and with what leaves
        self._bodies: list[Body] = []
        self._table: Table | None = None

    def stage(self, table: Table, longest_move: float, tick: float) -> Stage:
        """For one tick."""
        if self._world is not None and (bodies := self._world._rigid()):
            assembly = bodies._settled()
            version = assembly, assembly.revision, len(assembly.solids), frozenset(assembly.inert)
            if version != self._version:
                self._version = version
                solids = (s for s in assembly.solids.values() if s.thing.path not in assembly.inert)
                self._use(sorted(solids, key=lambda each: each.thing.path))
        if table is not self._table:
            self._table, self._meetings = table, self._who_meets_what(table)
        self._bodies, carriers = [], np.zeros((1, columns.CARRIER))
        for tree, solids in enumerate(self._sets):
            if solids.solids and table.is_solid.any():
                matrices, chosen = solids.matrices(self._world), np.ones(len(solids.solids), bool)
                if tree == 2:
                    chosen = _near(solids.boxes(matrices), table, longest_move)
                    carriers = self._carriers(solids.numbers[chosen].tolist(), tick)
                self._plant(tree, matrices, chosen, carriers, tick)
        trees = [(first, n) for first, (_, n) in zip(self._firsts, self._planted, strict=True) if n]
        fixtures = self._pieces, self._colliders, self._surfaces, carriers, self._near
        fields = self._fields.rows(self._world), self._fields.heights
        planted = self._nodes, np.array(trees, np.int32).reshape(-1, 2)
        return Stage(*self._meetings, *planted, *fixtures, *fields)

    def _plant(
        self, tree: int, matrices: Doubles, chosen: Mask, carriers: Doubles, tick: float
    ) -> None:
        source = matrices[chosen].tobytes() + chosen.tobytes() + carriers.tobytes()
        if source == self._planted[tree][0]:
            return
        self._planted[tree] = source, 0
        if not chosen.any():
            return
        pieces, boxes, numbers = self._sets[tree].pieces(matrices, chosen)
        speeds = carriers[self._surfaces[numbers, columns.BODY].astype(int)]
        ways = np.abs(speeds[:, columns.VELOCITY : columns.VELOCITY + 3]) * tick
        nodes, order = plant(boxes + np.concatenate([-ways, ways], axis=1))
        first = self._firsts[tree]
        self._nodes[2 * first : 2 * first + len(nodes)] = nodes
        self._pieces[first : first + len(order)] = pieces[order]
        self._colliders[first : first + len(order)] = numbers[order]
        self._planted[tree] = source, len(nodes) // 2

    def _carriers(self, numbers: list[int], tick: float) -> Doubles:
        """Lists the bodies of some colliders, and tells each collider which is its own."""
        rows: dict[Any, int] = {}
        for number in numbers:
            row = rows.setdefault(self._solids[number].body, len(rows) + 1)
            self._surfaces[number, columns.BODY] = row
        self._bodies, carriers = list(rows), np.zeros((len(rows) + 1, columns.CARRIER))
        for body, row in rows.items():
            rigid, velocity = body.rigid, self._world.velocity(body.owner)
            offset, mobility, turnability = Vec3(), 0.0, 0.0
            if body.motion == "dynamic" and rigid.mass > 0:
                least_inertia = min(rigid.mass_properties.principal_inertia)
                mobility, turnability = 1 / rigid.mass, 1 / least_inertia if least_inertia else 0.0
            elif body.motion == "kinematic" and body.drift == Vec3():
                offset = velocity * -tick  # graphs have made this tick's move already
            motion = *velocity, *rigid.angvel, *rigid.center_of_mass
            carriers[row, : columns.IMPULSE] = *motion, *offset, mobility, turnability
        return carriers

    def push_back(self, stage: Stage) -> None:
        """Gives the dynamic bodies what the point masses have given up."""
        given = stage.carriers[1:, columns.IMPULSE :]
        for row in np.flatnonzero(given.any(axis=1)) if self._bodies else ():
            owner = self._bodies[row].owner
            self._world.apply_impulse(owner, Vec3(given[row, :3].tolist()))
            self._world.apply_angular_impulse(owner, Vec3(given[row, 3:].tolist()))

    def _who_meets_what(self, table: Table) -> tuple[Ints, Mask]:
        """Each point mass's kind, and which colliders stop each kind."""
        holders = {each for solid in self._solids for each in solid.lineage}

        def kind_of(group: Group) -> tuple[Any, ...]:
            has_colliders = group.owner in holders and not isinstance(group.part, Swarm)
            return group.part.collides != "nothing", group.part.layer, has_colliders and group.owner

        kinds: dict[tuple[Any, ...], int] = {}
        numbers = [kinds.setdefault(kind_of(group), len(kinds)) for group in table.groups]
        meets = [
            is_solid and _admits(solid, layer) and owner not in solid.lineage
            for is_solid, layer, owner in kinds
            for solid in self._solids
        ]
        shape = len(kinds), len(self._solids)
        return np.array(numbers, np.int32)[table.group], np.array(meets, bool).reshape(shape)


def _sort_of(solid: "Solid") -> int:
    """The number of its tree, or 3 for a height field that needs none."""
    if solid.body and solid.body.motion != "fixed":
        return 2
    return int(has_triangles(solid.form)) if solid.form.heights is None else 3


def _admits(solid: "Solid", layer: str) -> bool:
    layering = solid.part.layering
    return layer in (layering.collides_with or (layer,)) and layer not in layering.ignores


def _near(boxes: Doubles, table: Table, longest_move: float) -> Mask:
    """Which boxes some point mass might reach in this tick, or be reached by."""
    reach = table.state.radius.max() + _LONGEST_MOVES * longest_move + _FASTEST_BODY
    points = np.ascontiguousarray(table.state.position.T)
    low, high = points.min(axis=1) - reach, points.max(axis=1) + reach
    return ((boxes[:, :3] <= high) & (boxes[:, 3:] >= low)).all(axis=1)

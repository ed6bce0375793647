"""The tick of the characters that only walk, on a level box, with nothing near but each other.

Side to side, upright capsules are circles on a plane, and need no casts. These do in closed form
what `Character` and `Sweeper` would, and leave to those each one to whom there is more. They run
compiled on arrays, or as plain Python on lists, with the same results to the bit. Who is left
depends on the game's state alone, and never on what happens to be remembered.
"""

import math

import numpy as np

from .characters import HEAD_ON, HEADWAY, PASSING, SIDESTEP, SLIGHTEST
from .clearance import ADMITS, BOUND, CENTRE, LAYER, Cells, collide, gap_to, room_on
from .sweeping import GRAZING, HAIR, MOST_TURNS, SKIN, TINY

Poses = np.ndarray[tuple[int], np.dtype[np.float32]]  # ten numbers each, end to end
Indices = np.ndarray[tuple[int], np.dtype[np.intp]]

# The columns of a walker. `X`, `Y` and `Z` are its feet as the tick began. `SPREAD` is how far it
# reaches from them on the level. `GROUND` is a row of the boxes, or -1.
X, Y, Z, IS_TILTED, SPREAD, IS_QUIET, GROUND, WISH_X, WISH_Z, IS_RESTING = range(10)
ROOM, ROOM_X, ROOM_Z = range(10, 13)  # how far all that rests is from a point where it has been
CELL_X, CELL_Y, CELL_Z, CELL_SIDE = range(13, 17)  # the cell whose boxes it knows
NEAR_FROM, NEAR_TO = range(17, 19)  # their run in the lists
RADIUS, HEIGHT, OWN_LAYER, OWN_ADMITS, IS_SOLID = range(19, 24)
SLOT, IS_HEARD, HAS_WISHED, STRIDE_X, STRIDE_Z = range(24, 29)
WALKER = 29

# The columns of a move. `MET` has whom it walked into, as digits in a base of their count + 1.
OUTCOME, FEET, VELOCITY, IS_HELD, MET, IS_AMENDED, HAS_TURNED, ROTATION = 0, 1, 4, 6, 7, 8, 9, 10
MOVE = 14
NOTHING, STOPPED, WALKED, LEFT = 0.0, 1.0, 2.0, 3.0  # outcomes

FARTHEST = 1.0  # beyond its capsule, that a walker looks. A longer stride is left
MOST_TILT = 1e-4
_DOUBT = 1e-3  # more than rounding could make of the room that is remembered


def hear(walkers: Cells, moves: Cells, poses: Poses, seen: Poses, rows: Indices) -> None:
    """Marks those whose owners have been moved or turned, and takes their poses as seen."""
    for who in range(len(walkers)):
        walker, move = walkers[who], moves[who]
        walker[HAS_WISHED] = walker[WISH_X] = walker[WISH_Z] = 0.0
        walker[STRIDE_X] = walker[STRIDE_Z] = move[OUTCOME] = 0.0
        slot = int(walker[SLOT])
        now, then = 10 * rows[slot], 10 * slot
        if not walker[IS_HEARD] or _three(poses, now + 7) != _three(seen, then + 7):
            continue  # a new scale is for the watch
        place, turn = _three(poses, now), _four(poses, now + 3)
        move[HAS_TURNED] = 0.0
        if turn != _four(seen, then + 3):
            seen[then + 3], seen[then + 4], seen[then + 5], seen[then + 6] = turn
            move[ROTATION], move[ROTATION + 1], move[ROTATION + 2], move[ROTATION + 3] = turn
            walker[HAS_WISHED] = move[HAS_TURNED] = 1.0
        if place != _three(seen, then):
            seen[then], seen[then + 1], seen[then + 2] = place
            walker[HAS_WISHED] = 1.0


def _three(poses: Poses, at: int) -> tuple[float, float, float]:
    return poses[at], poses[at + 1], poses[at + 2]


def _four(poses: Poses, at: int) -> tuple[float, float, float, float]:
    return poses[at], poses[at + 1], poses[at + 2], poses[at + 3]


def stroll(
    walkers: Cells,
    moves: Cells,
    seen: Poses,
    boxes: Cells,
    lists: Cells,
    moving: tuple[int, int],
    first: int,
    seconds: float,
) -> int:
    """Fills in the moves from the `first` on. Stops at one that needs its cell, or gives -1.

    `lists` holds runs of the rows of `boxes`: one for each cell, and one of all that are `moving`.
    """
    start, end = moving
    for who in range(first, len(walkers)):
        walker = walkers[who]
        if walker[HAS_WISHED]:
            at = 10 * int(walker[SLOT])
            walker[WISH_X], walker[WISH_Z] = seen[at] - walker[X], seen[at + 2] - walker[Z]
    for who in range(first, len(walkers)):
        walker, move = walkers[who], moves[who]
        if walker[IS_QUIET] and not walker[HAS_WISHED]:
            move[OUTCOME], walker[IS_RESTING] = NOTHING if walker[IS_RESTING] else STOPPED, 1.0
            continue
        move[OUTCOME], walker[IS_RESTING] = LEFT, 0.0
        reach = _size(walker[WISH_X], walker[WISH_Z])
        if not walker[IS_QUIET] or walker[GROUND] < 0 or walker[IS_TILTED] or reach > FARTHEST:
            continue
        if move[HAS_TURNED] and abs(move[ROTATION]) + abs(move[ROTATION + 2]) > MOST_TILT:
            continue
        if reach >= SLIGHTEST:
            need = walker[RADIUS] + reach
            since = _size(walker[X] - walker[ROOM_X], walker[Z] - walker[ROOM_Z])
            if walker[ROOM] - since < need + _DOUBT:
                if not _is_in_its_cell(walkers, who):
                    return who
                _look_round(walkers, who, boxes, lists)
                if walker[ROOM] < need:
                    continue
            if start < end and _room(walkers, who, boxes, lists, start, end, need) < need:
                continue
        x, z, met = _slide(walkers, who)
        if met >= 0:
            _record(walkers, moves, who, seen, x, z, met, seconds)
    for who in range(len(walkers)):
        if moves[who][OUTCOME] == WALKED:
            walkers[who][X], walkers[who][Z] = moves[who][FEET], moves[who][FEET + 2]
    return -1


def _size(x: float, z: float) -> float:
    return math.sqrt(x * x + z * z)  # `hypot` rounds otherwise when it is compiled


def _is_in_its_cell(walkers: Cells, who: int) -> bool:
    walker = walkers[who]
    x, y, z = walker[X] - walker[CELL_X], walker[Y] - walker[CELL_Y], walker[Z] - walker[CELL_Z]
    return min(x, y, z) >= 0 and max(x, y, z) <= walker[CELL_SIDE]


def _look_round(walkers: Cells, who: int, boxes: Cells, lists: Cells) -> None:
    walker = walkers[who]
    x, y, z = walker[X], walker[Y], walker[Z]
    most = walker[RADIUS] + min(room_on(boxes, int(walker[GROUND]), x, y, z), FARTHEST)
    start, end = int(walker[NEAR_FROM]), int(walker[NEAR_TO])
    walker[ROOM] = _room(walkers, who, boxes, lists, start, end, most)
    walker[ROOM_X], walker[ROOM_Z] = x, z


def _room(
    walkers: Cells, who: int, boxes: Cells, lists: Cells, start: int, end: int, most: float
) -> float:
    """The least of its gaps to a run of boxes, up to some most."""
    walker = walkers[who]
    x, y, z = walker[X], walker[Y], walker[Z]
    for place in range(start, end):
        index = int(lists[place][0])
        box = boxes[index]
        east, south = x - box[CENTRE], z - box[CENTRE + 2]
        least = math.sqrt(east * east + south * south) - box[BOUND]
        if least < most and collide(walker[OWN_LAYER], walker[OWN_ADMITS], box[LAYER], box[ADMITS]):
            gap = gap_to(boxes, index, x, y, z, walker[RADIUS], walker[HEIGHT])
            most = min(most, max(gap, least))
    return most


def _slide(walkers: Cells, who: int) -> tuple[float, float, float]:
    """Where its wish ends, and whom it has met. That is -1 if circles don't tell."""
    walker = walkers[who]
    x, z, go_x, go_z = walker[X], walker[Z], walker[WISH_X], walker[WISH_Z]
    skin, met = walker[RADIUS] * SKIN, 0.0
    walls = (0.0, 0.0), (0.0, 0.0), (0.0, 0.0)
    for turn in range(MOST_TURNS):
        reach = _size(go_x, go_z)
        if reach < (TINY if turn else SLIGHTEST):
            break
        way_x, way_z = go_x / reach, go_z / reach
        index, far = _first_ahead(walkers, who, x, z, way_x, way_z, reach + skin / GRAZING)
        if index < 0:
            return x + go_x, z + go_z, met
        if far <= 0:
            return x, z, -1.0
        other = walkers[index]
        apart = walker[RADIUS] - skin + other[RADIUS]
        out_x, out_z = (x + way_x * far - other[X]) / apart, (z + way_z * far - other[Z]) / apart
        facing = -(out_x * way_x + out_z * way_z)
        nearer = max(other[STRIDE_X] * out_x + other[STRIDE_Z] * out_z, 0.0)
        free = far - (skin + nearer) / max(facing, GRAZING)
        if free >= reach:
            return x + go_x, z + go_z, met
        met = met * (len(walkers) + 1) + index + 1
        if facing > HEAD_ON and other[WISH_X] * out_x + other[WISH_Z] * out_z > 0:
            aside = -SIDESTEP if out_z * way_x - out_x * way_z < -PASSING else SIDESTEP
            out_x, out_z = out_x - way_z * aside, out_z + way_x * aside
            size = _size(out_x, out_z)
            out_x, out_z = out_x / size, out_z / size
        if free > 0:
            x, z, reach = x + way_x * free, z + way_z * free, reach - free
        into = (min(way_x * out_x + way_z * out_z, 0.0) - HAIR) * reach
        go_x, go_z = way_x * reach - out_x * into, way_z * reach - out_z * into
        if go_x * walker[WISH_X] + go_z * walker[WISH_Z] <= 0:
            break
        for wall_x, wall_z in walls:
            if go_x * wall_x + go_z * wall_z < -TINY:
                return x, z, met
        walls = (out_x, out_z), walls[0], walls[1]
    return x, z, met


def _first_ahead(
    walkers: Cells, who: int, x: float, z: float, way_x: float, way_z: float, ahead: float
) -> tuple[int, float]:
    """Whom its thin capsule would meet, or -1, and how far on.

    That is 0 for one that it is inside, or near and not side to side with.
    """
    walker = walkers[who]
    y, radius, height = walker[Y], walker[RADIUS], walker[HEIGHT]
    first, nearest, span = -1, ahead, radius + ahead
    for index in range(len(walkers)):
        other = walkers[index]
        east, widest = other[X] - x, span + other[SPREAD]
        if not -widest < east < widest or index == who:
            continue
        south = other[Z] - z
        squared = east * east + south * south
        if squared > widest * widest or not other[IS_SOLID]:
            continue
        if not collide(walker[OWN_LAYER], walker[OWN_ADMITS], other[OWN_LAYER], other[OWN_ADMITS]):
            continue
        above = max(other[Y] - y - height, y - other[Y] - other[HEIGHT])
        if other[IS_TILTED] or -radius - other[RADIUS] < above < 0:
            return index, 0.0
        if above >= 0:
            continue
        apart = radius * (1 - SKIN) + other[RADIUS]
        outside, along = squared - apart * apart, east * way_x + south * way_z
        if outside <= 0:
            if along > 0:
                return index, 0.0
        elif along > 0 and along * along > outside:
            far = outside / (along + math.sqrt(along * along - outside))
            if far < nearest:
                first, nearest = index, far
    return first, nearest


def _record(
    walkers: Cells,
    moves: Cells,
    who: int,
    seen: Poses,
    x: float,
    z: float,
    met: float,
    seconds: float,
) -> None:
    walker, move = walkers[who], moves[who]
    at, wish_x, wish_z = 10 * int(walker[SLOT]), walker[WISH_X], walker[WISH_Z]
    wished = _three(seen, at)
    seen[at], seen[at + 1], seen[at + 2] = x, walker[Y], z  # which rounds them as a pose does
    move[FEET], move[FEET + 1], move[FEET + 2] = feet = _three(seen, at)
    move[IS_AMENDED] = 0.0 if feet == wished else 1.0
    east, south = move[FEET] - walker[X], move[FEET + 2] - walker[Z]
    walker[STRIDE_X], walker[STRIDE_Z] = east, south
    move[VELOCITY], move[VELOCITY + 1] = east / seconds, south / seconds
    wanted = wish_x * wish_x + wish_z * wish_z
    is_held = wanted > SLIGHTEST * SLIGHTEST and east * wish_x + south * wish_z < HEADWAY * wanted
    move[OUTCOME], move[IS_HELD], move[MET] = WALKED, 1.0 if is_held else 0.0, met

"""Root motion: takes a clip's travel over the ground out of its poses, to move the object by."""

import cmath
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..assets.clips import Track
from ..assets.transforms import Doubles
from ..crowds.kernels import kernel
from .kernels_maths import product
from .poses import Body, Pose, column, matrices
from .sampling import Bound

_RATE, _MOST_STEPS = 60, 10_000  # of the path between the clip's own keys
_Path = np.ndarray[tuple[int, int], np.dtype[np.float64]]  # rows of time, x, z and yaw


class RootMotion:
    """A clip as its travel, and as `in_place`, which is sampled in its stead.

    It follows a joint, by default the highest that moves, which then stays over the place where it
    rests. With `turns`, that joint also keeps its first heading. Height is left alone.
    """

    def __init__(self, bound: Bound, joint: int | None = None, turns: bool = True) -> None:
        body, tracks = bound.body, [each for each in bound.tracks() if each.part != "weight"]
        numbers = body.skeleton.numbers
        moved = [
            each for each in tracks if each.part == "position" and not each.holds(each.points[0])
        ]
        travellers = sorted(numbers[each.target] for each in moved)
        self.joint = _root_of(body, travellers) if joint is None else joint
        carried = [self.joint]  # with props and IK handles that travel beside the figure
        for other in travellers:
            if other not in body.line_to(self.joint) and not {*carried} & {*body.line_to(other)}:
                carried.append(other)
        chain = body.only(carried)
        keyed = [each for each in tracks if chain.places[numbers[each.target]] >= 0]
        times = _path_times(keyed, bound.seconds)
        pose = bound.sample(times, chain)
        placed = matrices(pose).astype(np.float64)
        root = placed[:, chain.places[self.joint]]
        yaws = _yaws(root[:, :3, :3], times) if turns else np.zeros(len(times))
        self._path = np.column_stack([times, root[:, 0, 3], root[:, 2, 3], yaws])
        x, _, z = body.skeleton.rest_matrices[self.joint, :3, 3].tolist()
        self._home = complex(z, x)
        held = [track for each in carried for track in self._held(pose, placed, each)]
        self.in_place = bound.with_tracks(held)

    def between(self, starts: ArrayLike, ends: ArrayLike) -> Doubles:
        """Rows of x, z and yaw, in the model's space as it lay at the start. Yaw is about +Y.

        Times run on through loops, so 2.5 clips' lengths are two and a half loops. They may fall.
        """
        starts = np.array(starts, np.float64, ndmin=1)
        found = np.zeros((len(starts), 3))
        self.add_to(found, starts, column(ends, len(starts)), 1.0, np.ones(len(starts)))
        return found

    def add_to(
        self, total: Doubles, starts: Doubles, ends: Doubles, unit: float, weights: Doubles
    ) -> None:
        """Adds a share of what `between` gives, for times that are in units of so many seconds."""
        if len(self._path) > 1:
            _travel(self._path, self._home, starts, ends, float(unit), weights, total)

    def _held(self, pose: Pose, placed: Doubles, joint: int) -> list[Track]:
        """A joint's tracks, as seen from the ground that travels with the root."""
        body, (times, xs, zs, yaws) = pose.body, self._path.T
        place, name = body.places[joint], body.skeleton.names[joint]
        above = body.base[None] if body.parents[place] < 0 else placed[:, body.parents[place]]
        below = np.linalg.pinv(above[:, :3, :3].astype(np.float64))
        x, y, z = placed[:, place, :3, 3].T
        flat = (z - zs + 1j * (x - xs)) * np.exp(-1j * yaws) + self._home
        wanted = np.column_stack([flat.imag, y, flat.real]) - above[:, :3, 3]
        tracks = [Track(name, "position", times, below @ wanted[:, :, None])]
        if yaws.any():
            up = below[:, :, 1] * np.sign(np.linalg.det(below))[:, None]
            up /= np.maximum(np.linalg.norm(up, axis=1, keepdims=True), 1e-30)
            back: Any = (*(up.T * np.sin(-yaws / 2)), np.cos(yaws / 2))
            turned = product(back, tuple(pose.joints[:, place, 3:7].T))
            tracks.append(Track(name, "rotation", times, np.transpose(turned)))
        return tracks


def _root_of(body: Body, travellers: list[int]) -> int:
    """The traveller that carries most of the skeleton, or else the joint where that first forks."""
    parents = body.skeleton.parents
    sizes = np.ones(len(parents) + 1, int)
    for joint in range(len(parents) - 1, -1, -1):
        sizes[parents[joint]] += sizes[joint]
    joint = max(travellers, key=lambda each: sizes[each], default=0)
    if travellers and 2 * sizes[joint] >= sizes[body.line_to(joint)[0]]:
        return joint
    joint = int(np.argmax(sizes[:-1]))
    while len(limbs := np.flatnonzero((parents == joint) & (sizes[:-1] > 1))) == 1:
        joint = int(limbs[0])
    return joint if len(limbs) else int(np.argmax(sizes[:-1]))


def _path_times(tracks: list[Track], seconds: float) -> Doubles:
    steps = min(math.ceil(seconds * _RATE), _MOST_STEPS)
    pieces = [np.linspace(0, seconds, steps + 1, dtype=np.float32)]
    pieces += [each for track in tracks for each in (track.times, track.jumps())]
    times = np.unique(np.concatenate(pieces)).astype(np.float64)
    return np.append(times[(times >= 0) & (times < np.float32(seconds))], seconds)


def _yaws(axes: Doubles, times: Doubles) -> Doubles:
    """How far it has turned about +Y, added up step by step, which a somersault doesn't upset."""
    axes = axes / np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-30)

    def twist(later: Doubles, earlier: Doubles) -> NDArray[np.complex128]:
        turn = later @ earlier.swapaxes(-1, -2)
        return turn[..., 0, 0] + turn[..., 2, 2] + 1j * (turn[..., 0, 2] - turn[..., 2, 0])

    yaws = np.append(0, np.cumsum(np.angle(twist(axes[1:], axes[:-1]))))
    # Swaying adds up to a drift, which would send a walker round in a circle.
    if len(times) > 1 and abs(whole := twist(axes[-1], axes[0])) > 0.5:
        yaws += np.angle(whole * np.exp(-1j * yaws[-1])) * times / times[-1]
    return yaws if np.abs(yaws).max() > 1e-6 else np.zeros(len(times))


@kernel
def _travel(
    path: _Path,
    home: complex,
    starts: Doubles,
    ends: Doubles,
    unit: float,
    weights: Doubles,
    total: Doubles,
) -> None:
    """The ground is the complex plane z + ix, in which a yaw multiplies."""
    seconds, whole = path[-1, 0], path[-1, 3]
    half = whole / 2 - math.pi * np.rint(whole / (2 * math.pi))
    stride = complex(path[-1, 2], path[-1, 1]) - complex(path[0, 2], path[0, 1]) * cmath.rect(
        1.0, whole
    )
    for row in range(len(starts)):
        if not weights[row]:
            continue
        start, end = starts[row] * unit, ends[row] * unit
        first, last = np.floor(start / seconds), np.floor(end / seconds)
        x, z, yaw = _along(path, start - first * seconds)
        next_x, next_z, next_yaw = _along(path, end - last * seconds)
        loops, place = last - first, complex(next_z, next_x)
        if loops:
            strides = math.sin(loops * half) / math.sin(half) if abs(half) > 1e-9 else loops
            place = place * cmath.rect(1.0, loops * whole)
            place += stride * strides * cmath.rect(1.0, (loops - 1) * half)
        turn = next_yaw + loops * whole - yaw
        moved = (place - complex(z, x)) * cmath.rect(1.0, -yaw) + home * (1 - cmath.rect(1.0, turn))
        total[row, 0] += moved.imag * weights[row]
        total[row, 1] += moved.real * weights[row]
        total[row, 2] += turn * weights[row]


def _along(path: _Path, time: float) -> tuple[float, float, float]:
    low, high = 0, len(path) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if path[middle, 0] <= time else (low, middle)
    share = (time - path[low, 0]) / (path[high, 0] - path[low, 0])
    return (
        path[low, 1] + (path[high, 1] - path[low, 1]) * share,
        path[low, 2] + (path[high, 2] - path[low, 2]) * share,
        path[low, 3] + (path[high, 3] - path[low, 3]) * share,
    )

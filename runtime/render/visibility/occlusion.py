"""The step that has the device skip what is hidden behind other things.

Instances are parted into clusters, each drawn on the condition that its box shows. Before a draw,
a survey goes through them from near to far, in waves: it asks about a wave's boxes, and lays down
the depth of those that look large. The draw itself then goes in its usual order. All of it is of
one frame and one target, so nothing comes late, and no answer is waited for.
"""

import contextlib
import itertools
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np

from ...visibility.clusters import clusters_of
from ...visibility.frustum import Boxes
from ..device import LINGER
from ..groups import Group, Underway
from ..sights import Sight
from .box_queries import BoxQueries
from .frustum import boxes_of

_FIRST_WAVE = 4  # clusters. Each wave has twice as many, since the device idles between them
_MARGIN = 1.5  # pixels round a box, for lines, points and rounding


class Occlusion(NamedTuple):
    """The step, with the settings of its node."""

    node: str
    queries: int
    triangles: int
    occluders: float

    def __call__(self, sight: Sight, groups: Sequence[Group]) -> Sequence[Group]:
        if not sight.is_cameras:
            return groups
        loads = [len(each) * _triangles_of(each) for each in groups]
        if max(loads) < self.triangles:
            return groups
        each = max(self.triangles, sum(loads) / self.queries)
        heaviest = set(np.argsort(loads)[-self.queries :].tolist())
        every, start = boxes_of(groups), 0
        parts, members, is_asked = list[Group](), list[np.ndarray](), list[bool]()
        for number, (group, load) in enumerate(zip(groups, loads, strict=True)):
            count = max(1, min(int(load / each), len(group)))
            clusters = clusters_of(every[:, start : start + len(group)], count)
            parts += [group] if len(clusters) == 1 else map(group.only, clusters)
            members += [places + start for places in clusters]
            is_asked += [load >= self.triangles and number in heaviest] * len(clusters)
            start += len(group)
        clusters = _Survey(self.node).clusters(sight, every, members, is_asked, self.occluders)
        return [group.under(cluster) for group, cluster in zip(parts, clusters, strict=True)]


class _Cluster(NamedTuple):
    """The condition of its instances."""

    survey: "_Survey"
    number: int
    depth: float  # of its box's nearest corner
    box: tuple[float, ...] | None  # None: it is drawn without asking
    occludes: bool

    def __call__(self, underway: Underway) -> AbstractContextManager[Any]:
        return self.survey.condition(self, underway)


class _Survey:
    """Finds which of a sight's clusters show, afresh for each draw: each has its own depth."""

    def __init__(self, node: str) -> None:
        self._node = node
        # That the answers are for. It is held weakly, or a loop would keep the frame's arrays.
        self._draw: Callable[[], object] = lambda: None
        self._answers: dict[int, int] = {}

    def clusters(
        self,
        sight: Sight,
        boxes: Boxes,
        members: list[np.ndarray],
        is_asked: list[bool],
        occluders: float,
    ) -> list[_Cluster]:
        x, y, z, w = np.array(sight.view_projection.to_list()).T
        boxes = boxes.take(np.concatenate(members), axis=1).astype(float)
        starts = np.cumsum([0, *map(len, members[:-1])])
        sides = np.linalg.norm(boxes[3:] - boxes[:3], axis=0) * np.linalg.norm(y[:3]) / 2
        is_large = np.logical_or.reduceat(sides >= occluders * _least(w, boxes), starts)
        lows = np.minimum.reduceat(boxes[:3], starts, axis=1)
        boxes = np.concatenate([lows, np.maximum.reduceat(boxes[3:], starts, axis=1)])
        width, height = sight.size
        pixel = 2 / min(np.linalg.norm(x[:3]) * width, np.linalg.norm(y[:3]) * height)
        margins = _MARGIN * pixel * np.abs(_least(-w, boxes))
        boxes += np.concatenate([-np.ones((3, 1)), np.ones((3, 1))]) * margins
        # A box that the near plane cuts may hold the camera, and then shows no face at all.
        depths = _least(w + z, boxes)
        is_clear = (depths > 0) & is_asked & np.isfinite(boxes).all(axis=0)
        return [
            _Cluster(self, number, depth, tuple(box) if clear else None, large)
            for number, (depth, box, clear, large) in enumerate(
                zip(*(e.tolist() for e in (depths, boxes.T, is_clear, is_large)), strict=True)
            )
        ]

    def condition(self, cluster: _Cluster, underway: Underway) -> AbstractContextManager[Any]:
        device = underway.device
        if self._draw() is not underway.draw:
            self._draw, self._answers = weakref.ref(underway.draw), {}
            if _hides(underway):
                device.ledger.turn_to(self._node)
                self._take(underway)
                device.ledger.turn_to(underway.node)
        name = self._answers.get(cluster.number)
        return contextlib.nullcontext() if name is None else _pool(underway).if_it_showed(name)

    def _take(self, underway: Underway) -> None:
        drawn: dict[_Cluster, list[Group]] = {}
        for group in underway.groups:
            if isinstance(cluster := group._condition, _Cluster) and cluster.survey is self:
                drawn.setdefault(cluster, []).append(group)
        waves = _waves(sorted(drawn, key=lambda each: each.depth))
        state, matrix = underway.state, underway.sight.view_projection
        # Depth that is laid early changes nothing where the nearest surface replaces the others.
        lays = state.depth == "write" and state.blend == "replace" and not underway.blended
        if not lays:
            waves = [list(itertools.chain(*waves))]
        for wave in waves:
            if asked := {each.number: each.box for each in wave if each.box}:
                names = _pool(underway).ask(self._node, matrix, list(asked.values()))
                self._answers.update(zip(asked, names, strict=True))
            for cluster in (each for each in wave if each.occludes and wave is not waves[-1]):
                with self.condition(cluster, underway):
                    underway.draw(drawn[cluster], state._replace(color=False))


def _waves(clusters: list[_Cluster]) -> list[list[_Cluster]]:
    """First all that need no query: they are cheap or near, and so are most of what hides."""
    asked = [each for each in clusters if each.box]
    waves = [[each for each in clusters if not each.box]] if asked else []
    # The nearest is a wave of its own, or with only a few nothing would hide anything.
    for size in itertools.chain([1], (_FIRST_WAVE << n for n in itertools.count())):
        if not asked:
            break
        waves.append(asked[:size])
        del asked[:size]
    return waves


def _hides(underway: Underway) -> bool:
    """Whether a draw leaves no trace of what fails the depth test, at the depth where it is."""
    state, attachments = underway.state, underway.device.bindings.attachments
    is_tested = state.depth in ("test", "write") and bool(attachments and attachments[1])
    return is_tested and not state.stencil and "gl_FragDepth" not in underway.shader


def _pool(underway: Underway) -> BoxQueries:
    return underway.device.keep(BoxQueries, lambda: BoxQueries(underway.device), LINGER)


def _least(plane: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """A plane's value at the corner of each box where it is least."""
    corners = boxes[np.arange(3) + 3 * (plane[:3] < 0)]
    return (plane[:3, None] * corners).sum(axis=0) + plane[3]


def _triangles_of(group: Group) -> int:
    total = 0
    for number, part in enumerate(group.parts):
        indices, ranges = group._triangles.get(number, (None, None))
        each = len(part.mesh.indices if indices is None else indices)
        total += len(part.matrices) * (each if ranges is None else sum(n for _, n in ranges))
    return total

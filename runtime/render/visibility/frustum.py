"""The step that leaves out what lies outside a sight's frustum."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...visibility.frustum import Boxes, Frustum, Planes, planes_of, stretched_to, world_boxes
from ...visibility.index import Index, Structure
from ...world.editions import MANY
from ..groups import Group
from ..sights import Sight

_FILTER_REACH = 8  # texels from a point to the farthest that its shadow is read at, and to spare


def in_frustum(structure: Structure, sight: Sight, groups: Sequence[Group]) -> Iterator[Group]:
    """Long groups go through an index. The short ones are tested all at once."""
    planes = planes_of(sight.view_projection, ends=not sight.is_clamped)
    # Under a budget each caster takes room, and a light's view is much larger than the camera's.
    if sight._shelf.keeper and sight.light and not sight.is_clamped:
        planes = np.concatenate([planes, _round_casters(sight)])
    frustum = Frustum(planes)
    boxes, spans = sight.once(lambda: _joined(groups), tuple(groups))
    touches = frustum.touches(boxes)
    flags = touches.tobytes()  # which are quicker to look at, for so few
    for group, span in zip(groups, spans, strict=True):
        if span is None:
            yield group.among(_index_of(sight, group, structure).touching(frustum))
        elif 0 not in flags[span]:
            yield group
        elif 1 in flags[span]:
            yield group.only(touches[span].nonzero()[0])


def _round_casters(sight: Sight) -> Planes:
    """Round what a light's view needs, to shade the surfaces and the air that the camera sees."""
    matrix = np.array(sight.view_projection.to_list()).T
    source = np.linalg.solve(matrix, (0, 0, -1, 0))  # a lamp's place, or the way to the sun
    farthest = np.linalg.solve(matrix, (0, 0, 1, 1))
    if farthest[3] <= 0:  # it has no far plane, so its texels have no largest size
        return np.empty((0, 4))
    texel = 2 / (min(sight.size) * np.linalg.norm(matrix[:2, :3], axis=1).min() * farthest[3])
    seen = np.delete(sight.camera.planes, 4, axis=0).astype(float)  # fog starts at the eye
    seen[:, 3] += _FILTER_REACH * texel
    return stretched_to(seen, source / np.linalg.norm(source))


def boxes_of(groups: Sequence[Group]) -> Boxes:
    """Round each instance of some groups, one group after another."""
    if not groups:
        return np.empty((6, 0), np.float32)
    counts, own = [len(each) for each in groups], [each.box for each in groups]
    if any(each.ndim == 3 for each in own):
        pairs = zip(own, counts, strict=True)
        shapes = np.concatenate([np.broadcast_to(box, (count, 2, 3)) for box, count in pairs])
    else:
        shapes = np.array(own).repeat(counts, axis=0) if len(own) > 1 else own[0]
    boxes = world_boxes(np.concatenate([each.matrices for each in groups]), shapes)
    if any(reaches := [each.reach for each in groups]):
        reach = np.array(reaches, np.float32).repeat(counts)
        boxes[:3] -= reach
        boxes[3:] += reach
    return boxes


def _joined(groups: Sequence[Group]) -> tuple[Boxes, list[slice | None]]:
    """The boxes of those that need no index, and where each one's are."""
    listed, spans, end = [], list[slice | None](), 0
    for group in groups:
        # The entry's boxes know nothing of another form that a step has given it.
        if (count := len(group)) >= MANY and group.form == group.path:
            spans.append(None)
        else:
            listed.append(group)
            spans.append(slice(end, end := end + count))
    return boxes_of(listed), spans


def _index_of(sight: Sight, group: Group, structure: Structure) -> Index:
    boxes = group.all_boxes
    return sight.memory(lambda: Index(boxes, structure), (boxes, structure), of="renderer")

"""The box round each instance of a model, kept from frame to frame."""

import numpy as np

from ..world.editions import History, Stamp, moved_between, stamp_of
from ..world.searching import Rows
from ..world.transforms import Floats
from .frustum import Boxes, world_boxes


class InstanceBoxes:
    """It works only on the instances that have moved, where it can tell which those are.

    It can for a world's long arrays, and for an array that is read-only and the same as before.

    Attributes:
        boxes: In the world. It is changed in place.
        history: Of `boxes`.
        updates: How many times `update` has been called.
    """

    def __init__(self) -> None:
        self.boxes: Boxes = np.empty((6, 0), np.float32)
        self.history = History()
        self.updates = 0
        self._stamp: Stamp | None = None
        self._still: Floats | None = None
        self._shape: tuple[bytes, float] | None = None
        self._bounds: Floats | None = None

    def __len__(self) -> int:
        return self.boxes.shape[1]

    def update(self, matrices: Floats, box: Floats, reach: float = 0.0) -> Rows | None:
        """Takes what `world_boxes` does. Gives the instances that have moved, or None for all."""
        stamp, shape = stamp_of(matrices), (box.tobytes(), reach) if box.ndim == 2 else None
        moved = None
        if shape and shape == self._shape:
            is_still = matrices is self._still
            moved = np.empty(0, np.intp) if is_still else moved_between(self._stamp, stamp)
        self._stamp, self._shape, self.updates = stamp, shape, self.updates + 1
        self._still = None if stamp or matrices.flags.writeable else matrices
        if moved is None:
            self.boxes, self._bounds = world_boxes(matrices, box, reach), None
            self.history.add(None)
        elif len(moved):
            self._move(moved, world_boxes(matrices.take(moved, axis=0), box, reach))
            self.history.add(moved)
        return moved

    @property
    def bounds(self) -> Floats:
        """(2, 3): the lowest and highest corner of the box round all."""
        if self._bounds is None:
            self._bounds = _round(self.boxes)
        return self._bounds

    def _move(self, moved: Rows, boxes: Boxes) -> None:
        if (bounds := self._bounds) is not None:
            before, after = _round(self.boxes.take(moved, axis=1)), _round(boxes)
            bounds = np.stack([np.minimum(bounds[0], after[0]), np.maximum(bounds[1], after[1])])
            # Only where an outermost one has come inwards must that side be looked for again.
            for side, axis in np.argwhere(before == bounds).tolist():
                if after[side, axis] != bounds[side, axis]:
                    (values := self.boxes[3 * side + axis])[moved] = boxes[3 * side + axis]
                    bounds[side, axis] = values.max() if side else values.min()
            self._bounds = bounds
        self.boxes[:, moved] = boxes


def _round(boxes: Boxes) -> Floats:
    return np.stack([boxes[:3].min(axis=1, initial=np.inf), boxes[3:].max(axis=1, initial=-np.inf)])

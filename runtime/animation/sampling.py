"""A clip's poses, at a time for each of n characters."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..assets.clip_words import head_of
from ..assets.clips import PARTS, Clip
from ..crowds.kernels import kernel
from . import kernels
from .poses import Body, Pose, column

_sample = kernel(kernels.sample)


class Bound:
    """A clip in the terms of one rig, which `binding.bind` makes."""

    def __init__(self, clip: Clip, body: Body, unmatched: tuple[str, ...] = ()) -> None:
        self.clip, self.body = clip, body.whole
        self.name, self.seconds, self.marks = clip.name, clip.seconds, clip.marks
        self.unmatched = unmatched  # what the clip moves and the rig lacks
        self._plans: dict[Body, NDArray[np.int32]] = {}

    def sample(
        self, times: ArrayLike, body: Body | None = None, weights: ArrayLike | None = None
    ) -> Pose:
        """The pose at each time, of the whole body or a chain of it. It holds beyond its ends.

        What it doesn't key is at rest, as is a character whose weight is zero, who costs little.
        """
        body = body or self.body
        if (plan := self._plans.get(body)) is None:
            plan = self._plans[body] = self._plan(body)
        when = np.array(times, np.float64, ndmin=1)
        count, clip, rest, rest_morphs = len(when), self.clip, body.rest, body.rest_morphs
        joints = np.empty((count, len(rest), 10), np.float32)
        morphs = np.empty((count, len(rest_morphs)), np.float32)
        rows = when, column(1.0 if weights is None else weights, count), np.empty(count, np.int64)
        _sample(clip.words, clip.times, plan, rest, rest_morphs, *rows, joints, morphs)
        return Pose(body, joints, morphs)

    def _plan(self, body: Body) -> NDArray[np.int32]:
        """Each track that the body has a place for: its first word, and that place."""
        names = body.rig.morphs.names[: len(body.rest_morphs)]
        morphs, targets = {name: place for place, name in enumerate(names)}, self.clip.targets
        plan = []
        for start in self.clip.starts.tolist():
            head = head_of(self.clip.words[start:])
            if PARTS[head.part] == "weight":
                place = morphs.get(targets[head.target], -1)
            else:
                place = body.places[body.skeleton.numbers.get(targets[head.target], -1)]
            if place >= 0:
                plan.append((start, place))
        return np.array(plan, np.int32).reshape(-1, 2)

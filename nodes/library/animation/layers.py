"""Nodes that lay something over a pose."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....runtime.animation import poses
from ....runtime.animation.arrays import finite
from ....runtime.animation.graph_kernels import BODY, SHOWN, WANTED
from ... import Range, Refers, Setting, node
from ...animation import Floats, Joint, Joints, Morph, Pose, PoseNode, Posing, blend

Morphs = Annotated[list[str], Setting, Refers("morph")]


@node("animation.mask")
class Mask(PoseNode):
    """Takes a joint and those below it from another pose, such as a strike over a walk."""

    STEADY = True

    def start(
        self,
        joint: Annotated[Joint, "The highest joint of the layer."] = "",
        also: Annotated[Joints, "Further joints, each with those below it."] = [],  # noqa: B006
        without: Annotated[Joints, "Joints to leave out, with those below them."] = [],  # noqa: B006
        morphs: Annotated[Morphs, "Those that it also takes from the layer."] = [],  # noqa: B006
    ) -> None:
        taken = dict.fromkeys(filter(None, [joint, *also, *morphs]), 1.0)
        self._mask = poses.Mask(self.stage.body, taken | dict.fromkeys(without, 0.0))
        self._is_plain = False  # its weight is a typed 1
        self._hides_base = bool(self._mask.joints.all() and self._mask.morphs.all())

    def tick(self, weight: Annotated[Floats, Range(0, 1)] = 1.0) -> None:
        weight = np.fmin(np.fmax(weight, 0.0), 1.0)
        self._mix[::2, 1] = weight  # what is shown, and what is wanted
        self._is_plain = not weight.ndim and weight == 1
        if self._hides_base:
            self._mix[::2, 0] = 1.0 - weight
        if self._has_root:
            self._mix[BODY, 0], self._mix[BODY, 1] = 1.0 - weight, weight

    def __call__(self, posing: Posing, base: Pose, layer: Pose) -> Pose:
        if not posing._shows[self._sources[1]._number] or (layer is base and self._is_plain):
            return base
        return blend(base, layer, posing[self._mix][SHOWN, 1], self._mask)

    def _sources_for(self, body: poses.Body) -> Sequence[PoseNode]:
        return self._sources if self._mask.over(body).any() else self._sources[:1]

    def _ready(self) -> None:
        super()._ready()
        roots = [each.travel.joint for each in self._clips(beyond_fades=True) if each.travel]
        self._has_root = bool(roots and self._mask.joints[roots].all())


@node("animation.additive")
class Additive(PoseNode):
    """Adds to a pose how a layer differs from a reference: breathing, a lean or a flinch."""

    STEADY = True

    amount: Floats = 0.0

    def start(
        self,
        from_rest: Annotated[bool, Setting, "With no reference, use the model at rest."] = False,
    ) -> None:
        self._first = None if from_rest else next(iter(self._sources[1]._clips(False, True)), None)
        self._references: dict[poses.Body, Pose] = {}

    def tick(self, amount: Annotated[Floats, "It may be negative, or more than 1."] = 1.0) -> None:
        if self._is_as_before(amount):
            return
        self.amount = finite(amount)
        self._mix[SHOWN, 1:] = self._mix[WANTED, 1] = np.minimum(abs(self.amount), 1.0)
        self._mix[WANTED, 2:] = 0.0

    def __call__(
        self,
        posing: Posing,
        base: Pose,
        layer: Pose,
        reference: Annotated[Pose | None, "By default, the layer's first frame."] = None,
    ) -> Pose:
        if not posing._shows[self._sources[1]._number]:
            return base
        return poses.add(base, layer, reference or self._still(posing.body), posing[self.amount])

    def _still(self, body: poses.Body) -> Pose:
        if body not in self._references:
            clip = self._first
            self._references[body] = (
                clip.bound.sample(0.0, body) if clip else poses.rest_pose(body, 1)
            )
        return self._references[body]


@node("animation.morph")
def morph(
    posing: Posing,
    pose: Pose,
    morph: Morph,
    weight: Floats = 1.0,
    adds: Annotated[
        bool, Setting, "Adds to the pose's own weight, in place of replacing it."
    ] = False,
) -> Pose:
    """Sets a morph's weight from a number."""
    if not pose.morphs.shape[1]:  # only joints are asked for
        return pose
    morphs, place = pose.morphs.copy(), posing.body.rig.morphs.names.index(morph)
    morphs[:, place] = weight + morphs[:, place] * adds
    return pose._replace(morphs=morphs)

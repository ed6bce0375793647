"""Poses the model that an object is cross-fading away from, so that both move as one."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..world import GameObject, View
from ..world.view import Posed
from .poses import Pose, matrices, rest_pose
from .troupes import Troupe

if TYPE_CHECKING:
    from .system import Animations


class Outgoing:
    """Each is posed in a spare cast, from a copy of its character's state. It keeps no state."""

    def __init__(self, system: "Animations") -> None:
        self._system = system
        self._spares: dict[tuple[object, str], Troupe] = {}

    def added_to(self, view: View, share: float) -> View:
        """The view with their poses."""
        system, world, poses = self._system, self._system.world, dict(view.poses)
        for thing in sorted(world._dissolving, key=lambda each: each.index):
            model = world._swaps[thing][1].former
            is_posed = thing in system.characters or thing in system.overlays
            if is_posed and model in view.serials and system._rig_named(model):
                instances = np.flatnonzero(view.serials[model] == world._serials[thing.index])
                if len(instances):
                    pose = self._pose(thing, model, share)
                    own: list[Any] = [instances, matrices(pose), pose.morphs]
                    if others := poses.get(model):
                        own = [np.concatenate(each) for each in zip(others, own, strict=True)]
                    poses[model] = Posed(*own)
        return replace(view, poses=poses)

    def _pose(self, thing: GameObject, model: str, share: float) -> Pose:
        system = self._system
        if thing in system.characters:
            character = system._admit(thing)
            part = replace(character.part, model=model)
            if (key := (part.graph, model)) not in self._spares:
                spare = Troupe(system.world, part, system._needed_rig(model), system._needed_rig)
                spare.cast.add(None, **part.inputs)
                self._spares[key] = spare
            cast = self._spares[key].cast
            cast.plan_load_row(0, character.cast.save_row(character.row))()
            pose = cast.pose(None, None, share)
        else:
            pose = rest_pose(system._body_named(model), 1)
        pose = Pose(pose.body, pose.joints.copy(), pose.morphs.copy())
        if overlay := system.overlays.get(thing):
            overlay.cover(pose, 0, system.world._clock.tick, share)
        return pose

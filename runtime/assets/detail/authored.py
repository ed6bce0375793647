"""Fits a model from another file to the one that it is a level of."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

from ..files import Fault
from ..level_names import level_in
from ..levels import Level
from ..model import Model
from ..rigs import MovingPart, Rig


def as_level(name: str, lower: Model, full: Model) -> Level:
    """Joints and morphs go by name. So does a material with no maps. Raises `Fault`."""
    known = replace(full, detail=None).materials()
    if len(known) == 1:  # for a format that has no materials, or an export without them
        known[""] = full.parts[0].material

    def dressed(part: Any) -> Any:
        own = part.material
        return part if own.maps else replace(part, material=known.get(own.name, own))

    lower = replace(lower, detail=None).with_each_part(dressed)
    if not full.rig:
        return Level(name, parts=lower.parts)
    if not lower.rig:
        if full.rig.parts:
            raise Fault("it has no joints, so it can't move as the model does. Export its skin too")
        return Level(name, parts=lower.parts, fixed=lower.parts)
    moving = map(functools.partial(_rebound, lower.rig, full.rig), lower.rig.parts)
    return Level(name, parts=lower.parts, moving=tuple(moving), fixed=lower.rig.fixed)


def _rebound(old: Rig, new: Rig, part: MovingPart) -> MovingPart:
    names = [old.skeleton.names[each] for each in part.joints]
    if part.skin is None:  # a mesh that is its own joint carries the level's name too
        names = [_namesake(name, new) for name in names]
    if lost := [name for name in names if name not in new.skeleton.numbers]:
        raise Fault(
            f"it has the joint {lost[0]!r}, which the model lacks. Export both from one rig"
        )
    slots = {name: slot for slot, name in enumerate(new.morphs.names)}
    named = ((old.morphs.names[each.slot], each) for each in part.targets)
    return replace(
        part,
        joints=np.array([new.skeleton.numbers[name] for name in names], np.int32),
        targets=tuple(replace(each, slot=slots[name]) for name, each in named if name in slots),
    )


def _namesake(name: str, rig: Rig) -> str:
    def family(each: str) -> str:
        return (level_in(each) or (each,))[0]

    alike = (each for each in rig.skeleton.names if family(each) == family(name))
    return name if name in rig.skeleton.numbers else next(alike, name)

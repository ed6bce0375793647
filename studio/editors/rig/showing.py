"""What a clip gives a scene at one time."""

import contextlib
from typing import Any, NamedTuple

from ....compiler.kinds.clip.channels import FILES
from ....compiler.kinds.clip.reading import ClipReading, TrackReading
from ....compiler.report import Problem
from ....runtime.object_paths import whole_path
from ..clip.addresses import Address, address_of
from ..clip.revisions import value_of
from ..scene.arrangement import Arrangement
from ..scene.space import from_angles
from .models import Armatures
from .tableau import Tableau, written_pose
from .values import POSE_TYPES, ModelPath, Values, from_relative, recounted

# A track for the view's process to play: its type, its settings and its keys.
Order = tuple[str, dict[str, Any], list[Any]]


class Sample(NamedTuple):
    """`orders` are for all that isn't a pose of the studio's own reckoning."""

    values: dict[Address, Any]
    tracks: dict[Address, TrackReading]  # that gave them
    orders: list[Order]
    lacks: list[str]  # what tracks name and the scene hasn't


def sample(
    clip: ClipReading,
    time: float,
    home: str,
    scene: Arrangement,
    armatures: Armatures,
    model_path: ModelPath,
) -> Sample:
    """`home` is the path of the object that `.` stands for, if there is one."""
    found = Sample({}, {}, [], [])
    tracks = sorted(clip.playing.values(), key=lambda track: track.node.type != "track.model")
    tableau = Tableau(scene, found.values, armatures)  # only for models, which come first
    for track in tracks:
        if not (address := address_of(track)) or address.type in ("track.cuts", "track.marks"):
            continue
        path = whole_path(home, address.object)
        if path.partition("/")[0] not in scene.boxes:
            found.lacks.append(f"object {address.object!r}")
            continue
        address, value = address._replace(object=path), track.curve.at(time)
        value = value_of(value) if address.channel().components else value
        settings = track.settings | {"object": path}
        rest = from_angles(list(settings.pop("rest", (0, 0, 0))))
        if address.joint or address.morph:
            if not (known := _in_figure(tableau, address)):
                found.lacks.append(f"{'joint' if address.joint else 'morph'} {_named(address)!r}")
                continue
            address = known
            if address.type == "track.rotation":
                own = tableau.rest(address.object, address.joint).turn
                value = recounted(value, rest, own, (0, 0, 0))
        elif address.channel().sort in FILES:
            value = ""
            with contextlib.suppress(Problem):  # which the timeline shows
                keys = [k._replace(value=k.value and model_path(k.value)) for k in track.keys]
                value = keys[max(track.curve.index(time), 0)].value
                found.orders.append((address.type, settings, keys))
        elif address.type in POSE_TYPES and (base := written_pose(scene, path)):
            value = from_relative(address.type, value, base) if settings["relative"] else value
        else:
            found.orders.append((address.type, settings, [(0, value)]))
        found.values[address], found.tracks[address] = value, track
    return found


def orders_for(scene: Arrangement, values: Values) -> list[Order]:
    """For values that are in no clip yet."""
    others = (a for a in values if not (a.joint or a.morph))
    others = (a for a in others if not (a.type in POSE_TYPES and written_pose(scene, a.object)))
    return [(a.type, a.ports(), [(0, values[a])]) for a in others]


def _named(address: Address) -> str:
    return address.joint or address.morph


def _in_figure(tableau: Tableau, address: Address) -> Address | None:
    """With the object that has the rig, and the joint's own name."""
    path = tableau.figure(address.object)
    if not (path and (armature := tableau.armature(path))):
        return None
    joint = address.joint and armature.known_as(address.joint)
    is_known = joint or address.morph in armature.morphs
    return address._replace(object=path, joint=joint or "") if is_known else None

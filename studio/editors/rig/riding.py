"""Looking through a clip's camera, as it moves, zooms and cuts."""

import dataclasses

from ....compiler.kinds.clip.reading import ClipReading
from ....runtime.object_paths import whole_path
from ..clip.addresses import Address
from ..scene.eye import FOV, Eye
from ..scene.space import size_of, unit
from .tableau import Tableau, node_at


def cut_to(tableau: Tableau, clip: ClipReading, time: float, home: str) -> str | None:
    """The camera's node, if a clip has cut to one of the scene's own by a time."""
    found = None
    for track in clip.playing.values():
        if track.node.type == "track.cuts" and track.keys[0].at <= time:
            found = node_at(tableau.written, whole_path(home, str(track.curve.at(time))))
    return found


def eye_of(tableau: Tableau, camera: str, eye: Eye) -> Eye:
    """It stays upright, and turns about a point as far off as the camera's `look_at`."""
    written, matrix = tableau.written, tableau.scene.matrix(camera)
    ports = written.ports(camera)
    goal = ports.vector("look_at")
    reach = 10.0 if goal is None else size_of(goal - written.pose(camera).position) or 10.0
    lens = Address("track.camera", written.path(camera), property="fov")
    fov = min(max(tableau.values.get(lens, ports.number("fov") or FOV), 1), 179)
    position = matrix[:3, 3]
    standing = eye.standing(position, position - reach * unit(matrix[:3, 2]))
    return dataclasses.replace(standing, fov=fov)

"""What is particular to the boxes of an animation graph."""

import dataclasses

from ...graphs import Node
from ...nodes.animation import POSE
from ...nodes.node_types import RESULT
from ...nodes.port_types import PortType, core
from .model import End, Socket

ANIMATION = "animation"  # the kind
CLIP, CROSS_FADE = "animation.clip", "animation.cross_fade"
BLENDS = {"animation.blend": ("value",), "animation.blend_2d": ("x", "y")}  # with their axes
_SELDOM = (
    *("file", "marks", "sync", "in_step", "also", "without", "morphs", "from_rest"),
    *("forward", "yaw_limit", "pitch_limit", "space", "middle", "upper", "pole", "keep_end"),
)


def is_pose(port_type: PortType | None) -> bool:
    """Whether it is a pose, or a list of them."""
    return port_type is not None and core(port_type) == POSE


def arranged(node: Node, sockets: list[Socket]) -> list[Socket]:
    """Poses come first, and a cross-fade has a spare one. A seldom-used setting shows once set."""
    outputs = [each for each in sockets if each.end.is_output]
    poses = [each for each in sockets if is_pose(each.type) and not each.end.is_output]
    seldom = {*_SELDOM, *(f"{each.label}_seconds" for each in poses)}
    rest = [each for each in sockets if each not in outputs and each not in poses]
    if node.type.startswith(f"{ANIMATION}."):
        rest = [e for e in rest if not (e.is_setting and e.is_default and e.label in seldom)]
    if node.type == CROSS_FADE:
        end, doc = End(node.name, False, "data"), "Wire a pose to this to add a motion."
        poses.append(Socket(end, "new motion", POSE, is_spare=True, doc=doc))
    named = (dataclasses.replace(e, label="pose") if _is_result(e) else e for e in outputs)
    return [*named, *poses, *rest]


def _is_result(socket: Socket) -> bool:
    return socket.label == RESULT and is_pose(socket.type)

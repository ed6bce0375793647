"""Shows on the canvas how much of each pose a character has."""

from collections import defaultdict
from typing import TYPE_CHECKING

from ..diagram.animation_marks import is_pose
from ..diagram.model import Link
from .gauge import Gauge
from .mirror import Mirror

if TYPE_CHECKING:
    from ..play.live import Weights


def show_weights(mirror: Mirror, weights: "Weights | None") -> None:
    """With None, all looks as usual again."""
    for name, item in mirror.boxes.items():
        item.set_gauge(_gauge_of(weights, name) if weights and name in weights.nodes else None)
    shares = defaultdict[tuple[str, str, str], float](float)
    for source, target, port, share in weights.wires if weights else ():
        shares[source, target, port] += share
    for link, wire in mirror.wires.items():
        is_weighed = weights and weights.nodes and is_pose(wire.source.socket.type)
        wire.set_share(_share_of(link, shares) if is_weighed else None)


def _gauge_of(weights: "Weights", name: str) -> Gauge:
    weight = _rounded(weights.nodes[name])
    if name not in weights.playheads:
        return Gauge(weight)
    seconds, length, marks = weights.playheads[name]
    return Gauge(weight, round(seconds, 2) if weight else 0.0, length, tuple(marks))


def _share_of(link: Link, shares: dict[tuple[str, str, str], float]) -> float | None:
    """None for a wire that the running code doesn't have, such as a bypassed node's."""
    source, target = link.source, link.target
    name = f"inputs.{source.path[0]}" if source.node == "inputs" else source.node
    for port in (str(target.path[0]), ""):
        if (name, target.node, port) in shares:
            return _rounded(shares[name, target.node, port])
    return None


def _rounded(share: float) -> float:
    """What shows at all is never called nothing."""
    return min(1.0, max(0.01, round(share, 2))) if share > 1e-6 else 0.0

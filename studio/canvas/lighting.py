"""Shows on the canvas what a running graph is doing."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QElapsedTimer, QObject, QTimer

from ...nodes.library import structure
from ..diagram.model import End
from ..editors.statechart.model import TRANSITIONS, ArrowId
from .mirror import Mirror

if TYPE_CHECKING:
    from ..play.live import Live

FADE_MS = 900


class Glowing(Protocol):
    """An item that can flash."""

    glow: float

    def set_glow(self, glow: float) -> None:
        """Lights it, from 0 to 1."""


class Lighting:
    """What happened last fades only once the run's clock moves on, so a pause keeps it marked."""

    def __init__(self, mirror: Mirror, parent: QObject) -> None:
        self._mirror = mirror
        self._live: Live | None = None
        self._lit: set[Glowing] = set()
        self._latest: set[Glowing] = set()
        self._is_held = False
        self._clock, self._fader = QElapsedTimer(), QTimer(parent, interval=30)
        self._fader.timeout.connect(self._fade)

    def show(self, live: "Live | None") -> None:
        """Takes a frame, or with None puts the lights out."""
        active = live.active | live.running | set(self._races(live)) if live else ()
        for name, item in self._mirror.boxes.items():
            item.set_active(name in active)
        if live is self._live:
            return
        before, self._live = self._live, live
        fresh = set(self._happened(live, before or live)) if live else set()
        self._is_held = bool(fresh or (live and before and live.tick == before.tick))
        self._latest = fresh or self._latest
        self._lit |= fresh
        for item in fresh:
            if item.glow != 1:
                item.set_glow(1.0)
        if self._lit and not self._fader.isActive():
            self._clock.start()
            self._fader.start()

    def _races(self, live: "Live") -> Iterator[str]:
        """A race has no state of its own: it runs while its racers do."""
        boxes = self._mirror.diagram.boxes
        for link in self._mirror.diagram.links if live.running else ():
            if link.target.node in live.running and link.source.role == "control":
                node_type = boxes[link.source.node].node_type
                if node_type and node_type.definition is structure.race:
                    yield link.source.node

    def _happened(self, live: "Live", before: "Live") -> Iterator[Glowing]:
        mirror = self._mirror
        for state, number in live.fired:
            if isinstance(number, int) and (
                item := mirror.chart.arrows.get(ArrowId(state, TRANSITIONS, number))
            ):
                yield item
        yield from (mirror.boxes[name] for name in live.ran if name in mirror.boxes)
        if not (live.ran or live.fired):
            return
        links = [link for link in mirror.wires if link.source.role == "control"]
        ways_in = Counter(link.target for link in links)
        for link in links:
            source, target = link.source, link.target
            has_led = target.node in live.ran and not target.path
            if (source.node, target.node) in live.fired or (
                has_led and (ways_in[target] == 1 or _could_lead(source, live, before))
            ):
                yield mirror.wires[link]

    def _fade(self) -> None:
        fading = self._lit - self._latest if self._is_held else self._lit
        step = self._clock.restart() / FADE_MS
        for item in fading:
            item.set_glow(max(0.0, item.glow - step))
        self._lit = {item for item in self._lit if item.glow}
        if not fading:
            self._fader.stop()


def _could_lead(source: End, live: "Live", before: "Live") -> bool:
    """Whether control may have left by a socket. The trace says what ran, and not by which wire."""
    name, (key, *rest) = source.node, source.path
    if key == TRANSITIONS:
        return (name, rest[0] if rest[:1] != ["do"] else 0) in live.fired
    if key == "tick" and name in live.active | before.active:
        return True
    return (name, key) in live.crossed or name in live.ran | live.running | before.running

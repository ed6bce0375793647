"""Keeps the animation graph in front running in the child, while no game runs it."""

from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from ....compiler.kinds.animation.facts import facts_of
from ....compiler.units import Unit
from ....graphs import GraphError
from ....nodes.ports import Port
from ...diagram.animation_marks import ANIMATION, is_pose
from ...play.building import Build, build_of
from ...play.faults import failure_line
from ...play.live import Live
from ..material.painter import Order
from ..previewing import RunningPreview
from .models import host_of

if TYPE_CHECKING:
    from ...window import StudioWindow

NO_MODEL = "Choose the graph's model in the inspector, with no node selected."
_MOST_SENT, _MOST_ASKED = 8, 16


@dataclass
class Take:
    """The last good build of a graph that has a model, and all that the user has set for it."""

    number: int
    build: Build | None = None
    load: dict[str, Any] = field(default_factory=dict)
    motions: list[str] = field(default_factory=list)
    inputs: dict[str, Port] = field(default_factory=dict)
    variables: dict[str, Port] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    velocity: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    objects: dict[str, list[float]] = field(default_factory=dict)
    points: dict[str, list[float]] = field(default_factory=dict)  # by a blend's path
    asked: list[tuple[int, str]] = field(default_factory=list)


class Preview(RunningPreview):
    """After a change to its `take`, call `wake`."""

    CHILD = f"{__package__}.child"

    def __init__(self, window: "StudioWindow", parent: QObject) -> None:
        super().__init__(window, parent)
        self.host = ""  # the source of the graph that runs
        self.take = Take(0)
        self.sent = deque[tuple[float, str]](maxlen=_MOST_SENT)
        self._live: Live | None = None
        self._takes: dict[Path, Take] = {}
        self._count = 0
        self._gave_way = False
        window.playing.player.debugged.connect(self._follow_game)

    @property
    def in_game(self) -> Live | None:
        """What the game has of the graph, if any of its characters uses it."""
        live = self._window.playing.live_of(self.source) if self._window.debugging.is_on else None
        return live if live and live.weights and live.weights.is_used else None

    @property
    def _gives_way(self) -> bool:
        """To a game that uses the graph, or has yet to say whether it does."""
        live = self._window.playing.live_of(self.source)
        return self._window.debugging.is_on and (
            not (live and live.weights) or live.weights.is_used
        )

    @property
    def live(self) -> Live | None:
        """What the canvas shows."""
        return self.in_game or self._live

    def play(self, motion: str) -> None:
        """Asks for a motion, as game logic would."""
        self._count += 1
        self.take.asked = [*self.take.asked[-_MOST_ASKED:], (self._count, motion)]
        self.wake()

    def restart(self) -> None:
        self._count += 1
        self.take.number, self.take.asked = self._count, []
        self.sent.clear()
        self.wake()

    def close(self) -> None:
        super().close()
        self._takes = {}

    def follow(self) -> None:
        editor = self._window.tabs.editor
        editor = editor if editor and editor.document.graph.kind == ANIMATION else None
        if editor is not self.editor:
            self.editor, self._live = editor, None
            self._window.playing.show_preview({})
        if editor is None:
            return
        self.source = self._project.unit(editor.document.path).source
        host = host_of(self._project.workspace, editor.document.path)
        take = self._takes.setdefault(host.path if host else editor.document.path, Take(0))
        self.host, self._failure = host.source if host else self.source, NO_MODEL
        if host:
            self._build(take, host)
        if take is not self.take:
            self.take, self.picture, self.answer, self._fault = take, None, {}, ""
            self.restart()
        self.wake()

    def _follow_game(self) -> None:
        if self.editor and (self._gives_way or self._gave_way):
            self._gave_way, self._live = self._gives_way, None
            self._window.playing.show_preview({})
            self.wake()

    def _build(self, take: Take, unit: Unit) -> None:
        try:
            build = build_of(self._project.workspace, unit)
            if build != take.build:
                take.build, take.load = build, self._shelve(build)
        except (GraphError, OSError) as error:
            self._failure = failure_line(error)
            return
        facts, former = facts_of(unit), take.inputs | take.variables
        self._failure, take.motions = "", facts.motions
        take.inputs = {n: p for n, p in unit.interface.inputs.items() if not is_pose(p.type)}
        take.variables = {name: each.port for name, each in facts.variables.items()}
        types = {name: port.type for name, port in (take.inputs | take.variables).items()}
        take.values = {n: v for n, v in take.values.items() if types.get(n) == former[n].type}

    def _order(self) -> Order | None:
        take = self.take
        self._gave_way |= self._gives_way
        if not (self._is_in_front and take.load) or self._gives_way:
            return None
        return {
            "path": "",
            "load": take.load,
            "source": self.source,
            "take": take.number,
            "time": self._now(),
            "values": dict(take.values),
            "velocity": take.velocity,
            "objects": dict(take.objects),
            "points": dict(take.points),
            "asked": take.asked,
            "staging": self.staging,
        }

    def _hear(self, order: Order, images: dict[str, QImage], answer: dict[str, Any]) -> None:
        is_current = (order["take"], order["source"]) == (self.take.number, self.source)
        if not (self.editor and is_current) or self._gives_way:
            return
        self.picture, self.answer = images.get("", self.picture), self.answer | answer
        self.sent += map(tuple, answer["sent"])
        if entry := answer.get("graph"):
            lives = Live.of_each(answer["tick"], {self.source: entry})
            self._live = lives[self.source]
            self._window.playing.show_preview(lives)
        self._mark(answer["fault"])
        self.changed.emit()

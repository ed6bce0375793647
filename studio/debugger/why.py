"""Asks why the selected transition, rule or condition didn't fire, and again after each scrub."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, QPoint, QRect, QTimer

from .. import theme
from ..graph_editor import GraphEditor
from ..play.live import Live
from ..play.moments import Moment
from ..play.player import Player
from ..tabs import Tabs
from .card import Card
from .notes import Place
from .places import selected_places, source_of, thing_at, title_of

REST_MS = 120  # An answer takes a replay, which would hold up the pictures of a drag.
_ASKED_KINDS = ("rules", "behavior")  # every node of which fires, holds or runs, or doesn't
_ASKED_TYPES = ("fuzzy.rule", "on.")


class Explaining(QObject):
    """One question is out at a time. With none, the card has what `announce` was given."""

    def __init__(self, player: Player, tabs: Tabs) -> None:
        super().__init__(player)
        self._player, self._tabs = player, tabs
        self.card = Card(tabs)
        self.place: Place | None = None
        self._editor: GraphEditor | None = None
        self._selection: list[Place] = []
        self._is_on = self._is_out = False
        self._asked: object = None  # the last question, and all that its answer depends on
        self._has_fired = False  # as the card says
        self._news: tuple[str, str, str, str] | None = None
        self._resting = QTimer(self, singleShot=True, interval=REST_MS)
        self._resting.timeout.connect(self._ask)
        self._waited_for: object = None
        self.card.closed.connect(self._close)
        tabs.shown.connect(self._follow_selection)
        player.heard.connect(self._hear)
        player.traced.connect(self._follow_play)

    def explain(self, place: Place | None) -> None:
        """Asks about a place, or with None about none."""
        self.place, self._asked = place, None
        if place:
            self._ask()
        else:
            self._rest()

    def announce(self, title: str, text: str, more: str, color: str) -> None:
        """For as long as the game lasts, or until it is closed."""
        self._news = title, text, more, color
        self.explain(None)

    def take(self, moment: Moment | None) -> None:
        """Follows the game, while it isn't playing."""
        if moment is None:
            self._is_on = self._is_out = False
            self._news, self._selection = None, []
            self.explain(None)
        elif not self._is_on:
            self._is_on = True
            self._follow_selection()
        elif self.place and not moment.playing:
            circumstances = self._circumstances()
            if circumstances not in (self._asked, self._waited_for):
                self._waited_for = circumstances
                self._resting.start()
                self.card.fade()

    def _follow_play(self, graphs: Mapping[str, Live]) -> None:
        """In play a replay would be a hitch, so it asks only when the agent's transition fires."""
        place, moment = self.place, self._player.moment
        if place and moment and moment.playing and moment.agent and not self._has_fired:
            live = graphs.get(place.source)
            if live and (place.node, place.transition) in live.fired:
                self._ask()

    def _circumstances(self) -> object:
        moment = self._player.moment
        shown = moment and (moment.timeline.at, moment.stop, moment.agent and moment.agent.graphs)
        return self.place, shown

    def _follow_selection(self) -> None:
        editor = self._tabs.editor
        if editor is not self._editor:
            if self._editor in self._tabs.editors():
                self._editor.rule_picked.disconnect(self._pick_rule)
                self._editor.explained.emit("")
            if editor:
                editor.rule_picked.connect(self._pick_rule)
            self._editor, self._selection = editor, []
            self.explain(None)
        selection = selected_places(editor, any_exit=True) if editor and self._is_on else []
        if selection != self._selection:
            self._selection = selection
            is_asked = editor and len(selection) == 1 and _is_asked(editor, selection[0])
            self.explain(selection[0] if is_asked else None)

    def _pick_rule(self, key: str) -> None:
        if (
            self._editor
            and self._is_on
            and (place := Place(source_of(self._editor), key)) != self.place
        ):
            self.explain(place)

    def _ask(self) -> None:
        self._waited_for = None
        if self.place and not self._is_out and (now := self._circumstances()) != self._asked:
            self._asked, self._is_out = now, True
            self._player.send("why", **self.place._asdict())

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] == "loaded":
            self._asked = None
        if not (message["is"] == "why" or (message["is"], message.get("do")) == ("refused", "why")):
            return
        self._is_out = False
        if self._asked is None:  # it answers an earlier question
            self._ask()
        elif self.place and self._editor:
            self._show(self._editor, self.place, message)
            self.take(self._player.moment)

    def _show(self, editor: GraphEditor, place: Place, answer: dict[str, Any]) -> None:
        title, text = title_of(editor.document.graph, place), answer["text"]
        self._has_fired = answer.get("reason") == "fired"
        if answer["is"] == "refused":
            text, lines, color = f"Can't tell: {text}.", [], theme.DIM
        else:
            has_fired, (first, last) = self._has_fired, answer["ticks"]
            title = title if has_fired else f"Why not {title}?"
            unsaid = {k: v for k, v in answer["values"].items() if f"{k} was {v}" not in text}
            values = ", ".join(f"{name} = {value}" for name, value in unsaid.items())
            details = [each for each in answer["details"] if each not in text]
            moment = self._player.moment
            advice = ". Choose an agent to ask about another" * (not (moment and moment.agent))
            whose = f"{answer['graph']}, ticks {min(first, last):,} to {last:,}{advice}"
            lines = [*filter(None, [values]), *details, whose]
            color = theme.ACTIVE if has_fired else theme.WARNING
        canvas, rect = editor.canvas, editor.canvas.marks.rect_of(thing_at(editor, place))
        corner = canvas.mapTo(self._tabs, QPoint())
        subject = canvas.mapFromScene(rect).boundingRect().translated(corner) if rect else QRect()
        self.card.subject, self.card.ceiling = subject, corner.y()
        self.card.tell(title, text, "\n".join(lines), color)
        editor.explained.emit("\n".join([text, *lines]))

    def _rest(self) -> None:
        if self._news:
            self.card.subject = QRect()
            self.card.tell(*self._news)
        else:
            self.card.hide()
        if self._editor in self._tabs.editors():
            self._editor.explained.emit("")

    def _close(self) -> None:
        self._news = self._news if self.place else None
        self.explain(None)


def _is_asked(editor: GraphEditor, place: Place) -> bool:
    """Whether selecting it is asking about it. Most nodes are selected to be edited."""
    graph = editor.document.graph
    is_rule = place.node in graph.nodes and graph.nodes[place.node].type.startswith(_ASKED_TYPES)
    return place.transition is not None or graph.kind in _ASKED_KINDS or is_rule

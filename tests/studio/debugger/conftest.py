import pytest
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from support.debugging import GUARD, Client, write_game
from wirework.studio.debugger import why
from wirework.studio.play import player


class Peer(QObject):
    """The real debugger in this process, in the child's place. It ticks only when it is told to."""

    told, printed, ended = Signal(object), Signal(str), Signal(str)

    def __init__(self, parent):
        super().__init__(parent)
        self.client, self.sent, self.waiting = None, [], []

    def send(self, command, **fields):
        if command not in ("resize", "wish", "tap", "outline", "record", "input", "taken"):
            self.sent.append(command)
            self.waiting.append({"do": command, **fields})
            QTimer.singleShot(0, self, self.serve)

    def kill(self):
        self.waiting, client, self.client = [], self.client, None
        if client:
            client.close()

    def serve(self, ticks=0):
        commands, self.waiting = self.waiting, []
        heard = []
        if self.client is None and commands:
            commands.remove(first := next(each for each in commands if each["do"] == "load"))
            self.client = Client(first)
            heard += self.client.heard
        if client := (commands or ticks) and self.client:
            client._ticks = ticks
            heard += client.send(*commands).heard
            moment = {"is": "moment", "tick": client.tick, "seconds": client.tick / 60}
            moment |= {"graphs": client.graphs, "samples": [], "debug": client.debug}
            for message in [*heard, moment]:
                self.told.emit(message)


class Session:
    """A window on the game of `support.debugging`."""

    def __init__(self, hands):
        self.hands, self.window = hands, hands.window
        self.player, self.debugging = self.window.playing.player, self.window.debugging

    @property
    def peer(self):
        return self.player._process

    @property
    def span(self):
        span = self.player.moment.timeline
        return span.first, span.at, span.last

    def settle(self):
        for _ in range(4):
            QApplication.processEvents()
        while self.peer and self.peer.waiting:
            QApplication.processEvents()

    def press(self, *keys):
        self.hands.press(*keys)
        self.settle()

    def play(self, ticks):
        """Until it stops, or for so many ticks."""
        self.press("F5")
        self.peer.serve(ticks)
        self.press("F6")

    def choose(self, name):
        self.press("Ctrl+I")
        self.hands.type(name)
        self.press("Return")

    def badges(self, layer):
        marks = self.hands.canvas.marks.layers.get(layer, {})
        return {thing: mark.badge for thing, mark in marks.items()}


@pytest.fixture
def root(write):
    return write_game(write)


@pytest.fixture
def sessions(monkeypatch):
    """Makes a `Session` of some hands."""
    monkeypatch.setattr(player, "GameProcess", Peer)
    monkeypatch.setattr(why, "REST_MS", 0)
    return Session


@pytest.fixture
def session(sessions, studio, root):
    return sessions(studio(root / GUARD))

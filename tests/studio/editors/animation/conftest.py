import json
import mmap

import pytest
from PySide6.QtCore import QObject, QTimer, Signal

from support.animated_games import moves
from support.rigs import arm
from wirework.runtime.crowds import uncompiled
from wirework.studio.editors.animation.preview import Preview
from wirework.studio.editors.animation.session import Session
from wirework.studio.editors.material import painter


class Inline(QObject):
    """Does the child's work in this process, with no picture."""

    told, printed, ended = Signal(object), Signal(str), Signal(str)

    def __init__(self, parent, *_):
        super().__init__(parent)
        self.session = Session(mmap.mmap(-1, 4))

    def send(self, _, **order):
        with uncompiled():
            answer = self.session.draw(json.loads(json.dumps(order | {"staging": None})))
        QTimer.singleShot(0, self, lambda: self.told.emit(json.loads(json.dumps(answer))))

    def images(self, sizes):
        return []

    def kill(self):
        self.blockSignals(True)


@pytest.fixture
def opened(studio, write, monkeypatch):
    """Opens a graph for the arm. The preview's clock moves only by its steps."""
    monkeypatch.setattr(painter, "_Process", Inline)
    monkeypatch.setattr(Preview, "_now", lambda preview: preview._time)

    def open_graph(text=None):
        arm().save((path := write("moves.graph.toml", text or moves())).with_name("arm.glb"))
        return studio(path)

    return open_graph

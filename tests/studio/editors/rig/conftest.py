"""A scene's tab whose painter works in this process, with no OpenGL."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QObject, QPoint, QPointF, QTimer, Signal
from PySide6.QtTest import QTest

from support.games import thing
from support.graphs import toml
from support.rigs import arm
from support.studio_hands import LEFT, PLAIN
from wirework.runtime.crowds import uncompiled
from wirework.studio.editors.scene import painter, session
from wirework.studio.editors.scene.eye import Eye
from wirework.studio.refactoring.prompt import NamePrompt


class Child(QObject):
    """Runs the real session. In place of a picture it keeps the `View` that would be drawn."""

    told, printed, ended = Signal(object), Signal(str), Signal(str)

    def __init__(self, parent, *_):
        super().__init__(parent)
        self.session, self.view = session.Session(self._tell, None), None

    def send(self, do, **order):
        order = json.loads(json.dumps(order))
        if do == "load":
            self.session.load(order)
        else:
            self.view = self.session._view(order)
            self._tell("blank", failure="")

    def kill(self):
        pass

    def _tell(self, sort, **message):
        message = json.loads(json.dumps({"is": sort, **message}))
        QTimer.singleShot(0, self, lambda: self.told.emit(message))


class Poser:
    """Works the 3D view in front, and has its booth's attributes."""

    def __init__(self, hands, qtbot):
        self.hands, self.window, self._qtbot = hands, hands.window, qtbot
        self.root = self.window.project.root

    def __getattr__(self, name):
        return getattr(self.window.scenes.front, name)

    @property
    def drawn(self):
        self.settle()
        return self.scene.painter._process.view

    def settle(self):
        for _ in range(2):
            self._qtbot.wait(1)
            while self.scene.painter.is_busy:
                self._qtbot.wait(1)
        assert self.scene.failure == ""

    def face(self):
        self.settle()
        self.view.look(Eye((0, 1, 0), 0, 0, 6, True, self.view.eye.size))
        self.view.setFocus()

    def pixel(self, *point):
        return QPointF(*self.view.eye.project(np.array(point, float))).toPoint()

    def click(self, *point):
        QTest.mouseClick(self.view, LEFT, PLAIN, self.pixel(*point))

    def drag(self, pivot, start, end, during=lambda: None):
        """From and to some pixels off a point."""
        start, end = (self.pixel(*pivot) + QPoint(*each) for each in (start, end))
        QTest.mousePress(self.view, LEFT, PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(self.view, point)
        during()
        QTest.mouseRelease(self.view, LEFT, PLAIN, end)

    def quarter_turn(self, *pivot, during=lambda: None):
        """Anticlockwise, by the outer ring."""
        self.hands.press("E", "S")
        self.drag(pivot, (108, 0), (0, -108), during)
        self.hands.press("S")

    def joint(self, model, number):
        """Where the picture has it, in the model's space."""
        return tuple(self.drawn.poses[model].joints[0, number, :3, 3])

    def name_it(self, text):
        prompt = self.window.findChildren(NamePrompt)[-1]
        prompt.name.setText(text)
        prompt._try()
        self.hands.reactivate()


@pytest.fixture
def poser(studio, write, qtbot, monkeypatch):
    monkeypatch.setattr(painter, "PictureProcess", Child)
    corners = [f"v {x - 0.25} {y} {z - 0.25}" for x in (0, 0.5) for y in (0, 2) for z in (0, 0.5)]
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    post = write("post.obj", "\n".join([*corners, *(f"f {face}" for face in faces)]))
    arm().save(post.with_name("arm.glb"))
    shade = {"type": "render.shade", "target": {"from": "canvas"}, "shader": "void main() {}"}
    flat = {"canvas": {"type": "render.clear"}, "paint": shade}
    write(
        "flat.graph.toml", toml("render", nodes=flat, outputs={"screen": {"from": "paint.color"}})
    )
    write("wirework.toml", 'scene = "main.scene.toml"\npipeline = "flat.graph.toml"')

    def start(**nodes):
        nodes = {"arm": thing(model="arm.glb"), **nodes}
        hands = studio(write("main.scene.toml", toml("scene", nodes=nodes)))
        hands.window.clips.opens_stage = True
        hands.window.scenes.show_editor(True)
        hands.window.headroom.take()
        made = Poser(hands, qtbot)
        made.face()
        return made

    with uncompiled():
        yield start

import json
import mmap

import numpy as np
import pytest
from PySide6.QtCore import QObject, QTimer, Signal

from support.games import thing
from support.graphs import toml, wire
from support.particle_graphs import emitting, particles
from support.studio_hands import into
from wirework.compiler import load
from wirework.runtime.blueprints import Blueprint
from wirework.runtime.particles.rehearsal import Rehearsal, Stills
from wirework.runtime.world import view_of
from wirework.studio.editing.values import set_value
from wirework.studio.editors.material import painter
from wirework.studio.editors.particles import booth
from wirework.studio.editors.particles.preview import Preview
from wirework.studio.editors.particles.session import Session


class Inline(QObject):
    """Does the child's work in this process."""

    told, printed, ended = Signal(object), Signal(str), Signal(str)

    def __init__(self, parent, *_):
        super().__init__(parent)
        self._memory = mmap.mmap(-1, 4)
        self.session = Session(self._memory)

    def send(self, _, **order):
        answer = json.dumps(self.session.draw(json.loads(json.dumps(order))))
        QTimer.singleShot(0, self, lambda: self.told.emit(json.loads(answer)))

    images = painter._Process.images

    def kill(self):
        self.blockSignals(True)


class Blind:
    """A renderer that compiles no shader."""

    def __init__(self, *_, **__):
        self.resize = self.draw = self.close = lambda *_: None
        self.read = lambda: np.zeros((1, 1, 4), np.uint8)


def test_the_preview_follows_its_clock_inputs_and_edits(studio, write, qtbot, monkeypatch):
    monkeypatch.setattr(painter, "_Process", Inline)
    monkeypatch.setattr(booth, "Renderer", Blind)
    monkeypatch.setattr(Preview, "_now", lambda preview: preview._time)
    nodes = emitting(rate=wire("inputs.per second"), life=1.0, duration=2.0)
    hands = studio(particles(write, nodes, inputs={"per second": {"default": 10.0}}))
    panel = hands.window.tools.panel
    preview = panel.preview

    def count():
        qtbot.waitUntil(lambda: preview.painter.is_done and not preview.painter._out)
        return preview.answer["counts"]["a"]

    assert count() == 0 and not preview.fault
    preview.go_to(9.0)
    assert count() == 0 and preview.time == 0  # it had ended, so it plays again
    for ticks, expected in ((90, 10), (30, 5)):
        panel.slider.setSliderPosition(ticks)
        assert count() == expected and preview.speed == 0
    panel._set(preview.inputs["per second"], 40.0)
    assert count() == 20 and panel.counts.text() == "a: 20"
    set_value(hands.editor, into("a", "delay"), 0.25)
    qtbot.waitUntil(lambda: count() == 10)
    set_value(hands.editor, into("a", "life"), -1.0)
    qtbot.waitUntil(lambda: "last good version" in panel.view.note)
    assert count() == 10


@pytest.mark.parametrize(
    ("ports", "length"),
    [
        ({"burst": 5, "rate": wire("inputs.rate"), "delay": 2}, 3),
        ({"burst": 5, "on": ["bang"]}, 1),
        ({"burst": 5, "every": 4}, None),
        ({"rate": {"expr": "elapsed - 1"}}, None),
    ],
)
def test_an_effect_that_ends_has_a_length(write, ports, length):
    sections = {"inputs": {"rate": {"default": 0.0}}, "events": {"bang": {}}}
    rehearsal = Rehearsal(load(particles(write, emitting(life=1, **ports), **sections)), {})
    assert rehearsal.is_endless == (length is None)
    assert rehearsal.length == pytest.approx(length or 1, abs=0.02)


def test_the_scene_editor_has_stills_that_follow_their_objects(write):
    particles(write, emitting(burst=3, center=[0, 1, 0], on=["bang"]), events={"bang": {}})
    fire = {"type": "fire.graph.toml"}
    nodes = {"a": thing("f"), "b": thing("g", position=[5, 0, 0]), "f": fire, "g": fire}
    made = Blueprint(load(write("main.scene.toml", toml("scene", nodes=nodes))))
    stills = Stills(made.world, made.attachments)

    def places():
        view = stills.added_to(view_of(made.world))
        return [each.data.sprites[0][1][:, :3].tolist() for each in view.fixtures]

    assert places() == [[[0, 1, 0]] * 3, [[5, 1, 0]] * 3] and len(stills._rehearsals) == 1
    made.world.find("b").scale = (2, 2, 2)
    assert places() == [[[0, 1, 0]] * 3, [[5, 2, 0]] * 3]

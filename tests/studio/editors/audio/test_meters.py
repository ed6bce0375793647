import json
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QObject, QPoint, QTimer, Signal
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from support.asset_hands import drop
from support.audio_graphs import RATE, audio_graph, decibels, effect, save_wav, tone
from support.graphs import toml, wire
from support.sounding import emitter, project
from support.studio_hands import LEFT, PLAIN, into, out
from wirework.compiler import load_game
from wirework.compiler.workspace import Workspace
from wirework.runtime.audio.output.device import Queue
from wirework.runtime.audio.voices.voices import Voices
from wirework.studio.assets.drops import carrying
from wirework.studio.editing.values import set_value
from wirework.studio.editors.audio import analysis
from wirework.studio.editors.audio.booth import Booth
from wirework.studio.editors.audio.ear import Ear
from wirework.studio.editors.audio.meters import Needle
from wirework.studio.editors.audio.session import Session
from wirework.studio.editors.audio.wires import meter_of
from wirework.studio.editors.material import painter
from wirework.studio.play.building import Shelf, build_of

BUS = {"type": "audio.bus"}
MIXER = {
    "music": BUS | {"name": "music"},
    "voice": BUS | {"name": "voice"},
    "ducked": effect("audio.duck", "music", by=wire("voice"), depth=9),
    "louder": effect("audio.gain", "ducked", decibels=wire("inputs.boost")),
    "muffled": effect("audio.low_pass", "louder", frequency=1000),
}


def mixer(nodes=MIXER):
    inputs, outputs = {"boost": {"type": "float", "default": 0.0}}, {"audio": wire([*nodes][-1])}
    return toml("audio", inputs=inputs, nodes=nodes, outputs=outputs)


class Inline(QObject):
    """Does the child's work in this process, and mixes only when a test says."""

    told, printed, ended = Signal(object), Signal(str), Signal(str)

    def __init__(self, parent, *_):
        super().__init__(parent)
        self.booth, self.due, self.order = Booth(), 0.0, {}

    def send(self, _, **order):
        self.order = order = json.loads(json.dumps(order))
        self.booth.take(order)
        for _ in range(round(self.due * 20)):
            self.booth.play(RATE // 20)
        reading = self.booth.reading(**order["look"]) | {"seconds": self.due}
        answer = {"pictures": [], "files": [], "is_done": True, "moves": order["is_playing"]}
        answer |= {"reading": reading, "has_device": False, "fault": self.booth.fault}
        self.due, answer = 0.0, json.dumps(answer)
        QTimer.singleShot(0, self, lambda: self.told.emit(json.loads(answer)))

    def images(self, _):
        return []

    def kill(self):
        self.blockSignals(True)


@pytest.fixture
def audition(studio, qtbot, monkeypatch):
    """Gives hands, the dock, and what lets some time pass."""
    monkeypatch.setattr(painter, "_Process", Inline)
    monkeypatch.setattr(painter, "_FRAME_MS", 10)

    def start(path):
        hands = studio(path)
        panel = hands.window.tools.panel
        assert panel.audition.painter._process is None
        QTest.mouseClick(panel.play, LEFT)
        heard = []
        panel.audition.heard.connect(lambda reading: heard.append(reading["seconds"]))

        def hear(seconds=0.5):
            qtbot.waitUntil(lambda: panel.audition.painter._process is not None)
            panel.audition.painter._process.due = seconds
            before = len(heard)
            qtbot.waitUntil(lambda: seconds in heard[before:])

        return hands, panel, hear

    return start


def send(panel, bus, **fields):
    for name, value in fields.items():
        field = panel.form.form.fields["sends", bus, name]
        field.edited.emit(value)


@pytest.mark.parametrize("hertz", [31.5, 100, 440, 997, 6_003, 19_000])
@pytest.mark.parametrize("level", [0, -23.4, -80])
def test_a_sine_reads_its_level_and_its_pitch(hertz, level):
    history, wave = analysis.History(), tone(hertz, 0.4, 10 ** (level / 20))
    for block in np.array_split(np.stack([wave / 2, wave], 1).astype(np.float32), 40):
        history.add(block)
    half, rms = decibels(0.5), level - decibels(2**0.5)
    assert history.catch_up() == pytest.approx([level + half, level, rms + half, rms], abs=0.07)
    bands, strongest = history.spectrum()
    assert strongest == pytest.approx((hertz, level), abs=0.07)
    assert max(bands) == pytest.approx(level, abs=0.11)
    assert analysis.FREQUENCIES[np.argmax(bands)] == pytest.approx(hertz, rel=0.02, abs=1.5)
    far = np.abs(analysis.FREQUENCIES - hertz) > 30 + 0.02 * hertz
    assert np.array(bands)[far].max() < max(level - 85, -119)
    _, (_, highs) = history.waveform(0.05)
    assert decibels(max(highs)) == pytest.approx(level, abs=0.05)


def test_a_needle_holds_one_frame_of_clipping_and_then_falls():
    history, needle, block = analysis.History(), Needle(), np.zeros((480, 2), np.float32)
    block[7, 1] = -1
    history.add(block)
    needle.follow(history.catch_up(), 0.01)
    needle.follow(history.catch_up(), 1.5)
    assert (needle.peaks, needle.holds) == ([-120, -30], [-120, 0])
    needle.follow(history.catch_up(), 1.0)
    assert needle.holds[1] < -20 and needle.has_clipped


def test_an_audition_shows_what_its_inputs_and_edits_do(audition, write, qtbot):
    hands, panel, hear = audition(write("mixer.graph.toml", mixer()))
    send(panel, "music", sound="sine", decibels=-12.0)
    send(panel, "voice", sound="silence")
    hear(), hear()
    assert list(panel.desk.strips()) == ["bus:music", "bus:voice", "wire:ducked", "out:"]
    assert panel.needles["bus:music"].rms == pytest.approx([-15.01] * 2, abs=0.02)
    assert panel.spectrum.readout() == "Peak 1,000 Hz (B5)   \N{MINUS SIGN}15.0 dB"  # the corner

    hands.click(hands.along(hands.wire("muffled", "outputs")))  # through its meter
    hear()
    warped = np.tan(np.pi * analysis.FREQUENCIES / RATE) / np.tan(np.pi * 1000 / RATE)
    butterworth = -10 * np.log10(1 + warped**4)
    assert panel.spectrum.response == pytest.approx(butterworth, abs=0.02)

    send(panel, "voice", sound="sine")
    hands.click(hands.along(hands.wire("ducked", "louder")))
    hear()
    assert panel.desk.reductions == {"ducked": 9}
    assert panel.spectrum.strongest == pytest.approx((1000, -21), abs=0.07)
    assert meter_of(hands.wire("voice", "ducked")).shares[0] == pytest.approx(42 / 66, abs=0.01)

    panel.form.form.fields["values", "boost"].dragged.emit(30.0)
    hear()
    assert hands.wire("inputs", "louder").value == "30" and not hands.document.modified
    assert [name for name, each in panel.desk.needles.items() if each.has_clipped] == ["out:"]
    light = QPoint(round(panel.desk.strips()["out:"].center().x()), 12)
    QTest.mouseClick(panel.desk, LEFT, PLAIN, light)
    assert not panel.needles["out:"].has_clipped

    hands.canvas.value_scrubbed.emit(into("ducked", "depth"), 20.0)
    qtbot.waitUntil(lambda: hear(0.1) or panel.desk.reductions == {"ducked": 20})
    assert not hands.document.modified
    hands.canvas.value_scrubbed.emit(into("ducked", "depth"), None)
    qtbot.waitUntil(lambda: hear(0.1) or panel.desk.reductions == {"ducked": 9})
    set_value(hands.editor, into("ducked", "depth"), 3.0)
    hear()
    assert panel.desk.reductions == {"ducked": 3}

    hands.editor.apply("Bypass", lambda changes: changes.toggle_bypass(["louder", "ducked"]))
    hands.click(hands.along(hands.wire("louder", "muffled")))
    hear()
    assert panel.spectrum.strongest == pytest.approx((1000, -12), abs=0.07)
    hands.editor.undo()
    hands.window.muting.click()
    hear()
    child = panel.audition.painter._process
    assert child.order["is_muted"]
    assert meter_of(hands.wire("voice", "ducked")).isVisible()
    hands.window.tools.dock.close()
    qtbot.waitUntil(lambda: not child.order["is_playing"])
    assert not meter_of(hands.wire("voice", "ducked")).isVisible()
    assert not hands.wire("inputs", "louder").value


def test_a_loop_is_closed_through_a_delay_and_a_file_is_fed_to_a_signal_input(audition, write):
    nodes = {
        "late": {"type": "audio.delay", "seconds": 0.01},
        "sum": {"type": "audio.mix", "audio": [wire("inputs.audio"), wire("softer")]},
        "softer": effect("audio.gain", "late", decibels=decibels(0.5).item()),
    }
    path = write("comb.graph.toml", audio_graph(nodes, "sum"))
    save_wav(path.parent / "tone.wav", tone(500, 1, 0.1))
    hands, panel, hear = audition(path)
    assert panel.status.property("look") == "error"
    hands.canvas.frame_boxes()
    hands.drag(out("sum", "value"), into("late", "audio"))
    send(panel, "inputs.audio", sound="tone.wav")
    hear(1), hear()
    assert panel.spectrum.strongest == pytest.approx((500, decibels(0.1 / (1 - 0.5))), abs=0.07)

    assert drop(hands.canvas.viewport(), carrying(["tone.wav"]), hands.empty())
    assert hands.document.graph.nodes["tone"].type == "audio.clip"
    save_wav(path.parent / "other.wav", tone(500, 0.01))
    hands.canvas.frame_boxes()
    assert drop(hands.canvas.viewport(), carrying(["other.wav"]), hands.at("tone"))
    assert hands.keys_of("tone") == {"file": "other.wav"}


def test_a_game_with_no_device_is_measured_inside_a_subgraph(tmp_path, monkeypatch):
    outer = {"music": MIXER["music"], "inner": effect("half.graph.toml", "music")}
    files = {
        "wirework.toml": 'name = "sounding"\nscene = "main.scene.toml"\nmixer = "mix.graph.toml"',
        "mix.graph.toml": mixer(outer),
        "half.graph.toml": audio_graph({"softer": effect("audio.gain", decibels=-6)}),
    }
    tune = {"tune": emitter("tone.wav", bus="music", flat=True, loop=True, volume=0.5)}
    root = project(tmp_path, nodes=tune, files=files)
    save_wav(root / "tone.wav", tone(250, 1, 0.5))
    game, told = load_game(root, debug=True), []
    ear = Ear(lambda _, **fields: told.append(json.loads(json.dumps(fields))))
    look = {"source": "half.graph.toml", "chosen": "wire:softer", "seconds": 0.05}
    loading, is_free = Voices.prepare, threading.Event()
    monkeypatch.setattr(Voices, "prepare", lambda voices: is_free.wait(10) and loading(voices))
    ear.take(look)
    ear.follow(game, is_playing=True)
    assert not told  # the game doesn't wait for the kernels
    is_free.set()
    ear.follow(game, is_playing=False)
    for _ in range(10):
        ear.take(look)
        game.advance(0.05)
        ear.follow(game, is_playing=True)
    last = told[-1]
    assert set(last["levels"]) == {"bus:music", "out:", "wire:inputs.audio", "wire:softer"}
    level = last["levels"]["bus:music"][0]
    assert level == pytest.approx(decibels(0.25), abs=0.05)
    assert last["strongest"] == pytest.approx([250, level - 6], abs=0.07)
    (playing,) = last["playing"]
    assert (playing["file"], playing["bus"], playing["state"]) == ("tone.wav", "music", "loop")
    assert playing["position"] == pytest.approx(0.5, abs=0.02)

    game.advance(0.05)
    ear.follow(game, is_playing=True)
    assert told[-1] is last  # it wasn't asked
    ear.take(look | {"source": "other.graph.toml"})
    ear.follow(game, is_playing=False)
    assert not told[-1]["is_used"] and set(told[-1]["levels"]) == {"bus:music", "out:"}


def test_buses_and_inputs_are_offered_once_a_graph_is_used_as_the_mixer(studio, tmp_path):
    steer = toml("activity", nodes={"set": {"type": "sound.set_mixer", "input": "boost"}})
    own = {"mix.graph.toml": mixer(MIXER | {"voice": BUS | {"name": "radio"}})}
    root = project(tmp_path, steer, {"hum": emitter()}, own)
    hands = studio(root)
    hands.window.tabs.open(root / "mix.graph.toml")
    QTest.mouseClick(hands.window.tools.panel.use, LEFT)
    assert 'mixer = "mix.graph.toml"' in (root / "wirework.toml").read_text()

    def offered(file, node, port):
        hands.window.tabs.open(root / file)
        hands.canvas.select([node])
        menu = hands.field(port).menu
        menu.aboutToShow.emit()
        return [each.text() for each in menu.actions()]

    assert offered("main.scene.toml", "hum", "bus") == ["music", "radio"]
    assert offered("brain.graph.toml", "set", "input") == ["boost"]


def test_the_child_sends_its_mix_to_the_device_unless_it_is_muted(write, qtbot, monkeypatch):
    path, shelf, sent = write("wire.graph.toml", mixer({"music": MIXER["music"]})), Shelf(), []
    workspace = Workspace(path, debug=True)
    build = build_of(workspace, workspace.compile(path))
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    put = Queue.put
    monkeypatch.setattr(Queue, "put", lambda queue, block: (sent.append(block), put(queue, block)))
    order = {
        "load": {"folder": shelf.put(build), "root": str(build.root), "stamp": build.stamp},
        "look": {"source": path.name, "chosen": "out:", "seconds": 0.05},
        "feeds": {"music": ("sine", decibels(0.25), 1000)},
        "take": 0,
        "files": [],
        "values": {},
        "is_playing": True,
    }
    session = Session(None)
    for is_muted, peak in ((False, 0.25), (True, 0)):
        sent.clear()
        qtbot.waitUntil(lambda m=is_muted: session.draw(order | {"is_muted": m}) and len(sent) > 8)
        assert sent[-1].max() == pytest.approx(peak, abs=1e-3)
    answer = session.draw(order | {"is_muted": True, "is_playing": False})
    assert max(answer["reading"]["waveform"][0][1]) == pytest.approx(0.25, abs=1e-3)
    qtbot.waitUntil(lambda: session._thread is None)
    shelf.close()


def test_a_frequency_is_dragged_by_octaves(studio, write):
    hands = studio(write("mixer.graph.toml", mixer()))
    hands.canvas.frame_boxes(["muffled"])
    start = hands.value_at(into("muffled", "frequency"))
    hands.drag(start, start - QPoint(120, 0))
    assert hands.keys_of("muffled")["frequency"] == 125
    line, middle = hands.field("frequency").findChild(QLineEdit), QPoint(20, 8)
    QTest.mousePress(line, LEFT, PLAIN, middle)
    QTest.mouseMove(line, middle + QPoint(40, 0))
    QTest.mouseRelease(line, LEFT, PLAIN, middle + QPoint(40, 0))
    assert hands.keys_of("muffled")["frequency"] == 250

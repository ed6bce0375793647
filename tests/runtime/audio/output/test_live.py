"""Sound in real time, on miniaudio's null device."""

import pickle
import subprocess
import sys
import threading
import time

import numpy as np
from miniaudio import MiniaudioError

from support.graphs import toml
from support.listening import LEVEL, SMOOTH, hertz, level, roughness, tone, write_wav
from wirework.compiler import load_game
from wirework.runtime.audio.output import live
from wirework.runtime.audio.output.device import BLOCK, Device, Queue
from wirework.runtime.audio.output.letters import Reader, Writer
from wirework.runtime.audio.output.sounding import Sounding
from wirework.runtime.audio.playbacks import Playback, Sound
from wirework.runtime.audio.soundscape import Soundscape
from wirework.runtime.loop import play

HUM = Playback(1, Sound("hum.wav", loop=True), 0.5, 0.0, 0.0)


def until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def game_of(write, settings="", **nodes):
    write("main.scene.toml", toml(kind="scene", nodes={"rock": {"type": "scene.object"}, **nodes}))
    return load_game(write("wirework.toml", f'scene = "main.scene.toml"\n{settings}').parent)


def test_an_underrun_is_faded_across_and_lengthens_the_queue():
    blocks = Queue()
    wanted, heard = blocks.wanted, []
    for has_block in (1, 1, 0, 0, 1, 1):
        if has_block:
            blocks.put(np.full((BLOCK, 2), LEVEL, np.float32))
        heard.append(blocks.take())
    assert roughness(np.concatenate(heard)) < SMOOTH and (heard[-1] == LEVEL).all()
    assert blocks.underruns == 2 and blocks.wanted > wanted


def test_it_waits_for_a_device_and_plays_on_another_when_that_one_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.01)
    write_wav(tmp_path / "hum.wav", tone(440, 0.5))
    news, heard, began = [], [], time.monotonic()

    def opened():
        if not news:
            raise MiniaudioError("there is none")
        device = Device(is_null=True)
        device.queue.put = lambda block, put=device.queue.put: (heard.append(block), put(block))
        return device

    def is_humming():
        now = time.monotonic() - began
        mixer.take(Soundscape(now, now, flat=[HUM], folder=tmp_path))
        last = np.concatenate(heard[-5:] or [np.zeros((1, 2))])[:, 0]
        return len(heard) > 5 and abs(level(last) / LEVEL - 1) < 0.02 and abs(hertz(last) - 440) < 2

    mixer = live.Live(Soundscape(), opened, news.append)
    (thread := threading.Thread(target=mixer.run)).start()
    try:
        until(is_humming)
        mixer.device._device.stop()
        until(lambda: len(news) == 4)
        heard.clear()
        until(is_humming)
        mixer.take(None)
        until(lambda: not heard[-1].any())
    finally:
        mixer.close()
        thread.join()
    assert news == [False, True, False, True]


def test_a_letter_carries_a_playback_only_when_it_has_changed():
    writer, reader, era = Writer(), Reader(), object()
    letters = [writer.letter(Soundscape(flat=[HUM], era=each)) for each in (era, era, object())]
    first, second, third = (reader.soundscape(pickle.loads(pickle.dumps(e))) for e in letters)
    assert first.flat == [HUM] and second.flat[0] is first.flat[0] and not letters[1].changed
    assert first.era == second.era != third.era


def test_a_game_with_no_sound_or_a_muted_one_starts_no_process(write, tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_SOUND", "null")
    write_wav(tmp_path / "hum.wav", tone(440, 0.5))
    for nodes in ({}, {"hum": {"type": "scene.sound", "file": "hum.wav"}}):
        with Sounding(game := game_of(write, **nodes), is_muted=bool(nodes)) as sounding:
            sounding.follow(game)
            assert sounding.speaker is None


def test_a_game_that_will_play_a_sound_gets_ready_before_it_does(write, tmp_path):
    write_wav(tmp_path / "hum.wav", tone(440, 0.5))
    nodes = {
        "ring": {"type": "on.event", "event": "ring", "then": {"to": "hum"}},
        "hum": {"type": "sound.play", "file": "hum.wav"},
    }
    write("bell.graph.toml", toml("activity", nodes=nodes))
    write("later.scene.toml", toml("scene", nodes={"rock": {"type": "scene.object"}}))
    assert not game_of(write, 'levels = ["later.scene.toml"]').settings.has_sound
    rock, bell = {"type": "scene.object", "children": ["bell"]}, {"type": "bell.graph.toml"}
    write("later.scene.toml", toml("scene", nodes={"rock": rock, "bell": bell}))
    assert load_game(tmp_path).settings.has_sound


def test_mixing_that_has_ended_starts_again_a_few_times(write, monkeypatch, caplog):
    monkeypatch.setenv("WIREWORK_SOUND", "null")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(subprocess, "Popen", None)  # a frozen game would start itself
    monkeypatch.setattr(live.Live, "run", lambda _: None)
    game = game_of(write)
    game.world._systems["sounds"].prepare()
    with Sounding(game) as sounding:
        until(lambda: sounding.follow(game) or "silently" in caplog.text)
        sounding.follow(game)
        assert sounding.speaker is None
    assert ["starts again" in each for each in caplog.messages] == [True, True, True, False]


def test_a_process_runs_the_game_s_mixer_and_tells_of_faults(write, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("WIREWORK_SOUND", "null")
    bus = {"type": "audio.bus", "name": "music"}
    write("mix.graph.toml", toml("audio", nodes={"bus": bus}, outputs={"audio": {"from": "bus"}}))
    sounds = {}
    for name in "hum", "lost":
        write_wav(tmp_path / f"{name}.wav", tone(440, 0.5))
        sounds[name] = {"type": "scene.sound", "file": f"{name}.wav", "loop": True}
    game = game_of(write, 'mixer = "mix.graph.toml"', **sounds)
    (tmp_path / "lost.wav").unlink()

    class Display:
        def show(self, view):
            return len(caplog.messages) < 2 and game.clock.tick < 3600

    with Sounding(game) as sounding:
        play(game, Display(), sound=sounding.follow)
    assert len(caplog.messages) == 2
    assert "lost.wav" in caplog.text and "mix.graph.toml has no bus 'effects'" in caplog.text
    assert sounding.speaker.counts.played > 0 and sounding.speaker._child.returncode == 0

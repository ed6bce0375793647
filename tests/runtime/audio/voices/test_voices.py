"""Voices, given soundscapes that no game made."""

from concurrent.futures import Executor, Future
from dataclasses import replace

import numpy as np
import pytest

from support.listening import LEVEL, RATE, SMOOTH, level, roughness, tone, write_wav
from wirework.runtime.audio.playbacks import Fade, Playback, Sound
from wirework.runtime.audio.soundscape import Soundscape
from wirework.runtime.audio.sources import files
from wirework.runtime.audio.voices import feeds
from wirework.runtime.audio.voices.voices import Voices

BLOCK = 480


def playing(file, length, serial=1, *, began=0.0, loop=False, bus="effects", **rest):
    return Playback(serial, Sound(file, bus, loop), length, began, began, **rest)


class Stage:
    def __init__(self, folder, **options):
        self.folder, self.voices, self.blocks = folder, Voices(**options), 0

    def hear(self, seconds, *playbacks, bus="effects"):
        heard = []
        for _ in range(round(seconds * RATE / BLOCK)):
            time, self.blocks = self.blocks * BLOCK / RATE, self.blocks + 1
            ends = time + BLOCK / RATE
            scape = Soundscape(ends, ends, flat=playbacks, folder=self.folder)
            heard.append(self.voices.render(scape, time, BLOCK).get(bus, np.zeros((BLOCK, 2))))
        return np.concatenate(heard)[:, 0]


class Tardy(Executor):
    """Runs its jobs only when it is told to."""

    def __init__(self):
        self.jobs = []

    def submit(self, job):
        self.jobs.append((future := Future(), job))
        return future

    def run(self):
        while self.jobs:
            future, job = self.jobs.pop()
            future.set_result(job())


@pytest.fixture
def streamed(monkeypatch):
    monkeypatch.setattr(files, "MAX_CLIP_SECONDS", 0)
    monkeypatch.setattr("wirework.runtime.audio.voices.voices._PATIENCE", 0)


@pytest.mark.parametrize(
    ("hertz", "rate", "pitch"),
    [
        (1000, 44_100, 1),
        (15_000, 44_100, 1),
        (3000, 8000, 1),
        (5000, 48_000, 2.7),
        (9000, 192_000, 1),
    ],
)
def test_resampling_adds_less_than_75_db_of_noise(tmp_path, hertz, rate, pitch):
    write_wav(tmp_path / "a.wav", tone(hertz, 0.5, rate), rate)
    heard = Stage(tmp_path).hear(0.1, playing("a.wav", 0.5, pitch=pitch))
    assert level((heard - tone(hertz * pitch, 0.1))[500:]) < LEVEL * 10 ** (-75 / 20)


def test_what_is_pitched_out_of_hearing_does_not_fold_back(tmp_path):
    write_wav(tmp_path / "a.wav", tone(15_000, 0.5))
    heard = Stage(tmp_path).hear(0.1, playing("a.wav", 0.5, pitch=2.2))
    assert level(heard[500:]) < LEVEL * 10 ** (-75 / 20)


def test_past_the_limit_the_quietest_fades_out_and_later_comes_back_in_place(tmp_path):
    write_wav(tmp_path / "a.wav", tone(440, 0.5))
    quiet = playing("a.wav", 0.5, loop=True, fade=Fade(0.5, 0.5))
    loud = [playing("a.wav", 0.5, serial, loop=True, bus="music") for serial in (2, 3)]
    stage = Stage(tmp_path, limit=2)
    heard = [stage.hear(0.11, quiet, *others) for others in (loud[:1], loud, loud[:1])]
    assert not heard[1][1000:].any() and len(stage.voices) == 2
    assert np.allclose(heard[2][1000:], tone(440, 0.33)[-len(heard[2]) + 1000 :] / 2, atol=1e-5)
    assert roughness(np.concatenate(heard)[100:]) < SMOOTH


def test_a_short_sound_that_was_over_before_it_was_told_of_is_heard_whole_and_once(tmp_path):
    write_wav(tmp_path / "a.wav", blip := tone(440, 0.05))
    stage = Stage(tmp_path)
    stage.hear(0.01)
    stage.blocks += 15
    heard = stage.hear(0.5, playing("a.wav", 0.05, began=0.02))
    assert level(heard[: len(blip)]) == pytest.approx(LEVEL, rel=0.01)
    assert np.abs(heard[len(blip) + 100 :]).max() < 1e-4 and len(stage.voices) == 0


def test_a_voice_that_is_behind_its_playback_catches_up_unnoticeably(tmp_path):
    write_wav(tmp_path / "a.wav", tone(440, 0.5))
    stage, hum = Stage(tmp_path), playing("a.wav", 0.5, loop=True)
    stage.hear(0.1, hum)
    stage.blocks += 1
    assert roughness(stage.hear(5, hum)) < 1e-4
    assert stage.voices._voices["error"][0] < 0.003 * RATE


def test_a_stream_loops_with_no_gap_and_keeps_few_pages(tmp_path, streamed):
    noise = np.random.default_rng(0).uniform(-LEVEL, LEVEL, 3 * RATE)
    write_wav(tmp_path / "a.wav", noise)
    stage = Stage(tmp_path)
    heard = stage.hear(6, playing("a.wav", 3.0, loop=True, loop_start=1.0))
    assert np.allclose(
        heard, np.concatenate([noise, noise[RATE:], noise[RATE : 2 * RATE]]), atol=1e-5
    )
    assert len(stage.voices._feeds[0]._pages) * feeds.PAGE < len(noise)


def test_a_decoder_that_falls_behind_gives_a_gap_with_no_click_and_no_drift(tmp_path, streamed):
    write_wav(tmp_path / "a.wav", tone(440, 6.0))
    stage, music = Stage(tmp_path, pool=(pool := Tardy())), playing("a.wav", 6.0)
    heard = [stage.hear(0.4, music)]
    for seconds in (0.01, 2.5, 0.05, 0.1):
        pool.run()
        heard.append(stage.hear(seconds, music))
    assert not heard[0].any() and heard[2][:RATE].any() and not heard[2][-4800:].any()
    assert np.allclose(heard[-1][-2400:], tone(440, 3.06)[-2400:], atol=1e-5)
    assert roughness(np.concatenate(heard)) < SMOOTH


def test_a_file_that_has_gone_is_named_once_and_the_rest_play_on(tmp_path, caplog):
    write_wav(tmp_path / "a.wav", tone(440, 0.5))
    stage, lost = Stage(tmp_path), playing("lost.wav", 0.5, 2)
    heard = stage.hear(0.1, playing("a.wav", 0.5), lost, replace(lost, serial=3))
    assert level(heard) == pytest.approx(LEVEL, rel=0.01) and len(stage.voices) == 1
    assert ["lost.wav" in each for each in caplog.messages] == [True]

"""Mixing, streaming and sounds out of range, in real games, and the device beside a renderer."""

import math
import multiprocessing
import shutil
import statistics
import time
import wave
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from _measure import Scorecard, Times

from wirework.compiler import load_game
from wirework.runtime import Game
from wirework.runtime.audio.mixing import RATE
from wirework.runtime.audio.output.device import BLOCK, PERIODS
from wirework.runtime.audio.output.following import LEAD
from wirework.runtime.audio.output.on_thread import ThreadSpeaker
from wirework.runtime.audio.output.recording import Recording
from wirework.runtime.audio.output.speaker import Speaker
from wirework.runtime.audio.playbacks import Sound
from wirework.runtime.loop import play
from wirework.runtime.render import Renderer
from wirework.runtime.world import View

VOICES, FAR, FILE_RATE = 64, 10_000, 44_100
ROUNDS, LIVE_SECONDS = 21, 15
OUTPOST = Path(__file__).parents[1] / "examples" / "outpost"

SCENE = """kind = "scene"
nodes.ears = { type = "scene.listener" }
nodes.all = { type = "bee.scene.toml", table = "bees.csv" }
"""
BEE = """kind = "scene"
nodes.pivot = { type = "scene.object", children = ["buzz", "turn"] }
nodes.buzz = { type = "scene.sound", file = "tone.wav", loop = true, position = [3, 0, 0] }
nodes.turn = { type = "turn.graph.toml" }
"""
TURN = """kind = "clip"
[nodes.spin]
type = "track.rotation"
keys = [{ at = 0, value = [0, 0, 0] }, { at = 1000, value = [0, 20000, 0] }]
"""


def _tone(hertz: float, frames: int) -> Any:
    return 0.2 * np.sin(2 * np.pi * hertz * np.arange(frames) / FILE_RATE)


def _write_tone(path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, FILE_RATE, 0, "NONE", ""))
        file.writeframes((_tone(1000, FILE_RATE) * 32767).astype(np.int16).tobytes())


def _game(folder: Path, files: dict[str, str]) -> Game:
    folder.mkdir(exist_ok=True)
    _write_tone(folder / "tone.wav")
    for name, text in {"wirework.toml": 'scene = "main.scene.toml"', **files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return load_game(folder)


def _hive(folder: Path, far: int = 0) -> Game:
    """Each voice circles a point near the listener, at a pitch of its own."""
    pitches = [0.5 * 4 ** (n / VOICES) for n in range(VOICES)]
    rows = [f"b{n},{6 * math.sin(n)},{6 * math.cos(n)},{p}" for n, p in enumerate(pitches)]
    files = {"main.scene.toml": SCENE, "bee.scene.toml": BEE, "turn.graph.toml": TURN}
    files["bees.csv"] = "\n".join(["name,position.x,position.z,buzz.pitch", *rows])
    if far:
        files["main.scene.toml"] += 'nodes.far = { type = "still.scene.toml", table = "far.csv" }'
        files["still.scene.toml"] = (
            'kind = "scene"\nnodes.post = { type = "scene.object", children = ["hum"] }\n'
            'nodes.hum = { type = "scene.sound", file = "tone.wav", loop = true }'
        )
        rows = [f"f{n},{100 + n % 100 * 5},{n // 100 * 5}" for n in range(far)]
        files["far.csv"] = "\n".join(["name,position.x,position.z", *rows])
    game = _game(folder, files)
    power = np.abs(np.fft.rfft(game.listen(1.0).sum(axis=1) * np.hanning(RATE))) ** 2
    bands = [power[int(p * 995) : int(p * 1005) + 1].sum() for p in pitches]
    assert min(bands) > power.sum() / VOICES / 100, "a voice is missing"
    assert np.linalg.norm(game.soundscape().velocities, axis=1).min() > 0.5
    return game


def voices(card: Scorecard, folder: Path) -> None:
    """Resampled from 44.1 kHz, with Doppler, through the stock mixer."""
    near, crowded = _hive(folder / "near"), _hive(folder / "crowded", FAR)
    assert len(crowded.world._systems["sounds"].playbacks) == VOICES + FAR
    scapes = iter([near.step() or near.soundscape() for _ in range(60 * ROUNDS)])
    recording = Recording()
    work = {
        "mixed": (lambda: recording.hear(next(scapes), 1 / 60), 60),
        "near": (lambda: near.listen(1), 1),
        "crowded": (lambda: crowded.listen(1), 1),
    }
    times = Times(work, ROUNDS)
    assert len(recording.voices) == VOICES
    second = 60 * times.of("mixed")
    detail = f"{second * 1e3:.1f} ms a second"
    card.add(f"{VOICES} moving voices, times real time", 1 / second, ">=", 20, detail)
    card.note("with the game's ticks and soundscapes too", 1 / times.of("near"), "")
    extra = (times.of("crowded") - times.of("near")) / 60 * 1e6
    what = f"with {FAR:,} more out of range, times the time"
    card.add(what, times.ratio("crowded", "near"), "<=", 1.25, f"{extra:.0f} µs more a tick")


def _write_music(path: Path, seconds: int) -> None:
    import av

    codec = {".wav": "pcm_s16le", ".flac": "flac", ".ogg": "vorbis", ".mp3": "libmp3lame"}
    second = np.array([_tone(440, FILE_RATE)] * 2, np.float32)
    with av.open(str(path), "w") as container:
        stream: Any = container.add_stream(codec[path.suffix], FILE_RATE, {"strict": "-2"})
        for number in range(seconds):
            frame = av.AudioFrame.from_ndarray(second, format="fltp", layout="stereo")
            frame.rate, frame.pts = FILE_RATE, number * FILE_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _most_memory(folder: Path, file: str, seconds: int) -> float:
    """The process's largest resident size in MiB, as a file plays to its end."""
    game = _game(folder, {"main.scene.toml": 'kind = "scene"\nnodes.ears.type = "scene.listener"'})
    game.world._systems["sounds"].play(Sound(file, "music"))
    most = 0
    for _ in range(seconds):
        assert game.listen(1).std() > 0.1
        most = max(most, psutil.Process().memory_info().rss)
    return most / 2**20


def streams(card: Scorecard, folder: Path) -> None:
    """Each in a new process. The short one is long enough to be streamed too."""
    for suffix in ".wav", ".flac", ".ogg", ".mp3":
        sizes = []
        for seconds in 20, 600:
            (project := folder / f"{suffix[1:]}{seconds}").mkdir()  # so that each compiles
            _write_music(project / (file := f"music{suffix}"), seconds)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                sizes.append(process.submit(_most_memory, project, file, seconds).result())
        what = f"10 minutes of {suffix}, MiB more than 20 seconds"
        card.add(what, sizes[1] - sizes[0], "<=", 2, f"{sizes[1]:.0f} MiB in all")


class _Drawn:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer, self.times = renderer, [time.perf_counter()]

    def show(self, view: View) -> bool:
        self._renderer.draw(view)
        self._renderer.read()
        self.times.append(time.perf_counter())
        return self.times[-1] - self.times[0] < LIVE_SECONDS


def device(card: Scorecard, folder: Path) -> None:
    """The null device plays 16 more loops while the outpost is drawn, with a thread as the peer."""
    project = shutil.copytree(OUTPOST, folder / "outpost", ignore=shutil.ignore_patterns("build"))
    _write_tone(project / "tone.wav")
    for name in "thread", "process":
        game = load_game(project)
        for number in range(16):
            game.world._systems["sounds"].play(Sound("tone.wav", loop=True), pitch=1 + number / 9)
        with Renderer(game.settings.pipeline(), game.folder, (640, 360)) as renderer:
            renderer.draw(game.view())
            speaker = (ThreadSpeaker if name == "thread" else Speaker)(game.soundscape(), "null")
            speaker.wait(60)
            drawn = _Drawn(renderer)
            play(game, drawn, sound=lambda game, to=speaker: to.play(game.soundscape()))
            speaker.close()
        frames, counts = np.diff(drawn.times) * 1e3, speaker.counts
        lost = 100 * counts.underruns / (counts.played + counts.underruns)
        latency = LEAD + (counts.queued + PERIODS) * BLOCK / RATE
        detail = (
            f"{counts.underruns} underruns, {latency * 1e3:.0f} ms of latency; "
            f"frames take {statistics.median(frames):.0f} ms, and at most {max(frames):.0f}"
        )
        if name == "thread":
            card.note("mixed on a thread, % of the sound lost", lost, detail)
        else:
            card.add("mixed in a process, % of the sound lost", lost, "<=", 0.5, detail)


PARTS = voices, streams, device

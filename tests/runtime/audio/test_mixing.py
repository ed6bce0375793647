"""A mixer's own files, and its edits, when it runs in a game and in real time."""

from concurrent.futures import Future

import numpy as np
import pytest

from support.graphs import toml, wire
from support.listening import LEVEL, RATE, SMOOTH, level, roughness, tone, write_wav
from wirework.compiler import load
from wirework.runtime.audio.mixing import Mixing


class Pool:
    """Does its jobs only when it is told to."""

    def __init__(self):
        self.jobs = []

    def submit(self, job):
        self.jobs.append((job, future := Future()))
        return future

    def work(self):
        while self.jobs:
            job, future = self.jobs.pop()
            future.set_result(job())


@pytest.fixture
def bed(write, tmp_path):
    """A loop of whole waves, between an opening that is twice as loud and a wild tail."""
    samples = np.concatenate([2 * tone(200, 0.05), tone(200, 0.1), tone(3000, 0.05)])
    write_wav(tmp_path / "bed.wav", samples)
    write("bed.wav.import.toml", "loop_start = 0.06\nloop_end = 0.14")
    inputs = {"loops": {"type": "bool", "default": True}}
    nodes = {"bed": {"type": "audio.stream", "file": "bed.wav", "loop": wire("inputs.loops")}}
    text = toml("audio", inputs=inputs, nodes=nodes, outputs={"audio": wire("bed")})
    return load(write("bed.graph.toml", text))


def test_a_bed_goes_round_its_loop_points_holds_in_a_pause_and_plays_out(bed, tmp_path):
    mixing = Mixing(bed, tmp_path)
    heard = mixing.mix(round(0.55 * RATE), {})[:, 0]
    assert level(heard[:2400]) == pytest.approx(2 * LEVEL, rel=0.01)
    assert heard[2500:] == pytest.approx(tone(200, 0.55)[2500:], abs=1e-4)
    mixing.is_paused = True
    held = mixing.mix(4800, {})[:, 0]
    assert not held[2400:].any()
    mixing.is_paused, mixing.inputs = False, {"loops": False}
    rest = mixing.mix(9600, {})[:, 0]
    assert roughness(np.concatenate([heard[2500:], held, rest[:1440]])) < SMOOTH
    assert rest[1440:1800].any() and np.abs(rest[4800:]).max() < 1e-6


def test_in_real_time_no_block_waits_for_a_file_or_for_a_new_graph(bed, tmp_path):
    mixing = Mixing(folder=tmp_path, pool=(pool := Pool()))
    music = {"music": np.full((480, 2), LEVEL, np.float32)}
    mixing.mix(480, music)
    mixing.mixer = bed
    assert all((mixing.mix(480, music) == LEVEL).all() for _ in range(10))
    pool.work()
    assert not [mixing.mix(480, {}) for _ in range(10)][-1].any()
    heard = np.concatenate([pool.work() or mixing.mix(480, {})[:, 0] for _ in range(10)])
    assert roughness(heard) < SMOOTH
    assert heard[-2400:] == pytest.approx(tone(200, 0.05), abs=1e-4)  # as if it had never waited
    mixing.is_muted = True
    assert not mixing.mix(4800, {})[2400:].any()

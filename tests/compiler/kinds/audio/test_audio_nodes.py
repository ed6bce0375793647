"""Each node's sound, against its formula."""

import numpy as np
import pytest

from support.audio_graphs import RATE, decibels, effect, roughness, save_wav, tone
from support.graphs import wire

CLICK, NOTHING = np.ones(1), np.zeros(0)
A, Q = 10 ** (9 / 40), 2.0
# The Audio EQ Cookbook's prototypes, with the corner at s = j.
PROTOTYPES = {
    "low_pass": ({"q": Q}, lambda s: 1 / (s * s + s / Q + 1)),
    "high_pass": ({"q": Q}, lambda s: s * s / (s * s + s / Q + 1)),
    "band_pass": ({"q": Q}, lambda s: s / Q / (s * s + s / Q + 1)),
    "peak": ({"q": Q, "decibels": 9}, lambda s: (s * s + s * A / Q + 1) / (s * s + s / A / Q + 1)),
    "low_shelf": (
        {"decibels": 9},
        lambda s: A * (s * s + (2 * A) ** 0.5 * s + A) / (A * s * s + (2 * A) ** 0.5 * s + 1),
    ),
    "high_shelf": (
        {"decibels": 9},
        lambda s: A * (A * s * s + (2 * A) ** 0.5 * s + 1) / (s * s + (2 * A) ** 0.5 * s + A),
    ),
}


@pytest.mark.parametrize("name", PROTOTYPES)
def test_a_filters_response_is_the_cookbooks(compiled, name):
    ports, prototype = PROTOTYPES[name]
    graph = compiled({"f": effect(f"audio.{name}", frequency=3000, **ports)})()
    response = np.fft.rfft(graph.render(0.1, audio=CLICK)[:, 1])[1:-1]
    s = 1j * np.tan(np.pi * np.arange(1, 2400) / 4800) / np.tan(np.pi * 3000 / RATE)
    assert np.abs(response - prototype(s)).max() < 1e-4


def test_a_ringing_filter_stays_stable_when_swept_wildly_and_makes_no_sound_of_its_own(compiled):
    wild = {"type": "audio.noise", "amplitude": 30_000}
    graph = compiled({"wild": wild, "f": effect("audio.low_pass", frequency=wire("wild"), q=40)})()
    assert not graph.render(0.1, audio=NOTHING).any()
    assert 0.1 < np.abs(graph.render(0.5, audio=tone(200, 0.5))).max() < 40


@pytest.mark.parametrize(
    ("node", "before", "after"),
    [
        (effect("audio.gain", decibels=wire("inputs.x")), 0.0, -20.0),
        (effect("audio.gain", decibels=wire("inputs.x")), -np.inf, 0.0),
        (effect("audio.pan", position=wire("inputs.x")), -1.0, 1.0),
        (effect("audio.low_pass", frequency=wire("inputs.x")), 2000.0, 60.0),
        ({"type": "math.expression", "expression": "audio * x"}, 1.0, 0.0),
        ({"type": "math.expression", "expression": "audio if x > 0 else -audio"}, 1.0, 0.0),
    ],
)
def test_a_change_makes_no_click(compiled, node, before, after):
    graph, sound = compiled({"n": node}, x=0.0)(), tone(100, 0.2)
    cut = 4800 + 120  # at a peak
    parts = (
        graph.render(cut / RATE, audio=sound, x=before),
        graph.render(0.09, audio=sound[cut:], x=after),
    )
    assert roughness(np.concatenate(parts)[2400:]) < 0.004  # a jump would give about 0.5
    settled = type(graph)().render(0.2, audio=sound, x=after)
    assert parts[1][-500:] == pytest.approx(settled[cut + 3820 : cut + 4320], abs=1e-4)


def test_gain_pan_and_cross_fade_follow_their_laws(compiled):
    def level(node, **inputs):
        return compiled({"n": node})().render(0.001, audio=np.ones(48), **inputs)[-1]

    assert level(effect("audio.gain", decibels=-20)) == pytest.approx([0.1, 0.1])
    assert not level(effect("audio.gain", decibels=-80)).any()
    angle = 1.5 * np.pi / 4
    expected = 2**0.5 * np.array([np.cos(angle), np.sin(angle)])
    assert level(effect("audio.pan", position=0.5)) == pytest.approx(expected)
    fade = {"type": "audio.cross_fade", "a": wire("inputs.audio"), "b": {"expr": "0"}}
    assert level(fade | {"amount": 1 / 3})[0] == pytest.approx(np.cos(np.pi / 6))


@pytest.mark.parametrize(
    ("shape", "harmonics"),
    [
        ("sine", [1, 0, 0]),
        ("saw", 2 / np.pi / np.array([1, 2, 3])),
        ("square", 4 / np.pi * np.array([1, 0, 1 / 3])),
        ("triangle", 8 / np.pi**2 * np.array([1, 0, 1 / 9])),
    ],
)
def test_an_oscillator_has_its_fourier_series(compiled, shape, harmonics):
    graph = compiled({"o": {"type": "audio.oscillator", "frequency": 230, "shape": shape}})()
    spectrum = np.abs(np.fft.rfft(graph.render(0.1, audio=NOTHING)[:, 0])) / 2400
    assert spectrum[[23, 46, 69]] == pytest.approx(harmonics, abs=2e-3)


@pytest.mark.parametrize(("decay", "size"), [(0.4, 0.5), (1.5, 1.0)])
def test_a_reverb_falls_by_60_decibels_in_its_decay_time(compiled, decay, size):
    graph = compiled({"r": effect("audio.reverb", decay=decay, size=size, damping=0, wet=1)})()
    tail = graph.render(decay * 1.2, audio=CLICK).astype(float)
    remaining = 10 * np.log10(np.cumsum((tail**2).sum(1)[::-1])[::-1])  # Schroeder's curve
    start, end = (np.argmax(remaining < remaining[0] - drop) for drop in (5, 35))
    assert 2 * (end - start) / RATE == pytest.approx(decay, rel=0.05)
    assert remaining[0] == pytest.approx(10 * np.log10(2), abs=2)  # the energy that went in
    late = tail[int(0.2 * RATE) : int(0.3 * RATE)]
    assert abs(np.corrcoef(late.T)[0, 1]) < 0.15  # wide
    assert (np.abs(late[:960]) > late[:960].std()).mean() > 0.27  # dense: noise has 0.32


def test_ducking_has_its_depth_and_its_times(compiled):
    times = {"attack": 0.04, "hold": 0.1, "release": 0.2}
    duck = effect("audio.duck", by=wire("inputs.key"), depth=15, **times)
    graph, key = compiled({"d": duck}, key={"type": "signal"})(), np.zeros(RATE)
    key[4800:14400] = tone(150, 0.2)
    level = decibels(graph.render(0.7, audio=np.ones(RATE), key=key)[:, 0])
    expected = np.interp(np.arange(len(level)) / RATE, [0.1, 0.14, 0.4, 0.6], [0, -15, -15, 0])
    assert np.abs(level - expected).max() < 0.05


def test_a_compressor_has_its_ratio_attack_and_release(compiled):
    ports = {"threshold": -24, "ratio": 4, "attack": 0.005, "release": 0.1, "makeup": 3}
    graph = compiled({"c": effect("audio.compressor", **ports)})()
    sound = np.repeat([1.0, 0.01, 0.01, 0.01], 4800)
    gain = decibels(graph.render(0.4, audio=sound)[:, 0] / sound) - 3
    assert gain[[239, 4799, -1]] == pytest.approx([-18 * (1 - 1 / np.e), -18, 0], abs=0.01)
    assert gain[4800 + 7200] - gain[4800 + 2400] == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize("ahead", [0, 96])
def test_a_limiter_lets_nothing_over_and_leaves_the_rest_alone(compiled, ahead):
    graph = compiled({"l": effect("audio.limiter", ceiling=-6, look_ahead=ahead / RATE)})()
    sound = tone(300, 0.3, 0.4).astype(np.float32)
    sound[9000:] *= np.random.default_rng(0).uniform(0, 20, 5400)
    heard = graph.render(0.3, audio=sound)[:, 0]
    assert (heard[ahead:9000] == sound[: 9000 - ahead]).all()
    assert np.abs(heard).max() == pytest.approx(10 ** (-6 / 20), rel=1e-5)


def test_a_delay_is_exact_between_frames_too(compiled):
    heard = compiled({"d": effect("audio.delay", seconds=100.5 / RATE)})()
    heard = heard.render(0.1, audio=tone(500, 0.1))[200:, 0]
    expected = 0.5 * np.sin((np.arange(200, 4800) - 100.5) * (2 * np.pi * 500 / RATE))
    assert heard == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("type", ["audio.clip", "audio.stream"])
def test_a_file_loops_at_its_pitch_from_another_rate(compiled, tmp_path, type):
    save_wav(tmp_path / "a.wav", 0.5 * np.sin(np.arange(8820) * (2 * np.pi / 44.1)), 44_100)
    graph = compiled({"c": {"type": type, "file": "a.wav", "loop": True, "pitch": 1.5}})()
    heard = graph.render(0.45, audio=NOTHING)
    assert heard[50:, 1] == pytest.approx(tone(1500, 0.45)[50:], abs=3e-4)


def test_a_file_ends_and_a_damaged_one_is_told_of_once(compiled, tmp_path, caplog):
    save_wav(tmp_path / "a.wav", np.full(480, 0.5))
    (tmp_path / "b.wav").write_bytes(b"RIFF nonsense")
    nodes = {name: {"type": "audio.clip", "file": f"{name}.wav"} for name in "ab"}
    graph = compiled(nodes | {"both": {"type": "audio.mix", "audio": [wire("a"), wire("b")]}})()
    heard = graph.render(0.3, audio=NOTHING)
    assert heard[:480] == pytest.approx(0.5, abs=1e-3) and np.abs(heard[480:]).max() < 1e-6
    assert ["b.wav" in each.message for each in caplog.records] == [True]

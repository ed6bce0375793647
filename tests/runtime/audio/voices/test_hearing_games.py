"""What a real game sounds like, against the formulas in docs/spatial-sound.md."""

import math
import wave

import numpy as np
import pytest
from pytest import approx

from support.graphs import toml
from support.listening import LEVEL, RATE, SMOOTH, hertz, level, roughness, tone, write_wav
from wirework.compiler import load_game
from wirework.runtime.audio.playbacks import Sound, Space
from wirework.runtime.maths import Vec3

C = 343.0
NOISE = np.random.default_rng(0).uniform(-LEVEL, LEVEL, (RATE // 2, 2))
MOVER = {
    "kind": "activity",
    "variables": {"velocity": {"type": "vec3", "default": [0, 0, 0]}},
    "nodes": {
        "each": {"type": "on.frame", "every": 1, "then": {"to": "move"}},
        "here": {"type": "object.position"},
        "next": {
            "type": "math.expression",
            "expression": "here + pace / 60",
            "here": {"from": "here"},
            "pace": {"expr": "velocity"},
        },
        "move": {"type": "object.set_position", "position": {"from": "next"}},
    },
}
SCENE = {
    "player": {"type": "scene.object", "children": ["ears", "walk"]},
    "ears": {"type": "scene.listener"},
    "walk": {"type": "mover.graph.toml"},
    "car": {"type": "scene.object", "position": [0, 0, 40], "children": ["horn", "drive"]},
    "drive": {"type": "mover.graph.toml"},
    "horn": {"type": "scene.sound", "file": "hum.wav", "loop": True, "range": 100.0},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The listener is at the origin and faces +Z, so its right is -X. A horn is 40 m ahead."""
    root = tmp_path_factory.mktemp("hearing")
    write_wav(root / "hum.wav", tone(440, 0.5, 44_100), 44_100)
    write_wav(root / "noise.wav", NOISE)
    write_wav(root / "intro.wav", np.concatenate([tone(200, 0.1), tone(400, 0.1)]))
    (root / "intro.wav.import.toml").write_text("loop_start = 0.1")
    (root / "mover.graph.toml").write_text(toml(**MOVER))
    (root / "main.scene.toml").write_text(toml(kind="scene", nodes=SCENE))
    (root / "empty.scene.toml").write_text(toml("scene", nodes={"ears": SCENE["ears"]}))
    (root / "wirework.toml").write_text('scene = "main.scene.toml"\nlevels = ["empty.scene.toml"]')
    return root


@pytest.fixture
def game(project):
    return load_game(project)


@pytest.fixture
def sounds(game):
    """The game's playbacks, with the horn silenced."""
    system = game.world._systems["sounds"]
    system.stop(*system.playbacks)
    game.advance(0.1)
    return system


def hum(sounds, point=None, **space):
    return sounds.play(Sound("hum.wav", loop=True, space=point and Space(**space)), point=point)


def test_a_file_comes_out_as_it_is_from_the_very_sample_of_its_start(game, sounds):
    sounds.play(Sound("noise.wav"), delay=1234 / RATE)
    heard = game.listen(0.6)
    assert heard.shape == (28_800, 2) and heard.dtype == np.float32
    expected = np.zeros_like(heard)
    expected[1234 : 1234 + len(NOISE)] = NOISE
    assert np.allclose(heard, expected, atol=1e-5)
    assert len(game._mixdown.voices) == 0


@pytest.mark.parametrize("pitch", [0.25, 1, 1.5, 7])
def test_pitch_multiplies_the_frequency_and_keeps_the_level(game, sounds, pitch):
    sounds.play(Sound("hum.wav", loop=True), pitch=pitch)
    heard = game.listen(0.6)[4800:]
    assert hertz(heard[:, 0]) == approx(440 * pitch, rel=1e-5)
    assert level(heard) == approx(LEVEL, rel=1e-3)


@pytest.mark.parametrize(("car", "player"), [(-30, 0), (30, 0), (0, 20), (25, -10)])
def test_the_doppler_shift_follows_its_formula(game, car, player):
    game.graphs["car/drive"].velocity = Vec3(0, 0, car)
    game.graphs["player/walk"].velocity = Vec3(0, 0, player)
    heard = game.listen(0.6)[14_400:, 0]
    assert hertz(heard) == approx(440 * (C + player) / (C + car), rel=2e-4)


@pytest.mark.parametrize(
    ("falloff", "distance", "gain"),
    [
        ("inverse", 1, 1),
        ("inverse", 8, 2 / 8),
        ("inverse", 45, 2 / 45 / 2),
        ("linear", 14, 0.75),
        ("none", 30, 1),
        ("none", 51, 0),
    ],
)
def test_the_level_falls_off_by_its_formula(game, sounds, falloff, distance, gain):
    hum(sounds, (0, 0, distance), near=2, range=50, falloff=falloff)
    assert level(game.listen(0.2)[4800:]) == approx(LEVEL * gain / 2**0.5, rel=1e-3)
    assert len(game._mixdown.voices) == (gain > 0)


@pytest.mark.parametrize(("degrees", "gain"), [(20, 1), (60, 0.6), (120, 0.2)])
def test_a_cone_is_quieter_away_from_its_axis(game, sounds, degrees, gain):
    angle = math.radians(degrees)  # from its axis, which is +Z, to the listener
    point = 0, -5 * math.sin(angle), -5 * math.cos(angle)
    hum(sounds, point, falloff="none", cone_inner=60, cone_outer=180, cone_volume=0.2)
    assert level(game.listen(0.2)[4800:]) == approx(LEVEL * gain / 2**0.5, rel=1e-3)


@pytest.mark.parametrize("degrees", [-90, -30, 45, 90, 180])
def test_panning_keeps_the_power(game, sounds, degrees):
    pan = math.sin(math.radians(degrees))
    hum(sounds, (-5 * pan, 0, 5 * math.cos(math.radians(degrees))), falloff="none")
    turn = (pan + 1) * math.pi / 4
    expected = LEVEL * math.cos(turn), LEVEL * math.sin(turn)
    assert level(game.listen(0.2)[4800:]) == approx(expected, abs=1e-4)


def test_a_loop_has_no_seam(game, sounds):
    hum(sounds)
    assert np.allclose(game.listen(2.0)[100:, 0], tone(440, 2.0)[100:], atol=1e-4)


def test_a_loop_goes_back_to_its_loop_point(game, sounds):
    sounds.play(Sound("intro.wav", loop=True))
    expected = np.concatenate([tone(200, 0.1), tone(400, 0.5)])
    assert np.allclose(game.listen(0.6)[:, 0], expected, atol=1e-5)


def test_no_change_makes_a_click(game, sounds):
    serial = hum(sounds)
    heard = [game.listen(0.1)]
    before = game.snapshot()
    for change, loudness in [
        (lambda: sounds.fade(serial, 0.1), 0.1),
        (lambda: sounds.fade(serial, 1.0), 1),
        (lambda: sounds.set_pitch(serial, 0.7), 1),
        (lambda: sounds.seek(serial, 0.2011), 1),
        (lambda: sounds.pause(serial), 0),
        (lambda: sounds.resume(serial), 1),
        (game.pause, 0),
        (game.resume, 1),
        (lambda: game.advance(0.35), 1),
        (lambda: sounds.stop(serial), 0),
        (lambda: game.restore(before), 1),
    ]:
        change()
        heard.append(game.listen(7 / 60))
        assert level(heard[-1][2400:]) == approx(LEVEL * loudness, rel=0.02, abs=1e-6)
    assert roughness(np.concatenate(heard)[100:]) < SMOOTH


def test_it_comes_back_at_the_place_that_the_game_has(game, sounds):
    serial = sounds.play(Sound("noise.wav", loop=True))
    game.listen(0.1)
    before = game.snapshot()

    def is_in_place():
        heard, playback = game.listen(0.1), sounds.playbacks[serial]
        end = round(playback.position(sounds.now(playback.sound)) * RATE)
        return np.allclose(heard[-2000:], NOISE[np.arange(end - 2000, end)], atol=1e-5)

    game.pause()
    game.listen(0.15)
    game.resume()
    assert is_in_place()
    sounds.seek(serial, 0.3)
    assert is_in_place()
    game.restore(before)
    assert is_in_place()


def test_a_sound_that_passes_through_the_listener_and_out_of_range_makes_no_click(game):
    game.graphs["car/drive"].velocity = Vec3(0, 0, -20)
    game.advance(1.7)
    assert roughness(game.listen(0.6)) < SMOOTH
    game.advance(4.5)
    heard = game.listen(0.4)
    assert heard[:4800].any() and not heard[-4800:].any() and len(game._mixdown.voices) == 0


def test_a_change_of_level_fades_its_sounds_out_and_leaves_the_music_unbroken(game):
    sounds = game.world._systems["sounds"]
    sounds.play(Sound("intro.wav", "music", loop=True, stays=True))
    before = game.listen(0.25)
    game.load_level("empty.scene.toml")
    after = game.listen(0.25)
    assert roughness(np.concatenate([before, after])[4900:]) < SMOOTH
    assert np.allclose(after[4800:, 0], tone(400, 0.15), atol=1e-5)


def test_a_run_repeats_however_it_is_split_and_also_into_a_wav(project, game, cli, tmp_path):
    other = load_game(project)
    whole = game.listen(0.3)
    assert whole.any()
    assert np.array_equal(whole, np.concatenate([other.listen(0.11), other.listen(0.19)]))
    assert cli("run", project, "--headless", "--frames", 18, "--wav", tmp_path / "a.wav").code == 0
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert file.getparams()[:3] == (2, 2, RATE)
        written = np.frombuffer(file.readframes(RATE), "<i2").reshape(-1, 2)
    assert np.allclose(written / 32767, whole, atol=2e-5)
    refused = cli("run", project, "--wav", tmp_path / "b.wav")
    assert refused.code == 2 and "--headless" in refused.err

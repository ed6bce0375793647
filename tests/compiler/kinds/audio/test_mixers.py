"""A project's mixer: the manual's, at work in a game, checked, renamed, packed and heard."""

import re
import wave
from pathlib import Path

import numpy as np
import pytest

from support.audio_graphs import RATE, audio_graph, decibels, effect, roughness, save_wav, tone
from support.graphs import toml, wire
from wirework.compiler import load, load_game
from wirework.runtime.audio.mixing import Mixing
from wirework.runtime.packs import open_pack
from wirework.runtime.reloading import carry_over

MANUAL = (Path(__file__).parents[4] / "docs/mixers.md").read_text("utf-8")
(GRAPH,), (TEST, EFFECTS) = (
    re.findall(rf"```{each}\n(.*?)```", MANUAL, re.DOTALL) for each in ("toml", "python")
)
BUS = {"type": "audio.bus"}


def stereo(samples):
    return np.repeat(samples[:, None], 2, 1).astype(np.float32)


def mixer(write, name, nodes, **inputs):
    text = toml("audio", inputs=inputs, nodes=nodes, outputs={"audio": wire([*nodes][-1])})
    return load(write(f"{name}.graph.toml", text))


@pytest.fixture
def project(write, tmp_path):
    settings = 'name = "mixed"\nscene = "a.scene.toml"\nmixer = "graphs/mixer.graph.toml"\n'
    write("wirework.toml", settings)
    write("graphs/mixer.graph.toml", GRAPH)
    save_wav(tmp_path / "tone.wav", tone(4000, 0.5, 0.2))
    nodes = {
        "s": {"type": "chart.state", "entry": {"to": "dive"}},
        "dive": {
            "type": "sound.set_mixer",
            "input": "underwater",
            "value": 1,
            "then": {"to": "go"},
        },
        "go": {"type": "sound.music", "file": "tone.wav", "fade": 0},
    }
    write("logic.graph.toml", toml("statechart", initial="s", nodes=nodes))
    holder = {"type": "scene.object", "children": ["logic"]}
    write("a.scene.toml", toml("scene", nodes={"a": holder, "logic": {"type": "logic.graph.toml"}}))
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_manuals_test_and_effects_run(project, write, monkeypatch):
    monkeypatch.chdir(project)
    write("nodes/effects.py", EFFECTS)
    exec(TEST, {})  # noqa: S102
    nodes = {"a": effect("game.overdrive", drive=20), "b": effect("game.robot", "a")}
    heard = load(write("own.graph.toml", audio_graph(nodes)))().render(0.1, audio=tone(440, 0.1))
    assert heard[:, 0] == pytest.approx(np.tanh(tone(440, 0.1, 5)) * tone(60, 0.1, 1), abs=1e-5)


def test_logic_sets_an_input_and_renaming_follows_it(project, cli):
    graph = project / "graphs/mixer.graph.toml"
    assert cli("rename", "input", graph, "underwater", "depth").code == 0
    assert cli("rename", "bus", project, "music", "score").code == 0
    assert cli("rename", "file", graph, "desk").code == 0
    assert cli("check", project).err == ""
    game = load_game(project)
    game.step()
    scape, mixing = game.soundscape(), Mixing()
    assert [each.sound.bus for each in scape.flat] == ["score"]
    mixing.follow(scape)
    heard = mixing.mix(4800, {"score": stereo(tone(4000, 0.1))})
    assert decibels(np.abs(heard[2400:]).max() / 0.5) == pytest.approx(-40.4, abs=0.5)


def test_check_finds_a_bus_or_an_input_that_the_mixer_lacks(project, cli):
    edit(project / "graphs/mixer.graph.toml", 'name = "music"', 'name = "musak"')
    edit(project / "logic.graph.toml", '"underwater"', '"under_water"')
    said = cli("check", project).err
    assert "node 'go': warning: the mixer graphs/mixer.graph.toml has no bus 'music'." in said
    assert "has no input 'under_water'. Did you mean 'underwater'?" in said
    edit(project / "graphs/mixer.graph.toml", ", default = 0.0", "")
    assert "needs defaults for its inputs" in cli("check", project).err


def test_a_pack_and_a_reload_carry_the_mixer_and_its_files(project, cli, tmp_path_factory):
    old, graph = load_game(project), project / "graphs/mixer.graph.toml"
    old.step()
    edit(graph, '"audio.bus"\nname = "voice"', '"audio.clip"\nfile = "bed.wav"')
    assert "bed.wav" in cli("check", project).err
    save_wav(project / "bed.wav", tone(50, 0.2))
    game, _ = carry_over(old, load(project / "wirework.toml"))
    pack = tmp_path_factory.mktemp("packs") / "game.pack"
    assert cli("pack", project, "-o", pack).code == 0
    for each in game, open_pack(pack).game():
        each.step()
        (mixing := Mixing()).follow(each.soundscape())
        assert mixing.inputs == {"underwater": 1}
        assert np.abs(mixing.mix(4800, {})).max() == pytest.approx(0.5, abs=0.01)
        (project / "bed.wav").unlink(missing_ok=True)


def test_listen_writes_what_render_gives(project, cli):
    graph, wav = project / "graphs/mixer.graph.toml", project / "out.wav"
    call = "listen", graph, "-o", wav, "--seconds", 0.2, "--feed", f"music={project / 'tone.wav'}"
    assert cli(*call, "--set", "underwater=.25").code == 0
    with wave.open(str(wav)) as file:
        heard = np.frombuffer(file.readframes(RATE), np.int16).reshape(-1, 2) / 32767
    expected = load(graph)().render(0.2, {"music": tone(4000, 0.2, 0.2)}, underwater=0.25)
    assert heard == pytest.approx(expected, abs=1e-4)
    for wrong in ("underwater=deep", "under=1", "underwater"):
        assert cli(*call, "--set", wrong).code == 2
    assert "gone.wav" in cli(*call, "--feed", "voice=gone.wav").err


def test_a_game_with_no_mixer_sounds_like_the_stock_graph():
    stock = load("wirework:audio/mixer.graph.toml")
    noise = np.random.default_rng(0).uniform(-0.6, 0.6, (4, 5000, 2)).astype(np.float32)
    buses = dict(zip(stock.BUSES, noise, strict=True))
    assert (Mixing().mix(5000, buses) == Mixing(stock).mix(5000, buses)).all()


def test_the_players_volumes_glide():
    mixing, buses = Mixing(), {"music": stereo(np.full(2400, 0.8))}
    before = mixing.mix(2400, buses)
    mixing.volumes = {"music": 0.5, "master": 0.5, "voice": 0.0}
    heard = np.concatenate([before, mixing.mix(2400, buses)])
    assert heard[[0, -1], 0] == pytest.approx([0.8, 0.2]) and roughness(heard) < 1e-3


def test_a_reload_makes_no_click_and_keeps_what_is_playing(write):
    def version(name, level):
        wave = {"type": "audio.oscillator", "frequency": 100, "amplitude": 0.5}
        return mixer(write, name, {"wave": wave, "g": effect("audio.gain", "wave", decibels=level)})

    mixing = Mixing(version("a", 0))
    before = mixing.mix(600, {})
    mixing.mixer = version("b", -20)
    heard = np.concatenate([before, mixing.mix(4200, {})])[:, 0]
    assert roughness(heard) < 1e-3
    assert heard[3000:] == pytest.approx(tone(100, 0.1, 0.05)[3000:], abs=1e-5)


def test_the_stock_mixer_stands_in_for_a_faulty_one_until_its_inputs_change(write, caplog):
    nodes = {"bus": BUS, "g": effect("audio.gain", "bus", decibels={"expr": "-20 / x"})}
    mixing, buses = Mixing(mixer(write, "a", nodes, x=0.0)), {"stray": stereo(np.full(RATE, 0.5))}
    assert mixing.mix(RATE, buses)[-1, 0] == 0.5
    mixing.inputs = {"x": 1.0}
    assert mixing.mix(4800, buses)[-1, 0] == pytest.approx(0.05)
    stray, fault = (each.message for each in caplog.records)
    assert "no bus 'stray'" in stray and "node 'g': ZeroDivisionError" in fault

"""Renamed sounds, marks, buses and mixers' inputs, in graphs and in what players have kept."""

from support.graphs import toml, wire
from support.sounding import act, emitter, heard, orders, project, tell
from wirework.compiler import load_game
from wirework.compiler.refactoring import carry_out, rename_declaration, rename_event, rename_node
from wirework.compiler.refactoring.renaming_in_mixers import rename_bus
from wirework.compiler.workspace import Workspace
from wirework.runtime.preferences import KeptPreferences

MARKS = [{"event": "beat", "at": 0.3}]


def test_logic_follows_a_renamed_sound_unless_it_may_mean_another(tmp_path):
    for name, count in ("other", 0), ("hum", 2):
        brain = orders(hush=act("stop", name="hum"), play=act("play", file="sfx/a.wav", name=name))
        brain += '\n[nodes.ended]\ntype = "on.event"\nevent = "sound.ended.hum"\n'
        root = project(tmp_path / name, brain, {"hum": emitter()}, children=["hum"])
        carry_out(plan := rename_node(Workspace(root), root / "main.scene.toml", "hum", "drone"))
        assert (root / "brain.graph.toml").read_text().count("drone") == 2 - count
        assert len(plan.leftovers) == count


def test_marks_saves_and_volumes_follow_renames(tmp_path):
    mixer = toml(
        "audio",
        inputs={"depth": {"type": "float", "default": 0.0}},
        nodes={"bus": {"type": "audio.bus"}},
        outputs={"audio": wire("bus")},
    )
    brain = orders(
        play=act("play", file="sfx/one.wav", marks=MARKS),
        dive=act("set_mixer", input="depth", value=2),
        look=act("settings.reset", name="volume.effects"),
    )
    files = {
        "wirework.toml": 'scene = "main.scene.toml"\nmixer = "mix.graph.toml"\nrenamed = []',
        "mix.graph.toml": mixer,
        "sfx/one.wav.import.toml": "\ufeffmarks = { beat = [0.5], drop = 0.7 } # ok\r\n".encode(),
        "settings.toml": "[volume]\neffects = 0.25",
    }
    tell(game := load_game(project(tmp_path, brain, files=files)), "play", "dive")
    game.save(tmp_path / "a.save")
    carry_out(rename_event(Workspace(tmp_path), "beat", "pulse"))
    carry_out(rename_bus(Workspace(tmp_path), "effects", "world"))
    graph = tmp_path / "mix.graph.toml"
    carry_out(rename_declaration(Workspace(tmp_path), graph, "inputs", "depth", "fathoms"))
    text = (tmp_path / "brain.graph.toml").read_text()
    assert "beat" not in text and "volume.world" in text
    written = (tmp_path / "sfx/one.wav.import.toml").read_bytes()
    assert written == files["sfx/one.wav.import.toml"].replace(b"beat", b"pulse")
    (game := load_game(tmp_path)).load(tmp_path / "a.save")
    KeptPreferences(game, tmp_path / "settings.toml", print, {})
    [sound], scape = [each.sound for each in heard(game)], game.soundscape()
    assert (sound.bus, sound.markers) == ("world", ((0.3, "pulse"),))
    assert scape.mixer_inputs == {"fathoms": 2} and scape.volumes["world"] == 0.25

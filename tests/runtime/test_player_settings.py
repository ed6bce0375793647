import pytest

from support.games import alone
from support.saves import Project
from wirework.cli.running import Flags, _started
from wirework.runtime.preferences import settings_path
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Replay, Timeline, Trace

EARS = "hero/ears"


@pytest.fixture
def project(write, tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_SAVES", str(tmp_path / ".saves"))
    project = Project(write)
    project.settings = '[settings]\nspeed = 2\ninvert = false\nnick = "you"'
    project.graphs["ears.graph.toml"]["variables"]["seen"] = 0.0
    project.ears |= {
        "changed": {"type": "on.event", "event": "settings.changed.speed", "then": {"to": "see"}},
        "speed": {"type": "settings.number", "name": "speed"},
        "see": {"type": "variable.set", "variable": "seen", "value": {"from": "speed"}},
        "asked": {"type": "on.event", "event": "quiet", "then": [{"to": "hush"}, {"to": "low"}]},
        "hush": {"type": "settings.set_volume", "bus": "music", "volume": {"expr": "seen - 9"}},
        "low": {"type": "settings.set_quality", "quality": "low"},
        "undo": {"type": "on.event", "event": "undo", "then": {"to": "reset"}},
        "reset": {"type": "settings.reset"},
    }
    return project


def test_nodes_and_python_read_set_and_reset_them(project):
    game = project.game()
    defaults = {"quality": "high", "fullscreen": False, "volume.master": 1.0}
    defaults |= {"invert": False, "nick": "you", "speed": 2.0}
    game.preferences["speed"] = 3
    assert game.preferences == defaults
    game.send("quiet")
    game.step()
    assert game.graphs[EARS].seen == 3 and game.preferences["quality"] == "low"
    assert game.preferences.volumes == {"master": 1.0, "music": 0.0}
    game.send("undo")
    game.advance(2 / 60)
    assert game.preferences == defaults and game.graphs[EARS].seen == 2


def test_they_outlive_levels_loads_and_reloads_and_no_save_has_them(project):
    game = project.game()
    game.preferences["speed"] = 3
    game.step()
    game.save("one")
    game.preferences["speed"] = 4
    game.load_level("main.scene.toml")
    game.advance(0.1)
    game.load("one")
    assert game.preferences["speed"] == 4
    assert carry_over(game, game.settings)[0].preferences["speed"] == 4
    (other := project.game()).load("one")
    assert other.preferences["speed"] == 2
    project.settings = "[settings]\nspeed = true"
    del project.ears["changed"], project.ears["speed"], project.ears["see"]
    assert carry_over(game, project.game().settings)[0].preferences["speed"] is True


def test_a_rewind_has_the_settings_of_its_tick(project):
    with Timeline(game := project.game()) as timeline:
        for tick in range(1, 9):
            game.preferences["speed"] = tick * 10
            game.step()
        for tick in (3, 7):
            timeline.seek(tick)
            assert game.preferences["speed"] == game.graphs[EARS].seen == tick * 10


def test_a_wrong_name_or_value_is_refused_at_once(project):
    preferences = project.game().preferences
    with pytest.raises(LookupError, match="Did you mean 'speed'"):
        preferences["sped"] = 1
    wrong = {"quality": "ultra", "volume.music": 2, "speed": float("nan"), "invert": 1, "nick": 3}
    for name, value in wrong.items():
        with pytest.raises(ValueError, match=f"the setting '{name}' takes"):
            preferences[name] = value
    assert "sped" not in preferences


def test_check_names_the_faults_of_settings(project, cli):
    project.ears["speed"]["name"] = "invert"
    project.ears["changed"]["event"] = "settings.changed.sped"
    project.ears["undo"]["event"] = "settings.changed.volume"
    project.game()
    said = "".join(cli("check", project.root)[1:])
    assert "'invert' is for settings.flag" in said and "no setting 'sped'. Did you mean" in said
    assert "'volume" not in said and "changed.volume" not in said
    project.write("wirework.toml", 'scene = "main.scene.toml"\n[settings]\nquality = 1\nsize = [1]')
    said = "".join(cli("check", project.root)[1:])
    assert "toml:3: every game has the setting" in said and "toml:4: the setting 'size'" in said


def test_with_no_game_setting_and_pausing_do_no_harm(write):
    for kind in ("settings.set_fullscreen", "game.pause", "game.hold_pause"):
        graph = alone(write, kind)
        graph.advance(0.1)
        assert bool(graph.running) == (kind == "game.hold_pause")


def test_graphs_start_with_the_players_file_and_so_does_a_replay(project, write, monkeypatch):
    monkeypatch.setenv("WIREWORK_SETTINGS", str(write("user/x", "").parent))
    file = write(settings_path("tale"), "[game]\nspeed = 7")
    project.ears["begin"] = {"type": "on.start", "then": {"to": "see"}}
    del project.ears["changed"]
    with _started(project.game, Flags(record=(trace := file.with_name("a.trace")))) as game:
        assert game.graphs[EARS].seen == 7
        game.step()
    with _started(project.game, Flags(headless=True)) as game:
        assert game.graphs[EARS].seen == 2
    file.unlink()
    replay = Replay(Trace(trace), project.game)
    assert replay.game.graphs[EARS].seen == 7 and replay.is_identical

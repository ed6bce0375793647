import platformdirs
import pytest

from support.saves import Project
from wirework.runtime import WireworkError
from wirework.runtime.preferences import (
    KeptPreferences,
    preferred_quality,
    read_preferences,
    settings_path,
)


@pytest.mark.parametrize(
    ("text", "quality"),
    [
        (b'quality = "medium"', "medium"),
        (b"\xef\xbb\xbf# faster\r\n  quality='Low'  \r\n", "low"),
        (b'# quality = "low"', "high"),
        (None, "high"),
    ],
)
def test_a_file_as_players_type_it_gives_their_quality(tmp_path, text, quality):
    path = tmp_path / "settings.toml"
    if text:
        path.write_bytes(text)
    assert preferred_quality(path) == quality
    assert path.exists() == bool(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"\nquality = medium", 'line 2.*Write quality = "low"'),
        ("quality = “low”".encode(), "straight quotes"),
        (b'quality = "ultra"', "'ultra' is no quality"),
        (b"quality = 2", "2 is no quality"),
        ('quality = "low"'.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_faulty_file_is_named_with_the_cause_and_left_alone(tmp_path, text, cause):
    (path := tmp_path / "settings.toml").write_bytes(text)
    with pytest.raises(WireworkError, match=rf"settings\.toml: .*{cause}"):
        preferred_quality(path)
    assert path.read_bytes() == text


def test_a_newer_versions_setting_is_warned_of_and_the_rest_still_holds(write):
    text = (
        'hdr = 3\nquality = "low"\nspeed = 3\n[volume]\nmusic = 50\nmaster = 0\n[game]\nspeed = 2'
    )
    warnings = []
    read = read_preferences(write("settings.toml", text), {"speed": 1.0}, warnings.append)
    assert read == {"quality": "low", "volume.master": 0.0, "speed": 2.0}
    hdr, speed, music = warnings
    assert "settings.toml: the unknown setting 'hdr'" in hdr and "under [game]" in speed
    assert "from 0 to 1, not 50" in music


class Kept:
    """A game with a file, on a clock that a frame moves on by a tenth of a second."""

    def __init__(self, write, path, given=()):
        project, self.time, self.warnings = Project(write), 0.0, []
        project.settings = "[settings]\nspeed = 1"
        self.game = project.game()
        self.file = KeptPreferences(
            self.game, path, self.warnings.append, dict(given), lambda: self.time
        )

    def frames(self, count, **changes):
        for name, value in changes.items():
            self.game.preferences[name] = value
        for _ in range(count):
            self.game.step()
            self.time += 0.1
            self.file.poll()


def test_a_dragged_slider_is_written_once_it_rests_and_all_else_is_kept(write, tmp_path):
    typed = b'# mine\r\nquality = "Low"  # slow laptop\r\nhdr = 1\r\n'
    typed += b"\r\n[volume]\r\nmusic = 0.5 # shh\r\n"
    (path := tmp_path / "settings.toml").write_bytes(typed)
    kept = Kept(write, path, {"quality": "medium"})
    kept.frames(20)
    assert (kept.game.preferences["quality"], kept.game.preferences["volume.music"]) == (
        "medium",
        0.5,
    )
    for step in range(30):
        kept.frames(1, **{"volume.music": step / 100})
    assert path.read_bytes() == typed
    path.write_bytes(typed := typed.replace(b"mine", b"edited meanwhile"))
    kept.frames(12)
    assert path.read_bytes() == typed.replace(b"0.5", b"0.29")
    kept.frames(1, speed=2, fullscreen=True)
    del kept.game.preferences["volume.music"]
    kept.frames(1)
    kept.file.flush()
    read = read_preferences(path, {"speed": 1.0}, lambda _: None)
    assert read == {"quality": "low", "speed": 2.0, "fullscreen": True}


def test_a_restore_neither_takes_a_players_choice_away_nor_writes_an_old_one(write, tmp_path):
    kept = Kept(write, path := tmp_path / "user" / "settings.toml")
    kept.game.preferences["speed"] = 5
    old = kept.game.snapshot()
    kept.frames(15, speed=3)
    kept.game.restore(old)
    kept.frames(15)
    assert kept.game.preferences["speed"] == 3 and path.read_text() == "[game]\nspeed = 3.0\n"


def test_a_file_that_cannot_be_written_brings_one_warning(write, tmp_path):
    kept = Kept(write, write("blocked", "") / "settings.toml")
    kept.frames(15, speed=2)
    kept.frames(15, speed=3)
    [warning] = kept.warnings
    assert "can't be saved" in warning and kept.game.preferences["speed"] == 3


def test_each_game_has_a_folder_in_the_users_own_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.delenv("WIREWORK_SETTINGS")
    monkeypatch.setattr(platformdirs, "user_config_path", lambda name, **_: tmp_path / name)
    for name, folder in {"outpost": "outpost", "../Up: 2?": "_Up_2_", "哨所": "哨所"}.items():
        assert settings_path(name) == tmp_path / "wirework" / folder / "settings.toml"

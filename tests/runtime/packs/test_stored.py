"""These files stand for those that users keep. Once there is a release, never replace one."""

import shutil
from pathlib import Path

import pytest

from support.rig_shapes import assert_same_shapes, corners, imported
from support.rigs import arm
from support.screens import fill_in
from wirework.runtime.assets.loading import load_rig
from wirework.runtime.packs import open_pack

HERE = Path(__file__).parent


def test_a_stored_trace_of_format_1_still_replays(cli):
    poses = ("--ignore", "block.rotation*")  # their last bits may differ between platforms
    result = cli("replay", HERE / "starter-1.trace", HERE / "starter-1.wwpack", *poses)
    assert result.code == 0 and "Identical: ticks 0 to 200" in result.out


def test_a_stored_patch_of_format_1_still_gives_its_pack(cli, tmp_path):
    pack = Path(shutil.copy(HERE / "starter-1.wwpack", tmp_path))
    assert cli("apply", pack, HERE / "starter-to-assets-1.wwpatch").code == 0
    assert pack.read_bytes() == (HERE / "assets-1.wwpack").read_bytes()


def test_a_stored_rig_of_format_1_still_moves_as_its_model_did(tmp_path):
    stored = load_rig(open_pack(HERE / "rigs-1.wwpack").folder / "arm.glb")
    fresh = imported(arm().save(tmp_path / "arm.glb"), "scale = 2").rig
    assert stored.clips["walk"].marks == ((0.5, "step"),) and "grip" in stored.skeleton.names
    for name in fresh.clips:
        shapes = (corners(each, each.clips[name].tracks(), 0.6) for each in (stored, fresh))
        assert_same_shapes(*shapes, within=4 / 1800)


def test_a_stored_mixer_with_every_audio_node_still_sounds_as_it_did(caplog):
    heard = open_pack(HERE / "sound-1.wwpack").game().listen(0.2)[-4800:]
    assert heard.std(axis=0).tolist() == pytest.approx([0.297, 0.230], rel=0.05)
    assert not caplog.messages  # as when the stock mixer stands in


def test_stored_screens_of_format_1_still_answer_a_player():
    game = fill_in(open_pack(HERE / "screens-1.wwpack").game())
    game.advance(0.2)
    form, tick = game.ui.find("name").screen, game.ui.find("lines/5/tick")
    assert (form.volume, form.dropped, tick.text, tick.checked) == (1, "e", "f 0.5", True)
    assert game.ui.read("echo") == "Ada" and game.ui.find("dial").classes == ["row", "loud"]
    game.ui.back()
    assert game.ui.screens == ["hud"]

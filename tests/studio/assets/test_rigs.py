import numpy as np
from PIL import Image

from support.rigs import arm
from support.workbench_hands import click_item
from wirework.runtime.assets import load_model
from wirework.runtime.assets.settings import read_settings
from wirework.studio.assets.facts import Turn
from wirework.studio.assets.portraits import Photographer, Sitter


def test_details_list_a_rig_and_a_click_plays_a_clip(root, browsing, asked, qtbot, monkeypatch):
    monkeypatch.setattr(Photographer, "picture_from", lambda *_: Image.new("RGB", (4, 4)))
    arm().save(root / "assets" / "arm.glb")
    hands = browsing()
    hands.window.assets.panels.browser.reveal([root / "assets" / "arm.glb"])
    hands.pick("arm.glb")
    rig = hands.window.assets.panels.details.rig
    qtbot.waitUntil(lambda: bool(rig.clips))
    clips, morphs, joints = map(rig.topLevelItem, range(3))
    assert (clips.text(1), rig.clips["bend"].text(1)) == ("5", "1.00 s")
    assert morphs.child(0).text(0) == "bulge"
    assert joints.child(0).child(0).child(0).text(0) == "elbow"

    def turns():
        return [Turn(*each["turn"]) for each in asked if each["do"] == "turn"]

    click_item(rig, rig.clips["bend"])
    qtbot.waitUntil(lambda: len(turns()) > 2)
    assert {each.clip for each in turns()} == {"bend"}
    assert turns()[0].seconds < turns()[1].seconds < turns()[2].seconds
    click_item(rig, rig.clips["bend"])
    qtbot.waitUntil(lambda: turns()[-1].clip is None)

    settings = root / "assets" / "arm.glb.import.toml"
    hands.set("0", "compression_error")
    assert read_settings(root / "assets" / "arm.glb").compression_error == 0
    hands.set("", "compression_error")
    assert not settings.exists()


def test_a_clip_poses_the_sitter_and_all_of_it_is_framed(tmp_path):
    arm().save(tmp_path / "arm.glb")
    sitter = Sitter(load_model(tmp_path / "arm.glb"), "none")
    [posed] = sitter.poses(Turn(clip="walk", seconds=1.75)).values()
    assert np.allclose(posed.joints[0, 3, :3, 3], (0, 2, 1.5), atol=1e-3)
    assert sitter.poses(Turn(clip="gone")) == {}
    for clip, is_in_sight in ((None, False), ("walk", True)):
        lens, pose = sitter.camera(Turn(clip=clip))
        x, y, z, _ = np.linalg.inv(pose) @ (0, 2, 2, 1)
        assert (max(abs(x), abs(y)) < -z * np.tan(np.radians(lens.fov / 2))) == is_in_sight

"""These files stand for those that users keep. Once there is a release, never replace one."""

import shutil
from pathlib import Path

HERE = Path(__file__).parent


def test_a_stored_trace_of_format_1_still_replays(cli):
    poses = ("--ignore", "block.rotation*")  # their last bits may differ between platforms
    result = cli("replay", HERE / "starter-1.trace", HERE / "starter-1.wwpack", *poses)
    assert result.code == 0 and "Identical: ticks 0 to 200" in result.out


def test_a_stored_patch_of_format_1_still_gives_its_pack(cli, tmp_path):
    pack = Path(shutil.copy(HERE / "starter-1.wwpack", tmp_path))
    assert cli("apply", pack, HERE / "starter-to-assets-1.wwpatch").code == 0
    assert pack.read_bytes() == (HERE / "assets-1.wwpack").read_bytes()

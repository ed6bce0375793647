import functools
import os
import random
import shutil
import signal
import zlib

import pytest

from support.packs import TRIANGLE, damaged, forged, head_of, members_of, packed, project, put
from wirework.runtime.packs import PackError
from wirework.runtime.packs.patches import apply_patch, make_patch

INCLUDE = '[pack]\ninclude = ["data"]'


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patches")
    files = {f"data/{n}.bin": random.Random(n).randbytes(2_000) for n in range(4)}
    root = project(folder / "game", settings=INCLUDE, files=files)
    old = packed(root).rename(folder / "old.wwpack")
    put(root, {"assets/a.obj": TRIANGLE.replace("v 1", "v 2")})
    (root / "data/0.bin").unlink()
    (root / "data/1.bin").rename(root / "data/moved.bin")
    changed = make_patch(old, new := packed(root), patch := folder / "update.wwpatch")
    assert changed == ["assets/a.obj", "data/0.bin", "data/1.bin", "data/moved.bin"]
    return old, new, patch


@pytest.fixture
def mine(made, tmp_path):
    """A player's copy, which must be whole afterwards, with nothing beside it."""
    (tmp_path / "mine").mkdir()
    file = shutil.copy(made[0], tmp_path / "mine/game.wwpack")
    yield file
    assert file.read_bytes() == made[0].read_bytes()
    assert list(file.parent.iterdir()) == [file]


def test_a_patch_holds_only_what_changed_and_gives_the_exact_bytes(made, tmp_path, cli):
    old, new, patch = made
    (model,) = (f["forms"]["model"] for f in head_of(new)["files"] if f["path"] == "assets/a.obj")
    assert list(members_of(patch)) == ["patch.json", f"objects/{model}"]
    assert patch.stat().st_size < 1_500
    file = shutil.copy(old, tmp_path / "game.wwpack")
    assert cli("apply", file, patch).code == 0
    assert file.read_bytes() == new.read_bytes()
    again = cli("apply", file, patch)
    assert (again.code, "applied already" in again.err) == (1, True)


def test_packs_from_different_compressors_patch_exactly(made, tmp_path, monkeypatch):
    root = shutil.copytree(made[0].with_name("game"), tmp_path / "game")
    monkeypatch.setattr(zlib, "compress", functools.partial(zlib.compress, level=1))
    new = packed(root)
    assert new.read_bytes() != made[1].read_bytes()
    make_patch(made[0], new, tmp_path / "patch")
    monkeypatch.undo()
    apply_patch(made[0], tmp_path / "patch", tmp_path / "result")
    assert (tmp_path / "result").read_bytes() == new.read_bytes()


def test_a_patch_with_any_byte_altered_or_cut_anywhere_is_refused(made, mine, tmp_path):
    for copy in damaged(shutil.copy(made[2], tmp_path / "copy.wwpatch")):
        with pytest.raises(PackError, match=r"cut short or altered|not a patch"):
            apply_patch(mine, copy, mine)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda head: head.update(base="0" * 64), "is for another pack"),
        (lambda head: head.update(result="0" * 64), "doesn't give the pack"),
        (lambda head: head.update(format=2), "has format 2"),
        (lambda head: head.update(manifest=[[0, 999]] * 20_000), "over the limit"),
        (lambda head: head.update(manifest=[[0, 999]]), "not those that it lists"),
        (
            lambda head: head.update(
                manifest=[
                    r.replace("data/", "../") if type(r) is str else r for r in head["manifest"]
                ]
            ),
            "'../moved.bin' is outside",
        ),
    ],
)
def test_a_patch_that_does_not_fit_is_refused(made, mine, cli, change, reason):
    code, _, err = cli("apply", mine, forged(made[2], change))
    assert code == 1
    assert reason in err


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 1)]
)
def test_an_interrupted_patch_leaves_the_old_pack(made, mine, cli, monkeypatch, error, status):
    def fail(_):
        raise error

    monkeypatch.setattr(os, "fsync", fail)
    try:
        assert cli("apply", mine, made[2]).code == status
    except SystemExit as exit:  # which is what cyclopts makes of Ctrl+C
        assert exit.code == status


def test_a_killed_patch_leaves_no_draft(made, mine, cli, monkeypatch):
    def kill(_):
        assert callable(signal.getsignal(signal.SIGTERM))  # or this test's process would end
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(os, "fsync", kill)
    with pytest.raises(SystemExit, match="143"):
        cli("apply", mine, made[2])
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_no_command_writes_over_what_it_reads(made, mine, cli):
    patch = made[2].read_bytes()
    assert "is no patch, so it won't be" in cli("patch", mine, made[1], "-o", mine).err
    assert "is no pack, so it won't be" in cli("apply", mine, made[2], "-o", made[2]).err
    assert made[2].read_bytes() == patch
    assert cli("apply", mine.with_name("no") / "such.wwpack", made[2]).code == 1
    assert cli("apply", made[2], mine).code == 1

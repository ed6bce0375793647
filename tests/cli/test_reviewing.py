import os
import shutil
import sys
from pathlib import Path

import pytest

from support.repositories import commit, git, isolate_git, replace_in
from wirework.compiler import load
from wirework.graphs import GraphError

SUM = """\
kind = "function"

[nodes]
sum = { type = "math.add", a = 1.0, b = 2.0 }

[outputs]
total = { from = "sum" }
"""
NAME = "graphs/it's 和.graph.toml"


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    isolate_git(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)
    yield
    assert not (tmp_path / "global.gitconfig").exists()


@pytest.fixture
def game(cli, tmp_path):
    root = tmp_path / "my game"
    assert cli("new", root).code == 0
    (root / NAME).write_bytes(SUM.encode())
    commit(root)
    git(root, "branch", "-M", "main")
    return root


def diverge(root, ours, theirs):
    git(root, "checkout", "-q", "-b", "other")
    replace_in(root / NAME, *theirs)
    commit(root)
    git(root, "checkout", "-q", "main")
    replace_in(root / NAME, *ours)
    commit(root)


@pytest.mark.parametrize("verb", ["merge", "rebase", "cherry-pick"])
def test_git_merges_a_rename_and_an_edit_of_one_line(game, verb, monkeypatch):
    diverge(game, ("sum", "added"), ("2.0", "5.0"))
    monkeypatch.setenv("PATH", str(Path(shutil.which("git")).parent))  # as in a GUI client
    git(game, verb, "other")
    assert (game / NAME).read_text("utf-8") == SUM.replace("sum", "added").replace("2.0", "5.0")


def test_a_conflict_stops_git_and_the_compiler_until_its_table_is_deleted(game, cli):
    diverge(game, ("1.0, b = 2.0", "3.0, b = 2.0"), ("1.0, b = 2.0", "4.0, b = 5.0"))
    said = git(game, "merge", "other", status=1)
    assert "和.graph.toml:4: node 'sum': merge conflict: both sides changed `a`" in said
    result = cli("check", game / NAME)
    assert result.code == 1 and "ours to 3.0, theirs to 4.0" in result.err
    with pytest.raises(GraphError, match="merge conflict"):
        load(game / NAME)
    text = (game / NAME).read_text("utf-8")
    (game / NAME).write_text(text.partition("[[conflicts]]")[0], "utf-8")
    assert load(game / NAME)()().total == 8.0


@pytest.mark.skipif(os.name == "nt", reason="it stands a script in for Python")
def test_a_clone_is_set_up_from_an_awkward_path_and_falls_back_once_that_is_gone(
    game, cli, tmp_path, monkeypatch
):
    diverge(game, ("1.0", "3.0"), ("2.0", "5.0"))
    git(tmp_path, "clone", "-q", game, clone := tmp_path / "clone")
    python = tmp_path / "it's 100%A $HOME" / "python"
    python.parent.mkdir()
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    assert cli("setup-git", clone).code == cli("setup-git", clone / "graphs").code == 0
    assert git(clone, "status", "--short") == ""
    git(clone, "merge", "origin/other")
    assert "a = 3.0, b = 5.0" in (clone / NAME).read_text("utf-8")
    python.unlink()
    assert "+sum = " in git(clone, "diff", "HEAD~1")
    git(clone, "reset", "--hard", "HEAD~1")
    git(clone, "merge", "origin/other", status=1)
    assert all(each in (clone / NAME).read_text("utf-8") for each in ("<<<<<<<", "3.0", "5.0"))


def test_diff_against_a_revision_follows_files_and_is_gits_own_too(game, cli, monkeypatch):
    monkeypatch.chdir(game)
    assert cli("diff", "--check") == (0, "", "")
    git(game, "mv", NAME, "graphs/sum.graph.toml")
    replace_in(game / "graphs/sum.graph.toml", "2.0", "5.0")
    moved = f"{Path('graphs/sum.graph.toml')} (was {Path(NAME)})\n"
    moved += "  ~ node 'sum': b changed from 2.0 to 5.0\n"
    assert cli("diff", "graphs/sum.graph.toml", "--against", "main") == (0, moved, "")
    assert git(game, "diff", "HEAD") == moved
    (game / "scenes/main.scene.toml").unlink()
    (game / "graphs/new.graph.toml").write_text(SUM)
    code, out, _ = cli("diff", "--check")
    assert code == 1 and moved in out
    assert "new.graph.toml (added)" in out and "main.scene.toml (removed)" in out
    for revision in ("nope", "--output=x"):
        result = cli("diff", f"--against={revision}")
        assert result.code == 1 and f"no revision {revision!r}" in result.err


def test_diff_of_files_and_folders_and_its_status(cli, write):
    old, same = write("a/x.graph.toml", SUM), write("same", "\ufeff" + SUM.replace("\n", "\r\n"))
    new, bad = write("b/x.graph.toml", SUM.replace("1.0", "3.0")), write("bad", "kind = [")
    assert cli("diff", old, same, "--check") == (0, "", "")
    assert cli("diff", "a", "b").out == "x.graph.toml\n  ~ node 'sum': a changed from 1.0 to 3.0\n"
    assert (cli("diff", old, new).code, cli("diff", old, new, "--check").code) == (0, 1)
    assert (
        cli("diff", old, bad).code == cli("diff", old, "absent").code == cli("diff", old).code == 1
    )
    assert cli("diff", old, new, same).code == cli("diff", *[old] * 7).code == 2
    code, out, _ = cli("diff", "--git", "--", "x.graph.toml", old, "0", "644", bad, "0", "644")
    assert code == 0 and "+kind = [" in out


def test_merge_leaves_ours_alone_if_a_file_is_missing(cli, write):
    ours = write("ours", SUM)
    result = cli("merge", write("base", ""), ours, "absent")
    assert result.code == 1 and "absent" in result.err and ours.read_text() == SUM


def test_new_joins_the_repository_round_it_unless_that_ignores_it(cli, write, tmp_path):
    git(tmp_path, "init", "-q")
    write(".gitignore", "scratch/\n")
    write("inner/.gitattributes", "*.glb binary")
    assert cli("new", "inner").code == cli("new", "scratch/own").code == 0
    assert not Path("inner/.git").exists() and Path("scratch/own/.git").is_dir()
    assert "wirework.cli merge" in git(tmp_path, "config", "merge.wirework.driver")
    said = git(tmp_path, "check-attr", "--all", "inner/a.glb", "inner/a.scene.toml", "b.scene.toml")
    assert "a.glb: binary: set" in said and "a.scene.toml: merge: wirework" in said
    assert "b.scene" not in said


def test_all_else_works_with_no_git(cli, write, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = cli("new", "game")
    assert result.code == 0 and "git is not installed" in result.out
    assert "merge=wirework" in Path("game/.gitattributes").read_text()
    assert cli("setup-git", "game").code == cli("diff", "game").code == 1
    sides = (write(name, SUM.replace(name, "7.0")) for name in ("none", "1.0", "2.0"))
    assert cli("merge", *sides).code == 0 and "a = 7.0, b = 7.0" in Path("1.0").read_text()

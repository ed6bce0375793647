"""Reads earlier versions of files from git, and makes git call Wirework for graphs."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ..diagnostics import GraphError
from ..files import MAX_FILE_BYTES
from ..model import SUFFIXES

DRIVER = "wirework"
ATTRIBUTES = [f"*{suffix} merge={DRIVER} diff={DRIVER}" for suffix in SUFFIXES]
_PATTERNS = [f":(icase)*{suffix}" for suffix in SUFFIXES]


class GitError(Exception):
    """git is missing, or has refused."""


class Revision(NamedTuple):
    """A branch, a tag or a commit."""

    name: str
    subject: str


class Repository:
    """The repository round a folder. Everything here raises `GitError` if there is none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.root = Path(self._text("rev-parse", "--show-toplevel").rstrip("\n"))

    def commit(self, revision: str) -> str:
        """The hash that a revision stands for at present."""
        wanted = f"{revision}^{{commit}}"
        try:
            return self._text("rev-parse", "--verify", "--end-of-options", wanted).strip()
        except GitError:
            lacking = "commits yet" if revision == "HEAD" else f"revision {revision!r}"
            raise GitError(f"the repository has no {lacking}") from None

    def revisions(self, most: int = 50) -> list[Revision]:
        """The branches and tags, latest first, and then the commits that changed this folder."""
        fields = "--format=%(refname:short) %(subject)"
        places = "refs/heads", "refs/remotes", "refs/tags"
        lines = self._text(
            "for-each-ref", "--sort=-creatordate", f"--count={most}", fields, *places
        )
        if lines:
            log = "log", "--no-show-signature", "--encoding=UTF-8", f"-{most}", "--format=%h %s"
            lines += self._text(*log, "--", ".", may_fail=True)  # a new branch has no commits
        return [Revision(*line.partition(" ")[::2]) for line in lines.split("\n") if line]

    def changed_graphs(self, commit: str) -> dict[Path, Path]:
        """The folder's graphs whose text differs from a commit's, each with its path in that."""
        options = "--name-status", "--find-renames", "--relative", "-z"
        fields = iter(self._text("diff", *options, commit, "--", *_PATTERNS).split("\0")[:-1])
        changed = {}
        for status in fields:
            former = self.folder / next(fields)
            changed[self.folder / next(fields) if status[0] in "RC" else former] = former
        new = self._text("ls-files", "--others", "--exclude-standard", "-z", "--", *_PATTERNS)
        return {self.folder / n: self.folder / n for n in new.split("\0")[:-1]} | changed

    def content(self, commit: str, path: Path) -> bytes:
        """A file as a commit has it, which is empty if it has none. Raises `GraphError` too."""
        name = f"{commit}:./{Path(os.path.relpath(path, self.folder)).as_posix()}"
        if not (size := self._text("cat-file", "-s", name, may_fail=True)):
            return b""
        if int(size) > MAX_FILE_BYTES:
            raise GraphError.at(path, "that revision of it is over the limit of a file's size.")
        return _git(self.folder, "cat-file", "blob", name)

    def lacks_driver(self) -> bool:
        """Whether the project asks for the driver, and this clone has none that still works."""
        asked = self._text("check-attr", "merge", "--", f"any{SUFFIXES[0]}").split()[-1]
        driver = self._text("config", f"merge.{DRIVER}.driver", may_fail=True)
        python = self._text("config", f"{DRIVER}.python", may_fail=True).rstrip("\n")
        return asked == DRIVER and (not driver or bool(python and not os.path.exists(python)))

    def install_driver(self) -> None:
        """Writes the folder's `.gitattributes` and this clone's own configuration."""
        write_attributes(self.folder)
        # git runs these with `sh`, on Windows too. A client may have no PATH to Wirework, and
        # -P keeps the repository's own files out of the imports.
        python = Path(sys.executable).as_posix()
        quoted = shlex.quote(python)

        def unless_gone(command: str, otherwise: str, python: str) -> str:
            run = f"{python} -P -m wirework.cli {command}"
            return f"if test -x {python}; then {run}; else {otherwise}; fi"

        # Without its fallback, a driver that can't start would leave ours, and no sign of theirs.
        by_lines = "git merge-file -L ours -L base -L theirs %A %O %B"
        merge = unless_gone("merge %O %A %B --name=%P", by_lines, quoted.replace("%", "%%"))
        diff = unless_gone('diff --git -- "$@"', 'test $# = 1 || diff -u "$2" "$5" || :', quoted)
        settings = {
            f"merge.{DRIVER}.name": "Wirework's merge of graphs",
            f"merge.{DRIVER}.driver": merge,
            f"diff.{DRIVER}.command": f"run() {{ {diff}; }}; run",
            f"{DRIVER}.python": python,
        }
        for key, value in settings.items():
            self._text("config", "--local", "--replace-all", key, value)

    def _text(self, *arguments: str, may_fail: bool = False) -> str:
        return os.fsdecode(_git(self.folder, *arguments, may_fail=may_fail))


def write_attributes(folder: Path) -> None:
    """Adds to `.gitattributes` the lines that it lacks."""
    path = folder / ".gitattributes"
    present = path.read_bytes() if path.exists() else b""
    lines = [line.split()[:2] for line in present.decode("utf-8-sig", "replace").splitlines()]
    if missing := [line for line in ATTRIBUTES if line.split()[:2] not in lines]:
        newline = "\r\n" if b"\r\n" in present else "\n"
        gap = newline if present and not present.endswith(b"\n") else ""
        with path.open("ab") as file:
            file.write((gap + newline.join([*missing, ""])).encode())


def start_repository(folder: Path) -> Repository:
    """Installs the driver for a new project, in a repository of its own unless one tracks it."""
    try:
        repository = Repository(folder)
        is_own = repository.root == repository.folder
        is_tracked = is_own or not _git(folder, "check-ignore", ".gitattributes", may_fail=True)
    except GitError as error:
        if "not a git repository" not in str(error):
            raise
        is_tracked = False
    if not is_tracked:
        _git(folder, "init", "--quiet")
    repository = Repository(folder)
    repository.install_driver()
    return repository


def _git(folder: Path, *arguments: str, may_fail: bool = False) -> bytes:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
            env=os.environ | {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except FileNotFoundError:
        raise GitError("git is not installed, or is not on the PATH") from None
    except (OSError, ValueError) as error:
        raise GitError(f"git can't be run: {error}") from None
    if done.returncode and not may_fail:
        first = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(first.removeprefix("fatal: ").removeprefix("error: "))
    return b"" if done.returncode else done.stdout

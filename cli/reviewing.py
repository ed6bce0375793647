"""`diff`, `merge` and `setup-git`."""

import difflib
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from cyclopts import Parameter

from ..graphs import GraphError, GraphFile
from ..graphs.diagnostics import shown_path
from ..graphs.files import decode, read_bytes, write_atomically
from ..graphs.model import SUFFIXES
from ..runtime.errors import WireworkError
from .faults import WrongCall

if TYPE_CHECKING:
    from ..graphs.review.spelling import KnownPorts

Flag = Annotated[bool, Parameter(negative=())]
_NO_FILE = "/dev/null"  # as git spells it everywhere


class _Version(NamedTuple):
    path: Path
    content: bytes


def diff(*paths: str, against: str = "", check: Flag = False, git: Flag = False) -> int:
    """Say how graphs differ, in nodes and wires. Layout, comments and spelling don't count.

    Args:
        paths: OLD and NEW, as files or folders. Or one, which is compared with a git revision.
        against: That revision. The default is HEAD.
        check: Exit with 1 if anything differs.
        git: Take the arguments that git gives an external diff.
    """
    if git:
        _diff_for_git(paths)
        return 0
    if len(paths) > (1 if against else 2):
        raise WrongCall("call it as `wirework diff OLD NEW`, or `wirework diff PATH --against REV`")
    if len(paths) == 2:
        pairs = _on_disk(*map(Path, paths))
    else:
        pairs = _in_git(Path(paths[0] if paths else "."), against or "HEAD")
    differs, faults = False, []
    with _using_git():
        for title, old, new in pairs:
            try:
                lines = _changes(old, new)
            except GraphError as error:
                faults += error.diagnostics
                continue
            if lines or " (was " in title:
                differs = True
                print(title, *lines, sep="\n")
    if faults:
        raise GraphError(faults)
    return int(check and differs)


def merge(base: Path, ours: Path, theirs: Path, *, name: Path | None = None) -> None:
    """Merge two edits of a graph or a scene into OURS. A conflict exits with 1, and keeps both.

    Args:
        base: What both began with. An empty file means that both added the graph.
        ours: One side, which the result replaces.
        theirs: The other side.
        name: What messages call the file.
    """
    from ..graphs.review import merging

    contents = [read_bytes(path) for path in (base, ours, theirs)]
    thresholds = gc.get_threshold()
    gc.set_threshold(0)  # parsed texts are millions of live objects, which it would walk and walk
    try:
        merged = merging.merge(*contents, path=name or ours)
    finally:
        gc.set_threshold(*thresholds)
    if merged.content != contents[1]:
        write_atomically(ours, merged.content)
    for guess in merged.guesses:
        print(f"{shown_path(name or ours)}: {guess}")
    if merged.faults:
        raise GraphError(merged.faults)


def setup_git(project: Path = Path()) -> None:
    """Make git merge and diff graphs through Wirework. Each clone needs this once.

    Args:
        project: A folder in the clone.
    """
    from ..compiler.places import root_of
    from ..graphs.review.git import Repository

    if not project.exists():
        raise GraphError.at(project, "there is no such file or folder.")
    with _using_git():
        repository = Repository(root_of(project))
        repository.install_driver()
    print(f"git now merges and compares graphs through Wirework, in {repository.root}.")


@contextmanager
def _using_git() -> Iterator[None]:
    from ..graphs.review.git import GitError

    try:
        yield
    except GitError as error:
        raise WireworkError(f"wirework: {error}.") from None


def _on_disk(old: Path, new: Path) -> Iterator[tuple[str, _Version, _Version]]:
    if not (old.is_dir() and new.is_dir()):
        yield str(new), _Version(old, read_bytes(old)), _Version(new, read_bytes(new))
        return
    found = (file.relative_to(top) for top in (old, new) for file in top.rglob("*.toml"))
    for name in sorted({file for file in found if file.name.lower().endswith(SUFFIXES)}):
        if not any(folder.startswith(".") for folder in name.parts):
            before, after = _if_there(old / name), _if_there(new / name)
            yield _title(name, name, before, after), before, after


def _in_git(path: Path, revision: str) -> Iterator[tuple[str, _Version, _Version]]:
    from ..compiler.places import root_of
    from ..graphs.review.git import Repository

    path = path.resolve()
    repository = Repository(path if path.is_dir() else root_of(path))
    commit = repository.commit(revision)
    changed = repository.changed_graphs(commit)
    if not path.is_dir():
        if not path.exists() and path not in changed:
            raise GraphError.at(path, "there is no such file or folder.")
        changed = {path: changed.get(path, path)}
    for now, former in sorted(changed.items()):
        label = Path(f"{revision}:{shown_path(former)}")
        before, after = _Version(label, repository.content(commit, former)), _if_there(now)
        yield _title(former, now, before, after), before, after


def _diff_for_git(arguments: tuple[str, ...]) -> None:
    """git stops at any status but 0, so a file that can't be read is compared by its lines."""
    if len(arguments) == 1:
        print(f"{arguments[0]} (unmerged: `wirework check` lists its conflicts)")
        return
    if len(arguments) not in (7, 9):
        raise WrongCall("git gives an external diff 1, 7 or 9 arguments")
    former, now = Path(arguments[0]), Path(arguments[7 if len(arguments) == 9 else 0])
    try:
        old, new = (
            _Version(name, b"" if file == _NO_FILE else read_bytes(Path(file)))
            for name, file in ((former, arguments[1]), (now, arguments[4]))
        )
    except GraphError as error:
        print(error, file=sys.stderr)
        return
    print(_title(former, now, old, new))
    try:
        if now.name.lower().endswith(SUFFIXES):
            print(*_changes(old, new) or ["  Only its layout, comments or spelling."], sep="\n")
            return
    except GraphError as error:
        print(f"  Compared by lines: {error}")
    was, is_now = (each.content.decode(errors="replace").splitlines() for each in (old, new))
    print(*list(difflib.unified_diff(was, is_now, lineterm=""))[2:], sep="\n")


def _if_there(path: Path) -> _Version:
    return _Version(path, read_bytes(path) if path.exists() else b"")


def _title(former: Path, now: Path, old: _Version, new: _Version) -> str:
    if bool(old.content) != bool(new.content):
        return f"{shown_path(now)} ({'added' if new.content else 'removed'})"
    return shown_path(now) + f" (was {shown_path(former)})" * (former != now)


def _changes(old: _Version, new: _Version) -> list[str]:
    from ..graphs.review.differences import difference

    graphs = [GraphFile(path, decode(content, path)) for path, content in (old, new)]
    changes = difference(graphs[0].toml.data, graphs[1].toml.data, _built_in_ports).changes
    return [f"  {line}" for change in changes for line in str(change).split("\n")]


def _built_in_ports(type_name: str) -> "KnownPorts":
    """A project's own types are not asked: reviewing a branch must not run its code."""
    from ..compiler.known_ports import known_ports
    from ..nodes.catalog import built_in

    return known_ports(built_in(), type_name)

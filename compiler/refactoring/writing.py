"""Changes several files on disk, all or none."""

import codecs
import errno
import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from ...graphs import GraphError
from ...graphs.files import read_bytes, write_atomically
from ...runtime.file_names import folded
from ..assets.slots import Splice, copy_spliced
from ..assets.views import moved
from .plans import Plan


def carry_out(plan: Plan) -> None:
    """Writes a plan to disk. Raises `GraphError`, and then nothing has changed."""
    contents = {}
    for path, text in plan.texts.items():
        has_mark = os.path.exists(path) and read_bytes(path).startswith(codecs.BOM_UTF8)
        contents[path] = codecs.BOM_UTF8 * has_mark + text.encode()
    write_together({**contents, **plan.files}, plan.moves, plan.splices)


def write_together(
    contents: Mapping[Path, bytes | Path | None],
    moves: Mapping[Path, Path],
    splices: Mapping[Path, Sequence[Splice]] | None = None,
) -> None:
    """Writes, copies, splices or with None deletes files, then moves some. Raises `GraphError`.

    Everything is first written under a spare name. What follows is only renaming, so neither it
    nor taking it back needs room on the disk.
    """
    path, splices = Path(), splices or {}
    contents = {**contents, **{each: each for each in splices}}
    try:
        with ExitStack() as rollback, ExitStack() as spares:
            drafts: dict[Path, Path] = {}
            for path in (*contents, *moves.values()):
                _make_folder(path.parent, rollback)
            for path, content in contents.items():
                if path.exists() and not os.access(path, os.W_OK):
                    raise PermissionError(errno.EACCES, "the file is read-only")
                if content is not None:
                    drafts[path] = _spare(path, content, spares, splices.get(path, ()))
            backups = {p: _backup(p, spares) for p in contents if p.exists()}
            with ExitStack() as swaps:
                for path in contents:
                    if path in drafts:
                        drafts[path].replace(path.resolve())  # a link stays a link
                    else:
                        path.unlink()
                    if path in backups:
                        swaps.callback(backups[path].replace, path.resolve())
                    else:
                        swaps.callback(path.unlink)
                for path, destination in moves.items():
                    if os.path.lexists(destination) and not is_twin(path, destination):
                        raise FileExistsError(errno.EEXIST, f"{destination.name} is in the way")
                    path.rename(destination)
                    swaps.callback(destination.rename, path)
                swaps.pop_all()
            for backup in backups.values():  # which may have gone along with its folder
                spares.callback(moved(backup, moves).unlink, missing_ok=True)
            rollback.pop_all()
    except OSError as error:
        raise GraphError.at(path, f"nothing was changed: {error.strerror}.") from None


def _make_folder(folder: Path, rollback: ExitStack) -> None:
    for each in reversed((folder, *folder.parents)):
        if not each.exists():
            each.mkdir()
            rollback.callback(each.rmdir)


def _backup(path: Path, spares: ExitStack) -> Path:
    """A second name for a file costs nothing, however large the file is."""
    backup = _spare_name(path, spares)
    try:
        backup.hardlink_to(path.resolve())
    except OSError:  # some disks have no links
        return _spare(path, path, spares)
    return backup


def _spare_name(path: Path, spares: ExitStack) -> Path:
    spare = path.resolve().with_name(f".{secrets.token_hex(6)}.tmp")
    spares.callback(spare.unlink, missing_ok=True)
    return spare


def _spare(
    path: Path, content: bytes | Path, spares: ExitStack, splices: Sequence[Splice] = ()
) -> Path:
    spare = _spare_name(path, spares)
    if isinstance(content, bytes):
        write_atomically(spare, content)
    else:
        with content.open("rb") as source, spare.open("xb") as sink:
            if not copy_spliced(source, splices, sink):
                raise OSError(errno.EBUSY, "the file has changed since. Make the change anew")
            sink.flush()
            os.fsync(sink.fileno())
    if path.exists():
        shutil.copymode(path, spare)
    return spare


def is_twin(one: Path, other: Path) -> bool:
    """Whether two spellings lead to one file, as they can on Windows and macOS."""
    is_alike = folded(str(one)) == folded(str(other))
    return is_alike and os.path.exists(one) and os.path.exists(other) and one.samefile(other)

"""The record beside each result, which says what made it, and the writing of both.

The record is written first, and knows the files both as they were and as they will be. So wherever
a bake is killed, each file is whole, and is still known for a bake's.
"""

import shutil
from pathlib import Path
from typing import Literal

import msgspec

from ...nodes.baking import BakeError
from ...runtime.drafts import remove_abandoned_drafts, replacing
from .keys import file_digest
from .results import record_path

FORMAT = 1

State = Literal["fresh", "missing", "stale", "foreign"]


class Record(msgspec.Struct, omit_defaults=True):
    """Files go by what follows the result's name: "" for itself, or `.import.toml`."""

    format: int
    recipe: str = ""
    files: dict[str, str] = {}
    former: dict[str, str] = {}


def state_of(result: Path, recipe: str | None) -> State:
    """A result that was changed since its bake, or that has no record, is `foreign`."""
    if (digest := file_digest(result)) is None:
        return "missing"
    record = _read(result)
    if digest not in (record.files.get(""), record.former.get("")):
        return "foreign"
    is_whole = digest == record.files.get("") and not record.former
    is_whole &= all(_beside(result, end).is_file() for end in record.files if end)
    return "fresh" if is_whole and record.recipe == recipe else "stale"


def require_own(result: Path, end: str = "") -> str | None:
    """The digest of a file that a bake may replace, if there is one. Raises `BakeError`."""
    file = _beside(result, end)
    digest, record = file_digest(file), _read(result)
    if digest is None or digest in (record.files.get(end), record.former.get(end)):
        return digest
    how = "has been changed since it was baked" if end in record.files else "wasn't made by a bake"
    raise BakeError(
        f"{file.name!r} {how}, so it won't be overwritten. Move or delete it, or save elsewhere"
    )


def commit(draft: Path, result: Path, recipe: str) -> None:
    """Puts a draft in place, with any file beside it whose name goes on from its own."""
    if not draft.is_file():
        raise BakeError(f"it didn't write {result.name!r}")
    drafts = {file.name.removeprefix(draft.name): file for file in sorted(draft.parent.iterdir())}
    if strays := [file.name for file in drafts.values() if not file.name.startswith(draft.name)]:
        raise BakeError(f"it wrote {strays[0]!r}, which none of its `Result` ports names")
    former = {end: digest for end in drafts if (digest := require_own(result, end))}
    files = {end: file_digest(file) or "" for end, file in drafts.items()}
    earlier = _read(result)
    gone = {
        end: digest
        for end, digest in (earlier.former | earlier.files).items()
        if end not in files and file_digest(_beside(result, end)) == digest
    }
    remove_abandoned_drafts(result.parent)
    _write(result, Record(FORMAT, recipe, files, former | gone))
    for end, file in sorted(drafts.items(), reverse=True):  # the result last, for a game that runs
        if former.get(end) != files[end]:
            with file.open("rb") as source, replacing(_beside(result, end)) as target:
                shutil.copyfileobj(source, target)
    for end in gone:
        _beside(result, end).unlink()
    if former or gone:
        _write(result, Record(FORMAT, recipe, files))


def _beside(result: Path, end: str) -> Path:
    return result.with_name(result.name + end)


def _read(result: Path) -> Record:
    try:
        record = msgspec.json.decode(record_path(result).read_text("utf-8-sig"), type=Record)
    except FileNotFoundError:
        return Record(FORMAT)
    except (msgspec.MsgspecError, UnicodeDecodeError):
        record = None
    if record is None or any("/" in end or "\\" in end for end in record.files | record.former):
        raise BakeError(
            f"its record {record_path(result).name!r} is damaged, or has a merge conflict. Delete "
            f"it and {result.name!r}, and bake again"
        )
    if record.format > FORMAT:
        raise BakeError(f"{result.name!r} was baked by a later version of Wirework. Upgrade it")
    return record


def _write(result: Path, record: Record) -> None:
    with replacing(record_path(result)) as file:
        file.write(msgspec.json.format(msgspec.json.encode(record)) + b"\n")

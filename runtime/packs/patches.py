"""Patches: the objects that a new pack has and an old one lacks, and the change to the manifest."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from .archive import MAX_HEAD_BYTES, Archive, PackError, check_replaceable, draft_of, write_archive
from .manifest import Hash, manifest_in, manifest_of

FORMAT = 1

Count = Annotated[int, Meta(ge=0)]
Run = str | tuple[Count, Count]  # new text, or the start and the end of some of the old lines


class Patch(Struct):
    """`patch.json`."""

    format: Annotated[int, Meta(ge=1)]
    base: Hash  # the digest of the pack that it is for
    result: Hash
    manifest: list[Run]


def make_patch(old_path: Path, new_path: Path, output: Path) -> list[str]:
    """Writes a patch, and returns the paths of the files that differ. Raises `PackError`."""
    check_replaceable(output, "patch")
    with Archive(old_path, "pack") as old, Archive(new_path, "pack") as new:
        before, after = manifest_of(old), manifest_of(new)
        patch = Patch(FORMAT, old.digest, new.digest, _runs(old.head, new.head))
        stored = ((name, new.stored(name)) for name in after.objects)
        # Another zlib may have compressed the same content to other bytes.
        fresh = (
            each for each in stored if each[0] not in old.objects or old.stored(each[0]) != each[1]
        )
        with draft_of(output) as draft:
            write_archive(draft, "patch", msgspec.json.encode(patch), fresh)
    was, now = ({file.path: file for file in each.files} for each in (before, after))
    return sorted(path for path in was.keys() | now.keys() if was.get(path) != now.get(path))


def apply_patch(pack_path: Path, patch_path: Path, output: Path) -> None:
    """Writes the new pack, maybe in the old one's place, or else raises `PackError`."""
    with Archive(patch_path, "patch") as changes, Archive(pack_path, "pack") as old:
        check_replaceable(output, "pack")
        patch = changes.parsed(changes.head, Patch, FORMAT)
        if old.digest != patch.base:
            if old.digest == patch.result:
                raise PackError(f"{pack_path}: this pack has had {patch_path} applied already")
            raise PackError(
                f"{pack_path}: {patch_path} is for another pack: for {patch.base[:12]}, "
                f"and this is {old.digest[:12]}"
            )
        head = b"".join(_lines_of(patch.manifest, old.head, changes))
        manifest = manifest_in(head, changes)
        if (
            not changes.objects.keys()
            <= manifest.objects.keys()
            <= {*old.objects, *changes.objects}
        ):
            raise changes.fault("its objects are not those that it lists")
        sources = ((name, changes if name in changes.objects else old) for name in manifest.objects)
        stored = ((name, source.stored(name)) for name, source in sources)
        with draft_of(output) as draft:
            if write_archive(draft, "pack", head, stored) != patch.result:
                raise changes.fault("it doesn't give the pack that it was made from")
            old.close()  # before the draft takes its place, as Windows requires


def _runs(old: bytes, new: bytes) -> list[Run]:
    """In one pass, since difflib takes the square of the time over lines that repeat."""
    lines = old.splitlines(keepends=True)
    places = {line: place for place, line in enumerate(lines)}
    runs: list[Run] = []
    for line in new.splitlines(keepends=True):
        last = runs[-1] if runs else ""
        if isinstance(last, tuple) and lines[last[1] : last[1] + 1] == [line]:
            runs[-1] = last[0], last[1] + 1
        elif line in places:
            runs.append((places[line], places[line] + 1))
        else:
            runs.append(line.decode())
    return runs


def _lines_of(runs: list[Run], old: bytes, changes: Archive) -> Iterator[bytes]:
    lines, size = old.splitlines(keepends=True), 0
    for run in runs:
        piece = run.encode() if isinstance(run, str) else b"".join(lines[run[0] : run[1]])
        if (size := size + len(piece)) > MAX_HEAD_BYTES:
            raise changes.fault(f"its pack.json is over the limit of {MAX_HEAD_BYTES >> 20} MiB")
        yield piece

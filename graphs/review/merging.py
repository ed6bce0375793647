"""A three-way merge of graph files, from bytes to bytes."""

import codecs
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tomlrt

from ..conflicts import CONFLICTS
from ..diagnostics import Diagnostic, GraphError
from ..files import decode
from ..migrations import migrated
from ..model import conflict_faults
from ..toml_file import TomlFile, comments_in
from .combining import Combined, combine
from .comments import carry_comments, missing_comments, with_strays
from .lines import merged_lines
from .values import same
from .writing import Rewriter


class Merged(NamedTuple):
    """The merge is clean if there are no faults."""

    content: bytes
    faults: list[Diagnostic]
    guesses: Sequence[str] = ()


def merge(base: bytes, ours: bytes, theirs: bytes, path: Path) -> Merged:
    """An empty base means that both sides added the file. `path` is only for messages."""
    files = []
    for side, content in {"the base": base, "ours": ours, "theirs": theirs}.items():
        try:
            files.append(migrated(TomlFile(path, decode(content, path))))
        except GraphError as error:
            fault = error.diagnostics[0]
            why = f"{side} can't be read, at its line {fault.line}: {fault.message}"
            return _by_lines(base, ours, theirs, path, why)
    if theirs in (base, ours) or ours == base:
        content, file = (theirs, files[2]) if ours == base else (ours, files[1])
        return Merged(content, conflict_faults(file))
    if files[0].data and not (files[1].data and files[2].data):  # more likely cut than edited
        return _by_lines(base, ours, theirs, path, "one side is empty.")
    try:
        combined = combine(*(each.data for each in files))
        file = _written(combined, *files)
    except (tomlrt.TOMLError, GraphError) as error:
        return _by_lines(base, ours, theirs, path, f"its text can't be rewritten: {error}")
    mark = codecs.BOM_UTF8 if ours.startswith(codecs.BOM_UTF8) else b""
    return Merged(mark + file.text.encode(), conflict_faults(file), combined.followed)


def _written(combined: Combined, base: TomlFile, ours: TomlFile, theirs: TomlFile) -> TomlFile:
    data = combined.data
    if combined.conflicts:
        earlier = data.pop(CONFLICTS, [])
        earlier = earlier if isinstance(earlier, list) else [earlier]
        data[CONFLICTS] = [*earlier, *(conflict.written() for conflict in combined.conflicts)]
    newline = "\r\n" if "\r\n" in ours.text else "\n"
    result = Rewriter(ours.text)
    donor = Rewriter(theirs.text.replace("\r\n", "\n").replace("\n", newline))
    result.rename(combined.names[1])
    donor.rename(combined.names[2])
    result.write(data, donor.root)
    text, texts = result.text(), (base.text, ours.text, theirs.text)
    if comments_in(theirs.text) != comments_in(base.text) or missing_comments(text, *texts):
        before = Rewriter(base.text)
        before.rename(combined.names[0])
        carry_comments(result.root, before.root, donor.root)
        text = result.text()
    file = TomlFile(ours.path, with_strays(text, missing_comments(text, *texts)))
    if not same(file.data, data):
        raise GraphError.at(ours.path, "it doesn't read back as the merged graph.")
    return file


def _by_lines(base: bytes, ours: bytes, theirs: bytes, path: Path, why: str) -> Merged:
    """As git would do it. Each byte is a character here, so that any encoding comes through."""
    newline = "\r\n" if b"\r\n" in ours else "\n"
    was, own, other = (
        each.removeprefix(codecs.BOM_UTF8).decode("latin-1").replace("\r\n", "\n").split("\n")
        if each.strip()
        else []
        for each in (base, ours, theirs)
    )
    lines = merged_lines(
        was, own, other, lambda _, a, b: ["<<<<<<< ours", *a, "=======", *b, ">>>>>>> theirs"]
    )
    mark = codecs.BOM_UTF8 if ours.startswith(codecs.BOM_UTF8) else b""
    line = lines.index("<<<<<<< ours") + 1 if "<<<<<<< ours" in lines else 1
    message = f"merged line by line, so check it by hand, because {why}"
    return Merged(mark + newline.join(lines).encode("latin-1"), [Diagnostic(path, line, message)])

"""What the entries of `[pack] include` stand for, with no look at the disk."""

import fnmatch
from collections.abc import Sequence
from pathlib import Path, PurePosixPath


def parts_of(written: str) -> tuple[str, ...]:
    """An entry's folders and its last name."""
    return PurePosixPath(written.replace("\\", "/")).parts


def is_included(path: Path, written: str, root: Path) -> bool:
    """Whether an entry matches a file, or a folder that holds it."""
    return path.is_relative_to(root) and _matches(path.relative_to(root).parts, parts_of(written))


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not (pattern and parts):
        return not pattern
    if pattern[0] == "**":
        return _matches(parts, pattern[1:]) or _matches(parts[1:], pattern)
    is_alike = parts[0] == pattern[0] or fnmatch.fnmatchcase(parts[0], pattern[0])
    return is_alike and _matches(parts[1:], pattern[1:])

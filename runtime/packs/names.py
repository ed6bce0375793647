"""Which paths a pack may hold: those that stay inside it, and mean one file on every system."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

MAX_PATH = 200  # which leaves Windows room for the folder that it is unpacked in

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"|?*\\\ud800-\udfff]')
_DEVICE = re.compile(
    r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE
)


def path_faults(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each path that can't be among the others, and why."""
    seen: dict[str, tuple[str, bool]] = {}  # how each place is spelled, and whether it is a file
    for path in paths:
        if fault := _fault_of(path) or _clash_of(path, seen):
            yield path, fault


def _fault_of(path: str) -> str:
    parts = path.split("/")
    if ".." in parts or path.startswith("/") or re.match(r"[A-Za-z]:", path):
        return "is outside the project's folder"
    if len(path) > MAX_PATH:
        return f"is longer than the limit of {MAX_PATH} characters"
    if found := _FORBIDDEN.search(path):
        return f"has {found[0]!a} in its name, which Windows forbids"
    if any(not part or part.endswith((".", " ")) for part in parts):
        return "has a part that is empty, or ends in a dot or a space"
    if any(_DEVICE.fullmatch(part) for part in parts):
        return "has the name of a device on Windows"
    return ""


def _clash_of(path: str, seen: dict[str, tuple[str, bool]]) -> str:
    parts = path.split("/")
    for depth in range(1, len(parts) + 1):
        place, is_file = "/".join(parts[:depth]), depth == len(parts)
        key = unicodedata.normalize("NFC", place).upper().casefold()
        if key in seen and (is_file or seen[key] != (place, False)):
            if seen[key][0] == place:
                return "is there twice"
            return f"is the same as {seen[key][0]!r} on Windows or macOS"
        seen[key] = place, is_file
    return ""

"""Brings files of an older format up to date, with their comments."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .diagnostics import GraphError
from .toml_file import TomlFile

if TYPE_CHECKING:
    import tomlrt

# The first step takes format 1 to 2, and so on. A step is never changed once it is released.
MIGRATIONS: list[Callable[["tomlrt.Document"], None]] = []


def current_format() -> int:
    """The format that this Wirework writes."""
    return len(MIGRATIONS) + 1


def format_of(file: TomlFile, newest: int) -> int:
    """A file's format, which is 1 if it names none. Refuses one that is newer than `newest`."""
    written = file.data.get("format", 1)
    if type(written) is not int or written < 1:
        message = f"`format` is {written!r}. Write `format = {newest}`."
    elif written > newest:
        message = (
            f"the file has format {written}, which is newer than this Wirework reads "
            f"({newest}). Upgrade Wirework."
        )
    else:
        return written
    raise GraphError([file.diagnostic(("format",), message)])


def migrated(file: TomlFile) -> TomlFile:
    """The same graph in the current format."""
    steps = MIGRATIONS[format_of(file, current_format()) - 1 :]
    if not steps:
        return file
    import tomlrt

    document = tomlrt.loads(file.text)
    for step in steps:
        step(document)
    document["format"] = current_format()
    return TomlFile(file.path, tomlrt.dumps(document))

"""A file of the many values that a stick or the mouse has had, for a test to play."""

import json
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import msgspec

from ..errors import WireworkError

FORMAT = 1
POINTER = "control:pointer"  # no action or control can have this name

__tracebackhide__ = True


class _Version(msgspec.Struct):
    format: int


class _Samples(msgspec.Struct):
    samples: list[list[float]]


def samples_text(samples: Iterable[Sequence[float]]) -> str:
    """Each is a tick and the numbers to give after it. One a line, so that git can show edits."""
    rows = ",\n".join(json.dumps(list(each)) for each in samples)
    return f'{{"format": {FORMAT}, "samples": [\n{rows}\n]}}\n'


def read_samples(file: str | PathLike[str]) -> list[tuple[int, list[float]]]:
    """Raises `WireworkError` for a file that holds none."""
    try:
        content = Path(file).read_text("utf-8-sig")
        if (version := msgspec.json.decode(content, type=_Version).format) != FORMAT:
            raise WireworkError(f"{file} has format {version}. Upgrade Wirework to play it")
        rows = msgspec.json.decode(content, type=_Samples).samples
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise WireworkError(f"{file} is no file of samples: {error}") from None
    for row in (each for each in rows if not 1 <= len(each) <= 3 or not each[0].is_integer()):
        raise WireworkError(f"{file}: a sample is a whole tick and up to two numbers, not {row}")
    return [(int(tick), numbers) for tick, *numbers in rows]

"""Parses the millions of numbers in a model that is stored as text."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_END = 7654321


def parse_numbers(text: bytes, dtype: DTypeLike = np.float64) -> NDArray[Any] | None:
    """The numbers between blanks, or None if there is anything else."""
    try:
        values = np.fromstring(b"%b %d" % (text, _END), dtype, sep=" ")
    except (ValueError, DeprecationWarning):
        return None
    # Before version 2.3, numpy only warns, and stops where it is.
    return values[:-1] if len(values) and values[-1] == _END else None


def first_misfit(text: bytes) -> tuple[int, str]:
    """How many lines come before the first word that is no number, and that word."""
    for row, line in enumerate(text.splitlines()):
        if parse_numbers(line) is None:
            word = next((each for each in line.split() if parse_numbers(each) is None), line)
            return row, word[:60].decode(errors="replace")
    return 0, ""

"""Reads Bézier patches from the text of a .bpt file.

It has the number of patches, and then for each its two degrees and its points, row by row.
"""

import math
import re

import numpy as np

from ....runtime.assets.files import Fault
from ....runtime.assets.transforms import Doubles

MAX_DEGREE = 20
MAX_PATCHES = 20_000

_LARGEST = 1e12
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def read_patches(text: str) -> list[Doubles]:
    """Each one's points, as (rows, columns, 3). The first line may be left out. Raises `Fault`."""
    lines = [(n, line.partition("#")[0]) for n, line in enumerate(text.splitlines(), 1)]
    rows = [(n, _numbers(n, line)) for n, line in lines if line.strip()]
    count = rows.pop(0)[1][0] if rows and len(rows[0][1]) == 1 else None
    patches, at = list[Doubles](), 0
    while at < len(rows):
        line, degrees = rows[at]
        if len(degrees) != 2 or not all(e.is_integer() and 1 <= e <= MAX_DEGREE for e in degrees):
            raise Fault(
                f"line {line} should start patch {len(patches) + 1} with its two degrees, "
                f"such as `3 3`, each from 1 to {MAX_DEGREE}"
            )
        shape = int(degrees[0]) + 1, int(degrees[1]) + 1
        points = rows[at + 1 : (at := at + 1 + math.prod(shape))]
        needs = f"the patch at line {line} needs {math.prod(shape)} points"
        for place, each in points:
            if len(each) != 3:
                raise Fault(f"line {place} should be a point's x, y and z: {needs}")
        if len(points) < math.prod(shape):
            raise Fault(f"{needs}, and the text ends after {len(points)}")
        patches.append(np.reshape([each for _, each in points], (*shape, 3)))
        if len(patches) > MAX_PATCHES:
            raise Fault(f"it has more than the limit of {MAX_PATCHES:,} patches")
    if count is not None and count != len(patches):
        raise Fault(f"its first line promises {count:g} patches, and it has {len(patches)}")
    if not patches:
        raise Fault("it has no patches")
    return patches


def _numbers(place: int, line: str) -> list[float]:
    words = line.replace("\N{MINUS SIGN}", "-").split()
    # Commas part numbers only where they can't be decimal commas.
    words = words[0].split(",") if len(words) == 1 else [each.removesuffix(",") for each in words]
    for word in words:
        if not _NUMBER.fullmatch(word) or abs(float(word)) > _LARGEST:
            raise Fault(f"line {place} has {word[:40]!r} where a number such as -1.5 should be")
    return [float(word) for word in words]

"""Compares a frame with a stored picture by FLIP, which models what a viewer would notice."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..drafts import replacing
from ..errors import WireworkError

__tracebackhide__ = True

UPDATE_FLAG = "--update-pictures"
PATCH = 8  # pixels a side
MEAN, WORST = 0.02, 0.2  # docs/testing.md says why
Pixels = NDArray[np.uint8]


class Difference(NamedTuple):
    """FLIP's error is from 0, for the same, to 1."""

    mean: float
    worst: float  # the mean in the worst patch
    at: tuple[int, int]  # that patch's middle, from the top left
    errors: NDArray[np.float32]


def difference(expected: Pixels, actual: Pixels) -> Difference:
    """Of two sRGB pictures of one size."""
    try:
        import flip_evaluator
    except ImportError:
        raise WireworkError(
            "comparing pictures needs flip-evaluator, which has no wheel for this machine. "
            "With a C++ compiler: pip install flip-evaluator"
        ) from None
    old, new = (np.ascontiguousarray(e[..., :3], np.float32) / 255 for e in (expected, actual))
    found, _, _ = flip_evaluator.evaluate(old, new, "LDR", applyMagma=False, parameters={})
    errors = np.asarray(found, np.float32).reshape(expected.shape[:2])
    high, wide = (min(PATCH, side) for side in errors.shape)
    windows = np.lib.stride_tricks.sliding_window_view
    patches = windows(windows(errors, high, 0).mean(axis=2), wide, 1).mean(axis=2)
    y, x = map(int, np.unravel_index(patches.argmax(), patches.shape))
    at = x + wide // 2, y + high // 2
    return Difference(float(errors.mean()), float(patches.max()), at, errors)


@dataclass
class Album:
    """The stored pictures of one test."""

    folder: Path
    failures: Path  # where a failure's pictures go
    may_update: bool

    def __post_init__(self) -> None:
        self.updated: list[Path] = []

    def fault(self, name: str, actual: Pixels, mean: float, worst: float) -> str | None:
        """What is wrong with a frame. If pictures may be updated, it is stored instead."""
        stored = self.folder / (name if name.lower().endswith(".png") else f"{name}.png")
        actual, files = actual[..., :3], {}
        expected = _read(stored)
        if isinstance(expected, str):
            fault = expected
        elif expected.shape != actual.shape:
            sizes = (f"{each.shape[1]}x{each.shape[0]}" for each in (actual, expected))
            fault = "the frame is {}, and the stored picture is {}".format(*sizes)
        elif np.array_equal(expected, actual):
            return None
        else:
            from ..render.meter.readings import heat

            found = difference(expected, actual)
            if found.mean <= mean and found.worst <= worst:
                return None
            fault = (
                f"FLIP's mean error is {found.mean:.4f} (at most {mean:g}), and {found.worst:.3f} "
                f"in the worst patch, at {found.at} (at most {worst:g})"
            )
            files["difference"] = heat(found.errors)
        if self.may_update:
            _write(stored, actual)
            self.updated.append(stored)
            return None
        files = (
            {"actual": actual}
            | ({} if isinstance(expected, str) else {"expected": expected})
            | files
        )
        lines = [fault, *write_pictures(self.failures, stored.stem, files)]
        lines.append(f"If the frame is right, store it with `wirework test PROJECT {UPDATE_FLAG}`")
        return "\n".join(lines)


def write_pictures(folder: Path, stem: str, pictures: Mapping[str, Pixels]) -> Iterator[str]:
    """Writes a failure's pictures, and gives a line that names each."""
    for role, pixels in pictures.items():
        _write(path := folder / f"{stem}.{role}.png", pixels)
        yield f"  {role + ':':12}{path}"


def _read(path: Path) -> Pixels | str:
    from PIL import Image

    if not path.is_file():
        return f"there is no picture {path}"
    try:
        with Image.open(path) as image:
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        return f"{path} can't be read ({error}). If it is in Git LFS, fetch it"


def _write(path: Path, pixels: Pixels) -> None:
    from PIL import Image

    with replacing(path) as file:  # another worker may be reading
        Image.fromarray(pixels).save(file, "PNG")

"""What the meter says of a node."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

SPREAD = 0.25  # the Gaussian's standard deviation, as a share of the width and of the height
_CLEARLY_UNDER = 0.98


def loss_between(plain: Pixels, simplified: Pixels) -> float:
    """The absolute differences in red, green and blue, weighted by a Gaussian about the middle.

    It is a share of the largest possible sum: 0 for the same picture, and 1 for black and white.
    """
    down, across = (
        np.exp(-0.5 * (((np.arange(side) + 0.5) / side - 0.5) / SPREAD) ** 2)
        for side in plain.shape[:2]
    )
    sums = differences(plain, simplified).sum(axis=2)
    return float(down @ sums @ across / (down.sum() * across.sum() * 3 * 255))


def differences(one: Pixels, other: Pixels) -> Pixels:
    """(height, width, 3)."""
    one, other = one[..., :3], other[..., :3]
    return np.maximum(one, other) - np.minimum(one, other)


@dataclass(frozen=True)
class Reading:
    """One node, or several together, against the same frames without it. Times are for a frame.

    Attributes:
        node: Its name, or theirs with `+` between.
        others: The nodes whose steps were on in both the plain and the simplified frames.
        loss: The mean of the views' `loss_between`.
        worst_loss: That of the view that has most.
        plain_seconds: A frame without it.
        own_seconds: What it takes itself.
        simplified_seconds: The rest of a frame with it.
        noise: How far `efficiency` may be off, as a share of it.
        is_idle: It changed no draw, triangle or pixel. The plain time is then the simplified one.
        unsteady: The share of pixels that differ between two like runs, and so aren't compared.
        plain_triangles: In a frame without it, over all passes.
        triangles: In a frame with it.
        plain: The picture without it, in the view that has most loss.
        simplified: That view's picture with it.
    """

    node: str
    others: tuple[str, ...]
    loss: float
    worst_loss: float
    plain_seconds: float
    own_seconds: float
    simplified_seconds: float
    noise: float
    is_idle: bool
    unsteady: float
    plain_triangles: int
    triangles: int
    plain: Pixels = field(repr=False, compare=False)
    simplified: Pixels = field(repr=False, compare=False)

    @property
    def efficiency(self) -> float:
        """How many times as fast it makes a frame, with its own time counted."""
        return self.plain_seconds / (self.own_seconds + self.simplified_seconds)

    @property
    def is_flagged(self) -> bool:
        """Whether its efficiency is under 1, by more than the noise."""
        return self.efficiency * (1 + self.noise) < 1

    @property
    def _is_doubtful(self) -> bool:
        """It seems to be under 1, but the machine is too restless to tell."""
        return self.efficiency < _CLEARLY_UNDER and not (self.is_flagged or self.is_idle)

    @property
    def difference(self) -> Pixels:
        """Where the pictures differ: black, through red and yellow, to white."""
        return heat(differences(self.plain, self.simplified).max(axis=2) / 255)

    def __str__(self) -> str:
        doubt = f", but with {self.noise:.0%} of noise" * self._is_doubtful
        verdict = ", UNDER 1" if self.is_flagged else doubt
        return (
            f"{self.node}: loss {self.loss:.2%}, efficiency {self.efficiency:.2f}{verdict}"
            f"{', nothing to do' if self.is_idle else ''} "
            f"({1000 * self.plain_seconds:.2f} ms plain, {1000 * self.own_seconds:.2f} ms its own "
            f"+ {1000 * self.simplified_seconds:.2f} ms simplified), "
            f"with {', '.join(self.others) or 'no other step'} on"
            + f". {self.unsteady:.1%} of the pixels change by themselves"
            * bool(self.unsteady)
        )


def heat(errors: NDArray[np.floating]) -> Pixels:
    """Black, through red and yellow, to white. The root makes small errors visible."""
    ramps = 3 * np.sqrt(errors)[..., None] - np.arange(3)
    return (255 * ramps.clip(0, 1)).astype(np.uint8)

"""Gives each instance the coarsest level that is good enough, and keeps it from flickering."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats
from ..world import Camera

BAND = 1.25  # how much farther than its border an instance must be, to take a coarser level
CUT = 1.5  # a change of size from one frame to the next by which all is chosen afresh
_FRAME = 1 / 60  # what a frame adds to a fade while the clock stands
_FORGET_AFTER = 120  # frames

_STATE = np.dtype(
    [("level", "i4"), ("former", "i4"), ("shown", "f4"), ("allowed", "f4"), ("seen", "i8")]
)


class Choice(NamedTuple):
    """The instances that have one level."""

    level: int
    places: NDArray[np.intp]  # rising
    shares: Floats | None  # their dissolves, if they are fading in or out


def scales_of(matrices: Floats) -> Floats:
    """The most that each matrix stretches an axis by."""
    turns = matrices[:, :3, :3]
    x, y, z = np.einsum("nij,nij->jn", turns, turns)
    return np.sqrt(np.maximum(np.maximum(x, y), np.maximum(z, 1e-24)))


def distances_to(middles: Floats, halves: Floats, eye: Any) -> Floats:
    """From the eye to the nearest point of each box. Turning the camera changes none."""
    gaps = np.maximum(np.abs(middles - np.asarray(tuple(eye), np.float32)) - halves, 0)
    return np.sqrt(np.einsum("ni,ni->n", gaps, gaps))


def pixel_sizes(matrices: Floats, box: Floats, eye: Any, lens: Camera, height: int) -> Floats:
    """How many of a model's own metres a pixel spans, at the nearest point of each instance."""
    scales, turns = scales_of(matrices), matrices[:, :3, :3]
    if lens.projection == "orthographic":
        return np.float32(lens.height / height) / scales
    middles = turns @ box.mean(axis=0) + matrices[:, :3, 3]
    distances = distances_to(middles, np.abs(turns) @ ((box[1] - box[0]) / 2), eye)
    spread = 2 * math.tan(math.radians(lens.fov / 2)) / height
    return (np.maximum(distances, lens.near) * spread / scales).astype(np.float32)


class Chooser:
    """What one camera has chosen for the instances of one model.

    An instance takes a finer level as soon as its own is too coarse, and a coarser one only
    `BAND` times as far off. One that is new, or whose camera has cut, starts midway in that band.

    Attributes:
        is_fading: Whether the next frame will differ, though nothing moves.
    """

    def __init__(self) -> None:
        self.is_fading = False
        self._serials, self._states = np.zeros(0, np.int64), np.zeros(0, _STATE)
        self._frame = 0
        self._clock = -2, 0.0, _FRAME  # when it was last read: the frame, the time, and the lapse

    def choose(
        self,
        serials: NDArray[Any],
        allowed: Floats,
        errors: Sequence[float] | Floats,
        time: float | Callable[[], float],
        fade: float = 0.25,
        *,
        frame: int | None = None,
    ) -> list[Choice]:
        """`errors` rise from 0, and are in the units of `allowed`. `fade` is in seconds.

        With the `frame`'s number, it may be asked of several sets of instances, and gives each
        instance one answer. A `time` that is a function is only read during a fade.
        """
        frame = self._frame + 1 if frame is None else frame
        if frame != self._frame:
            self._frame, self.is_fading = frame, False
        rows = self._rows_of(serials)
        states = self._states.take(rows)
        if (is_due := states["seen"] != frame).any():
            some = slice(None) if is_due.all() else np.flatnonzero(is_due)
            moved = self._moved_on(states[some], allowed[some], np.asarray(errors), time, fade)
            states[some] = moved
            self._states.put(rows[some], moved)
        is_fading = states["shown"] < 1
        whole, fading = np.flatnonzero(~is_fading), np.flatnonzero(is_fading)
        choices = _by_level(states["level"][whole], whole, None)
        if len(fading):
            self.is_fading, own = True, states[fading]
            levels = np.column_stack([own["level"], own["former"]]).ravel()
            shares = np.column_stack([own["shown"], -own["shown"]]).ravel()
            choices += _by_level(levels, fading.repeat(2), shares)
        return choices

    def _moved_on(
        self, states: Any, allowed: Floats, errors: Floats, time: Any, fade: float
    ) -> NDArray[Any]:
        def best(margin: float) -> NDArray[np.intp]:
            return errors[1:].searchsorted(allowed / margin, "right")

        level, before = states["level"], states["allowed"]
        is_new = ~((allowed < before * CUT) & (before < allowed * CUT))
        wanted = np.minimum(np.maximum(level, best(BAND)), best(1))
        if is_new.any():
            wanted = np.where(is_new, best(math.sqrt(BAND)), wanted)
        # What wasn't in the last picture has nothing to fade from.
        is_watched = ~is_new & (states["seen"] == self._frame - 1) & (fade > 0)
        is_midway = is_watched & (states["shown"] < 1)
        starts = is_watched & ~is_midway & (wanted != level)
        shown = np.where(is_midway, states["shown"], ~starts)
        if (shown < 1).any():
            shown = np.minimum(shown + self._lapse(time) / fade, 1)
        states["former"] = np.where(is_midway, states["former"], level)
        states["level"] = np.where(is_midway, level, wanted)
        states["shown"], states["allowed"], states["seen"] = shown, allowed, self._frame
        return states

    def _lapse(self, time: float | Callable[[], float]) -> float:
        frame, then, lapse = self._clock
        if frame != self._frame:
            now = time() if callable(time) else time
            lapse = now - then if frame == self._frame - 1 and now > then else _FRAME
            self._clock = self._frame, now, lapse
        return lapse

    def _rows_of(self, serials: NDArray[Any]) -> NDArray[np.intp]:
        """Those that it hasn't met are added, and those long out of sight then go."""
        rows, known = self._serials.searchsorted(serials), self._serials
        fresh = serials[known.take(rows, mode="clip") != serials] if len(known) else serials
        if not len(fresh):
            return rows
        stays = self._states["seen"] > self._frame - _FORGET_AFTER
        stays[rows[rows < len(known)]] = True
        known, fresh = known[stays], np.unique(fresh)
        places, blank = known.searchsorted(fresh), np.array((0, 0, 1, 0, -2), _STATE)
        self._serials = np.insert(known, places, fresh)
        self._states = np.insert(self._states.compress(stays), places, blank)
        return self._serials.searchsorted(serials)


def _by_level(
    levels: NDArray[Any], places: NDArray[np.intp], shares: Floats | None
) -> list[Choice]:
    found = ((level, levels == level) for level in np.bincount(levels).nonzero()[0].tolist())
    return [Choice(n, places[own], None if shares is None else shares[own]) for n, own in found]

"""The base of every compiled `audio` graph."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ...graph import Graph, _state_of
from .blocks import LONGEST_BLOCK, RATE, Block, Samples, cleaned

MASTER = "master"  # the volume of the whole mix, and so no name for a bus
STOCK_BUSES = ("music", "effects", "voice", "interface")


class AudioGraph(Graph):
    """A call takes a `Block` and the inputs, and gives the outputs, of which the first is heard."""

    BUSES: ClassVar[Sequence[str]] = ()  # that it and its subgraphs read
    INPUTS: ClassVar[Mapping[str, str]] = {}  # the keyword of each, by the author's name
    LONGEST_BLOCK: ClassVar[int] = LONGEST_BLOCK  # a loop allows no more than its own delay
    _folder: ClassVar[Path] = Path()  # from `load`: its project's

    def __call__(self, block: Block) -> Any:
        raise NotImplementedError

    def render(
        self,
        seconds: float,
        /,
        buses: Mapping[str, Any] | None = None,
        **inputs: Any,
    ) -> Samples:
        """The next stretch of its sound, as (frames, 2) at 48 kHz.

        A bus or a signal input is an array of samples, mono or stereo. Silence follows a short one.
        """
        frames = round(seconds * RATE)
        if strays := sorted(set(buses or ()) - set(self.BUSES)):
            known = ", ".join(map(repr, self.BUSES)) or "none"
            raise ValueError(f"{self.SOURCE} has no bus {strays[0]!r}. It has {known}")
        fed = {name: _stereo(each, frames) for name, each in (buses or {}).items()}
        signals = {n: _stereo(v, frames) for n, v in inputs.items() if isinstance(v, np.ndarray)}
        result = np.empty((frames, 2), np.float32)
        with np.errstate(all="ignore"):
            for start in range(0, frames, self.LONGEST_BLOCK):
                part = slice(start, start + self.LONGEST_BLOCK)
                block = Block(len(result[part]), _parts(fed, part), self._folder)
                result[part] = self(block, **inputs | _parts(signals, part))[0]
        return result

    def _take_over(self, old: "AudioGraph") -> None:
        """Copies the memory of the nodes that an edit has left, so tails and playheads go on."""
        former = _state_of(type(old))
        for key, (attribute, _) in _state_of(type(self)).items():
            if key[0] == "nodes" and key in former:
                mine, theirs = getattr(self, attribute), getattr(old, former[key][0])
                if isinstance(mine, AudioGraph) and isinstance(theirs, AudioGraph):
                    mine._take_over(theirs)
                elif type(mine) is type(theirs):
                    setattr(self, attribute, copy.deepcopy(theirs))

    def _save(self) -> dict[str, Any]:
        return {}


def _parts(signals: Mapping[str, Samples], part: slice) -> dict[str, Samples]:
    return {name: cleaned(each[part])[0] for name, each in signals.items()}


def _stereo(samples: Any, frames: int) -> Samples:
    given = np.asarray(samples, np.float32)[:frames]
    whole = np.zeros((frames, 2), np.float32)
    whole[: len(given)] = given[:, None] if given.ndim == 1 else given
    return whole

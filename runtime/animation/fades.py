"""Named motions, of which a character is asked for one at a time."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..plain_data import from_plain
from .cast_state import Numbers
from .graph_kernels import AGAIN, ENDED, SHOWN, WANTED
from .playheads import Playhead
from .pose_nodes import PoseNode

_AT_ONCE = 1e9  # a rate. Infinity would make NaN of a tick of no time


class Fade(PoseNode):
    """A pose node that fades to whichever of its poses was last asked for by name."""

    def offer(
        self, motions: Sequence[str], seconds: Sequence[float], back: Collection[str]
    ) -> None:
        """In `start`. The motions in `back` give way, at their end, to the one before."""
        self.motions, self._seconds, self._returning = list(motions), list(seconds), set(back)
        self._one_shots = [[c for c in each._clips() if not c.loops] for each in self._sources]
        for clips in self._one_shots:
            for clip in clips:
                clip.is_motion = True
        places = np.eye(len(motions))
        names = [[(self.name, f"{what}.{each}") for each in motions] for what in ("share", "asked")]
        self._keep("_mix", [places[0]] * 3, [*names[0], *[None] * len(motions), *names[1]])
        self._first_home = home = next(
            (place for place, each in enumerate(motions) if each not in back), 0
        )
        self._home: Numbers
        self._keep("_home", places[home], [(self.name, f"home.{e}") for e in motions if back])
        self._rate: Numbers
        self._keep("_rate", _AT_ONCE, [(self.name, "rate")])
        self.stage._fades.append(self)

    def keep_in_step(self, motions: Collection[str]) -> None:
        """In `start`. A fade between these motions goes on from the same point of the stride."""
        sources = (self._sources[self.motions.index(name)] for name in motions)
        clips = [clip for each in sources for clip in each._clips(leading=True) if clip.loops]
        self.stage._playheads.keep_in_step(clips)

    def play(self, motion: str, rows: Any, seconds: float | None = None) -> None:
        """Asks for a motion. Its one-shots start again, and its loops go on."""
        place, stage = self.motions.index(motion), self.stage
        seconds = self._seconds[place] if seconds is None else seconds
        shares, asked = self._mix[SHOWN], self._mix[WANTED]
        for chosen in [asked] if motion in self._returning else [asked, self._home]:
            chosen[:, rows] = 0.0
            chosen[place, rows] = 1.0
        self._rate[rows] = 1 / seconds if seconds > 1 / _AT_ONCE else _AT_ONCE
        # A character that has just come in has nothing to fade from.
        shares[:, rows] = np.where(stage.has_ticked[rows], shares[:, rows], asked[:, rows])
        for clip in self._one_shots[place]:
            stage._playheads.heads[clip.line, AGAIN, rows] = 1.0 + seconds

    def playing(self, row: int) -> str:
        """The motion that was last asked for."""
        return self.motions[self._mix[WANTED, :, row].argmax()]

    def fallback(self, row: int, motion: str) -> str | None:
        """What to go back to if a motion, which is about to be asked for, is then called off."""
        places = self._mix[WANTED, :, row].argmax(), self._first_home
        if self._returning:  # and only then is `_home` saved
            places = self._home[:, row].argmax(), self._first_home
        if self.motions[places[0]] == motion and not self._one_shots[places[0]]:
            return None
        return next((self.motions[each] for each in places if self.motions[each] != motion), None)

    def is_over(self, row: int) -> bool:
        """Whether that motion has one-shots, and all have played to their end."""
        heads, clips = self.stage._playheads.heads, self._playing_once(row)
        ends = [heads[c.line, ENDED, row] and not heads[c.line, AGAIN, row] for c in clips]
        return bool(ends) and all(ends)

    def end(self, row: int, clips: Sequence[Playhead]) -> str | None:
        """The motion that has ended now that these clips have, if any. It may give way."""
        is_own = any(each is clip for each in self._playing_once(row) for clip in clips)
        if not (is_own and self.is_over(row)):
            return None
        if (motion := self.playing(row)) in self._returning:
            self.play(self.motions[self._home[:, row].argmax()], row)
        return motion

    def adapted(self, saved: dict[str, Any], where: str) -> dict[str, Any]:
        """A state that may be of a version with other motions.

        A lone motion that has replaced another is taken for that one, renamed.
        """
        former = [key.removeprefix("asked.") for key in saved if key.startswith("asked.")]
        if not former or {*former} == {*self.motions}:
            return saved
        gone, new = [*({*former} - {*self.motions})], [*({*self.motions} - {*former})]
        was = {new[0]: gone[0]} if len(gone) == len(new) == 1 else {}
        saved, found = dict(saved), np.eye(len(self.motions))[self._first_home]
        for what in ("home", "asked", "share"):  # each falls back on the one before
            keys = [f"{what}.{was.get(name, name)}" for name in self.motions]
            own = np.array([from_plain(saved.get(key, 0.0), float, where) for key in keys])
            found = own / own.sum() if own.sum() > 0 else found
            saved |= {f"{what}.{n}": v for n, v in zip(self.motions, found.tolist(), strict=True)}
        return saved

    def _rate_line(self) -> int:
        return self.stage._table.field_of(self._rate).lines.start

    def _playing_once(self, row: int) -> list[Playhead]:
        return self._one_shots[self._mix[WANTED, :, row].argmax()]

    def _clips(self, leading: bool = False, beyond_fades: bool = False) -> list[Playhead]:
        return super()._clips(leading, beyond_fades) if beyond_fades else []

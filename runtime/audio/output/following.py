"""Ties the device's clock to the game's, which reaches it in soundscapes that come unevenly."""

from collections import deque
from typing import NamedTuple

from ...clock import MAX_CATCH_UP
from ..soundscape import Soundscape

LEAD = 0.035  # seconds by which the promptest soundscapes are ahead of what is being mixed
_MEMORY = 1.0  # seconds in which the promptest is looked for
_PULL, _MAX_DRIFT = 0.5, 0.002  # how the clock is eased towards the game's
_MAX_ERROR = 0.1  # seconds. Any further off, and it fades out and in again at the right time
_REST = 0.02  # long enough for voices to fade out


class Cue(NamedTuple):
    """What to mix next."""

    scape: Soundscape
    time: float
    is_held: bool


class Follower:
    """Goes on through any stall that the game makes up for, and holds in a longer one.

    So the sound comes back where the game does, and nothing is heard twice.
    """

    def __init__(self, first: Soundscape) -> None:
        self._scapes = deque([first])
        self._played = 0.0  # seconds on the device's clock
        self._offset = first.time - LEAD  # from that to the game's
        self._offsets = deque([(0.0, self._offset)])  # as each soundscape had it, and when
        self._trusted_at = _MEMORY  # before then, all of them may merely have been late
        self._rests_until: float | None = None

    def take(self, scape: Soundscape) -> None:
        """Notes one as it comes."""
        newest = self._scapes[-1]
        if scape.era != newest.era or scape.time < newest.time:
            self.hold()
        self._scapes.append(scape)
        self._offsets.append((self._played, scape.time - LEAD - self._played))
        while self._offsets[0][0] < self._played - _MEMORY:
            self._offsets.popleft()

    def hold(self) -> None:
        """Stands still until another soundscape comes."""
        self._offsets.clear()
        if self._rests_until is None:
            self._rests_until = self._played + _REST

    def cue(self, seconds: float) -> Cue:
        """For the next block."""
        if self._rests_until is None:
            self._steer(seconds)
        elif self._offsets and self._played >= self._rests_until:
            self._rejoin()
        time = self._played + self._offset
        self._played += seconds
        if self._rests_until is not None:
            self._offset -= seconds
            return Cue(self._scapes[0], time, is_held=True)
        while len(self._scapes) > 1 and self._scapes[0].time < time + seconds:
            self._scapes.popleft()
        return Cue(self._scapes[0], time, is_held=False)

    def _steer(self, seconds: float) -> None:
        error = max(offset for _, offset in self._offsets) - self._offset
        if self._played + self._offset + LEAD > self._scapes[-1].time + MAX_CATCH_UP + seconds:
            self.hold()
        elif error > _MAX_ERROR or (error < -_MAX_ERROR and self._played > self._trusted_at):
            self._rests_until = self._played + _REST
        else:
            self._offset += max(-_MAX_DRIFT, min(error * _PULL, _MAX_DRIFT)) * seconds

    def _rejoin(self) -> None:
        self._offset = max(offset for _, offset in self._offsets)
        self._scapes = deque([self._scapes[-1]])
        self._rests_until, self._trusted_at = None, self._played + _MEMORY

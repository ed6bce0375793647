"""Records a test's game, at little cost, in case the test fails."""

from typing import Any

from ..replay import Timeline
from .session import Session


class TestRecording(Timeline):
    """A timeline that is seldom sought in. A trace that is opened gains more snapshots."""

    __test__ = False
    seconds_apart = 1.0

    def deed(self, *arguments: Any) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """See `Tape`."""
        if session := getattr(getattr(self, "game", None), "_session", None):
            Session.active = session  # so that what a spawn sets off is in this game's history
        return super().deed(*arguments)

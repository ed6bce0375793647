"""Records a test's game, at little cost, in case the test fails."""

from collections.abc import Callable
from typing import Any, cast

from ..replay import Timeline
from .session import Session

_SECONDS_APART = 1.0  # of work, between snapshots. A trace that is opened gains more


class _Blind:
    """In place of the witness. A move with no evidence is replayed, and not compared."""

    def look(self, **_: object) -> None:
        return None


class TestRecording(Timeline):
    """It looks for changes from outside only where the test's own code can have made any."""

    __test__ = False
    _is_hurrying = False

    def run(self, ticks: int, step: Callable[[], None]) -> None:
        """Ticks that nothing comes between. The evidence of all is taken after the last."""
        if not ticks:
            return
        self._prepare()
        witness, self._witness, self._is_hurrying = self._witness, cast(Any, _Blind()), True
        try:
            for _ in range(ticks - 1):
                step()
            self._witness = witness
            step()
        finally:
            self._witness, self._is_hurrying = witness, False

    def deed(self, *arguments: Any) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """See `Tape`."""
        if session := getattr(getattr(self, "game", None), "_session", None):
            Session.active = session  # so that what a spawn sets off is in this game's history
        return super().deed(*arguments)

    def _prepare(self) -> None:
        if not self._is_hurrying:
            super()._prepare()

    def _wants_still(self) -> bool:
        return not isinstance(self._witness, _Blind) and super()._wants_still()

    def _spacing(self) -> float:
        return max(_SECONDS_APART, super()._spacing())

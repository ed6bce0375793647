"""Records a test's game, at little cost, in case the test fails."""

import contextlib
from collections.abc import Iterator
from typing import Any, cast

from ..replay import Timeline

_SECONDS_APART = 1.0  # of work, between snapshots. A trace that is opened gains more


class _Blind:
    """In place of the witness. A move with no evidence is replayed, and not compared."""

    def look(self) -> None:
        return None


class TestRecording(Timeline):
    """It looks for changes from outside only where the test's own code can have made any."""

    __test__ = False
    _is_hurrying = False

    @contextlib.contextmanager
    def hurrying(self) -> Iterator[None]:
        """For ticks that nothing comes between. One more must follow, which is looked at."""
        self._prepare()
        witness, self._witness, self._is_hurrying = self._witness, cast(Any, _Blind()), True
        try:
            yield
        finally:
            self._witness, self._is_hurrying = witness, False

    def _prepare(self) -> None:
        if not self._is_hurrying:
            super()._prepare()

    def _wants_still(self) -> bool:
        return not self._is_hurrying and super()._wants_still()

    def _spacing(self) -> float:
        return max(_SECONDS_APART, super()._spacing())

"""What can be expected of a stub."""

from typing import Any

from ..comparing import matches
from ..names import require
from ..stubs import Stub
from .base import Expectation, Terms, count, spelled

__tracebackhide__ = True

_LAST_TOLD = 5


class StubExpectation(Expectation):
    """`expect(stub)`."""

    def __init__(self, stub: Stub, terms: Terms) -> None:
        if stub._session is None:
            raise TypeError(f"{stub} is in no graph. Stub first, and then load")
        if stub._idle:
            raise TypeError(f"{stub} only switches it off, so it has no calls")
        super().__init__(stub._session, repr(stub), terms, None)
        self._stub = stub

    def to_have_been_called(self, *, times: int | None = None, **ports: Any) -> None:
        """At least once or so many times, with these values on its ports if any are given."""
        calls = self._stub.calls
        for port in ports:
            require(f"the stubbed node {self._stub._node!r}", "port", port, self._stub._ports)

        def look() -> str | None:
            hits = sum(matches(each.arguments, ports, self._terms.tolerance) for each in calls)
            if hits == times or (times is None and hits):
                return None
            last = "".join(f"\n  {each}" for each in calls[-_LAST_TOLD:])
            return f"that happened {count(hits)}{last}" if calls else "it never was"

        what = f"to have been called{f' with {spelled(ports)}' if ports else ''}"
        if times == 0:
            self._hold_never(f"not {what}", look)
        else:
            self._hold(f"{what} {count(times)}" if times else what, look)

    def not_to_have_been_called(self, **ports: Any) -> None:
        """Never, or never with these values on its ports."""
        self.to_have_been_called(times=0, **ports)

    def to_have_been_cancelled(self) -> None:
        """The action that it stands for was stopped before its end."""
        self._hold("to have been cancelled", lambda: None if self._stub.cancelled else "it wasn't")

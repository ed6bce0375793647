"""How the debugger's commands differ when the world is the host's."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ... import trace
from ...debugging import commands
from ...debugging.debugger import Debugger
from ...debugging.run import Run
from ...errors import WireworkError
from ...node_faults import node_fault
from .timeline import HostedHistory

if TYPE_CHECKING:
    from .session import Session

NO_BRANCHING = (
    "the host program's own state can't be rewound, since its world has no `snapshot` and `restore`"
)


class HostedRun(Run):
    """A breakpoint can also stop what the host asks for between ticks."""

    history: HostedHistory  # pyright: ignore[reportIncompatibleVariableOverride]
    _host: "Session"  # pyright: ignore[reportIncompatibleVariableOverride]
    is_hushed = False  # the tick or deed that is under way goes to its end, with no more stops

    def tick(self, *, is_recorded: bool) -> None:
        """See `Run`."""
        if not is_recorded:
            self._host.before_tick()
        try:
            super().tick(is_recorded=is_recorded)
        finally:
            self.is_hushed = False
        if not is_recorded:
            self._host.after_tick()

    def deed(self, do: Callable[[], Any]) -> Any:
        """Has graphs work for the host, between ticks."""
        self.is_tampered = self._is_abandoning = False
        self._announced.clear()
        stop = self._consider if self.breakpoints or self.seeks_node else None
        try:
            with self.observer.listening(stop):
                return do()
        finally:
            self.is_hushed = False
            self.observer.marks.settle(are_more=True)
            if self.is_tampered:
                self._keep_tampering(is_recorded=False)

    def _go_live(self) -> None:
        self.is_faulted = False
        self.observer.go_live()

    def _consider(self, record: trace.Record) -> None:
        if not self.is_hushed:
            super()._consider(record)


class HostedDebugger(Debugger):
    """Only a world that has `snapshot` and `restore` lets the game go on from its past."""

    _RUN = HostedRun
    _run: HostedRun  # pyright: ignore[reportIncompatibleVariableOverride]
    _host: "Session"  # pyright: ignore[reportIncompatibleVariableOverride]

    def _obey(self, order: commands.Command) -> None:
        session, is_past = self._host, self._host.game.is_past
        match order:
            case commands.Save() | commands.Open():
                raise WireworkError("a trace needs a whole game, and this one is a host program's")
            case commands.Load():
                raise WireworkError("a host program compiles for itself. Send it `edit`")
            case commands.Set() if is_past and session.can_branch and not self._run.stop:
                session.leave_past()
            case commands.Set() | commands.Console() if is_past:
                why = "" if session.can_branch else f": {NO_BRANCHING}"
                refusal = f"the game is in its past{why}. Go to the present first"
                if isinstance(order, commands.Set):
                    raise WireworkError(refusal)
                self._tell("console", more=False, output="", value="", error=refusal)
                return
            case _:
                pass
        try:
            super()._obey(order)
        except Exception as error:
            if not self._run.history.is_astray:
                raise
            (source, node), text = node_fault(error) or (("", ""), str(error))
            where = f"node {node!r} of {source}" if node else "the game"
            problem = f"{where} can't be replayed: {text}"
            self._tell("log", text=f"The past can't be shown, since {problem}.")
            raise WireworkError(problem) from None
        finally:
            if not self._run.stop:
                session.settle()

    def _abandon_for(self, order: commands.Command) -> None:
        """A new tick has moved the host's objects already, so it is finished first."""
        if self._host.game.is_past:
            super()._abandon_for(order)
        self._orders.appendleft(order)
        self._run.is_hushed = self._goes_on = True

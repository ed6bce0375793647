"""One runner under the debugger. While the studio holds the game, the host's loop stands still."""

import atexit
import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...debugging.host import Host
from ...debugging.line import PERIOD, Line
from ...debugging.listening import HOST, Listener
from ...errors import SnapshotError
from ...node_faults import node_fault
from ..game import HostedGame, owner_of
from ..saving import imported_graphs
from .answers import Answers
from .compiling import project_of
from .debugger import NO_BRANCHING, HostedDebugger
from .reloader import Reloader
from .showing import scenery_of
from .timeline import Classes, HostedHistory
from .watched import WatchedGame

if TYPE_CHECKING:
    from ..driver import Driver

_RUN_GRAPHS = frozenset({"add", "remove", "tell", "call"})
_GIVE_NOTHING = frozenset({"remove", "tell"})  # so the host can go on after a node's error


class Session(Host):
    """`run` never returns to the host while the game is in its past."""

    def __init__(
        self,
        driver: "Driver",
        draw: Callable[[], object] | None,
        project: str | PathLike[str] | None,
    ) -> None:
        if not (draw is None or callable(draw)):
            raise TypeError(
                '`debug` takes a function that draws. A folder goes in as project="..."'
            )
        super().__init__(lambda kind, /, **fields: self._listener.tell(kind, **fields))
        self._driver, self._draw, self.game = driver, draw, driver.game
        own = [*self.game.classes.values(), *(graph for graph, _ in driver.followers)]
        own = own or reversed(imported_graphs().values())
        self.root = self.game.folder = project_of(own, project)
        self.is_restoring = False  # the host's world is being set to another tick
        self._shown: int | None = None  # that tick
        self._ticks = self._followers = 0
        self._was_held = self._has_explained = False
        self._error: BaseException | None = None  # of the host's own code, for `run` to raise
        self._scenery = scenery_of(self.game.host, self.say)
        self.can_branch = self._scenery.can_branch
        self._scenery.note(self._scenery.changes(self.game.things.items()))
        self.answers = Answers(self.game, lambda key: driver.directory.paths.get(key))
        self.reloader = Reloader(self, driver.followers)
        self.game.__class__ = WatchedGame
        self._debugger = HostedDebugger(self)
        self._run = self._debugger._run
        self._run.begin(lambda: HostedHistory(self.game, self._scenery, self._things))
        self.history = self._run.history
        self._debugger.release()
        self.game.world._pass_through(self.answers.taped)
        self._listener = Listener(self.root, hosted=True)
        self._line = Line(self._debugger, self._listener, self._take)
        atexit.register(self.close)
        port, token = self._listener.address
        how = "to Game" if self._listener.note else f"by Address, with {HOST}:{port} {token}"
        self.say(f"Watching {self.root}. To debug, open it in the studio: Debug > Attach {how}.")

    # What the driver calls.

    def run(self, ticks: int) -> int:
        """Runs a frame's ticks, unless the studio has other wishes, and says how many ran."""
        debugger, start = self._debugger, self._ticks
        if self._was_held:  # the frame's time is that of the hold
            ticks, self._was_held = min(ticks, 1), False
        self._line.receive(0)
        with self._driver_is(busy=True):
            while True:
                self._serve()
                is_free = debugger.is_playing and not self.game.is_past
                if is_free and self._ticks - start < ticks and not self._error:
                    debugger.advance()
                elif not self.game.is_past and (is_free or self._error or self._ticks > start):
                    break  # after a step too, so that the host has its frame
                elif self._error:
                    self._go_to_present()
                else:
                    ticks = min(ticks, 1)
                    debugger.advance()  # through the recorded future, if it is playing
                    self.settle()
                    self.wait()
        self._line.report_playing()
        self._raise_hosts_error()
        return self._ticks - start

    def do(self, deed: str, args: Sequence[Any]) -> Any:
        """Does and records one of the game's `DEEDS`."""
        game, run = self.game, self._run

        def taped() -> Any:
            method = getattr(game, deed)
            return (
                game._tape.deed(deed, args, {}, lambda: method(*args))
                if game._tape
                else method(*args)
            )

        self.history.before_tick()
        if deed not in _RUN_GRAPHS:
            return taped()
        try:
            return run.deed(taped)
        except Exception as error:
            if deed not in _GIVE_NOTHING or not (self._line.is_attached and node_fault(error)):
                raise
            run.observer.marks.add(self.history.at, "error", self._debugger.fail(error))
            self._mend()
        finally:
            if run.seeks_node and not self._driver.is_advancing:
                run.seeks_node = False
                self._debugger.take({"do": "step", "by": "node"})

    def restored(self) -> None:
        """The host has gone back to a snapshot of its own."""
        self._run.replace(None, "change", "A snapshot was restored")

    def close(self) -> None:
        """Leaves the game running the code that it has."""
        atexit.unregister(self.close)
        self._listener.close()
        self.reloader.compiler.close()
        self.game._tape, self.game.__class__ = None, HostedGame
        self.game.world._pass_through(lambda _, method: method)

    # What the debugger calls.

    def wait(self) -> None:
        """See `Host`. It raises nothing, since a tick may be standing in mid-step."""
        self._was_held = True
        try:
            if self._run.stop and self.game.is_past:
                self._driver.directory.rebind()
            if self._error or not self._keep_window():
                self._debugger.release()
                return
            is_playing = self._debugger.is_playing
            (self._line.report_playing if is_playing else self._line.report_held)()
            self._line.receive(1 / self.game.clock.rate if is_playing else PERIOD)
            self.reloader.poll()
        except BaseException as error:  # noqa: BLE001
            self._error = error
            self._debugger.release()

    def before_tick(self) -> None:
        """Of a new one."""
        self.leave_past()
        with self._driver_is(busy=False):
            self._driver.sweep()
        self.history.before_tick()
        self.history.look()

    def after_tick(self) -> None:
        """Of a new one."""
        self._ticks += 1
        self.answers.forget()
        if self._run.is_faulted:
            self._mend()
        try:
            with self._driver_is(busy=False):
                self._driver.call_back()
        except BaseException as error:  # noqa: BLE001
            self._error, self._run.seeks_node = error, False

    def matrix(self, game: Any) -> None:
        """The host's camera is its own."""

    def report(self, error: BaseException, root: Path, folder: str) -> str:
        """With nobody to mend it, an error reaches the host as it would without the debugger."""
        if not (self._line.is_attached or self.game.is_past):
            raise error
        return super().report(error, root, folder)

    def settle(self) -> None:
        """Makes the host's world and handles agree with where the timeline is now."""
        history = self.history
        if not self.game.is_past:
            return
        if history.is_astray or history.at == history.last:
            self._go_to_present()
        elif self._shown != history.at:
            self._driver.directory.rebind()
            if self._draw:
                self._show()
            elif not self._has_explained:
                self._has_explained = True
                self.tell(
                    "log", text="To see the past in the game's window, use runner.debug(draw)."
                )

    def leave_past(self) -> None:
        """The game is about to change. It goes on from here if it can, or else from its present."""
        if not self.game.is_past:
            return
        reason = NO_BRANCHING
        if self.can_branch:
            try:
                self.game.snapshot()
            except SnapshotError:
                reason = "a node keeps what it has read from one of the host's objects"
            else:
                self._branch()
                return
        self.tell("log", text=f"The game goes on from its present, as {reason}.")
        self._go_to_present()

    def move_onto(self, classes: Classes, *, is_edit: bool) -> None:
        """Hot reload. If it raises, the game has its old graphs."""
        self.leave_past()
        self.history.before_tick()
        self.reloader.refit(classes)
        self.history.builds.append(classes)
        self._driver.directory.rebind()
        if is_edit:
            self._run.replace(None, "edit", "The graphs were edited")
        else:
            self.history.replace()

    def say(self, text: str, *, is_for_studio: bool = True) -> None:
        """Prints, in the host's terminal."""
        print(text, file=sys.stderr)
        if is_for_studio:
            self.tell("log", text=text)

    # The rest.

    def _serve(self) -> None:
        debugger, reloader = self._debugger, self.reloader
        debugger.serve()
        self.settle()
        reloader.poll()
        if reloader.waiting:
            debugger.is_stale = True
            if reloader.take():
                debugger.mended()
        elif self._followers != len(self._driver.followers):
            reloader.tell_followers()
        self._followers = len(self._driver.followers)

    def _take(self, command: dict[str, Any]) -> bool:
        match command:
            case {"do": "edit", "texts": dict(texts)} if _are_texts(texts):
                self.reloader.compiler.use(texts)
                return True
            case {"do": "detach"}:
                self.reloader.compiler.use({})
            case {"do": "attach"} if self.reloader.failure:
                self.tell("loaded", folder="", failure=self.reloader.failure, game_folder="")
            case _:
                pass
        return False

    def _keep_window(self) -> bool:
        """Says whether the hold may go on."""
        # pygame leaves the events in its queue for the host, and needs no help to do that.
        pygame: Any = sys.modules.get("pygame")
        if pygame and pygame.display.get_init() and pygame.event.peek(pygame.QUIT):
            return False
        return self._draw is None or self._draw() is not False

    def _things(self) -> list[tuple[str, Any]]:
        return [
            *((path, thing) for path, thing, _ in self.answers.met.values()),
            *self.game.things.items(),
        ]

    def _show(self) -> None:
        self._shown = self.history.at
        with self._restoring():
            self._scenery.show(self.game.things)

    def _go_to_present(self) -> None:
        if self.history.is_astray or self.history.at < self.history.last:
            self._run.history.timeline.seek(self.history.last)
            self._run.observer.jump_to(self.history.last, is_from_end=False)
        if self._shown is not None:
            with self._restoring():
                self._scenery.put_back()
        self._rejoin()

    def _branch(self) -> None:
        self._show()
        self._run.drop_future()
        self._rejoin()
        if self.game.classes is not (newest := self.history.builds[-1]):
            self.reloader.refit(newest)
            self._driver.directory.rebind()
            self.history.replace()

    def _rejoin(self) -> None:
        """Gives the graphs the host's objects again, which its `restore` may have made anew."""
        game = self.game
        self.history.timeline.drop_future()
        if self.can_branch and self._shown is not None:
            paths = {owner_of(name) for name, each in game.members.items() if each.has_object}
            found = {path: game.host.find(path) for path in paths}
            game.things = {p: game.things.get(p) if t is None else t for p, t in found.items()}
        game.is_past, self._shown = False, None
        for name, graph in game.graphs.items():
            graph.context._agent.object = game.object_of(name, game.members[name])
        game._ghosts.clear()
        self._driver.directory.rebind()

    def _mend(self) -> None:
        """An error may have struck between one state and the next."""
        if any(getattr(graph, "_busy", False) for graph in self.game.graphs.values()):
            with contextlib.suppress(Exception):  # then it says so at its next step
                self.reloader.refit(self.game.classes)
                self._driver.directory.rebind()
        self.history.replace()

    def _raise_hosts_error(self) -> None:
        error, self._error = self._error, None
        if error:
            raise error

    @contextlib.contextmanager
    def _restoring(self) -> Iterator[None]:
        self.is_restoring = True
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self._error = error
        finally:
            self.is_restoring = False

    @contextlib.contextmanager
    def _driver_is(self, *, busy: bool) -> Iterator[None]:
        was, self._driver.is_busy = self._driver.is_busy, busy
        try:
            yield
        finally:
            self._driver.is_busy = was


def _are_texts(texts: Mapping[Any, Any]) -> bool:
    return all(isinstance(each, str) for each in texts.values())

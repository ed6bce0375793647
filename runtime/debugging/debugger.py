"""Obeys the protocol's commands, in the order in which they came."""

import contextlib
import gc
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..assets.drafts import use_drafts
from ..errors import WireworkError
from ..game import Game
from ..replay import Trace, changes_since
from ..replay.timeline import BUDGET
from . import agents, builds, commands, picking
from .asking import why_not
from .console import Console, is_unfinished
from .expressions import ExpressionError, parse
from .history import History
from .host import Host
from .run import Abandoned, Run

MAX_IDLE_TICKS = 600  # that a step by node runs in search of one
MAX_SURVEYED = 3_600  # ticks at the end of an opened trace, which get marks at once


@contextlib.contextmanager
def _no_collection() -> Iterator[None]:
    """A reload makes so many objects that Python would stop again and again to look for cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Debugger:
    """One game, through all its reloads. Use it from the game's own thread.

    Its host gives it commands with `take`, calls `serve` between ticks, calls `advance` in place of
    `Game.step`, and sends `report` whenever it shows the game.
    """

    _RUN = Run

    def __init__(self, host: Host) -> None:
        self._host, self._tell = host, host.tell
        self._run = self._RUN(host, self._hold, self.fail)
        self._console = Console()
        self._orders = deque[commands.Command]()
        self._budget, self._serial, self._held = BUDGET, 0, 0.0
        self._wants_play = self._is_replaying = self._goes_on = False
        self._idle = 0  # ticks since a step by node last found one
        self._build: commands.Load | None = None
        self._game_folder = ""  # of the game's own classes, which outlast an edit of the drawing
        self.watcher = self._run.observer.watcher
        self.is_stale = True  # there is news for a report, besides the ticks of play

    @property
    def game(self) -> Game:
        """The present one. A reload brings another."""
        return self._run.game

    @property
    def folder(self) -> str:
        """That of the last build that it was sent and runs."""
        return self._build.folder if self._build else ""

    @property
    def is_playing(self) -> bool:
        """Whether `advance` would run a tick."""
        return self._wants_play and not (self._run.is_faulted or self._run.stop)

    @property
    def has_orders(self) -> bool:
        """Whether `serve` has anything to do."""
        return bool(self._orders)

    @property
    def has_marker(self) -> bool:
        """Whether an agent is chosen, whose marker is of a tick's end."""
        return self._run.observer.chosen is not None

    def now(self) -> float:
        """A clock for the loop, which stands still while the debugger holds the game up."""
        return time.perf_counter() - self._held

    @contextlib.contextmanager
    def off_the_clock(self) -> Iterator[None]:
        """Has `now` leave out a block."""
        began = self.now()
        try:
            yield
        finally:
            self._held = time.perf_counter() - began

    def begin(self, make: Game | Callable[[], Game], record: Path | None = None) -> None:
        """Takes on a game, paused. With `record`, call `close` to end that trace."""
        self._run.begin(lambda: History(make, self._budget, record=record))

    def close(self) -> None:
        """Lets go of the game."""
        self._run.history.close()

    def begin_with(self, load: dict[str, Any]) -> None:
        """Takes on the game of a first `load`, paused."""
        order = commands.command_of(load)
        assert isinstance(order, commands.Load)
        self._build, self._game_folder = order, order.folder
        use_drafts(order.drafts)
        built = builds.imported(self._host.place_of(order.folder), order)
        if order.trace:
            self._open(order.trace, built, Path(order.root))
        else:
            self.begin(builds.maker_of(built, Path(order.root), None))

    def take(self, command: dict[str, Any]) -> None:
        """Queues a command for `serve`."""
        try:
            self._orders.append(commands.command_of(command))
        except WireworkError as error:
            self._tell("refused", do=str(command.get("do"))[:40], text=str(error))

    def release(self) -> None:
        """Drops what a client has asked for, and lets the game go on from its present."""
        self._orders.clear()
        self._run.observer.marks.retell()
        self._orders += [commands.Breakpoints([]), commands.Watches([]), commands.Plot([])]
        self._orders += [
            commands.Time(False),
            commands.Weigh(),
            commands.Choose(),
            commands.Release(),
        ]

    def serve(self) -> None:
        """Obeys all that it has taken or, in a stopped tick, until one has that go on."""
        while self._orders and not self._goes_on:
            order, self.is_stale = self._orders.popleft(), True
            try:
                self._obey(order)
            except (WireworkError, OSError, ExpressionError) as error:
                self._tell("refused", do=type(order).__name__.lower(), text=str(error))
            except Exception as error:  # noqa: BLE001
                text = self._host.report(error, self.game.folder, self.folder)
                self._tell("refused", do=type(order).__name__.lower(), text=text)

    def advance(self) -> None:
        """Runs a tick, if the game is playing."""
        if self.is_playing:
            self._step(self._is_replaying)
            self.serve()  # the order for which a tick was abandoned

    def fail(self, error: BaseException) -> str:
        """Holds the game for an error, until it is mended or told to go on."""
        text = self._host.report(error, self.game.folder, self.folder)
        self._run.is_faulted, self._run.seeks_node = True, False
        self._tell("state", playing=False, serial=self._serial)
        return text

    def mended(self) -> None:
        """An edit has come in, so a game that an error has held may go on."""
        if self._run.is_faulted:
            self._run.is_faulted = False
            self._tell("state", playing=self._wants_play, serial=self._serial)

    def report(self) -> dict[str, Any]:
        """The fields of a `moment`."""
        run, observer, game = self._run, self._run.observer, self.game
        history, self.is_stale = run.history, False
        debug = {
            "playing": self.is_playing,
            "stop": run.stop or run.late_stop,
            "chosen": observer.chosen,
            "agent": observer.described(game, self._host.matrix),
            "watches": observer.watched(game),
            "breakpoints": run.breakpoints.report(),
            "timeline": history.report(),
            "marks": observer.marks.report(observer.chosen, history.first, history.last),
            "times": observer.times(),
        }
        when = {"tick": game.clock.tick, "seconds": game.clock.tick / game.clock.rate}
        live = {"graphs": observer.graphs(game), "samples": self.watcher.take_samples()}
        return when | live | {"debug": debug}

    def _obey(self, order: commands.Command) -> None:
        run, observer = self._run, self._run.observer
        match order:
            case commands.Play(serial, replay):
                self._serial, self._wants_play, self._is_replaying = serial, True, replay
                self._resume()
            case commands.Pause(serial):
                self._serial, self._wants_play = serial, False
            case commands.Release():
                if not run.stop and run.history.at < run.history.last:
                    run.seek(run.history.last)
                elif run.history.at < run.history.last:
                    self._abandon_for(order)
                self._obey(commands.Play())
            case commands.Step("tick" | "node" as by):
                self._halt()
                run.seeks_node = by == "node"
                self._resume()
            case commands.Step() | commands.Seek() | commands.Load() | commands.Open() if run.stop:
                is_back = isinstance(order, commands.Step)
                self._abandon_for(commands.Seek(run.history.at - 1) if is_back else order)
            case commands.Step():
                self._seek(run.history.at - 1)
            case commands.Seek(tick, hurry):
                if not (self._orders and isinstance(self._orders[0], commands.Seek)):
                    self._seek(tick, hurry=hurry)
            case commands.Load():
                if not any(isinstance(later, commands.Load) for later in self._orders):
                    with _no_collection():
                        self._reload(order)
            case commands.Open(path):
                self._halt()
                self._open(path, builds.built_of(self.game), self.game.folder)
            case commands.Save(path):
                if run.stop:
                    raise WireworkError("a trace can't be saved in mid-tick. Step to its end first")
                run.history.timeline.write(path)
                self._tell("saved", path=path)
            case commands.Budget(size):
                self._budget = size
                run.history.limit(size)
            case commands.Breakpoints(listed):
                run.breakpoints.replace(listed)
            case commands.Watches(listed):
                observer.watch(listed)
            case commands.Plot(numbers):
                self.watcher.plotted = numbers
            case commands.Weigh(source):
                observer.weighed = source
            case commands.Time(on):
                observer.time(on=on)
            case commands.Agents(match):
                self._tell("agents", **agents.listed(self.game, match))
            case commands.Choose():
                run.choose(self._found(order))
            case commands.Why():
                self._tell("why", **why_not(run, order))
            case commands.Set(variable, to, graph):
                if (agent := observer.agent(self.game)) is None:
                    raise WireworkError("choose an agent first")
                source = agent.graphs[graph].SOURCE if graph in agent.graphs else ""
                value = parse(to)(observer.scope(self.game, source))
                with run.changing(f"{variable} = {to}"):
                    agent.assign(variable, value, graph)
            case commands.Console(text):
                self._type(text)
            case commands.Complete(text):
                found = self._console.complete(text, self.game, observer.agent(self.game))
                self._tell("completions", text=text, **found)
            case _:
                raise AssertionError(order)

    # Time.

    def _resume(self) -> None:
        run = self._run
        if run.stop:
            self._goes_on = True
        elif not self._wants_play or run.is_faulted:
            self._step(self._is_replaying or not self._wants_play)

    def _step(self, follows: bool) -> None:
        """One tick, or as many as reach a node. `follows` keeps to a recorded future."""
        run, self._idle = self._run, 0
        if run.stop_at_start():
            self._halt()
            return
        while self._idle < MAX_IDLE_TICKS:
            self._idle += 1
            is_recorded = follows and run.history.at < run.history.last
            if not is_recorded and (self.game.finished or (follows and self._wants_play)):
                self._halt("The game has quit. Stop it, and play again." * self.game.finished)
                break
            run.tick(is_recorded=is_recorded)
            if not run.seeks_node:
                break
            follows = True
        else:
            self._halt(f"No node has run in {MAX_IDLE_TICKS} ticks.")
        run.seeks_node = False

    def _halt(self, why: str = "") -> None:
        if why:
            self._tell("log", text=why)
        if self._wants_play:
            self._tell("state", playing=False, serial=self._serial)
        self._wants_play = self._is_replaying = False
        self.is_stale = True

    def _hold(self) -> None:
        self._halt()
        self._idle = 0
        with self.off_the_clock():
            try:
                self.serve()
                while not self._goes_on:
                    self._host.wait()
                    self.serve()
            finally:
                self._goes_on, self.is_stale = False, True

    def _abandon_for(self, order: commands.Command) -> None:
        self._orders.appendleft(order)
        raise Abandoned

    def _seek(self, tick: int, *, hurry: bool = False) -> None:
        self._halt()
        self._run.seek(tick, hurry=hurry)

    def _open(self, path: str, built: Any, root: Path) -> None:
        trace = Trace(Path(path))
        make = builds.maker_of(built, root, trace.header)
        self._run.begin(lambda: History(make, self._budget, trace))
        self.game.threaded = True
        self._run.survey(MAX_SURVEYED)
        self._tell("opened", path=path, changes=changes_since(trace.header, self.game))

    # Edits.

    def _reload(self, order: commands.Load) -> None:
        """Nothing of the new build is kept until it has drawn a frame."""
        run, old, folder = self._run, self._build, order.folder
        assets = old.assets if old else order.first_assets
        is_alike = bool(old and order.rules and order.rules == old.rules and not run.is_faulted)
        changed = [file for file, now in order.assets.items() if assets.get(file, now) != now]
        use_drafts(order.drafts)
        try:
            if changed:  # an export that is half written is refused before anything is dropped
                from ..assets.loading import require_readable

                require_readable(changed)
                is_alike = False
            place = self._host.place_of(folder)
            if is_alike and not (self.game.settings.levels or builds.is_alone(self.game)):
                game, drawing, notes = self.game, builds.drawing_in(place, order, self.game), []
            else:
                settings = builds.settings_of(builds.imported(place, order), self.game)
                run.mend()
                game, notes = builds.carried(self.game, settings, is_alike=is_alike)
                drawing = settings.pipeline
            self._host.try_out(game, drawing, folder, bool(changed))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001
            failure = self._host.report(error, self.game.folder, folder)
            self._tell("loaded", folder=folder, failure=failure)
            self._tell("log", text="The edit can't run, so the game goes on without it.")
            return
        if game is not self.game:
            self._game_folder, self._is_replaying = folder, False
            run.replace(game, "edit", "The graphs were edited")
        order.assets, self._build = assets | order.assets, order
        self._tell("loaded", folder=folder, failure="", game_folder=self._game_folder)
        for note in notes:
            self._tell("log", text=note)
        self.mended()

    def _type(self, text: str) -> None:
        if is_unfinished(text):
            self._tell("console", more=True, output="", value="", error="")
            return
        with self._run.changing(text), self.game.world._looked_at():
            told = self._console.run(text, self.game, self._run.observer.agent(self.game))
        self._tell("console", more=False, **told)

    def _found(self, order: commands.Choose) -> str | None:
        if order.agent is not None:
            return agents.agent_named(self.game, order.agent)
        if order.at is None:
            return None
        if (matrix := self._host.matrix(self.game)) is None:
            raise WireworkError("the game has no camera to click through")
        return picking.agent_under(self.game, matrix, *order.at)

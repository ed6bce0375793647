"""Takes each build that the compiler makes into the running game, or says why it doesn't."""

import traceback
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ...errors import WireworkError
from ...graph import Graph
from ...node_faults import node_fault
from ..values import inputs_of
from .compiling import Build, Compiler
from .refitting import refit

if TYPE_CHECKING:
    from .session import Session


class Reloader:
    """Each graph runs the last code of its own that was good, whatever is wrong with another."""

    def __init__(self, session: "Session", followers: list[tuple[Any, Callable[..., Any]]]) -> None:
        self._session, self._followers = session, followers
        self.compiler = Compiler(session.root)
        self.waiting: Build | None = None
        self.failure = ""  # why the game runs older code than the files have
        self._good: dict[str, Build] = {}  # the last that had each source
        self._versions: dict[object, str] = {}  # in use, by source or by a follower's place
        self._printed: list[str] = []

    def poll(self) -> None:
        """Sets `waiting`, if there is a new build."""
        try:
            self.waiting = self.compiler.newest() or self.waiting
        except WireworkError as error:
            self._session.say(f"{str(error).capitalize()}.")

    def class_for(self, graph: type[Graph]) -> type[Graph]:
        """The newest one for a class that the host has imported."""
        classes, source = self._session.history.builds[-1], graph.SOURCE
        if source not in classes:
            classes[source] = graph
            if source in self._good:
                try:
                    classes[source] = self._imported(source)
                    self._versions[source] = self._version_of(source)
                except Exception as error:  # noqa: BLE001
                    self._session.say(f"{source} runs as it was compiled: {_worded(error)}")
        return classes[source]

    def still_wanted(self, graph: Any, method: str, inputs: Mapping[str, Any]) -> Mapping[str, Any]:
        """The host's code can't follow an edit that takes an input away, so that one is dropped."""
        was, now = (inputs_of(getattr(each, method))[0] for each in (graph, self.class_for(graph)))
        return {name: value for name, value in inputs.items() if name in now or name not in was}

    def take(self) -> bool:
        """Brings in the build that is waiting. Says whether the game's graphs are new."""
        session, build, self.waiting = self._session, self.waiting, None
        assert build
        self._good |= dict.fromkeys(build.graphs, build)
        classes = session.history.builds[-1]
        used = {"", *classes, *(graph.SOURCE for graph, _ in self._followers)}
        faults = list(dict.fromkeys(f for each in build.faults.values() for f in each))
        lost = [source for source in sorted(used) if self._is_lost(source, build)]
        faults += (f"{source} is gone, so its last code runs on." for source in lost)
        if faults and faults != self._printed:
            session.say("\n".join(faults), is_for_studio=False)  # which has them in its own list
        self._printed = faults
        self.failure = next((each[0] for s, each in build.faults.items() if s in used), "")
        changed = [source for source in classes if self._is_behind(source, source)]
        edited = [source for source in changed if source in self._versions]
        try:
            if changed:
                newer = classes | {source: self._imported(source) for source in changed}
                session.move_onto(newer, is_edit=bool(edited))
        except Exception as error:  # noqa: BLE001
            self._refuse(error)
            changed = edited = []
        self._versions |= {source: self._version_of(source) for source in changed}
        if edited := [*edited, *self.tell_followers()]:
            session.say(f"Reloaded {', '.join(dict.fromkeys(edited))}.", is_for_studio=False)
        session.tell("loaded", folder=build.folder, failure=self.failure, game_folder="")
        return bool(changed)

    def tell_followers(self) -> list[str]:
        """Gives each its graph's class, if that is new. Names the graphs that were edited."""
        edited = []
        for place, (graph, callback) in enumerate(list(self._followers)):
            if self._is_behind(place, source := graph.SOURCE):
                edited += [source] * (place in self._versions)
                self._versions[place] = self._version_of(source)
                try:
                    callback(self._imported(source))
                except Exception as error:  # noqa: BLE001
                    self._refuse(error)
                    edited = [each for each in edited if each != source]
        return edited

    def refit(self, classes: Mapping[str, type[Graph]]) -> None:
        """Moves the game's graphs onto some classes, and says what didn't fit."""
        for note in refit(self._session.game, classes, self._session.answers):
            self._session.say(note)
        self._session.game.classes = classes

    def _is_behind(self, user: object, source: str) -> bool:
        return source in self._good and self._versions.get(user) != self._version_of(source)

    def _is_lost(self, source: str, build: Build) -> bool:
        is_told = source in build.graphs or source in build.faults or "" in build.faults
        return source in self._good and not is_told

    def _version_of(self, source: str) -> str:
        return self._good[source].graphs[source][2]

    def _imported(self, source: str) -> Any:
        return self._good[source].imported(source, self._session.root)

    def _refuse(self, error: Exception) -> None:
        text = _worded(error)
        self.failure = text.splitlines()[-1]
        self._session.say(f"The edit can't run, so the game goes on without it: {text}")


def _worded(error: Exception) -> str:
    if fault := node_fault(error):
        return f"{fault[0]}: {fault[1]}"
    if isinstance(error, WireworkError):
        return str(error)
    return "\n" + "".join(traceback.format_exception(error)).rstrip()

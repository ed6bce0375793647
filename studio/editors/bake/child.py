"""The process that bakes, or that looks at a graph. Any command cancels the job in hand.

Commands, by `do`, each with the unsaved `texts` and a `path`:
    bake    a graph, a folder or a result, and then each of `others`; `force`
    reach   runs the steps up to a `node`, so that its value is cached
    look    saves nothing; `node`, and the `patience` in seconds for steps that aren't cached
    digest  gives a `node`'s value and some `arguments` to a `function`, by module and name
    cancel

Messages, by `is`:
    event    an `Event`, as `event`
    results  `results`: each one's node, path and state; `files`: all that the states depend on
    value    `facts` and `picture`, as in `describing.py`
    sources  `files`: all that a digest's value depends on
    digest   `data`: what the function returned, stored and in base64
    done     a job's last: its `ending` (`whole`, `cancelled` or `failed`), and its `faults`
"""

import base64
import dataclasses
import importlib
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ....compiler.baking.calls import bake, value_in
from ....compiler.baking.events import Event
from ....compiler.baking.planning import Planner
from ....compiler.baking.staleness import stale_among
from ....compiler.baking.storing import stored
from ....compiler.workspace import Workspace
from ....graphs import Diagnostic, GraphError
from ....nodes.baking.steps import steps_in
from ....nodes.baking.work import Cancelled
from ...play.child import connect
from .describing import described

_NATIVE_SECONDS = 7 * 24 * 3600  # a step may be one long native call, which Cancel can still end


class _Job(threading.Thread):
    def __init__(self, order: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__()
        self.cancel = threading.Event()
        self._order, self._tell, self._path = order, tell, Path(order["path"])
        self._texts = {Path(path): text for path, text in order["texts"].items()}
        self._timer: threading.Timer | None = None

    def run(self) -> None:
        ending, faults = "failed", list[Diagnostic]()
        try:
            getattr(self, f"_{self._order['do']}")()
            ending = "whole"
        except Cancelled:
            ending = "cancelled"
        except GraphError as error:
            faults = error.diagnostics
        finally:
            plain = [(str(e.path), e.line, e.message, e.node, e.severity) for e in faults]
            self._tell("done", ending=ending, faults=plain)

    def _watch(self, event: Event) -> None:
        patience = self._order.get("patience")
        if event.what == "started" and patience is not None and self._timer is None:
            if not patience:
                raise Cancelled
            self._timer = threading.Timer(patience, self.cancel.set)
            self._timer.start()
        self._tell("event", event=dataclasses.asdict(event))

    def _bake(self) -> None:
        force = self._order["force"]
        for path in (self._path, *self._order["others"]):
            bake(path, force=force, watch=self._watch, cancel=self.cancel, texts=self._texts)

    def _reach(self) -> None:
        self._value(Planner(Workspace(self._path, texts=self._texts)))

    def _digest(self) -> None:
        planner, order = Planner(Workspace(self._path, texts=self._texts)), self._order
        own = planner.plan_of(self._path).values.get(order["node"].partition(".")[0])
        sources = (each for s in planner.upstream(*steps_in(own)) for each in planner.sources(s))
        self._tell("sources", files=[str(f) for each in sources for f in planner.behind(each)])
        module, name = order["function"]
        function = getattr(importlib.import_module(module), name)
        content = stored(function(self._value(planner), *order["arguments"]))
        self._tell("digest", data=base64.b64encode(content.data).decode())

    def _value(self, planner: Planner) -> Any:
        return value_in(planner, self._path, self._order["node"], self._watch, self.cancel)

    def _look(self) -> None:
        planner = Planner(Workspace(self._path, texts=self._texts))
        plan, saves = planner.plan_of(self._path), planner.saves_of(self._path)
        steps = planner.upstream(*plan.steps)
        files = {
            f for step in steps for each in planner.sources(step) for f in planner.behind(each)
        }
        files.update(each for step in steps for each in planner.results(step))
        rows = [(step.route[0], each) for step in saves for each in planner.results(step)]
        stale = None
        try:
            stale = stale_among(planner, saves)
        finally:  # a source that is at fault must be watched, too
            results = [(node, planner.name_of(e), _state_of(e, stale)) for node, e in rows]
            self._tell("results", results=results, files=sorted(map(str, files)))
        node = self._order["node"]
        if node in plan.values or node in planner.workspace.compile(self._path).constants:
            own = steps_in(plan.values.get(node))
            before = planner.upstream(*(each for step in own for each in planner.needs(step)))
            if not all(each.is_file() for step in before for each in planner.results(step)):
                raise Cancelled  # since its value would save them
            self._tell("value", **described(self._value(planner)))


def _state_of(result: Path, stale: dict[Path, Diagnostic] | None) -> str:
    if not result.is_file():
        return "missing"
    if stale is None or result not in stale:
        return "unknown" if stale is None else "fresh"
    return "stale" if "' is stale." in stale[result].message else "foreign"


def main() -> None:
    """Runs until the studio closes the pipe."""
    tempfile.tempdir = sys.argv[1]
    commands, tell = connect(_NATIVE_SECONDS)
    job = None
    while True:
        order = commands.get()
        if job:
            job.cancel.set()
            job.join()
        if order["do"] != "cancel":
            (job := _Job(order, tell)).start()


if __name__ == "__main__":
    main()

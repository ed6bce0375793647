"""Runs the steps that a bake must, and no others.

A step's *recipe* stands for its node, its literals, the content of its sources and the recipes of
its inputs. It is the same in every clone, and a result is fresh while its record has that recipe.
Values are cached under their recipe and this Wirework's own code, and are loaded only on demand.
Results, and the inputs of one step, are made side by side.
"""

import contextlib
import dataclasses
import functools
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from ...graphs import GraphError
from ...nodes.baking import BakeError, Work
from ...nodes.baking.steps import Later, Step, filled, steps_in
from ...nodes.baking.work import cores
from ...runtime.assets.cache import remembered
from ...runtime.errors import WireworkError
from ..places import WIREWORK
from . import records
from .crew import Crew
from .events import Event, What
from .keys import asset_key, code_key, file_digest, key_of
from .planning import Planner
from .storing import Unstorable, content_key, restored, stored

Redo = Literal["missing", "stale", "all"]  # which results are baked
_EVERY = 0.05  # seconds between reports of progress


class Engine:
    """One bake. Its methods raise `GraphError` and `Cancelled`."""

    def __init__(
        self,
        planner: Planner,
        redo: Redo = "stale",
        watch: Callable[[Event], None] | None = None,
        cancel: threading.Event | None = None,
        threads: int | None = None,
    ) -> None:
        self.planner, self.saved = planner, list[Path]()
        self._redo, self._watch, self._threads = redo, watch, threads or cores()
        self._cancel = cancel or threading.Event()
        self._crew = Crew(self._threads, self._cancel)
        self._cores = threading.Semaphore(self._threads)
        self._asset_key, self._code_key = functools.cache(asset_key), functools.cache(code_key)
        self._recipes: dict[tuple[Step, frozenset[str]], str] = {}
        self._values: dict[Step, Any] = {}
        self._faults: dict[Step, GraphError] = {}
        self._ran: set[Step] = set()
        self._ahead: set[Step] = set()
        self._shares: dict[Step, float] = {}
        self._count = 1

    def save(self, *steps: Step) -> None:
        """Brings some results up to date, after their sources. One fault doesn't stop the rest."""
        order = self.planner.upstream(*steps)
        self._ahead, self._count = set(order), len(order) or 1
        pending = [step for step in order if self.planner.results(step)]
        behind = {step: set(self.planner.upstream(step, across_files=False)) for step in pending}

        def make(step: Step) -> None:
            before = set(self.planner.upstream(step)) - {step}
            self._crew.wait(lambda: behind.keys().isdisjoint(before))
            try:
                Work(self.planner.root, cancel=self._cancel).check()
                with contextlib.suppress(GraphError), self._blaming(step):
                    self._save(step)
            finally:
                done = behind.pop(step).difference(*behind.values())
            self._ahead -= done
            self._values = {each: v for each, v in self._values.items() if each not in done}

        with self._crew.turn():
            self._crew.each(make, pending)
        paths = [path for step in pending for path in self.planner.results(step)]
        self.saved.sort(key={path: number for number, path in enumerate(paths)}.__getitem__)
        failed = (self._faults[step] for step in pending if step in self._faults)
        if faults := dict.fromkeys(each for error in failed for each in error.diagnostics):
            raise GraphError(list(faults))

    def recipe(self, step: Step, ignored: frozenset[str] = frozenset()) -> str:
        """Of a step's value, less some fields of a scene's stage that its user doesn't read.

        It runs nothing but a step that reads a scene, and that only once the scene changes.
        """
        if (step, ignored) not in self._recipes:
            with self._crew.turn(), self._blaming(step):
                recipe = self._given(step, ignored)
                if self.planner.reads_scene(step):
                    key = "key", recipe, sorted(ignored)
                    recipe = self._cached(step, key, lambda: self._key_of_value(step, ignored))
                self._recipes[step, ignored] = recipe
        return self._recipes[step, ignored]

    def value(self, step: Step) -> Any:
        """From memory, or from the cache, or else by running it."""
        with self._crew.turn(), self._crew.claim(step), self._blaming(step):
            if step not in self._values:
                value, warnings = self._cached(step, self._given(step), lambda: self._run(step))
                self._values[step] = value
                if step not in self._ran:
                    self._ahead.discard(step)
                    self._tell("cached", step, share=1.0)
                    for each in warnings:
                        self._tell("warning", step, text=each)
            return self._values[step]

    def _save(self, step: Step) -> None:
        results = self.planner.results(step)
        if self._redo == "missing" and all(each.is_file() for each in results):
            return
        for each in self.planner.upstream(step):
            if each in self._faults:
                raise self._faults[each]
        for each in results:
            records.require_own(each)
        recipe = self.recipe(step)
        states = {records.state_of(each, recipe) for each in results}
        is_fresh = self._redo != "all" and states == {"fresh"}
        if not is_fresh:
            with tempfile.TemporaryDirectory(prefix="wirework-bake-") as folder:
                drafts = {each: Path(folder, str(n), each.name) for n, each in enumerate(results)}
                for draft in drafts.values():
                    draft.parent.mkdir()
                self._run(step, drafts)
                with self._crew.aside():
                    for result, draft in drafts.items():
                        records.commit(draft, result, recipe)
            self.saved += results
            self._asset_key.cache_clear()
        for each in results:
            path = self.planner.name_of(each)
            self._tell("fresh" if is_fresh else "saved", step, share=1.0, path=path)

    def _given(self, step: Step, ignored: frozenset[str] = frozenset()) -> str:
        """Stands for a step's code, and for all that it is given."""
        planner, node_type = self.planner, self.planner.type_of(step.function)
        ignored = planner.ignored_by(step, ignored)
        ports = {name: self._spelled(value, ignored) for name, value in step.ports.items()}
        for name, port in node_type.inputs.items() if node_type else ():
            with contextlib.suppress(Unstorable):
                if not port.required and ports.get(name) == self._spelled(port.default):
                    del ports[name]
        for port in planner.file_ports(step):
            keyed = self._source_key if port.result is None else lambda path: path.suffix.lower()
            ports.pop(port.name, None)
            if files := planner.files(step, port):
                ports[port.name] = [keyed(each) for each in files]
        return key_of(self._code_key(step.function), sorted(ports.items()))

    def _source_key(self, source: Path) -> str:
        assets = self.planner.behind(source)
        return key_of(self.planner.codes(source), [self._asset_key(each) for each in assets])

    def _spelled(self, value: Any, ignored: frozenset[str] = frozenset()) -> Any:
        if isinstance(value, Later):
            return self.recipe(value._step, ignored), value._picks
        if any(steps_in(value)):
            return [self._spelled(each, ignored) for each in value]
        return content_key(value)

    def _key_of_value(self, step: Step, ignored: frozenset[str]) -> str:
        value = self.value(step)
        own = getattr(value, "key", None)
        if dataclasses.is_dataclass(value):
            names = (each.name for each in dataclasses.fields(value))
            value = {name: getattr(value, name) for name in names if name not in ignored}
        return key_of(self._code_key(step.function), own() if own else content_key(value))

    def _cached(self, step: Step, key: object, make: Callable[[], Any]) -> Any:
        made = []

        def content() -> Any:
            with self._crew.turn():
                made.append(make())
            return stored(made[0])

        digest = key_of("bake", self.planner.workspace.surroundings[0], _runtime_digest(), key)
        afresh = self._redo == "all" and step not in self._ran
        try:
            with self._crew.aside():
                found = remembered(digest, content, afresh)
            return made[0] if made else restored(found)
        except Unstorable as error:
            if not made:
                return make()
            self._tell("warning", step, text=f"its value can't be cached: {error}")
            return made[0]

    def _run(self, step: Step, drafts: dict[Path, Path] | None = None) -> tuple[Any, list[str]]:
        wanted = (each for each in steps_in(step.ports) if each not in self._values)
        self._crew.each(self.value, list(dict.fromkeys(wanted)))
        ports = {name: filled(value, self.value) for name, value in step.ports.items()}
        for port in self.planner.file_ports(step):
            paths = [str((drafts or {}).get(each, each)) for each in self.planner.files(step, port)]
            is_list = isinstance(step.ports.get(port.name, port.default), list | tuple)
            ports[port.name] = paths if is_list else "".join(paths)
        work, warnings = self._work_for(step)
        if node_type := self.planner.type_of(step.function):
            ports |= dict.fromkeys(node_type.methods["__call__"].supplied, work)
        # The game's own code and OpenGL, which build scenes and materials, are for one thread.
        with self._crew.claim("a graph" if self.planner.reads_graph(step) else object()):
            work.check()
            self._tell("started", step)
            start = time.perf_counter()
            with self._crew.aside():
                value = step.function(**ports)
        work.check()  # it may have left off early
        self._ran.add(step)
        self._ahead.discard(step)
        self._tell("finished", step, share=1.0, seconds=time.perf_counter() - start)
        return value, warnings

    def _work_for(self, step: Step) -> tuple[Work, list[str]]:
        warnings, last = list[str](), 0.0

        def progress(share: float, note: str) -> None:
            nonlocal last
            if (now := time.monotonic()) > last + _EVERY:
                last = now
                self._tell("progress", step, share=share, text=note)

        def warn(message: str) -> None:
            warnings.append(message)
            self._tell("warning", step, text=message)

        def load(path: Path) -> Any:
            with self._crew.turn():
                return self.planner.load(path)

        work = Work(
            self.planner.root,
            threads=self._threads,
            load=load,
            on_progress=progress,
            on_warning=warn,
            on_report=lambda message: self._tell("report", step, text=message),
            cancel=self._cancel,
        )
        work._cores, work.later = self._cores, self.planner.later(step)
        return work, warnings

    def _tell(self, what: What, step: Step, share: float = 0.0, **more: Any) -> None:
        if not self._watch:
            return
        with self._crew.turn():
            self._shares = {each: s for each, s in self._shares.items() if each in self._ahead}
            if step in self._ahead:
                self._shares[step] = max(share, self._shares.get(step, 0.0))
            done = self._count - len(self._ahead) + sum(self._shares.values())
            self._watch(
                Event(what, step.graph, step.name, share, min(done / self._count, 1), **more)
            )

    @contextlib.contextmanager
    def _blaming(self, step: Step) -> Iterator[None]:
        """Makes any error a diagnostic at the step's node, which is then not run again."""
        if step in self._faults:
            raise self._faults[step]
        try:
            yield
        except BrokenPipeError:
            raise
        except GraphError as error:
            self._faults[step] = error
            raise
        except Exception as error:
            self._tell("failed", step, text=(cause := _cause_of(error)))
            self._faults[step] = GraphError([self.planner.diagnostic(step, cause)])
            raise self._faults[step] from error


def _cause_of(error: Exception) -> str:
    if isinstance(error, BakeError | WireworkError):
        return str(error)
    if isinstance(error, MemoryError):
        return "it ran out of memory. Lower its resolution"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [each for each in frames if "nodes" in Path(each.filename).parts]
    place = "".join(f" ({Path(each.filename).name}:{each.lineno})" for each in lines[-1:])
    return f"{type(error).__name__}: {error}{place}"


@functools.cache
def _runtime_digest() -> str:
    """A workspace's own digest has the nodes' code, and the cache's has the asset readers'."""
    return key_of([file_digest(each) for each in sorted(WIREWORK.glob("runtime/baked/**/*.py"))])

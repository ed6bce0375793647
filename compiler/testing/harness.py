"""What the `wirework` fixture is: it loads graphs and games for one test."""

import contextlib
import dataclasses
import logging
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from unittest import mock

from ...graphs import GraphError
from ...graphs.diagnostics import suggestion
from ...runtime import Actor, Context, Vec3, trace
from ...runtime.solo import NAME, solo_game
from ...runtime.testing import stand_ins
from ...runtime.testing.errors import ErrorLog
from ...runtime.testing.games import GameUnderTest, SoloUnderTest
from ...runtime.testing.graphs import GraphUnderTest
from ...runtime.testing.history import KINDS
from ...runtime.testing.pictures import Album
from ...runtime.testing.recording import TestRecording
from ...runtime.testing.session import Session, unmet
from ...runtime.testing.stubs import Stub
from ...runtime.testing.values import typed_inputs
from ..loading import build_folder
from ..places import PROJECT_FILE, is_shared, path_of, root_of, source_name
from .builds import EXTRA, FAILURE, Build, Failure, Recipe, build
from .resuming import resume_elsewhere
from .stubbing import Place, by_graph, places_of

if TYPE_CHECKING:
    from ...runtime.render import Quality, Size
    from ..plans import Plan

__tracebackhide__ = True
_MAX_FAILURE = 4_000  # characters of its message, in a trace

File = str | PathLike[str]


class Harness:
    """Loads graphs and games for one test. Outside pytest: `with Harness(__file__) as wirework`.

    Paths are from the project that the test file is in, or from that file if it is in none.

    Attributes:
        folder: What paths are relative to.
    """

    def __init__(
        self, test_file: File, *, _name: str = "test", _updates_pictures: bool = False
    ) -> None:
        test_file = Path(test_file).resolve()
        self.folder = root_of(test_file)
        self._output = build_folder(self.folder) / "tests" / "failed" / _name
        self._album = Album(test_file.parent / "pictures", self._output, _updates_pictures)
        self._errors = ErrorLog()
        self._stubs: list[Stub] = []
        self._sessions: list[Session] = []
        self._builds: list[Build] = []  # every one that was run
        self._exits = contextlib.ExitStack()

    def __repr__(self) -> str:
        return f"<Harness of {self.folder}>"

    def __enter__(self) -> Self:
        enter, logger = self._exits.enter_context, logging.getLogger("wirework")
        settings = enter(tempfile.TemporaryDirectory(prefix="wirework-"))
        enter(mock.patch.dict(os.environ, WIREWORK_SETTINGS=settings, WIREWORK_SAVES=settings))
        enter(mock.patch.dict(stand_ins.in_force))
        enter(trace.listen(Session.take, KINDS))
        logger.addHandler(self._errors)
        self._exits.callback(logger.removeHandler, self._errors)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._exits:
            if failure is None:
                self._finish()

    def game(
        self, scene: File | None = None, *, pipeline: File | None = None, seed: int = 0
    ) -> GameUnderTest:
        """The project's game, ready for its first tick, or that of another scene or pipeline.

        In place of a scene, give the folder of another project.
        """
        if scene is not None and (self.folder / scene / PROJECT_FILE).is_file():
            root, scene = (self.folder / scene).resolve(), None
        else:
            root = self.folder if scene is None else self._root_of(self._file(scene))
        if scene is None and not (root / PROJECT_FILE).is_file():
            raise GraphError.at(root, f"there is no {PROJECT_FILE} here or above. Name a scene.")
        shown, drawn = (None if e is None else self._source(e, root) for e in (scene, pipeline))
        made, recipe, session = self._load(root, Recipe(PROJECT_FILE, shown, drawn))
        return self._start(recipe, lambda: GameUnderTest(session, made.loaded, root, seed))

    def graph(
        self,
        path: File,
        *,
        seed: int = 0,
        inputs: Mapping[str, Any] | None = None,
        objects: Mapping[str, Vec3 | Sequence[float]] | None = None,
    ) -> GraphUnderTest:
        """One graph by itself. If it runs in time, it is on the object `self` of a tiny world.

        Args:
            path: A graph of any kind but `scene`, `render` and `material`, which `game` takes.
            seed: Decides the random numbers.
            inputs: Those of a graph that runs in time. Other graphs get theirs at each call.
            objects: The positions of `self` or of more objects, each tagged with its name.
        """
        root = self._root_of(self._file(path))
        made, recipe, session = self._load(root, Recipe(source := self._source(path, root)))
        if (kind := made.names.graphs[source].kind) in ("scene", "render"):
            calls = "game(…)" if kind == "scene" else "plan(…)` or `game(pipeline=…)"
            raise TypeError(f"{source} is a {kind} graph. Load it with `wirework.{calls}`")
        if kind == "material":
            raise TypeError(f"{source} is a material. Put it on an object, in a `wirework.game(…)`")
        if not issubclass(made.loaded, Actor):
            if inputs or objects:
                raise TypeError(f"{source} is a {kind} graph. Give the inputs to each call")
            return GraphUnderTest(session, "", made.loaded(Context(seed=seed)))
        given = typed_inputs(made.loaded, inputs or {}, source)
        self._start(
            recipe,
            lambda: solo_game(
                made.loaded,
                root,
                seed=seed,
                inputs=given,
                objects=objects,
                tick_rate=made.names.tick_rate,
                _make=lambda *arguments: SoloUnderTest(session, *arguments),
            ),
        )
        return GraphUnderTest(session, NAME)

    def plan(
        self,
        pipeline: File | None = None,
        *,
        scene: File | None = None,
        size: "Size" = (1280, 720),
        quality: "Quality" = "high",
    ) -> "Plan":
        """The plan of a frame, with no GPU: by default, of the project's pipeline and scene."""
        from ..plans import plan
        from ..projects import DEFAULT_PIPELINE, Project

        if pipeline is None:
            project = Project.find(self.folder)
            pipeline = project.pipeline if project else DEFAULT_PIPELINE
            scene = scene or (project and project.scene)
        source, objects = self._file(pipeline), None if scene is None else self._file(scene)
        root, stubs = self._root_of(objects or source), {}
        if self._stubs:
            drawn, shown = self._source(source, root), objects and self._source(objects, root)
            recipe = Recipe(PROJECT_FILE, shown, drawn) if shown else Recipe(drawn)
            stubs = self._load(root, recipe)[1].stubs
        return plan(source, scene=objects, size=size, quality=quality, _stubs=stubs)

    def stub(
        self,
        node: str,
        answer: Any = None,
        *,
        graph: File | None = None,
        after: float = 0.0,
        outputs: Mapping[str, Any] | None = None,
    ) -> Stub:
        """Replaces a node in all that is loaded from now on. A render pass or a field is left out.

        Args:
            node: Its name, or a type such as `move.to` or a subgraph's path, for all of those.
            answer: A data node's value, a dict of several, or an action's exit. Or a function that
                gives that, from whichever of the node's ports it names. By default values are
                zero, and an action takes its first exit that is no failure.
            graph: Looks only in this graph.
            after: The seconds that an action takes, if it takes time. `math.inf` is for ever.
            outputs: What wires read from an action.
        """
        within = None if graph is None else self._source(graph, self._root_of(self._file(graph)))
        self._stubs.append(stub := Stub(node, answer, after, outputs or {}, within))
        return stub

    def allow_error(self, pattern: str) -> None:
        """Lets the game live with a failed job, level or shader whose message has this pattern.

        The test then fails if no such error comes.
        """
        self._errors.allowed.setdefault(pattern, 0)

    def _file(self, written: File) -> Path:
        if (path := path_of(os.fspath(written), self.folder)).is_file():
            return path.resolve()
        from ..finding import candidates
        from ..projects import graph_files
        from ..report import Problem

        try:
            places = candidates(os.fspath(written), self.folder / PROJECT_FILE, self.folder)
        except Problem as problem:
            raise GraphError.at(path, str(problem)) from None
        if places[0].is_file():
            return places[0]
        known = (each.relative_to(self.folder).as_posix() for each in graph_files(self.folder))
        advice = suggestion(os.fspath(written), known, f"Paths are from {self.folder}.")
        raise GraphError.at(path, f"there is no such graph file.{advice}")

    def _root_of(self, file: Path) -> Path:
        return self.folder if is_shared(file) else root_of(file)

    def _source(self, written: File, root: Path) -> str:
        return source_name(self._file(written), root)

    def _load(self, root: Path, recipe: Recipe) -> tuple[Build, Recipe, Session]:
        made = build(root, recipe)
        places: dict[Place, Stub] = places_of(self._stubs, made.names)
        if places:
            made = build(root, recipe := dataclasses.replace(recipe, stubs=by_graph(places)))
        session = Session(made.names, self._errors, self._album, resume_elsewhere)
        self._exits.callback(session.close)
        self._sessions.append(session)
        self._builds.append(made)
        stand_ins.in_force.update(places)
        session.stubs += places.values()
        for (source, node), stub in places.items():
            stub._session = session
            stub._ports.update(made.names.graphs[source].ports[node])
        return made, recipe, session

    def _start(self, recipe: Recipe, make: Callable[[], Any]) -> GameUnderTest:
        extras = {EXTRA: dataclasses.asdict(recipe)} if recipe.is_variant else {}
        recording = TestRecording(make, extras=extras, watch=True)
        game = recording.game
        assert isinstance(game, GameUnderTest)
        game._recording = recording
        self._errors.raise_any()
        return game

    def _finish(self) -> None:
        """Raises what only the end of a test can show."""
        self._errors.raise_any()
        stubs, self._stubs = self._stubs, []
        allowed, self._errors.allowed = self._errors.allowed, {}
        for stub in (each for each in stubs if each._session is None):
            raise unmet(f"{stub} replaced nothing. Stub first, and then load")
        for pattern in (each for each, times in allowed.items() if not times):
            raise unmet(f"the allowed error {pattern!r} never came")

    def _write_traces(self, test: str = "", message: str = "") -> list[Path]:
        """One for each game that has started, maybe with the test's failure."""
        games = [each.game for each in self._sessions if hasattr(each.game, "_recording")]
        paths = [self._output / f"run{f'-{n + 1}' * bool(n)}.trace" for n in range(len(games))]
        for game, path in zip(games, paths, strict=True):
            assert game
            recording: Any = game._recording
            if test:
                failure = Failure(test, message[:_MAX_FAILURE], recording.last)
                recording.extras[FAILURE] = dataclasses.asdict(failure)
            recording.write(path)
        return paths

"""`wirework test`: pytest, set up for a project."""

import contextlib
import io
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

from ..runtime.errors import WireworkError

_SECONDS_A_WORKER = 4.0  # of tests. Starting one, and importing into it, takes about half of that
_GUESSED_SECONDS = 0.25  # for a test that has never been timed


def test(
    project: Path,
    /,
    *arguments: Annotated[str, Parameter(allow_leading_hyphen=True)],
    update_pictures: Annotated[bool, Parameter(negative="")] = False,
    coverage: bool = True,
    min_coverage: Annotated[
        float | None, Parameter(validator=validators.Number(gte=0, lte=100))
    ] = None,
) -> int:
    """Runs a project's tests, and writes junit.xml and coverage.json in build/tests.

    Args:
        project: Its folder.
        arguments: Anything that pytest takes, such as `-k guard`, `-x` or `-n 4`.
        update_pictures: Store each frame that has no picture, or no longer matches its own.
        coverage: List the states, transitions, rules and branches that no test reached.
        min_coverage: Fail if less than this percentage was reached.
    """
    import pytest

    from ..compiler.loading import build_folder
    from ..compiler.projects import require_project

    root = require_project(project)
    output = build_folder(root) / "tests"
    (junit := output / "junit.xml").unlink(missing_ok=True)
    call = [f"--rootdir={root}", f"--junitxml={junit}", "-o", f"cache_dir={output / 'cache'}"]
    call += ["-W", "ignore::pytest.PytestAssertRewriteWarning"]  # of us, who are imported already
    call += [*(_from(root, each) for each in arguments)]
    call += ["--wirework-update-pictures"] * update_pictures
    call += ["--wirework-coverage"] * coverage
    call += [f"--wirework-min-coverage={min_coverage}"] * (min_coverage is not None)
    if not (asked := _parsed(call)).file_or_dir:
        if not (root / "tests").is_dir():
            raise _no_tests(root)
        call.append(str(root / "tests"))
    _compile(root)
    times = _Times(output / "seconds.json")
    with tempfile.TemporaryDirectory(prefix="wirework-") as settings:
        os.environ.update(WIREWORK_SETTINGS=settings, WIREWORK_SAVES=settings)
        is_free = getattr(asked, "numprocesses", 0) is None and not asked.usepdb
        if is_free and asked.capture != "no" and (workers := _workers(call, times)) > 1:
            call += ["-n", str(workers), "--dist", "worksteal"]
        status = pytest.main(call, [times])
    times.save()
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        raise WireworkError("no test matches those arguments") if arguments else _no_tests(root)
    if times.was_interrupted:
        raise KeyboardInterrupt
    return 2 if status == pytest.ExitCode.USAGE_ERROR else int(status != pytest.ExitCode.OK)


def _no_tests(root: Path) -> WireworkError:
    return WireworkError(
        f"{root} has no tests. Put functions named test_… in files such as tests/test_guard.py"
    )


def _from(root: Path, argument: str) -> str:
    """A test file may be named from the project, wherever the command is run."""
    file = argument.partition("::")[0]
    is_theirs = file.startswith(("tests/", "tests\\")) and not os.path.exists(file)
    return f"{root}{os.sep}{argument}" if is_theirs else argument


def _compile(root: Path) -> None:
    """Once, so that a fault is told once, and workers find the build ready."""
    from ..compiler.projects import Project
    from ..compiler.testing.builds import Recipe, build
    from ..graphs import GraphError

    try:
        if (project := Project.find(root)) and project.scene:
            build(root, Recipe())
    except GraphError as error:
        raise WireworkError(f"{error}\nNothing was tested, as the game doesn't compile.") from None


class _Parsed(Exception):
    """Ends a run of pytest once it has read its arguments."""


def _parsed(call: list[str]) -> Any:
    import pytest

    from .faults import WrongCall

    class Stopper:
        @pytest.hookimpl(tryfirst=True, wrapper=True)
        def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Any:
            raise _Parsed(early_config.known_args_namespace)
            yield

    try:
        pytest.main(call, [Stopper()])
    except _Parsed as stopped:
        return stopped.args[0]
    raise WrongCall("pytest doesn't take those arguments")


def _workers(call: list[str], times: "_Times") -> int:
    """As many as the chosen tests can repay, by their times in the last run."""
    import pytest

    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if cores < 2:
        return 1
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        status = pytest.main([*call, "--collect-only", "--junitxml="], [times])
    seconds = [times.seconds.get(each, _GUESSED_SECONDS) for each in times.chosen]
    return _repaid(seconds, cores) if status == pytest.ExitCode.OK else 1


def _repaid(seconds: list[float], cores: int) -> int:
    """No run is shorter than its longest test, so a share is at least that."""
    share = max([_SECONDS_A_WORKER, *seconds])
    return max(1, min(cores, int(sum(seconds) / share + 0.4)))


class _Times:
    """A plugin that notes which tests are chosen, and how long each takes."""

    def __init__(self, path: Path) -> None:
        self.chosen: list[str] = []
        self.was_interrupted = False
        self._path = path
        try:
            saved = json.loads(path.read_bytes())
            self.seconds = {str(test): float(each) for test, each in saved.items()}
        except (OSError, ValueError, TypeError, AttributeError):  # it is only a cache
            self.seconds = {}

    def pytest_collection_finish(self, session: Any) -> None:
        self.chosen = [each.nodeid for each in session.items]

    def pytest_runtest_logreport(self, report: Any) -> None:
        before = 0.0 if report.when == "setup" else self.seconds.get(report.nodeid, 0.0)
        self.seconds[report.nodeid] = before + report.duration

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self.was_interrupted = (
            excinfo.type is KeyboardInterrupt
        )  # pytest's own stops derive from it

    def save(self) -> None:
        with contextlib.suppress(OSError):
            self._path.write_text(json.dumps(self.seconds), "utf-8")

"""The `wirework` fixture. It also lets a project's tests import its Python, as `game.nodes.spin`.

pytest loads this for every run where Wirework is installed, so it imports nothing more until a test
file turns out to be in a project, or a test asks for the fixture.
"""

from collections.abc import Generator, Iterator
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ..compiler.testing import Harness

_HARNESS: "pytest.StashKey[Harness]" = pytest.StashKey()
_STORED = "wirework_stored_picture"  # a property of a report, which comes back from a worker


def pytest_addoption(parser: pytest.Parser) -> None:
    """Each option has our name in it, so as to clash with no other plugin's."""
    group = parser.getgroup("wirework")
    group.addoption(
        "--wirework-coverage",
        action="store_true",
        help="list the states, transitions, rules and branches that no test reached",
    )
    group.addoption(
        "--wirework-min-coverage",
        type=percentage,
        metavar="PERCENT",
        help="the same, and fail if less than this was reached",
    )
    group.addoption(
        "--wirework-update-pictures",
        action="store_true",
        help="store each frame that has no picture, or no longer matches its own",
    )


def percentage(text: str) -> float:
    """Its name is in the message for a wrong one."""
    if not 0 <= (number := float(text.removesuffix("%"))) <= 100:
        raise ValueError(text)
    return number


@pytest.fixture
def wirework(request: pytest.FixtureRequest) -> "Iterator[Harness]":
    """Loads graphs and games, and stubs their nodes: `wirework.graph(…)`, `wirework.game()`."""
    from ..compiler.testing.reporting import harness_for

    harness = harness_for(request.node, request.config.option.wirework_update_pictures)
    request.node.stash[_HARNESS] = harness.__enter__()
    try:
        yield harness
    finally:
        del request.node.stash[_HARNESS]  # or pytest would keep every test's game
        harness._exits.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """What only a test's end can show is a failure of the test, and not of its teardown."""
    __tracebackhide__ = True
    harness = item.stash.get(_HARNESS, None)
    try:
        yield
    finally:
        stored = harness._album.updated if harness else []
        item.user_properties += [(_STORED, str(path)) for path in stored]
    if harness:
        harness._finish()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Tells what happened in a failed test's games, and saves their traces."""
    if not (call.excinfo and (harness := item.stash.get(_HARNESS, None))):
        return (yield)
    from ..compiler.testing import reporting

    if not item.config.option.fulltrace:
        reporting.hide_our_frames(harness, call.excinfo)
    if (report := (yield)).failed:
        reporting.add_evidence(harness, call.excinfo.value, report)
    return report


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    """Names the pictures that have changed, to be looked at before they are committed."""
    if terminalreporter.config.option.wirework_update_pictures:
        reports = (*terminalreporter.getreports("passed"), *terminalreporter.getreports("failed"))
        stored = {path for each in reports for key, path in each.user_properties if key == _STORED}
        for line in [f"Stored {path}" for path in sorted(stored)] or ["No picture has changed."]:
            terminalreporter.line(line)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A `conftest.py` is imported before anything is collected."""
    here, asked = early_config.invocation_params.dir, early_config.known_args_namespace
    if asked.wirework_coverage or asked.wirework_min_coverage is not None:
        from .pytest_coverage import Collector

        early_config.pluginmanager.register(Collector(early_config), "wirework-coverage")
    for argument in asked.file_or_dir or ["."]:
        _mount(here / argument.partition("::")[0])


def pytest_collect_directory(path: Path) -> None:
    """For the `conftest.py` of a project that is further down."""
    _mount(path)


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Just before a test file is imported, since two projects may have one name."""
    _mount(collector.path)


def pytest_runtest_setup(item: pytest.Item) -> None:
    """For an import inside a test."""
    _mount(item.path)


def _mount(path: Path) -> None:
    root = next((up for up in (path, *path.parents) if isfile(up / "wirework.toml")), None)
    if root is None:
        return
    from ..compiler.node_sources import is_taken
    from ..compiler.projects import Project
    from ..graphs import GraphError
    from ..runtime import packages

    root = root.resolve()
    try:
        project = Project.find(root)
    except GraphError:  # whichever test loads the project will say so
        return
    if project and not is_taken(project.package, root):
        packages.mount(project.package, root)

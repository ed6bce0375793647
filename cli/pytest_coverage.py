"""The part of the pytest plugin that collects graph coverage. It is loaded only on request."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ..compiler.coverage import results, wording
from ..compiler.coverage.collecting import Hit, digests_in, hits_in
from ..compiler.places import PROJECT_FILE, root_of
from ..graphs import GraphError
from ..runtime import trace

_OUTPUT = "wirework_coverage"  # among what a worker hands back


class Collector:
    """One in each process. The controller's unites those of the workers, and reports."""

    def __init__(self, config: pytest.Config) -> None:
        self._config, exits = config, contextlib.ExitStack()
        self._tally = exits.enter_context(trace.tallying())
        config.add_cleanup(exits.close)
        self._digests: dict[Path, dict[str, str]] = {}  # by project, before the first test
        self._hits: defaultdict[Path, set[Hit]] = defaultdict(set)
        self._partial: set[str] = set()
        self._lines: list[str] = []
        self._faults: list[str] = []

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        """By `-k`, `-m`, `--deselect` or another plugin."""
        if items:
            self._partial.add("some tests were deselected")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """What importing a test file reaches is no test's doing."""
        self._tally.clear()
        roots = {root_of(folder) for folder in {each.path.parent for each in session.items}}
        self._digests = {
            root: digests_in(root) for root in roots if (root / PROJECT_FILE).is_file()
        }

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self) -> Generator[None, None, None]:
        """The tally holds classes, which would otherwise outlive their builds."""
        try:
            return (yield)
        finally:
            self._take_tally()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """A worker has ended."""
        if (output := getattr(node, "workeroutput", {}).get(_OUTPUT)) is None:
            self._partial.add("a worker crashed")
            return
        projects, partial = output
        self._partial.update(partial)
        for root, digests, hits in projects:
            self._digests.setdefault(Path(root), digests)
            self._hits[Path(root)].update(hits)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        """Hands in, or reports."""
        if (output := getattr(self._config, "workeroutput", None)) is not None:
            projects = [(str(r), each, [*self._hits[r]]) for r, each in self._digests.items()]
            output[_OUTPUT] = projects, [*self._partial]
            return
        if self._config.option.collectonly:
            return
        if session.shouldfail or session.shouldstop or exitstatus == pytest.ExitCode.INTERRUPTED:
            self._partial.add("it was stopped early")
        for root in sorted(self._digests):
            try:
                self._report(root, session.testsfailed)
            except (GraphError, OSError) as error:
                self._faults.append(f"There is no coverage of {root}: {error}")
        if self._least is not None and not self._digests:
            self._faults.append("There is no coverage, as no test of a project ran.")
        if self._faults and self._least is not None and exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        """The table and the misses."""
        if self._lines or self._faults:
            terminalreporter.section("graph coverage")
        for line in self._lines:
            terminalreporter.line(line)
        for line in self._faults:
            terminalreporter.line(line, red=True, bold=True)

    @property
    def _least(self) -> float | None:
        return self._config.option.wirework_min_coverage

    def _take_tally(self) -> None:
        for root in self._digests:
            self._hits[root] |= hits_in(self._tally, root)
        self._tally.clear()

    def _report(self, root: Path, failed: int) -> None:
        from ..compiler.coverage.measuring import measure

        graphs = measure(root, self._hits[root])
        for source, graph in graphs.items():  # one that was saved during the run shows as edited
            graph.digest = self._digests[root].get(source, "")
        reasons = self._partial | ({"only some tests were chosen"} if self._is_cut(root) else set())
        coverage = results.Coverage(results.FORMAT, ", and ".join(sorted(reasons)), failed, graphs)
        self._lines += wording.report(coverage, lambda source: self._shown(root / source))
        reached, measured = results.share(coverage.items)
        if self._least is not None and 100 * reached < self._least * measured:
            told = f"{reached} of {measured} were reached ({wording.percent(coverage.items)})"
            self._faults.append(f"Coverage is under {self._least:g}%: {told}.")
        elif self._least is not None and any(each.fault for each in graphs.values()):
            self._faults.append("Coverage can't be judged, as a graph doesn't compile.")
        results.write(coverage, results.file_of(root))

    def _is_cut(self, root: Path) -> bool:
        """Whether the arguments name less than all of a project's tests."""
        config, option = self._config, self._config.option
        named = ((config.invocation_params.dir / each).resolve() for each in config.args)
        is_whole = any((root / "tests").is_relative_to(each) for each in named)
        skips = (getattr(option, each, None) for each in ("ignore", "ignore_glob", "lf"))
        return not is_whole or any(skips)

    def _shown(self, path: Path) -> str:
        here = self._config.invocation_params.dir
        return os.fspath(path.relative_to(here) if path.is_relative_to(here) else path)

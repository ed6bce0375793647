"""What pytest says of a failed test that used the fixture."""

import os
import re
import shlex
import shutil
import subprocess
import traceback
from pathlib import Path
from types import TracebackType
from typing import Any

import pytest

from ...graphs import GraphError
from ...runtime.errors import WireworkError
from ...runtime.source_maps import origins
from ...runtime.testing.names import IS_TOLD
from .. import stamps
from ..faults import diagnostic_of
from ..places import WIREWORK
from .harness import Harness

_OURS = tuple(f"{WIREWORK / name}{os.sep}" for name in ("compiler", "graphs", "nodes", "runtime"))
_LONGEST_NAME = 60  # Windows allows 260 characters in a whole path


def harness_for(item: pytest.Item, updates_pictures: bool) -> Harness:
    """With a folder of its own for a failure's files, in which none are left from before."""
    whole = f"{item.path}::{item.nodeid.partition('::')[2]}"
    words = re.sub(r"[^A-Za-z0-9_]+", "-", item.name)[:_LONGEST_NAME].strip("-")
    name = f"{words}-{stamps.digest(os.fsencode(whole))[:6]}"
    harness = Harness(item.path, _name=name, _updates_pictures=updates_pictures)
    shutil.rmtree(harness._output, ignore_errors=True)
    return harness


def hide_our_frames(harness: Harness, failure: pytest.ExceptionInfo[BaseException]) -> None:
    """Leaves the test's, the generated code's and those of the project's nodes."""
    if fault := diagnostic_of(failure.value, harness.folder):
        notes, lineless = getattr(failure.value, "__notes__", []), str(origins(failure.value)[-1])
        place = f"{fault.path}:{fault.line}: in node {fault.node!r}"
        failure.value.__notes__ = [place, *(each for each in notes if each != lineless)]
    # A new chain, since pytest reads one afresh as it cuts off its own frames.
    theirs = None
    for frame, line in reversed(list(traceback.walk_tb(failure.tb))):
        if not frame.f_code.co_filename.startswith(_OURS):
            theirs = TracebackType(theirs, frame, -1, line)
    if theirs:
        failure.traceback = type(failure.traceback)(theirs)


def add_evidence(harness: Harness, error: BaseException, report: pytest.TestReport) -> None:
    """The story, unless the message tells it, and how to open the run."""
    lines = []
    if not (hasattr(error, IS_TOLD) or isinstance(error, GraphError)):
        lines += filter(None, (each.story() for each in harness._sessions))
    try:
        told_plainly = isinstance(error, AssertionError) and str(error)
        message = told_plainly or "".join(traceback.format_exception_only(error)).rstrip()
        traces = harness._write_traces(report.nodeid, message)
        lines += [f"Open the run: wirework studio {_quoted(each)}" for each in traces]
    except (OSError, WireworkError) as fault:
        lines.append(f"The run can't be saved: {fault}")
    told: Any = report.longrepr
    if lines and hasattr(told, "addsection"):  # so that JUnit has it too
        told.addsection("wirework", "\n".join(lines))
    elif lines:
        report.sections.append(("wirework", "\n".join(lines)))


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))

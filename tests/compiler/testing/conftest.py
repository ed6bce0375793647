import contextlib
import re
from pathlib import Path

import pytest

from wirework.compiler.testing import Harness


@pytest.fixture
def harness(tmp_path):
    """As the fixture would be for a test file in the temporary folder."""
    with contextlib.ExitStack() as stack:

        def make(test="tests/test_it.py", **options):
            made = Harness(tmp_path / test, **options).__enter__()
            stack.push(lambda *_: made.__exit__(AssertionError))
            return made

        yield make


@pytest.fixture
def alone(harness):
    return harness("test_it.py")


@pytest.fixture(scope="session")
def guard_file(tmp_path_factory):
    page = (Path(__file__).parents[3] / "docs/statecharts.md").read_text("utf-8")
    path = tmp_path_factory.mktemp("guard") / "graphs/guard.graph.toml"
    path.parent.mkdir()
    path.write_text(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0], "utf-8")
    return path


@pytest.fixture
def guard(alone, guard_file):
    return alone.graph(guard_file)

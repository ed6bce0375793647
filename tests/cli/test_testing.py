import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from wirework.cli import testing
from wirework.compiler.replaying import folder_for, game_maker
from wirework.runtime.replay import Replay, Trace

TESTS = """
    import os
    import pytest
    from wirework.compiler.testing import expect

    @pytest.mark.parametrize("speed", [1, 2, 3])
    def test_stubbed(wirework, speed):
        spin = wirework.stub("spin")
        wirework.graph("graphs/spinner.graph.toml", inputs={"speed": speed}).step()
        expect(spin).to_have_been_called(speed=speed)
        assert os.listdir(os.environ["WIREWORK_SAVES"]) == []

    def test_plain_assert(wirework):
        game = wirework.game().at(130)
        assert game.graph("block").states == ["spinning"]

    def test_error(wirework):
        game = wirework.game().at(3)
        game.graph("block")["speed"] = float("inf")
        game.advance(1)
    """


@pytest.fixture
def project(cli, tmp_path):
    root = tmp_path / "my game"
    assert cli("new", root).code == 0
    (root / "tests/test_spinner.py").unlink()
    return root


def test_a_parallel_run_with_failures(project, write, tmp_path):
    write("my game/tests/test_it.py", TESTS)
    quicker = "-p no:pytest-qt -p no:hypothesispytest -p no:anyio"
    done = subprocess.run(
        [sys.executable, "-P", "-m", "wirework.cli", "test", "my game", "-n", "2", "--tb", "short"],
        cwd=tmp_path,
        env={**os.environ, "PYTEST_ADDOPTS": quicker, "WIREWORK_SAVES": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 1 and "2 failed, 3 passed in" in done.stdout, done.stdout
    cases = ElementTree.parse(project / "build/tests/junit.xml").iter("testcase")
    told = {e.get("name"): e.findtext("failure") for e in cases if e.findtext("failure")}
    assert "tick 120: block/spinner entered resting" in told["test_plain_assert"]
    error = told["test_error"]
    frames = [Path(each).name for each in re.findall(r"(?m)^(.*\.py):\d+: in", error)]
    assert (frames[0], set(frames[1:-1]), frames[-1]) == ("test_it.py", {"spinner.py"}, "spin.py")
    assert "spinner.graph.toml:13: in node 'spin'" in error

    file = Trace(re.search(r"wirework studio ['\"](.*)['\"]", error)[1])
    replay = Replay(file, game_maker(file, folder_for(file)))
    assert replay.run() is None and replay.error[0] == 4


def test_no_tests_and_a_graph_that_does_not_compile(cli, project, write):
    (project / "tests").rename(project / "elsewhere")
    code, _, err = cli("test", project)
    assert code == 1 and "has no tests" in err
    write("my game/tests/test_it.py", TESTS)
    write(
        "my game/graphs/spinner.graph.toml", 'kind = "statechart"\n[nodes.a]\ntype = "chart.stat"'
    )
    code, _, err = cli("test", project)
    assert code == 1 and "spinner.graph.toml:3: node 'a'" in err and "Nothing was tested" in err


@pytest.mark.parametrize(
    ("seconds", "workers"),
    [([0.25] * 5, 1), ([0.25] * 40, 2), ([1] * 1000, 8), ([60, 1, 1], 1), ([60, 60], 2), ([], 1)],
)
def test_only_workers_that_are_repaid_are_started(seconds, workers):
    assert testing._repaid(seconds, cores=8) == workers

"""A tester puts it all into CI."""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from support.coverage import GUARD
from support.graphs import toml, wire
from wirework.compiler.coverage import results
from wirework.compiler.replaying import folder_for, game_maker
from wirework.compiler.testing import Harness, expect
from wirework.runtime.replay import Replay, Trace
from wirework.studio.play.recorded import Recorded

TESTS = """
    from pathlib import Path
    from wirework.compiler import load
    from wirework.compiler.testing import expect

    Guard = load(Path(__file__).parents[1] / "graphs/guard.graph.toml")

    def test_he_gives_up(wirework):
        guard = wirework.graph("graphs/guard.graph.toml")
        guard.at(30).send("saw_player")
        expect(guard).to_be_in("chase")
        guard.advance(2)
        guard.restore(guard.snapshot())
        guard.advance(3)
        expect(guard).to_be_in("patrol")

    def test_he_shouts():
        guard = Guard()
        guard.noise = 5
        guard.send("saw_player")
        assert guard.noise == 0

    def test_the_plan(wirework):
        expect(wirework.plan()).to_run("opaque", "tone")

    def test_the_picture(wirework):
        expect(wirework.game().at(3)).to_match_picture("start", size=(96, 54))
    """

# It also stands for an install with no extras.
CONFTEST = """
    import os, random, sys

    sys.modules.update(PySide6=None, torch=None, skfuzzy=None)

    def pytest_collection_modifyitems(items):
        random.Random(os.environ["PYTHONHASHSEED"]).shuffle(items)
    """


def pipeline(threshold):
    nodes = {
        "canvas": {"type": "render.clear", "samples": 1},
        "opaque": {"type": "render.draw", "target": wire("canvas")},
        "bloom": {"type": "render.bloom", "color": wire("opaque.color"), "threshold": threshold},
        "tone": {"type": "render.tone_map", "color": wire("bloom")},
    }
    return toml("render", nodes=nodes, outputs={"screen": wire("tone")})


def run_tests(root, seed, *arguments):
    quicker = "-p no:pytest-qt -p no:hypothesispytest -p no:anyio"
    done = subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-m", "wirework.cli", "test", ".", *arguments],
        cwd=root,
        env={**os.environ, "PYTEST_ADDOPTS": quicker, "PYTHONHASHSEED": str(seed)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    cases = [*ElementTree.parse(root / "build/tests/junit.xml").iter("testcase")]
    told = {each.get("name"): [part.text for part in each] for each in cases}
    return done, told, results.file_of(root).read_bytes()


def test_the_whole_job(cli, write, tmp_path):
    root = tmp_path / "game"
    assert cli("new", root).code == 0
    (root / "tests/test_spinner.py").unlink()
    with (root / "wirework.toml").open("a", encoding="utf-8") as settings:
        settings.write('pipeline = "graphs/look.graph.toml"\n')
    write("game/graphs/guard.graph.toml", GUARD)
    write("game/graphs/look.graph.toml", pipeline(1.0))
    write("game/tests/test_it.py", TESTS)
    write("game/tests/conftest.py", CONFTEST)
    with Harness(root / "tests/test_it.py", _updates_pictures=True) as wirework:
        expect(wirework.game().at(3)).to_match_picture("start", size=(96, 54))
    assert [cli("compile", root, *flag).code for flag in ([], ["--check"])] == [0, 0]
    write("game/graphs/look.graph.toml", pipeline(0.3))
    assert cli("compile", root, "--check").code == 1

    done, told, covered = run_tests(root, 1, "-n", "0")
    assert done.returncode == 1 and "1 failed, 3 passed" in done.stdout, done.stdout
    assert Path(re.search(r"difference: +(.*\.png)", told["test_the_picture"][0])[1]).is_file()
    listed = done.stdout.replace(os.sep, "/").partition("Never reached:\n")[2].splitlines()
    behind = "2 states, 2 transitions, 1 branch, 1 action"
    assert listed[:5] == [
        "graphs/guard.graph.toml:12: transition patrol → flee, if health < 25",
        f"graphs/guard.graph.toml:30: state flee (and so {behind})",
        "graphs/spinner.graph.toml:9: state resting (and so 1 transition)",
        "graphs/spinner.graph.toml:20: transition spinning → resting, after 2 s",
        "1 test failed, and may have stopped short.",
    ]
    failed = Path(re.search(r"wirework studio ['\"]?(.*\.trace)", done.stdout)[1])
    assert Recorded.read(failed).home == root.resolve()  # as the studio reads it
    file = Trace(failed)
    assert Replay(file, game_maker(file, folder_for(file))).run() is None

    again, told_again, covered_again = run_tests(root, 2, "-n", "2", "--min-coverage", "90")
    assert "2 workers" in again.stdout and (told_again, covered_again) == (told, covered)
    assert "Coverage is under 90%: 10 of 21 were reached (47%)." in again.stdout

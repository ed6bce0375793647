import pytest

from support.coverage import GUARD, write_project
from wirework.compiler.coverage import results
from wirework.runtime import trace

TESTS = """
    def test_he_chases(wirework):
        wirework.graph("graphs/guard.graph.toml").send("saw_player")

    def test_nothing():
        pass
    """


@pytest.fixture
def run(write, monkeypatch, capsys):
    root = write_project(write, guard=GUARD)
    write("tests/test_covering.py", TESTS)
    monkeypatch.chdir(root)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(*arguments):
        ours = ["-p", "wirework.cli.pytest_plugin", "--import-mode=importlib"]
        status = pytest.main([*ours, "-p", "no:cacheprovider", "--capture=sys", *arguments])
        file = results.file_of(root)
        return status, "".join(capsys.readouterr()), file.exists() and results.read(file)

    return run


def test_plain_pytest_collects_on_request_and_holds_to_a_threshold(run):
    status, out, coverage = run()
    assert (status, coverage) == (0, False) and "graph coverage" not in out
    status, out, coverage = run("--wirework-min-coverage=31.25")
    assert (status, coverage.partial, results.share(coverage.items)) == (0, "", (5, 16))
    status, out, _ = run("--wirework-min-coverage=32%")
    assert status == 1 and "under 32%: 5 of 16 were reached (31%)" in out
    assert run("--wirework-min-coverage=101")[0] == pytest.ExitCode.USAGE_ERROR
    assert not trace._tallies


@pytest.mark.parametrize("part", [["-k", "nothing"], ["tests/test_covering.py::test_nothing"]])
def test_a_partial_run_says_so(run, part):
    status, out, coverage = run("--wirework-coverage", *part)
    assert status == 0 and f"This run was partial: {coverage.partial}." in out and coverage.partial

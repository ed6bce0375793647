import builtins
import gc
import os
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# numpy's idle threads spin as it is imported, in every process that a test starts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Mesa's software driver takes longer to optimise a shader than to draw a test's small pictures.
os.environ.setdefault("GALLIVM_PERF", "nopt")
os.environ["WIREWORK_SOUND"] = "off"  # whoever runs the tests may have speakers
# At Python's own, collecting garbage takes a quarter of the time to find the tests.
gc.set_threshold(500_000)


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "long: takes over ten seconds, so a parallel run starts it early"
    )


def pytest_sessionstart():
    # PySide's hook, for a feature that we don't use, reads the source of each module imported.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Workers take turns at each file, so that the first one's bytecode serves the others."""
    if not (hasattr(collector.config, "workerinput") and isinstance(collector, pytest.Module)):
        return (yield)
    from filelock import FileLock

    shared = Path(collector.config.option.basetemp).parent
    with FileLock(shared / "turns" / f"{collector.nodeid}.lock").acquire(poll_interval=0.02):
        return (yield)


def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):  # only in a parallel run
        items.sort(key=lambda item: item.get_closest_marker("long") is None)


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all the modules and tests again
    gc.set_threshold(5_000, 20)  # garbage is quickest to free while the processor has it cached


@pytest.fixture(scope="module", autouse=True)
def _survivors_set_aside():
    """Likewise for what earlier files left. At teardown, the last test's fixtures still live."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _no_players_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WIREWORK_SETTINGS", str(tmp_path_factory.mktemp("settings")))
        yield


@pytest.fixture(scope="session")
def conformance():
    folder = Path(__file__).resolve().parents[2] / "shared" / "conformance"
    if not folder.is_dir():
        pytest.skip(f"the conformance data is not in {folder}")
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(text).lstrip("\n").encode())
        return path

    return write


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    def cli(*arguments):
        from wirework.cli import main

        code = main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return cli

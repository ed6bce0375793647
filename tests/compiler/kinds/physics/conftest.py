import pytest

from support.graphs import ruff


@pytest.fixture(scope="package")
def _modules():
    """All that the tests here compile must pass ruff. One run of it does for them all."""
    modules = []
    yield modules
    if modules:
        assert ruff("check", *modules) + ruff("format", "--diff", *modules) == ""


@pytest.fixture(autouse=True)
def _linted(_modules, tmp_path):
    yield
    _modules += sorted(tmp_path.glob("build/rig.py"))

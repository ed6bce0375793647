import pytest

from support.asset_projects import create


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(create(tmp_path.resolve() / "harbour"))
    return tmp_path.resolve() / "harbour"

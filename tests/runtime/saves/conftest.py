import pytest

from support.saves import Project


@pytest.fixture(autouse=True)
def saves_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_SAVES", str(tmp_path / ".saves"))
    return tmp_path / ".saves" / "tale" / "saves"


@pytest.fixture
def project(write):
    return Project(write)

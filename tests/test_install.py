"""Wirework as users get it: installed by pip, with no extras, far from this checkout."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("graphs", "nodes", "compiler", "runtime", "studio", "cli", "examples")
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    if name != "PYTHONDONTWRITEBYTECODE"  # or each command would compile numpy and numba anew
}
LEFTOVERS = (
    "examples/outpost/build/guard.py",
    "examples/outpost/build/graphs/deeper.py",
    "examples/outpost/.pytest_cache/README.md",
    "nodes/__pycache__/ports.cpython-311.pyc",
)

pytestmark = pytest.mark.long


def run(*command, cwd, code=0):
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=600, check=False
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, without what is generated."""
    folder = tmp_path / "source"
    generated = shutil.ignore_patterns("__pycache__", "build", ".*")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=generated)
    for name in ("pyproject.toml", "README.md", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """A new virtual environment. The dependencies are the same for each way of installing."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=os.name != "nt")
    return folder


@pytest.fixture
def install(environment, tmp_path):
    """Installs Wirework for one test, and gives its command."""
    pip = [sys.executable, "-m", "pip", "--python", environment]

    def install(requirement):
        constraints = ROOT / "constraints.txt"
        run(*pip, "install", "--no-compile", "-c", constraints, requirement, cwd=tmp_path)
        return environment / ("Scripts" if os.name == "nt" else "bin") / "wirework"

    yield install
    run(*pip, "uninstall", "--yes", "wirework", cwd=tmp_path)


def assert_a_new_game_plays(wirework, folder):
    run(wirework, "new", "game", cwd=folder)
    flags = ["--headless", "--frames", "60", "--screenshot", "out.png"]
    run(wirework, "run", "game", *flags, cwd=folder)
    with Image.open(folder / "out.png") as picture:
        grey = np.asarray(picture.convert("L"), float)
    assert grey.std(axis=1).max() > 10  # a bare sky varies from row to row, but not along one


def test_a_wheel_holds_every_source_file_and_plays(source, install, tmp_path):
    files = (path for name in FOLDERS for path in (source / name).rglob("*") if path.is_file())
    expected = {f"wirework/{path.relative_to(source).as_posix()}" for path in files}
    assert {".glsl", ".toml", ".typed"} <= {Path(name).suffix for name in expected}
    for name in LEFTOVERS:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).touch()
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected

    wirework = install(wheel)
    assert_a_new_game_plays(wirework, tmp_path)
    refusal = run(wirework, "studio", "game", cwd=tmp_path, code=1)
    [line] = (refusal.stdout + refusal.stderr).splitlines()
    assert "[studio]" in line


def test_an_install_from_git_plays_and_has_the_example(source, install, tmp_path):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", cwd=source)
    run(*git, "add", ".", cwd=source)
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "-m", "Copy the source", cwd=source)

    wirework = install(f"git+{source.as_uri()}")
    assert_a_new_game_plays(wirework, tmp_path)
    run(wirework, "new", "camp", "--example", "outpost", cwd=tmp_path)
    run(wirework, "run", "camp", "--headless", "--frames", "5", cwd=tmp_path)

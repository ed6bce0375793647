import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))


@pytest.fixture
def dev(tmp_path, monkeypatch):
    """dev.py in a checkout of its own."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for name in ("dev.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("dev", tmp_path / "dev.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def commands(dev, monkeypatch):
    """What dev.py would run. Each succeeds, unless it holds a word in `commands.failing`."""

    class Commands(list):
        failing = ()

    ran = Commands()

    def run(*command):
        ran.append(line := " ".join(map(str, command)))
        if "venv" in command:
            dev.VENV.mkdir(exist_ok=True)
            dev.PYTHON = Path(sys.executable)
        return int(any(word in line for word in ran.failing))

    monkeypatch.setattr(dev, "run", run)
    monkeypatch.setattr(dev, "succeeds", lambda *_: True)
    monkeypatch.setattr(dev, "VERSIONS", (dev.version_of([sys.executable]),))
    return ran


def test_set_up_is_done_again_only_when_something_changed(dev, commands):
    def installs(*extras):
        commands.clear()
        dev.set_up(extras, [])
        return [command.split()[-1] for command in commands]

    assert installs("studio") == [str(dev.VENV), ".[studio]"]
    assert installs("studio") == installs() == []
    assert installs("bench") == [".[bench]"]
    assert installs("bench", "studio") == []
    dev.CONSTRAINTS.write_text("numpy==2.0.0\n")
    assert installs("studio") == [".[studio]"]
    dev.PYTHON = dev.VENV / "gone"
    assert installs("studio") == [str(dev.VENV), ".[studio]"]


def test_system_packages_are_seen_to_whether_or_not_pip_runs(dev, commands):
    dev.install_system_packages = (asked := []).extend
    for name in ("first", "second"):
        dev.set_up([], [name])
    assert asked == ["first", "second"]


def test_an_install_that_failed_is_tried_again(dev, commands):
    commands.failing = ["pip install"]
    for _ in range(2):
        with pytest.raises(SystemExit, match="pip failed"):
            dev.set_up([], [])


def test_with_no_python_that_fits_it_names_those_that_do(dev):
    with pytest.raises(SystemExit, match=r"needs Python 2\.1 or 2\.2"):
        dev.find_python(["2.2", "2.1"])


def test_a_renamed_package_counts_and_a_removed_one_does_not(dev):
    listing = "installed,libglib2.0-0t64,libglib2.0-0 (= 2.80), other\nconfig-files,xvfb,\n"
    assert dev.missing_packages(["libglib2.0-0", "xvfb", "git"], listing) == ["xvfb", "git"]


@pytest.mark.skipif(not shutil.which("apt-get"), reason="only Debian and Ubuntu have apt")
def test_without_the_right_to_install_it_gives_the_line_to_run(dev, commands, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    commands.failing = ["sudo"]
    with pytest.raises(SystemExit, match=r"sudo apt-get install -y [-\w]+ libabsent$"):
        dev.install_system_packages(["dpkg", "libabsent"])
    assert not any("apt-get" in command for command in commands)


@pytest.mark.parametrize(
    ("display", "extras", "ending"),
    [(True, ".[studio]", "studio examples/outpost --play"), (False, ".", "demo.png")],
)
def test_the_demo_needs_the_studio_only_with_a_display(dev, commands, display, extras, ending):
    dev.has_display, dev.install_system_packages = lambda: display, lambda _: None
    assert dev.main(["demo"]) == 0
    assert commands[-2].endswith(f"-e {extras}")
    assert commands[-1].endswith(ending)


@pytest.mark.parametrize(
    "check", ["ruff check", "ruff format", "pyright", "importlinter", "pytest"]
)
def test_any_one_check_fails_the_run_and_the_rest_still_run(dev, commands, check):
    dev.set_up = dev.mirror_for_pyright = lambda *_: None
    commands.failing = [f"-m {check}", f"from {check}"]
    assert dev.main(["test", "-k", "fast"]) == 1
    assert len(commands) == 5
    [tests] = (line for line in commands if "-m pytest" in line)
    assert tests.endswith("-k fast")


@pytest.mark.parametrize(("cores", "workers"), [(None, 2), (2, 3), (64, 4)])
def test_the_number_of_workers_follows_the_cores(dev, commands, monkeypatch, cores, workers):
    dev.set_up = dev.mirror_for_pyright = lambda *_: None
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    assert dev.main(["test"]) == 0
    [tests] = (line for line in commands if "-m pytest" in line)
    assert f"-n{workers}" in tests.split()


def test_the_checks_may_keep_their_bytecode(dev, commands):
    dev.set_up = dev.mirror_for_pyright = lambda *_: None
    dev.run = lambda *_: int("PYTHONDONTWRITEBYTECODE" in os.environ)
    assert dev.main(["test"]) == 0


def test_benchmarks_run_as_scripts_and_a_miss_fails(dev, write, capfd):
    dev.set_up, dev.PYTHON = lambda *_: None, sys.executable
    write("benchmarks/_shared.py", "print('not a benchmark')")
    write("benchmarks/misses.py", "raise SystemExit(1)")
    write("benchmarks/wins.py", "print('300x')")
    assert dev.main(["bench"]) == 1
    assert capfd.readouterr().out.splitlines() == ["== misses", "== wins", "300x", "Failed: misses"]
    assert dev.main(["bench", "wins"]) == 0
    assert dev.main(["bench", "other"]) == 2
    assert "Choose from: misses, wins" in capfd.readouterr().out


def test_the_lock_is_the_same_for_any_build_of_torch(dev):
    found = {"wirework": "1", "torch": "2.13.0+cpu", "nvidia_cublas": "13", "Py_GLM": "2"}
    installs = [{"metadata": {"name": name, "version": each}} for name, each in found.items()]
    assert dev.pins(installs).splitlines()[1:] == ["py-glm==2", "torch==2.13.0"]


def test_the_lock_holds_bare_pins_that_meet_every_requirement():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()[1:]
    pins = [re.fullmatch(r"([-\w.]+)==([\w.]+)", line).groups() for line in lines]
    versions = {canonicalize_name(name): version for name, version in pins}
    project = PYPROJECT["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            version = versions.get(canonicalize_name(wanted.name))
            assert version and version in wanted.specifier, f"run `python dev.py lock`: {wanted}"


def broken_contracts(write, tmp_path, imports):
    """The import contracts that a made-up source tree breaks."""
    for package in ("graphs", "nodes", "compiler", "runtime", "runtime/render", "studio", "cli"):
        write(Path("wirework", package, "__init__.py"), "")
    for module, imported in {"runtime/render/gpu": "moderngl", **imports}.items():
        write(f"wirework/{module}.py", f"import {imported}")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    script = "from importlinter.cli import lint_imports_command as main; main()"
    environment = {**os.environ, "COLUMNS": "200", "PYTHONUTF8": "1", "NO_COLOR": "1"}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=False)
    broken = re.findall(r"^(.+) BROKEN", done.stdout.decode(), re.MULTILINE)
    assert done.returncode == bool(broken), done.stdout
    return broken


@pytest.mark.parametrize(
    ("module", "imported", "contract"),
    [
        ("runtime/game", "wirework.nodes", "Imports run one way"),
        ("nodes/catalog", "wirework.graphs", "Imports run one way"),
        ("graphs/model", "wirework.runtime", "graphs imports no other folder"),
        ("cli/main", "PySide6.QtCore", "Only the studio imports Qt"),
        ("nodes/paths", "networkx", "Only the compiler and the studio import"),
        ("runtime/brain", "torch", "Only the compiler and the studio import"),
        ("runtime/game", "moderngl", "Only runtime.render touches OpenGL"),
    ],
)
def test_each_import_contract_can_fail(write, tmp_path, module, imported, contract):
    [broken] = broken_contracts(write, tmp_path, {module: imported})
    assert broken.startswith(contract)


def test_the_contracts_allow_what_the_design_does(write, tmp_path):
    imports = {
        "cli/main": "wirework.studio.window, wirework.compiler.sort",
        "studio/window": "PySide6",
        "compiler/sort": "networkx, wirework.graphs, wirework.nodes",
        "nodes/draw": "wirework.runtime.render.gpu",
    }
    assert broken_contracts(write, tmp_path, imports) == []


@pytest.mark.parametrize(("version", "has_wheel"), [("3.11", True), ("3.13", False)])
def test_a_sampler_that_has_a_wheel_must_install(dev, commands, monkeypatch, version, has_wheel):
    commands.failing = ("tinysoundfont",)
    monkeypatch.setattr(dev, "succeeds", lambda *_: False)
    monkeypatch.setattr(dev, "version_of", lambda _: version)
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(SystemExit, match="tinysoundfont") if has_wheel else nullcontext():
        dev.install_sampler()
    assert len(commands) == 1

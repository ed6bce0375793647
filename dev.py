"""Sets up this checkout and works on it. Each command does whatever set-up it still needs.

python dev.py demo            play the example
python dev.py test [ARGS]     run every check; ARGS go to pytest
python dev.py bench [NAME]    run one benchmark, or all
python dev.py lock            write constraints.txt again, with the newest versions
"""

# This file runs before anything is installed, and on a Python that may be too old for the rest.
from __future__ import annotations

import hashlib
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "installed.json"
CONSTRAINTS = ROOT / "constraints.txt"

FOLDERS = ("graphs", "nodes", "compiler", "runtime", "studio", "cli")
VERSIONS = ("3.13", "3.12", "3.11")
SAMPLER = "tinysoundfont==0.3.7"
SAMPLER_WHEELS = (("linux", "3.11"), ("linux", "3.12"))  # where its tests may not be skipped
HELD = ("torch==2.13.0",)
# Which of these torch needs depends on its build, and it pins them itself.
UNLOCKED = ("wirework", "nvidia-", "cuda-", "triton")

# Debian's names. A window needs what Qt's X11 plug-in and glfw link to.
OPENGL = ("libegl1", "libgl1", "libgl1-mesa-dri")
WINDOW = (
    *("fonts-dejavu-core", "libdbus-1-3", "libfontconfig1", "libglib2.0-0", "libx11-xcb1"),
    *("libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1", "libxcb-randr0", "libxcb-shape0"),
    *("libxcb-sync1", "libxcb-xfixes0", "libxkbcommon-x11-0", "libxkbcommon0"),
)
TEST_TOOLS = ("fonts-droid-fallback", "fonts-lohit-deva", "git", "xauth", "xdotool", "xvfb")
MOST_WORKERS = 4  # each of pytest's grows to most of a gigabyte


def demo(arguments: list[str]) -> int:
    """Opens the studio on the example, or with no display plays it and saves a picture."""
    if has_display():
        set_up(["studio"], [*OPENGL, *WINDOW])
        return run(SCRIPTS / "wirework", "studio", "examples/outpost", "--play", *arguments)
    set_up([], OPENGL)
    picture = ROOT / "build" / "demo.png"
    picture.parent.mkdir(exist_ok=True)
    flags = ["--headless", "--frames", "120", "--screenshot", picture, *arguments]
    code = run(SCRIPTS / "wirework", "run", "examples/outpost", *flags)
    if code == 0:
        say(f"There is no display, so the demo ran headless. Its last frame is in {picture}")
    return code


def test(arguments: list[str]) -> int:
    """Runs every check, even after one fails."""
    set_up(["bake", "dev", "media", "speech", "studio", "train"], [*OPENGL, *WINDOW, *TEST_TOOLS])
    install_sampler()
    mirror_for_pyright()
    module = (PYTHON, "-P", "-m")  # without -P, `nodes` and the rest would import as top-level
    # Tests start hundreds of Pythons, and each would compile all that it imports anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    workers = min((os.cpu_count() or 1) + 1, MOST_WORKERS)  # one more, since tests also wait
    # A test runs all of the outpost's in a new copy, as a user would, so once is enough.
    spread = f"-n{workers}", "--dist=worksteal", "--ignore=examples/outpost"
    lint_imports = "from importlinter.cli import lint_imports_command as main; main()"
    return run_all(
        {
            "ruff check": [*module, "ruff", "check"],
            "ruff format": [*module, "ruff", "format", "--check"],
            "pyright": [*module, "pyright", *FOLDERS, "dev.py", "examples", "benchmarks"],
            "import-linter": [PYTHON, "-P", "-c", lint_imports],
            "pytest": [*module, "pytest", *spread, *arguments],
        },
        lanes=2,  # so that the tests have the cores which pyright leaves idle
    )


def bench(names: list[str]) -> int:
    """Runs benchmarks one after another. Each exits with 1 if it misses a goal."""
    found = {path.stem: path for path in sorted((ROOT / "benchmarks").glob("[!_]*.py"))}
    unknown = [name for name in names if name not in found]
    if unknown:
        say(f"There is no benchmark {unknown[0]!r}. Choose from: {', '.join(found)}")
        return 2
    set_up(["bake", "bench", "media", "studio", "train"], [*OPENGL, *WINDOW])
    return run_all({name: [PYTHON, found[name]] for name in names or found})


def lock(_: list[str]) -> int:
    """Resolves every extra on the oldest Python, whose versions the newer ones can use too."""
    python = find_python(VERSIONS[-1:])
    import tomllib  # an older Python lacks it

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    with tempfile.TemporaryDirectory() as folder:
        make_venv(python, Path(folder, "venv"))
        report = Path(folder, "report.json")
        pip = [Path(folder, "venv", PYTHON.relative_to(VENV)), "-m", "pip", "install", "--quiet"]
        wanted = [f".[{','.join(project['optional-dependencies'])}]", *HELD]
        if run(*pip, "--dry-run", "--ignore-installed", "--report", report, *wanted):
            return 1
        CONSTRAINTS.write_bytes(pins(json.loads(report.read_text("utf-8"))["install"]).encode())
    say(f"Wrote {CONSTRAINTS.name}")
    return 0


def pins(installs: Sequence[dict[str, dict[str, str]]]) -> str:
    """The lock file for what pip would install. A local version, such as +cpu, is left off."""
    versions = {
        each["metadata"]["name"].lower().replace("_", "-"): each["metadata"]["version"]
        for each in installs
    }
    return "# Written by `python dev.py lock`.\n" + "".join(
        f"{name}=={version.partition('+')[0]}\n"
        for name, version in sorted(versions.items())
        if not name.startswith(UNLOCKED)
    )


def set_up(extras: Sequence[str], system_packages: Sequence[str]) -> None:
    """Makes .venv hold the project with these extras, and the system what they need."""
    venv_works = version_of([PYTHON]) is not None
    stamp = {"inputs": "", "extras": []}
    if venv_works and STAMP.is_file() and STAMP.stat().st_size:
        stamp = json.loads(STAMP.read_text("utf-8"))
    files = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    inputs = hashlib.sha256(files + os.fsencode(ROOT)).hexdigest()
    had = stamp["extras"] if stamp["inputs"] == inputs else None
    if had is not None and set(extras) <= set(had):
        install_system_packages(system_packages)
        return
    is_fit = venv_works and version_of([PYTHON]) in VERSIONS
    if not (is_fit and succeeds(PYTHON, "-m", "pip", "-V")):
        make_venv(find_python(VERSIONS), VENV, system_packages)
    target = f".[{','.join(extras)}]" if extras else "."
    say(f"Installing {target} into .venv")
    STAMP.unlink(missing_ok=True)
    install = (PYTHON, "-m", "pip", "install", "--quiet", "--no-compile")  # it uses just one core
    with ThreadPoolExecutor() as pool:  # so the rest is done on another
        pip = pool.submit(run, *install, "-c", CONSTRAINTS.name, "-e", target)
        install_system_packages(system_packages)
        succeeds(PYTHON, "-m", "compileall", *(ROOT / folder for folder in FOLDERS))
    if pip.result():
        sys.exit("pip failed, for the reason above. Mend that, and run this command again.")
    STAMP.write_text(json.dumps({"inputs": inputs, "extras": sorted({*extras, *(had or ())})}))


def install_sampler() -> None:
    """It is no extra, since it asks for pyaudio, which is slow to build and which we don't use."""
    if not succeeds(PYTHON, "-c", "import tinysoundfont"):
        wheel_alone = "--no-deps", "--only-binary=:all:"
        if run(PYTHON, "-m", "pip", "install", "--quiet", *wheel_alone, SAMPLER):
            if (sys.platform, version_of([PYTHON])) in SAMPLER_WHEELS:
                sys.exit(f"pip couldn't install {SAMPLER}. Mend that, and run this command again.")
            say(f"{SAMPLER} has no wheel for this Python, so the tests of SoundFonts are skipped")


def find_python(versions: Sequence[str]) -> list[str]:
    """The command for a Python of one of these versions: this one, if it will do."""
    commands = [[getattr(sys, "_base_executable", sys.executable)]]
    for version in versions:
        commands.append(["py", f"-{version}"] if os.name == "nt" else [f"python{version}"])
    for command in commands:
        if version_of(command) in versions:
            return command
    sys.exit(
        f"This needs Python {' or '.join(sorted(versions))}, and found {version_of(commands[0])}. "
        "Install one from python.org, and run this command with it."
    )


def version_of(python: Sequence[str | Path]) -> str | None:
    """Such as 3.12, or None if the command doesn't run."""
    script = "import sys; print('%d.%d' % sys.version_info[:2])"
    try:
        done = subprocess.run([*python, "-c", script], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.strip()


def make_venv(python: Sequence[str], folder: Path, system_packages: Sequence[str] = ()) -> None:
    """Makes a virtual environment, in place of any broken one. If apt is needed, it runs once."""
    if not succeeds(*python, "-c", "import ensurepip"):  # Debian ships it apart from Python
        install_system_packages([*system_packages, f"python{version_of(python)}-venv"])
    say(f"Making {folder} with Python {version_of(python)}")
    if run(*python, "-m", "venv", "--clear", folder):
        sys.exit(f"{folder} can't be made, for the reason above.")


def install_system_packages(packages: Sequence[str]) -> None:
    """On Debian and Ubuntu, installs those that are missing, or exits with the line that would."""
    if sys.platform != "linux" or not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status},${Package},${Provides}\n"]
    listing = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    missing = missing_packages(packages, listing)
    if not missing:
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    say(f"Installing system packages: {' '.join(missing)}")
    if not sudo or (shutil.which("sudo") and run(*sudo, "true") == 0):
        run(*sudo, "apt-get", "update", "-qq")  # one dead source fails this, but not the install
        if run(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *install, "-qq") == 0:
            return
    sys.exit(
        "They could not be installed. Run this line, and then the same command again:\n"
        f"  sudo apt-get update && sudo {shlex.join(install)}"
    )


def missing_packages(packages: Sequence[str], listing: str) -> list[str]:
    """Those that nothing installed provides. A renamed library provides its old name."""
    rows = (line.split(",") for line in listing.splitlines())
    present = {name.split()[0] for row in rows if row[0] == "installed" for name in row[1:] if name}
    return [package for package in packages if package not in present]


def mirror_for_pyright() -> None:
    """Copies the source to where pyright finds `wirework.…`: it can't follow editable installs."""
    mirror = ROOT / "build" / "typing" / "wirework"
    shutil.rmtree(mirror, ignore_errors=True)
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, mirror / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    # NodeGraphQt brings stubs for an older Qt, made for mypy, which would hide PySide6's own.
    stubs = mirror.with_name("PySide6")
    stubs.mkdir(exist_ok=True)
    for stub in VENV.glob("[Ll]ib/**/site-packages/PySide6/*.pyi"):
        shutil.copyfile(stub, stubs / stub.name)
    (stubs / "__init__.pyi").touch()


def has_display() -> bool:
    """Whether a window would reach a screen."""
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def run_all(steps: dict[str, list[str | Path]], lanes: int = 1) -> int:
    """Runs every step, so many at a time, and gives 1 if any failed."""

    def fails(name: str) -> bool:
        say(f"== {name}")
        return bool(run(*steps[name]))

    with ThreadPoolExecutor(lanes) as pool:
        failed = list(itertools.compress(steps, pool.map(fails, steps)))
    say(f"Failed: {', '.join(failed)}" if failed else "All passed")
    return int(bool(failed))


def run(*command: str | Path) -> int:
    """Runs a command in the checkout, and gives its exit status."""
    return subprocess.call(command, cwd=ROOT)


def succeeds(*command: str | Path) -> bool:
    """Whether a command exits with 0. Its output is dropped."""
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def say(message: str) -> None:
    """Prints at once, so that the line comes before the output of the next command."""
    print(message, flush=True)


def main(arguments: list[str]) -> int:
    """Runs the command that the first argument names."""
    commands = {"demo": demo, "test": test, "bench": bench, "lock": lock}
    if not arguments or arguments[0] not in commands:
        say(__doc__ or "")
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        return commands[arguments[0]](arguments[1:])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

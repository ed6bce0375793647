"""Finds the graphs' files, and has a compiler watch them from a process of its own."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from ...debugging import builds
from ...debugging.commands import Load
from ...errors import WireworkError

WATCHER = "wirework.compiler.watching"
PROJECT_FILE = "wirework.toml"
READY = b"ready"  # its first line
_MARK = "WIREWORK_IS_COMPILING"  # in its environment
_NO_WINDOW = {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_VIDEODRIVER": "dummy"}  # if nodes use pygame
_LEVELS_UP = 3


class Build(msgspec.Struct):
    """What the compiler made of the files at one time."""

    folder: str
    graphs: dict[str, tuple[str, str, str]]  # by source: module, class, and a digest of its code
    faults: dict[str, list[str]]  # of the others. The project's own are under ""
    package: str | None = None

    def imported(self, source: str, root: Path) -> Any:
        """A graph's class."""
        module, name, _ = self.graphs[source]
        load = Load(self.folder, (module, name, self.package), str(root))
        return builds.imported(Path(self.folder), load)


class Compiler:
    """Nothing here waits for it. If a node's file makes it crash, another awaits the next edit."""

    def __init__(self, root: Path) -> None:
        if getattr(sys, "frozen", False):  # `sys.executable` would start the game again
            raise WireworkError("a frozen program has no compiler. Leave `debug` out of it")
        if _MARK in os.environ:  # or each compiler would start a game, and that a compiler
            raise WireworkError(
                "a node's file imports the program itself, and so starts it. Put the game's loop "
                'under `if __name__ == "__main__":`, or move what the node needs to another module'
            )
        self._shelf = tempfile.TemporaryDirectory(prefix="wirework-", ignore_cleanup_errors=True)
        self._root, self._texts = root, {}
        self._process = _Process(root, self._shelf.name)

    def newest(self) -> Build | None:
        """The last build since the last call, if any. Raises once if the compiler has died."""
        build, process = None, self._process
        while not process.builds.empty():
            build = process.builds.get()
        if build or not process.has_ended or not process.builds.empty():
            return build
        process.has_ended = False
        process.end()
        if not process.was_ready:
            raise WireworkError("the compiler can't start, so edits don't reach the game")
        self._process = _Process(self._root, self._shelf.name, json.dumps(self._texts))
        raise WireworkError("the compiler has ended, and another will take the next edit")

    def use(self, texts: Mapping[str, str]) -> None:
        """Has unsaved texts stand in for their files, in place of any earlier ones."""
        self._texts = dict(texts)
        self._process.lines.put(json.dumps(self._texts))

    def close(self) -> None:
        """Ends the process, and removes its builds."""
        self._process.end()
        self._shelf.cleanup()


class _Process:
    """Given `tried`, the texts of one that has died, it makes no build until something changes."""

    def __init__(self, root: Path, shelf: str, tried: str = "") -> None:
        self.builds = queue.SimpleQueue[Build]()
        self.lines = queue.SimpleQueue[str]()  # to send. The empty one comes last
        self.was_ready = self.has_ended = False
        command = [sys.executable, "-P", "-m", WATCHER, str(root), str(Path(shelf).resolve())]
        # A project's nodes may import the host's own modules.
        paths = os.pathsep.join(os.path.abspath(each) for each in sys.path)
        self._popen = subprocess.Popen(
            command + ["--wait"] * bool(tried),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _NO_WINDOW | {"PYTHONPATH": paths, _MARK: "1"},
            # Ctrl+C is for the host, which may well go on after it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.lines.put(tried or "{}")
        for work in (self._read, self._write):
            threading.Thread(target=work, daemon=True).start()

    def end(self) -> None:
        self._popen.kill()
        self._popen.wait()
        self.lines.put("")

    def _read(self) -> None:
        assert self._popen.stdout
        with self._popen.stdout as lines:
            for line in lines:
                self.was_ready |= line.strip() == READY
                with contextlib.suppress(msgspec.DecodeError):  # some library's own output
                    self.builds.put(msgspec.json.decode(line, type=Build))
        self.has_ended = True

    def _write(self) -> None:
        assert self._popen.stdin
        with contextlib.suppress(OSError), self._popen.stdin as pipe:
            while line := self.lines.get():
                pipe.write(line.encode() + b"\n")
                pipe.flush()


def project_of(graphs: Iterable[type], given: str | PathLike[str] | None) -> Path:
    """The folder that some classes' `SOURCE`s start from. The first of them counts most."""
    modules = {
        source: getattr(sys.modules.get(each.__module__), "__file__", None)
        for each in graphs
        if ":" not in (source := each.SOURCE)  # a stock graph, or a node pack's
    }
    if given is not None:
        folder = Path(given).resolve()
        folder = folder.parent if folder.name == PROJECT_FILE else folder
        if not folder.is_dir():
            raise WireworkError(f"there is no folder {str(folder)!r}")
        folder = next(
            (f for f in (folder, *folder.parents) if (f / PROJECT_FILE).is_file()), folder
        )
        if modules and not any((folder / source).is_file() for source in modules):
            raise WireworkError(
                f"{next(iter(modules))} is not in {folder}. Give its project's folder"
            )
        return folder
    program = getattr(sys.modules.get("__main__"), "__file__", None)
    for source, module in modules.items():
        starts = [*(Path(file).resolve().parent for file in (module, program) if file), Path.cwd()]
        for folder in _folders_near(starts):
            if os.path.isfile(folder / source):
                return folder.resolve()
    wanted = f"{next(iter(modules))} is not" if modules else "no compiled graph is imported, or"
    raise WireworkError(f'{wanted} near this program. Say where: runner.debug(project="...")')


def _folders_near(starts: list[Path]) -> Iterator[Path]:
    """Those above them, and then those beside the nearest."""
    for start in starts:
        yield from (start, *start.parents[:_LEVELS_UP])
    for start in (starts[0].parent, *starts):
        with contextlib.suppress(OSError):
            yield from sorted(each for each in start.iterdir() if not each.name.startswith("."))

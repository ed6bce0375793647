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
    """Nothing here waits for it."""

    def __init__(self, root: Path) -> None:
        if getattr(sys, "frozen", False):  # `sys.executable` would start the game again
            raise WireworkError("a frozen program has no compiler. Leave `debug` out of it")
        self._shelf = tempfile.TemporaryDirectory(prefix="wirework-", ignore_cleanup_errors=True)
        self._builds = queue.SimpleQueue[Build | None]()
        self._texts = queue.SimpleQueue[Mapping[str, str] | None]()
        # A project's nodes may import the host's own modules.
        paths = os.pathsep.join(os.path.abspath(each) for each in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", WATCHER, str(root), str(Path(self._shelf.name).resolve())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": paths, "PYGAME_HIDE_SUPPORT_PROMPT": "1"},
        )
        for work in (self._read, self._write):
            threading.Thread(target=work, daemon=True).start()

    def newest(self) -> Build | None:
        """The last build since the last call, if any. Raises once if the compiler has died."""
        build = None
        while not self._builds.empty():
            if (build := self._builds.get()) is None:
                raise WireworkError("the compiler has ended, so edits no longer reach the game")
        return build

    def use(self, texts: Mapping[str, str]) -> None:
        """Has unsaved texts stand in for their files, in place of any earlier ones."""
        self._texts.put(texts)

    def close(self) -> None:
        """Ends the process, and removes its builds."""
        self._texts.put(None)
        self._process.kill()
        self._process.wait()
        self._shelf.cleanup()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                with contextlib.suppress(msgspec.DecodeError):  # some library's own output
                    self._builds.put(msgspec.json.decode(line, type=Build))
        self._builds.put(None)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (texts := self._texts.get()) is not None:
                pipe.write(json.dumps(texts).encode() + b"\n")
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

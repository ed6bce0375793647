"""Makes a debug build whenever a project's files change, for a host program that has started this.

    python -m wirework.compiler.watching PROJECT FOLDER [--wait]

Each line in is a JSON object of unsaved texts by path, which stand in for those files. Each line
out, after `ready`, is a `runtime.hosting.debugging.compiling.Build`. It ends when its input does.
"""

import contextlib
import itertools
import json
import os
import queue
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any, NoReturn

from ..graphs import GraphError
from . import output
from .places import PROJECT_FILE, node_files
from .projects import graph_files
from .stamps import digest
from .workspace import Workspace

PERIOD = 0.15  # seconds between looks at the files
MAX_SHARE = 0.1  # of its time that goes on looking, in a game with very many files
SETTLING = 0.03  # an editor may empty a file, or take it away, before it writes

States = dict[Path, tuple[int, int] | None]


def build(root: Path, texts: Mapping[Path, str], folder: Path) -> tuple[dict[str, Any], set[Path]]:
    """Writes each graph that compiles. Gives the line to print, and the files that were read."""
    told: dict[str, Any] = {"folder": str(folder), "graphs": {}, "faults": {}}
    try:
        workspace = Workspace(root, debug=True, texts=texts)
    except GraphError as error:
        return told | {"faults": {"": list(map(str, error.diagnostics))}}, set()
    python = repr(sorted(each for each in workspace.common.items() if each[0].name != PROJECT_FILE))
    files: dict[Path, bytes] = {}
    for unit in map(workspace.compile, workspace.graphs):
        units = workspace.with_used([unit])
        # Subgraphs first, so that the first error is a cause and not a consequence.
        faults = workspace.diagnostics(reversed(units))
        if errors := [str(fault) for fault in faults if fault.severity == "error"]:
            told["faults"][unit.source] = errors
            continue
        files |= (own := output.files_of(units, folder))
        version = digest(b"".join([python.encode(), *own.values()]))
        told["graphs"][unit.source] = unit.module, unit.class_name, version
    folder.mkdir(parents=True)
    for path, content in files.items():
        path.write_bytes(content)
    read = {path for seen in (workspace.common, *workspace.read.values()) for path in seen}
    return told | {"package": workspace.package}, read


def states_of(root: Path, others: Iterable[Path]) -> States:
    """The time and size of each file that a build may depend on."""
    states: States = dict.fromkeys([*graph_files(root), *node_files(root), root / PROJECT_FILE])
    for path in [*states, *others]:
        with contextlib.suppress(OSError):
            found = path.stat()
            states[path] = found.st_mtime_ns, found.st_size
    return states


def watch(root: Path, shelf: Path, *, waits: bool) -> NoReturn:
    """With `waits`, the files are taken as built, since they have made another process crash."""
    source, out = _take_pipes()
    lines = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=[source, lines, shelf], daemon=True).start()
    texts, read = _texts_in(lines.get()), set[Path]()
    built, seen = (states_of(root, read), texts) if waits else None, None
    out.write(b"ready\n")
    out.flush()
    numbers = itertools.count(1)
    while True:
        began = time.monotonic()
        now = states_of(root, read), texts
        rest = max(PERIOD, (time.monotonic() - began) / MAX_SHARE)
        if now != built and seen in (None, now):
            folder = next(each for n in numbers if not (each := shelf / str(n)).exists())
            told, read = build(root, texts, folder)
            out.write(json.dumps(told).encode() + b"\n")
            out.flush()
            # What changed while it was compiling still counts as a change.
            fresh = states_of(root, read)
            built = now = {path: now[0].get(path, state) for path, state in fresh.items()}, texts
        seen = now
        with contextlib.suppress(queue.Empty):
            patience = rest if now == built else SETTLING
            while True:
                texts, patience = _texts_in(lines.get(timeout=patience)), 0


def _texts_in(line: bytes) -> dict[Path, str]:
    return {Path(path): text for path, text in json.loads(line).items()}


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Hides them from a project's nodes, which may print as they are imported.

    On Windows, some libraries hang as they load if a thread is waiting on the standard input.
    """
    source, out = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)  # under pythonw there is none
    return source, out


def _listen(source: IO[bytes], lines: "queue.SimpleQueue[bytes]", shelf: Path) -> NoReturn:
    """Ends the process with the host, though a node's file may be in an endless loop."""
    with contextlib.suppress(OSError):
        for line in source:
            lines.put(line)
    shutil.rmtree(shelf, ignore_errors=True)  # which a host that was killed has left
    os._exit(0)


if __name__ == "__main__":
    try:
        watch(Path(sys.argv[1]), Path(sys.argv[2]), waits="--wait" in sys.argv[3:])
    except BrokenPipeError:
        threading.Event().wait(5)  # the host has gone, and `_listen` is about to learn of it

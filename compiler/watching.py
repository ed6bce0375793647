"""Makes a debug build whenever a project's files change, for a host program that has started this.

    python -m wirework.compiler.watching PROJECT FOLDER

Each line in is a JSON object of unsaved texts by path, which stand in for those files. Each line
out is a `runtime.hosting.debugging.compiling.Build`. It ends when its input does.
"""

import contextlib
import json
import os
import queue
import sys
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..graphs import GraphError
from . import output
from .places import PROJECT_FILE, node_files
from .projects import graph_files
from .stamps import digest
from .workspace import Workspace

PERIOD = 0.15  # seconds between looks at the files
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


def watch(root: Path, shelf: Path) -> None:
    """Returns when the host has gone."""
    lines, out = queue.SimpleQueue[bytes](), sys.stdout.buffer
    sys.stdout = sys.stderr  # a project's nodes may print as they are imported
    threading.Thread(target=_read_into, args=[lines], daemon=True).start()
    texts: dict[Path, str] = {}
    read, count = set[Path](), 0
    built = seen = None
    while True:
        now = states_of(root, read), texts
        if now != built and seen in (None, now):
            count += 1
            told, read = build(root, texts, shelf / str(count))
            out.write(json.dumps(told).encode() + b"\n")
            out.flush()
            # What changed while it was compiling still counts as a change.
            fresh = states_of(root, read)
            built = now = {path: now[0].get(path, state) for path, state in fresh.items()}, texts
        seen = now
        with contextlib.suppress(queue.Empty):
            patience = PERIOD if now == built else SETTLING
            while line := lines.get(timeout=patience):
                texts, patience = {Path(path): text for path, text in json.loads(line).items()}, 0
            return


def _read_into(lines: "queue.SimpleQueue[bytes]") -> None:
    # A file of its own, since Python can't exit while a thread waits on `sys.stdin`.
    with open(os.dup(0), "rb") as source:
        for line in source:
            lines.put(line)
    lines.put(b"")


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):  # the host has had the same
        watch(Path(sys.argv[1]), Path(sys.argv[2]))

"""`bake`."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ..graphs import Diagnostic, GraphError
from .faults import WrongCall

Flag = Annotated[bool, Parameter(negative=())]


def bake(
    *paths: Path,
    check: Flag = False,
    force: Flag = False,
    json: Flag = False,
    threads: int | None = None,
) -> int:
    """Run bake graphs, to make the results that are missing or stale.

    Args:
        paths: Projects, folders, bake graphs or results. With none, this folder.
        check: Bake nothing, and fail if any result is missing or stale.
        force: Run every step again, whatever is cached.
        json: Print each event as a line of JSON.
        threads: How many cores to use, in place of all.
    """
    from ..compiler import baking
    from ..compiler.baking.showing import shown
    from ..compiler.building import projects_in
    from ..compiler.places import root_of

    if check and (force or json):
        raise WrongCall("--check bakes nothing, so it takes neither --force nor --json")
    if threads is not None and threads < 1:
        raise WrongCall("--threads must be 1 or more")
    paths = paths or (Path(),)
    paths += tuple(each for path in paths if path.is_dir() for each in projects_in(path))
    faults, start = dict[Diagnostic, None](), time.perf_counter()
    seen = {"saved": set[tuple[Path, str]](), "fresh": set[tuple[Path, str]]()}
    with shown(sys.stderr) as show, _stopped_like_ctrl_c():
        for path in paths:

            def watch(event: baking.Event, path: Path = path) -> None:
                seen.get(event.what, set()).add((root_of(path), event.path))
                print(event.line(), flush=True) if json else show(event)

            try:
                if check:
                    stale = baking.stale_results(path).values()
                    faults |= dict.fromkeys(replace(each, severity="error") for each in stale)
                else:
                    baking.bake(path, force=force, watch=watch, threads=threads)
            except GraphError as error:
                faults |= dict.fromkeys(error.diagnostics)
    for fault in faults:
        print(fault, file=sys.stderr)
    saved, fresh = map(len, seen.values())
    if check and not faults:
        print("Every result is up to date.")
    elif not (check or json) and (saved or fresh):
        seconds = time.perf_counter() - start
        print(f"Baked {saved} result{'s' * (saved != 1)} in {seconds:.1f} s; {fresh} up to date.")
    elif not (check or json or faults):
        print("There is nothing to bake: no bake graph here has a save node.")
    return 1 if faults else 0


@contextlib.contextmanager
def _stopped_like_ctrl_c() -> Iterator[None]:
    """So that a polite kill clears the drafts away."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)

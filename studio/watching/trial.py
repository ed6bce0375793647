"""A child process that imports a project's Python, to see whether that ends well.

It prints each module as it begins, `NODES_PASSED` before the widgets, and last `PASSED`, or else
the stack where it hung or crashed.
"""

import contextlib
import faulthandler
import importlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from ..collecting import importing

PASSED = "passed"
NODES_PASSED = "nodes"


def main(root: Path, seconds: float) -> None:
    """Never returns, since the import may have started threads that would hold up the exit."""
    report = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and os.path.isfile(file := getattr(arguments[0], "co_filename", "")):
            print(json.dumps(file), file=report)

    with importing():  # which is not the project's time
        from ...compiler import node_sources
        from ...compiler.projects import Project
        from ...nodes import catalog
        from .widget_modules import import_widgets, widget_files, widget_packs

        catalog.built_in()
        if widget_files(root) or widget_packs():
            _start_qt()
    sys.addaudithook(note)
    faulthandler.enable(report)
    faulthandler.dump_traceback_later(seconds, file=report, exit=True)
    sources = node_sources.gather(root, Project.find(root))
    for node_type in sources.catalog.types.values():
        with contextlib.suppress(Exception):  # the compiler reports that, on the node
            node_type.specialised({name: port.default for name, port in node_type.inputs.items()})
    print(NODES_PASSED, file=report)
    import_widgets(root, sources.package)
    print(PASSED, file=report)
    os._exit(0)


def _start_qt() -> None:
    """A widget's module may make a font or a picture, for which Qt needs an application."""
    from PySide6.QtWidgets import QApplication

    QApplication(["trial", "-platform", "offscreen"])
    importlib.import_module("..inspector.fields", __package__)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))

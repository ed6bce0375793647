"""A child process that imports a project's Python, to see whether that ends well.

It prints each module as it begins, then `PASSED`, or else the stack where it hung or crashed.
"""

import faulthandler
import json
import os
import sys
from pathlib import Path
from typing import Any

from ...compiler import node_sources
from ...compiler.projects import Project
from ...nodes import catalog

PASSED = "passed"


def main(root: Path, seconds: float) -> None:
    """Never returns, since the import may have started threads that would hold up the exit."""
    report = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and os.path.isfile(file := getattr(arguments[0], "co_filename", "")):
            print(json.dumps(file), file=report)

    catalog.built_in()  # which is not the project's time
    sys.addaudithook(note)
    faulthandler.enable(report)
    faulthandler.dump_traceback_later(seconds, file=report, exit=True)
    node_sources.gather(root, Project.find(root))
    print(PASSED, file=report)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))

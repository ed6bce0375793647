"""Makes the test, in a process of its own, since that runs the project's Python many times over.

Its one argument is JSON: `trace`, `root`, `test`, and `save_as_test`'s options. It prints messages:
`progress` with `label` and `share`, and then `done` with `lines` or `failed` with `text`.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from ...compiler.testing.from_traces import save_as_test
from ...graphs import GraphError
from ...runtime.errors import WireworkError
from ...runtime.replay import Trace


def _tell(kind: str, **fields: Any) -> None:
    print(f"\n{json.dumps({'is': kind, **fields})}", flush=True)  # after any half line of a node's


def main(order: dict[str, Any]) -> None:
    """See above."""
    trace, root, test = (Path(order.pop(key)) for key in ("trace", "root", "test"))
    tempfile.tempdir = str(trace.parent)  # which the studio removes, also if it kills this
    told = None

    def progress(label: str, share: float) -> None:
        nonlocal told
        if told != (told := (label, round(share, 2))):
            _tell("progress", label=label, share=share)

    try:
        saved = save_as_test(Trace(trace), root, test, progress=progress, **order)
    except (GraphError, WireworkError, OSError) as error:
        _tell("failed", text=str(error))
    else:
        _tell("done", lines=saved.lines(lambda path: path.relative_to(root).as_posix()))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))

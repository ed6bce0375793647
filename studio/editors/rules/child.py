"""Runs a rules graph once, in a process of its own, since its nodes may be the project's Python.

A JSON object comes on standard input: `folder`, `stamp`, `root`, `inputs`, `fact`, `seconds`.
One goes out: `values`, by trace key, and `why`; or else `fault`.
"""

import faulthandler
import json
import os
import sys
import typing
from pathlib import Path
from typing import Any

from ....compiler.loading import import_build
from ....compiler.stamps import Stamp
from ....runtime import trace
from ....runtime.plain_data import from_plain
from ....runtime.source_maps import origins

_MAX_VALUE = 48  # characters


def answer(request: dict[str, Any]) -> dict[str, Any]:
    """What the graph makes of some inputs."""
    graph = import_build(Path(request["folder"]), Stamp(*request["stamp"]), Path(request["root"]))
    types = typing.get_type_hints(graph.__call__)
    inputs = {name: from_plain(data, types[name], name) for name, data in request["inputs"].items()}
    rules, records = graph(), list[trace.Record]()
    with trace.listen(records.append):
        rules(**inputs)
    values = {
        each.node: _shown(each.value) for each in records if each.kind == "value" and not each.use
    }
    return {"values": values, "why": str(rules.why(request["fact"])) if request["fact"] else ""}


def _shown(value: object) -> str:
    if isinstance(value, tuple) and len(value) == 1:  # a subgraph's one output
        (value,) = value
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)[:_MAX_VALUE]
    return f"{value:.6g}" if isinstance(value, float) else repr(value)[:_MAX_VALUE]


def main() -> None:
    """Answers one request, and ends."""
    request = json.loads(sys.stdin.buffer.read())
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a node prints
    faulthandler.dump_traceback_later(request["seconds"], exit=True)
    try:
        reply = answer(request)
    except Exception as error:  # noqa: BLE001
        places = (f"node {each.node!r}: " for each in origins(error))
        reply = {"fault": f"{''.join(places)}{type(error).__name__}: {error}"}
    print(json.dumps(reply), file=report, flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()

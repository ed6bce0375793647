"""`build/tests/coverage.json`: what it holds, and how it is read and written."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from ...graphs import GraphError, GraphFile
from ...graphs.files import write_atomically
from .. import stamps
from ..loading import build_folder

FORMAT = 1
MAX_BYTES = 64 << 20

Sort = Literal["state", "transition", "rule", "branch", "action"]
SORTS: tuple[Sort, ...] = get_args(Sort)
Status = Literal["reached", "missed", "unmeasured"]


class Item(msgspec.Struct, omit_defaults=True):
    """One thing that can be reached."""

    sort: Sort
    node: str
    line: int
    text: str  # in the author's words
    status: Status
    # A transition's index or target, an exit, a condition's outcome, or a typed rule's key.
    part: int | str | None = None
    never: str = ""  # why the compiler left it out
    behind: int | None = None  # the index of the miss that this one follows from


class GraphCoverage(msgspec.Struct, omit_defaults=True):
    """One graph, with all its uses united."""

    digest: str
    items: list[Item]
    fault: str = ""  # why it doesn't compile

    @property
    def never_ran(self) -> bool:
        """Whether it has things to reach, and all were missed."""
        return bool(self.items) and all(each.status == "missed" for each in self.items)


class Coverage(msgspec.Struct):
    """A run of a project's tests."""

    format: int
    partial: str  # why not all of the tests ran, if they didn't
    failed: int
    graphs: dict[str, GraphCoverage]  # by their paths from the project

    @property
    def items(self) -> list[Item]:
        """Those of every graph."""
        return [item for graph in self.graphs.values() for item in graph.items]


def share(items: Iterable[Item]) -> tuple[int, int]:
    """How many were reached, and how many measured."""
    counts = Counter(each.status for each in items)
    return counts["reached"], counts["reached"] + counts["missed"]


def digest_of(graph: GraphFile) -> str:
    """Stands for what a graph says, whatever its layout, comments and line ends."""
    logic = {key: each for key, each in graph.toml.data.items() if key != "layout"}
    return stamps.digest(json.dumps(logic, sort_keys=True, default=str).encode())


def file_of(root: Path) -> Path:
    """Where a project's results are."""
    return build_folder(root) / "tests" / "coverage.json"


def write(coverage: Coverage, path: Path) -> None:
    """The same results give the same bytes. Raises `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    content = msgspec.json.format(msgspec.json.encode(coverage), indent=1)
    write_atomically(path, content + b"\n", durable=False)


def read(path: Path) -> Coverage:
    """Raises `GraphError`."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GraphError.at(path, f"it is over the limit of {MAX_BYTES >> 20} MiB.")
        data = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
        if isinstance(version := data.get("format"), int) and version > FORMAT:
            raise GraphError.at(path, f"it has format {version}, which needs a newer Wirework.")
        return msgspec.convert(data, Coverage)
    except OSError as error:
        raise GraphError.at(path, f"can't read it: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise GraphError.at(path, f"it is no coverage file: {error}. Run the tests.") from None

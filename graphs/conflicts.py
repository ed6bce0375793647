"""What a merge could not decide, as the file keeps it: a `[[conflicts]]` table for each."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

CONFLICTS = "conflicts"

# What `ours` and `theirs` hold, and what the graph has meanwhile:
#   value      each side's value, and the graph has ours
#   removal    the part, for the side that kept it, and the graph still has it
#   name       each side's new name for one part, and the graph has ours
#   namesakes  the names that two different nodes go by, and the graph has both
#   parent     each child's `parent`, and the sibling that it comes `after`, and the graph has ours
Sort = Literal["value", "removal", "name", "namesakes", "parent"]
Side = Literal["ours", "theirs"]


@dataclass(frozen=True)
class Conflict:
    """A side that has no value is None."""

    problem: str
    at: tuple[str, ...]
    sort: Sort = "value"
    ours: Any = None
    theirs: Any = None
    base: Any = None
    along: tuple[str, ...] = ()  # the nodes and `section.name`s that a removal takes with it

    def written(self) -> dict[str, Any]:
        """As the file has it."""
        table = {"problem": self.problem, "sort": self.sort, "at": list(self.at)}
        table |= {"along": list(self.along) or None, "base": self.base}
        table |= {"ours": self.ours, "theirs": self.theirs}
        return {key: value for key, value in table.items() if value is not None}


def read_conflicts(written: Any) -> list[Conflict]:
    """One for each table, however it has been edited since."""
    if written is None:
        return []
    tables = written if isinstance(written, list) else [written]
    return [_read(table if isinstance(table, dict) else {}) for table in tables]


def _read(table: dict[str, Any]) -> Conflict:
    def names(key: str) -> tuple[str, ...]:
        return tuple(map(str, table[key])) if isinstance(table.get(key), list) else ()

    sort = table.get("sort", "value")
    is_known = sort in get_args(Sort)
    return Conflict(
        str(table.get("problem", "the two sides differ.")),
        names("at") if is_known else (),
        sort if is_known else "value",
        table.get("ours"),
        table.get("theirs"),
        table.get("base"),
        names("along"),
    )

"""State as plain data: taking it from a graph in any condition, and comparing it."""

import copy
import json
from typing import Any

from .. import Activity, Actor, Graph, Nested, SnapshotError
from ..graph import _state_of
from ..plain_data import to_plain, to_restorable

Saved = dict[str, Any]
UNSAVED = object()


def plain(value: object) -> Any:
    """A value as plain data, or else `UNSAVED`."""
    try:
        return to_plain(value, "")
    except SnapshotError:
        return UNSAVED


def same(first: object, second: object) -> bool:
    """Like `==`, except that NaN is the same as itself."""
    return first == second or _spelled(first) == _spelled(second)


def _spelled(value: object) -> str:
    return json.dumps(value, default=repr)  # in which a tuple is the list that a file gives back


class _Kept(Graph):
    """Takes the place of a piece of state, and is saved as what could be saved of that."""

    def __init__(self, saved: Saved | None) -> None:
        self._saved = saved

    def _save(self) -> Any:
        return self._saved


def saved_state(graph: Graph, owner: str, notes: list[str]) -> Saved:
    """What a snapshot would hold, also after an error. A node that isn't plain data is None."""
    try:
        return graph._save()
    except SnapshotError:
        pass
    if isinstance(graph, Nested):
        return saved_state(graph.graph, owner, notes)
    stand_in = copy.copy(graph)
    attributes = [attribute for attribute, _ in _state_of(type(graph)).values()]
    own = {each: getattr(graph, each) for each in attributes if each.startswith("_")}
    for attribute, kept in _what_can_be_saved(graph, own, owner, notes).items():
        setattr(stand_in, attribute, kept)
    if isinstance(stand_in, Actor):
        stand_in._busy = False
    if isinstance(stand_in, Activity):
        stand_in._runs = [copy.copy(run) for run in stand_in._runs]
        for run in stand_in._runs:
            run.attributes = run.attributes | _what_can_be_saved(
                graph, run.attributes, owner, notes
            )
    return stand_in._save()


def _what_can_be_saved(
    graph: Graph, values: dict[str, Any], owner: str, notes: list[str]
) -> dict[str, _Kept]:
    """Something to take the place of each node that may refuse."""
    kept = {}
    for (_, name), (attribute, annotation) in _state_of(type(graph)).items():
        if isinstance(value := values.get(attribute), Graph):
            kept[attribute] = _Kept(saved_state(value, f"{owner}/{name}", notes))
        elif attribute in values and not _can_save(value, annotation):
            kept[attribute] = _Kept(None)
            notes.append(f"{owner}: node {name!r} started afresh: what it holds is not plain data.")
    return kept


def _can_save(value: object, annotation: Any) -> bool:
    try:
        to_restorable(value, annotation, "")
    except SnapshotError:
        return False
    return True

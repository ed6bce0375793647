"""State as plain data: taking it from a graph in any condition, and merging three versions."""

import copy
from typing import Any

from ...runtime import Actor, Graph, Nested, SnapshotError
from ...runtime.graph import _state_of
from ...runtime.plain_data import to_plain, to_restorable

Saved = dict[str, Any]
UNSAVED = object()


def plain(value: object) -> Any:
    """A value as plain data, or else `UNSAVED`."""
    try:
        return to_plain(value, "")
    except SnapshotError:
        return UNSAVED


def merged(before: Any, running: Any, after: Any, depth: int) -> Any:
    """Plain data, merged key by key down to some depth."""
    if depth and all(isinstance(each, dict) for each in (before, running, after)):
        return {
            key: merged(before[key], running[key], value, depth - 1)
            if key in before and key in running
            else value
            for key, value in after.items()
        }
    return running if same(before, after) else after


def same(first: object, second: object) -> bool:
    """Like `==`, except that NaN is the same as itself."""
    return first == second or repr(first) == repr(second)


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
    runs = [copy.copy(run) for run in getattr(graph, "_runs", ())]
    for run in runs:
        run.attributes = dict(run.attributes)
    if isinstance(stand_in, Actor):
        vars(stand_in).update({"_runs": runs} if runs else {}, _busy=False)
    for own in (vars(stand_in), *(run.attributes for run in runs)):
        for (_, name), (attribute, annotation) in _state_of(type(graph)).items():
            if isinstance(value := own.get(attribute), Graph):
                own[attribute] = _Kept(saved_state(value, f"{owner}/{name}", notes))
            elif attribute in own and not _can_save(value, annotation):
                own[attribute] = _Kept(None)
                cause = "what it holds is not plain data"
                notes.append(f"{owner}: node {name!r} started afresh: {cause}.")
    return stand_in._save()


def _can_save(value: object, annotation: Any) -> bool:
    try:
        to_restorable(value, annotation, "")
    except SnapshotError:
        return False
    return True

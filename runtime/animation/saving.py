"""A game's animation as plain data, by objects' paths, and the way back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..errors import SnapshotError
from ..graph import Change
from ..plain_data import from_plain
from .laying import Laid, Overlay, Part, checked

if TYPE_CHECKING:
    from .system import Animations


@dataclass
class _Character:
    inputs: dict[str, Any] = field(default_factory=dict)
    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)
    draws: dict[str, int] = field(default_factory=dict)


@dataclass
class _Saved:
    characters: dict[str, _Character] = field(default_factory=dict)  # by their animators' paths
    laid: dict[str, list[tuple[str, Part, list[float], float]]] = field(default_factory=dict)
    said: dict[str, str] = field(default_factory=dict)


def save(system: "Animations") -> dict[str, Any]:
    """It owes nothing to the order of any cast's rows."""
    system.settle()
    characters = {each.path: each.cast.save_row(each.row) for each in system.everyone()}
    laid = {
        thing.path: [
            [*key, list(each.value), each.weight] for key, each in sorted(own.values.items())
        ]
        for thing, own in system.overlays.items()
        if thing.exists and own.values
    }
    tables = {"characters": characters, "laid": laid, "said": system.said}
    return {name: dict(sorted(table.items())) for name, table in tables.items() if table}


def plan_restore(system: "Animations", data: Mapping[str, Any]) -> Change:
    """Raises `SnapshotError`."""
    saved: _Saved = from_plain(data, _Saved, "the animation")
    try:
        laid: dict[str, dict[tuple[str, Part], Laid]] = {
            path: {(name, part): checked(part, value, weight) for name, part, value, weight in own}
            for path, own in saved.laid.items()
        }
    except ValueError as error:
        raise SnapshotError(f"the animation: {error}") from None

    def planned() -> list[Change]:
        return [
            each.cast.plan_load_row(each.row, vars(state))
            for each in system.everyone()
            if each.row >= 0 and (state := saved.characters.get(each.path))
        ]

    early, roster = planned(), (system.revision, system.everyone())

    def restore() -> None:
        system.settle()
        for character in system.characters.values():
            system._recast(character)
        for change in early if roster == (system.revision, system.everyone()) else planned():
            change()
        for herd in system.herds.values():
            herd.take_as_played()
        found = ((system.world._by_path.get(path), values) for path, values in laid.items())
        system.overlays = {thing: Overlay(values) for thing, values in found if thing}
        system.said = dict(saved.said)
        system._changed()

    return restore

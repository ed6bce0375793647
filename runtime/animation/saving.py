"""A game's animation as plain data, by objects' paths, and the way back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..errors import SnapshotError
from ..graph import Change
from ..plain_data import from_plain
from ..world import GameObject
from .cast import Cast
from .clip_cast import ClipCast
from .laying import Laid, Overlay, Part, checked
from .parts import Animator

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


def check_newcomers(
    system: "Animations", things: Iterable[GameObject], data: Mapping[str, Any]
) -> None:
    """The states of characters that have no row yet, which `plan_restore` can't check."""
    parts = {each.path: each.part for each in things if isinstance(each.part, Animator)}
    parts |= {each.path: each.part for each in system._arrivals.values()}
    parts |= {each.path: each.part for each in system.herds.values() if not each.characters}
    for path, state in data.get("characters", {}).items() if parts else ():
        if part := parts.get(path) or parts.get(path.rpartition("#")[0]):
            _understudy(system, part).plan_load_row(0, vars(_Character()) | state)


def _understudy(system: "Animations", part: Animator) -> Cast | ClipCast:
    """A cast of one, which is no part of the game."""
    if (key := (part.graph, part.model)) not in system._understudies:
        rig = system._needed_rig(part.model)
        cast = (
            Cast(part.graph, rig, None, system._needed_rig)
            if part.graph
            else ClipCast(part.model, rig)
        )
        cast.add(None, **part.inputs)
        system._understudies[key] = cast
    return system._understudies[key]

"""`[settings]` in `wirework.toml`: the default of each setting that a project gives its player."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..graphs.diagnostics import Diagnostic
from ..graphs.toml_file import TomlFile
from ..runtime.events import descriptor
from ..runtime.player_settings import BUILT_IN, Value, checked_value, default_of

if TYPE_CHECKING:
    from .survey import Finding, Survey

_SORTS = {float: "number", bool: "flag", str: "text"}
CHANGED = "settings.changed."


def read_own_settings(
    file: TomlFile, table: dict[str, Any]
) -> tuple[dict[str, Value], list[Diagnostic]]:
    """The sound ones, and the faults of the rest."""
    own: dict[str, Value] = {}
    faults = []
    for name, value in sorted(table.items()):
        try:
            own[name] = _default(name, value)
        except ValueError as error:
            faults.append(file.diagnostic(("settings", name), f"{error}."))
    return own, faults


def _default(name: str, value: Any) -> Value:
    if name in BUILT_IN or name == "volume":
        raise ValueError(f"every game has the setting {name!r}. Give this one another name")
    if not name.isidentifier():
        raise ValueError(f"{name!r} can't name a setting. Use letters, digits and `_`")
    if not isinstance(value, bool | int | float | str):
        raise ValueError(f"the setting {name!r} must be a number, true, false or text")  # noqa: TRY004
    return checked_value(name, value, value)


def unknown_settings(survey: "Survey") -> "Iterator[Finding]":
    """Those that nodes and events name, and that the project lacks or has as another sort."""
    if (project := survey.workspace.project) is None:
        return
    own = project.options.get("preferences", {})
    for unit in survey.asked:
        for location, role, text in survey.mentions[unit]:
            node = survey.graphs[unit].nodes[str(location[1])] if location[0] == "nodes" else None
            is_event = role == "event" and descriptor(text).startswith(CHANGED)
            name = descriptor(text).removeprefix(CHANGED) if is_event else text
            if (node and node.bypass) or not (name and (is_event or role == "setting")):
                continue
            try:
                sort = _SORTS[type(default_of(f"{name}.master" if name == "volume" else name, own))]
            except LookupError as error:
                yield unit, location, str(error)
                continue
            used = node.type.removeprefix("settings.").removeprefix("set_") if node else ""
            if not is_event and used in _SORTS.values() and used != sort:
                yield unit, location, f"{name!r} is for settings.{sort} and settings.set_{sort}."

"""`[settings]` in `wirework.toml`: the default of each setting that a project gives its player."""

from typing import Any

from ..graphs.diagnostics import Diagnostic
from ..graphs.toml_file import TomlFile
from ..runtime.player_settings import BUILT_IN, Value, checked_value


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

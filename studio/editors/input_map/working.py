"""A copy of the input map that is being changed. Whatever isn't changed keeps its text."""

import copy
from collections.abc import Mapping
from typing import Any

from ....graphs import EditError
from ....graphs.edits import Edit
from ....runtime.input.bindings import _ACTION_KEYS, _BINDING_KEYS, name_fault, read_action


class WorkingMap:
    """`actions` has each as the file would write it. A refused change raises `EditError`."""

    def __init__(self, written: Any) -> None:
        self._saved: Mapping[str, Any] = written if isinstance(written, Mapping) else {}
        self.actions = copy.deepcopy(dict(self._saved))

    def bindings(self, name: str) -> list[Any]:
        """As they are written."""
        written = self.actions[name]
        written = written.get("bindings", []) if _is_table(written) else written
        return list(written) if isinstance(written, list) else [written]

    def summary(self, name: str) -> tuple[str, str]:
        """An action's shape, or else its fault."""
        try:
            return read_action(self.actions[name]).shape, ""
        except ValueError as error:
            return "", str(error)

    def add(self, name: str) -> None:
        """With no bindings."""
        if name in self.actions:
            raise EditError(f"there is an action {name!r} already.")
        if fault := name_fault(name):
            raise EditError(fault)
        self.actions[name] = []

    def bind(self, name: str, binding: Any) -> None:
        """Adds one, unless the action has it."""
        if binding not in (bindings := self.bindings(name)):
            changed = self._with(name, [*bindings, binding])
            try:
                read_action(changed)
            except ValueError as error:
                raise EditError(f"{name}: {error}") from None
            self.actions[name] = changed

    def unbind(self, name: str, index: int) -> None:
        """An axis or a vector stays one when its last binding goes, since graphs read it so."""
        shape, bindings = self.summary(name)[0], self.bindings(name)
        del bindings[index]
        changed = self._with(name, bindings)
        if not bindings and shape in ("axis", "vector"):
            changed = {**(changed if _is_table(changed) else {"bindings": []}), "type": shape}
        self.actions[name] = changed

    def is_in_menus(self, name: str) -> bool:
        """Whether the game hears it under a modal screen."""
        return _is_table(written := self.actions[name]) and written.get("in_menus") is True

    def set_in_menus(self, name: str, is_heard: bool) -> None:
        """Changes that."""
        written = self.actions[name]
        table = written if _is_table(written) else {"bindings": self.bindings(name)}
        self.actions[name] = {**table, "in_menus": is_heard}

    def write(self, edit: Edit) -> None:
        """Makes the same changes to wirework.toml."""
        for name in self._saved.keys() - self.actions.keys():
            edit.unset(("input", name))
        for name, now in self.actions.items():
            before: Any = self._saved.get(name)
            if (
                before != now
                and _is_table(before)
                and _is_table(now)
                and before.keys() <= now.keys()
            ):
                for key in (key for key in now if before.get(key) != now[key]):
                    edit.set(("input", name, key), now[key])
            elif before != now:
                edit.set(("input", name), now)

    def _with(self, name: str, bindings: list[Any]) -> Any:
        written = self.actions[name]
        return {**written, "bindings": bindings} if _is_table(written) else bindings


def text_of(binding: Any) -> str:
    """A binding in a few words."""
    if not isinstance(binding, dict):
        return str(binding)
    controls = " ".join(str(each) for key, each in binding.items() if key != "scale")
    return (
        f"{controls} \N{MULTIPLICATION SIGN} {binding['scale']}" if "scale" in binding else controls
    )


def _is_table(written: Any) -> bool:
    """Whether it has an action's settings, and is no binding."""
    return isinstance(written, dict) and (
        not written.keys().isdisjoint(_ACTION_KEYS) or written.keys().isdisjoint(_BINDING_KEYS)
    )

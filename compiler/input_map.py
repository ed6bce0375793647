"""Reads `[input]` in `wirework.toml`, and finds the graphs that name an action which it lacks."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..graphs.diagnostics import Diagnostic, Location, listing, suggestion
from ..graphs.model import Node
from ..graphs.toml_file import TomlFile
from ..runtime.events import ACTION_EVENTS, descriptor
from ..runtime.input.bindings import Action, name_fault, read_action, read_bindings, rebound
from ..runtime.input.controls import SHAPES
from .emit.code import quoted

if TYPE_CHECKING:
    from .survey import Finding, Survey

MAX_ACTIONS = 1_000
_ANY_SHAPE = ("button", "axis", "vector")
# What each node can make sense of, where that isn't everything.
_READS = {
    "input.axis": ("button", "axis"),
    "input.vector": ("vector",),
    "input.tap_rate": ("button",),
    "input.sequence": ("button",),
}
_READER = {"button": "input.button", "axis": "input.axis", "vector": "input.vector"}
_CHANGING = ("input.rebind", "input.ask_binding")
_REBINDING = (*_CHANGING, "input.binding", "input.reset_bindings")


def read_input_map(
    file: TomlFile, table: Mapping[str, Any]
) -> tuple[dict[str, Any], list[Diagnostic]]:
    """The sound actions, as `Settings` takes them, and a fault for each of the others."""
    if len(table) > MAX_ACTIONS:
        return {}, [file.diagnostic(("input",), f"the limit is {MAX_ACTIONS:,} input actions.")]
    sound, faults = {}, []
    for name in sorted(table):
        try:
            if fault := name_fault(name):
                raise ValueError(fault)
            read_action(written := table[name])
        except ValueError as error:
            message = f"input action {name[:60]!r}: {error}"
            faults.append(file.diagnostic(_culprit(("input", name), table[name]), message))
        else:
            sound[name] = _without_doc(written)
    return sound, faults


def _without_doc(written: Any) -> Any:
    if not isinstance(written, dict):
        return written
    return {key: value for key, value in written.items() if key != "doc"} or []


def _culprit(location: Location, written: Any) -> Location:
    """The binding at fault, if one is, since a list may run over many lines."""
    if isinstance(written, dict) and "bindings" in written:
        return _culprit((*location, "bindings"), written["bindings"])
    for index in range(len(written)) if isinstance(written, list) else ():
        try:
            read_bindings(written[: index + 1], None)
        except ValueError:
            return (*location, index)
    return location


def spelled(value: Any) -> str:
    """Python for a value of the project's file."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{quoted(key)}: {spelled(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    return quoted(value) if isinstance(value, str) else repr(value).replace("e+", "e")


def action_in(event: str) -> tuple[str, str] | None:
    """The family and the action of an event such as `action.press.jump`."""
    family, _, name = descriptor(event).rpartition(".")
    return (family, name) if family in ACTION_EVENTS else None


def unknown_actions(survey: "Survey") -> "Iterator[Finding]":
    """With no project the input is a host program's, and may have anything."""
    if (project := survey.workspace.project) is None:
        return
    actions: dict[str, Action | None] = dict.fromkeys(project.actions)
    for name, written in project.options.get("input", {}).items():
        actions[name] = read_action(written)
    for unit in survey.asked:
        graph = survey.graphs[unit]
        for location, role, text in survey.mentions[unit]:
            node = graph.nodes[str(location[1])] if location[0] == "nodes" else None
            if node and node.bypass:
                continue
            if role == "event" and (named := action_in(text)) and named[1] not in actions:
                yield unit, location, _unknown(named[1], actions)
            elif role == "action" and (fault := _fault(text, node.type if node else "", actions)):
                yield unit, location, fault
            elif role == "action" and node and (fault := _rebinding_fault(node, actions.get(text))):
                yield unit, location, f"input action {text!r}: {fault}"


def _rebinding_fault(node: Node, action: Action | None) -> str | None:
    """Tries the change, with any key in place of one that isn't known yet."""
    direction, control = node.keys.get("direction", "none"), node.keys.get("control")
    if node.type not in _CHANGING or action is None or not isinstance(direction, str):
        return None
    if not isinstance(control, str):
        if node.type == "input.rebind" and direction == "none":
            return None  # it may be a whole stick
        control = "space"
    try:
        rebound(action, control, "" if direction == "none" else direction, 0)
    except ValueError as error:
        return str(error)
    return None


def _fault(name: str, node_type: str, actions: Mapping[str, Action | None]) -> str | None:
    if name in actions:
        shape = action.shape if (action := actions[name]) else None
    elif not name and node_type in ("", "input.reset_bindings"):
        return None
    elif node_type in _REBINDING or (shape := SHAPES.get(name.removeprefix("control:"))) is None:
        return _unknown(name, actions)
    if shape and shape not in _READS.get(node_type, _ANY_SHAPE):
        a = "an" if shape == "axis" else "a"
        return f"{name!r} is {a} {shape}, which {node_type} can't read. Use {_READER[shape]}."
    return None


def _unknown(name: str, actions: Mapping[str, object]) -> str:
    known = f" It has {listing(sorted(actions))}." if actions else ""
    advice = suggestion(name, actions, f"Add it under [input] in wirework.toml.{known}")
    return f"there is no input action {name!r}.{advice}"

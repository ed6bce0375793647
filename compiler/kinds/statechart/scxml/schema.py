"""Which elements and attributes may stand where, and which of the standard's can't be kept."""

from typing import NamedTuple

from .....graphs.diagnostics import GraphError, listing, suggestion
from .elements import NAMESPACE, Element, Faults

STATES = ("state", "parallel", "final", "history")
ACTIONS = ("raise", "send", "cancel", "assign", "log", "if", "foreach")

_QT_LAYOUT = "http://www.qt.io/2015/02/scxml-ext"


class _Shape(NamedTuple):
    attributes: str
    children: tuple[str, ...] = ()
    required: str = ""


_IN_ANY_STATE = ("onentry", "onexit", "transition", "state", "parallel", "history", "datamodel")
_SHAPES = {
    # `profile` and `exmode` are from the standard's drafts, and some editors still write them.
    "scxml": _Shape(
        "initial name version datamodel binding profile exmode",
        ("state", "parallel", "final", "datamodel"),
    ),
    "state": _Shape("id initial", (*_IN_ANY_STATE, "initial", "final")),
    "parallel": _Shape("id", _IN_ANY_STATE),
    "final": _Shape("id", ("onentry", "onexit")),
    "history": _Shape("id type", ("transition",)),
    "initial": _Shape("id", ("transition",)),
    "transition": _Shape("event cond target type", ACTIONS),
    "onentry": _Shape("", ACTIONS),
    "onexit": _Shape("", ACTIONS),
    "datamodel": _Shape("", ("data",)),
    "data": _Shape("id expr", required="id"),
    "assign": _Shape("location expr", required="location"),
    "raise": _Shape("event", required="event"),
    "send": _Shape(
        "event eventexpr target targetexpr type typeexpr id delay delayexpr namelist", ("param",)
    ),
    "param": _Shape("name expr location", required="name"),
    "cancel": _Shape("sendid sendidexpr"),
    "log": _Shape("label expr"),
    "if": _Shape("cond", (*ACTIONS, "elseif", "else"), "cond"),
    "elseif": _Shape("cond", required="cond"),
    "else": _Shape(""),
    "foreach": _Shape("array item index", ACTIONS, "array item"),
}
_LOST_ELEMENTS = {
    "script": "Remove it, and do its work with <assign> or, after the import, with a node.",
    "invoke": "Import the other chart by itself, and run its file from this state's `entry`.",
    "finalize": "Remove it with its <invoke>.",
    "donedata": "A done event has no fields. Put the result in a variable.",
    "content": "Send the values by name, with <param>.",
}
_LOST_ATTRIBUTES = {
    "src": "No other file is read. Put its content here.",
    "idlocation": "Give the <send> an `id`.",
}


def prune(root: Element, faults: Faults) -> None:
    """Reports and removes whatever has no meaning here, so that the rest can still be read."""
    if root.tag != "scxml" or root.namespace not in (NAMESPACE, ""):
        found = f"<{root.tag[:40]}>" + f" of {root.namespace[:80]!r}" * bool(root.namespace)
        message = f'this is not SCXML: it starts with {found}, not <scxml xmlns="{NAMESPACE}">.'
        raise GraphError.at(faults.path, message, root.line)
    _has_sound_attributes(root, faults)
    for element in root.walk():
        if element.text and element.tag not in ("data", "assign"):
            faults.add(element, f"it holds the text {element.text[:40]!r}, which has no meaning.")
        element.children = [each for each in element.children if _is_kept(each, element, faults)]
        if faults.is_full:
            faults.raise_any()


def _is_kept(element: Element, parent: Element, faults: Faults) -> bool:
    allowed = _SHAPES[parent.tag].children
    if faults.is_full or element.namespace == _QT_LAYOUT:
        return False
    if parent.tag in ("data", "assign"):
        faults.add(parent, "a value that is XML can't be kept. Use a number, text or a list.")
    elif element.namespace not in (NAMESPACE, ""):
        # Among states it is an editor's note, but among actions it does something.
        if "raise" in allowed or element.tag == "include":
            faults.add(element, f"it is an extension from {element.namespace}, and can't be kept.")
    elif element.tag in _LOST_ELEMENTS:
        faults.add(element, f"it can't be kept. {_LOST_ELEMENTS[element.tag]}")
    elif element.tag not in _SHAPES:
        faults.add(element, f"SCXML has no such element.{suggestion(element.tag, _SHAPES)}")
    elif element.tag not in allowed:
        faults.add(element, f"it can't stand in <{parent.tag}>, which holds {listing(allowed)}.")
    else:
        return _has_sound_attributes(element, faults)
    return False


def _has_sound_attributes(element: Element, faults: Faults) -> bool:
    """Whether it has those that it needs. Others that it shouldn't have are reported."""
    shape = _SHAPES[element.tag]
    known = shape.attributes.split()
    for name in element.attributes:
        if name in _LOST_ATTRIBUTES:
            faults.add(element, f"`{name}` can't be kept. {_LOST_ATTRIBUTES[name]}")
        elif name not in known and not faults.is_full:
            advice = suggestion(name, known, f"It has {listing(known)}.")
            faults.add(element, f"it has no attribute `{name[:40]}`.{advice}")
    if missing := [name for name in shape.required.split() if not element.get(name)]:
        faults.add(element, f"it needs `{missing[0]}`.")
    return not missing

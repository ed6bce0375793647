"""The style keys as the inspector groups them, and the value that each has unless it is written."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from ....compiler.kinds.screen.ports import STYLE, component_of
from ....nodes.port_types import BOOL, FLOAT, STR, Choice
from ....nodes.ports import Port, Range
from ....runtime.assets.media_suffixes import FONT_SUFFIXES
from ....runtime.maths import Color
from ....runtime.ui.styles import PROPERTIES, Theme, default_theme
from ....runtime.ui.styles.style import INHERITED, PLAIN
from ....runtime.ui.styles.theme import EVERY, ROOT
from ...diagram.model import Box
from ...diagram.values import hex_color
from ...graph_editor import GraphEditor
from ...inspector.fields import is_computed
from .places import ancestors

_KEYS = list(PROPERTIES)
_ARRANGING = "direction", "justify", "align", "gap", "padding", "wrap", "align_lines", "overflow"
_LOOK = _KEYS[_KEYS.index("background") : _KEYS.index("color")]
_LOOK += ["accent", "on_accent", "track", "muted"]
GROUPS = {
    "Arranging": list(_ARRANGING),
    "Size and place": [k for k in _KEYS[: _KEYS.index("background")] if k not in _ARRANGING],
    "Look": _LOOK,
    "Text": [key for key in _KEYS[_KEYS.index("color") :] if key not in _LOOK],
}
# These are dragged as fractions, and other numbers by whole units.
_RANGES = {"opacity": Range(0, 1), "brightness": Range(0, 2), "line_height": Range(0.5, 5)}
_RANGES |= {"aspect": Range(0, 4), "grow": Range(0, 10), "shrink": Range(0, 10)}
_SIGNED = "margin", "left", "top", "right", "bottom", "offset", "shadow_offset", "outline_gap"


def port_of(key: str) -> Port:
    """A style key as a field sees it."""
    about = PROPERTIES[key]
    if key == "font":
        return Port(key, STR, doc=about.doc, asset=tuple(FONT_SUFFIXES), asset_form="media")
    if about.kind is not float:
        kind = Choice(about.choices) if about.choices else BOOL if about.kind is bool else STR
        return Port(key, kind, doc=about.doc)
    is_signed = key in (*_SIGNED, "letter_spacing", "gradient_angle")
    return Port(key, FLOAT, doc=about.doc, range=_RANGES.get(key, None if is_signed else Range(0)))


def is_whole(key: str) -> bool:
    """Whether a drag of its number goes by whole units."""
    return key not in _RANGES and key != "letter_spacing"


def theme_of(editor: GraphEditor, box: Box | None = None) -> Theme:
    """A screen's, or that of a component in it. With a fault, the default one stands in."""
    unit = box and box.node_type and component_of(box.node_type)
    outside = (unit or editor.project.unit(editor.document.path)).screen
    return (outside and outside.theme) or default_theme()


def classes_of(box: Box) -> list[str]:
    """Those that are typed."""
    written = box.keys.get("classes")
    if isinstance(written, str):
        return written.replace(",", " ").split()
    return [each for each in written if isinstance(each, str)] if isinstance(written, list) else []


def keys_under(editor: GraphEditor, box: Box) -> dict[str, Any]:
    """What a widget's own keys lie over, as it is written: what it inherits, and its classes'."""
    classes, boxes = theme_of(editor).classes, editor.diagram.boxes
    found = plain_keys() | dict(classes.get(ROOT, {}))
    for outer in reversed([boxes[name] for name in ancestors(editor.document.graph, box.name)]):
        given = _merged(classes, outer) | table_of(outer.keys.get(STYLE))
        found |= {k: v for k, v in given.items() if k in INHERITED and not isinstance(v, dict)}
    classes = theme_of(editor, box).classes
    if root := _root_of(editor, box):
        given = box if "classes" in box.keys else root
        found |= _merged(classes, dataclasses.replace(root, keys=given.keys))
        own = table_of(root.keys.get(STYLE))
        return found | {key: value for key, value in own.items() if not is_computed(value)}
    return found | _merged(classes, box)


def plain_keys() -> dict[str, Any]:
    """Each key's value where nothing gives it one."""
    return {key: _written(getattr(PLAIN, key)) for key in PROPERTIES}


def table_of(value: Any) -> dict[str, Any]:
    """What is no table counts as an empty one."""
    return dict(value) if isinstance(value, Mapping) else {}


def _root_of(editor: GraphEditor, box: Box) -> Box | None:
    """Of the component that a node places, if any."""
    if not (unit := box.node_type and component_of(box.node_type)) or not unit.screen:
        return None
    graph = editor.project.workspace.graph(unit.path)
    widgets = (name for name, each in unit.nodes.items() if each.declaration.is_widget)
    root = next((graph.nodes[name] for name in widgets if name not in graph.parents), None)
    return root and Box(root.name, root.type, "branch", (), keys=root.keys)


def _merged(classes: Mapping[str, Mapping[str, Any]], box: Box) -> dict[str, Any]:
    names: Iterable[str] = EVERY, box.subtitle.rpartition(".")[2], *classes_of(box)
    return {key: value for name in names for key, value in classes.get(name, {}).items()}


def _written(value: Any) -> Any:
    if isinstance(value, Color):
        return hex_color(list(value)) if value.w else "transparent"
    if isinstance(value, tuple):
        return _written(value[0]) if value else ""
    return int(value) if isinstance(value, float) and value.is_integer() else value

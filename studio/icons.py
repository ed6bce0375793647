"""Icons, drawn as small SVG shapes so that they are sharp at any scale."""

import functools

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QToolButton

from . import theme

OUTLINE = 'fill="none" stroke-width="1.5" stroke-linecap="round" stroke="currentColor"'
_SHAPES = {
    "play": '<path d="M4 2.5 13.5 8 4 13.5z"/>',
    "pause": '<path d="M3.5 3h3v10h-3zM9.5 3h3v10h-3z"/>',
    "step": '<path d="M3 3 10 8 3 13zM10.5 3h2.5v10h-2.5z"/>',
    "back": '<path d="M13 3 6 8l7 5zM3 3h2.5v10H3z"/>',
    "stop": '<rect x="3" y="3" width="10" height="10" rx="1"/>',
    "previous": '<path d="M11.5 3 4 8l7.5 5z"/>',
    "next": '<path d="M4.5 3 12 8l-7.5 5z"/>',
    "close": f'<path d="M5 5l6 6M11 5l-6 6" {OUTLINE}/>',
    "add": f'<path d="M8 3.5v9M3.5 8h9" {OUTLINE}/>',
    "more": '<circle cx="8" cy="3.5" r="1.3"/><circle cx="8" cy="8" r="1.3"/>'
    '<circle cx="8" cy="12.5" r="1.3"/>',
    "folder": '<path d="M1.5 3.5h4.5l1.5 1.5h7v8h-13z"/>',
    "graph": '<rect x="1" y="2" width="6" height="5" rx="1"/>'
    '<rect x="9" y="9" width="6" height="5" rx="1"/>'
    f'<path d="M7 4.5h2q3 0 3 4" {OUTLINE}/>',
    "python": f'<path d="M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5" {OUTLINE}/>',
    "shader": f'<circle cx="8" cy="8" r="5.5" {OUTLINE}/><path d="M8 2.5a5.5 5.5 0 0 1 0 11z"/>',
    "settings": f'<path d="M2.5 5h11M2.5 11h11" {OUTLINE}/>'
    '<circle cx="6" cy="5" r="2"/><circle cx="10" cy="11" r="2"/>',
    "asset": '<path d="M8 1.5 13.5 4.4 8 7.3 2.5 4.4z'
    'M2 5.5l5.4 2.8v6.2L2 11.6zM14 5.5 8.6 8.3v6.2l5.4-2.9z"/>',
    "image": '<path fill-rule="evenodd" d="M1.5 2.5h13v11h-13zM3 12h10l-3-4-2 2.5L5.5 7z'
    'M11 4a1.3 1.3 0 1 0 .01 0z"/>',
    "file": '<path d="M3 1.5h5.5V6H13v8.5H3zM9.5 1.5 13 5H9.5z"/>',
    "up": f'<path d="M8 13V3.5M4 7.5l4-4 4 4" {OUTLINE}/>',
    "restart": f'<path d="M3.6 6a4.9 4.9 0 1 1-.3 3.5" {OUTLINE}/><path d="M1.5 2.5 7 6l-5 2z"/>',
    "skip": '<path d="M1.5 3.5 8 8l-6.5 4.5zM8 3.5 14.5 8 8 12.5z"/>',
    "state": f'<rect x="2" y="4" width="12" height="8" rx="3" {OUTLINE}/>',
    "statechart": '<rect x="1" y="1.5" width="8" height="5" rx="2.5"/>'
    '<rect x="7" y="9.5" width="8" height="5" rx="2.5"/>'
    f'<path d="M4 7q0 5 3 5M12 9q0-5-3-5" {OUTLINE}/>',
    "activity": '<path d="M9.5 1 3 9h4l-1 6 7-8.5H8.7z"/>',
    "behavior": '<rect x="5.5" y="1" width="5" height="4" rx="1"/>'
    '<rect x="1" y="11" width="5" height="4" rx="1"/>'
    '<rect x="10" y="11" width="5" height="4" rx="1"/>'
    f'<path d="M8 5v3M3.5 11V8h9v3" {OUTLINE}/>',
    "nfa": '<circle cx="3" cy="8" r="2.5"/><circle cx="13" cy="3" r="2.5"/>'
    f'<circle cx="13" cy="13" r="2.5"/><path d="M13 3 3 8l10 5" {OUTLINE}/>',
    "rules": f'<path d="M2 6h8M2 10h8M8.5 3 14 8l-5.5 5" {OUTLINE}/>',
    "fuzzy": f'<path d="M1 13 5.5 3 10 13M6 13l4.5-10L15 13" {OUTLINE} stroke-linejoin="round"/>',
    "network": '<circle cx="3" cy="3.5" r="2.2"/><circle cx="3" cy="12.5" r="2.2"/>'
    '<circle cx="13" cy="3.5" r="2.2"/><circle cx="13" cy="12.5" r="2.2"/>'
    f'<path d="M3 3.5h10L3 12.5h10z" {OUTLINE} stroke-linejoin="round"/>',
    "physics": f'<path d="M1.5 14Q4 3 9 4.5" {OUTLINE}/><circle cx="12" cy="6.5" r="3"/>',
    "material": '<path fill-rule="evenodd" d="M8 1.5a6.5 6.5 0 1 0 .01 0z'
    'M5.8 3.8a1.7 1.7 0 1 0 .01 0z"/>',
    "map": f'<path d="M2 13.5h4V9h4.5V5" {OUTLINE}/><circle cx="10.5" cy="3.5" r="2.3"/>',
    "move": f'<path d="M8 2v12M2 8h12M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2" '
    f"{OUTLINE}/>",
    "rotate": f'<path d="M12.4 6a4.9 4.9 0 1 0 .3 3.5" {OUTLINE}/><path d="M14.5 2.5 9 6l5 2z"/>',
    "scale": f'<path d="M5 11l8-8M8.5 2.5h5v5" {OUTLINE}/><path d="M2 9h5v5H2z"/>',
    "eye": f'<path d="M1.5 8q6.5-8 13 0q-6.5 8-13 0z" {OUTLINE}/><circle cx="8" cy="8" r="2"/>',
    "hidden": f'<path d="M1.5 7q6.5 7 13 0M4 9.5l-1 2M8 11v2M12 9.5l1 2" {OUTLINE}/>',
    "empty": f'<path d="M8 9V2M8 9l6 4M8 9l-6 4" {OUTLINE}/>',
    "camera": '<rect x="1" y="4" width="9.5" height="8" rx="1.5"/><path d="M10 8l5-3.5v7z"/>',
    "bulb": '<circle cx="8" cy="6" r="4.5"/><path d="M6 11.5h4v3H6z"/>',
    "spot": f'<path d="M6 1.5h4l3 8H3z"/><path d="M8 12v2.5M4 12l-1 2M12 12l1 2" {OUTLINE}/>',
    "sun": '<circle cx="8" cy="8" r="3"/><path d="M8 1v2M8 13v2M1 8h2M13 8h2M3 3l1.5 1.5'
    f'M11.5 11.5 13 13M3 13l1.5-1.5M11.5 4.5 13 3" {OUTLINE}/>',
    "volume": f'<circle cx="8" cy="8" r="6" {OUTLINE} stroke-dasharray="2 2.7"/>'
    '<circle cx="8" cy="8" r="2"/>',
    "region": f'<path d="M6 13.5H2.5v-11h11v11H10" {OUTLINE}/>',
    "portal": f'<path d="M1.5 14h3V6a3.5 3.5 0 0 1 7 0v8h3" {OUTLINE}/>',
    "terrain": '<path d="M.5 13.5 6 3l3.2 5.6L11 6l4.5 7.5z"/>',
    "layers": f'<path d="M8 2l7 4-7 4-7-4z"/><path d="M1.5 10 8 13.7 14.5 10" {OUTLINE}/>',
    "ground": f'<path d="M1.5 13.5Q8 8 14.5 12.5" {OUTLINE}/><path d="M5.5 3h5v5.5h-5z"/>',
    "tree": '<path d="M8 1l4 5.5h-2l3.5 5.5H9v3H7v-3H2.5L6 6.5H4z"/>',
    "grass": f'<path d="M8 14V2.5M5 14q0-5-3-7.5M11 14q0-6 3-8.5" {OUTLINE}/>',
    "water": f'<path d="M1.5 5.5q2.2-3 4.3 0t4.4 0 4.3 0M1.5 10.5q2.2-3 4.3 0t4.4 0 4.3 0" '
    f"{OUTLINE}/>",
    "cloud": '<path d="M4 12.5a3 3 0 0 1-.3-6 4.2 4.2 0 0 1 8.1-.5 3.3 3.3 0 0 1 .2 6.5z"/>',
    "wind": f'<path d="M1.5 6H9a2 2 0 1 0-2-2M1.5 9.5h11a2 2 0 1 1-2 2M1.5 13h5" {OUTLINE}/>',
    "crowd": '<circle cx="8" cy="4" r="2.5"/><circle cx="3.5" cy="11.5" r="2.5"/>'
    '<circle cx="12.5" cy="11.5" r="2.5"/>',
    "down": '<path d="M3 4.5 8 12l5-7.5z"/>',
    "flag": '<path d="M3 1.5h1.5v13H3zM4.5 2.5H14L11.5 6 14 9.5H4.5z"/>',
    "key": '<path d="M8 2.5 13.5 8 8 13.5 2.5 8z"/>',
    "key_before": '<path d="M11 4l4 4-4 4-4-4zM1 8l4.5-4v8z"/>',
    "key_after": '<path d="M5 4l4 4-4 4-4-4zM15 8l-4.5-4v8z"/>',
    "loop": f'<path d="M2.5 8V7q0-2.5 2.5-2.5h6M13.5 8v1q0 2.5-2.5 2.5H5" {OUTLINE}/>'
    '<path d="M10.5 1.5l4 3-4 3zM5.5 8.5l-4 3 4 3z"/>',
    "clip": f'<path d="M3 12.5C9 12.5 7 3.5 13 3.5" {OUTLINE}/>'
    '<path d="M3 9.5l3 3-3 3-3-3zM13 .5l3 3-3 3-3-3z"/>',
    "animation": '<circle cx="9.5" cy="2.5" r="2"/>'
    f'<path d="M3.5 7.5 8.5 5.5 10.5 8H13.5M8.5 5.5 7 10 10 12V15M7 10 5.5 13H2.5" {OUTLINE}/>',
    "audio": f'<path d="M2 7v2M5 4.5v7M8 2v12M11 5.5v5M14 7v2" {OUTLINE}/>',
    "speaker": '<path d="M1.5 5.5h3L8.5 2v12l-4-3.5h-3z"/>'
    f'<path d="M10.7 6q1.3 2 0 4M12.8 3.8q3 4.2 0 8.4" {OUTLINE}/>',
    "muted": f'<path d="M1.5 5.5h3L8.5 2v12l-4-3.5h-3z"/><path d="M11 6l4 4M15 6l-4 4" {OUTLINE}/>',
    "video": '<path fill-rule="evenodd" d="M1.5 3h13v10h-13zM6.5 5.5v5L11 8z"/>',
    "font": f'<path d="M3 14 8 2l5 12M5 10h6" {OUTLINE} stroke-linejoin="round"/>',
    "screen": f'<rect x="1.5" y="2.5" width="13" height="11" rx="1.5" {OUTLINE}/>'
    '<rect x="4.5" y="5" width="7" height="2.3" rx="1"/>'
    '<rect x="4.5" y="8.7" width="7" height="2.3" rx="1"/>',
    "bake": '<path fill-rule="evenodd" d="M8.5 .8C9 4 13.3 6 13.3 10a5.3 5.3 0 0 1-10.6 0'
    "Q2.7 7.3 5 5q.2 1.7 1.2 2.2Q5.8 3 8.5 .8z"
    'M8 8.5q-2.2 2-2.2 3.2a2.2 2.2 0 0 0 4.4 0Q10.2 10.5 8 8.5z"/>',
    "dot": '<circle cx="8" cy="8" r="4"/>',
}
_KIND_COLORS = {
    "function": "#6fb1f2",
    "render": "#e58fb7",
    "statechart": "#a898f5",
    "activity": "#f2a06b",
    "behavior": "#7fd49a",
    "nfa": "#62c9c3",
    "rules": "#e3d26f",
    "fuzzy": "#f28b82",
    "network": "#c79bf2",
    "physics": "#9ccc65",
    "material": "#f2856d",
    "clip": "#5fd0e8",
    "audio": "#6fd8c0",
    "animation": "#d98cff",
    "screen": "#8fb8ff",
    "bake": "#ffa94d",
}


def icon(shape: str, color: str = theme.TEXT) -> QIcon:
    """One of the shapes, in a colour."""
    return drawn_icon(_SHAPES[shape], color)


@functools.cache
def drawn_icon(elements: str, color: str) -> QIcon:
    """Some SVG, in a square of 16."""
    made = QIcon()
    for mode, paint in ((QIcon.Mode.Normal, color), (QIcon.Mode.Disabled, theme.HOVER)):
        svg = f'<svg viewBox="0 0 16 16" fill="{paint}" color="{paint}">{elements}</svg>'
        for size in (16, 20, 24, 28, 32, 40, 48, 64):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                QSvgRenderer(svg.encode()).render(painter)
            made.addPixmap(pixmap, mode)
    return made


def kind_icon(kind: str) -> QIcon:
    """The icon of a graph file, in a shape and a colour for its kind."""
    color = _KIND_COLORS.get(kind)
    return icon(kind if color and kind in _SHAPES else "graph", color or "#e9b45f")


def file_icon(sort: str, kind: str = "") -> QIcon:
    """The icon of a file. `kind` is a graph's."""
    colors = {"python": "#8fd16a", "shader": "#f2856d", "map": theme.ACTIVE}
    return kind_icon(kind) if sort == "graph" else icon(sort, colors.get(sort, theme.DIM))


def icon_button(shape: str) -> QToolButton:
    """A small, quiet button."""
    button = QToolButton()
    button.setIcon(icon(shape, theme.DIM))
    button.setFixedSize(20, 20)
    button.setObjectName("icon")
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button

"""Screens as they run. It lists what their generated code imports, which packs rely on for ever.

To write a widget, see `wirework.nodes.widgets`.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .components import Placed, Row, Rows
    from .tree import Sheet
    from .widget import Widget

_ON_FIRST_USE = {
    "Placed": ".components",
    "Row": ".components",
    "Rows": ".components",
    "Sheet": ".tree",
    "Widget": ".widget",
}

__all__ = ["Placed", "Row", "Rows", "Sheet", "Widget"]


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_ON_FIRST_USE[name], __name__), name)

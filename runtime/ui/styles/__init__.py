"""Style keys, classes and themes. docs/styles.md has the rules."""

from .checks import SUFFIX, Fault, check_style, check_tables, check_theme
from .style import PROPERTIES, STATES, Style
from .theme import Theme, default_theme

__all__ = [
    "PROPERTIES",
    "STATES",
    "SUFFIX",
    "Fault",
    "Style",
    "Theme",
    "check_style",
    "check_tables",
    "check_theme",
    "default_theme",
]

"""Rules as text: `parse` and `read_graph` give a `RuleSet`, and the others write one out."""

from .drawing import graph_text, import_rules, redraw
from .parser import parse
from .printing import print_rules, rule_line
from .reading import read_graph

__all__ = [
    "graph_text",
    "import_rules",
    "parse",
    "print_rules",
    "read_graph",
    "redraw",
    "rule_line",
]

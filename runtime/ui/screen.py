"""The base of a compiled screen: an activity with a tree of widgets."""

from ..activity import Activity
from .tree import Tree
from .widget import Widget


class Screen(Activity):
    """One instance of a compiled screen."""

    tree: Tree

    def _changed(self, widget: Widget, field: str) -> None:
        """A saved field of one of its widgets has a new value."""

    def _touch(self) -> None:
        """Its state has changed outside a step."""

    def _fired(self, widget: Widget, exit: str) -> None:
        """One of its widgets has taken an exit."""

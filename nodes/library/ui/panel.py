"""The plain box that holds other widgets."""

from ...widgets import Widget, widget


@widget("ui.panel", children=True)
class Panel(Widget):
    """A box that arranges its children, in a column unless its style says otherwise.

    It shows nothing of its own until a style gives it a look, as the class `card` does.
    """

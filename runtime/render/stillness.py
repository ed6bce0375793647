"""Finds out whether a frame would be the same as the last one."""

from ..world import View


class Watch:
    """What a frame depends on, besides its view and its pipeline."""

    is_settled = True

    def over(self, view: View) -> View:
        """The view for the frame to read."""
        return view

    def unsettle(self) -> None:
        """Has the next frame drawn, whatever it shows."""
        self.is_settled = False

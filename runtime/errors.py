"""Faults that the runtime reports in one line, with no traceback."""


class WireworkError(Exception):
    """A fault in the user's files or machine. The message says what to do."""


class SnapshotError(WireworkError):
    """State can't be saved, or a snapshot doesn't fit. Nothing was restored."""


class RunawayError(WireworkError):
    """A graph kept reacting without ever letting time pass."""


class SaveError(SnapshotError):
    """A game wasn't saved, or wasn't loaded. `misfits` has all of a save that no longer fits."""

    def __init__(self, message: str, misfits: list[str] | None = None) -> None:
        super().__init__(message)
        self.misfits = misfits or []

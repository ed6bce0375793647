"""Faults that the runtime reports in one line, with no traceback."""


class WireworkError(Exception):
    """A fault in the user's files or machine. The message says what to do."""


class SnapshotError(WireworkError):
    """State can't be saved, or a snapshot doesn't fit. Nothing was restored."""


class RunawayError(WireworkError):
    """A graph kept reacting without ever letting time pass."""

"""Turns what the game prints into lines for the log, no faster than a person could skim them."""

from collections import deque

MAX_LINES = 40  # between two calls of `take`
MAX_LINE_BYTES = 2_000


class Printed:
    """Of a flood it keeps the end, since that is where a crash explains itself."""

    def __init__(self) -> None:
        self._lines: deque[bytes] = deque(maxlen=MAX_LINES)
        self._count = 0
        self._unfinished = b""

    def add(self, chunk: bytes) -> None:
        """Takes in some output, which may end in the middle of a line."""
        self._count += chunk.count(b"\n")
        *lines, rest = (self._unfinished + chunk).rsplit(b"\n", MAX_LINES + 1)
        self._lines += (line[: MAX_LINE_BYTES + 1] for line in lines)
        self._unfinished = rest[: MAX_LINE_BYTES + 1]

    def take(self, is_last: bool = False) -> list[str]:
        """The whole lines since the last call."""
        if is_last and self._unfinished:
            self.add(b"\n")
        skipped = self._count - len(self._lines)
        lines = [f"… {skipped:,} printed lines left out"] if skipped else []
        for line in self._lines:
            text = line[:MAX_LINE_BYTES].decode(errors="replace").rstrip("\r")
            lines.append(text + "…" * (len(line) > MAX_LINE_BYTES))
        self._lines.clear()
        self._count = 0
        return lines

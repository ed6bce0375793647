"""What the child has found out about an asset."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from PySide6.QtCore import QLocale


class Turn(NamedTuple):
    """How a model is seen, from how its thumbnail has it."""

    yaw: float = 0.0  # in degrees
    pitch: float = 0.0
    zoom: float = 1.0
    clip: str | None = None  # that poses it
    seconds: float = 0.0
    level: int = 0  # of detail


@dataclass(frozen=True)
class Facts:
    """After a fault, the rest is of the last time that the file could be read."""

    fault: str = ""
    picture: str = ""  # a PNG file
    file_bytes: int = 0
    needs: Sequence[str] = ()  # the names of the other files that it is made of
    lacks: Sequence[str] = ()  # a warning for each that is missing
    triangles: int | None = None
    objects: int = 0
    metres: Sequence[float] = ()
    materials: dict[str, dict[str, Any]] = field(default_factory=dict)  # the values of each
    joints: Sequence[tuple[str, int]] = ()  # each with its parent's place, or -1
    morphs: Sequence[str] = ()
    clips: dict[str, tuple[float, list[str]]] = field(default_factory=dict)  # seconds, and marks
    levels: Sequence[tuple[str, int, float]] = ()  # of detail: the name, triangles and error
    pixels: Sequence[int] = ()
    depth: str = ""
    about: dict[str, str] = field(default_factory=dict)  # of a sound, a video or a font
    seconds: float = 0.0
    band: str = ""  # a PNG in Base64: see `bands.py`
    cues: Sequence[tuple[float, str]] = ()  # that are inside the file
    loop_start: float = 0.0
    loop_end: float = 0.0

    def rows(self) -> dict[str, str]:
        """As people read them."""
        rows = (
            {"Length": clock_text(self.seconds) + " s" * (self.seconds < 60)} if self.band else {}
        )
        rows |= self.about
        if self.triangles is not None:
            rows["Triangles"] = f"{self.triangles:,}" + f" in {self.objects:,} parts" * (
                self.objects > 1
            )
            rows["Size"] = _by([f"{float(f'{side:.3g}'):g}" for side in self.metres]) + " m"
            rows["Materials"] = f"{len(self.materials):,}"
        for number, (name, triangles, error) in enumerate(self.levels, 1):
            off = f"{error:,.2f} m" if error >= 0.1 else f"{error * 1000:.1f} mm"
            rows[f"Level {number}"] = f"{triangles:,} triangles, {off} off" + f" ({name})" * (
                name != "generated"
            )
        if self.pixels:
            rows["Pixels"] = f"{_by(list(map(str, self.pixels)))}, {self.depth}"
        units = QLocale.DataSizeFormat.DataSizeSIFormat
        if self.file_bytes:
            rows["File"] = QLocale.c().formattedDataSize(self.file_bytes, 1, units)
        if self.needs:
            rows["Needs"] = ", ".join(self.needs[:6]) + ", …" * (len(self.needs) > 6)
        return rows


def clock_text(seconds: float, digits: int = 2) -> str:
    """Seconds, or from a minute on `m:ss`."""
    minutes, rest = divmod(round(seconds, digits), 60)
    return f"{minutes:.0f}:{rest:0{digits + 3}.{digits}f}" if minutes else f"{rest:.{digits}f}"


def _by(sides: list[str]) -> str:
    return " \N{MULTIPLICATION SIGN} ".join(sides)

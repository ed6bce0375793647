"""Holds the simplification meter's readings to a test's bounds, and says what to do."""

from collections.abc import Iterator
from pathlib import Path

from ..render.meter import Reading
from .pictures import write_pictures


def faults_of(
    reading: Reading, loss: float | None, efficiency: float, folder: Path
) -> Iterator[str]:
    """The lines of a failure, or none. Too much loss writes the pictures in the folder."""
    node = reading.node
    if loss is not None and reading.loss > loss:
        yield (
            f"{node} loses {100 * reading.loss:.3g}% of the picture, and may lose {100 * loss:g}%. "
            "Have it keep more, as with a lower `error` or `pixels`. These show where it goes:"
        )
        pictures = {each: getattr(reading, each) for each in ("plain", "simplified", "difference")}
        yield from write_pictures(folder, node.replace("/", "."), pictures)
    if reading.efficiency * (1 + reading.noise) < efficiency:
        yield (
            f"{node} has an efficiency of {reading.efficiency:.2f}, and needs {efficiency:g}. "
            f"{_advice(reading)}"
        )


def _advice(reading: Reading) -> str:
    if reading.is_idle:
        hint = " Try `alone=True`, in case another node has done its work." * bool(reading.others)
        return f"It leaves nothing out here. Measure a view where it can, or take it out.{hint}"
    counts = f"It takes {reading.plain_triangles:,} triangles down to {reading.triangles:,}"
    if reading.own_seconds > reading.simplified_seconds or reading.is_flagged:
        return f"{counts}, which doesn't repay its own time. Give it less work, or `bypass` it."
    return (
        f"{counts}. Have it leave out more, as with a higher `error` or `pixels`, or expect less."
    )

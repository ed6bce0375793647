"""How a map with no image is made from a scene's colliders."""

from dataclasses import dataclass, replace

MAX_SURVEY_SIDE = 1024


@dataclass(frozen=True)
class Survey:
    """The size of a pixel, and the measures of those who will walk on the map."""

    pixel: float
    radius: float
    height: float
    step: float
    slope: float
    layers: tuple[str, ...]
    climb: float = 3.0  # the weight of a terrain's steepest open slope
    lowest: float | None = None  # the world's Y below which ground is closed

    def spanning(self, width: float) -> "Survey":
        """With pixels that are large enough for a map so wide."""
        return replace(self, pixel=max(self.pixel, width / MAX_SURVEY_SIDE))

    def side(self, width: float) -> int:
        """How many pixels span a map. Raises `ValueError`."""
        if fault := size_fault(width, self.pixel):
            raise ValueError(fault)
        return max(1, round(width / self.pixel))


def size_fault(width: float, pixel: float) -> str | None:
    """Why there can't be a map of such pixels, if there can't."""
    if width <= pixel * MAX_SURVEY_SIDE:
        return None
    return (
        f"a map that is made from colliders has {MAX_SURVEY_SIDE:,} pixels a side at most. "
        "Make `pixel` larger, or use an image"
    )

"""Lends images to passes. One comes back when nothing refers to it, and the next pass reuses it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Size = tuple[int, int]
# Linear RGBA in 8 bits, half floats or floats; and depth: plain, compared, or with a stencil.
Format = Literal["color8", "color16", "color32", "depth", "shadow", "stencil"]

KEPT = "kept between frames"  # the first user of an image that was lent when the frame began

_BYTES = {"color8": 4, "color16": 8, "color32": 16, "depth": 4, "shadow": 4, "stencil": 8}


class Form(NamedTuple):
    """What two images must have in common for one to stand in for the other."""

    size: Size
    format: Format = "color16"
    samples: int = 1
    levels: int = 1

    @property
    def bytes(self) -> int:
        """The memory that it takes, without whatever the driver adds."""
        width, height = self.size
        pixels = sum(max(width >> i, 1) * max(height >> i, 1) for i in range(self.levels))
        return pixels * self.samples * _BYTES[self.format]

    def __str__(self) -> str:
        samples = f" x{self.samples}" if self.samples > 1 else ""
        return f"{self.size[0]}x{self.size[1]} {self.format}{samples}"


@dataclass(eq=False)
class Image:
    """One allocation."""

    form: Form
    gl: Any
    is_lent: bool = False
    is_borrowed: bool = False  # from a host program, until the frame ends
    users: list[str] = field(default_factory=list)  # the nodes that have had it in this frame


class Loan:
    """An image, for as long as this is referred to. Ending makes no OpenGL call."""

    __slots__ = ("image",)

    def __init__(self, image: Image) -> None:
        self.image, image.is_lent = image, True

    def __del__(self) -> None:
        self.image.is_lent = False


class Pool:
    """All the images that passes have asked for. With `shares` off, none is lent twice a frame."""

    def __init__(self, make: Callable[[Form], Any], release: Callable[[Image], None]) -> None:
        self._make, self._release = make, release
        self.images: list[Image] = []
        self.shares = True

    @property
    def bytes(self) -> int:
        """The memory that its images take."""
        return sum(image.form.bytes for image in self.images)

    def lend(self, form: Form, node: str) -> Loan:
        """A free image with undefined content, which is made if there is none."""
        for image in self.images:
            if not image.is_lent and image.form == form and (self.shares or not image.users):
                break
        else:
            image = Image(form, self._make(form))
            self.images.append(image)
        image.users.append(node)
        return Loan(image)

    def begin_frame(self) -> None:
        """Forgets who had what. An image that is still lent is in use, though it may come back."""
        for image in self.images:
            image.users = [KEPT] if image.is_lent else []

    def trim(self) -> None:
        """Releases the free images that this frame has had no use for."""
        for image in [each for each in self.images if not (each.is_lent or each.users)]:
            self.images.remove(image)
            self._release(image)

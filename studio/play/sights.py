"""What the studio asks to see of a pipeline, and what comes back with a frame."""

import mmap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.render import Cost, Quality, Residency
from ...runtime.render.residency.readout import Holding


class Wish(NamedTuple):
    """`thumbnails` and `images` are as `runtime.render.inspecting.inspect` takes them."""

    pipeline: str = ""  # the source of the graph whose nodes they name
    thumbnails: Mapping[str, str] = {}
    images: Mapping[str, str] = {}
    timed: bool = False
    quality: Quality = "high"


class Shot(NamedTuple):
    """A capture, and what all of its pixels come to."""

    pixels: NDArray[Any]  # bottom row first
    form: str
    attachment: str
    attachments: list[str]
    stride: int  # more than 1 if the image was too large for all of its pixels to be sent
    lows: list[float]  # of each channel, less what isn't finite, and a depth's far plane
    highs: list[float]
    nans: int  # pixels
    infinities: int
    oddities: list[list[int]]  # the x and y of each of those, if they are few

    @classmethod
    def read(cls, told: Mapping[str, Any], memory: mmap.mmap) -> "Shot":
        """Copies it out of the shared memory."""
        start, end, dtype, shape = told["pixels"]
        pixels = np.frombuffer(memory[start:end], dtype).reshape(shape)
        return cls(**{**told, "pixels": pixels})


class Drawn(NamedTuple):
    """How one frame was drawn."""

    pipeline: str
    costs: dict[str, Cost]  # of each pass, in order
    is_timed: bool
    memory: int  # the bytes that all images take, shared as they are
    quality: Quality  # in use
    fallback: str  # why that is less than was asked for
    wish: Wish | None  # which the shots answer. Most frames of a playing game have none
    thumbnails: dict[str, Shot]
    images: dict[str, Shot]
    residency: Residency | None = None  # in a timed frame, if the pipeline has a budget

    @classmethod
    def read(cls, told: Mapping[str, Any], memory: mmap.mmap) -> "Drawn":
        """From what `Probe.report` says."""
        shots = {
            group: {key: Shot.read(each, memory) for key, each in told[group].items()}
            for group in ("thumbnails", "images")
        }
        costs = {name: Cost(*each) for name, each in told["costs"].items()}
        wish = Wish(*told["wish"]) if told["wish"] else None
        if residency := told["residency"] and Residency(*told["residency"]):
            residency = residency._replace(files=tuple(map(Holding._make, residency.files)))
        return cls(**{**told, **shots, "costs": costs, "wish": wish, "residency": residency})


def as_floats(data: NDArray[Any]) -> NDArray[Any]:
    """Pixels as a shader reads them."""
    floats = data.astype(np.float32, copy=False)
    return floats / 255 if data.dtype == np.uint8 else floats

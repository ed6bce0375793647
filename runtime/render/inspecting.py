"""Takes thumbnails and whole images from the trace of a frame, as each pass ends.

It draws with images, bindings and a ledger of its own, and holds nothing of the pipeline's. So the
picture, the sharing of memory and the passes' costs are those of a frame that nobody watches.
"""

import contextlib
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from numpy.typing import NDArray

from .. import trace
from .bindings import Bindings
from .costs import Ledger
from .device import AllocationError
from .frame import Frame
from .gl_device import GlDevice
from .images import Depth, GBuffer, Sampled, Target, Texture
from .memory import Image, Loan, Pool, Size
from .renderer import Renderer
from .shaders import glsl

THUMBNAIL: Size = (160, 90)  # at most
MAX_THUMBNAILS = 64
DEPTH = "depth"


class Capture(NamedTuple):
    """An image, as it was when its pass ended."""

    pixels: NDArray[Any]  # (height, width, 4 or 1) in the image's own type, bottom row first
    form: str  # its size, format and samples
    attachment: str
    attachments: tuple[
        str, ...
    ]  # all that there are: `color`, `color 0`… or their names, and `depth`


@dataclass
class Sight:
    """What was taken of one frame. Whatever didn't run is lacking."""

    thumbnails: dict[str, Capture] = field(default_factory=dict)
    images: dict[str, Capture] = field(default_factory=dict)
    seconds: float = 0.0  # that taking them cost


@contextlib.contextmanager
def inspect(
    renderer: Renderer, thumbnails: Mapping[str, str], images: Mapping[str, str]
) -> Iterator[Sight]:
    """Watches a debug build draw one frame.

    Both mappings give an attachment for each `node.port`, or `node` for its first image. Where
    that attachment is lacking, the first is taken.
    """
    inspector = _Inspector(renderer, dict(list(thumbnails.items())[:MAX_THUMBNAILS]), images)
    renderer._stillness.forget()
    with trace.listen(inspector.note):
        yield inspector.sight


class _Inspector:
    def __init__(
        self, renderer: Renderer, thumbnails: Mapping[str, str], images: Mapping[str, str]
    ) -> None:
        self._renderer, self._thumbnails, self._images = renderer, thumbnails, images
        self.sight = Sight()
        self._attempt: object = None

    def note(self, record: trace.Record) -> None:
        device, value = self._renderer._device, record.value
        if device.ledger.costs is not self._attempt:  # a frame that fails is drawn again
            self._attempt = device.ledger.costs
            self.sight.thumbnails.clear()
            self.sight.images.clear()
        if record.kind != "value":
            return
        ports = getattr(value, "_fields", ()) if isinstance(value, tuple) else ()
        named = {f"{record.node}.{port}": getattr(value, port) for port in ports}
        for key, each in (named or {record.node: value}).items():
            if isinstance(each, Sampled | Target):
                # With no room to look at an image, the frame is still worth drawing.
                with contextlib.suppress(AllocationError):
                    self._take(device, key, each)

    def _take(self, device: GlDevice, key: str, value: Sampled | Target) -> None:
        for wanted, taken, prepare in (
            (self._thumbnails, self.sight.thumbnails, _shrunk),
            (self._images, self.sight.images, _resolved),
        ):
            for name in _matches(key, wanted.keys() - taken.keys()):
                images = _images_of(value)
                chosen = wanted[name] if wanted[name] in images else next(iter(images))
                with self._aside(device) as frame:
                    pixels = device.read_image(prepare(frame, images[chosen]))
                pixels = pixels[..., :1] if chosen == DEPTH else pixels
                taken[name] = Capture(pixels, str(images[chosen].form), chosen, tuple(images))

    @contextlib.contextmanager
    def _aside(self, device: GlDevice) -> Iterator[Frame]:
        """A frame whose work is charged to no pass, and after which all is bound as before."""
        theirs = ledger, bindings, _ = device.ledger, device.bindings, device.pool
        with ledger.paused():
            device.gl.finish()
            began = time.perf_counter()
            device.ledger = Ledger()
            device.bindings = Bindings(device)
            device.pool = pool = Pool(device.make_image, device.release_image)
            try:
                yield Frame(device, cast(Any, None), THUMBNAIL, 0.0)
            finally:
                for image in pool.images:
                    device.release_image(image)
                device.ledger, device.bindings, device.pool = theirs
                bindings.restore()
                self.sight.seconds += time.perf_counter() - began


def _matches(key: str, wanted: set[str]) -> list[str]:
    """A node with one output is traced by its name alone."""
    node, _, port = key.partition(".")
    return [w for w in wanted if w in (key, node) or (not port and w.partition(".")[0] == node)]


def _images_of(value: Sampled | Target) -> dict[str, Image]:
    if isinstance(value, Target):
        colors, depth = value._colors, value._depth
    else:
        colors, depth = ((), value) if isinstance(value, Depth) else ((value,), None)
    names = ["color"] if len(colors) == 1 else [f"color {i}" for i in range(len(colors))]
    if isinstance(value, GBuffer) and len(set(value.names) - {DEPTH}) == len(colors):
        names = value.names
    images = {name: each._image for name, each in zip(names, colors, strict=True)}
    return images | ({DEPTH: depth._image} if depth else {})


def _stand_in(image: Image) -> Loan:
    """The same memory under a loan whose end gives nothing back, and never read by comparison."""
    form = image.form
    return Loan(Image(form._replace(format="depth") if form.format == "shadow" else form, image.gl))


def _shrunk(frame: Frame, image: Image) -> Image:
    form = image.form
    scale = min(1.0, *(most / side for most, side in zip(THUMBNAIL, form.size, strict=True)))
    target = frame.target(frame.scaled(scale, form.size), colors=["color32"], clear=None)
    taps = (
        1 if form.format in ("depth", "shadow", "stencil") else 3
    )  # a mean depth lies on no surface
    shader = f"#define SAMPLES {form.samples}\n#define TAPS {taps}\n{glsl('thumbnail')}"
    comparison = image.gl.compare_func if form.format == "shadow" else ""
    try:
        if comparison:
            image.gl.compare_func = ""
        source = Texture(_stand_in(image))
        frame.fill(
            target, shader, {"source": source, "source_size": form.size, "size": target.size}
        )
    finally:
        if comparison:
            image.gl.compare_func = comparison
    return target._colors[0]._image


def _resolved(frame: Frame, image: Image) -> Image:
    """With its samples merged just as they are for a pass that reads it."""
    if image.form.samples == 1:
        return image
    if image.form.format in ("depth", "shadow", "stencil"):
        return frame.depth(Target([], Depth(_stand_in(image))))._image
    return frame.color(Target([Texture(_stand_in(image))], None))._image

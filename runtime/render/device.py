"""What a frame is drawn with. This base does the bookkeeping and no drawing, so plans use it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..errors import WireworkError
from .bindings import Attachments, Bindings, Rectangle
from .capabilities import Capabilities
from .costs import Ledger
from .images import Sampled, ShadowMap
from .memory import Form, Image, Pool, Size
from .residency.marks import streams
from .state import State

if TYPE_CHECKING:
    from .residency.keeper import Keeper

# How many frames a model or a shader is kept unused, so that a blinking object isn't loaded anew.
LINGER = 300

Resource = TypeVar("Resource")


class AllocationError(WireworkError):
    """The device can't hold an image."""


class Device:
    """Lends images, keeps resources from one frame to the next, and counts what is done."""

    keeper: "Keeper | None" = None  # while the pipeline has a budget
    lifts_budget = False  # for the meter, whose plain frames use all that there is
    loads_in_background = False  # as its renderer's
    is_behind = False  # in this frame, a video's picture has come late

    def __init__(self, capabilities: Capabilities, units: Sequence[int] = range(32)) -> None:
        self.capabilities = capabilities
        self.units = units  # for textures: as many as one shader may read
        self.ledger = Ledger()
        self.bindings = Bindings(self)
        self.pool = Pool(self.make_image, self.release_image)
        self._kept: dict[Hashable, tuple[Any, int]] = {}  # each with the last frame to keep it for
        self.textures: dict[Hashable, Any] = {}  # of materials, by their content
        self.on_close: set[Callable[[], object]] = set()  # which end threads
        self._frame = 0
        self._asked: set[Hashable] = set()  # for in this frame
        self._needed: set[Hashable] = set()  # by the last whole frame

    def check_size(self, size: Size, what: str) -> None:
        """Refuses an image that the device can't hold."""
        sides = size if isinstance(size, Sequence) else ()
        if len(sides) != 2 or not all(hasattr(side, "__index__") for side in sides):
            raise WireworkError(f"{what} needs a width and a height in whole pixels, not {size!r}")
        most = self.capabilities.max_side
        if not 1 <= min(size) <= max(size) <= most:
            raise AllocationError(
                f"{what} can't be {size[0]}x{size[1]}: "
                f"this device draws from 1 to {most} pixels a side"
            )

    def keep(self, key: Hashable, make: Callable[[], Resource], linger: int = 0) -> Resource:
        """The resource with a key, made if need be. It goes when frames stop asking for it."""
        resource = self._kept[key][0] if key in self._kept else self.make_resource(make)
        self._kept[key] = resource, self._frame + linger
        self._asked.add(key)
        return resource

    @property
    def remembers(self) -> bool:
        """Whether a pass of the last whole frame asked for an image of the frame before."""
        return any(isinstance(key, tuple) and key[:1] == ("last frame",) for key in self._needed)

    def prepare_for(self, pipeline: object, *, in_background: bool = False) -> None:
        """Starts or ends a budget's keeper, as a pipeline needs."""
        self.loads_in_background = in_background
        if self.keeper and not streams(pipeline):
            self.keeper.release()
            self.keeper = None
        elif not self.keeper and streams(pipeline):
            from .residency.keeper import Keeper

            self.keeper = Keeper(cast(Any, self))
        if self.keeper:
            self.keeper.in_background = in_background

    def begin_frame(self) -> None:
        """Starts counting afresh."""
        self.ledger.begin_frame()
        self.pool.begin_frame()
        self.bindings.forget()
        self._asked, self.is_behind = set(), False

    def end_frame(self, *, is_whole: bool = True) -> None:
        """Releases what has gone unused. A frame that failed spares what the last whole one had."""
        self.ledger.turn_to("")
        if is_whole:
            self._needed = self._asked
        for key in [key for key, (_, last) in self._kept.items() if last < self._frame]:
            if key not in self._needed:
                release(self._kept.pop(key)[0])
        self._frame += 1
        self.pool.trim()

    # What a real device overrides.

    def make_resource(self, make: Callable[[], Resource]) -> Resource:
        """Makes something to keep. Raises `AllocationError`."""
        return make()

    def make_image(self, form: Form) -> Any:
        """Allocates an image. Raises `AllocationError`."""
        return object()

    def release_image(self, image: Image) -> None:
        """Frees an image."""

    def write_image(self, image: Image, levels: Sequence[Any]) -> None:
        """Fills an image from arrays, bottom row first."""

    def bind_target(self, attachments: Attachments) -> None:
        """Draws into some images from now on."""

    def set_viewport(self, viewport: Rectangle) -> None:
        """Draws into a part of them."""

    def set_state(self, state: State, old: State | None) -> None:
        """Changes what differs from the old state."""

    def set_winding(self, is_mirrored: bool) -> None:
        """Makes clockwise triangles the front ones, or not."""

    def bind_texture(self, texture: Any, unit: int) -> None:
        """Puts a texture on a unit."""

    def clear(self, color: tuple[float, ...]) -> None:
        """Fills the target."""

    def clear_stencil(self) -> None:
        """Zeroes the target's stencil. The state must have none."""

    def share(self, data: Any) -> None:
        """Uploads the `Stage` block that every shader can read."""

    def fill(self, node: str, shader: str, uniforms: Mapping[str, Any]) -> None:
        """Runs a fragment shader over the viewport."""
        self.bindings.shader(shader)
        self.bind_images(uniforms)

    def compute(self, node: str, shader: str, result: Image, uniforms: Mapping[str, Any]) -> None:
        """Runs a compute shader over an image."""
        self.bindings.shader(shader)
        self.bind_images(uniforms)

    def bind_images(self, uniforms: Mapping[str, Any]) -> None:
        """Binds every image among some uniforms, as a program that used them all would."""
        for value in uniforms.values():
            if isinstance(value, Sampled | ShadowMap):
                self.bindings.unit_of(value._image.gl)


def release(resource: object) -> None:
    """Frees a kept resource, if it holds more than Python's memory."""
    getattr(resource, "release", lambda: None)()

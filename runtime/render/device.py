"""An OpenGL context, and the GPU objects that are kept from one frame to the next."""

import contextlib
import ctypes
import sys
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ..errors import WireworkError

if TYPE_CHECKING:
    import moderngl

Size = tuple[int, int]

# How many frames a model or a shader is kept unused, so that a blinking object isn't loaded anew.
LINGER = 300

_TEXTURE_2D, _WRAP_S, _WRAP_T = 0x0DE1, 0x2802, 0x2803
_LINUX_ADVICE = "On Debian or Ubuntu, run: sudo apt-get install libegl1 libgl1 libgl1-mesa-dri"


class Releasable(Protocol):
    """Something that holds GPU memory."""

    def release(self) -> None: ...


Resource = TypeVar("Resource", bound=Releasable)


class Surface(Protocol):
    """A window's OpenGL context, which is current inside `with`."""

    def load_opengl_function(self, name: str) -> int: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *_: object) -> None: ...
    def release(self) -> None: ...


class Device:
    """One context. It is current only inside `current()`, so that several can share a thread."""

    def __init__(self, surface: Surface | None = None) -> None:
        self.gl = _attach(surface) if surface else _headless_context()
        self._kept: dict[Hashable, tuple[Any, int]] = {}  # each with the last frame to keep it for
        self._frame = 0
        self.closed = False
        with self.gl:
            info = self.gl.info
            self.max_side: int = min(info["GL_MAX_TEXTURE_SIZE"], *info["GL_MAX_VIEWPORT_DIMS"])
            self.max_samples: int = min(self.gl.max_samples, info["GL_MAX_COLOR_TEXTURE_SAMPLES"])
            address = self.gl.mglo._context.load_opengl_function("glTexParameteri")
        self._set_texture = ctypes.CFUNCTYPE(None, *[ctypes.c_int] * 3)(address)

    @contextlib.contextmanager
    def current(self) -> Iterator[None]:
        """Directs this thread's OpenGL calls to the device."""
        if self.closed:
            raise ValueError("the renderer is closed")
        with self.gl:
            yield

    def check_size(self, size: Size, what: str) -> None:
        """Refuses an image that the device can't hold."""
        if not 1 <= min(size) <= max(size) <= self.max_side:
            raise WireworkError(
                f"{what} can't be {size[0]}x{size[1]}: "
                f"this device draws from 1 to {self.max_side} pixels a side"
            )

    def set_wrap(self, texture: "moderngl.Texture", wrap: tuple[int, int]) -> None:
        """Sets a texture's wrap modes, of which moderngl lacks the mirrored one."""
        texture.use(0)
        self._set_texture(_TEXTURE_2D, _WRAP_S, wrap[0])
        self._set_texture(_TEXTURE_2D, _WRAP_T, wrap[1])

    def keep(self, key: Hashable, make: Callable[[], Resource], linger: int = 0) -> Resource:
        """The resource with a key, made if need be. It goes when frames stop asking for it."""
        resource = self._kept[key][0] if key in self._kept else make()
        self._kept[key] = resource, self._frame + linger
        return resource

    def end_frame(self) -> None:
        """Releases what has gone unused."""
        for key in [key for key, (_, last) in self._kept.items() if last < self._frame]:
            self._kept.pop(key)[0].release()
        self._frame += 1

    def close(self) -> None:
        """Destroys the context, and with it all that it holds."""
        self.closed = True
        self._kept.clear()
        self.gl.release()


def _headless_context() -> "moderngl.Context":
    import moderngl

    linux = sys.platform.startswith("linux")
    settings: dict[str, Any] = {"backend": "egl"} if linux else {}
    try:
        return moderngl.create_context(require=330, standalone=True, **settings)
    except Exception as error:  # noqa: BLE001 (glcontext raises nothing more exact)
        advice = _LINUX_ADVICE if linux else "Install your graphics card's driver"
        raise WireworkError(
            f"pictures need OpenGL 3.3, which is lacking ({error}). {advice}"
        ) from None


def _attach(surface: Surface) -> "moderngl.Context":
    import moderngl

    with surface:
        moderngl.init_context(surface)
        return moderngl.get_context()

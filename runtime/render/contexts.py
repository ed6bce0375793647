"""Opens an OpenGL context, and finds what it can do."""

import sys
from typing import TYPE_CHECKING, Any, Protocol

from ..errors import WireworkError
from .capabilities import Capabilities
from .hosts import default_context_kept, host_context_set_aside

if TYPE_CHECKING:
    import moderngl

# The best first, since NVIDIA's drivers give just the version that is asked for. Compute shaders
# need 4.3. macOS stops at 4.1, and gives that for 3.3.
VERSIONS = (330,) if sys.platform == "darwin" else (430, 330)

_LINUX_ADVICE = "On Debian or Ubuntu, run: sudo apt-get install libegl1 libgl1 libgl1-mesa-dri"
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Surface(Protocol):
    """A window's OpenGL context, which is current inside `with`."""

    def load_opengl_function(self, name: str) -> int: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *_: object) -> None: ...
    def release(self) -> None: ...


def open_context(surface: Surface | None) -> "moderngl.Context":
    """A window's context, or else one that needs no display."""
    import moderngl

    if surface:
        with host_context_set_aside(), default_context_kept(), surface:
            moderngl.init_context(surface)
            return moderngl.get_context()
    linux = sys.platform.startswith("linux")
    settings: dict[str, Any] = {"backend": "egl"} if linux else {}
    reason = ""
    for version in VERSIONS:
        try:
            with host_context_set_aside(), default_context_kept():
                return moderngl.create_context(require=version, standalone=True, **settings)
        except Exception as error:  # noqa: BLE001 (glcontext raises nothing more exact)
            reason = str(error)
    advice = _LINUX_ADVICE if linux else "Install your graphics card's driver"
    raise WireworkError(f"pictures need OpenGL 3.3, which is lacking ({reason}). {advice}")


def probe(gl: "moderngl.Context") -> Capabilities:
    """Asks the current context."""
    info = gl.info
    name = info["GL_RENDERER"]
    return Capabilities(
        name,
        max_side=min(info["GL_MAX_TEXTURE_SIZE"], *info["GL_MAX_VIEWPORT_DIMS"]),
        max_samples=min(
            gl.max_samples,
            info["GL_MAX_COLOR_TEXTURE_SAMPLES"],
            info["GL_MAX_DEPTH_TEXTURE_SAMPLES"],
        ),
        compute=gl.version_code >= 430,
        hardware=not any(word in name.lower() for word in _SOFTWARE),
        block_formats=_block_formats(gl),
    )


def _block_formats(gl: "moderngl.Context") -> tuple[str, ...]:
    """BC4 and BC5 are in OpenGL 3.0, and BC7 in 4.2, which macOS stops short of."""
    has_s3tc = "GL_EXT_texture_compression_s3tc" in gl.extensions
    has_bptc = gl.version_code >= 420 or "GL_ARB_texture_compression_bptc" in gl.extensions
    return ("bc1", "bc2", "bc3") * has_s3tc + ("bc4", "bc5") + ("bc7",) * has_bptc

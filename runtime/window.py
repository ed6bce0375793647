"""A window to play a game in."""

import contextlib
import itertools
import os
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, Self

from .errors import WireworkError
from .game import Game
from .input.devices import Devices
from .player_settings import BUILT_IN
from .render import AllocationError, Quality, Renderer
from .render.contexts import VERSIONS
from .render.hosts import host_context_set_aside
from .render.memory import Size
from .render.renderer import Pipeline
from .window_input import Listener
from .world import View

_IDLE_SECONDS = 0.05  # how long a frame waits while there is nothing to draw on


class Window:
    """A resizable window that shows views. Use it from the main thread.

    `size` is in the desktop's units, so on a HiDPI screen the picture has more pixels than that.
    The other arguments are those of `Renderer`.

    Attributes:
        renderer: What draws its pictures. Its `pipeline` and `quality` may be changed.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        folder: str | os.PathLike[str],
        size: Size,
        title: str = "Wirework",
        vsync: bool = True,
        *,
        quality: Quality = "high",
    ) -> None:
        self._surface = _Surface(size, title, vsync)
        self._devices = Devices()
        self._wishes: Mapping[str, Any] = BUILT_IN  # the player's settings, as they last were
        self._refused: Size | None = None  # the last size that the device had no room for
        self.renderer = Renderer(
            pipeline, folder, size, quality=quality, _open_surface=self._open_surface
        )
        self.renderer.loads_in_background = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send_input(self, game: Game) -> None:
        """Gives a game what the player has done since the last call, for its next tick.

        The window also follows changes of the game's `quality` and `fullscreen` settings.
        """
        if self._surface.handle is not None:
            self._follow({**BUILT_IN, **game.preferences._to_come()})
            self._listener.poll(game)
        self._devices.send_to(game)

    def show(self, view: View) -> bool:
        """Draws and presents one frame. False means that it was closed, maybe by Escape."""
        glfw, handle = self._surface.glfw, self._surface.handle
        if handle is None:
            return False
        glfw.poll_events()
        if glfw.window_should_close(handle):
            return False
        size = glfw.get_framebuffer_size(handle)
        if min(size) < 1 or glfw.get_window_attrib(handle, glfw.ICONIFIED):
            glfw.wait_events_timeout(_IDLE_SECONDS)
            return True
        self._draw(view, size)
        self.renderer._copy_to_window(size)
        with host_context_set_aside(), self._surface:
            glfw.swap_buffers(self._surface.handle)
        return True

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the last frame as a PNG."""
        self.renderer.save(path)

    def close(self) -> None:
        """Closes the window. Closing twice does no harm."""
        self.renderer.close()
        self._surface.release()

    def _follow(self, wishes: Mapping[str, Any]) -> None:
        before, self._wishes = self._wishes, wishes
        if wishes["quality"] != before["quality"]:
            self.renderer.quality = wishes["quality"]
        if wishes["fullscreen"] != before["fullscreen"]:
            self._surface.fill_screen(wishes["fullscreen"])

    def _draw(self, view: View, size: Size) -> None:
        """A window that outgrows the device goes on at its old size, stretched."""
        if size not in (self.renderer.size, self._refused):
            try:
                self.renderer.resize(size)
                self.renderer.draw(view)
                return
            except AllocationError:
                self._refused = size
        self.renderer.draw(view)

    def _open_surface(self) -> "_Surface":
        """A context belongs to its window, so one that is lost takes the window with it."""
        if self._surface.is_taken:
            self._surface = self._surface.successor()
            self._devices.release_all()
        self._surface.is_taken = True
        self._listener = Listener(self._surface.glfw, self._surface.handle, self._devices)
        return self._surface


class _Surface:
    """A glfw window, as the OpenGL context that a renderer draws with."""

    def __init__(self, size: Size, title: str, vsync: bool) -> None:
        if min(size) < 1:
            raise WireworkError(f"a window can't be {size[0]}x{size[1]}")
        import glfw

        self.glfw: Any = glfw
        self.is_taken = False  # by a renderer
        self._title, self._vsync = title, vsync
        self._windowed: tuple[int, int, int, int] | None = None  # its place, while in full screen
        with _or_headless("there is no display to open a window on"):
            if not glfw.init():
                raise WireworkError
        problem = "the display can't open a window with OpenGL 3.3"
        with host_context_set_aside(), _or_headless(problem):
            glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
            glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)  # macOS has no other kind
            glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
            strategies = glfw.LOSE_CONTEXT_ON_RESET, glfw.NO_ROBUSTNESS
            for version, robustness in itertools.product(VERSIONS, strategies):
                glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, version // 100)
                glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, version // 10 % 10)
                glfw.window_hint(glfw.CONTEXT_ROBUSTNESS, robustness)
                self.handle: Any = glfw.create_window(*size, title, None, None) or None
                if self.handle is not None:
                    break
            else:
                raise WireworkError
        with host_context_set_aside(), self:
            glfw.swap_interval(int(vsync))

    def successor(self) -> "_Surface":
        """Another window, in this one's place."""
        glfw, was_full = self.glfw, self._windowed is not None
        self.fill_screen(False)
        width, height = (max(1, side) for side in glfw.get_window_size(self.handle))
        other = _Surface((width, height), self._title, self._vsync)
        glfw.set_window_size(other.handle, width, height)  # it was scaled to the monitor again
        if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # which tells no window where it is
            glfw.set_window_pos(other.handle, *glfw.get_window_pos(self.handle))
        if glfw.get_window_attrib(self.handle, glfw.MAXIMIZED):
            glfw.maximize_window(other.handle)
        other.fill_screen(was_full)
        return other

    def fill_screen(self, is_full: bool) -> None:
        """That of the monitor which it is on, in the desktop's own mode, so nothing switches."""
        glfw, handle = self.glfw, self.handle
        if is_full == (self._windowed is not None):
            return
        if self._windowed:
            glfw.set_window_monitor(handle, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        elif monitors := glfw.get_monitors():
            is_placed = glfw.get_platform() != glfw.PLATFORM_WAYLAND
            x, y = glfw.get_window_pos(handle) if is_placed else (0, 0)
            width, height = glfw.get_window_size(handle)
            self._windowed = x, y, width, height
            middle = x + width // 2, y + height // 2
            monitor = next((each for each in monitors if self._shows(each, *middle)), monitors[0])
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        with host_context_set_aside(), self:
            glfw.swap_interval(int(self._vsync))  # which some drivers forget

    def _shows(self, monitor: Any, x: int, y: int) -> bool:
        left, top = self.glfw.get_monitor_pos(monitor)
        width, height = self.glfw.get_video_mode(monitor).size
        return left <= x < left + width and top <= y < top + height

    def load_opengl_function(self, name: str) -> int:
        return self.glfw.get_proc_address(name) or 0

    def __enter__(self) -> None:
        self._before = self.glfw.get_current_context()  # glfw keeps a note of its own
        self.glfw.make_context_current(self.handle)

    def __exit__(self, *_: object) -> None:
        self.glfw.make_context_current(self._before or None)

    def release(self) -> None:
        if self.handle is not None:
            self.glfw.destroy_window(self.handle)
            self.handle = None
            # macOS takes a window away with its next events. glfw stays: a host may be using it.
            self.glfw.poll_events()


@contextlib.contextmanager
def _or_headless(problem: str) -> Iterator[None]:
    """Explains a failure with glfw's own reason, which it gives as a warning."""
    with warnings.catch_warnings(record=True, action="always") as reasons:
        try:
            yield
        except WireworkError:
            because = f" ({reasons[-1].message})" if reasons else ""
            raise WireworkError(f"{problem}{because}. Run with --headless instead") from None

"""An ordinary moderngl program, whose post-processing is a render graph.

    python main.py           # Up and Down change the mist
    python main.py --debug   # graphs/post.graph.toml is reloaded whenever you save it

After an edit, `wirework compile graphs/post.graph.toml -o compiled` brings `compiled` up to date.
"""

import sys
from pathlib import Path

import glfw
import moderngl
from compiled.post import Post
from stones import Stones

from wirework.runtime.hosting import Runner
from wirework.runtime.render import HostRenderer

HERE = Path(__file__).parent


class App:
    """All but the window, so that tests can draw it too."""

    def __init__(self, ctx: moderngl.Context, size: tuple[int, int]) -> None:
        self.stones = Stones(ctx, size)
        self.post = HostRenderer(Post(), HERE)
        self.mist = 0.3

    def draw(self, screen: moderngl.Framebuffer, seconds: float) -> None:
        stones = self.stones
        stones.resize(screen.viewport[2:])
        stones.draw(seconds)
        self.post.draw(
            {"color": stones.color, "depth": stones.depth, "mist": self.mist},
            target=screen,
            view=stones.view,
            projection=stones.projection,
            time=seconds,
        )

    def reload_on_save(self, runner: Runner) -> None:
        def replace(graph: type[Post]) -> None:
            self.post.pipeline = graph()

        runner.follow(Post, replace)
        runner.debug(project=HERE)


def main() -> None:
    if not glfw.init():
        sys.exit("There is no display to open a window on.")
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
    window = glfw.create_window(1280, 720, "Standing stones", None, None)
    if not window:
        sys.exit("This program needs OpenGL 3.3.")
    glfw.make_context_current(window)
    glfw.swap_interval(1)
    ctx = moderngl.create_context()
    app, runner = App(ctx, glfw.get_framebuffer_size(window)), Runner()
    if "--debug" in sys.argv:
        app.reload_on_save(runner)

    before = glfw.get_time()
    while not (glfw.window_should_close(window) or glfw.get_key(window, glfw.KEY_ESCAPE)):
        glfw.poll_events()
        now = glfw.get_time()
        elapsed, before = now - before, now
        runner.advance(elapsed)
        push = glfw.get_key(window, glfw.KEY_UP) - glfw.get_key(window, glfw.KEY_DOWN)
        app.mist = max(0.0, app.mist + 0.5 * push * elapsed)
        size = glfw.get_framebuffer_size(window)
        if 0 in size:  # minimised
            glfw.wait_events()
            continue
        ctx.screen.viewport = 0, 0, *size
        app.draw(ctx.screen, now)
        glfw.swap_buffers(window)
    runner.close()
    app.post.close()
    glfw.terminate()


if __name__ == "__main__":
    main()

"""What a graph costs in a host's context, beside the same shader drawn by hand."""

import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import moderngl
import numpy as np
from _measure import Scorecard, Times
from pyglm import glm

from wirework.runtime.render import Frame, HostRenderer, Texture
from wirework.runtime.render.hosts import host_context_set_aside
from wirework.runtime.render.shaders import glsl


def shown(frame: Frame, *, color: Texture) -> Any:
    return SimpleNamespace(screen=color)


def times_at(ctx: moderngl.Context, size: tuple[int, int]) -> Times:
    """Both sides encode a texture as sRGB, and wait until that is done."""
    noise = np.random.default_rng(0).random((*size, 4)).astype("f2")
    color, screen = ctx.texture(size, 4, noise, dtype="f2"), ctx.simple_framebuffer(size)
    prelude = "#version 330\n#define SAME_SIZE\nout vec4 pixel;\n"
    program = ctx.program(f"#version 330\n{glsl('fullscreen')}", prelude + glsl("present"))
    triangle, lens = ctx.vertex_array(program, []), glm.perspective(1, 1, 0.1, 100)
    post = HostRenderer(shown)

    def by_hand() -> None:
        screen.use()
        color.use(0)
        triangle.render(vertices=3)
        ctx.finish()

    def ours() -> None:
        post.draw({"color": color}, target=screen, view=glm.mat4(), projection=lens)
        ctx.finish()

    pictures = []
    for side in (by_hand, ours):
        screen.clear()
        side()
        pictures.append(screen.read())
    assert pictures[0] == pictures[1] and any(pictures[0])
    with post:
        return Times({"by hand": (by_hand, 10), "ours": (ours, 10)}, rounds=21)


def hosted(card: Scorecard, _: Path) -> None:
    """In a tiny picture, the difference is all that a frame costs besides its passes."""
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    with host_context_set_aside():
        ctx = moderngl.create_context(standalone=True, **settings)
        tiny, whole = times_at(ctx, (4, 4)), times_at(ctx, (1280, 720))
        ctx.release()
    card.note("ms that a hosted frame adds", 1e3 * (tiny.of("ours") - tiny.of("by hand")), "")
    detail = f"{whole.of('ours') * 1e3:.2f} ms against {whole.of('by hand') * 1e3:.2f}"
    card.note(
        "time of one hosted 720p pass over moderngl's", whole.ratio("ours", "by hand"), detail
    )

"""What a render pass draws with."""

import contextlib
import copy
import functools
import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pyglm import glm

from ..assets.model import Floats
from ..errors import WireworkError
from ..maths import Color
from ..node_packs import asset_path
from ..world import Camera
from ..world.made import MadeTexture
from .capabilities import QUALITIES, Need, Quality
from .costs import Cost
from .darkening import catch_up, is_dark, put_off
from .device import LINGER, Device
from .drawing import UNDITHERED, Job
from .gl_device import GlDevice
from .images import Depth, Sampled, ShadowMap, Target, Texture, Viewport
from .made_parts import made_texture
from .memory import Form, Format, Loan, Size
from .mistakes import NotAnImageError, check_state, check_word, described, words_of
from .proxies import ProxyDrawing
from .screens.showing import with_screens
from .shaders import glsl
from .sights import LEAVES_OUT
from .stage import Stage
from .state import Objects, Parts, State
from .steps import NodesStep, Step
from .uploads import levels_of

Kept = TypeVar("Kept")
Made = TypeVar("Made", bound=Target)
Map = TypeVar("Map", bound=ShadowMap)

Uniforms = Mapping[str, Any]
Window = tuple[float, float, float, float]

_NONE: Uniforms = {}
EVERYTHING = Objects()
COVER = State()
_WHOLE: Window = 0, 0, 1, 1
_COLORS = "color8", "color16", "color32"
_BLACK = Color(0, 0, 0, 0)
_SOLID, _SEE_THROUGH = State(depth="write"), State("alpha", "test")
_OUTPUT = re.compile(r"^[ \t]*layout\s*\(\s*location\s*=\s*(\d+)\s*\)\s*out\b", re.MULTILINE)


class Frame:
    """One picture in the making, as one node sees it.

    Attributes:
        name: The node's path in the graph, such as `bloom/blur`.
        size: The picture's width and height.
        stage: The camera, the lights and the bounds of what there is to draw.
        quality: The best tier that may be used.
        device: What the device can do.
        pipeline: What `redraw` draws with. A reload gives another.
        notes: What passes leave for later ones, through any camera. Each picture starts with none.
        window: Models are drawn only within this left, bottom, right and top, in shares of `size`.
    """

    pipeline: object = None
    window: Window = _WHOLE
    _sight: tuple[Hashable, ...] = ()  # which call of `through` made it, and so on outwards
    _outer = ""  # how the names of nodes start while a pass has the scene drawn again
    _scene: Callable[["Frame"], Target] | None = None

    def __init__(
        self, device: Device, stage: Stage, size: Size, time: float, quality: Quality = "high"
    ) -> None:
        self.name = ""
        self.size = size
        self._time = time
        self.stage = stage
        if stage:  # an inspector's has none
            stage._size = size
        self.quality: Quality = quality
        self.device = device.capabilities
        self.notes: dict[Hashable, Any] = {}
        self._device = device
        self._sights = Counter[Hashable]()

    @property
    def time(self) -> float:
        """The game's, in seconds. A frame that reads it is drawn again whenever it changes."""
        self.stage._shelf.watch.reads_time = True
        return self._time

    def at(self, name: str) -> "Frame":
        """The frame for a node, to which the work that follows is charged."""
        inner = copy.copy(self)
        inner.name = f"{self.name}/{name}" if self.name else name
        self._device.ledger.turn_to(inner.name)
        return inner

    @contextlib.contextmanager
    def through(
        self,
        lens: Camera,
        pose: Floats,
        size: Size,
        *,
        projection: glm.mat4 | None = None,
        plane: glm.vec4 | None = None,
        without: str = "",
    ) -> Iterator["Frame"]:
        """A frame of the same scene through another camera, to use inside a `with` block.

        It shows only what is on the positive side of `plane`, which the camera must be behind.
        Objects with the tag `without` aren't seen, though they cast shadows.
        """
        other = copy.copy(self)
        other.size, other.window = size, _WHOLE
        self._sights[caller := (self._sight, self.name)] += 1
        other._sight = caller, self._sights[caller]
        try:
            aspect = size[0] / size[1]
            other.stage = self.stage._through(lens, pose, aspect, projection, plane, without)
            other.stage._size, other.stage._key = size, other._sight
            yield other
        finally:
            self.stage._share()
        self._device.ledger.turn_to(self.name)

    def redraws_with(self, pipeline: object, scene: Callable[["Frame"], Target]) -> None:
        """Tells `redraw` how to draw. A compiled pipeline calls this first, if it has the need."""
        self.pipeline, self._scene = pipeline, scene

    def redraw(self) -> Target:
        """The scene as the pipeline draws it for this frame's camera, up to its tone map."""
        if self._scene is None:
            raise WireworkError(
                f"node {self.name!r}: it draws the scene again, so it must be marked `@redraws`, "
                "and be in a pipeline that draws the scene on a target and has a `screen`"
            )
        self._outer = f"{self.name}/"
        target = self._scene(self)
        self._device.ledger.turn_to(self.name)
        return target

    def with_step(self, objects: Objects, step: Step, *, culls: bool = False) -> Objects:
        """A query with a step of this node's, which runs for each sight that it is drawn for.

        One that `culls` leaves out only what that sight can't see, and is skipped where a draw may
        show anything.
        """
        own = NodesStep(self.name.removeprefix(self._outer), step, culls)
        return self.stage._drawing.selection.with_step(objects, own)

    def narrow(self, objects: Objects) -> None:
        """Has a query narrow all the others of this picture, as a pipeline's `objects` does."""
        self.stage._drawing.selection.bases.append(objects)
        if objects.tag or objects.without or objects.effect:  # which may be the walls
            self.stage._shelf.notes[LEAVES_OUT] = True

    def unsettled(self) -> None:
        """Says that the next frame may differ though nothing else does, so it must be drawn."""
        self.stage._shelf.watch.unsettle()

    def shift_next(self, x: float, y: float, *, within: float) -> None:
        """Has the next frame start with a `stage.shift`, if it is later by up to some seconds."""
        if not self.stage.nesting:
            self.stage._shelf.watch.looks_back = True
            self._device.keep("next shift", list[float])[:] = x, y, self.time, within

    def _shift_as_asked(self) -> None:
        if asked := self._device.keep("next shift", list[float]):
            x, y, then, within = asked
            asked.clear()
            if 0 < self.time - then <= within:
                self.stage.shift(x, y)

    def allows(self, quality: Quality, *needs: Need) -> bool:
        """Whether a tier may be used, and the device has what it needs."""
        is_wanted = QUALITIES.index(quality) <= QUALITIES.index(self.quality)
        return is_wanted and all(map(self.device.has, needs))

    def scaled(self, scale: float, size: Size | None = None) -> Size:
        """A share of a size, or of the picture's. It is never less than a pixel."""
        width, height = size or self.size
        return max(1, int(width * scale + 0.5)), max(1, int(height * scale + 0.5))

    def path(self, asset: str) -> Path:
        """The file that an `Asset` port names."""
        return asset_path(self.stage._folder, asset)

    def keep(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """What `make` gave the first time, such as a baked `Texture`. All nodes share the keys."""
        return self._device.keep(("pass", key), lambda: (make(),), LINGER)[0]

    @property
    def last_cost(self) -> Cost:
        """What the frame before this one took. In the first, what that has taken so far."""
        self.unsettled()
        ledger = self._device.ledger
        return sum((ledger.previous or ledger.costs).values(), Cost())

    @property
    def memory(self) -> int:
        """The bytes that passes' images take now."""
        return self._device.pool.bytes

    def target(
        self,
        size: Size | None = None,
        *,
        colors: Sequence[Format] = ("color16",),
        depth: bool = False,
        stencil: bool = False,
        samples: int = 1,
        clear: Color | None = _BLACK,
        viewports: Sequence[Viewport] | None = None,
        kind: type[Made] = Target,
    ) -> Made:
        """A target to draw on. With no `clear`, it holds whatever another pass left in it.

        The size is the picture's unless one is given, and the device may allow fewer samples.
        A stencil comes with depth, and is cleared to 0.
        """
        size = size or self.size
        for each in colors:
            check_word(self.name, "colors", each, _COLORS)
        samples = 1 << max(1, min(samples, self.device.max_samples)).bit_length() - 1
        depths: Format = (
            "shadow" if issubclass(kind, ShadowMap) else "stencil" if stencil else "depth"
        )
        target = kind(
            [Texture(self._lend(Form(size, each, samples))) for each in colors],
            Depth(self._lend(Form(size, depths, samples))) if depth or stencil else None,
            viewports,
        )
        if clear is not None:
            self._bind(target)
            self._device.bindings.clear(tuple(clear))
        return target

    def shadow_map(
        self, size: Size, viewports: Sequence[Viewport], kind: type[Map] = ShadowMap
    ) -> Map:
        """A shadow map with no shadows in it yet."""
        return self.target(size, colors=(), depth=True, viewports=viewports, kind=kind)

    def blank(self, size: Size | None = None) -> Texture:
        """A transparent black image, whose `is_blank` lets the passes that read it save work."""
        texture = self.target(size, colors=["color8"])._colors[0]
        texture.is_blank = True
        return texture

    def upload(self, *levels: Any, format: Format = "color16") -> Texture:
        """A texture of a (height, width, 3 or 4) array, bottom row first, and maybe its mip levels.

        The colour is linear. In `uint8` and `uint16` the largest number stands for 1.
        """
        check_word(self.name, "format", format, _COLORS)
        pixels = levels_of(self.name, levels, format)
        height, width, _ = pixels[0].shape
        loan = self._lend(Form((width, height), format, levels=len(pixels)))
        self._device.write_image(loan.image, pixels)
        return Texture(loan)

    def sampler(self, texture: MadeTexture) -> Any:
        """A uniform's value for an image that may repeat. It is uploaded once while it lives."""
        return made_texture(self._device, texture) if isinstance(self._device, GlDevice) else None

    def fullscreen(
        self, shader: str, uniforms: Uniforms = _NONE, *, size: Size | None = None
    ) -> Texture:
        """Runs a fragment shader, which reads `uv` and sets `pixel`, over a new image."""
        target = self.target(size, clear=_BLACK if "discard" in shader else None)
        self.fill(target, shader, uniforms)
        return target._colors[0]

    def fill(
        self, target: Target, shader: str, uniforms: Uniforms = _NONE, *, state: State = COVER
    ) -> None:
        """Runs a fragment shader over a target. For the depth test it lies on the far plane."""
        check_state(self.name, state, target)
        self._bind(target)
        self._device.bindings.state(_masked(state, target, shader)._replace(cull="none"))
        self._device.fill(self.name, shader, uniforms)
        cost = self._device.ledger.current
        cost.draws, cost.triangles = cost.draws + 1, cost.triangles + 1

    def draw_quads(
        self, target: Target, vertex: str, shader: str, uniforms: Uniforms, count: int
    ) -> None:
        """Blends quads over what isn't nearer. A vertex shader places six `gl_VertexID` of each."""
        device, state = self._device, State("alpha", "test" if target._depth else "off", "none")
        if isinstance(device, GlDevice):
            prelude = f"{glsl('stage')}layout(location = 0) out vec4 pixel;"
            program = device.program(self.name, glsl("stage") + vertex, prelude, shader)
            self._bind(target)
            device.bindings.state(_masked(state, target, shader))
            program.use(self.name, uniforms)
            corners = device.keep(program, lambda: device.gl.vertex_array(program.gl, []))
            corners.render(vertices=6 * count)
        cost = device.ledger.current
        cost.draws, cost.triangles = cost.draws + 1, cost.triangles + 2 * count

    def compute(
        self, shader: str, uniforms: Uniforms = _NONE, *, size: Size | None = None
    ) -> Texture:
        """Runs a compute shader for each pixel of a new image, which it stores in `result`."""
        if not self.device.compute:
            raise WireworkError(
                f"node {self.name!r}: {self.device.name} has no compute shaders. "
                "Give the pass an alternative, with a render.quality node"
            )
        result = self.target(size)._colors[0]
        self._device.compute(self.name, shader, result._image, uniforms)
        self._device.ledger.current.draws += 1
        return result

    def draw_models(
        self,
        target: Target,
        shader: str,
        uniforms: Uniforms = _NONE,
        *,
        parts: Parts = "opaque",
        objects: Objects = EVERYTHING,
        state: State | None = None,
        geometry: str = "",
        dithered: bool = True,
    ) -> None:
        """Draws some objects with a fragment shader, in each of the target's viewports.

        The shader can call `surface()` and read the lights, and sets `pixel`, with its colour
        multiplied by its alpha. Blended parts come farthest first, and by default write no depth.
        With a `geometry` stage, which reads `corner(i)`, there is no `surface()`. With one, or
        if not `dithered`, an object that dissolves is drawn whole while most of it shows.
        """
        state = state or (_SEE_THROUGH if parts == "blended" else _SOLID)
        check_word(self.name, "parts", parts, words_of(Parts))
        check_state(self.name, state, target)
        state = _masked(state, target, shader)
        if not dithered:
            uniforms = {**uniforms, UNDITHERED: True}
        if not geometry:
            uniforms = {**uniforms, **self._behind(target, uniforms, objects, parts)}
        viewports, camera = target.viewports, self.stage.view_projection
        if viewports is None:
            viewports = [_cropped(camera, target.size, self.window)]
        stage, lights = self.stage, self.stage.lights
        casts = isinstance(target, ShadowMap) and state.depth == "write"
        for number, viewport in enumerate(viewports):
            matrix, light = viewport.view_projection, viewport.light
            is_cameras = target.viewports is None or matrix is camera
            hidden = stage._hidden if is_cameras else ()
            sight = functools.partial(
                stage._sight,
                matrix,
                viewport.rectangle[2:],
                place=None if is_cameras else (light, number),
                light=lights[light] if 0 <= light < len(lights) else None,
                is_clamped=state.clamp,
                is_bounded=not geometry,
                sees_through=bool(hidden) or _sees_through(objects, state, is_cameras),
            )
            seen = {**uniforms, "ww_view_projection": matrix}
            own = sight(may_darken=casts and not stage._hidden)
            job = Job(self.name, shader, objects, parts, state, seen, geometry, own, hidden)
            if isinstance(target, ShadowMap) and is_dark(self, target, number, job):
                put_off(self, target, number, job._replace(sight=sight()))
                continue
            catch_up(self, target, job)
            self._bind(target, viewport.rectangle)
            stage._drawing.draw(job)

    def with_proxies(self, objects: Objects, proxy: str) -> "Frame":
        """A frame that draws only some objects, each as a `box`, a `hull` or a model file."""
        other = copy.copy(self)
        if isinstance(self._device, GlDevice):
            other.stage = copy.copy(self.stage)
            other.stage._drawing = ProxyDrawing(self.stage._drawing, objects, proxy)
        return other

    def with_screens(self, color: Texture) -> Texture:
        """An image with the game's screens over it, at the picture's size. It is done once."""
        return with_screens(self, color)

    def offer(self, name: str, texture: Texture) -> None:
        """Lets materials read an image as `pipeline:NAME`, for the rest of the frame."""
        flipped = self.fullscreen(glsl("flip"), {"source": texture}, size=texture.size)
        self.stage._drawing.offered[name] = flipped

    def _behind(self, target: Target, given: Uniforms, objects: Objects, parts: Parts) -> Uniforms:
        """What materials may read of a target. It is copied only if one of them does."""
        reads_color, reads_depth = self.stage._drawing.looks_behind(objects, parts)
        color, depth = given.get("scene_color"), given.get("scene_depth")
        if reads_color and not color and target._colors:
            color = self.color(target, copy=True)
        if reads_depth and not depth and target._depth and not isinstance(target, ShadowMap):
            depth = self.depth(target, copy=True)
        return {
            "ww_target_size": target.size,
            "ww_behind_color": color,
            "ww_behind_depth": depth,
            "ww_has_depth": bool(depth),
        }

    def color(self, target: Target, index: int = 0, *, copy: bool = False) -> Texture:
        """A target's colour, with its samples merged. Only a copy is spared by later drawing."""
        if index >= len(target._colors):
            raise WireworkError(f"node {self.name!r}: its target has no colour to read")
        source = target._colors[index]
        if target.samples == 1 and not copy:
            return source
        result = self.target(target.size, colors=[source._image.form.format], clear=None)
        self.fill(
            result, f"#define SAMPLES {target.samples}\n{glsl('resolve')}", {"source": source}
        )
        return result._colors[0]

    def depth(self, target: Target, *, copy: bool = False, nearest: bool = False) -> Depth:
        """A target's depth. Only a copy is spared by later drawing.

        Each pixel has the depth of its farthest sample, or of its `nearest`.
        """
        if target._depth is None or isinstance(target, ShadowMap):
            raise WireworkError(f"node {self.name!r}: its target has no depth to read")
        if target.samples == 1 and not copy:
            return target._depth
        result = self.target(target.size, colors=(), depth=True, clear=None)
        pick = "min" if nearest else "max"
        shader = f"#define SAMPLES {target.samples}\n#define PICK {pick}\n{glsl('resolve_depth')}"
        self.fill(result, shader, {"source": target._depth}, state=State(depth="replace"))
        assert result._depth
        return result._depth

    def recall(self, size: Size | None = None, *, settles: bool = False) -> Texture:
        """What this node was given to `remember` in the last frame, at a size. At first, black.

        Each frame is then drawn, unless the pass `settles`: it ignores this while time stands.
        """
        watch = self.stage._shelf.watch
        watch.looks_back, watch.is_settled = True, watch.is_settled and settles
        size, last = size or self.size, self._remembered()
        if not last:
            return self.target(size)._colors[0]
        return last[0] if last[0].size == size else self._stretched(last[0], size)

    def remember(self, color: Texture) -> None:
        """Keeps an image for this node's next `recall`."""
        if not isinstance(color, Sampled):
            raise NotAnImageError(
                f"node {self.name!r}: what it is to remember is {described(color)}. "
                "The pass that gives that must return a Texture"
            )
        if color._image.is_borrowed:
            color = self._stretched(color, color.size)
        self._remembered()[:] = [color]

    def _remembered(self) -> list[Texture]:
        return self._device.keep(("last frame", self.name, self._sight), list[Texture])

    def _stretched(self, source: Sampled, size: Size) -> Texture:
        return self.fullscreen(glsl("copy"), {"source": source}, size=size)

    def _lend(self, form: Form) -> Loan:
        self._device.check_size(form.size, f"node {self.name!r}: its target")
        form = form._replace(size=(int(form.size[0]), int(form.size[1])))
        self._device.ledger.current.bytes += form.bytes
        return self._device.pool.lend(form, self.name)

    def _bind(self, target: Target, viewport: tuple[int, int, int, int] | None = None) -> None:
        images = tuple(each._image for each in target._colors)
        depth = target._depth._image if target._depth else None
        self._device.bindings.target((images, depth), viewport or (0, 0, *target.size))


def _cropped(camera: glm.mat4, size: Size, window: Window) -> Viewport:
    """A viewport of the pixels in a window, each of which shows what it would with none."""
    if window == _WHOLE:
        return Viewport(camera, (0, 0, *size))
    x, y = (min(max(math.floor(window[i] * size[i]), 0), size[i] - 1) for i in (0, 1))
    right, top = (min(math.ceil(window[2 + i] * size[i]), size[i]) for i in (0, 1))
    width, height = max(right - x, 1), max(top - y, 1)
    zoom = glm.scale(glm.vec3(size[0] / width, size[1] / height, 1))
    middle = glm.vec3((2 * x + width) / size[0] - 1, (2 * y + height) / size[1] - 1, 0)
    return Viewport(zoom * glm.translate(-middle) * camera, (x, y, width, height))


def _sees_through(objects: Objects, state: State, is_cameras: bool) -> bool:
    """Whether what is behind a wall may show in a draw. A test alone is against others' depth."""
    if state.depth == "write":
        # A light's casters are those that list its effect, and walls are taken to be among them.
        return bool(objects.without or objects.tag or (objects.effect and is_cameras))
    return state.depth != "test" or bool(objects.without)


def _masked(state: State, target: Target, shader: str) -> State:
    """Spares the colours for which a shader has no output: OpenGL would make them undefined."""
    if len(target._colors) < 2 or state.color is not True:
        return state
    written = {0, *map(int, _OUTPUT.findall(shader))}
    colors = tuple(index in written for index in range(len(target._colors)))
    return state if all(colors) else state._replace(color=colors)

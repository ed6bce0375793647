"""A 3D view inside a screen."""

from typing import Annotated

from ....runtime.assets import MODEL_SUFFIXES
from ... import Asset, Range, Refers, Unit
from ...widgets import Painter, State, Tied, Touch, Widget, widget
from ._choosing import Choice, chosen

_DRAG, _STEP = 0.6, 15.0  # degrees for each unit that the pointer moves, and for each key
_SIDE = 200.0
_PASSES = ["wirework:effects/brought/viewports.graph.toml"]

Degrees = Annotated[float, Unit("°")]


@widget("ui.viewport", children=True)
class Viewport(Widget):
    """Shows a model, framed and lit on its own, or what one of the scene's cameras sees.

    It is drawn again only when that changes.
    """

    model: Annotated[str, Asset(*MODEL_SUFFIXES, form="model"), "It need not be in the scene."] = ""
    choices: Annotated[list[str], Asset(*MODEL_SUFFIXES, form="model"), "Other models."] = []  # noqa: RUF012
    choice: Choice = ""
    camera: Annotated[str, "In place of a model: the path of a scene.camera, maybe hidden."] = ""
    yaw: Annotated[Degrees, Tied, "How far round the model it looks from."] = 30.0
    pitch: Annotated[Degrees, Tied, Range(-89, 89), "How far above it."] = 15.0
    spin: Annotated[float, Unit("°/s"), "How fast the model turns by itself."] = 0.0
    zoom: Annotated[float, Range(0.1, 10), "At 1, all of the model fits however it turns."] = 1.0
    draggable: Annotated[bool, "Whether the player turns it, by pointer or left and right."] = False
    exposure: Annotated[float, Range(0), "Multiplies the light."] = 1.0
    rate: Annotated[float, Range(0), Unit("Hz"), "A camera's most pictures a second, or 0."] = 0.0
    effects: Annotated[
        list[str],
        Asset(".graph.toml"),
        Refers("effect"),
        "What gives a camera's picture the pipeline's sky, shadows and fog.",
    ] = _PASSES
    grip: Annotated[list[float], State] = []  # noqa: RUF012 (the yaw and pitch as it was taken)

    @property
    def showing(self) -> str:
        """The path of the model, if it shows one."""
        return chosen(self.choice, self.choices, self.model)

    def measure(self, width: float | None) -> tuple[float, float]:
        return (0.0, 0.0) if width == 0 else (_SIDE, _SIDE)

    def paint(self, painter: Painter) -> None:
        from ._viewport_feeds import CameraFeed, ModelFeed

        key, radius = self.cache.setdefault("viewport", object()), painter.style.radius
        if self.showing:
            yaw = self.yaw - (self.spin * self.context.time if self.spin and self.screen else 0.0)
            feed = ModelFeed(key, self.showing, yaw % 360, self.pitch, self.zoom, self.exposure)
        elif self.camera:
            feed = CameraFeed(key, self.camera, self.rate, self.exposure)
        else:
            return
        area = painter.rect if self.children else painter.content
        radius = [max(each - max(area[:2]), 0.0) for each in radius]
        painter.image(area, feed, fit="stretch", radius=radius)

    def tick(self) -> None:
        if self.spin and self.showing:  # the angle is a formula, so it isn't saved
            self.repaint()

    def takes_focus(self) -> bool:
        return self.draggable

    def on_press(self, touch: Touch) -> bool:
        if self.draggable:
            self.grip = [self.yaw, self.pitch]
        return self.draggable

    def on_drag(self, touch: Touch) -> bool:
        if self.draggable and self.grip:
            self.yaw = self.grip[0] - (touch.x - touch.from_x) * _DRAG
            self.pitch = min(max(self.grip[1] + (touch.y - touch.from_y) * _DRAG, -89.0), 89.0)
        return self.draggable

    def on_step(self, right: int, down: int) -> bool:
        if self.draggable:
            self.yaw -= right * _STEP
        return self.draggable and bool(right)

    def reading(self) -> str:
        return self.showing or self.camera

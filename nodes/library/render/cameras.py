"""Pictures from a scene's other cameras, for passes and materials to read and objects to show."""

from dataclasses import dataclass
from typing import Annotated

from ....runtime import WireworkError
from ....runtime.render import Frame, Objects, Quality, State, Target, Texture, redraws
from ....runtime.world import Fixture
from ... import InPlace, Range, Unit, node
from .sights import Rate, Shutter, Tier, redrawn

Side = Annotated[int, Range(1, 4096), Unit("px")]

SCREEN = """
uniform sampler2D picture;
uniform vec3 brightness;

void main() {
    vec2 at = surface().uv;  // glTF's run down the image
    pixel = vec4(texture(picture, vec2(at.x, 1.0 - at.y)).rgb * brightness, 1.0);
}
"""


@dataclass(frozen=True)
class Monitor:
    """What a `scene.monitor` holds."""

    camera: str
    size: tuple[int, int] = (512, 288)
    rate: float | None = None
    brightness: float = 1.0
    quality: Quality = "high"


@dataclass(eq=False)
class _Feed(Shutter):
    picture: Texture | None = None


@node("render.camera")
@redraws
def camera(
    frame: Frame,
    camera: Annotated[str, "The path of a scene.camera, which may be hidden."],
    width: Side = 512,
    height: Side = 288,
    rate: Rate = None,
    quality: Tier = "high",
    name: Annotated[str, "Materials then read it as the texture `pipeline:NAME`."] = "",
) -> Texture:
    """What another of the scene's cameras sees, before the tone map."""
    monitor = Monitor(camera, (width, height), rate, quality=quality)
    if name:
        frame.offer(name, _last(frame, monitor, camera))
    if _film(frame, monitor, camera, frame.name) and name:
        frame.offer(name, _last(frame, monitor, camera))
    return _last(frame, monitor, camera)


@node("render.film_monitors")
@redraws
def film_monitors(frame: Frame) -> int:
    """Takes the pictures of each `scene.monitor`, and says how many those are."""
    monitors = [(each, _camera_of(frame, each)) for each in frame.stage.fixtures(Monitor)]
    for each, path in monitors:  # so that each shows in the others' pictures
        frame.offer(each.path, _last(frame, each.data, path))
    is_new: dict[_Feed, bool] = {}  # like monitors of one camera share its picture
    for each, path in monitors:
        feed = _feed(frame, each.data, path)
        if feed not in is_new and _is_watched(frame, each, path):
            is_new[feed] = _film(frame, each.data, path, each.path)
        if is_new.get(feed):
            frame.offer(each.path, _last(frame, each.data, path))
    return len(monitors)


@node("render.monitors")
def monitors(frame: Frame, target: Annotated[Target, InPlace("opaque")]) -> Target:
    """Shows the picture of each `scene.monitor` on its object, by the model's UVs."""
    for each in frame.stage.fixtures(Monitor):
        picture = _last(frame, each.data, _camera_of(frame, each))
        brightness = [channel * each.data.brightness for channel in each.tint[:3]]
        uniforms = {"picture": picture, "brightness": tuple(brightness)}
        screen = Objects(tag=each.parent_tag)
        frame.draw_models(target, SCREEN, uniforms, objects=screen, state=State(depth="test"))
    return target


def _is_watched(frame: Frame, monitor: Fixture[Monitor], path: str) -> bool:
    """One that is out of sight keeps its last picture, which a mirror may still show."""
    screen, is_new = Objects(tag=monitor.parent_tag), not _feed(frame, monitor.data, path).picture
    return is_new or not frame.stage.count(screen) or frame.stage.sees(screen)


def _camera_of(frame: Frame, monitor: Fixture[Monitor]) -> str:
    """The nearest of that path, so that each copy of a prefab has its own."""
    above, wanted = monitor.path.split("/"), monitor.data.camera
    paths = ("/".join([*above[:count], wanted]) for count in range(len(above), -1, -1))
    return next((path for path in paths if path in frame.stage.cameras), wanted)


def _feed(frame: Frame, monitor: Monitor, path: str) -> _Feed:
    return frame.keep(("feed", path, monitor.size, monitor.rate, monitor.quality), _Feed)


def _last(frame: Frame, monitor: Monitor, path: str) -> Texture:
    return _feed(frame, monitor, path).picture or frame.blank((1, 1))


def _film(frame: Frame, monitor: Monitor, path: str, node: str) -> bool:
    """Takes a picture if one is due. Until it is whole, all that shows it shows the last."""
    feed, cameras = _feed(frame, monitor, path), frame.stage.cameras
    if cameras and path not in cameras:  # a plan may have no scene
        known = ", ".join(map(repr, sorted(cameras)[:8]))
        raise WireworkError(f"node {node!r}: the scene has no camera {path[:80]!r}. It has {known}")
    moment = feed.due(frame, monitor.rate)
    if not (cameras and moment):
        return False
    with frame.through(*cameras[path], monitor.size) as other:
        feed.picture = other.color(redrawn(other, monitor.quality))
    feed.taken = moment
    return True

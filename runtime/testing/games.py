"""A game, as a test holds it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, cast

from ..events import EVERYONE
from ..game import Game
from ..maths import Vec3
from ..solo import SoloGame
from ..world import GameObject
from .graphs import GraphUnderTest
from .history import Happening
from .names import require, unknown
from .samples import POINTER, read_samples
from .session import Session
from .snapshots import read_snapshot, write_snapshot
from .values import as_payload

if TYPE_CHECKING:
    from ..audio.playbacks import Playback
    from ..crowds.chart import ChartCrowd
    from ..render import Quality, Renderer, Size
    from ..render.meter import Reading
    from .counting import Bill
    from .pictures import Pixels
    from .recording import TestRecording

__tracebackhide__ = True

PICTURE_SIZE = 320, 180
MOST_FRAMES = 600  # for the meter, which keeps a picture of each


class GameUnderTest(Game):
    """A `Game` that checks the names it is given, keeps a history, and lets no error pass."""

    _recording: "TestRecording"

    def __init__(self, session: Session, *arguments: Any, **options: Any) -> None:
        self._session, session.game = session, self
        self._samples: dict[int, list[tuple[str, list[float]]]] = {}  # by the tick that they follow
        try:
            super().__init__(*arguments, **options)
        except BaseException:
            session.game = None  # half a game has no story to tell
            raise

    def __repr__(self) -> str:
        return "the game"

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self.clock.tick

    @property
    def history(self) -> list[Happening]:
        """What its graphs have done since the start, the last `restore` or the last `forget`."""
        return self._session.happenings(None)

    def graph(self, path: str) -> GraphUnderTest:
        """A graph, by `object path/node name`, or by its object's path if that has only one."""
        return GraphUnderTest(self._session, _attached(path, "graph", self.graphs))

    def crowd(self, path: str) -> "ChartCrowd":
        """A crowd, named as a graph is. Its positions and variables are arrays."""
        return self.crowds[_attached(path, "crowd", self.crowds)]

    def object(self, path: str) -> GameObject:
        """An object, which must exist."""
        self.world._bury()
        if (thing := self.world.find(path)) is None:
            raise unknown("the game", "object", path, (each.path for each in self.world.objects))
        return thing

    def playing(self, path: str) -> list[str]:
        """The motion of each cross-fade of an object, or of its nearest animated descendant."""
        return self.world._systems["animation"].playing(self.object(path))

    def sounds(self, path: str | None = None) -> list[str]:
        """The files that are playing, oldest first: all, or those of an object and below it."""
        thing = None if path is None else self.object(path)
        return [each.sound.file for each in self.world._systems["sounds"].of(thing)]

    def _on_sound(self, playback: "Playback") -> None:
        sound, volume = playback.sound, playback.fade.after
        fields = {"object": playback.owner, "name": sound.name, "bus": sound.bus}
        fields |= {"loop": sound.loop, "volume": volume, "pitch": playback.pitch}
        told = Happening(self.tick, playback.player, "played", sound.file, fields, EVERYONE)
        self._session.history.add(told)

    def joint(self, path: str, name: str) -> Vec3:
        """Where a joint of such an object is, in world space."""
        animations = self.world._systems["animation"]
        return Vec3(animations.joint_matrix(animations.rigged(self.object(path)), name)[3])

    def send(self, event: str, /, to: str = EVERYONE, **payload: Any) -> None:
        """Sends an event to everyone, or to an object's path, at the start of the next tick."""
        self._session.names.require_sendable(event)
        if to != EVERYONE and not self.world.is_gone(to):
            self.object(to)
        super().send(event, to, **as_payload(payload))

    def step(self) -> None:
        """Runs one tick."""
        session = Session.active = self._session
        session.errors.game = self
        super().step()
        session.errors.raise_any()
        self._feed_samples()

    def play_samples(self, name: str, file: str | PathLike[str]) -> None:
        """Moves an action, a control or `control:pointer` as a file says, as its ticks come."""
        if name != POINTER:
            self.input[name]
        for tick, numbers in read_samples(file):
            self._samples.setdefault(tick, []).append((name, numbers))
        self._feed_samples()

    def advance(self, seconds: float) -> None:
        """Runs the ticks of so many seconds, without waiting."""
        self._recording.run(self.clock.whole_ticks(seconds), self.step)

    def at(self, tick: int) -> Self:
        """Runs up to and including a tick, as in `game.at(30).input.tap("jump")`."""
        if tick < self.tick:
            raise ValueError(f"tick {tick} has passed: the game is at tick {self.tick}")
        self._recording.run(tick - self.tick, self.step)
        if self.tick < tick:
            self._session.fail(f"the game has quit before tick {tick}")
        return self

    def run_until(self, condition: Callable[[], Any], within: float = 10.0) -> None:
        """Runs until a condition holds. The test fails if that takes over so many seconds."""
        self._run_until(condition, within, None)

    def forget(self) -> None:
        """Clears the history and the stubs' calls, so that expectations count from now."""
        self._session.forget()

    def snapshot(self, file: str | PathLike[str] | None = None) -> dict[str, Any]:
        """The whole game, as plain data. With a file, it is also written there."""
        return write_snapshot(super().snapshot(), file)

    def restore(self, snapshot: Mapping[str, Any] | str | PathLike[str]) -> None:
        """Goes back to a snapshot or to the file of one, and clears the history."""
        Session.active = self._session
        super().restore(read_snapshot(snapshot))
        self.forget()
        self._session.history.know(self.graphs)

    def picture(self, size: "Size" = PICTURE_SIZE, quality: "Quality" = "high") -> "Pixels":
        """Draws the game as it is now: (height, width, 3) sRGB, top row first. It needs OpenGL."""
        renderer, screens = self._renderer(size, quality), self.world._systems.loaded.get("screens")
        with cast(Any, screens).shaped(size[0] / size[1]) if screens else nullcontext():
            renderer.draw(self.view())
        self._raise_faults(renderer)
        return renderer.read()[..., :3]

    def measure(
        self,
        *nodes: str | Sequence[str],
        frames: int = 1,
        alone: bool = False,
        size: "Size | None" = None,
        quality: "Quality" = "high",
    ) -> "list[Reading]":
        """The simplification meter's reading of each node, or of all. It needs OpenGL.

        With several `frames`, the game runs a tick between each two. The size is the project's.
        """
        from ..render.meter import measure

        if not 1 <= frames <= MOST_FRAMES:
            raise ValueError(f"`frames` is from 1 to {MOST_FRAMES}, not {frames}")
        renderer = self._renderer(size or self.settings.size, quality)
        views = [self.at(self.tick + bool(number)).view() for number in range(frames)]
        readings = measure(renderer, views, *nodes, moving=frames > 1, alone=alone)
        self._raise_faults(renderer)
        return readings

    def _renderer(self, size: "Size", quality: "Quality") -> "Renderer":
        from ..render import Renderer

        session, key = self._session, (tuple(size), quality)
        Session.active = session
        if key not in session.renderers:
            pipeline = self.settings.pipeline()
            session.renderers[key] = Renderer(pipeline, self.folder, size, quality=quality)
        return session.renderers[key]

    def _raise_faults(self, renderer: "Renderer") -> None:
        session, quality = self._session, renderer.quality
        if fault := renderer.fault:
            what = f"{quality} quality failed, and {renderer.quality_in_use} was drawn: {fault}"
            session.errors.note("\n".join([what, *getattr(fault, "__notes__", ())]), None)
        session.errors.raise_any()

    def _feed_samples(self) -> None:
        for name, numbers in self._samples.pop(self.tick, ()):
            if name == POINTER:
                self.input.point(numbers or None)
            else:
                self.input.move(name, *numbers)

    def _bill(self, size: "Size | None", quality: "Quality") -> "Bill":
        from .counting import bill_of

        Session.active, view = self._session, self.view()
        pipeline = (view.scenery or self.settings).pipeline()
        return bill_of(pipeline, self.folder, view, size or self.settings.size, quality)

    def _run_until(self, condition: Callable[[], Any], within: float, graph: str | None) -> None:
        if not callable(condition):
            raise TypeError("the condition must be a function, as in `lambda: guard.is_in('flee')`")
        for _ in range(self._session.ticks(within)):
            if condition():
                return
            self.step()
        if not condition():
            self._session.fail(f"the condition didn't hold within {within:g} s", graph)


def _attached(path: str, what: str, known: Collection[str]) -> str:
    attached = [name for name in known if name.rpartition("/")[0] == path]
    if path not in known and len(attached) > 1:
        raise LookupError(f"{path!r} has several {what}s. Name one of {sorted(attached)}")
    name = attached[0] if attached and path not in known else path
    require("the game", what, name, known)
    return name


class SoloUnderTest(GameUnderTest, SoloGame):  # pyright: ignore[reportIncompatibleVariableOverride]
    """The tiny game round a graph that is tested alone."""

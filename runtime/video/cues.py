"""What a view says of a video, and the part that a `scene.video` gives its object."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..audio.parts import Emitter
from ..audio.playbacks import Playback
from ..materials.graph import FROM_PIPELINE
from ..node_packs import asset_path
from ..world import GameObject, MaterialOverride, View, World
from ..world.looks import Reel

if TYPE_CHECKING:
    from ..audio.system import Sounds

OF_A_WIDGET = "ui.video:"  # starts the `player` of the playback that a widget keeps


class Cue(NamedTuple):
    """Which picture is to show."""

    file: str
    seconds: float
    loops: bool = False


@dataclass(frozen=True)
class Film(Emitter):
    """Until it is played it has a paused playback at its start, and after its end it has none."""

    shown_as: MaterialOverride | None = None  # on its parent, by its file, as an editor shows it

    @cached_property
    def checksum(self) -> int:
        """See `Emitter`."""
        return zlib.crc32(bytes([self.waits]), Emitter.checksum.func(self))


def dress_parent(system: "Sounds", thing: GameObject) -> None:
    """A prefab's copies share their part, so only now is the path known that its material reads."""
    part, parent = thing.part, thing.parent
    if not (isinstance(part, Film) and part.shown_as and part.shown_as.reel and parent):
        return
    reel: Reel = part.shown_as.reel._replace(path=FROM_PIPELINE + thing.path)
    if reel.blend == "auto" and system.shelf.facts(part.sound.file).length:
        from .files import header_of

        if header_of(asset_path(system.world._folder, part.sound.file)).has_alpha:
            reel = reel._replace(blend="blend")
    own = replace(part.shown_as, reel=reel)
    parent.materials = tuple(own if each == part.shown_as else each for each in parent.materials)


def playback_of(system: "Sounds", thing: GameObject) -> Playback | None:
    """A `scene.video`'s, unless it has ended."""
    playbacks = (system.playbacks[each] for each in reversed(system._by_owner.get(thing.path, {})))
    return next((each for each in playbacks if each.is_emitted and not system.is_over(each)), None)


def cue_of(system: "Sounds", thing: GameObject, seconds_ago: float = 0.0) -> Cue:
    """Where a `scene.video` is."""
    part = system.emitters[thing]
    sound = part.sound
    if playback := playback_of(system, thing):
        seconds = playback.position(system.now(sound) - seconds_ago)
    else:
        seconds = part.start if thing in system.newcomers else system.shelf.facts(sound.file).length
    return Cue(sound.file, seconds, sound.loop)


def with_videos_at_start(view: View, world: World) -> View:
    """The view of a world that no game plays, for the materials that read its videos."""
    films = ((each.path, each.part) for each in world.objects if isinstance(each.part, Film))
    return replace(view, videos={path: Cue(film.sound.file, film.start) for path, film in films})


def drop_strays(system: "Sounds", widgets: Iterable[object]) -> None:
    """After an edit, silences the videos whose widgets are not among those that are left."""
    players = {getattr(each, "player", "") for each in widgets}
    for each in list(system.playbacks.values()):
        if each.player.startswith(OF_A_WIDGET) and each.player not in players:
            system._drop(each)

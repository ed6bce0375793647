"""The phase of the tick in which animation advances, and the ways for graphs to drive it."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from pyglm import glm

from ..assets.following import Following
from ..assets.loading import load_rig
from ..assets.rigs import Rig
from ..errors import WireworkError
from ..events import Event, motion_news
from ..graph import Change
from ..node_packs import asset_path
from ..scene_crowds import Member
from ..systems import System
from ..world import GameObject, View
from . import laying
from .binding import bind
from .cast import Cast
from .clip_cast import ClipCast
from .herds import Herd
from .laying import Overlay, Part
from .outgoing import Outgoing
from .parts import Animator
from .poses import Body, blend, matrices
from .readers import Group, JointReader, Showing
from .troupes import Character, Troupe

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

rig_at = Following(load_rig, most=256)


class Animations(System):
    """A newcomer gets its row when it is first needed, so that logic declares variables first."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.characters: dict[GameObject, Character] = {}  # by the object that has the model
        self.herds: dict[str, Herd] = {}  # by the crowd's path, in order
        self.overlays: dict[GameObject, Overlay] = {}
        self.said: dict[str, str] = {}  # in a game with no scene, the last motion, by path
        self.revision = 0  # changes with the way in which any object is posed
        self._arrivals: dict[GameObject, Character] = {}
        self._troupes: dict[tuple[str, str], Troupe] = {}  # in the order in which they step
        self._rig_named = functools.cache(lambda path: rig_at(asset_path(world._folder, path)))
        self._body_named = functools.cache(lambda path: Body(self._needed_rig(path)))
        self._understudies: dict[object, Cast | ClipCast] = {}  # to try saved states on
        self._readers: dict[tuple[GameObject, str], JointReader] = {}
        self._showing: tuple[object, Showing] | None = None
        self._outgoing = Outgoing(self)

    def enter(self, thing: GameObject) -> None:
        part, driver = thing.part, thing.parent
        assert isinstance(part, Animator) and thing.parent and driver
        if part.is_for_crowd:
            herd = Herd(self.world, thing, self._needed_rig(part.model), self._needed_rig)
            self.herds = dict(sorted((self.herds | {driver.path: herd}).items(), key=itemgetter(0)))
            return
        for _ in range(part.driver):
            driver = driver.parent or driver
        character = Character(
            thing.path, part, thing.parent, driver, self._troupe(part, thing.path)
        )
        self.characters[thing.parent] = self._arrivals[thing.parent] = character
        self._changed()

    def leave(self, thing: GameObject) -> None:
        assert thing.parent
        if self.herds.pop(thing.parent.path, None):
            return
        character = self.characters.pop(thing.parent)
        if self._arrivals.pop(thing.parent, None) is None:
            character.troupe.remove(character)
        self._changed()

    def prepare(self) -> None:
        """Loads the machine code that posing needs, which would hold up a level's first frame."""
        troupes = (*self._troupes.values(), *self.herds.values())
        for body in [each.cast.body for each in troupes if each.cast.body.rig.clips][:1]:
            pose = bind(next(iter(body.rig.clips.values())), body).sample(0.0)
            matrices(blend(pose, pose, 0.5))

    def settle(self) -> None:
        for thing in list(self._arrivals):
            self._admit(thing)
        for herd in self.herds.values():
            herd.gather()

    def lead(self) -> None:
        """Root motion comes before physics, which then stops it at a wall in the same tick."""
        if self._arrivals or self.herds:
            self.settle()
        if self.overlays:
            self._drop_overlays()
        self._advance(moves=True)

    def step(self) -> None:
        self._advance(moves=False)

    def add_to(self, view: View, share: float) -> View:
        if self._showing is None or self._showing[0] is not self.world._batches:
            things = (e for e in (*self.characters, *self.overlays) if e.exists and self.rig_of(e))
            showing = Showing(self, list(things), view)
            self._showing = self.world._batches, showing
        view = self._showing[1].added_to(view, share)
        return self._outgoing.added_to(view, share) if self.world._dissolving else view

    def everyone(self) -> list[Character]:
        """The objects' characters, and the agents'."""
        agents = (each for herd in self.herds.values() for each in herd.characters)
        return [*self.characters.values(), *agents]

    def snapshot(self) -> dict[str, Any]:
        from .saving import save

        return save(self)

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """What the scene, a graph or a model no longer has is passed over."""
        from .saving import plan_restore

        return plan_restore(self, saved)

    def check_newcomers(self, things: Iterable[GameObject], saved: Mapping[str, Any]) -> None:
        from .saving import check_newcomers

        check_newcomers(self, things, saved)

    # Motions and inputs.

    def character_of(self, thing: GameObject) -> Character:
        """An object's own, or else its nearest descendant's. Raises `LookupError`."""
        if isinstance(thing, Member) or thing.path in self.herds:
            raise LookupError(
                f"{thing.path!r} is of a crowd, whose agents play the motions that are named as "
                "their states, and take their inputs from their variables"
            )
        found = thing if thing in self.characters else None
        if not (found := found or next(filter(self.characters.__contains__, thing.family()), None)):
            raise LookupError(
                f"{thing.path!r} isn't animated. List an animation graph or a scene.animation "
                "among the children of the object that has the model"
            )
        return self._admit(found)

    def play(
        self, thing: GameObject, motion: str, fade: float | None = None, *, once: bool = False
    ) -> None:
        """Asks for a motion, and tells whoever waits for those whose place it takes."""
        self.world._is_nudged = True
        character = self.character_of(thing)
        cast, row = character.cast, character.row
        going = [each for each in cast.playing(row) if not cast.has_ended(row, each)]
        if isinstance(cast, ClipCast):
            cast.play(motion, row, fade, once)
        else:
            cast.play(motion, row, fade)
        now = cast.playing(row)
        for each in (each for each in dict.fromkeys(going) if each not in now):
            self.world._post(Event(motion_news(character.path, each, "interrupted")))

    def playing(self, thing: GameObject) -> list[str]:
        """The motion of each of its cross-fades. With no scene, the last that was asked for."""
        if self.world._has_no_scene:
            return [self.said[thing.path]] if thing.path in self.said else []
        character = self.character_of(thing)
        return character.cast.playing(character.row)

    # Joints and morphs.

    def rig_of(self, thing: GameObject) -> Rig | None:
        """That of an object's model, if it has one."""
        return self._rig_named(thing.model) if thing._row is not None and thing.model else None

    def body_of(self, thing: GameObject) -> Body:
        """The joints and morphs of an object's model. Raises `LookupError`."""
        if self.rig_of(thing) is None:
            raise LookupError(f"{thing.path!r} has no model with joints or morphs")
        return self._body_named(thing.model)

    def has_joint(self, thing: GameObject, joint: str) -> bool:
        """Whether an object's present model has a joint."""
        try:
            self.body_of(thing).joint(joint)
        except LookupError:
            return False
        return True

    def rigged(self, thing: GameObject) -> GameObject:
        """An object itself if it has a rig, or else its nearest descendant that has."""
        return thing if self.rig_of(thing) else next(filter(self.rig_of, thing.family()), thing)

    def posed_by(self, thing: GameObject) -> Character | None:
        """The character that poses an object's present model, if one does."""
        character = self._admit(thing) if thing in self.characters else None
        return character if character and character.troupe.model == thing.model else None

    def reader(self, things: Sequence[GameObject], joint: str) -> JointReader:
        """What reads a joint of each of some objects. Raises `LookupError`."""
        return JointReader(self, things, joint)

    def joint_matrix(self, thing: GameObject, joint: str) -> glm.mat4:
        """From a joint's space to the world's, as it stands now."""
        if (reader := self._readers.get((thing, joint))) is None:
            reader = self._readers[thing, joint] = JointReader(self, [thing], joint)
        return thing.matrix() * glm.mat4(*reader.matrices(1.0)[0].T.ravel().tolist())

    def lay(
        self,
        thing: GameObject,
        name: str,
        part: Part,
        value: float | Sequence[float],
        weight: float = 1.0,
    ) -> None:
        """Covers a joint's own position, rotation or scale, or a morph's weight, until lifted."""
        key = laying.name_in(self.body_of(thing), name, part), part
        laid, self.world._is_nudged = laying.checked(part, value, weight), True
        if thing not in self.overlays:
            self.overlays[thing] = Overlay()
            self._changed()
        self.overlays[thing].change(self.world._clock.tick)[key] = laid

    def lift(self, thing: GameObject, name: str = "", part: Part | None = None) -> None:
        """Takes away what `lay` has put on one joint or morph, or on all."""
        if overlay := self.overlays.get(thing):
            values, self.world._is_nudged = overlay.change(self.world._clock.tick), True
            for key in [key for key in values if not part or key[1] == part]:
                if not name or key[0] in (name, self._own_name(thing, name, key[1])):
                    del values[key]

    def laid(self, thing: GameObject, name: str, part: Part) -> tuple[float, ...]:
        """What `lay` would cover, as it stands now."""
        name = laying.name_in(self.body_of(thing), name, part)
        value = laying.value_in(Group(self, [thing]).pose(), 0, name, part)
        assert value is not None
        return tuple(value.tolist())

    def remodel(self, thing: GameObject) -> None:
        """An object has another model. If that has a rig, it goes on from the same playheads."""
        self._changed()
        if thing in self.characters and thing not in self._arrivals:
            self._recast(self.characters[thing])

    def _own_name(self, thing: GameObject, name: str, part: Part) -> str:
        try:
            return laying.name_in(self.body_of(thing), name, part)
        except LookupError:
            return name

    def _changed(self) -> None:
        self.revision += 1
        self._readers, self._showing = {}, None

    def _needed_rig(self, path: str) -> Rig:
        if (rig := self._rig_named(path)) is None:
            raise WireworkError(f"{path} has no joints, morphs or clips")
        return rig

    def _troupe(self, part: Animator, path: str) -> Troupe:
        if (key := (part.graph.SOURCE if part.graph else "", part.model)) not in self._troupes:
            try:
                troupe = Troupe(self.world, part, self._needed_rig(part.model), self._needed_rig)
            except WireworkError as error:
                error.args = (f"{path}, on {part.model}: {error}",)
                raise
            self._troupes = dict(sorted((self._troupes | {key: troupe}).items(), key=itemgetter(0)))
        return self._troupes[key]

    def _admit(self, thing: GameObject) -> Character:
        character = self.characters[thing]
        if thing in self._arrivals:
            try:
                character.troupe.add(character)
            except (LookupError, TypeError) as error:
                raise WireworkError(f"{character.path}: {error}") from None
            del self._arrivals[thing]
            self._changed()
            self._recast(character)
        return character

    def _recast(self, character: Character) -> None:
        """While its model has no rig, it keeps time with its first, and poses nothing."""
        thing, part, old = character.thing, character.part, character.troupe
        model = thing.model if thing.model and self.rig_of(thing) else part.model
        if model != old.model:
            new = self._troupe(replace(part, model=model), character.path)
            saved, leaving = old.cast.save_row(character.row), replace(character)
            new.add(character)
            old.characters[leaving.row], character.troupe = leaving, new
            old.remove(leaving)
            new.cast.plan_load_row(character.row, saved)()
            self._changed()

    def _advance(self, *, moves: bool) -> None:
        world, news = self.world, list[tuple[str, Event]]()
        for troupe in (*self._troupes.values(), *self.herds.values()):
            if troupe.moves == moves and troupe.characters:
                news += troupe.advance(1 / world._clock.rate)
        for _, event in sorted(news, key=itemgetter(0)):  # rows differ after a restore
            world._post(event)

    def _drop_overlays(self) -> None:
        tick = self.world._clock.tick
        kept = {k: each for k, each in self.overlays.items() if k.exists and each.is_needed(tick)}
        if len(kept) != len(self.overlays):
            self.overlays = kept
            self._changed()

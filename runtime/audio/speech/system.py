"""The lines that are being spoken, and the faces that they move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...graph import Change
from ...node_packs import asset_path
from ...spelling import nearest
from ...systems import System
from ...world import GameObject
from ..playbacks import Playback
from .faces import Mouth, morph_weights, usual_links
from .timings import tell_once
from .visemes import Cue, measures, scaled, weights_at

if TYPE_CHECKING:
    from ...scene_world import SceneWorld
    from ..system import Sounds

CLOSING = 0.08  # seconds in which a mouth shuts, and its sound fades, when a line is cut off

_WHAT = "the speech"


@dataclass
class Utterance:
    """A line under way. Its playback has the playhead, so its mouth is a formula of the tick."""

    text: str = ""
    cues: list[Cue] = field(default_factory=list)


@dataclass
class _Saved:
    utterances: dict[str, Utterance] = field(default_factory=dict)  # by their playbacks' tickets
    held: dict[str, list[str]] = field(default_factory=dict)  # the morphs that it has laid, by path


class Speech(System):
    """A tick costs it nothing while nobody speaks."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.utterances: dict[str, Utterance] = {}
        self._held: dict[str, list[str]] = {}
        self._morphs: dict[str, tuple[str, ...]] = {}  # by model

    @property
    def _sounds(self) -> "Sounds":
        return self.world._systems["sounds"]

    def under_way(self) -> list[tuple[Playback, Utterance]]:
        """The oldest comes first."""
        if not self.utterances:
            return []
        sounds = self._sounds
        found = [
            (sounds.playbacks[sounds.tickets[ticket]], each)
            for ticket, each in self.utterances.items()
            if ticket in sounds.tickets
        ]
        return sorted((e for e in found if not sounds.is_over(e[0])), key=lambda e: e[0].serial)

    def shapes(self, playback: Playback, utterance: Utterance) -> dict[str, float]:
        """The weight of each viseme that has any now."""
        now = self._sounds.now(playback.sound)
        share = 0.0 if playback.paused else min((playback.ends - now) / CLOSING, 1.0)
        return scaled(weights_at(utterance.cues, playback.position(now)), share)

    def step(self) -> None:
        """Lays the morphs of whoever speaks, and lifts those of whoever has ended."""
        if not (self.utterances or self._held):
            return
        lines, held = self.under_way(), dict[str, list[str]]()
        self.utterances = {playback.ticket: each for playback, each in lines}
        for playback, each in lines:
            if speaker := playback.owner and self.world.find(playback.owner):
                shapes = self.shapes(playback, each)
                for face, weights in self._faces(speaker, shapes | measures(shapes)):
                    held[face.path] = sorted(weights)
                    for morph, weight in weights.items():
                        self.world._systems["animation"].lay(face, morph, "weight", weight)
        for path, morphs in self._held.items():
            if face := self.world.find(path):
                for morph in set(morphs).difference(held.get(path, ())):
                    self.world._systems["animation"].lift(face, morph, "weight")
        self._held = held

    step_paused = step

    def snapshot(self) -> dict[str, Any]:
        """Empty while nobody speaks."""
        from ...plain_data import to_plain

        saved = _Saved(dict(sorted(self.utterances.items())), dict(sorted(self._held.items())))
        return {} if saved == _Saved() else to_plain(saved, _WHAT)

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """Raises `SnapshotError`."""
        from ...plain_data import from_plain

        state: _Saved = from_plain(saved, _Saved, _WHAT)

        def restore() -> None:
            self.utterances, self._held = state.utterances, state.held

        return restore

    def _faces(
        self, speaker: GameObject, shapes: Mapping[str, float]
    ) -> Iterator[tuple[GameObject, dict[str, float]]]:
        """Those with a `scene.mouth` at or below it, or else the first with the usual morphs."""
        if speaker._row is None:  # an agent of a crowd
            return
        family = speaker.family()
        mouths = [(e.parent, e.part) for e in family if e.parent and isinstance(e.part, Mouth)]
        for face, mouth in mouths:
            morphs = self._morphs_of(face)
            weights = morph_weights(mouth.links or usual_links(morphs), shapes)
            for name in weights.keys() - set(morphs) if weights else ["jawOpen"]:
                hint = f": did you mean {close!r}?" if (close := nearest(name, morphs)) else ""
                tell_once(
                    f"a scene.mouth finds no morph {name!r} in {face.model or face.path}{hint}"
                )
            yield face, {name: weights[name] * mouth.strength for name in morphs if name in weights}
        for face in () if mouths else family:
            if links := usual_links(self._morphs_of(face)):
                yield face, morph_weights(links, shapes)
                break

    def _morphs_of(self, thing: GameObject) -> tuple[str, ...]:
        """It doesn't ask the animation system, which a speaker with no face needn't load."""
        if thing._row is None or not (model := thing.model):
            return ()
        if model not in self._morphs:
            from ...assets.loading import load_rig

            rig = load_rig(asset_path(self.world._folder, model))
            self._morphs[model] = rig.morphs.names if rig else ()
        return self._morphs[model]

"""Reading who says what with which mouth shape, and tying the shapes to a model's morphs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from ...runtime.audio.playbacks import Playback
from ...runtime.audio.speech import faces
from ...runtime.audio.speech.system import Speech, Utterance
from ...runtime.audio.speech.visemes import VISEMES, Viseme, measures
from ...runtime.events import EVERYONE
from ...runtime.places import Place
from ...runtime.world import GameObject
from .. import Context, Range, Refers, Setting, node
from ..ports import Seconds
from ._sound_ports import object_at, sounds_of

Whose = Annotated[str, Refers("object"), "It means this object and those below it. `*` is all."]


def _newest(context: Context, path: str) -> Iterator[tuple[Speech, Playback, Utterance]]:
    sounds = sounds_of(context)
    if sounds and isinstance(speech := sounds.world._systems.loaded.get("speech"), Speech):
        lines = speech.under_way()
        if lines and path != EVERYONE:
            thing = object_at(context, sounds, path)
            own = {each.serial for each in sounds.of(thing)} if thing else ()
            lines = [each for each in lines if each[0].serial in own]
        yield from ((speech, *each) for each in lines[-1:])


class Line(NamedTuple):
    is_speaking: bool
    text: Annotated[str, "For subtitles. It is empty in silence."]
    speaker: Annotated[str, "The path of the object that speaks."]
    time: Annotated[Seconds, "How far it has got."]
    length: Seconds


@node("speech.line")
def line(context: Context, object: Whose = "*") -> Line:
    """What is being said. Of several lines, it tells of the newest."""
    for speech, playback, utterance in _newest(context, object):
        time = playback.position(speech.world._systems["sounds"].now(playback.sound))
        return Line(True, utterance.text, playback.owner, time, playback.length)
    return Line(False, "", "", 0.0, 0.0)


class Shape(NamedTuple):
    viseme: Annotated[str, "The one that it has most of."]
    open: Annotated[float, "From 0, when it is shut, to 1."]
    round: Annotated[float, "From 0 to 1, for the lips of `ou`."]
    weight: Annotated[float, "How much it has of the viseme `of`."]


@node("speech.mouth")
def mouth(context: Context, object: Whose = ".", of: Viseme = "aa") -> Shape:
    """The shape of a speaker's mouth now. In silence that is `sil`."""
    weights = {"sil": 1.0}
    for speech, playback, utterance in _newest(context, object):
        weights = speech.shapes(playback, utterance)
    most = max(VISEMES, key=lambda each: weights.get(each, 0.0))
    return Shape(most, **measures(weights), weight=weights.get(of, 0.0))


@dataclass(frozen=True)
class MouthMorph:
    """A morph that a shape of the mouth moves."""

    shape: Literal["open", "round", Viseme] = "open"
    morph: Annotated[str, Refers("morph")] = "jawOpen"
    weight: float = 1.0


NO_MORPHS: list[MouthMorph] = []


@node("scene.mouth")
def place_mouth(
    place: Place,
    morphs: Annotated[list[MouthMorph], Setting, "With none, their names decide."] = NO_MORPHS,
    strength: Annotated[float, Range(0, 2), "It multiplies every weight."] = 1.0,
) -> GameObject:
    """Says which morphs of its parent's model move when that, or an object above it, speaks."""
    links = tuple((each.shape, each.morph, float(each.weight)) for each in morphs)
    if not math.isfinite(strength + sum(weight for _, _, weight in links)):
        raise ValueError("its `strength` and its weights are finite")
    return place.add(part=faces.Mouth(links, float(strength)))

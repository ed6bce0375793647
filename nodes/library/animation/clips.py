"""Clips, and the travel that they give a character."""

from dataclasses import dataclass
from typing import Annotated, Any

from ....runtime.animation.binding import bind
from ....runtime.animation.cast_files import clip_in
from ....runtime.animation.playheads import Playhead
from ....runtime.assets.formats import MODEL_SUFFIXES
from ... import Asset, Range, Refers, Setting, node
from ...animation import Floats, Joint, Pose, PoseNode, Posing
from ...port_types import STR
from ...ports import Seconds

KEYED_SUFFIX = ".graph.toml"
# In generated code, a keyed clip is its class.
File = Annotated[
    Any,
    STR,
    Asset(*MODEL_SUFFIXES, KEYED_SUFFIX, form="model"),
    "Another model, or a keyed clip, whose joints have the same names.",
]


@dataclass(frozen=True)
class ClipMark:
    """An event that a clip sends as it passes a time."""

    event: Annotated[str, Refers("event")] = ""
    at: Seconds = 0.0


@node("animation.clip")
class PlayClip(Playhead):
    """Plays a clip. It starts from the beginning whenever it comes into view."""

    STEADY = True

    def start(
        self,
        clip: Annotated[
            str, Setting, Refers("clip"), "Its name, unless the file has only one."
        ] = "",
        file: File = "",
        loop: Annotated[bool, Setting, "Otherwise it plays once, and holds its end."] = True,
        marks: Annotated[list[ClipMark], Setting, "Besides the clip's own."] = [],  # noqa: B006
        sync: Annotated[bool, Setting, "In a blend, it keeps in step with the others."] = True,
    ) -> None:
        body = self.stage.body
        if isinstance(file, str):
            found = clip_in(self.stage._files(file) if file else body.rig, clip, file or "it")
        else:
            found = file.rig_clip()
        self.load(bind(found, body), loop, sync, [(each.at, each.event.strip()) for each in marks])

    def tick(
        self,
        speed: Annotated[Floats, "Below 0 it plays backwards."] = 1.0,
        offset: Annotated[Floats, Range(0, 1), "The share of it that is skipped at first."] = 0.0,
    ) -> None:
        self.set(speed, offset)

    def __call__(self, posing: Posing) -> Pose:
        return self.sample(posing)


@node("animation.root_motion")
class RootMotion(PoseNode):
    """Takes the travel out of the clips behind it, and moves the character by it instead."""

    def start(
        self,
        joint: Annotated[Joint, "The one that travels. By default, the highest that does."] = "",
        turns: Annotated[bool, Setting, "Whether the character also turns as it does."] = True,
    ) -> None:
        from ....runtime.animation import sampling_travel

        root = self.stage.joint(joint) if joint else None
        for clip in self._clips(beyond_fades=True):
            if not clip.travel:
                clip.travel = sampling_travel.RootMotion(clip.bound, root, turns)
                clip.bound = clip.travel.in_place

    def __call__(self, posing: Posing, pose: Pose) -> Pose:
        return pose

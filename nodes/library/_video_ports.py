"""The ports that a scene's video and a screen's have in common."""

from typing import Annotated

from ...runtime.assets.media_suffixes import VIDEO_SUFFIXES
from .. import Asset, Range, Setting
from ._sound_ports import SoundMark

File = Annotated[str, Asset(*VIDEO_SUFFIXES, form="media"), "MP4, WebM, MOV, MKV, AVI or OGV."]
Speed = Annotated[float, Range(0.01, 16), "Its sound's pitch changes with it."]
Marks = Annotated[list[SoundMark], Setting, "Events that it sends as it passes times in its file."]

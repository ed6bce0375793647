"""A video as a picture on a screen."""

from collections.abc import Hashable
from dataclasses import dataclass

from ...materials import Sampler
from ...video.cues import Cue
from ..frame import Frame
from ..images import Texture
from ..memory import Size
from .textures import video_for

_UPRIGHT = """
uniform sampler2D source;

void main() {
    vec4 color = texture(source, vec2(uv.x, 1.0 - uv.y));
    pixel = vec4(color.rgb * color.a, color.a);
}
"""


@dataclass(frozen=True)
class VideoFeed:
    """`key` tells widgets apart. `shape` is the video's size in square pixels."""

    key: Hashable
    cue: Cue
    shape: tuple[float, float]

    def picture(self, frame: Frame, size: Size) -> tuple[Texture | None, Hashable]:
        """It has the video's shape, and no more pixels than would cover the box."""
        video = video_for(frame.stage._shelf, self.key, self.cue.file)
        video.follow(frame.stage._shelf, self.cue)
        if video.picture is None:
            return None, None
        width, height = self.shape
        zoom = min(max(size[0] / width, size[1] / height), 1, frame.device.max_side / width)
        size = max(round(width * zoom), 1), max(round(height * zoom), 1)
        kept = frame.keep(("video", self.key), dict[Hashable, Texture])
        if (stamp := (id(video), video.picture.begins, size)) not in kept:
            filter = "trilinear" if zoom < 0.5 else "linear"
            source = video.texture(Sampler(wrap=("clamp", "clamp"), filter=filter))
            kept.clear()
            kept[stamp] = frame.fullscreen(_UPRIGHT, {"source": source}, size=size)
        return kept[stamp], stamp

"""Sound, screens and video, against their goals. See docs/performance.md."""

import _media_screen as screen
import _media_sound as sound
import _media_video as video
from _measure import Scorecard


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("media")
    card.run(*sound.PARTS, *screen.PARTS, *video.PARTS)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

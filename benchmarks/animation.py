"""Posing many characters beside numpy, and compressing clips. See docs/performance.md."""

import os
import sys
from pathlib import Path

from _measure import Scorecard


def main() -> int:
    """Returns 1 if a goal is missed."""
    # The tests' plain version of the glTF specification is the judge of errors here too.
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
    os.environ["WIREWORK_CACHE"] = "off"
    import _animation_clips as clips
    import _animation_posing as posing

    card = Scorecard("animation")
    card.run(*posing.PARTS, *clips.PARTS)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

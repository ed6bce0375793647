"""What tracing and recording cost, and how fast a game runs headless. See docs/performance.md."""

import _replay_recording as recording
import _replay_speed as speed
from _measure import Scorecard


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("replay")
    card.run(*speed.PARTS, *recording.PARTS)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

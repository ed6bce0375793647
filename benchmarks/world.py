"""Point masses, rigid bodies and objects beside their peers. See docs/performance.md."""

import _world_clips as clips
import _world_masses as masses
import _world_objects as objects
import _world_rigid as rigid
from _measure import Scorecard


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("world")
    card.run(*masses.PARTS, *rigid.PARTS, *objects.PARTS, *clips.PARTS)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

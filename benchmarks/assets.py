"""Loading a big model, beside trimesh and from the cache. See docs/performance.md."""

import _assets_cache as cache
import _assets_reading as reading
import _assets_studio as studio
from _measure import Scorecard


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("assets")
    card.run(*reading.PARTS, *cache.PARTS, *studio.PARTS)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

"""Large scenes: what each way of drawing less saves. See docs/performance.md.

Give the names of some parts, such as `culling`, to run only those.
"""

import importlib
import sys

from _measure import Scorecard

PARTS = [  # each is a module `_scenes_NAME` with `PARTS` of its own
    "culling",
    "wood",
    "fur",
    "detail",
    "particles",
    "portals",
    "residency",
    "terrain",
]


def main() -> int:
    """Returns 1 if a goal is missed."""
    if unknown := [name for name in sys.argv[1:] if name not in PARTS]:
        print(f"there is no part {unknown[0]!r}: give some of {', '.join(PARTS)}")
        return 2
    card = Scorecard("scenes")
    for name in sys.argv[1:] or PARTS:
        card.run(*importlib.import_module(f"_scenes_{name}").PARTS)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

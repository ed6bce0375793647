"""A graph material beside a shader written by hand, and many lights. See docs/performance.md."""

from _materials_graphs import graphs
from _materials_lights import many_lights
from _measure import Scorecard


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("materials")
    card.run(graphs, many_lights)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())

"""How a debug build's kernel does what a trace call does. `following` has the other end.

Each trace call is a numbered site. Its values go one number at a time.
"""

from .helpers import CrowdState, in_python

# The callback for site `n` is `FIRST_SITE - n`.
FIRST_SITE = -16
MAX_NOTED = 1024  # numbers of one site


def take_turn(crowd: CrowdState) -> None:
    """Looks up whether anybody listens to the agent whose turn it is."""
    crowd.is_followed = crowd.followed[crowd.index]


def put(crowd: CrowdState, number: float) -> None:
    """One number of the next site."""
    crowd.noted[crowd.noted_count] = number
    crowd.noted_count += 1


def tell(crowd: CrowdState, site: int) -> None:
    """Has Python give a site's record, if the agent is followed."""
    if crowd.is_followed:
        in_python(crowd, FIRST_SITE - site)


def reach(crowd: CrowdState, site: int) -> None:
    """The same, for a site that coverage counts."""
    crowd.reached[site] = True
    tell(crowd, site)

"""The process in which a graph is tried. It talks as the game's does: see `play/child.py`.

A command names one of `orders.py` in `do`, and has its `fields`. Its `serial` comes back in the
report that follows from it.

Messages, by `is`:
    report   `serial`, `lines`, `failure`, `playing`, and with a graph that runs `tick`, `graphs`,
             `states`, `running`, `finished`, `variables`, `objects`, `others`, `home` and `homes`
    log, fault    as the game's
"""

import os

from ..collecting import importing
from ..play.child import connect


def main() -> None:
    """Runs until the studio closes the pipe."""
    commands, tell = connect()

    with importing():
        from .session import Session

    Session(commands, tell).run()
    os._exit(1)


if __name__ == "__main__":
    main()

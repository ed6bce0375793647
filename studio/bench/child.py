"""The process in which a graph is tried. It talks as the game's does: see `play/child.py`.

Commands, by `do`. Each has a `serial`, which comes back in the report that follows from it:
    load     `folder`, `root`, `stamp`, `scene`, `tick_rate`, `prefabs`, `keywords`, `zeros`,
             `named`, `added`, `seed`, `home`, `inputs`: run this build with the state so far,
             or afresh if `restart` is set
    send     `event`, `payload`
    set      `name`, `value`: an input or a variable
    move     `path`, `position`: an object
    advance  `ticks`, as fast as they can go
    play, pause

Messages, by `is`:
    report   `serial`, `lines`, `failure`, `playing`, and with a graph that runs `tick`, `graphs`,
             `states`, `running`, `finished`, `variables`, `objects`, `home` and `homes`
    log, fault    as the game's
"""

import os

from ..play.child import connect


def main() -> None:
    """Runs until the studio closes the pipe."""
    commands, tell = connect()

    from .session import Session

    Session(commands, tell).run()
    os._exit(1)


if __name__ == "__main__":
    main()

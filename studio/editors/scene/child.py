"""The process that draws scenes as they are written. It talks as `play/child.py` does.

It runs a scene's code, which places the objects, and starts none of its graphs.

Commands, by `do`:
    load    `folder`, `scene`, `pipeline` (stamps), `root`, `assets`, `paths` (of objects, by node),
            `drafts` (of unsaved images)
    draw    `size`, `lens`, `matrix`, `floor`, `distance`, `lamp`, `outline`, `selected`, and
            `poses`: the nodes that are being dragged, with their `lifts`. The next must wait.
            `posing` may have `tracks` and their `time`, and by objects' paths `poses` and `rigs`.
            `stroke` is a terrain brush's, if one is in hand: see `terrain/wet.py`

Messages, by `is`:
    loaded  `folder`, and `failure` or else what `Surveyor.survey` gives
    frame   `size`, `seconds`: a picture is in shared memory
    blank   `failure`: there is no picture
"""

import sys

from ...collecting import importing
from ...play import pixels
from ...play.child import connect


def main() -> None:
    """Runs until the studio closes the pipe."""
    commands, tell = connect()

    with importing():
        from .session import Session

    session = Session(tell, pixels.attach(sys.argv[1]))
    while True:
        command = commands.get()
        if command["do"] == "load":
            session.load(command)
        elif command["do"] == "draw":
            session.draw(command)


if __name__ == "__main__":
    main()

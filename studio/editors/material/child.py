"""The process that compiles and draws previews of materials. It talks as `play/child.py` does.

Each `draw` command gets one `drawn` message, after a short spell of work:
    draw   `opened`, `path`, `texts`, `revision` (which changes with the project), `assets` (which
           changes with any of those), `time`, `side`, `staging` (or null for no ball), `seen` and
           `unseen` (nodes), `known` (the tag of each picture that the studio has)
    drawn  `pictures` (the name, tag and size of each, in turn in shared memory), `is_done`,
           `moves` (whether any that is seen depends on the time), `files` (the assets), and
           `faults` (the node, if any, and the message of each picture that can't be drawn)
"""

from ...play.child import draw_on_demand

if __name__ == "__main__":
    draw_on_demand(__package__)

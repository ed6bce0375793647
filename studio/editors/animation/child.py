"""The process that runs an animation graph alone, and draws it. It talks as `material/child.py`.

Each `draw` command gets one `drawn` message:
    draw   `load` (as the debugger's), `source` (the graph in front, which may be a subgraph),
           `assets` (which changes with any of those), `take` (another starts afresh), `time`,
           `values` (of inputs and variables), `velocity`, `objects` (their positions), `points`
           (of blends that are held), `asked` (the number and name of the last motions to be asked
           for), and `staging`, or null for no picture
    drawn  `pictures`, `is_done`, `moves`, `files`, `fault` (null, or its nodes by file, and words),
           and once a graph runs `graph` (as an entry of the debugger's `graphs`), `tick`, `sent`
           (the time and name of each new mark or end), `senses_velocity` and `objects`
"""

from ...play.child import draw_on_demand

if __name__ == "__main__":
    draw_on_demand(__package__)

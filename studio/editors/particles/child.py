"""The process that runs a particle graph alone, and draws it. It talks as `material/child.py`.

Each `draw` command gets one `drawn` message:
    draw   `load` (`folder`, `root`, `stamp`, `pipeline`, and `materials` by source), `assets`,
           `take` (another frames it afresh), `time` (since it began), `values` (of inputs),
           `files`, `bursts` (the time of each), `circles` (whether its object moves), and `staging`
    drawn  `pictures`, `is_done` (no kernel is awaited), `moves`, `files`, `fault` (null, or its
           nodes by file, and words), and once it runs `counts`, `length` and `is_endless`
"""

from ...play.child import draw_on_demand

if __name__ == "__main__":
    draw_on_demand(__package__)

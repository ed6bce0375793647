"""The process that runs a screen alone, and draws it. It talks as `material/child.py`.

Each `draw` command gets one `drawn` message:
    draw   `load` (`folder`, `root`, `stamp` and `inputs`), `assets`, `files`, `take` (another
           starts it afresh), `time`, `signals` (of input), and the fields of `Wishes`
    drawn  `pictures`, `is_done`, `moves`, `files`, `fault` (null, or its nodes by file, and words),
           and once it runs `places` (see `Place`), `hidden`, and `exit` (that it has just taken)
"""

from ...play.child import draw_on_demand

if __name__ == "__main__":
    draw_on_demand(__package__)

"""The process that auditions an audio graph. It talks as `material/child.py` does.

Each `draw` command gets one `drawn` message:
    draw   `load` (`folder`, `root`, `stamp`), `take` (another starts afresh), `is_playing`,
           `is_muted`, `values` (of inputs), `feeds` (a sound, its dB and its hertz, by bus),
           `files`, and `look` (the arguments of `MeteredMixing.reading`)
    drawn  `reading`, `has_device`, and `fault` (null, or its nodes by file, and words)
"""

from ...play.child import draw_on_demand

if __name__ == "__main__":
    draw_on_demand(__package__)

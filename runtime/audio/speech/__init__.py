"""Text that is spoken, and the mouth that speaks it.

A `Script` is what is asked for, and a `Take` is one speaking of it, which is kept on the disk. The
game knows only a take's `Timing`. Piper runs in a process of its own, and only `child` imports it.
"""

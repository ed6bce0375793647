"""Answers from the trace of a debug build: why something didn't fire, and how long nodes take.

    records = []
    with trace.listen(records.append, explaining.KINDS, agent="guard/brain"):
        game.step()
    answer = explaining.why(explaining.subject_named(game, "guard/brain"), records, "patrol", 0)
    answer.reason, answer.text  # "guard", "At tick 7, health < 25 was false: health was 25."

    timer = explaining.NodeTimer()
    with timer.timing():
        game.step()
    timer.times()["graphs/guard.graph.toml"]["walk"].seconds

An agent may be one of a crowd, `object/crowd#17`. Its subject has its `states` and `variables`.
"""

from .answers import Answer
from .asking import KINDS, subject_named, why
from .timing import NodeTime, NodeTimer

__all__ = ["KINDS", "Answer", "NodeTime", "NodeTimer", "subject_named", "why"]

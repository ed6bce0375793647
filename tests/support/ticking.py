"""Drives a node with memory through time, with no graph round it."""

from wirework.runtime import Clock, Context


def over_ticks(node, ticks, **ports):
    """The output at each of these ticks, of 0.1 s. A port that is a list has a value for each."""
    clock = Clock(rate=10)
    context = Context(clock=clock)
    outputs = []
    for index, clock.tick in enumerate(ticks):
        values = {
            key: each[index] if isinstance(each, list) else each for key, each in ports.items()
        }
        outputs.append(node(context, **values))
    return outputs

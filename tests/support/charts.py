"""Writing charts and activities as Python data."""


def state(*transitions, type="chart.state", **keys):
    return {"type": type, **({"transitions": list(transitions)} if transitions else {}), **keys}


def note(text, **keys):
    """An action that adds to the graph's `log`."""
    return say(repr(text), **keys)


def say(expression, **keys):
    value = {"expr": f"log + [str({expression})]"}
    return {"type": "variable.set", "variable": "log", "value": value, **keys}


def wait(seconds, **keys):
    return {"type": "flow.wait", "seconds": seconds, **keys}


def to(*names):
    wires = [{"to": name} for name in names]
    return wires[0] if len(wires) == 1 else wires

"""Judging debug builds."""

import ast


def _is_trace(statement):
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("trace")), [ast.Name("self"), *_])):
            return True
    return False


def without_tracing(code):
    """A debug build's lines, less its trace calls, an `else` that holds only those, and `ABOUT`."""
    added = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Expr() if _is_trace(node):
                added.update(range(node.lineno, node.end_lineno + 1))
            case ast.If(orelse=[only]) if _is_trace(only):
                added.add(only.lineno - 1)
            case ast.Assign([ast.Name("ABOUT")]):
                added.update(range(node.lineno - 1, node.end_lineno + 1))
    return [line for number, line in enumerate(code.splitlines(), 1) if number not in added]


def class_lines(lines):
    """Those from the first class on, since a debug build has one more import."""
    return lines[next(place for place, line in enumerate(lines) if line.startswith("class ")) :]


RULES = """
    kind = "rules"
    inputs.health = { type = "float" }
    inputs.armed = { type = "bool", default = false }
    outputs.flee = { from = "flee" }
    [nodes]
    flee = { type = "rules.fact", rules = [{ from = "hurt" }, { from = "brave" }] }
    hurt = { type = "rules.rule", when = [{ expr = "health < 25" }, { expr = "not armed" }] }
    brave = { type = "rules.rule", when = [{ expr = "health > 80 or health < 1" }], gives = false, priority = 1 }
    """  # noqa: E501
FUZZY = """
    kind = "fuzzy"
    inputs.health = { type = "float" }
    outputs.fear = { from = "fear" }
    [nodes]
    health = { type = "fuzzy.variable", value = { from = "inputs.health" }, min = 0, max = 100 }
    low = { type = "fuzzy.ramp", x = { from = "health" }, start = 100, end = 0 }
    high = { type = "fuzzy.ramp", x = { from = "health" }, start = 20, end = 70 }
    some = { type = "fuzzy.triangle", left = 0, top = 0.5, right = 1 }
    none = { type = "fuzzy.triangle", left = 0, top = 0.1, right = 0.2 }
    [nodes.fear]
    type = "fuzzy.defuzzifier"
    terms = [{ from = "some" }, { from = "none" }]
    min = 0
    max = 1
    allow_gaps = true
    [nodes.rules]
    type = "fuzzy.rules"
    text = '''
    if health is very low and health is not high then fear is some
    if health is high then fear is none
    '''
    """
FUNCTION = """
    kind = "function"
    inputs.health = { type = "float" }
    outputs.luck = { from = "luck" }
    [nodes]
    dice = { type = "random.number" }
    total = { type = "math.accumulate", value = { from = "dice" } }
    luck = { type = "math.multiply", a = { from = "total" }, b = { from = "inputs.health" } }
    """
NETWORK = """
    kind = "network"
    inputs.health = { type = "float" }
    outputs.move = { from = "choice.value" }
    [nodes]
    hidden = { type = "network.layer", inputs = [{ from = "inputs.health" }], size = 4 }
    choice = { type = "network.classes", inputs = [{ from = "hidden" }], classes = ["a", "b"] }
    """
CALLED = {"function": FUNCTION, "rules": RULES, "fuzzy": FUZZY, "network": NETWORK}

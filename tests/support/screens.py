"""Nodes for screens, and a project whose screen tests edit as it runs."""

from support.charts import to
from support.graphs import wire
from support.saves import Project


def ui(kind, *children, **keys):
    return {"type": f"ui.{kind}", **({"children": list(children)} if children else {}), **keys}


def expr(text):
    return {"expr": text}


def put(variable, value, **keys):
    return {"type": "variable.set", "variable": variable, "value": value, **keys}


def leaving(exit):
    return {"type": "screen.exit", "exit": exit}


def desk(write):
    """A chart runs `form`, which has a component and rows. `hud` is attached before its subject."""
    project = Project(write)
    dial = {
        "row": ui("panel", "slider", classes="row"),
        "slider": ui("slider", value=wire("inputs.value"), style={"width": 200}),
    }
    line = {
        "row": ui("panel", "tick", "drop", classes="row"),
        "tick": ui("checkbox", text=wire("inputs.item")),
        "drop": ui("button", text="Drop", clicked=to("go")),
        "go": leaving("dropped"),
    }
    form = {
        "root": ui("panel", "name", "echo", "dial", "area", "done", classes=["card"]),
        "name": ui("text_field"),
        "echo": ui("label", text=wire("name.text"), style={"opacity": expr("0.5 + volume / 2")}),
        "dial": {"type": "dial.graph.toml", "value": wire("variables.volume")},
        "area": ui("scroll", "lines", style={"height": 100}),
        "lines": {"type": "line.graph.toml", "each": wire("variables.jobs"), "dropped": to("wait")},
        "wait": {"type": "flow.wait", "seconds": 0.1, "then": to("note")},
        "note": put("dropped", wire("joined")),
        "joined": {
            "type": "math.expression",
            "expression": "dropped + item",
            "item": wire("lines.item"),
        },
        "done": ui("button", text="Done", clicked=to("leave")),
        "leave": leaving("finished"),
    }
    hud = {
        "bar": ui("bar", value=wire("health"), style={"width": 100}),
        "health": {"type": "object.variable", "object": "hero", "variable": "health"},
    }
    flow = {
        "open": {"type": "chart.state", "entry": to("form")},
        "form": {"type": "form.graph.toml", "finished": to("shut")},
        "shut": {
            "type": "chart.state",
            "transitions": [{"on": "again", "to": "open"}, {"on": "hit", "do": to("hurt")}],
        },
        "hurt": put("health", expr("health - 0.25")),
    }
    jobs = {"type": "list[str]", "default": list("abcdef")}
    project.graphs = {
        "dial.graph.toml": {"kind": "screen", "inputs": {"value": 0.0}, "nodes": dial},
        "line.graph.toml": {"kind": "screen", "inputs": {"item": {"type": "str"}}, "nodes": line},
        "form.graph.toml": {
            "kind": "screen",
            "modal": True,
            "variables": {"volume": 0.5, "jobs": jobs, "dropped": {"default": ""}},
            "nodes": form,
        },
        "hud.graph.toml": {"kind": "screen", "layer": -1, "nodes": hud},
        "flow.graph.toml": {
            "kind": "statechart",
            "initial": "open",
            "variables": {"health": {"default": 0.75, "scope": "agent"}},
            "nodes": flow,
        },
        "main.scene.toml": {
            "kind": "scene",
            "nodes": {
                "a_sign": {"type": "scene.object", "children": ["hud"]},
                "hud": {"type": "hud.graph.toml"},
                "hero": {"type": "scene.object", "children": ["flow"]},
                "flow": {"type": "flow.graph.toml"},
            },
        },
    }
    project.form, project.line, project.hud, project.flow = form, line, hud, flow
    project.scene = project.graphs["main.scene.toml"]["nodes"]
    return project


def fill_in(game):
    """Leaves typed text, a tick, a scroll, the focus in a component, and a row's run under way."""
    game.ui.type("name", "Ada")
    game.ui.click("lines/5/tick")
    game.ui.click("lines/4/drop")
    game.ui.slide("dial/slider", 1.0)
    return game

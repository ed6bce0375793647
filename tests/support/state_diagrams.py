"""Charts for the tests of the canvas."""

import random
import shutil

from wirework.studio.diagram.values import toml_line

WALKING = '''
from typing import Literal

from wirework.nodes import Vec3, action


@action("game.walk_route")
class WalkRoute:
    """Walks to the next point of a route."""

    def tick(
        self, route: list[Vec3], speed: float = 1.5, turn_rate: float = 360.0
    ) -> Literal["arrived"] | None:
        return "arrived"
'''

PACE = """
kind = "function"

[inputs]
fresh_speed = { type = "float", default = 2.0 }
stamina = { type = "float", default = 100.0 }

[nodes.share]
type = "math.lerp"
a = 0.6
b = 1.0
t = { from = "inputs.stamina" }

[nodes.speed]
type = "math.multiply"
a = { from = "inputs.fresh_speed" }
b = { from = "share" }

[outputs]
speed = { from = "speed" }
"""

GUARD = """
kind = "statechart"
initial = "on_duty"

[inputs]
route = { type = "list[vec3]", default = [[4, 0, -3], [4, 0, 3]] }
speed = { type = "float", default = 2.0 }

[variables]
stamina = { type = "float", default = 100.0 }

[events]
alarm = { outside = true }
dismissed = { outside = true }

[nodes.look_about]
type = "chart.state"
transitions = [
    { if = "stamina < 25", to = "resting" },
    { after = { from = "pause" }, to = "walking" },
]

[nodes.on_duty]
type = "chart.state"
children = ["walking", "look_about"]
transitions = [{ on = "dismissed", to = "resting" }]

[nodes.pace]
type = "graphs/pace.graph.toml"
fresh_speed = { from = "inputs.speed" }
stamina = { from = "variables.stamina" }

[nodes.pause]
type = "random.number"
low = 0.8
high = 1.6

[nodes.recover]
type = "variable.set"
variable = "stamina"
value = 100.0

[nodes.resting]
type = "chart.state"
exit = { to = "recover" }
transitions = [{ on = "alarm", to = "on_duty" }, { after = 4.0, to = "on_duty" }]

[nodes.tire]
type = "variable.set"
variable = "stamina"
value = { expr = "stamina - 20" }
then = { to = "look_about" }

[nodes.walk]
type = "game.walk_route"
route = { from = "inputs.route" }
speed = { from = "pace" }
arrived = { to = "tire" }

[nodes.walking]
type = "chart.state"
entry = { to = "walk" }
"""


def write_camp(root):
    """Puts the guard in place of a starter project's graphs, and returns the project."""
    shutil.rmtree(root / "graphs")
    (root / "graphs").mkdir()
    (root / "scenes/main.scene.toml").write_text(
        'kind = "scene"\n[nodes.man]\ntype = "scene.object"\nchildren = ["brain"]\n'
        '[nodes.brain]\ntype = "graphs/guard.graph.toml"\n'
    )
    (root / "nodes/walking.py").write_text(WALKING)
    (root / "graphs/pace.graph.toml").write_text(PACE)
    (root / "graphs/guard.graph.toml").write_text(GUARD)
    return root


def tangled_chart(seed, count):
    """The text of a chart with every kind of state and arrow. Most arrows join siblings."""
    dice = random.Random(seed)
    names = [f"s{n}{'_long' * dice.choice([0, 0, 1, 3])}" for n in range(count)]
    nodes, parents, homes = {}, {}, [None]
    for name in names:
        shape = dice.choice(["state"] * 12 + ["parallel", "final", "history"])
        nodes[name], parents[name] = {"type": f"chart.{shape}"}, dice.choice(homes)
        if parents[name]:
            nodes[parents[name]].setdefault("children", []).append(name)
        if shape == "parallel" or (shape == "state" and dice.random() < 0.15):
            homes.append(name)
    for name in (n for n in names if nodes[n]["type"] in ("chart.state", "chart.parallel")):
        siblings = [each for each in names if parents[each] == parents[name]]
        for _ in range(dice.choice([1, 1, 2, 2, 3])):
            among = dice.choice([siblings] * 8 + [names, [parents[name] or name]])
            table = {"on": "e" * dice.randint(2, 12), "to": dice.choice(among)}
            if dice.random() < 0.2:
                table["if"] = "1 < " + "2" * dice.randint(1, 14)
            if dice.random() < 0.04:
                table["to"] = [table["to"], dice.choice(names)]
            nodes[name].setdefault("transitions", []).append(table)
    tables = (
        f"[nodes.{name}]\n" + "".join(f"{key} = {toml_line(v)}\n" for key, v in keys.items())
        for name, keys in nodes.items()
    )
    return f'kind = "statechart"\ninitial = "{names[0]}"\n' + "".join(tables)

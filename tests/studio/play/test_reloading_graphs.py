"""Hot reload, and what lights up, for each thing that a graph in time can be doing."""

import pytest

from wirework.compiler import load, load_game
from wirework.runtime import trace
from wirework.runtime.debugging.live import Watcher
from wirework.runtime.reloading import carry_over
from wirework.studio.play.live import Live

FILES = {
    "wirework.toml": """
        name = "busy"
        scene = "main.scene.toml"
        [events]
        hurt = { outside = true, fields = { damage = { type = "float", default = 1 } } }
    """,
    "main.scene.toml": """
        kind = "scene"
        [nodes]
        hero = { type = "scene.object", squad = "blue", children = ["mind", "arm", "combo"] }
        mind = { type = "mind.graph.toml" }
        arm = { type = "arm.graph.toml" }
        combo = { type = "combo.graph.toml" }
    """,
    "mind.graph.toml": """
        kind = "statechart"
        initial = "awake"
        [variables]
        health = { type = "float", default = 100.0, scope = "agent" }
        echoes = { type = "int", default = 0 }
        [nodes.awake]
        type = "chart.parallel"
        children = ["legs", "head"]
        transitions = [{ on = "nap", to = "asleep" }, { on = "echo", do = { to = "count" } }]
        [nodes.asleep]
        type = "chart.state"
        transitions = [{ on = "wake", to = "was" }]
        [nodes.legs]
        type = "chart.state"
        children = ["stand", "walk", "was"]
        [nodes.was]
        type = "chart.history"
        [nodes.stand]
        type = "chart.state"
        transitions = [{ on = "go", to = "walk" }]
        [nodes.walk]
        type = "chart.state"
        entry = [{ to = "call" }, { to = "roam" }, { to = "breed" }]
        transitions = [{ if = "health < 0", poll = 0.7, to = "stand" }]
        [nodes.call]
        type = "event.send"
        event = "echo"
        receiver = "@graph"
        delay = 2.0
        [nodes.count]
        type = "variable.set"
        variable = "echoes"
        value = { expr = "echoes + 1" }
        [nodes.roam]
        type = "roam.graph.toml"
        [nodes.breed]
        type = "object.spawn"
        prefab = "pup.scene.toml"
        [nodes.head]
        type = "chart.state"
        entry = { to = "think" }
        [nodes.think]
        type = "think.graph.toml"
    """,
    "think.graph.toml": """
        kind = "statechart"
        initial = "calm"
        [nodes.calm]
        type = "chart.state"
        transitions = [{ on = "go", to = "keen" }]
        [nodes.keen]
        type = "chart.state"
        transitions = [{ after = 3.0, to = "calm" }]
    """,
    "roam.graph.toml": """
        kind = "behavior"
        repeat = true
        [nodes]
        steps = { type = "behavior.sequence", children = ["pause", "stroll"] }
        pause = { type = "flow.wait", seconds = 0.5 }
        stroll = { type = "move.wander" }
    """,
    "arm.graph.toml": """
        kind = "activity"
        [variables]
        health = { type = "float", default = 100.0, scope = "agent" }
        beats = { type = "int", default = 0 }
        [nodes.struck]
        type = "on.event"
        event = "hurt"
        again = "beside"
        then = { to = "reel" }
        [nodes.reel]
        type = "chart.state"
        transitions = [{ after = 2.0, to = "bleed_out" }]
        [nodes.bleed_out]
        type = "chart.final"
        entry = { to = "bleed" }
        [nodes.bleed]
        type = "variable.set"
        variable = "health"
        value = { expr = "health - hurt.damage" }
        [nodes.pulse]
        type = "on.every"
        seconds = 10.0
        then = { to = "beat" }
        [nodes.beat]
        type = "variable.set"
        variable = "beats"
        value = { expr = "beats + 1" }
    """,
    "combo.graph.toml": """
        kind = "nfa"
        initial = "ready"
        [nodes]
        ready = { type = "chart.state", transitions = [{ on = "go", to = "begun" }] }
        begun = { type = "chart.state", id = "one", transitions = [{ on = "nap", to = "made" }] }
        made = { type = "chart.final" }
    """,
    "pup.scene.toml": """
        kind = "scene"
        [nodes]
        pup = { type = "scene.object", squad = "pups", children = ["mind"] }
        mind = { type = "pup_mind.graph.toml" }
    """,
    "pup_mind.graph.toml": """
        kind = "statechart"
        [variables]
        born = { type = "int", default = 0, scope = "squad" }
        [nodes]
        young = { type = "chart.state", entry = [{ to = "tally" }, { to = "stroll" }] }
        tally = { type = "variable.set", variable = "born", value = { expr = "born + 1" } }
        stroll = { type = "move.wander" }
    """,
}


@pytest.fixture
def game(write, tmp_path):
    """One second in: the hero walks and thinks, two wounds are reeling, and a pup is about."""
    for name, text in FILES.items():
        write(name, text)
    game = load_game(tmp_path, debug=True)
    game.send("go")
    game.send("hurt", damage=5)
    game.advance(0.5)
    game.send("hurt", damage=20)
    game.advance(0.5)
    return game


def edited(game, name, old, new):
    text = (path := game.folder / name).read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")
    was = game.snapshot()
    carried = carry_over(game, load(game.folder / "wirework.toml", debug=True))
    assert game.snapshot() == was
    return carried


def test_reloads_at_any_moment_change_nothing(game):
    twin = load_game(game.folder, debug=True)
    twin.restore(game.snapshot())
    events = {3: "hurt", 5: "nap", 7: "wake", 8: "hurt", 12: "nap", 13: "wake"}
    for turn in range(16):
        for each in (game, twin):
            each.advance(0.3)
            if turn in events:
                each.send(events[turn], damage=turn)
            if turn == 10:  # so that the squad's variable outlasts it
                each.destroy("pup.1")
                each.destroy("pup.2")
        game, notes = carry_over(game, game.settings)
        assert (game.snapshot(), notes) == (twin.snapshot(), [])
    assert game.graphs["pup.3/mind"].born == 3


def test_an_edit_elsewhere_keeps_runs_payloads_delays_and_spawns(game):
    place = tuple(game.world.find("pup.1").position)
    game, notes = edited(game, "combo.graph.toml", "nap", "wake")
    assert (notes, tuple(game.world.find("pup.1").position)) == ([], place)
    game.advance(1.1)
    mind = game.graphs["hero/mind"]
    assert (mind.health, mind.echoes, game.world.find("pup.2")) == (95, 1, None)
    game.advance(0.5)
    assert mind.health == 75


def test_each_run_follows_an_edited_timer(game):
    game, _ = edited(game, "arm.graph.toml", "after = 2.0", "after = 1.25")
    healths = []
    for _ in range(3):
        healths.append(game.graphs["hero/arm"].health)
        game.advance(0.5)
    assert healths == [100, 95, 75]


def test_runs_end_when_their_state_is_gone(game):
    game, notes = edited(game, "arm.graph.toml", "reel", "stagger")
    cause = "its state 'reel' is gone, or now has states inside it"
    assert notes == [f"hero/arm (arm.graph.toml): a run of 'struck' ended: {cause}."]
    game.send("hurt")
    game.step()
    assert game.graphs["hero/arm"].states == ["stagger"]


def test_an_edited_trigger_starts_over_and_a_renamed_one_starts(game):
    game, _ = edited(game, "arm.graph.toml", "seconds = 10.0", "seconds = 1.0")
    game.advance(2.5)
    assert game.graphs["hero/arm"].beats == 2
    game, _ = edited(game, "arm.graph.toml", "nodes.pulse", "nodes.throb")
    game.advance(2.25)
    assert game.graphs["hero/arm"].beats == 4


def lit(game, seconds=0.0):
    watcher = Watcher()
    with trace.listen(watcher.note):
        game.advance(seconds)
    report = watcher.report(game.graphs.values())
    return {name.split(".")[0]: live for name, live in Live.of_each(0, report).items()}


def test_a_nested_graph_keeps_its_state_and_hears_a_new_event(game):
    added = '{ on = "hush", to = "calm" }, { after = 3.0'
    game, notes = edited(game, "think.graph.toml", "{ after = 3.0", added)
    assert (notes, lit(game, 0.1)["think"].active) == ([], {"keen"})
    game.send("hush")
    think = lit(game, 0.1)["think"]
    assert (think.active, think.fired) == ({"calm"}, {("keen", 0)})


@pytest.mark.parametrize(
    ("name", "old", "owner", "now"),
    [("think", "keen", "think", {"calm"}), ("roam", "stroll", "roam", {"steps", "pause"})],
)
def test_a_nested_graph_restarts_without_its_host(game, name, old, owner, now):
    game, notes = edited(game, f"{name}.graph.toml", old, "other")
    assert [note.partition(":")[0] for note in notes] == [
        f"hero/mind/{owner} ({name}.graph.toml) restarted"
    ]
    live = lit(game, 0.1)
    assert live[name].active | live[name].running == now
    assert game.graphs["hero/mind"].states == ["walk", "head"]


def test_a_changed_shared_default_reaches_every_graph(game):
    for name in ("mind", "arm"):
        game, _ = edited(game, f"{name}.graph.toml", "default = 100.0", "default = 60.0")
    assert game.graphs["hero/mind"].health == game.graphs["hero/arm"].health == 60


def test_a_spawn_whose_prefab_is_no_longer_named_goes(game):
    spawn = 'type = "object.spawn"\nprefab = "pup.scene.toml"'
    game, notes = edited(game, "mind.graph.toml", spawn, 'type = "flow.log"')
    assert game.world.find("pup.1") is None
    assert "pup.1 is gone: its prefab or its parent is no longer in the game." in notes


def test_regions_runs_nested_graphs_trees_and_recognisers_light_up(game):
    live = lit(game)
    assert live["mind"].active == {"awake", "legs", "walk", "head"}
    assert live["mind"].running == {"roam", "think"}
    assert (live["think"].active, live["roam"].running) == ({"keen"}, {"steps", "stroll"})
    assert (live["arm"].active, live["arm"].running) == ({"reel"}, {"struck"})
    assert live["combo"].active == {"ready", "begun"}
    assert live["pup_mind"].numbers["variables.born"] == 1
    game.send("nap")
    live = lit(game, 0.1)
    assert (live["mind"].fired, "roam" in live) == ({("awake", 0)}, False)

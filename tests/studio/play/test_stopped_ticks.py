"""The debugger in the studio's child, where a stopped tick is drawn."""

BRAIN, SKY = "brain.graph.toml", "sky.graph.toml"


def test_a_stopped_tick_is_drawn_and_an_edit_abandons_it(player, project):
    player.preview({})
    frames, child = [], player._process
    child.told.connect(lambda message: message["is"] == "frame" and frames.append(message["debug"]))
    point = {"source": BRAIN, "node": "count", "condition": "next == 5"}
    child.send("breakpoints", breakpoints=[point])
    player.play({})
    player.until(lambda: player.state == "paused" and frames and frames[-1]["stop"])
    player.settle()
    assert (player.tick, player.color) == (8, "#ff0000")
    assert (player.brain.values["next"], player.brain.values["variables.ticks"]) == ("5", "4")
    player.reload(project.edited(SKY, "#ff0000", "#0000ff"))
    player.until(lambda: player.color == "#0000ff")
    assert (player.tick, frames[-1]["stop"]) == (7, None)
    child.send("seek", tick=5)
    player.until(lambda: player.tick == 5)
    assert (player.brain.values["next"], player.log) == ("2", [])

SCENE = 'kind = "scene"\n[nodes.cave]\ntype = "scene.object"\nchildren = ["host"]\n'
CHART = """kind = "statechart"
[nodes.waiting]
type = "chart.state"
transitions = [{ after = 1000.0, do = { to = "bye" } }]
[nodes.bye]
type = "level.quit"
"""


def test_the_game_goes_into_a_level_stays_there_through_an_edit_and_pauses_on_quitting(
    player, project
):
    chart = project.root / "host.graph.toml"
    chart.write_text(CHART)
    (project.root / "cave.scene.toml").write_text(SCENE + '[nodes.host]\ntype = "host.graph.toml"')
    project.edit("brain.graph.toml", '{ to = "visit" }', '{ to = "go" }')
    go = '[nodes.go]\ntype = "level.load"\nlevel = "cave.scene.toml"\n[nodes.done]'
    project.edit("brain.graph.toml", "[nodes.done]", go)
    player.run_to(1)
    player.until(lambda: "host.graph.toml" in player.traces[-1])
    player.reload(project.edited("host.graph.toml", "1000.0", "0.01"))
    player.until(lambda: player.state == "paused")
    assert (player.faults, player.log) == ([], ["The game has quit. Stop it, and play again."])
    assert player.brain.active == set()

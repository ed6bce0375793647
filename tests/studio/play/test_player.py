from wirework.studio.play.player import Player

BRAIN, SKY = "brain.graph.toml", "sky.graph.toml"
BLUE = (SKY, "#ff0000", "#0000ff")


def test_it_plays_pauses_steps_and_stops(player):
    player.run_to(10)
    assert player.color == "#ff0000"
    player.pause()
    player.settle()
    tick = player.tick
    player.step()
    player.step()
    player.settle()
    assert player.tick == tick + 2
    assert player.brain.tick == tick + 2
    assert player.brain.active == {"busy"}
    assert player.brain.values["next"] == player.brain.values["variables.ticks"] == str(tick - 1)
    assert player.brain.numbers["next"] == player.brain.numbers["march.steps"] == tick - 1
    player.run_to(tick + 10)
    player.stop()
    assert player.states == ["playing", "paused", "playing", "stopped"]
    assert (player.picture, player.log) == (None, [])


def test_stop_forgets_the_state(player):
    player.run_to(30)
    player.stop()
    player.traces.clear()
    player.run_to(1)
    assert player.traces[0][BRAIN].tick == 0


def test_commands_do_nothing_while_it_is_stopped(player, project):
    player.reload({})
    player.pause()
    player.step()
    player.stop()
    assert (player.states, player.log, (project.root / "build").exists()) == ([], [], False)


def test_a_project_that_does_not_compile_says_why(player, project):
    player.play(project.edited(BRAIN, "math.add", "math.ad"))
    assert player.state == "stopped"
    assert "Did you mean 'math.add'?" in player.log[0]
    assert "node 'next'" in player.notice


def test_a_folder_that_is_no_project_says_so(tmp_path, qtbot):
    player = Player(tmp_path)
    player.play({})
    assert player.state == "stopped"
    assert "this is not a project" in player.notice


def test_a_scene_that_cannot_be_built_stops_with_its_fault(player, project):
    camera = '[nodes.eye]\ntype = "scene.camera"\nnear = 9\nfar = 1\n[nodes.rock]'
    player.play(project.edited("main.scene.toml", "[nodes.rock]", camera))
    player.until(lambda: player.state == "stopped")
    assert [fault.node for fault in player.faults] == ["eye"]
    assert "must be beyond" in player.notice


def test_an_unsaved_edit_reaches_the_picture_with_the_state_kept(player, project):
    player.run_to(10)
    player.reload(project.edited(*BLUE))
    player.until(lambda: player.color == "#0000ff")
    assert player.brain.numbers["next"] == player.tick - 3
    ticks = [trace[BRAIN].tick for trace in player.traces]
    assert (ticks, player.states, player.log) == (sorted(ticks), ["playing"], [])


def test_an_edit_shows_while_paused(player, project):
    player.run_to(10)
    player.pause()
    player.settle()
    tick = player.tick
    player.reload(project.edited(*BLUE))
    player.until(lambda: player.color == "#0000ff")
    assert (player.tick, player.state) == (tick, "paused")


def test_an_edit_that_changes_no_code_does_not_reach_the_child(player, project, qtbot):
    player.run_to(5)
    player.pause()
    player.settle()
    frames = len(player.traces)
    player.reload(project.edited(SKY, "[outputs]", "[layout]\nsky = [9, 9]\n[outputs]"))
    qtbot.wait(300)
    assert len(player.traces) == frames


def test_an_edit_that_does_not_compile_leaves_the_game_running(player, project):
    player.run_to(5)
    player.reload(project.edited(SKY, "[outputs]", "[outputs"))
    player.run_to(player.tick + 10, project.edited(SKY, "render.clear", "render.clean"))
    assert (player.color, player.states) == ("#ff0000", ["playing"])


def test_a_pipeline_that_fails_to_draw_leaves_the_last_good_one(player, project):
    (project.root / "nodes/bad.py").write_text(
        "from wirework.nodes import Color, node\n"
        "@node('played.bad')\n"
        "def bad() -> Color:\n"
        "    'Fails.'\n"
        "    raise ValueError('no colour')\n"
    )
    player.run_to(5)
    wired = '{ from = "bad" }\n[nodes.bad]\ntype = "played.bad"'
    player.reload(project.edited(SKY, '"#ff0000"', wired))
    player.until(lambda: "The edit can't run, so the game goes on without it." in player.log)
    tick = player.tick
    player.until(lambda: player.tick > tick + 10)
    assert (player.color, player.states, player.faults[0].node) == ("#ff0000", ["playing"], "bad")
    player.reload(project.edited(*BLUE))
    player.until(lambda: player.color == "#0000ff")


def test_what_did_not_fit_is_logged(player, project):
    player.run_to(10)
    player.reload(project.edited(BRAIN, "busy", "hard_at_it"))
    player.until(lambda: player.brain.active == {"hard_at_it"})
    assert "restarted: its state 'busy' is gone" in player.log[0]


def test_an_error_pauses_at_its_node_and_the_mended_code_runs_the_whole_tick(player, project):
    project.on_each_step("assert self.steps != 10, 'sore feet'")
    texts = project.edited(BRAIN, "format = 1", "# unsaved\n" * 5 + "format = 1")
    player.play(texts)
    player.until(lambda: player.state == "paused")
    [fault] = player.faults
    assert (fault.path, fault.node) == (project.root / BRAIN, "march")
    assert fault.message == "AssertionError: sore feet"
    assert texts[fault.path].splitlines()[fault.line - 1] == "[nodes.march]"
    assert "march.py" in player.log[0] and "assert self.steps != 10" in player.log[0]
    assert player.color == "#ff0000"

    check = "assert self.steps - 1 == context.world.position(context.object).x == context.tick - 4"
    project.edit("nodes/march.py", "assert self.steps != 10, 'sore feet'", check)
    player.reload(texts)
    player.until(lambda: player.tick > 20 or len(player.faults) > 1)
    assert (player.states, len(player.faults)) == (["playing", "paused", "playing"], 1)


def test_play_goes_on_past_an_error(player, project):
    project.on_each_step("assert context.tick != 10")
    player.preview({})
    player.reload(blue := project.edited(*BLUE))  # the game goes on with its first build's files
    player.until(lambda: player.color == "#0000ff")
    player.play(blue)
    player.until(lambda: player.state == "paused")
    player.run_to(20, blue)
    assert [each.node for each in player.faults] == ["march"]
    assert (player.state, player.color) == ("playing", "#0000ff")


def test_a_transition_that_an_error_broke_off_is_taken_once_it_is_mended(player, project):
    player.play(project.edited(BRAIN, "visits + 1", "1 // visits"))
    player.until(lambda: player.state == "paused")
    assert player.faults[0].node == "visit"
    player.reload({})
    player.until(lambda: player.tick > 10)
    assert player.brain.numbers["next"] == player.tick - 3


def test_a_burst_of_edits_ends_on_the_last(player, project):
    player.run_to(5)
    for green in range(1, 21):
        player.reload(project.edited(SKY, "#ff0000", f"#ff{green:02x}00"))
    player.reload(project.edited(*BLUE))
    player.until(lambda: player.color == "#0000ff")
    assert (player.log, player.brain.numbers["next"]) == ([], player.tick - 3)


def test_a_build_that_cannot_be_written_is_reported(player, project, monkeypatch):
    player.run_to(5)

    def full(path, content):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    player.reload(project.edited(*BLUE))
    assert player.state == "playing"
    assert player.log[0].startswith("The edit can't reach the game")

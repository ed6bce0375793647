import pytest

from support.previews import replace_in, write_previewed
from support.projects import create_arena
from wirework.compiler import load, load_game
from wirework.compiler.workspace import Workspace
from wirework.runtime.reloading import carry_over, copy_over
from wirework.studio.play.building import build

BRAIN, SCENE, PYTHON = "brain.graph.toml", "main.scene.toml", "nodes/march.py"
ENTRY = 'entry = [{ to = "visit" }, { to = "march" }]'
DONE = "[nodes.done]"
NAP = '[nodes.nap]\ntype = "flow.wait"\nseconds = 1.0\nthen = { to = "done" }\n\n'


@pytest.fixture
def reloaded(project):
    """Plays 63 ticks, the last 60 of them busy, and then makes some edits."""

    def reloaded(*edits):
        game = load_game(project.root, debug=True)
        game.advance(63 / 60)
        was = game.snapshot()
        for edit in edits:
            project.edit(*edit)
        new, notes = carry_over(game, load(project.root / "wirework.toml", debug=True))
        assert game.snapshot() == was
        return new, new.graphs.get("hero/brain"), notes

    return reloaded


def tick_of_done(game):
    while not game.graphs["hero/brain"].is_in("done") and game.clock.tick < 1000:
        game.step()
    return game.clock.tick


def add_nap(project):
    project.edit(BRAIN, DONE, NAP + DONE)
    project.edit(BRAIN, '{ to = "march" }', '{ to = "march" }, { to = "nap" }')


@pytest.mark.long
def test_reloads_leave_the_outpost_as_if_it_had_never_been_touched(tmp_path):
    root = create_arena(tmp_path / "outpost")
    untouched, game = load_game(root, debug=True), load_game(root, debug=True)
    for each in (untouched, game):  # into the yard, swinging at crates and guards
        each.input.press("strike")
        each.input.hold("move", 3.5, (0.2, 1))
    for turn in range(50):
        untouched.advance(0.7)
        game.advance(0.7)
        if turn % 3:
            game, notes = carry_over(game, game.settings)
        else:
            game, notes = copy_over(game, game.settings), []
        assert (game.snapshot(), notes) == (untouched.snapshot(), [])
    assert game.graphs["player/wounds"].health < 100


def test_changed_python_runs_with_the_state_so_far(reloaded):
    game, brain, notes = reloaded((PYTHON, "Vec3(stride, 0, 0)", "Vec3(0, stride, 0)"))
    game.step()
    assert tuple(game.world.find("hero").position) == (60, 1, 0)
    assert (game.clock.tick, brain.states, brain.visits, brain.ticks) == (64, ["busy"], 1, 61)
    assert (brain._march.steps, notes) == (61, [])


def test_a_node_that_gains_a_field_keeps_its_others(reloaded):
    _, brain, notes = reloaded((PYTHON, "steps: int = 0", "steps: int = 0\n    laps: int = 7"))
    assert (brain._march.steps, brain._march.laps, notes) == (60, 7, [])


def test_an_object_moved_in_the_scene_goes_to_its_new_place(reloaded):
    game, _, _ = reloaded((SCENE, "[0, 0, 0]", "[0, 0, 9]"), (SCENE, "[5, 0, 0]", "[6, 0, 0]"))
    assert tuple(game.world.find("hero").position) == (0, 0, 9)
    assert tuple(game.world.find("rock").position) == (6, 0, 0)


def test_an_object_scaled_in_the_scene_stays_where_it_has_walked_to(reloaded):
    game, _, _ = reloaded((SCENE, "[0, 0, 0]", "[0, 0, 0]\nscale = [2, 2, 2]"))
    hero = game.world.find("hero")
    assert (tuple(hero.position), tuple(hero.scale)) == ((60, 0, 0), (2, 2, 2))


@pytest.mark.parametrize(
    "edit",
    [
        (BRAIN, "default = 1.0", "default = 3.0"),
        (SCENE, '"brain.graph.toml"', '"brain.graph.toml"\nstride = 3'),
    ],
)
def test_a_changed_input_takes_effect(reloaded, edit):
    game, _, _ = reloaded(edit)
    game.step()
    assert game.world.find("hero").position.x == 63


def test_a_changed_default_resets_only_that_variable(reloaded):
    declared = 'ticks = { type = "int", default = '
    _, brain, _ = reloaded((BRAIN, f"{declared}0", f"{declared}500"))
    assert (brain.ticks, brain.visits) == (500, 1)


def test_removed_things_are_dropped_without_fuss(reloaded):
    game, brain, notes = reloaded(
        (BRAIN, 'visits = { type = "int", default = 0 }', ""),
        (BRAIN, '"visits"', '"ticks"'),
        (BRAIN, "visits + 1", "ticks"),
        (SCENE, "nodes.rock", "nodes.tree"),
    )
    assert (brain.ticks, game.world.find("rock"), notes) == (60, None, [])


def test_a_value_that_no_longer_fits_starts_afresh(project, reloaded):
    project.edit(BRAIN, "[variables]", '[variables]\nshare = { type = "float", default = 0 }')
    project.edit(BRAIN, '"visits"\nvalue = { expr = "visits + 1" }', '"share"\nvalue = 0.5')
    _, brain, notes = reloaded(
        (BRAIN, 'share = { type = "float"', 'share = { type = "int"'),
        (BRAIN, "value = 0.5", "value = 2"),
    )
    assert (brain.share, brain.ticks) == (0, 60)
    assert notes == [
        (
            "hero/brain (brain.graph.toml): variable 'share' started afresh: "
            "its value no longer fits its type."
        )
    ]


def test_memory_that_is_not_plain_data_starts_afresh(project, reloaded):
    project.edit(PYTHON, "steps: int = 0", "steps: int = 0\n    pipe: object = None")
    project.on_each_step("self.pipe = sys.stdout")
    game = load_game(project.root)
    game.advance(1)
    new, notes = carry_over(game, game.settings)
    assert new.graphs["hero/brain"]._march.steps == 0
    assert notes == ["hero/brain: node 'march' started afresh: what it holds is not plain data."]


def test_a_chart_whose_state_is_gone_restarts_at_the_present_tick(reloaded):
    game, brain, notes = reloaded((BRAIN, "busy", "hard_at_it"))
    cause = "its state 'busy' is gone, or now has states inside it"
    assert notes == [f"hero/brain (brain.graph.toml) restarted: {cause}."]
    game.advance(2 / 60)
    assert (brain.states, brain.ticks) == (["idle"], 60)
    game.step()
    assert brain.states == ["hard_at_it"]


def test_a_state_put_inside_a_new_one_stays_active_and_the_new_timer_starts(reloaded):
    outer = '[nodes."ein Tag"]\ntype = "chart.state"\nchildren = ["busy"]\n'
    timer = 'transitions = [{ after = 1.0, to = "done" }]\n'
    game, brain, notes = reloaded((BRAIN, DONE, outer + timer + DONE))
    assert (brain.is_in("ein Tag"), brain.states, brain.visits, notes) == (True, ["busy"], 1, [])
    assert tick_of_done(game) == 63 + 60


def test_an_added_timer_starts_now(reloaded):
    game, _, _ = reloaded((BRAIN, '"done" }]', '"done" }, { after = 0.5, to = "done" }]'))
    assert tick_of_done(game) == 63 + 30


def test_a_changed_timer_counts_from_when_the_state_was_entered(reloaded):
    game, _, _ = reloaded((BRAIN, "1000.0", "2.0"))
    assert tick_of_done(game) == 3 + 120


def test_an_added_entry_action_starts_and_the_others_do_not_run_again(reloaded):
    game, brain, _ = reloaded(
        (BRAIN, DONE, NAP + DONE), (BRAIN, '{ to = "march" }', '{ to = "march" }, { to = "nap" }')
    )
    assert (tick_of_done(game), brain.visits) == (63 + 60, 1)


def test_a_wait_that_was_not_edited_ends_on_time(project, reloaded):
    add_nap(project)
    project.edit(BRAIN, "seconds = 1.0", "seconds = 2.0")
    game, _, _ = reloaded((SCENE, "[5, 0, 0]", "[6, 0, 0]"))
    assert tick_of_done(game) == 3 + 120


def test_an_edited_wait_starts_over(project, reloaded):
    add_nap(project)
    project.edit(BRAIN, "seconds = 1.0", "seconds = 9.0")
    game, _, _ = reloaded((BRAIN, "seconds = 9.0", "seconds = 0.5"))
    assert tick_of_done(game) == 63 + 30


def test_a_finished_action_does_not_start_again(project, reloaded):
    add_nap(project)
    project.edit(BRAIN, '1.0\nthen = { to = "done" }', '0.1\nthen = { to = "visit" }')
    game, brain, _ = reloaded((SCENE, "[5, 0, 0]", "[6, 0, 0]"))
    game.advance(1)
    assert brain.visits == 2


def test_an_action_taken_off_the_entry_stops(reloaded):
    game, _, _ = reloaded((BRAIN, ENTRY, ""), (BRAIN, DONE, f'{DONE}\nentry = {{ to = "march" }}'))
    game.advance(1)
    assert game.world.find("hero").position.x == 60


def test_a_newly_attached_chart_starts_at_the_present_tick(reloaded):
    second = '[5, 0, 0]\nchildren = ["mind"]\n\n[nodes.mind]\ntype = "brain.graph.toml"'
    game, _, _ = reloaded((SCENE, "[5, 0, 0]", second))
    game.advance(13 / 60)
    assert game.graphs["rock/mind"].ticks == 10


def test_another_tick_rate_restarts_the_game(reloaded):
    game, _, notes = reloaded(("wirework.toml", "format = 1", "format = 1\ntick_rate = 30"))
    assert (game.clock.tick, notes) == (0, ["The tick rate changed, so the game restarted."])


def test_only_an_edit_of_a_render_graph_leaves_a_builds_rules_alone(write):
    root = write_previewed(write)
    builds = [build(Workspace(root, debug=True))]
    for file, old, new in (
        ("main.graph.toml", "#ff0000", "#00ff00"),
        ("main.scene.toml", "effects =", "position = [1, 0, 0]\neffects ="),
    ):
        replace_in(root / file, old, new)
        builds.append(build(Workspace(root, debug=True)))
    first, repainted, moved = builds
    assert first != repainted and first.rules() == repainted.rules() != moved.rules()

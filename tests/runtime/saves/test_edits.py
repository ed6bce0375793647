import pytest

from support.saves import adding, state, whole
from wirework.runtime import SaveError, Vec3
from wirework.runtime.crowds import uncompiled
from wirework.runtime.reloading import restore_fitted


def loaded(project, **options):
    game = project.game(**options)
    assert game.load("one") == []
    return game, game.graphs["hero/mind"]


def misfits_of(project):
    game = project.game()
    before = game.snapshot()
    with pytest.raises(SaveError) as refusal:
        game.load("one")
    assert game.snapshot() == before
    assert game.load("one", partial=True) == refusal.value.misfits
    assert all(each in str(refusal.value) for each in refusal.value.misfits)
    return game, refusal.value.misfits


def test_a_new_default_counts_only_where_play_left_the_old_one(project):
    project.played()
    project.variables |= {"gold": whole(1), "lives": whole(5), "keys": whole(2)}
    game, mind = loaded(project)
    assert (mind.gold, mind.lives, mind.keys, game.variables["score"]) == (10, 5, 2, 2)


def test_an_object_follows_the_author_unless_it_has_moved_in_play(project):
    was = project.played().world.find("hero").position
    project.scene["hero"] |= {"position": [0, 0, 7], "scale": [2, 2, 2]}
    project.scene["rock"]["position"] = [4, 0, 4]
    project.scene["tree"] = {"type": "scene.object", "position": [3, 0, 0]}
    find = loaded(project)[0].world.find
    assert (find("hero").position, find("hero").scale.x) == (was, 2)
    assert (find("rock").position.x, find("tree").position.x) == (4, 3)


def test_removed_things_go_quietly(project):
    project.played()
    del (
        project.scene["rock"],
        project.scene["ears"],
        project.variables["lives"],
        project.mind["walk"],
    )
    project.scene["hero"]["children"] = ["mind"]
    project.mind["busy"]["entry"] = {"to": "chore"}
    game, mind = loaded(project)
    assert list(game.graphs) == ["hero/mind"] and mind.running == ["chore"]


def test_new_timers_actions_triggers_and_graphs_start(project):
    project.played()
    project.mind["alive"]["transitions"].append({"after": 1.0, "do": {"to": "earn"}})
    project.chore["rest"]["entry"] = {"to": "nap"}
    project.chore |= {"nap": {"type": "flow.wait", "seconds": 0.05, "then": {"to": "count"}}}
    project.ears["door"] = {"type": "on.event", "event": "knock", "then": {"to": "note"}}
    project.scene["rock"]["children"] = ["moss"]
    project.scene["moss"] = {"type": "chore.graph.toml"}
    game = project.game()
    game.advance(5)  # none of which may outlast the load
    assert game.load("one") == []
    assert game.graphs["rock/moss"].rounds == 1
    game.send("knock")
    game.advance(4 / 60)
    chore = game.snapshot()["graphs"]["hero/mind"]["nodes"]["chore"]
    assert (game.graphs["hero/ears"].heard, chore["variables"]["rounds"]) == (1, 2)
    game.advance(55 / 60)
    assert game.graphs["hero/mind"].gold == 10
    game.step()
    assert game.graphs["hero/mind"].gold == 15


def test_a_timer_that_is_gone_is_not_kept(project):
    project.played()
    project.mind["busy"]["transitions"] = []
    assert loaded(project)[1].snapshot()["timers"] == {}


def test_a_spent_timer_stays_spent_when_another_is_added(project):
    project.mind["alive"]["transitions"].append({"after": 0.1, "do": {"to": "earn"}})
    project.played()
    project.mind["busy"]["transitions"].append({"after": 9.0, "to": "alive"})
    game, mind = loaded(project)
    game.advance(1)
    assert mind.gold == 15


def test_a_trigger_hears_its_new_event_and_its_run_goes_on(project):
    project.played()
    project.ears["bell"]["event"] = "chime"
    game, _ = loaded(project)
    game.advance(0.6)
    game.send("chime")
    game.advance(1.1)
    assert game.graphs["hero/ears"].heard == 2


def test_saving_and_loading_run_no_action_again(project, capsys):
    project.write(
        "nodes/cry.py",
        """
        from wirework.nodes import action

        @action("tale.cry")
        def cry() -> None:
            print("cry")
        """,
    )
    project.mind["alive"]["entry"] = {"to": "cry"}
    project.mind["cry"] = {"type": "tale.cry"}
    game = project.played()
    game.load("one")
    project.mind["earn"] = adding("gold", 7, then={"to": "tally"})
    assert capsys.readouterr().out == "cry\n"
    loaded(project, debug=True)
    assert capsys.readouterr().out == "cry\n"  # as that game was made


def test_all_misfits_are_listed_at_once(project):
    project.played()
    project.variables["lives"] = {"type": "vec3"}
    project.variables["gold"] = {"type": "bool"}
    project.mind["earn"] = project.mind.pop("tally")
    project.chore["rest"] |= {"children": ["doze"]}
    project.chore["doze"] = state()
    project.settings = "tick_rate = 30"
    game, misfits = misfits_of(project)
    assert misfits[0].startswith("tick_rate was 60 and is 30")
    assert misfits[1:] == [
        (
            "hero/mind (mind.graph.toml): variable 'gold' started afresh: "
            "its value no longer fits its type."
        ),
        (
            "hero/mind/chore (chore.graph.toml) restarted: "
            "its state 'rest' is gone, or now has states inside it."
        ),
    ]
    assert (game.graphs["hero/mind"].states, game.variables["score"]) == (["busy"], 2)


def test_a_new_region_restarts_a_chart_with_its_variables(project):
    project.played()
    project.mind |= {
        "both": {"type": "chart.parallel", "children": ["alive", "mood"]},
        "mood": state(),
    }
    project.graphs["mind.graph.toml"]["initial"] = "both"
    game, [misfit] = misfits_of(project)
    mind = game.graphs["hero/mind"]
    assert "regions" in misfit and (mind.states, mind.gold) == (["idle", "mood"], 10)


def test_what_may_have_been_renamed_by_hand_is_not_dropped_quietly(project):
    project.played()
    project.variables["coins"] = project.variables.pop("gold")
    project.mind["earn"] |= adding("coins", 5)
    _, [misfit] = misfits_of(project)
    assert "'gold' is gone" in misfit and "'coins'" in misfit
    project.settings = 'renamed = [{ graph = "mind.graph.toml", variable = "gold", to = "coins" }]'
    assert loaded(project)[1].coins == 10


@pytest.mark.parametrize("deed", ["nothing", "moved", "destroyed"])
def test_an_object_that_play_changed_is_not_reset_quietly_under_another_path(project, deed):
    game = project.game()
    if deed == "moved":
        game.world.find("rock").position = Vec3(5, 0, 5)
    elif deed == "destroyed":
        game.destroy("rock")
    game.save("one")
    project.scene["yard"] = {"type": "scene.object", "children": ["rock"]}
    moved = project.game().load("one", partial=True)
    del project.scene["yard"]
    project.scene["stone"] = project.scene.pop("rock")
    renamed = project.game().load("one", partial=True)
    if deed == "nothing":
        assert moved == renamed == []
        return
    assert len(moved) == len(renamed) == 1
    assert "'rock' is gone" in moved[0] and "'yard/rock'" in moved[0] and "'stone'" in renamed[0]
    project.settings = 'renamed = [{ graph = "main.scene.toml", node = "rock", to = "stone" }]'
    stone = loaded(project)[0].world.find("stone")
    assert stone.position.x == 5 if deed == "moved" else stone is None


def test_a_graph_that_has_only_changed_its_states_is_missed_if_its_heir_is_in_its_place(project):
    game = project.game()
    game.send("work")
    game.step()
    game.save("one")
    project.scene["knight"] = project.scene.pop("hero")
    assert any("'knight/mind'" in each for each in misfits_of(project)[1])
    project.scene["knight"]["position"] = [7, 0, 0]
    assert project.game().load("one") == []


def test_another_count_of_agents_is_a_misfit_when_nothing_else_has_changed(project):
    project.scene["flock"] = {"type": "scene.crowd", "count": 3, "children": ["bird"]}
    project.scene["bird"] = {"type": "chore.graph.toml"}
    with uncompiled():
        project.played()
        project.scene["flock"]["count"] = 4
        game, [misfit] = misfits_of(project)
    assert "their number has changed" in misfit and len(game.crowds["flock/bird"]) == 4


def test_spawned_objects_need_their_prefab_and_a_level_its_scene(project):
    project.graphs["gem.scene.toml"] = {"kind": "scene", "nodes": {"gem": {"type": "scene.object"}}}
    project.ears["note"]["then"] = {"to": "drop"}
    project.ears["drop"] = {"type": "object.spawn", "prefab": "gem.scene.toml"}
    project.graphs["cave.scene.toml"] = {
        "kind": "scene",
        "nodes": {"bat": {"type": "scene.object"}},
    }
    project.settings = 'levels = ["cave.scene.toml"]'
    game = project.played()
    game.spawn("gem.scene.toml", (1, 2, 3))
    game.destroy("rock")
    game.save("one")
    game.load_level("cave.scene.toml")
    game.advance(0.1)
    game.save("cave")
    game.load("one")
    assert game.world.find("gem.1").position.y == 2 and not game.world.find("rock")
    del project.ears["note"]["then"], project.ears["drop"]
    project.settings = ""
    game, [misfit] = misfits_of(project)
    assert misfit.startswith("gem.1 is gone")
    [misfit] = game.load("cave", partial=True)
    assert "no longer a level" in misfit and game.world.find("rock")
    assert (game.variables["score"], game.graphs["hero/mind"].states) == (2, ["idle"])


PYTHON = """
from typing import Literal
from wirework.nodes import Context, action

@action({names})
class {title}:
    count: int = 0
    {more}

    def start(self, context: Context) -> None:
        self.count = 0

    def tick(self, context: Context) -> Literal["then"] | None:
        self.count += 1
"""


@pytest.mark.parametrize(("former", "count"), [('["tale.hum"]', 29), ("[]", 0)])
def test_a_node_keeps_its_memory_if_its_type_declares_the_former_name(project, former, count):
    project.write("nodes/hum.py", PYTHON.format(names='"tale.hum"', title="Hum", more=""))
    project.mind["walk"] = {"type": "tale.hum"}
    project.played()
    names = f'"tale.sing", former_names={former}'
    project.write("nodes/hum.py", PYTHON.format(names=names, title="Sing", more="key: int = 4"))
    project.mind["walk"] = {"type": "tale.sing"}
    game = project.game()
    assert len(game.load("one", partial=True)) == (not count)
    mind = game.snapshot()["graphs"]["hero/mind"]
    assert mind["nodes"]["walk"] == {"count": count, "key": 4} and "walk" in mind["running"]


def test_a_bare_snapshot_is_fitted_too(project):
    game = project.played()
    snapshot = game.snapshot()
    game.step()
    later = game.snapshot()
    assert restore_fitted(game, snapshot) == []
    game.step()
    assert game.snapshot() == later
    project.ears["door"] = {"type": "on.event", "event": "knock", "then": {"to": "note"}}
    project.mind["toil"] = project.mind.pop("busy")
    project.mind["alive"]["children"][1] = project.mind["idle"]["transitions"][0]["to"] = "toil"
    game = project.game()
    assert restore_fitted(game, snapshot) == [
        "hero/mind (mind.graph.toml) restarted: its state 'busy' is gone."
    ]
    game.send("knock")
    game.step()
    assert (game.graphs["hero/ears"].heard, game.graphs["hero/mind"].gold) == (1, 10)


def test_a_body_that_had_only_settled_follows_the_author_and_a_pendulum_swings_on(project):
    project.scene |= {
        "floor": {"type": "scene.collider", "shape": "box", "size": [40, 1, 40]},
        "box": {"type": "scene.object", "position": [5, 1.02, 5], "children": ["mass", "skin"]},
        "mass": {"type": "scene.body"},
        "skin": {"type": "scene.collider", "shape": "box"},
        "bob": {"type": "scene.object", "position": [0, 9, 9], "children": ["m", "s", "rope"]},
        "m": {"type": "scene.body"},
        "s": {"type": "scene.collider", "shape": "sphere"},
        "rope": {"type": "scene.joint", "kind": "hinge", "position": [1, 0, 0]},
    }
    was = project.played()
    project.scene["box"]["position"] = [-5, 1.02, 5]
    game, _ = loaded(project)
    for each in (was, game):
        each.advance(0.5)
    assert game.world.find("box").position.to_list() == pytest.approx([-5, 1, 5], abs=0.02)
    bobs = (each.world.find("bob").position.to_list() for each in (was, game))
    assert next(bobs) == pytest.approx(next(bobs), abs=0.02)


def test_a_shared_variable_keeps_its_value_when_its_graph_is_replaced(project):
    project.played()
    project.scene["hero"]["children"], project.scene["rock"]["children"] = ["ears"], ["purse"]
    project.graphs["purse.graph.toml"] = {
        "kind": "statechart",
        "initial": "shut",
        "variables": {"score": whole(scope="game")},
        "nodes": {"shut": state()},
    }
    del project.scene["mind"]
    project.scene["purse"] = {"type": "purse.graph.toml"}
    game = project.game()
    assert game.load("one") == [] and game.graphs["rock/purse"].score == 2

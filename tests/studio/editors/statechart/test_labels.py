import pytest

from wirework.graphs import EditError
from wirework.studio.editors.statechart.labels import Known, as_typed, event_at, from_typed

KNOWN = Known(["shout", "run"], ["pause", "compare", "ready"], ["speed", "ready"])


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("saw_player [health < 25]", {"on": "saw_player", "if": "health < 25"}),
        ("  saw_player[health<25] ", {"on": "saw_player", "if": "health<25"}),
        ("a,b.*", {"on": ["a", "b.*"]}),
        ("after 5", {"after": 5.0}),
        ("after 5s", {"after": 5.0}),
        ("after 250 ms", {"after": 0.25}),
        ("after 10 / speed", {"after": "10 / speed"}),
        ("after delays[0] [ready]", {"after": "delays[0]", "if": "ready"}),
        ("after ← pause", {"after": {"from": "pause"}}),
        ("[<- compare]", {"if": {"from": "compare"}}),
        ("hit [compare]", {"on": "hit", "if": {"from": "compare"}}),
        ("[ready]", {"if": "ready"}),
        ("health < 25", {"if": "health < 25"}),
        ("not ready after 2 / run", {"if": "not ready", "after": 2.0, "do": {"to": "run"}}),
        ("health / speed < 2", {"if": "health / speed < 2"}),
        ("after 1 / speed weight 2", {"after": "1 / speed", "weight": 2.0}),
        ("afterwards", {"on": "afterwards"}),
        ('[word == "]" and xs[0] / 2 > 1]', {"if": 'word == "]" and xs[0] / 2 > 1'}),
        ("hit weight 2 / shout", {"on": "hit", "weight": 2.0, "do": {"to": "shout"}}),
        ("after 1 / shout, run", {"after": 1.0, "do": [{"to": "shout"}, {"to": "run"}]}),
        ("見た", {"on": "見た"}),
    ],
)
def test_a_typed_label_gives_the_keys_of_a_transition(text, keys):
    assert from_typed(text, {}, KNOWN) == keys
    assert from_typed(as_typed(keys), keys, KNOWN) == {}


def test_only_the_parts_that_were_changed_are_written():
    table = {"on": ["two words"], "if": {"from": "sees"}, "after": 3, "do": {"to": "gate.open"}}
    text = as_typed(table).replace("after 3 s", "")
    assert from_typed(text, table, Known(["gate"])) == {"after": None}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hit health < 25", "not an event's name"),
        ("after 3 / shuot", "no action or variable 'shuot'.*'shout'"),
        ("after 3 / sped", "mean 'speed'"),
        ("after 3 / run, shuot", "no action 'shuot'"),
        ("[<- comapre]", "mean 'compare'"),
        ("hit [health < 25", "closing"),
        ("hit / shuot", "no action 'shuot'"),
        ("after", "`after` takes"),
        ("after 1 after 2", "`after` takes one"),
    ],
)
def test_a_label_that_makes_no_sense_is_refused_with_the_cause(text, cause):
    with pytest.raises(EditError, match=cause):
        from_typed(text, {}, KNOWN)


def test_events_are_completed_only_where_they_can_stand():
    texts = ["", "sa", "hit, sa", "hit [sa", "after sa", "hit / sa", "hit af"]
    assert list(map(event_at, texts)) == ["", "sa", "sa", None, None, None, None]

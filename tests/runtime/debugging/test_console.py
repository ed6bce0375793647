import pytest


def test_it_echoes_prints_and_remembers(client):
    client.do("choose", agent="bob")
    told = client.type("twice = [health * 2 for _ in 'a']; print('hi', agent.path)\ntwice")
    assert (told["output"], told["value"], told["error"]) == ("hi bob\n", "[80.0]", "")
    assert client.type("_ + twice, graphs['mind'].states")["value"] == "([80.0, 80.0], ['patrol'])"
    assert "NameError" in client.do("choose").type("health")["error"]


def test_a_block_waits_for_an_empty_line(client):
    texts = ["for n in (1,", "for n in (1,\n2):", "for n in (1,\n2):\n  print(n)"]
    assert all(client.type(text)["more"] for text in texts)
    assert client.type(texts[-1] + "\n")["output"] == "1\n2\n"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("raise SystemExit(2)", "SystemExit: 2"),
        ("health = 'ill'", "'health' is a float, so it can't be 'ill'"),
        ("1 +* 2", "SyntaxError: invalid syntax"),
    ],
)
def test_an_error_is_told_with_nothing_of_the_debuggers_own(client, text, error):
    told = client.do("choose", agent="bob").type(text)["error"]
    assert told.endswith(error) and "debugging" not in told and client.value("health") == "40"


def test_a_flood_is_cut(client):
    assert len(client.type("for _ in range(9999): print('x' * 99)")["output"]) == 20_001


def test_it_completes_names_and_attributes(client):
    client.do("choose", agent="bob")
    told = client.do("complete", text="print(hea").told("completions")
    assert (told["start"], told["options"]) == (6, ["health"])
    assert client.do("complete", text="game.sp").told("completions")["options"] == ["game.spawn"]


def test_reading_keeps_the_future_and_a_change_is_recorded(client):
    client.play(20).do("choose", agent="ann").do("seek", tick=5)
    client.type("world.find('bob').position, game.snapshot(), health")
    assert client.span == (0, 5, 20)
    client.type("health += 50; agent.position = Vec3(1, 2, 3)")
    assert client.span == (0, 5, 5)
    end = client.play(10).snapshot()
    assert client.value("health") == "75"
    assert client.do("seek", tick=4).value("health") == "36"
    assert client.do("seek", tick=15).snapshot() == end


@pytest.mark.parametrize("is_past", [False, True])
def test_a_change_in_mid_tick_is_recorded_too(client, is_past):
    client.play(20 * is_past).do("seek", tick=0).do("choose", agent="ann")
    client.break_at("less", condition="health == 38", only_chosen=True).play(9, replay=is_past)
    client.do("set", variable="cries", to="health // 10 > 2 and true")
    assert "can't be True" in client.told("refused")["text"]
    client.type("cries = 5")
    end = client.do("step").do("breakpoints", breakpoints=[]).play(3).snapshot()
    assert client.span == (0, 6, 6) and client.do("seek", tick=2).value("cries") == "0"
    assert client.do("seek", tick=6).snapshot() == end and client.value("cries") == "5"

import json

from support.scxml_reference import Interpreter


def cases(conformance):
    """Each chart, with its steps and the states that are expected before and after each."""
    charts = sorted((conformance / "scxml").rglob("*.scxml"))
    assert len(charts) == 71
    for chart in charts:
        script = json.loads(chart.with_suffix(".json").read_text("utf-8"))
        steps, expected = [], [set(script["initialConfiguration"])]
        for each in script["events"]:
            if "after" in each:
                steps.append(each["after"] / 1000)
                expected.append(None)
            steps.append(each["event"]["name"])
            expected.append(set(each["nextConfiguration"]))
        yield chart, steps, expected


def differs(found, expected):
    return any(want not in (None, got) for got, want in zip(found, expected, strict=True))


def test_every_chart_gives_its_configurations_through_the_commands(conformance, cli, tmp_path):
    wrong = {}
    for number, (chart, steps, expected) in enumerate(cases(conformance)):
        graph = tmp_path / f"chart_{number}.graph.toml"
        result = cli("import", chart, "-o", graph)
        if result.code == 0:
            result = cli("simulate", graph, *(s if type(s) is str else f"+{s}" for s in steps))
        lines = result.out.splitlines()
        if result.code or differs([set(json.loads(line)["states"]) for line in lines], expected):
            wrong[f"{chart.parent.name}/{chart.name}"] = result
    assert wrong == {}


def test_the_reference_interpreter_gives_them_too(conformance):
    for chart, steps, expected in cases(conformance):
        reference = Interpreter(chart.read_bytes())
        found = [reference.states]
        for step in steps:
            reference.send(step) if type(step) is str else reference.advance(step)
            found.append(reference.states)
        assert not differs(found, expected), chart

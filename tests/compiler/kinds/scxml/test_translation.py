from xml.sax.saxutils import quoteattr

import pytest

DATA = """
<datamodel>
  <data id="n" expr="-7"/> <data id="x" expr="2.5"/> <data id="word" expr="'oak'"/>
  <data id="items">[3, 4]</data> <data id="none" expr="[]"/> <data id="yes" expr="1 &lt; 2"/>
  {}
</datamodel>
"""


def computing(expressions):
    """A chart that assigns each expression to a variable of its own: `v0`, `v1` and so on."""
    data = "".join(f'<data id="v{index}"/>' for index, _ in enumerate(expressions))
    steps = (f'<assign location="v{i}" expr={quoteattr(e)}/>' for i, e in enumerate(expressions))
    return DATA.format(data) + f'<state id="s.1"><onentry>{"".join(steps)}</onentry></state>'


# The values are those that the ECMAScript standard gives.
ECMASCRIPT = {
    "1 + 2 * 3 - 4 / 8": 6.5,
    "10 - 4 - 3": 3,
    "2 ** 3 ** 2": 512.0,
    "-(n - 1) * +2": 16,
    "n % 3": -1,
    "7 % -3": 1,
    "x % 2": 0.5,
    "n % 7 === 0": True,
    "!yes == false": True,
    "!(n < 0) || yes && x >= 2.5": True,
    "(yes || false) && false": False,
    "1 < 2 == true": True,
    "n !== -7 ? 1 : x > 2 ? 2 : 3": 2,
    "!n": False,
    "!!word": True,
    "!''": True,
    "none ? 1 : 2": 1,
    "n && word ? 1 : 2": 1,
    "word + n + 1": "oak-71",
    "1 + 2 + word": "3oak",
    "word < 'pine'": True,
    "'a&&b !== \\'c\\'\\n\\u00e9\\x41\\ud83d\\ude00'": "a&&b !== 'c'\néA😀",
    "word.length + items.length": 5,
    "items[items.length - 1]": 4,
    "items.includes(4) && !word.includes('z')": True,
    "items.concat(5).concat([6])": [3, 4, 5, 6],
    "Math.round(x) + Math.round(-x)": 1,
    "Math.max(n, Math.floor(x)) + Math.abs(n)": 9,
    "Math.sqrt(0x10) + .5e1 /* five */": 9.0,
    "In('s.1') && !In(\"s.1\");": False,
}
PYTHON = [
    "n % 3",
    "n // 2",
    "0 < x <= 2.5",
    "not none",
    "1 if items else 2",
    "4 in items and 'z' not in word",
    "len(word) + round(x)",
    "items + [5] == [3, 4, 5]",
    "word + str(x)",
    "max(n, abs(n))",
]


def test_ecmascript_keeps_its_meaning(imported):
    chart = imported.chart(computing(ECMASCRIPT))
    found = {text: getattr(chart, f"v{index}") for index, text in enumerate(ECMASCRIPT)}
    assert repr(found) == repr(ECMASCRIPT)


def test_python_keeps_its_meaning(imported):
    chart = imported.chart(computing(PYTHON), 'datamodel="python"')
    names = {"n": -7, "x": 2.5, "word": "oak", "items": [3, 4], "none": []}
    assert [getattr(chart, f"v{i}") for i in range(len(PYTHON))] == [eval(e, names) for e in PYTHON]


def test_what_would_mean_something_else_is_refused(imported):
    causes = {
        "n || 5": "one of its operands",
        "n == '7'": "mixes",
        "1 < n < 3": "mixes",
        "items == [3, 4]": "can't be compared",
        "items + items": "means something else",
        "yes + 1": "mixes",
        "word + x": "spelled differently",
        "word * 2": "for a number",
        "n === undefined": "null or undefined",
        "typeof n": "`typeof` has no equivalent",
        "n = 1": "it assigns",
        "n++": "`++`",
        "n & 1": "`&`",
        "017": "`017`",
        "{a: 1}": "no objects",
        "n +": "ends early",
        "'open": "`'`",
        "Math.random()": "`Math.random`",
        "_event.name": "_event.name",
        "_event.data.x": "only known in a transition on one event",
        "wrod": "Did you mean 'word'?",
        "In('s1')": "Did you mean 's.1'?",
        "(" * 1500 + "1" + ")" * 1500: "nests too deeply",
        "n" + " % n" * 40: "too long",
        "1+" * 3000 + "1": "over 4,000 characters",
    }
    faults = imported.faults(computing(causes))
    assert len(faults) == len(causes)
    for fault, cause in zip(faults, causes.values(), strict=True):
        assert cause in fault and "can't be kept" in fault


def test_another_language_is_refused_only_where_it_is_used(imported):
    body = '<state id="a"><transition cond="$n = 1" target="a"/></state>'
    assert "it is in 'xpath'" in imported.faults(body, 'datamodel="xpath"')[0]
    assert imported.chart('<state id="a"/>', 'datamodel="xpath"').states == ["a"]


def test_types_come_from_the_whole_file_and_names_are_made_readable(imported):
    graph = imported.graph(
        """
        <datamodel>
          <data id="pi" expr="3"/> <data id="class" expr="pi * 2"/> <data id="$late"/>
          <data id="motto">  stand
             fast </data>
          <data id="hit" expr="[]"/>
        </datamodel>
        <state id="a">
          <transition event="hit" cond="_event.data.isHard &amp;&amp; _event.data['id'] == 'axe'">
            <assign location="$late" expr="pi"/>
            <assign location="pi" expr="pi - _event.data.force"/>
            <assign location="hit" expr="hit.concat(motto)"/>
          </transition>
        </state>
        """
    )
    assert graph.variables == {
        "pi_": {"type": "float", "default": 3},
        "class_": {"type": "float", "default": 6},
        "late": {"type": "float"},
        "motto": {"type": "str", "default": "stand fast"},
        "hit_": {"type": "list[str]", "default": []},
    }
    fields = {"id_": {"type": "str"}, "force": {"type": "float"}, "isHard": {"type": "bool"}}
    assert graph.events == {"hit": {"outside": True, "fields": fields}}
    assert graph.nodes["a"].keys["transitions"][0]["if"] == "hit.isHard and hit.id_ == 'axe'"


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ('<assign location="n" expr="word"/>', "'n' is int elsewhere, so it can't be str"),
        ('<assign location="items[0]" expr="1"/>', "only a whole variable"),
        ('<assign location="m" expr="1"/>', "no <data> declares 'm'"),
        ('<assign location="n"><a xmlns=""/></assign>', "a value that is XML"),
        ('<foreach array="word" item="letter"/>', "must be a list"),
    ],
)
def test_a_variable_has_one_simple_type(imported, action, message):
    body = DATA.format("") + f"<state><onentry>{action}</onentry></state>"
    assert message in imported.faults(body)[0]

import pytest

from support.graphs import faults
from wirework.compiler import GraphError, load
from wirework.compiler.kinds.statechart.scxml import import_scxml

DOOR = """\
<!-- A door.
     It says "creak" \\n. -->
<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
  <datamodel><data id="knocks" expr="0"/> <!-- So far. --></datamodel>
  <!-- Nobody gets in. -->
  <state id="shut.fast">
    <onentry><send event="rattle" delay="1500ms" id="timer"/></onentry>
    <onexit><cancel sendid="timer"/></onexit>
    <!-- The third does it. -->
    <transition event="knock.*" cond="knocks >= 2 &amp;&amp; !In('open')" target="open"/>
    <transition event="knock rattle"><assign location="knocks" expr="knocks + 1"/></transition>
  </state>
  <final id="open"/>
</scxml>
"""
DOOR_GRAPH = '''\
format = 1
kind = "statechart"
doc = """
A door.
It says \\"creak\\" \\\\n."""
initial = "shut_fast"

[variables]
knocks = { type = "int", default = 0, doc = "So far." }

[events]
knock = { outside = true }

[nodes.shut_fast]
type = "chart.state"
doc = "Nobody gets in."
id = "shut.fast"
entry = { to = "send_rattle" }
exit = { to = "cancel_timer" }
transitions = [
    { on = "knock", if = "knocks >= 2 and not In('open')", to = "open", doc = "The third does it." },
    { on = ["knock", "rattle"], do = { to = "set_knocks" } },
]

[nodes.send_rattle]
type = "event.send"
event = "rattle"
receiver = "@graph"
delay = 1.5
id = "timer"

[nodes.cancel_timer]
type = "event.cancel"
id = "timer"

[nodes.set_knocks]
type = "variable.set"
variable = "knocks"
value = { expr = "knocks + 1" }

[nodes.open]
type = "chart.final"
'''  # noqa: E501


def test_the_command_writes_a_tidy_graph_and_replaces_one_only_when_told(cli, write, tmp_path):
    source, graph = write("door.SCXML", DOOR), tmp_path / "graphs/door.graph.toml"
    result = cli("import", source, "-o", graph)
    assert (result.code, result.err, graph.read_text("utf-8")) == (0, "", DOOR_GRAPH)
    graph.write_text("mine", "utf-8")
    assert "--overwrite" in cli("import", source, "-o", graph).err
    broken = write("broken.scxml", DOOR.replace("<final", "<script/><final"))
    assert cli("import", broken, "-o", graph, "--overwrite").code == 1
    assert graph.read_text("utf-8") == "mine"
    assert cli("import", source, "-o", graph, "--overwrite").code == 0
    assert graph.read_text("utf-8") == DOOR_GRAPH


def test_the_command_names_what_is_wrong_with_its_call(cli, write, tmp_path):
    graph = tmp_path / "door.graph.toml"
    assert "'.scxml'" in cli("import", write("door.txt", DOOR), "-o", graph).err
    assert "can't read the file" in cli("import", tmp_path / "gone.scxml", "-o", graph).err
    assert cli("import", write("door.scxml", DOOR), "-o", tmp_path / "door.scxml").code == 2
    assert not graph.exists()


def test_the_command_reports_the_faults_of_the_graph_that_it_wrote(cli, imported, tmp_path):
    source = imported.file(
        '<state id="a"><transition event="e" target="a b"/></state><state id="b"/>'
    )
    result = cli("import", source, "-o", tmp_path / "two.graph.toml")
    assert result.code == 1 and "can't be entered together" in result.err


def test_ids_that_are_missing_illegal_or_alike_give_different_nodes(imported):
    graph = imported.graph(
        """
        <parallel id="inputs">
          <state id="b.1"><onentry><raise event="x"/></onentry></state>
          <state id="b_1"/> <state id="b/1"/> <state/> <state id="state"/> <state id="raise_x"/>
          <transition event="x"/>
        </parallel>
        """
    )
    assert faults(graph.path) == []
    assert load(graph.path)().states == ["b.1", "b_1", "b/1", "state_2", "state", "raise_x"]


def test_payloads_loops_and_computed_delays_work(imported, capsys):
    chart = imported.chart(
        """
        <datamodel>
          <data id="costs" expr="[1, 2, 4]"/> <data id="sum" expr="0"/> <data id="wait" expr="500"/>
        </datamodel>
        <state id="a">
          <onentry>
            <foreach array="costs" item="cost" index="i">
              <assign location="costs" expr="costs.concat(9)"/>
              <foreach array="[0, 1]" item="k"><assign location="sum" expr="sum + cost * i * k"/></foreach>
            </foreach>
          </onentry>
          <onentry>
            <send eventexpr="'bill.' + 'due'" delayexpr="wait + 'ms'" namelist="sum" type="scxml">
              <param name="to" expr="'you'"/>
            </send>
            <send event="note" target="#_internal"><param name="text" location="sum"/></send>
          </onentry>
          <transition event="note"><log label="note" expr="_event.data.text"/></transition>
          <transition event="bill" cond="_event.data.sum == 10" target="b">
            <foreach array="[0.5]" item="rate"><log expr="_event.data.to + ' ' + rate"/></foreach>
            <log label="who" expr="_sessionid + 1"/>
          </transition>
        </state>
        <state id="b"/>
        """  # noqa: E501
    )
    chart.advance(0.45)
    assert chart.states == ["a"]
    chart.advance(0.05)
    assert (chart.states, chart.cost, chart.i) == (["b"], 4, 2)
    logged = [line.partition("] ")[2] for line in capsys.readouterr().err.splitlines()]
    assert logged == ["note: 10", "you 0.5", "who: _sessionid + 1"]


def test_events_that_fall_due_together_come_in_the_order_of_their_sending(imported):
    chart = imported.chart(
        """
        <state id="a">
          <transition event="early"><send event="first" delay="0.2s"/></transition>
          <transition event="late"><send event="second" delay="50ms"/></transition>
          <transition event="first" target="right"/> <transition event="second" target="wrong"/>
        </state>
        <state id="right"/> <state id="wrong"/>
        """
    )
    for seconds, event in ((0.1, "early"), (0.15, "late"), (0.05, "none")):  # 0.1 + 0.2 > 0.3
        chart.advance(seconds)
        chart.send(event)
    assert chart.states == ["right"]


def test_all_that_cannot_be_kept_is_named_at_once_with_its_line(imported):
    found = imported.faults(
        """
        <script>go()</script>
        <state id="a" initial="b">
          <datamodel><data id="d" src="d.json"/></datamodel>
          <invoke src="other.scxml"/>
          <onentry>
            <send event="e" target="#_parent"/>
            <send event="e" type="http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor"/>
            <send event="e" idlocation="d" delay="soon"><content>1</content></send>
            <send event="e" target="#_internal" delay="1s"/>
            <my:beep xmlns:my="urn:my"/>
            <if cond="true"><else/><else/></if>
          </onentry>
          <transition event="e" traget="b"/>
          <transition event="e*" target="bb" type="inner"/>
          <transition/>
          <history><transition event="e" target="a"/></history>
          <onexti/>
        </state>
        <final id="b"><donedata/><transition/></final>
        <state id="b">words</state>
        """,
        'binding="late"',
    )
    expected = [
        "2: <script>: it can't be kept",
        "3: <state>: `initial` is 'b', which is not inside 'a'",
        "4: <data>: `src` can't be kept",
        "4: <data>: late binding",
        "5: <invoke>: it can't be kept",
        "7: <send>: it sends to '#_parent'",
        "8: <send>: it sends through",
        "9: <send>: `idlocation` can't be kept",
        "9: <content>: it can't be kept",
        "9: <send>: the delay 'soon' is no time",
        "10: <send>: an event for #_internal can't have a delay",
        "11: <beep>: it is an extension from urn:my",
        "12: <else>: it comes after <else>",
        "14: <transition>: it has no attribute `traget`. Did you mean 'target'?",
        "15: <transition>: 'e*' is no event's name",
        "15: <transition>: `target` is 'bb', which is no state. Did you mean 'b'?",
        "15: <transition>: `type` must be",
        "16: <transition>: it needs an `event`",
        "17: <history>: it must hold one <transition>",
        "18: <onexti>: SCXML has no such element. Did you mean 'onexit'?",
        "20: <donedata>: it can't be kept",
        "20: <transition>: it can't stand in <final>",
        "21: <state>: it holds the text 'words'",
        "21: <state>: the id 'b' is taken, at line 20",
    ]
    assert [got[: len(want)] for got, want in zip(found, expected, strict=False)] == expected
    assert len(found) == len(expected)


def test_an_editors_own_markup_is_passed_over(imported):
    body = """
        <qt:editorinfo geometry="1;2"/> <my:layout><state/></my:layout>
        <state id="a" my:x="4"><transition event="e"><qt:editorinfo/></transition></state>
        """
    namespaces = 'xmlns:qt="http://www.qt.io/2015/02/scxml-ext" xmlns:my="urn:my"'
    assert list(imported.graph(body, namespaces).nodes) == ["a"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-8-sig", "门"), ("utf-16", "门"), ("windows-1252", "Tür€"), ("shift_jis", "扉")],
)
@pytest.mark.parametrize(
    "form",
    [
        '<s:scxml xmlns:s="http://www.w3.org/2005/07/scxml"><s:state id="{}"/></s:scxml>',
        "<!DOCTYPE scxml>\r\n<scxml>\r\n<state id=' {} '/></scxml>",
    ],
)
def test_encodings_and_namespaces_make_no_difference(tmp_path, encoding, name, form):
    path = tmp_path / "door.scxml"
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    path.write_bytes((declaration + form.format(name)).encode(encoding))
    assert f'initial = "{name}"' in import_scxml(path)


REFUSED = {
    "entities or a DTD": '<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><scxml name="&c;"/>',
    "a DTD": '<!DOCTYPE scxml SYSTEM "beside.dtd"><scxml/>',
    "limit of 128": "<scxml>" + "<state>" * 100_000,
    "limit of 64": "<scxml>" + "<state>" * 65 + "</state>" * 65 + "</scxml>",
    "over 100,000 elements": "<scxml>" + "<state/>" * 100_000 + "</scxml>",
    "limit of 16 MiB": "<scxml/>" + " " * 2**24,
    "stopped after 100": "<scxml>" + "<state x='1' initial='y'/>" * 5_000 + "</scxml>",
    "&amp;": '<scxml><state><transition cond="a && b"/></state></scxml>',
    "before <?xml": '\n<?xml version="1.0"?><scxml/>',
    "read as 'runes'": '<?xml version="1.0" encoding="runes"?><scxml/>',
    "is empty": "",
    "not SCXML": "<html/>",
    "no states": "<scxml/>",
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_or_excessive_xml_is_refused(tmp_path, message):
    path = tmp_path / "bad.scxml"
    path.write_text(REFUSED[message], "utf-8")
    with pytest.raises(GraphError) as caught:
        import_scxml(path)
    assert message in str(caught.value)

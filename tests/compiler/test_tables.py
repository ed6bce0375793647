import csv
import enum
import io
import math
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirework.compiler.tables import read_filled_cells, read_rows, write_rows
from wirework.compiler.tables.reading import MAX_BYTES, MAX_FAULTS
from wirework.nodes import Color, Quat, Range, Vec2, Vec3
from wirework.nodes.ports import port_of
from wirework.runtime import WireworkError


class Team(enum.Enum):
    RED = 1
    DARK_BLUE = 2


@dataclass
class Hit:
    where: Vec2
    team: Team = Team.RED
    tags: list[str] = field(default_factory=list)


@dataclass
class Link:
    value: int
    next: "Link | None" = None


PORTS = [
    port_of("distance", float),
    port_of("max_speed", float, 9.0),
    port_of("alert", bool, False),
]
EXPECTED = [
    {"distance": 1.5, "max_speed": 2.0, "alert": True},
    {"distance": -0.25, "max_speed": 1234.5, "alert": False},
]
X = [port_of("x", float)]


@pytest.fixture
def read(tmp_path):
    def read(content, ports=PORTS):
        path = tmp_path / "in.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rows(path, ports)

    return read


@pytest.fixture
def faults(read, tmp_path):
    def faults(content, ports=PORTS):
        with pytest.raises(WireworkError) as caught:
            read(content, ports)
        assert str(caught.value).startswith(f"{tmp_path / 'in.csv'}:")
        return str(caught.value).replace(f"{tmp_path / 'in.csv'}:", "").splitlines()

    return faults


def written(ports, rows):
    stream = io.StringIO()
    write_rows(stream, ports, rows)
    return stream.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "distance,max_speed,alert\n1.5,2,true\n-0.25,1234.5,false\n",
        "\ufeffdistance,max_speed,alert\r\n1.5,2,TRUE\r\n-0.25,1234.5,FALSE",
        "distance,max_speed,alert\r1.5,2,1\r-.25,1.2345E+03,0\r",
        "distance;max_speed;alert\n1,5;2;WAHR\n;;\n\n-0,25;1.234,5;FALSCH\n;;;\n",
        "sep=;\ndistance;max_speed;alert\n1,5;2;yes\n\u22120,25;1\u00a0234,5;no\n",
        "distance\tmax_speed\talert\n1.5\t2\ttrue\n-0.25\t1,234.5\t\n",
        'distance,max_speed,alert\n"1,5",2,true\n"-0,25","1234,5",false\n',
        " Distance , Max Speed , ALERT\n1.5, 2, true\n -0.25, 1234.5 , false\n",
        'Distance,,\n"Trial 3; by day",,\n,,\ndistance,max_speed,alert\n1.5,2,true\n-0.25,1234.5\n',
        ',alert,"long\nnote",max_speed,distance,,\n0,true,"a,\nb",2,1.5,,\n1,false,,1234.5,-0.25\n',
    ],
)
def test_files_as_they_are_saved_read_like_a_clean_one(read, text):
    assert read(text) == EXPECTED


def test_one_column_may_have_decimal_commas(read):
    assert read('x\n1,5\n;;\n"2,25"\n1,234\n3\n', X) == [{"x": x} for x in (1.5, 2.25, 1.234, 3)]


def test_one_column_of_text_keeps_its_commas(read):
    assert read("say\nwell, hello; you\n", [port_of("say", str)]) == [{"say": "well, hello; you"}]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x,y\n1.234,0\n", 1.234),
        ("x\n1.234\n", 1.234),
        ("x;y\n1,234;0\n0,5;0\n", 1.234),
        ("x;y\n1.234;0\n0.5;0\n", 1.234),
        ("x;y\n1.234;0\n2.000,5;0\n", 1234),
        ('x,y\n"1,234",0\n"1,000,000",0\n', 1234),
        ("x;y\n0,123;0\n", 0.123),
    ],
)
def test_the_other_numbers_settle_a_doubtful_one(read, text, first):
    assert read(text, X)[0] == {"x": first}


@pytest.mark.parametrize(
    "text",
    [
        "x\n1,234\n",
        'x,y\n"1,234",0\n0.5,0\n',
        "x;y\n1.234;0\n",
        "x;y\n1,234;0\n",
        "x\ty\n1.234\t0\n0,5\t0\n",
        "x;y\n1,234;0\n0,5;0\n0.5;0\n",
    ],
)
def test_a_doubtful_number_is_never_guessed(faults, text):
    [fault] = faults(text, X)
    assert fault.startswith("2: column 'x': '1")
    assert "ambiguous" in fault and "Write 1234 or" in fault


def test_absent_columns_and_empty_cells_take_defaults(read):
    assert read("distance,alert\n1,\n") == [{"distance": 1.0, "max_speed": 9.0, "alert": False}]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("", "1: the file is empty"),
        ("distance,max_sped\n1,2\n", "1: column 'max_sped' is not an input, but 'max_speed' is"),
        ("distance,max_speed (m/s)\n1,2\n", "1: column 'max_speed (m/s)' is not an input"),
        ("Run 1\ndistanse;y\n1;2\n", "2: no row names an input. The nearest is 'distanse', for"),
        ("1,2\n3,4\n", "1: no row names an input. Give the file this header: distance,max_speed"),
        ("alert\ntrue\n", "1: there is no column 'distance'"),
        ("distance,Distance\n1,2\n", "1: column 'distance' comes more than once"),
        ("distance,alert\n,true\n", "2: column 'distance' is empty"),
        ("distance,max_speed\n1,5,2,5\n", "2: '2' lies beyond the header's 2 columns"),
        ('distance,note\n1,"open\n2,b\n', "2: the row can't be read"),
        ('distance,note\n1,"a\nb"\n\n5 m,c\n', "5: column 'distance': '5 m' is not a number"),
        ("distance\n50%\n", "2: column 'distance': '50%' is a percentage"),
        ("distance\nnan\n", "2: column 'distance': 'nan' is not a number"),
        ("distance\n1e999\n", "2: column 'distance': '1e999' is too large"),
        ("distance,alert\n1,maybe\n", "2: column 'alert': 'maybe' is neither true nor false"),
        ("distance,note\n1,café\n".encode("cp1252"), "2: the file is not UTF-8"),
        ("distance\n1\n".encode("utf-16-le"), "1: the file is not UTF-8"),
    ],
)
def test_a_fault_names_its_line_and_cause(faults, text, start):
    [fault] = faults(text)
    assert fault.startswith(start)


@pytest.mark.parametrize(
    ("annotation", "cell", "cause"),
    [
        (int, "1.5", "not a whole number"),
        (int, "inf", "not a whole number"),
        (Annotated[float, Range(0, 1)], "2", "from 0 to 1"),
        (Literal["walk", "run"], "fly", "one of: walk, run"),
        (list[int], "1 2", "not JSON"),
        (list[int], "[" * 100_000, "not JSON"),
        (list[int], "[1.5]", "holds 1.5 where"),
        (list[Vec3], "[[1, 2]]", "bad vec3"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_value_must_fit_its_port(faults, annotation, cell, cause):
    [fault] = faults(f"x\n{cell}\n", [port_of("x", annotation)])
    assert cause in fault


def test_faults_come_together_in_order_up_to_a_limit(faults):
    assert [each[0] for each in faults("distance,alert\na,b\n1,true,3\nc\n")] == list("2234")
    assert len(faults("distance\n" + "bad\n" * 500)) == MAX_FAULTS + 1


def test_a_file_past_the_limit_is_refused(faults):
    assert faults(b"x\n" + b"1" * MAX_BYTES, X) == ["1: the file is over 16 MB. Split it"]


def test_a_missing_file_is_a_fault(tmp_path):
    with pytest.raises(WireworkError, match="can't be read"):
        read_rows(tmp_path / "none.csv", X)


def test_names_that_differ_only_in_case_stay_apart(read):
    assert read("A,a\n1,2\n", [port_of("a", int), port_of("A", int)]) == [{"a": 2, "A": 1}]


def test_a_vector_needs_its_columns(read, faults):
    ports = [port_of("at", Vec3, Vec3(1, 2, 3)), port_of("tint", Color)]
    assert read("at.y,tint.r,tint.g,tint.b\n5,1,0,0\n", ports) == [
        {"at": Vec3(1, 5, 3), "tint": Color(1, 0, 0, 1)}
    ]
    assert "but 'at.x' is" in faults("at,tint.r,tint.g,tint.b\n5,1,0,0\n", ports)[0]
    assert "no column 'tint.b'" in faults("tint.r,tint.g\n1,0\n", ports)[0]


def test_compound_values_spread_over_columns_and_come_back(read):
    types = {"q": Quat, "hit": Hit, "goal": Vec2 | None, "path": list[Vec2], "link": Link}
    ports = [port_of(name, each) for name, each in types.items()]
    hit = Hit(Vec2(0.1, 2), Team.DARK_BLUE, ["é"])
    row = [Quat(0.8, 0, 0.6, 0), hit, None, [Vec2(0.1, 1)], Link(1, Link(2))]
    text = written(ports, [row])
    assert list(csv.DictReader(io.StringIO(text))) == [
        {
            "q.x": "0.0",
            "q.y": "0.6",
            "q.z": "0.0",
            "q.w": "0.8",
            "hit.where.x": "0.1",
            "hit.where.y": "2.0",
            "hit.team": "DARK_BLUE",
            "hit.tags": '["é"]',
            "goal.x": "",
            "goal.y": "",
            "path": "[[0.1, 1.0]]",
            "link.value": "1",
            "link.next": '{"value": 2, "next": null}',
        }
    ]
    assert read(text.replace("DARK_BLUE", "dark blue"), ports) == [
        dict(zip(types, row, strict=True))
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    ports = [port_of("=name", str), port_of("n", float)]
    assert written(ports, [[text, -1]]) == f"'=name,n\n'{text},-1.0\n"


@given(st.floats(width=32, allow_nan=False))
def test_components_are_written_in_their_shortest_form(x):
    cell = written([port_of("v", Vec2)], [[Vec2(x, 0)]]).split()[1].split(",")[0]
    assert np.float32(cell) == x
    assert float(cell) == pytest.approx(float(str(np.float32(x))), rel=2e-7, abs=0)
    assert math.isinf(x) or len(cell) <= len(repr(float(str(np.float32(x))))) + 1


TEXTS = st.text("ab'=-\",;\t\r\n 敌").filter(lambda text: not text or text.strip())


@given(st.lists(st.tuples(st.floats(allow_nan=False), st.integers(), TEXTS, st.booleans())))
def test_what_is_written_reads_back_the_same(read, rows):
    ports = [port_of(each.__name__, each) for each in (float, int, str, bool)]
    assert [tuple(row.values()) for row in read(written(ports, rows), ports)] == rows


def test_labels_that_were_saved_as_floats_are_read(tmp_path):
    ports = [port_of("digit", Literal["0", "1", "1.0"]), port_of("seen", bool)]
    path = tmp_path / "rows.csv"
    path.write_text("digit,seen\n0.0,1.0\n1.000e+00,0.000e+00\n1.0,1\n")
    rows = [tuple(row.values()) for row in read_rows(path, ports)]
    assert rows == [("0", True), ("1", False), ("1.0", True)]
    path.write_text("digit,seen\n0.5,1\n")
    with pytest.raises(WireworkError, match="names no choice"):
        read_rows(path, ports)


def test_in_a_scenes_table_a_cell_holds_a_list_or_a_colour_and_half_a_heading_is_an_error():
    ports = [port_of(name, Vec3, Vec3(0)) for name in ("fir.position", "position")]
    ports.append(port_of("tint", Color | None, None))
    rows = read_filled_cells("trees.csv", b"position;tint\n[1, 2, 3];#ff0000\n0,5;\n", ports)
    first = {"position": Vec3(1, 2, 3), "tint": Color(1, 0, 0, 1)}
    assert list(rows.values()) == [first, {"position": Vec3(0.5)}]
    with pytest.raises(WireworkError, match="column 'tint': '255' is not a colour"):
        read_filled_cells("trees.csv", b"tint\n255\n", ports)
    with pytest.raises(WireworkError, match=r"^[^\n]*'x' is not an input, but 'position.x' is.*$"):
        read_filled_cells("trees.csv", b"tint,x\n,1\n", ports)


def test_in_a_scenes_table_one_number_fills_a_vector():
    ports = [port_of("name", str), port_of("scale", Vec3, Vec3(1))]
    rows = read_filled_cells("trees.csv", b"name,Scale\nfir,1.5\noak,\n", ports)
    assert list(rows.values()) == [{"name": "fir", "scale": Vec3(1.5)}, {"name": "oak"}]
    with pytest.raises(WireworkError, match="column 'scale' is not an input, but 'scale\\.y' is"):
        read_filled_cells("trees.csv", b"scale,scale.x\n1,2\n", ports)

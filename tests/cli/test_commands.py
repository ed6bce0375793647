import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.graphs import in_new_process, toml, wire
from support.model_files import Gltf
from support.scenery import save_hdr

OUTPOST = Path(__file__).parents[2] / "examples" / "outpost"


@pytest.fixture
def game(cli, tmp_path):
    folder = tmp_path / "my game"
    assert cli("new", folder).code == 0
    with (folder / "wirework.toml").open("a") as settings:
        settings.write("window.size = [160, 90]\n")
    return folder


@pytest.fixture
def root(write):
    nodes = {
        "root": {"type": "math.sqrt", "value": wire("inputs.x")},
        "sum": {"type": "math.accumulate", "value": wire("root")},
    }
    return write(
        "root.graph.toml",
        toml(inputs={"x": {"type": "float"}}, nodes=nodes, outputs={"总 和": wire("sum")}),
    )


def pixels(path):
    return np.asarray(Image.open(path), float)


@pytest.mark.long
@pytest.mark.parametrize(("name", "example"), [("random", "starter"), ("敌人-2", "outpost")])
def test_a_new_project_checks_clean_and_passes_its_own_tests(cli, tmp_path, name, example):
    assert cli("new", tmp_path / name, "--example", example).code == 0
    assert cli("check", tmp_path).out.endswith("0 errors, 0 warnings.\n")
    call = [sys.executable, "-m", "pytest", "-q", "-p", "no:pytest-qt"]
    result = subprocess.run(call, cwd=tmp_path / name, capture_output=True, check=False)
    assert result.returncode == 0, result.stdout


def test_new_leaves_a_folder_that_is_in_use_alone(cli, write, tmp_path):
    write("notes.txt", "mine")
    result = cli("new", tmp_path)
    assert result.code == 1 and "already in use" in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_run_plays_counted_frames_to_the_same_picture_as_render(cli, game, tmp_path):
    early, late, rendered = (tmp_path / f"{name}.png" for name in ("early", "late", "rendered"))
    assert cli("run", game, "--headless", "--frames", 1, "--screenshot", early).code == 0
    assert cli("run", game, "--headless", "--frames", 30, "--screenshot", late).code == 0
    scene = game / "scenes/main.scene.toml"
    assert cli("render", scene, "-o", rendered, "--size", "160x90", "--time", 0.5).code == 0
    assert pixels(late).shape == (90, 160, 3) and (pixels(late) == pixels(rendered)).all()
    assert abs(pixels(late) - pixels(early)).mean() > 0.5
    red, _, blue = pixels(late)[45, 80]
    assert red > 2 * blue  # the copper block


def test_a_built_game_with_no_picture_imports_no_compiler_and_no_opengl(cli, game):
    assert cli("compile", game).code == 0
    program = """
import sys
from wirework.cli import main
status = main(["run", sys.argv[1], "--headless", "--frames", "5"])
print(status, {"networkx", "moderngl", "PySide6"} & set(sys.modules))
"""
    assert in_new_process(program, game) == "0 set()"


def test_render_frames_a_model_through_a_chosen_pipeline(cli, conformance, write, tmp_path):
    text = (OUTPOST / "graphs/dusk.graph.toml").read_text("utf-8")
    dark = write("dark.graph.toml", text.replace("default = 1.0", "default = 0.05"))
    box, picture = conformance / "gltf/BoxInterleaved/BoxInterleaved.glb", tmp_path / "new/box.png"
    assert cli("render", box, "-o", picture, "--size", "64x48").code == 0
    red, green, _ = pixels(picture)[24, 32]
    assert red > 2 * green
    assert cli("render", box, "-o", picture, "--size", "64x48", "--pipeline", dark).code == 0
    assert pixels(picture)[24, 32, 0] < red / 2


def test_a_pipelines_assets_are_found_beside_it_and_not_beside_the_model(cli, write, tmp_path):
    nodes = {
        "canvas": {"type": "render.clear"},
        "light": {"type": "render.environment", "file": "green.hdr"},
        "sky": {"type": "render.sky", "target": wire("canvas"), "environment": wire("light")},
    }
    graph = toml("render", nodes=nodes, outputs={"screen": wire("sky.color")})
    pipeline, picture = write("looks/a.graph.toml", graph), tmp_path / "a.png"
    save_hdr(pipeline.with_name("green.hdr"), np.tile(np.float32([0, 1, 0]), (8, 16, 1)))
    model = Gltf().save(write("models/a.gltf", ""))
    assert cli("render", model, "-o", picture, "--size", "4x4", "--pipeline", pipeline).code == 0
    assert pixels(picture)[0, 0].tolist() == [0, 255, 0]


def test_compile_check_fails_while_a_module_is_missing_stale_or_orphaned(cli, game):
    def check():
        result = cli("compile", game, "--check")
        return result.code, result.err

    assert check()[0] == 1 and not (game / "build").exists()
    cli("compile", game)
    chart, module = game / "graphs/spinner.graph.toml", game / "build/spinner.py"
    module.write_bytes(module.read_bytes().replace(b"\n", b"\r\n"))
    chart.write_bytes(chart.read_bytes() + b"\n[layout]\nspin = [9, 9]\n")
    assert check() == (0, "")
    (game / "graphs/extra.graph.toml").write_bytes(chart.read_bytes())
    chart.write_bytes(chart.read_bytes().replace(b"after = 2.0", b"after = 3.0"))
    assert "spinner.py:1: stale" in check()[1] and "extra.py:1: missing" in check()[1]
    cli("compile", game)
    (game / "graphs/extra.graph.toml").unlink()
    assert "extra.py:1: its graph is gone" in check()[1]
    cli("compile", game)
    assert check() == (0, "") and not list(game.glob("build/extra*"))


def test_compiled_modules_run_with_no_compiler(cli, root, write, tmp_path):
    outer = write(
        "outer.graph.toml", toml(nodes={"r": {"type": root.name, "x": 9}}, outputs={"y": wire("r")})
    )
    assert cli("compile", outer, "-o", tmp_path / "made").code == 0
    program = """
import sys
from made.outer import Outer
print(Outer()().y, "wirework.compiler" in sys.modules)
"""
    assert in_new_process(program, cwd=tmp_path) == "3.0 False"


def test_check_reports_every_file_and_fails_only_for_errors(cli, write, tmp_path):
    odd = write("odd.graph.toml", 'kind = "function"\nmystery = 1')
    assert cli("check", odd).code == 0
    write("bad.graph.toml", "kind = ")
    write("deep/project/wirework.toml", 'scene = "gone.scene.toml"')
    result = cli("check", tmp_path)
    assert result.code == 1
    for expected in (
        "odd.graph.toml:2: warning",
        "bad.graph.toml:1: bad TOML",
        "wirework.toml:1: `scene`",
    ):
        assert expected in result.err


def test_eval_runs_rows_in_order_through_one_instance(cli, root, write):
    table = write("rows.csv", "\ufeffMy table;\n X ;note\n4;a\n\n2,25;b\n")
    result = cli("eval", root, "--input", table)
    assert (result.code, result.out.splitlines()) == (0, ["总 和", "2.0", "3.5"])


def test_an_error_in_a_row_names_the_node_and_the_row_with_no_traceback(cli, root, write):
    result = cli("eval", root, "--input", write("rows.csv", "x\n4\n-1\n"))
    (line,) = result.err.splitlines()
    assert result.code == 1 and "node 'root': ValueError" in line and "data row 2" in line


def test_an_error_in_the_users_own_python_prints_its_traceback(cli, game):
    source = game / "nodes/spin.py"
    source.write_bytes(source.read_bytes().replace(b"* context.dt", b"/ 0"))
    result = cli("run", game, "--headless", "--frames", 3)
    assert (
        result.code == 1 and "Traceback" in result.err and "math.radians(speed) / 0" in result.err
    )
    assert "spinner.graph.toml:13: node 'spin': ZeroDivisionError" in result.err.splitlines()[-1]


def test_simulate_prints_the_states_at_the_start_and_after_each_step(cli):
    result = cli("simulate", GUARD, "saw_player", "lost_player", "+4.9", "diedd", "+0.1")
    states = [json.loads(line)["states"] for line in result.out.splitlines()]
    assert states == [["patrol"], ["chase"], ["search"], ["search"], ["search"], ["patrol"]]
    assert result.code == 0 and "Did you mean 'died'?" in result.err


GUARD = OUTPOST / "graphs/guard.graph.toml"


@pytest.mark.parametrize(
    ("call", "code", "message"),
    [
        (["explode"], 2, "explode"),
        (["check"], 2, "needs a graph"),
        (["eval", GUARD], 2, "--input"),
        (["new", "x", "--example", "nope"], 2, "'outpost'"),
        (["run", OUTPOST, "--frames", "many"], 2, "many"),
        (["run", OUTPOST, "--frames", "0"], 2, "1 or more"),
        (["render", "a.glb", "-o", "a.glb"], 2, "must end in .png"),
        (["render", "a.glb", "-o", "a.png", "--size", "big"], 2, "1280x720"),
        (["simulate", GUARD, "+1,5"], 2, "+2.5"),
        (["check", "gone"], 1, "no such file"),
        (["check", "."], 1, "no `.graph.toml`"),
        (["run", "."], 1, "not a project"),
        (["render", "gone.glb", "-o", "a.png"], 1, "gone.glb"),
        (["render", GUARD, "-o", "a.png"], 1, "needs a scene"),
        (["eval", GUARD, "--input", "a.csv"], 1, "needs a function"),
    ],
)
def test_a_mistake_gets_its_exit_status_and_a_message(
    cli, tmp_path, monkeypatch, call, code, message
):
    monkeypatch.chdir(tmp_path)
    result = cli(*call)
    assert (result.code, result.out.startswith("Checked") or result.out == "") == (code, True)
    assert message in result.err

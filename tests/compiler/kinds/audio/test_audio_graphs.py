"""What holds for any audio graph: loops, subgraphs, blocks, silence, faults and the code."""

import numpy as np
import pytest

from support.audio_graphs import RATE, SIGNAL, audio_graph, effect, save_wav, tone
from support.graphs import code_of, faults, ruff, toml, wire
from wirework.compiler import load
from wirework.compiler.refactoring import carry_out, collapse, expand
from wirework.compiler.workspace import Workspace
from wirework.runtime.audio.mixing import Block, Mixing, is_silent

CLICK = np.ones(1)
EFFECTS = {
    "gain": effect("audio.gain", decibels=wire("inputs.x")),
    "peak": effect("audio.peak", "gain", decibels=6, frequency={"expr": "900 + 50 * x"}),
    "echo": effect("wirework:audio/echo.graph.toml", "peak", seconds=0.021, feedback=0.1),
    "room": effect("audio.reverb", "echo", decay={"expr": "0.1 + x / 100"}, size=0.25),
    "duck": effect("audio.duck", "room", by=wire("peak"), hold=0, release=0.02),
    "even": effect("audio.compressor", "duck", release=0.01, makeup=24),
    "late": effect("audio.delay", "even", seconds={"expr": "0.001 * x"}),
    "limiter": effect("audio.limiter", "late", release=0.01),
}


def loop(closer):
    again = {"type": "math.expression", "expression": "audio + 0.5 * late", "late": wire("late")}
    return {"late": closer, "again": again}


@pytest.mark.parametrize(
    ("closer", "frames"),
    [
        ({"type": "time.previous", "value": wire("again")}, 128),
        (effect("audio.delay", "again", seconds=0.001), 48),
        (effect("audio.delay", "again", seconds=wire("inputs.x"), shortest=0.005), 240),
    ],
)
def test_feedback_repeats_at_exactly_its_delay(compiled, closer, frames):
    heard = compiled(loop(closer), x=0.0)().render(0.02, audio=CLICK)[:, 0]
    expected = np.zeros(960)
    expected[::frames] = 0.5 ** np.arange(len(expected[::frames]))
    assert heard == pytest.approx(expected, abs=1e-6)


def test_the_length_of_blocks_changes_nothing(compiled, tmp_path):
    save_wav(tmp_path / "a.wav", tone(700, 0.01), 22_050)
    sources = {
        "slow": {"type": "audio.oscillator", "frequency": 30, "amplitude": 0.9},
        "hiss": {"type": "audio.noise", "amplitude": wire("glide")},
        "glide": {"type": "audio.glide", "value": {"expr": "x / 50"}, "seconds": 0.05},
        "clip": {"type": "audio.clip", "file": "a.wav", "loop": True, "pitch": wire("inputs.x")},
        "pan": effect("audio.pan", "clip", position=wire("slow")),
        "all": {"type": "audio.mix", "audio": [wire("limiter"), wire("hiss"), wire("pan")]},
    }
    graph, sound = compiled(EFFECTS | sources, x=0.0), tone(440, 0.04)

    def heard(lengths):
        instance, start, parts = graph(), 0, []
        for frames in lengths:
            x = 1.0 if start < 1000 else 5.0
            parts.append(instance.render(frames / RATE, audio=sound[start:], x=x))
            start += frames
        return np.concatenate(parts)

    whole = heard([1000, 5000])
    assert np.abs(whole - heard([1, 2, 997, 1, 63, *[308] * 16, 8])).max() < 1e-4 < whole.std()


def test_tails_die_into_known_silence_and_never_into_denormals(compiled):
    graph = compiled(EFFECTS, x=1.0)()
    heard = np.abs(graph.render(1.0, audio=tone(440, 0.01)))
    assert heard.max() > 0.1 and heard[heard > 0].min() > np.finfo(np.float32).tiny
    block = Block(256)
    assert is_silent(graph(block, audio=block.silence).audio)


def test_a_nan_is_gone_with_its_block(compiled):
    root = {"type": "math.expression", "expression": "sqrt(audio + 1) - 1 + log(audio + 2) * 0"}
    nodes = {"root": root, **EFFECTS, "gain": effect("audio.gain", "root")}
    graph, sound = compiled(nodes, x=1.0), tone(440, 0.4)
    spoiled = sound.copy()
    spoiled[[10, 20, 30]] = np.nan, np.inf, -5
    instance = graph()
    first = instance.render(0.01, audio=spoiled, x=np.nan)
    heard = instance.render(0.39, audio=spoiled[480:])
    assert np.isfinite(first).all()
    assert heard[-999:] == pytest.approx(graph().render(0.4, audio=sound)[-999:], abs=2e-3)


def test_a_users_node_starts_afresh_after_its_own_nan(write):
    write("wirework.toml", 'name = "spoiled"')
    write(
        "nodes/sum.py",
        """
        from typing import NamedTuple
        import numpy as np
        from wirework.nodes.audio import Signal, audio_node

        class Sums(NamedTuple):
            running: Signal
            total: float

        @audio_node("game.sum")
        class Sum:
            total: float = 0.0

            def __call__(self, audio: Signal) -> Sums:
                running = self.total + np.cumsum(np.sqrt(audio[:, :1]), 0)
                self.total = float(running[-1, 0])
                return Sums(running, self.total)
        """,
    )
    graph = load(write("a.graph.toml", audio_graph({"n": effect("game.sum")}, "n.running")))()
    heard = [graph.render(2 / RATE, audio=np.array(each)) for each in ([1, -1], [1, 4], [1, 1])]
    assert np.concatenate(heard)[:, 1].tolist() == [1, 0, 1, 3, 4, 5]


def test_bypass_passes_the_first_signal_and_silences_a_source(compiled):
    nodes = {
        "tone": {"type": "audio.oscillator", "frequency": wire("inputs.x"), "bypass": True},
        "soft": effect("audio.gain", decibels=wire("inputs.x"), bypass=True),
        "all": {"type": "audio.mix", "audio": [wire("tone"), wire("soft")]},
    }
    assert compiled(nodes, x=5.0)().render(3 / RATE, audio=CLICK)[:, 0].tolist() == [1, 0, 0]


@pytest.fixture
def nested(write):
    outputs = {"half": {"expr": "audio / 2"}, "bus": wire("bus"), "twice": {"expr": "2 * x"}}
    inputs, bus = {"audio": SIGNAL, "x": 1.0}, {"type": "audio.bus", "name": "radio"}
    write("part.graph.toml", toml("audio", inputs=inputs, nodes={"bus": bus}, outputs=outputs))
    write("sum.graph.toml", toml(inputs={"a": 0.0}, outputs={"b": {"expr": "a + 14"}}))
    nodes = {
        "part": effect("part.graph.toml", x=wire("inputs.x")),
        "sum": {"type": "sum.graph.toml", "a": wire("part.twice")},
        "loud": effect("audio.gain", "part.half", decibels=wire("sum")),
        "is_up": {"type": "math.expression", "expression": "v > 0", "v": wire("loud")},
        "block": {
            "type": "math.expression",
            "expression": "a + b if up else -1",
            "a": wire("loud"),
            "b": wire("part.bus"),
            "up": wire("is_up"),
        },
    }
    return write("whole.graph.toml", audio_graph(nodes, x=3.0))


def test_subgraphs_give_signals_numbers_and_buses(nested):
    heard = load(nested)().render(2 / RATE, {"radio": [0.25, 0.25]}, audio=CLICK)
    assert heard[:, 0] == pytest.approx([0.5 * 10 + 0.25, -1])


def test_collapsing_and_expanding_keep_the_sound(nested):
    def heard():
        return load(nested)().render(2 / RATE, {"radio": [0.25, 0.25]}, audio=CLICK).tolist()

    before = heard()
    ending = nested.with_name("ending.graph.toml")
    carry_out(collapse(Workspace(nested), nested, ["is_up", "block"], ending))
    assert heard() == before and "ending.graph.toml" in nested.read_text()
    carry_out(expand(Workspace(nested), nested, "ending"))
    assert heard() == before and "ending.graph.toml" not in nested.read_text()


def test_a_debug_build_gives_every_wire(write):
    write("in.graph.toml", audio_graph({"soft": effect("audio.gain", decibels=-20)}))
    nodes = {"bus": {"type": "audio.bus"}, "inner": effect("in.graph.toml", "bus")}
    path = write("a.graph.toml", toml("audio", nodes=nodes, outputs={"out": wire("inner")}))
    mixing, wires = Mixing(load(path, debug=True)), {}
    mixing.on_wire = wires.__setitem__
    mixing.mix(8, {"effects": np.ones((8, 2), np.float32)})
    expected = {"bus": 1, "inner/inputs.audio": 1, "inner/soft": 0.1, "inner": 0.1}
    assert {name: each[0, 0] for name, each in wires.items()} == pytest.approx(expected)


def test_the_code_passes_ruff(write, nested):
    previous = loop({"type": "time.previous", "value": wire("again")})
    effects = write("a.graph.toml", audio_graph(previous | EFFECTS, "limiter", x=0.0))
    looped = write("b.graph.toml", audio_graph(previous))
    codes = code_of(nested), code_of(nested, True), code_of(effects), code_of(looped)
    files = [write(f"module{index}.py", code) for index, code in enumerate(codes)]
    assert ruff("check", *files) + ruff("format", "--diff", *files) == ""
    assert "(audio=audio, decibels=self._gain_decibels(block, x))" in codes[2]


@pytest.mark.parametrize(
    ("nodes", "fault"),
    [
        (loop(effect("audio.gain", "again")), "put an audio.delay or a time.previous node in"),
        (loop(effect("audio.delay", "again", bypass=True)), "goes round in a cycle"),
        (loop(effect("audio.delay", "again", seconds=0)), "in a loop it must be at least"),
        (loop({"type": "time.previous"}), "port 'value' has no value"),
        ({"n": effect("audio.limiter", release=wire("inputs.audio"))}, "takes a control value"),
        ({"n": {"type": "math.expression", "expression": "vec2(audio, 1).x"}}, "plain numbers"),
        ({"n": {"type": "time.now"}}, "It has no ticks and no world"),
        ({"n": {"type": "audio.gain"}}, "Wire a signal to it"),
        ({"n": {"type": "audio.bus", "name": "master"}}, "the volume of the whole mix"),
        ({"n": {"type": "audio.clip", "file": "a.txt"}}, "not of a kind that it reads"),
    ],
)
def test_a_fault_is_named(write, nodes, fault):
    (found,) = faults(write("a.graph.toml", audio_graph(nodes)))
    assert fault in found


def test_other_kinds_refuse_audio_nodes(write):
    (found,) = faults(write("a.graph.toml", toml(nodes={"n": {"type": "audio.gain"}})))
    assert found.endswith("The kinds that take it: audio.")

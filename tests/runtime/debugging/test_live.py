import weakref
from typing import NamedTuple

import numpy as np
import pytest

from wirework.runtime import Quat, Vec3, trace
from wirework.runtime.debugging.live import Watcher
from wirework.runtime.debugging.texts import MAX_TEXT, short_text
from wirework.runtime.render import Objects
from wirework.runtime.render.steps import Stepped


class Hit(NamedTuple):
    damage: float
    lethal: bool


class One(NamedTuple):
    speed: float


class Rude:
    def __repr__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1 / 3, "0.3333"),
        (12345.678, "12346"),
        (np.float32(0.1), "0.1"),
        (7, "7"),
        (Vec3(1, 0.5, -2), "(1, 0.5, -2)"),
        (Quat(), "(0, 0, 0, 1)"),
        (Hit(2.0, False), "damage: 2, lethal: false"),
        (list(range(100_000)), "[0, 1, 2, 3, …]"),
        ("two\nlines", r"'two\nlines'"),
        (object(), "object"),
        (Objects(), "all"),
        (Stepped(without="glass", steps=(None, None)), "without glass, 2 steps"),
        ([Rude()], None),
        (np.zeros((99, 99)), None),
    ],
)
def test_a_value_is_one_short_line(value, text):
    shown = short_text(value)
    assert shown == (text or shown)
    assert 0 < len(shown) <= MAX_TEXT and "\n" not in shown


def test_only_numbers_can_be_plotted():
    watcher = Watcher()
    results = {"a": 2, "b": One(1.5), "c": True, "d": "3", "e": 10**400, "f": Vec3(1, 2, 3)}
    for node, result in results.items():
        watcher.note(trace.Record("value", 0, "", "f.graph.toml", node, result))
    live = watcher.report([])["f.graph.toml"]
    assert live["numbers"] == {"a": 2.0, "b": 1.5, "f.x": 1.0, "f.y": 2.0, "f.z": 3.0}
    assert live["values"].keys() == results.keys()


def test_the_watcher_holds_nothing_that_a_pipeline_gives():
    class Bundle:
        pass

    watcher, bundle = Watcher(), Bundle()
    held = weakref.ref(bundle)
    watcher.note_drawing(trace.Record("value", 0, "", "a.graph.toml", "maps", bundle))
    del bundle
    assert held() is None
    assert watcher.report([])["a.graph.toml"]["values"] == {"maps": "Bundle"}
    watcher.forget("a.graph.toml")
    assert watcher.report([]) == {}

"""Mouth shapes, the cache, and piper itself."""

import os
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.speaking import stand_in, start_afresh
from wirework.runtime.audio.speech import child, store, synthesis
from wirework.runtime.audio.speech.scripts import Script, SpeechError
from wirework.runtime.audio.speech.synthesis import Order
from wirework.runtime.audio.speech.takes import decoded
from wirework.runtime.audio.speech.visemes import VISEMES, cues_of, measures, weights_at


def test_a_real_voice_closes_its_lips_where_it_is_heard_to(monkeypatch, tmp_path, request):
    start_afresh(monkeypatch, tmp_path)
    request.addfinalizer(synthesis.end_child)
    _, take = store.take_for(Script("A happy papa, a baby. Mama mopped a pub."), tmp_path)
    samples = np.frombuffer(take.samples, "<i2") / 32768
    size = take.rate // 100
    steps = np.diff(samples, prepend=0)[: len(samples) // size * size].reshape(-1, size)
    levels = 10 * np.log10(np.square(steps).mean(axis=1) + 1e-9)  # closed lips take the highs
    mouths = [weights_at(take.cues, (n + 0.5) * size / take.rate) for n in range(len(steps))]
    closed = np.array([each.get("PP", 0) > 0.99 for each in mouths])
    jaws = np.array([measures(each)["open"] for each in mouths])
    assert 2 < take.length < 5 and np.count_nonzero(np.diff(closed * 1, prepend=0) == 1) >= 9

    def contrast(late):
        return levels[np.roll(jaws > 0.3, late)].mean() - levels[np.roll(closed, late)].mean()

    assert contrast(0) > 10 and abs(max(range(-10, 11), key=contrast)) <= 3
    silence = np.flatnonzero(~steps.any(axis=1))  # between the sentences
    assert len(silence) >= 18 and jaws[silence[6:-6]].max() == 0 and jaws.max() > 0.9

    # As a phoneme this would be one vowel. As a letter it is "schwa".
    _, letter = store.take_for(Script("[[ə]]\0"), tmp_path)
    assert "CH" in [shape for _, shape in letter.cues]
    with pytest.raises(SpeechError, match="has no speaker 'Ann'"):
        store.take_for(Script("Hi", speaker="Ann"), tmp_path)
    (tmp_path / "a.onnx").write_text("no model")
    (tmp_path / "a.onnx.json").write_text("{}")
    with pytest.raises(SpeechError, match=r"the voice 'a\.onnx' can't be loaded"):
        store.take_for(Script("Hi", "a.onnx"), tmp_path)


@pytest.mark.parametrize("cause", ["the network can't be reached", "it has none of that name"])
def test_a_voice_that_cannot_be_fetched_is_named(monkeypatch, cause):
    import huggingface_hub.errors

    error = huggingface_hub.errors.LocalEntryNotFoundError("offline")
    if "none" in cause:
        (error := OSError()).response = SimpleNamespace(status_code=404)

    def download(*_, **__):
        raise error

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(SpeechError, match=f"'en_GB-ann-low' can't be fetched .*: {cause}"):
        child._fetched("en_GB-ann-low")


def test_a_voice_that_has_failed_is_not_tried_for_each_line(monkeypatch, tmp_path):
    start_afresh(monkeypatch, tmp_path)
    answers = [synthesis.Answer(error="no network", is_voices=True)]
    monkeypatch.setattr(synthesis, "_asked", lambda order: answers.pop())
    for text in "One", "Two":
        with pytest.raises(SpeechError, match="no network"):
            synthesis.synthesize(Order(Script(text)))


def test_text_has_no_brackets_or_commands_left():
    assert Script("[[həˈloʊ]] \x0150S\0\ud800 <b>").words == "((həˈloʊ)) 50S <b>"


def test_the_first_take_to_be_kept_stays_and_the_oldest_go(monkeypatch, tmp_path):
    stand_in(monkeypatch, tmp_path)
    key, first = store.take_for(Script("aa"), tmp_path)
    later = synthesis.synthesize(Order(Script("aa")))
    assert later != first == store._kept(key, later)
    whole = store.cached_path(key).read_bytes()
    for damaged in b"", whole[:-1], whole[:50], whole + b"\n", b"\xff" + whole[1:]:
        with pytest.raises(SpeechError, match="damaged"):
            decoded(damaged)
    os.utime(store.cached_path(key), (1, 1))
    monkeypatch.setattr(store, "MAX_BYTES", len(whole) + 100)
    keys = [store.take_for(Script(text), tmp_path)[0] for text in ("oo", "ee")]
    assert {each.stem for each in tmp_path.glob("speech/*.speech")} == set(keys)


@given(st.lists(st.sampled_from(VISEMES), max_size=20), st.floats(-0.1, 0.7))
def test_a_mouth_is_whole_and_smooth_and_always_reaches_its_closures(steps, time):
    cues = cues_of(steps, 0.03)
    now, next = weights_at(cues, time), weights_at(cues, time + 0.001)
    assert sum(now.values()) == pytest.approx(1) and min(now.values()) >= 0
    assert all(abs(now.get(each, 0) - next.get(each, 0)) < 0.07 for each in VISEMES)
    for begins in (begins for begins, shape in cues if shape == "PP"):
        assert measures(weights_at(cues, begins + 0.015))["open"] == 0

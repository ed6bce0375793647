import numpy as np
import pytest

from support.music import (
    FLUTE,
    ORGAN,
    RATE,
    SAW,
    control,
    cut,
    loudness,
    message,
    midi,
    note,
    onsets,
    pitch,
    program,
    source_of,
    spectrum,
    tempo,
)
from wirework.runtime.audio.midi.synthesiser import MAX_NOTES


@pytest.fixture
def hear(tmp_path):
    def play(*tracks, seconds=0.5):
        return source_of(tmp_path, midi(*tracks)).read(0, round(seconds * RATE))

    return play


def bend(beat, amount):
    return message(beat, "pitchwheel", pitch=amount)


@pytest.mark.parametrize(("key", "hertz"), [(69, 440), (60, 261.626), (33, 55), (105, 3520)])
def test_keys_are_in_equal_temperament(hear, key, hertz):
    assert pitch(hear(program(FLUTE) + note(0, key=key))) == pytest.approx(hertz, rel=1e-4)


@pytest.mark.parametrize(
    ("setup", "amount", "semitones"),
    [
        ([], -8192, -2),
        ([], 4096, 1),
        (control(0, 101, 0) + control(0, 100, 0) + control(0, 6, 12), 4096, 6),
        (control(0, 101, 0) + control(0, 100, 0) + control(0, 99, 1) + control(0, 6, 12), 4096, 1),
    ],
)
def test_a_bend_moves_a_sounding_note_by_its_ratio_with_no_click(hear, setup, amount, semitones):
    sound = hear(program(FLUTE) + setup + note(0, 2) + bend(1.01, amount), seconds=1)
    ratio = pitch(cut(sound, 0.55, 1)) / pitch(cut(sound, 0.05, 0.5))
    assert ratio == pytest.approx(2 ** (semitones / 12), rel=1e-4)
    steps = np.abs(np.diff(sound[:, 0]))
    assert cut(steps, 0.5, 0.51).max() < 1.1 * max(cut(steps, 0.45, 0.5).max(), steps[-9999:].max())


def test_the_modulation_wheel_gives_a_vibrato_of_half_a_semitone(hear):
    sound = hear(program(FLUTE) + control(0, 1, 127) + note(0, key=93))
    cents = [1200 * np.log2(pitch(cut(sound, t / 44, t / 44 + 0.01)) / 1760) for t in range(4, 13)]
    assert (min(cents), max(cents)) == pytest.approx((-50, 50), abs=5)


def test_onsets_are_at_the_times_of_the_tempo_map(hear):
    notes = program(ORGAN) + [each for beat in range(1, 6) for each in note(beat, 0.1)]
    sound = hear(tempo(2, 60) + tempo(3.5, 200), notes, seconds=3.2)
    assert onsets(sound[:, 0]) == pytest.approx([0.5, 1, 2, 2.65, 2.95], abs=0.001)


@pytest.mark.parametrize("number", [7, 11])
def test_volume_and_expression_follow_the_curve_of_general_midi(hear, number):
    changes = control(0, number, 127) + control(1, number, 64)
    sound = hear(program(ORGAN) + changes + note(0, 2), seconds=1)
    ratio = loudness(cut(sound, 0.6, 1)) / loudness(cut(sound, 0.1, 0.5))
    assert 20 * np.log10(ratio) == pytest.approx(40 * np.log10(64 / 127), abs=0.1)


def test_velocity_and_pan(hear):
    def sides(velocity, pan):
        sound = hear(program(FLUTE) + control(0, 10, pan) + note(0, velocity=velocity))
        return np.array([loudness(sound[:, 0]), loudness(sound[:, 1])])

    full = sides(127, 0)[0]
    assert sides(127, 64) / full == pytest.approx([0.5**0.5] * 2)
    assert sides(64, 127) / full == pytest.approx([0, (64 / 127) ** 2], abs=0.005)


def test_the_pedal_holds_a_note_until_it_is_lifted(hear):
    sound = hear(program(ORGAN) + control(0, 64, 127) + note(0, 0.2) + control(1, 64, 0), seconds=1)
    assert loudness(cut(sound, 0.4, 0.5)) == pytest.approx(loudness(cut(sound, 0.02, 0.1)), 0.03)
    assert not cut(sound, 0.7, 1).any()


def test_a_high_bent_saw_has_nothing_but_its_harmonics(hear):
    sound = hear(program(SAW) + bend(0, 8191) + note(0, 2, key=98, velocity=127))
    hertz, levels = spectrum(cut(sound, 0.1, 0.5))
    numbers = hertz / (440 * 2 ** (31 / 12))
    is_harmonic = np.abs(numbers - np.rint(numbers)) < 0.02
    assert levels[~is_harmonic].max() < -70
    assert levels[is_harmonic & (numbers > 6)].max() > -25


def test_each_family_has_a_sound_of_its_own_and_all_are_about_as_loud(hear):
    sounds = [hear(program(number) + note(0, key=60), seconds=0.4) for number in range(0, 128, 8)]
    assert len({each.tobytes() for each in sounds}) == 16
    levels = [loudness(each) for each in sounds[:-1]]
    assert max(levels) < 3 * min(levels)


def test_channel_10_is_drums_and_a_closed_hat_stops_an_open_one(hear):
    assert 50 < pitch(hear(note(0, key=36, channel=9))) < 70
    open_hat = note(0, 0.1, key=46, channel=9)
    assert pitch(hear(open_hat)) > 5000
    assert cut(hear(open_hat), 0.3, 0.5).any()
    assert not cut(hear(open_hat + note(0.2, key=42, channel=9)), 0.3, 0.5).any()


def test_the_oldest_note_gives_way_when_there_are_too_many(hear):
    def first_note(others):
        crowd = [each for n in range(others) for each in note(0.1, 2, key=30 + n, channel=1)]
        left = program(ORGAN) + control(0, 10, 0) + note(0, 2)
        return cut(hear(left + control(0, 10, 127, 1) + crowd, seconds=0.1), 0.07, 0.1)[:, 0]

    assert loudness(first_note(MAX_NOTES - 1)) > 0.01
    assert loudness(first_note(MAX_NOTES)) < 1e-5


def test_a_seek_gives_the_samples_that_playing_through_would(tmp_path):
    tune = program(48) + note(0, 3) + bend(0.5, 999) + control(1, 7, 50) + control(0.9, 1, 80)
    content = midi(tune + note(0.7, key=49, channel=9) + note(0.2, 0.6, channel=2))
    whole = source_of(tmp_path, content).read(0, RATE)
    part = source_of(tmp_path, content).read(24_100, 9000)
    assert part == pytest.approx(whole[24_100:33_100], abs=2e-4)


def test_a_loop_is_the_music_written_out_again_with_its_tails(tmp_path):
    def bar(beat):
        return (
            note(beat, 0.5, key=60) + note(beat + 0.5, 0.5) + note(beat + 0.9, 0.1, 49, channel=9)
        )

    opening = program(48) + note(0, key=50)
    looped = source_of(tmp_path, midi(opening + bar(1)))
    looped.loop(RATE // 2, RATE)
    written = source_of(tmp_path, midi(opening + bar(1) + bar(2) + bar(3) + bar(4)))
    assert np.abs(looped.read(40_000, 75_000) - written.read(40_000, 75_000)).max() < 1e-3

import threading
import time

import pytest

from wirework.nodes.baking import BakeError, Cancelled, Work
from wirework.nodes.baking.work import extra


def test_any_number_of_cores_gives_the_same_answers_in_order():
    def job(chunk):
        return chunk.rows, chunk.random.random()

    one, four = (list(Work(threads=n).spread(job, 25, 10)) for n in (1, 4))
    assert one == four
    assert [rows for rows, _ in one] == [slice(0, 10), slice(10, 20), slice(20, 25)]
    assert len({number for _, number in one}) == 3


def test_jobs_run_at_once():
    meeting = threading.Barrier(3, timeout=10)
    assert sorted(Work(threads=3).map(lambda _: meeting.wait(), range(3))) == [0, 1, 2]


def test_jobs_keep_close_to_their_reader_and_stop_at_a_cancel():
    cancel, begun = threading.Event(), []
    answers = Work(threads=2, cancel=cancel).map(begun.append, range(1000))
    next(answers)
    time.sleep(0.01)
    cancel.set()
    with pytest.raises(Cancelled):
        list(answers)
    assert len(begun) <= 5


def test_a_part_reports_its_share_of_the_whole():
    told = []
    work = Work(on_progress=lambda *report: told.append(report))
    work.part(0.5, 1.0, "bounces").part(0.0, 0.5).progress(0.5)
    assert told == [(0.625, "bounces")]


def test_a_missing_library_names_the_extra():
    with pytest.raises(BakeError, match=r"wirework\[bake\]"):
        extra("no_such_library")

import threading
from contextlib import closing

import pytest

from likewise_common.errors import LikewiseError
from likewise_topics.workers import Priority, Workers


def test_an_awaited_task_passes_background_work_and_runs_once():
    ran, started, gate = [], threading.Event(), threading.Event()
    with closing(Workers(1)) as workers:
        workers.submit("t", "busy", lambda _: started.set() or gate.wait(), Priority.BACKGROUND)
        started.wait()
        tasks = [workers.submit("t", key, lambda _, key=key: ran.append(key), Priority.BACKGROUND) for key in "abcd"]
        workers.wait(workers.submit("t", "c", lambda _: ran.append("again"), Priority.AWAITED))
        gate.set()
        for task in tasks:
            workers.wait(task)
    assert ran == ["c", "a", "b", "d"]


def test_an_unexpected_failure_reaches_neither_caller_nor_log_with_its_text(caplog):
    text = "private " + "sentence"
    with closing(Workers(1)) as workers, pytest.raises(LikewiseError) as raised:
        workers.wait(workers.submit("t", "key", lambda _: int(text), Priority.AWAITED))
    assert "ValueError" in caplog.text
    assert text not in caplog.text + str(raised.value)

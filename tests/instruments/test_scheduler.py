import threading
import time
from itertools import count

from app.instruments.scheduler import RESTING, Request, Scheduler
from physics import NotApplicable
from tests.window.real_window import wait_for


def worked(bench, orders, done):
    def look():
        bench.keep(orders)
        bench.lend(0.005)
        return done(found := bench.keep(orders)) and found

    return wait_for(look)


def test_work_runs_off_the_main_thread_and_only_on_lent_time():
    bench, threads = Scheduler(), []

    def work():
        for k in count(1):
            threads.append(threading.current_thread())
            yield k

    orders = {"a": Request(work, 1)}
    worked(bench, orders, lambda found: found["a"].value)
    time.sleep(0.05)
    before = len(threads)
    time.sleep(0.05)
    assert len(threads) == before and threading.main_thread() not in threads


def test_an_endless_job_starves_no_other_and_a_dropped_one_is_closed():
    bench, closed = Scheduler(), []

    def endless():
        try:
            while True:
                yield time.sleep(0.02)
        finally:
            closed.append(True)

    orders = {"endless": Request(endless, 1), "short": Request(lambda: iter([None, RESTING, "done"]), 1)}
    worked(bench, orders, lambda found: found["short"].value == "done")
    assert not closed
    worked(bench, {"other": Request(count, 1)}, lambda found: closed)


def test_an_old_result_stands_in_only_for_the_same_subject():
    bench = Scheduler()
    worked(bench, {"a": Request(lambda: iter(["old"]), 1, "this")}, lambda found: found["a"].value)
    time.sleep(0.02)
    assert bench.keep({"a": Request(lambda: iter([]), 2, "this")})["a"].value == "old"
    assert bench.keep({"a": Request(lambda: iter([]), 2, "that")})["a"].value is None


def test_a_refusal_or_a_fault_becomes_words():
    def raising(error):
        yield
        raise error

    orders = {
        "a": Request(lambda: raising(NotApplicable("no")), 1),
        "b": Request(lambda: raising(KeyError(7)), 1),
    }
    found = worked(Scheduler(), orders, lambda found: all(each.refusal for each in found.values()))
    assert (found["a"].refusal, found["b"].refusal) == ("no", "the instrument failed: KeyError(7)")

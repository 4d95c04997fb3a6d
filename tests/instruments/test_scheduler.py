import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from app.instruments.instrument import Instrument, Signal
from app.instruments.scheduler import OLD_REFUSAL_FRAMES, Scheduler
from physics import NotApplicable
from tests.window.real_window import wait_for


@dataclass(frozen=True)
class First(Instrument):
    results: Callable = field(compare=False)
    inputs: int = 1
    about: str = ""

    @property
    def subject(self):
        return self.about

    def work(self):
        yield from self.results()


class Second(First):
    pass


def run_until(scheduler, instruments, done):
    def look():
        scheduler.update(instruments)
        scheduler.give_time(0.005)
        readings = scheduler.update(instruments)
        return readings if done(readings) else None

    return wait_for(look)


def test_work_runs_off_the_main_thread_and_only_in_the_time_given():
    threads = []

    def work():
        for k in count(1):
            threads.append(threading.current_thread())
            yield k

    run_until(Scheduler(), [First(work)], lambda readings: readings.of(First).value)
    time.sleep(0.05)
    before = len(threads)
    time.sleep(0.05)
    assert len(threads) == before and threading.main_thread() not in threads


def test_endless_work_starves_no_other_and_dropped_work_is_closed():
    scheduler = Scheduler()
    closed = []

    def endless():
        try:
            while True:
                yield time.sleep(0.02)
        finally:
            closed.append(True)

    instruments = [First(endless), Second(lambda: [None, Signal.WAITING, "done"])]
    run_until(scheduler, instruments, lambda readings: readings.of(Second).value == "done")
    assert not closed
    run_until(scheduler, [Second(count, inputs=2)], lambda readings: closed)


def test_an_old_result_is_shown_only_for_the_same_subject():
    scheduler = Scheduler()
    run_until(scheduler, [First(lambda: ["old"], 1, "this")], lambda readings: readings.of(First).value)
    time.sleep(0.02)
    assert scheduler.update([First(list, 2, "this")]).of(First).value == "old"
    assert scheduler.update([First(list, 2, "that")]).of(First).value is None


def test_an_old_refusal_goes_even_if_the_new_work_is_slow_to_begin():
    def refusing():
        raise NotApplicable("no")

    scheduler = Scheduler()
    run_until(scheduler, [First(refusing)], lambda readings: readings.of(First).refusal)

    def shown(instrument):
        return [scheduler.update([instrument]).of(First).refusal for _ in range(2 * OLD_REFUSAL_FRAMES)]

    assert set(shown(First(refusing))) == {"no"}
    first, *_, last = shown(First(count, inputs=2))
    assert (first, last) == ("no", None)


def test_a_refusal_or_a_fault_becomes_text():
    def raising(error):
        yield
        raise error

    instruments = [First(lambda: raising(NotApplicable("no"))), Second(lambda: raising(KeyError(7)))]
    readings = run_until(
        Scheduler(), instruments, lambda found: found.of(First).refusal and found.of(Second).refusal
    )
    assert readings.of(First).refusal == "no"
    assert readings.of(Second).refusal == "the instrument failed: KeyError(7)"

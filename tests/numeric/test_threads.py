import threading
import time

import pytest

from labelgrove.numeric.threads import map_threads


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_nested_calls_keep_their_order_and_never_pass_the_limit(threads):
    working, most = set(), []

    def leaf(number):
        working.add(number)
        most.append(len(working))
        time.sleep(0.001)
        working.remove(number)
        return number

    def branch(first):
        return map_threads(leaf, range(first, first + 10), threads)

    found = map_threads(branch, range(0, 70, 10), threads)
    assert [number for part in found for number in part] == list(range(70))
    assert max(most) <= threads


def test_a_nested_call_takes_up_the_threads_that_have_nothing_left_to_do():
    all_three = threading.Barrier(3, timeout=30)
    found = map_threads(lambda n: map_threads(lambda _: all_three.wait(), range(n), 3), [0, 3], 3)
    assert sorted(found[1]) == [0, 1, 2]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
@pytest.mark.parametrize("threads", [2, 5])
def test_an_error_in_one_branch_ends_the_others(error, threads):
    started = []

    def leaf(number):
        started.append(number)
        time.sleep(0.001)
        if number == 3:
            raise error

    with pytest.raises(error):
        map_threads(lambda first: map_threads(leaf, range(first, first + 5000), threads), [5000, 0], threads)
    assert len(started) < 5000


def test_errors_in_every_branch_leave_no_thread_waiting():
    before = threading.active_count()
    for threads in [2, 3, 4] * 100:
        with pytest.raises(ZeroDivisionError):
            map_threads(lambda n: map_threads(lambda m: 1 / m, range(n, -1, -1), 2), range(1, 7), threads)
    assert threading.active_count() <= before


def test_deep_nesting_starts_no_more_threads():
    def nested(depth):
        if not depth:
            time.sleep(0.001)
            return {threading.get_ident()}
        return set().union(*map_threads(nested, [depth - 1] * 4, 3))

    assert len(nested(4)) == 3

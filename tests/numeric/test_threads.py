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


def test_an_error_in_a_nested_call_is_raised_and_stops_the_rest():
    started = []

    def leaf(number):
        started.append(number)
        time.sleep(0.001)
        return 1 / number

    with pytest.raises(ZeroDivisionError):
        map_threads(lambda n: map_threads(leaf, range(n), 2), [5000, 0], 2)
    assert len(started) < 5000

import os
import signal

import psutil
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.isolation import Failure, isolated_map


def double(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return 2 * number + 0 // (number - 5)


@settings(max_examples=15)
@given(st.lists(st.integers(0, 12), min_size=20, max_size=60) | st.lists(st.integers(2, 5), max_size=3))
def test_only_the_guilty_items_fail_and_order_is_kept(numbers):
    before = psutil.Process().children()
    results = [None if isinstance(each, Failure) else each for each in isolated_map(double, numbers, 60)]
    assert results == [None if number in (3, 5) else 2 * number for number in numbers]
    assert psutil.Process().children() == before


def test_a_single_death_is_not_blamed_on_the_item(tmp_path):
    def die_once(number):
        if number == 1 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert list(isolated_map(die_once, range(3), 60)) == [0, 1, 2]

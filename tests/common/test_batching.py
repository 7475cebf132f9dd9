import random
import threading
from itertools import pairwise

import pytest

from likewise_common.platform.background import ahead
from likewise_common.platform.batches import batched


def test_batches_keep_the_order_and_both_limits_and_are_full():
    for seed in range(100):
        sizes = random.Random(seed).choices(range(14), k=seed % 20)
        batches = list(batched(sizes, 3, 10, int))
        assert [size for batch in batches for size in batch] == sizes
        assert all(len(batch) == 1 or (len(batch) <= 3 and sum(batch) <= 10) for batch in batches)
        assert all(len(one) == 3 or sum(one) + next_[0] > 10 for one, next_ in pairwise(batches))


def test_work_ahead_overlaps_keeps_its_order_and_goes_no_further():
    meeting, begun = threading.Barrier(2, timeout=30), []

    def work(number):
        begun.append(number)
        if number < 2:
            meeting.wait()
        return 6 // (2 - number)

    each = ahead(work, range(100))
    assert [next(each)[1].result() for _ in range(2)] == [3, 6]
    assert max(begun) <= 2
    with pytest.raises(ZeroDivisionError):
        next(each)[1].result()

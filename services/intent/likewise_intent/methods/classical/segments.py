"""A document's topical segments, cut where the fewest terms carry over, in the manner of TextTiling."""

import math
from collections.abc import Iterator, Sequence, Set

SHORTEST = 5
LONGEST = 20
_BLOCK = 3  # sentences compared on each side of a gap


def segments(terms: Sequence[Set[str]]) -> Iterator[range]:
    """Takes each sentence's terms."""

    def cohesion(gap: int) -> float:
        return similarity(set().union(*terms[gap - _BLOCK : gap]), set().union(*terms[gap : gap + _BLOCK]))

    start = 0
    while len(terms) - start > LONGEST:
        # From the far end, so that a tie gives the longer segment.
        end = min(range(min(start + LONGEST, len(terms) - SHORTEST), start + SHORTEST - 1, -1), key=cohesion)
        yield range(start, end)
        start = end
    if terms:
        yield range(start, len(terms))


def similarity(one: Set[str], other: Set[str]) -> float:
    return len(one & other) / math.sqrt(len(one) * len(other) or 1)

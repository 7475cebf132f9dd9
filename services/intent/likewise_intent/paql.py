"""Writing a summary's query."""

from collections.abc import Sequence

import numpy as np

from likewise.v1.topics_pb2 import Topic
from likewise_intent.bounds import Bounds

TABLE = "sentences"
NO_REPEATS = "AT MOST ONE PER P.duplicate_group"
COMMENT_WORDS = 6


def at_most_sentences(count: int) -> str:
    return f"COUNT(P.*) <= {count}"


def at_most_words(count: int) -> str:
    return f"SUM(P.words) <= {count}"


def write(length: int | None, bounds: Bounds, topics: Sequence[Topic]) -> str:
    """The query names no document, so that it serves as a template for any."""
    # With no length, a sentence that has neither merit nor topics could be taken or left at the solver's whim.
    where = "" if length else "\nWHERE S.merit > 0"
    lines = [at_most_sentences(length)] if length else []
    lines.append(NO_REPEATS)
    sums = {
        column: f"SUM(P.{column}) BETWEEN {_number(lower)} AND {_number(upper)}"
        for column, (lower, upper) in bounds.items()
    }
    width = max(map(len, sums.values()), default=0)
    for topic in topics:
        if topic.column in sums:
            words = ", ".join(word.word for word in topic.words[:COMMENT_WORDS])
            lines.append(f"{sums[topic.column]:{width}}  -- {words or topic.label}")
    constraints = "\n  AND ".join(lines)
    return f"SELECT PACKAGE(*) AS P FROM {TABLE} S REPEAT 0{where}\nSUCH THAT {constraints}\nMAXIMIZE SUM(P.merit);"


def _number(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")

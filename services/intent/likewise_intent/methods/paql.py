"""Writing a summary's PaQL."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from likewise.v1.topics_pb2 import Topic
from likewise_intent.scoring.bounds import Bounds

TABLE = "sentences"
NO_REPEATS = "AT MOST ONE PER P.duplicate_group"
NONE_REJECTED = "SUM(P.rejected) = 0"
BRINGS = "EACH ROW BRINGS P.requires"
MERIT = "SUM(P.merit)"
MERIT_BY_WORDS = "SUM(P.merit * P.words)"
COVERAGE = "COVERAGE(P.concepts)"
COMMENT_WORDS = 6


@dataclass(frozen=True)
class Form:
    """What a method asks for. The user's limits are added by the solver."""

    length: int | None = None  # in sentences
    objective: str = MERIT
    where: str = ""
    bounds: Bounds = field(default_factory=dict)
    brings: bool = False  # whether a sentence that leans on the one before brings it along


def at_most_sentences(count: int) -> str:
    return f"COUNT(P.*) <= {count}"


def at_most_words(count: int) -> str:
    return f"SUM(P.words) <= {count}"


def among_best(count: int) -> str:
    return f"S.rank <= {count}"


def write(form: Form, topics: Sequence[Topic]) -> str:
    """The PaQL names no document, so that it serves as a template for any."""
    where = f"\nWHERE {form.where}" if form.where else ""
    lines = [at_most_sentences(form.length)] if form.length else []
    lines += [NO_REPEATS, BRINGS] if form.brings else [NO_REPEATS]
    sums = {
        column: f"SUM(P.{column}) BETWEEN {_number(lower)} AND {_number(upper)}"
        for column, (lower, upper) in form.bounds.items()
    }
    width = max(map(len, sums.values()), default=0)
    for topic in topics:
        if topic.column in sums:
            words = ", ".join(word.word for word in topic.words[:COMMENT_WORDS])
            lines.append(f"{sums[topic.column]:{width}}  -- {words or topic.label}")
    constraints = "\n  AND ".join(lines)
    return f"SELECT PACKAGE(*) AS P FROM {TABLE} S REPEAT 0{where}\nSUCH THAT {constraints}\nMAXIMIZE {form.objective};"


def _number(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")

"""The three ways to say what is wanted."""

from dataclasses import dataclass

from likewise_intent.scoring.feedback import Feedback
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.query import Query


@dataclass(frozen=True)
class Wish:
    lesson: Lesson | None = None
    query: Query | None = None
    feedback: Feedback | None = None

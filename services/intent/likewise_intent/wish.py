"""What a user has said that they want, ready to be applied to any document."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from likewise_common.arrays import Floats
from likewise_intent.classifier import SHORT_EXAMPLE, Classifier, can_learn_from
from likewise_intent.document import Example


class Wish:
    """One revision of an intent, learned. It keeps no document, so that it is small enough to cache."""

    def __init__(self, examples: Sequence[Example] = ()) -> None:
        self.lengths = np.array([len(example.chosen) for example in examples])
        self.topic_sums: Floats = np.array([e.document.topic_scores[e.chosen].sum(axis=0) for e in examples])
        self.classifier = Classifier(examples) if can_learn_from(examples) else None
        embeddings = [example.document.embeddings[example.chosen] for example in examples]
        self.centroid: Floats | None = np.vstack(embeddings).mean(axis=0, dtype=np.float32) if examples else None

    @cached_property
    def length(self) -> int | None:
        """In sentences. Among short examples one long one would skew the mean, so they give their median."""
        if not len(self.lengths):
            return None
        mean = self.lengths.mean()
        return round(float(mean if mean > SHORT_EXAMPLE else np.median(self.lengths)))

    def size_in_bytes(self) -> int:
        return 5_000 + (self.classifier.size_in_bytes() if self.classifier else 0)

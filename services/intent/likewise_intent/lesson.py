"""What an intent's examples teach, ready to be applied to any document."""

from collections.abc import Sequence

import numpy as np

from likewise_common.arrays import Floats
from likewise_intent.classifier import SHORT_EXAMPLE, Classifier, can_learn_from
from likewise_intent.document import Example


class Lesson:
    """It keeps no document, so that it is small enough to cache."""

    def __init__(self, examples: Sequence[Example]) -> None:
        lengths = np.array([len(example.chosen) for example in examples])
        # In sentences. Among short examples one long one would skew the mean, so they give their median.
        self.length = round(float(lengths.mean() if lengths.mean() > SHORT_EXAMPLE else np.median(lengths)))
        self.topic_sums: Floats = np.array([e.document.topic_scores[e.chosen].sum(axis=0) for e in examples])
        self.classifier = Classifier(examples) if can_learn_from(examples) else None
        embeddings = [example.document.embeddings[example.chosen] for example in examples]
        self.centroid: Floats = np.vstack(embeddings).mean(axis=0, dtype=np.float32)

    def size_in_bytes(self) -> int:
        return 5_000 + (self.classifier.size_in_bytes() if self.classifier else 0)

"""What an intent's examples teach, ready to be applied to any document."""

from collections.abc import Sequence

import numpy as np

from likewise_common.arrays import Floats
from likewise_intent.corpus.document import Example
from likewise_intent.scoring.classifier import MAX_COMPARED, Classifier, can_learn_from

SHORT_EXAMPLE = 3


class Lesson:
    """It keeps no document, so that it is small enough to cache. At least one example must have a sentence."""

    def __init__(self, examples: Sequence[Example]) -> None:
        # An empty example shows what is not wanted, but not how long a summary is or what it is about.
        self.classifier = Classifier(examples) if can_learn_from(examples) else None
        examples = [example for example in examples if len(example.chosen)]
        self.lengths = np.array([len(example.chosen) for example in examples])
        # In sentences. Among short examples one long one would skew the mean, so they give their median.
        mean = self.lengths.mean()
        self.length = round(float(mean if mean > SHORT_EXAMPLE else np.median(self.lengths)))
        # The share of chosen sentences that follow a chosen one: near 1 for passages, and 0 for scattered sentences.
        self.continuity = sum(int((np.diff(e.chosen) == 1).sum()) for e in examples) / int(self.lengths.sum())
        self.log_words = float(np.log1p(np.concatenate([e.document.words[e.chosen] for e in examples])).mean())
        self.topic_sums: Floats = np.array([e.document.topic_scores[e.chosen].sum(axis=0) for e in examples])

        embeddings = np.vstack([example.document.embeddings[example.chosen] for example in examples])
        self.centroid: Floats = embeddings.mean(axis=0, dtype=np.float32)
        step = 1 + len(embeddings) // MAX_COMPARED
        self.embeddings: Floats = embeddings[::step].astype(np.float32)
        # The document's id, the index and the text of each.
        self.sentences = [(e.document.id, n, e.document.sentences[n]) for e in examples for n in e.chosen.tolist()][
            ::step
        ]

    def size_in_bytes(self) -> int:
        own = self.embeddings.nbytes + sum(200 + len(text) for _, _, text in self.sentences)
        return 5_000 + own + (self.classifier.size_in_bytes() if self.classifier else 0)

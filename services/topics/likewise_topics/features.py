"""Sentences to their analysis, and an analysis to features under a topic model."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from likewise.v1.topics_pb2 import Analysis, Features
from likewise_common.arrays import Floats, pack, pack_sparse, unpack_sparse
from likewise_common.metrics import stage
from likewise_topics.model import Model
from likewise_topics.runtime import Encoder, Spread, in_turn
from likewise_topics.terms import Text, count_terms


@stage("analyze")
def analyze(
    text: Text, encoder: Encoder, spread: Spread = in_turn, on_batch: Callable[[int], None] = lambda _done: None
) -> Analysis:
    def spread_and_tell(steps: Iterable[Callable[[], Floats]]) -> Iterator[Floats]:
        steps = list(steps)
        for done, result in enumerate(spread(steps), 1):
            on_batch(len(text.sentences) * done // len(steps))
            yield result

    embeddings = encoder.encode([" ".join(sentence.split()) for sentence in text.sentences], spread=spread_and_tell)
    terms, counts = count_terms(*text)
    return Analysis(embeddings=pack(embeddings), terms=terms, term_counts=pack_sparse(counts))


def features(analysis: Analysis, model: Model) -> Features:
    scores, frequency = model.score(analysis.terms, unpack_sparse(analysis.term_counts))
    return Features(analysis=analysis, topic_scores=pack(scores.astype(np.float32)), word_frequency=pack(frequency))

"""Sentences to their analysis, and an analysis to features under a topic model."""

from collections.abc import Callable

import numpy as np

from likewise.v1.topics_pb2 import Analysis, Features
from likewise_common.arrays import pack, pack_sparse, unpack_sparse
from likewise_common.metrics import stage
from likewise_topics.encoder import Encoder, Spread, in_turn
from likewise_topics.model import Model
from likewise_topics.terms import Text, count_terms


@stage("analyze")
def analyze(
    text: Text, encoder: Encoder, spread: Spread = in_turn, on_batch: Callable[[int], None] = lambda _done: None
) -> Analysis:
    # Spacing would not change a vector by itself, but it would change which sentences count as repeats.
    embeddings = encoder.encode([" ".join(sentence.split()) for sentence in text.sentences], on_batch, spread)
    terms, counts = count_terms(*text)
    return Analysis(embeddings=pack(embeddings), terms=terms, term_counts=pack_sparse(counts))


def features(analysis: Analysis, model: Model) -> Features:
    scores, frequency = model.score(analysis.terms, unpack_sparse(analysis.term_counts))
    return Features(analysis=analysis, topic_scores=pack(scores.astype(np.float32)), word_frequency=pack(frequency))

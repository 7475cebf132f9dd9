"""How well a sentence stands for the documents as a whole."""

import numpy as np
from scipy.special import expit

from likewise_common.rpc.arrays import Floats
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.occurrences import Occurrences
from likewise_intent.scoring.scales import standardized

WHOLE_SENTENCE_WORDS = 6


def per_word(corpus: Corpus, totals: Floats) -> Floats:
    """Three words are added to each length, or the shortest sentences would have all the extremes."""
    return np.asarray(totals / (corpus.words + 3))


def centrality(corpus: Corpus) -> Floats:
    return standardized(corpus.along(corpus.mean_embedding))


def commonness(corpus: Corpus) -> Floats:
    """How much of a sentence is made of words that the documents repeat."""
    return _repetition(corpus, corpus.stems)


def _repetition(corpus: Corpus, terms: Occurrences) -> Floats:
    return standardized(per_word(corpus, terms.holders @ np.log(terms.sentence_frequency)))


def typicality(corpus: Corpus) -> Floats:
    """In (0, 1]."""
    # Embeddings and words tell what a sentence is about. Repeated concepts tell that others say the same of it.
    typical = standardized(2 * centrality(corpus) + commonness(corpus) + 1.5 * _repetition(corpus, corpus.concepts))
    values = expit(2 * (typical.astype(float) - 1))
    # A fragment that merely names the subject is both central and common, and says nothing.
    values = (values + 0.05) * (corpus.words / WHOLE_SENTENCE_WORDS).clip(0.1, 1) ** 2
    return np.asarray(values / values.max())

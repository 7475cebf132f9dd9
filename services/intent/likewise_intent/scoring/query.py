"""How well a sentence answers the user's question."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

from likewise_common.arrays import Floats, Integers
from likewise_common.terms import Kind, hashes, kind_of
from likewise_intent.corpus.corpus import Corpus, Occurrences
from likewise_intent.scoring import weights
from likewise_intent.scoring.salience import centrality, commonness, per_word
from likewise_intent.scoring.scales import from_log, standardized

SEED_SENTENCES = 15
# The model learned from broad questions about stories. A pointed one also needs the sentence that plainly matches it.
MATCH_WEIGHT = 0.5
CLOSE_COSINE = 0.3
CLOSE_WEIGHT = 2
# In fewer than this, which words recur is mostly chance, and the model that counts them gives way to the plain match.
FEW_SENTENCES = 80


@dataclass(frozen=True)
class Query:
    text: str
    terms: Integers
    stem_count: int  # stop words apart
    embedding: Floats

    @classmethod
    def of(cls, text: str, stems: Sequence[str], embedding: Floats) -> "Query":
        terms = hashes([*stems, *map(" ".join, pairwise(stems))])
        return cls(text, terms, len({stem for stem in stems if kind_of(stem) == Kind.WORD}), embedding)


def relevance(corpus: Corpus, query: Query) -> Floats:
    """In (0, 1]."""
    columns, model = features(corpus, query), weights.shipped("query")
    learned = np.column_stack([columns[name] for name in model]) @ np.array(list(model.values()))
    learned = standardized(standardized(learned) + MATCH_WEIGHT * _match(columns["meaning"], columns["words"]))
    trust = len(corpus) ** 2 / (len(corpus) ** 2 + FEW_SENTENCES**2)
    scores = standardized(trust * learned + (1 - trust) * (columns["meaning"] + columns["words"] / 5))
    return from_log(scores + CLOSE_WEIGHT * (corpus.cosines(query.embedding) - CLOSE_COSINE).clip(0))


def confidence(corpus: Corpus, query: Query) -> float:
    """From unscaled matches, since scaling makes some sentence of any document look good."""
    shared = corpus.stems.holders @ corpus.stems.marking(query.terms) / max(1, query.stem_count)
    by_chance = 0.13 + 0.035 * np.log(max(10, len(corpus)))  # the best of more sentences is nearer to anything
    return float(expit(12 * ((corpus.cosines(query.embedding) + 0.3 * shared).max() - by_chance)))


def features(corpus: Corpus, query: Query) -> dict[str, Floats]:
    """None names a word or a subject, and each is standardized, so that they mean the same in any domain."""
    stems, concepts = corpus.stems, corpus.concepts
    meaning = standardized(corpus.along(query.embedding))
    words = standardized(np.sqrt(stems.holders @ (stems.marking(query.terms) * stems.idf**2)))
    # The passages that match best tell what else an answer speaks of.
    match = _match(meaning, words)
    seeds = np.exp(standardized(match + standardized(corpus.around(match, 4))).clip(max=4))
    seeds /= seeds.mean()
    best = np.argsort(-seeds, kind="stable")[:SEED_SENTENCES]
    echo = corpus.along(corpus.embeddings_at(best).mean(axis=0) - corpus.mean_embedding)

    def seeded(terms: Occurrences) -> Floats:
        return np.asarray(np.log1p(terms.holders.T @ seeds * (1 - 1 / terms.sentence_frequency)))

    columns = {
        "meaning": meaning,
        "words": words,
        "pairs": np.sqrt(concepts.holders @ (concepts.marking(query.terms) * concepts.idf)),
        "meaning_nearby": corpus.around(meaning, 2),
        "words_nearby": corpus.around(words, 2),
        "seed_meaning": echo,
        "seed_meaning_nearby": corpus.around(echo, 5),
        "seed_words": per_word(corpus, stems.holders @ (seeded(stems) * stems.idf)),
        "seed_pairs": per_word(corpus, concepts.holders @ seeded(concepts)),
        "centrality": centrality(corpus),
        "common_words": commonness(corpus),
        "common_pairs": per_word(corpus, concepts.holders @ np.log(concepts.sentence_frequency)),
        "length": np.log(corpus.words + 3),
        "content": per_word(corpus, stems.per_sentence.astype(float)),
        "position": corpus.positions / corpus.document_sizes,
    }
    return {name: standardized(values).clip(-4, 5) for name, values in columns.items()}


def _match(meaning: Floats, words: Floats) -> Floats:
    return standardized(meaning + words)

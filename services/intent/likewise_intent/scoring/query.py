"""The user's question, and what each sentence is worth to an account of its subject."""

from collections.abc import Set
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from likewise_common.rpc.arrays import Floats, Integers
from likewise_common.text.terms import Kind, hashes, kind_of
from likewise_common.text.words import stems, words
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.embedder import Reader
from likewise_intent.corpus.occurrences import Occurrences
from likewise_intent.scoring import weights
from likewise_intent.scoring.scales import from_log, standardized
from likewise_intent.scoring.typicality import centrality, commonness, per_word

SEED_SENTENCES = 15
# The model learned from broad questions about stories. A pointed one also needs the sentence that plainly matches it.
MATCH_WEIGHT = 0.5
CLOSE_COSINE = 0.3
CLOSE_WEIGHT = 2
# In fewer than this, which words recur is mostly chance, and the model that counts them gives way to the plain match.
FEW_SENTENCES = 80


@dataclass(frozen=True, eq=False)
class Query:
    text: str
    language: str
    reader: Reader
    terms: Integers  # its stems and their pairs, in its own language and in the documents'
    subjects: Integers  # its words other than stop words, by those languages: the hash of each one's stem
    embedding: Floats  # the static one

    @classmethod
    def of(cls, text: str, language: str, reader: Reader, others: Set[str] = frozenset()) -> "Query":
        """`others` are the documents' languages. Names and numbers match there too, if stemmed as they are there."""
        own = words(text, language)
        readings = [stems(own, each) for each in sorted({language, *others})]
        stops = {word for word, stem in zip(own, stems(own, language), strict=True) if kind_of(stem) == Kind.STOP}
        readings = [[w.upper() if w in stops else stem for w, stem in zip(own, each, strict=True)] for each in readings]
        terms = hashes(term for each in readings for term in (*each, *map(" ".join, pairwise(each))))
        subjects = dict.fromkeys(each for each in zip(*readings, strict=True) if not each[0].isupper())
        by_language = hashes(chain.from_iterable(subjects)).reshape(len(subjects), len(readings))
        return cls(text, language, reader, terms, by_language, reader.static([text])[0])

    @property
    def key(self) -> tuple[str, ...]:
        """Equal for queries that the same documents answer alike."""
        return self.text, self.reader.encoder.name, self.reader.reranker


def relevance(corpus: Corpus, query: Query, cosines: Floats, is_across: bool = False) -> Floats:
    """In (0, 1], from each sentence's cosine to the query."""
    columns, model = features(corpus, query, cosines), weights.shipped("query")
    learned = np.column_stack([columns[name] for name in model]) @ np.array(list(model.values()))
    learned = standardized(standardized(learned) + MATCH_WEIGHT * _match(columns["meaning"], columns["words"]))
    # Most of the model rests on shared words, of which other languages have few.
    trust = len(corpus) ** 2 / (len(corpus) ** 2 + FEW_SENTENCES**2) / (2 if is_across else 1)
    scores = standardized(trust * learned + (1 - trust) * (columns["meaning"] + columns["words"] / 5))
    return from_log(scores + CLOSE_WEIGHT * (cosines - CLOSE_COSINE).clip(0))


def features(corpus: Corpus, query: Query, cosines: Floats) -> dict[str, Floats]:
    """None names a word or a subject, and each is standardized, so that they mean the same in any domain."""
    stems, concepts = corpus.stems, corpus.concepts
    meaning = standardized(cosines)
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

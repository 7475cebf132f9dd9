"""Sentences to their analysis, and an analysis to features under a topic model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, starmap

import numpy as np

from likewise.v1.topics_pb2 import Analysis, Features
from likewise_common.platform.batches import batched
from likewise_common.platform.metrics import stage
from likewise_common.rpc.arrays import Integers, Sparse, pack, pack_sparse, quantized, unpack, unpack_sparse
from likewise_common.text.content import count_words
from likewise_common.text.terms import Terms, count_terms, fingerprints
from likewise_common.text.words import Text
from likewise_topics.model import Model
from likewise_topics.runtime import Static

# Stored analyses of another version are made again. Raise it whenever `analyze` would give something else.
VERSION = 3
_SENTENCES_AT_ONCE = 2_000
_SCORED_AT_ONCE, _SCORED_BYTES = 250, 2**19


@stage("analyze")
def analyze(
    texts: Sequence[Text], static: Static, on_progress: Callable[[int], None] = lambda _done: None
) -> list[Analysis]:
    sentences, parts = [sentence for text in texts for sentence in text.sentences], []
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        on_progress(start)
        parts.append(quantized(static.embed(sentences[start : start + _SENTENCES_AT_ONCE])))
    embeddings, prints = np.vstack(parts or [np.empty(0, np.int8)]), fingerprints(sentences)
    words, terms = np.array(list(map(count_words, sentences)), np.int32), dict[int, Terms]()
    for language in {text.language for text in texts}:
        own = {place: text.sentences for place, text in enumerate(texts) if text.language == language}
        terms.update(zip(own, count_terms(list(own.values()), language), strict=True))
    spans = _spans(len(text.sentences) for text in texts)
    return [_analysis(embeddings[own], terms[place], words[own], prints[own]) for place, own in enumerate(spans)]


def _spans(sizes: Iterable[int]) -> Iterator[slice]:
    """Each document's rows among those of all."""
    return starmap(slice, pairwise(accumulate(sizes, initial=0)))


def _analysis(embeddings: Integers, terms: Terms, words: Integers, prints: Integers) -> Analysis:
    return Analysis(
        embeddings=pack(embeddings),
        terms=pack(terms.hashes),
        term_kinds=pack(terms.kinds),
        term_counts=pack_sparse(terms.counts, narrow=True),
        words=pack(words),
        fingerprints=pack(prints),
    )


def features(analyses: Iterable[Analysis], model: Model | None) -> Iterator[Features]:
    """Short documents are scored together. A sentence's scores depend on that sentence alone."""
    if model is None:
        yield from (Features(analysis=analysis) for analysis in analyses)
        return
    for batch in batched(analyses, _SCORED_AT_ONCE, _SCORED_BYTES, Analysis.ByteSize):
        counts = [unpack_sparse(analysis.term_counts) for analysis in batch]
        terms = np.concatenate([unpack(analysis.terms) for analysis in batch])
        scores, frequency = model.score(terms, Sparse.diagonal(counts).matrix(np.float32))
        spans = _spans(len(own.indptr) - 1 for own in counts)
        for analysis, own in zip(batch, spans, strict=True):
            yield Features(
                analysis=analysis,
                topic_scores=pack(scores[own].astype(np.float32)),
                word_frequency=pack(frequency[own]),
            )

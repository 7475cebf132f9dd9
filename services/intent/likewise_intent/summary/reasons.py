"""Why a sentence was chosen."""

from itertools import pairwise

import numpy as np

from likewise.v1.intent_pb2 import Summary
from likewise.v1.topics_pb2 import ParseResponse
from likewise_common.arrays import Floats
from likewise_intent.corpus.concepts import pairs
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.terms import Kind, hashes, kind_of, places
from likewise_intent.scoring.wish import Wish

MAX_TERMS = 5


def why(corpus: Corpus, wish: Wish, row: int, words: ParseResponse.Words, concept_weights: Floats) -> Summary.Why:
    result, text = Summary.Why(), corpus.text(row)
    if lesson := wish.lesson:
        cosines = lesson.embeddings @ corpus.embeddings_at(np.array([row]))[0]
        document, index, example = lesson.sentences[int(cosines.argmax())]
        similarity = round(float(cosines.max().clip(-1, 1)), 3)
        result.example.MergeFrom(
            Summary.Why.Example(document=document, index=index, text=example, similarity=similarity)
        )

    stems = list(words.stems)
    spans = [*zip(hashes(stems).tolist(), words.starts, words.ends, strict=True), *pairs(words)]
    kinds = [*map(kind_of, stems), *(kind_of(f"{a} {b}") for a, b in pairwise(stems))]
    terms = np.array([term for term, _, _ in spans], int)
    pulls = np.zeros(len(terms))
    if lesson and lesson.classifier:
        pulls += lesson.classifier.pull_of(terms)
    elif not wish.query:
        found = places(corpus.concepts.vocabulary, terms)
        pulls[found >= 0] = concept_weights[found[found >= 0]]
    # What the user named outright comes before what was inferred.
    named = [wish.query.terms] if wish.query else []
    named += [wish.feedback.targets[wish.feedback.accepted]] if wish.feedback else []
    pulls += (1 + pulls.max(initial=0)) * np.isin(terms, np.concatenate([np.empty(0, int), *named]))

    taken: dict[int, tuple[int, int]] = {}
    for place in np.argsort(-pulls, kind="stable").tolist():
        term, start, end = spans[place]
        is_new = term not in taken and all(end <= left or right <= start for left, right in taken.values())
        if pulls[place] > 0 and kinds[place] in (Kind.WORD, Kind.PAIR) and is_new and len(taken) < MAX_TERMS:
            taken[term] = (start, end)
    result.terms.extend(text[start:end] for start, end in taken.values())
    return result

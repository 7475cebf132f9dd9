"""Why a sentence was chosen, and why none was."""

from itertools import pairwise

import numpy as np

from likewise.v1.intent_pb2 import Summary
from likewise.v1.solver_pb2 import SolveResponse
from likewise.v1.topics_pb2 import ParseResponse
from likewise_common.arrays import Floats
from likewise_intent.corpus.concepts import pairs
from likewise_intent.corpus.terms import Kind, hashes, kind_of, places
from likewise_intent.methods.plan import Request
from likewise_intent.summary.preparing import Draft

MAX_TERMS = 5


def why(request: Request, row: int, words: ParseResponse.Words, concept_weights: Floats) -> Summary.Why:
    corpus, query, feedback = request.corpus, request.query, request.feedback
    result, text = Summary.Why(), corpus.text(row)
    if lesson := request.lesson:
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
    elif not query:
        found = places(corpus.concepts.vocabulary, terms)
        pulls[found >= 0] = concept_weights[found[found >= 0]]
    # What the user named outright comes before what was inferred.
    named = [query.terms] if query else []
    named += [feedback.targets[feedback.accepted]] if feedback else []
    pulls += (1 + pulls.max(initial=0)) * np.isin(terms, np.concatenate([np.empty(0, int), *named]))

    taken: dict[int, tuple[int, int]] = {}
    for place in np.argsort(-pulls, kind="stable").tolist():
        term, start, end = spans[place]
        is_new = term not in taken and all(end <= left or right <= start for left, right in taken.values())
        if pulls[place] > 0 and kinds[place] in (Kind.WORD, Kind.PAIR) and is_new and len(taken) < MAX_TERMS:
            taken[term] = (start, end)
    result.terms.extend(text[start:end] for start, end in taken.values())
    return result


def why_empty(draft: Draft, answer: SolveResponse) -> str:
    words, inputs, status = draft.request.words, draft.request.inputs, answer.solve.status
    if inputs.max_words and inputs.max_words < (shortest := words[words > 0].min()):
        return f"No sentence fits in {inputs.max_words} words: the shortest has {shortest}. Raise max_words."
    if answer.conflict:
        return f"No set of these sentences meets all of: {'; '.join(answer.conflict)}. Loosen one."
    if status == "timeout" or (status == "feasible" and draft.is_edited):
        return "The search ended before it found a set that meets the PaQL. Loosen it, or raise time_budget_ms."
    if draft.is_edited:
        return "The PaQL is best met by choosing no sentence. Check its WHERE, its upper bounds and its objective."
    passed_over = f"The method {inputs.method} passes over every sentence that fits. The method auto takes any."
    return draft.plan.when_empty or passed_over

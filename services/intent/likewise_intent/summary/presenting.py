"""A package's rows as the user sees them: sentences, the reasons for them, and concepts to rate."""

from collections.abc import Sequence

import numpy as np

from likewise.v1.intent_pb2 import Summary
from likewise.v1.solver_pb2 import SolveResponse
from likewise.v1.topics_pb2 import ParseResponse
from likewise_common.arrays import Floats
from likewise_intent.corpus import concepts
from likewise_intent.corpus.library import Library
from likewise_intent.english.compression.variants import compress
from likewise_intent.methods.plan import Request
from likewise_intent.summary.reasons import why
from likewise_intent.summary.table import Sentences

# In a longer summary, only this many of the best sentences get reasons and offer concepts.
MAX_DETAILED = 200


class Presenter:
    def __init__(
        self, library: Library, request: Request, sentences: Sentences, merit: Floats, weights: Floats
    ) -> None:
        """`merit` is of the table's rows, and `weights` of the corpus's concepts."""
        self._library = library
        self._request = request
        self._corpus = request.corpus
        self._sentences = sentences
        self._merit = merit
        self._weights = weights

    def present(self, rows: Sequence[int]) -> tuple[list[Summary.Sentence], list[Summary.Concept]]:
        corpus, wish, sources = self._corpus, self._request.wish, self._sentences.sources
        rows = sorted(rows, key=lambda row: sources[row])
        detailed = sorted(sorted(rows, key=lambda row: -self._merit[row])[:MAX_DETAILED], key=lambda row: sources[row])
        words = self._library.words_of(corpus, sources[detailed])
        parsed = dict(zip(detailed, words, strict=True))
        rated = wish.feedback.on_concepts(corpus) != 0 if wish.feedback else np.zeros(len(self._weights), bool)
        to_rate = concepts.to_rate(corpus, sources[detailed], words, self._weights, rated)
        return [self._sentence(row, parsed.get(row)) for row in rows], to_rate

    def _sentence(self, row: int, words: ParseResponse.Words | None) -> Summary.Sentence:
        request, source = self._request, self._sentences.sources[row]
        document, index = self._corpus.place(source)
        text, start = document.sentences[index], int(document.starts[index])
        sentence = Summary.Sentence(
            document=document.id,
            document_name=document.name,
            section=document.section(index),
            index=index,
            start=start,
            end=start + len(text),
            text=text,
            score=float(self._merit[row]),
            topics=document.topic_scores[index].tolist(),
        )
        if words and request.inputs.method == "auto":
            sentence.why.CopyFrom(why(self._corpus, request.wish, source, words, self._weights))
        if request.inputs.compress:
            # With no word limit there is nothing for the solver to trade, so each sentence takes its best form.
            limited = request.inputs.max_words
            variant = self._sentences.variant(row) if limited else compress(text, request.tools.wordnet()).best
            sentence.compressed = variant.text if variant else text
            for left, right in variant.kept if variant else [(0, len(text))]:
                sentence.kept.add(start=start + left, end=start + right)
        return sentence


def why_empty(response: SolveResponse, request: Request, is_generated: bool) -> str:
    words, limit, method = request.words, request.inputs.max_words, request.inputs.method
    if limit and limit < (shortest := words[words > 0].min()):
        return f"No sentence fits in {limit} words: the shortest has {shortest}. Raise max_words."
    if response.conflict:
        return f"No set of these sentences meets all of: {'; '.join(response.conflict)}. Loosen one."
    if response.solve.status == "timeout" or (response.solve.status == "feasible" and not is_generated):
        return "The search ended before it found a set that meets the query. Loosen it, or raise time_budget_ms."
    if not is_generated:
        return "The query is best met by choosing no sentence. Check its WHERE, its upper bounds and its objective."
    if method != "auto":
        return f"The method {method} passes over every sentence that fits. The method auto takes any."
    if request.wish.feedback:
        return "Every sentence that fits has been rejected, or needs one that does not. Undo some feedback."
    return (
        "Every sentence that fits needs the one before it, which does not. Raise the limits, or set readable to false."
    )

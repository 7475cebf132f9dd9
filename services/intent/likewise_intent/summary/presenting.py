"""The third step: from the solver's answers to the summary that the user sees."""

from collections.abc import Sequence

import numpy as np

from likewise.v1.intent_pb2 import Example, Summary, Value
from likewise.v1.solver_pb2 import SolveResponse
from likewise_intent.corpus.document import Document
from likewise_intent.english.compression.variants import compress
from likewise_intent.methods import method_named
from likewise_intent.methods.plan import Request
from likewise_intent.presence import ABSENT_BELOW, UNSURE, presence
from likewise_intent.summary.preparing import Draft
from likewise_intent.summary.rating import to_rate
from likewise_intent.summary.reasons import why, why_empty
from likewise_intent.values import kinds
from likewise_intent.values.picking import SURE_FROM

# In a longer summary, only this many of the best sentences get reasons and offer concepts.
MAX_DETAILED = 200


def present(draft: Draft, answers: Sequence[SolveResponse]) -> Summary:
    request, plan, (answer, *explorations) = draft.request, draft.plan, answers
    sentences, concepts = _package(draft, answer.rows)
    explored: list[Summary.Sentence] = []
    if explorations and explorations[0].solve.objective > 0:
        explored, concepts = _package(draft, explorations[0].rows)
    confidence = request.confidence if plan.confidence is None else plan.confidence
    # Confidence rests on a question's best answer, or on the sentence that has the value.
    needed = [*plan.answers[:1], *([request.value.row] if request.value and request.column else [])]
    if not answer.rows or not set(needed) <= set(draft.table.sources[list(answer.rows)].tolist()):
        confidence = min(confidence, UNSURE)
    summary = Summary(
        sentences=sentences,
        concepts=concepts,
        explored=explored,
        evidence=plan.evidence,
        confidence=confidence,
        presence=presence(confidence),
        absent=confidence < ABSENT_BELOW,
        reason=None if answer.rows else why_empty(draft, answer),
        inputs=request.inputs,
        paql=answer.paql,
        parameters=[Summary.Parameter(name=name, value=value) for name, value in sorted(answer.parameters.items())],
        relaxed=answer.relaxed,
        solve=answer.solve,
        warnings=_unused(request) + request.warnings,
    )
    if len(request.corpus.documents) > 1 and not summary.absent:
        covered = {document for sentence in sentences for document in sentence.support}
        summary.left_out[:] = [document.id for document in request.corpus.documents if document.id not in covered]
    picked = request.value
    # A question's quote is its answer, and stands without a value that is in doubt.
    has_value = picked and (picked.confidence >= SURE_FROM or (request.picker and request.picker.is_taught))
    if picked and has_value and not summary.absent and picked.row in draft.table.sources[list(answer.rows)]:
        summary.value.CopyFrom(
            Value(kind=picked.kind, items=picked.items, words=picked.words, confidence=picked.confidence)
        )
    summary.inputs.strategy = draft.problems[0].problem.strategy
    if not draft.is_edited:
        summary.inputs.warm_start[:] = answer.warm_start
    if request.inputs.all_scores:
        corpus = request.corpus
        parts = np.split(plan.merit.astype(float).round(7) * (corpus.words > 0), corpus.firsts[1:])
        for document, part in zip(corpus.documents, parts, strict=True):
            summary.scores.add(document=document.id, merit=part.tolist())
    return summary


def _unused(request: Request) -> list[str]:
    method = request.inputs.method
    given = {"examples": request.column, "query": request.query, "feedback": request.feedback}
    unused = [name for name, own in given.items() if own and name not in method_named(method).uses]
    but = {"feedback": ", except to leave out rejected sentences"}
    return [f"The method {method} does not use the {name}{but.get(name, '')}." for name in unused]


def _package(draft: Draft, rows: Sequence[int]) -> tuple[list[Summary.Sentence], list[Summary.Concept]]:
    """Its sentences in reading order, or themes by how common they are, and their concepts to rate."""
    rows = sorted(rows, key=lambda row: draft.table.sources[row])
    reasons, concepts = _explained(draft, rows) if draft.request.shows_reasons else ({}, [])
    sentences = [_sentence(draft, row, reasons.get(row)) for row in rows]
    return sorted(sentences, key=lambda own: -len(own.support)) if draft.plan.themes else sentences, concepts


def _explained(draft: Draft, rows: Sequence[int]) -> tuple[dict[int, Summary.Why], list[Summary.Concept]]:
    request, corpus, sources = draft.request, draft.request.corpus, draft.table.sources
    detailed = sorted(sorted(rows, key=lambda row: -draft.merit[row])[:MAX_DETAILED], key=lambda row: sources[row])
    words = corpus.parsed(sources[detailed])
    reasons = {}
    if detailed and method_named(request.inputs.method).gives_reasons:
        reasons = dict(zip(detailed, why(request, sources[detailed], words, draft.concept_weights), strict=True))
    if request.inputs.HasField("concepts") and not request.inputs.concepts:
        return reasons, []
    rated = request.feedback.on_concepts(corpus) != 0 if request.feedback else np.zeros(len(corpus.concepts), bool)
    return reasons, to_rate(corpus, sources[detailed], words, draft.concept_weights, rated)


def own_value(document: Document, example: Example) -> Value | None:
    """An example's, in its plain form."""
    if not example.value:
        return None
    kind, forms = kinds.parsed(example.value, document.language)
    stated = kinds.stating(document, example.value, example.sentences)
    words = [document.sentences[row][own.start : own.end] for row, own in stated]
    items = kinds.items_of(example.value) if kind == "list" else [example.value] if len(forms) > 1 else forms
    return Value(kind=kind if len(forms) == 1 else "text", items=items, words=dict.fromkeys(words), confidence=1)


def quoted_sentence(document: Document, index: int) -> Summary.Sentence:
    """With its text and its place."""
    text, start = document.sentences[index], int(document.starts[index])
    return Summary.Sentence(
        document=document.id,
        document_name=document.name,
        index=index,
        start=start,
        end=start + len(text),
        text=text,
        lead_in=int(document.leads[index]) if document.leads[index] >= 0 else None,
        **document.places[index]._asdict(),
    )


def _sentence(draft: Draft, row: int, reason: Summary.Why | None) -> Summary.Sentence:
    request, source = draft.request, draft.table.sources[row]
    document, index = request.corpus.place(source)
    sentence = quoted_sentence(document, index)
    text, start = sentence.text, sentence.start
    sentence.MergeFrom(
        Summary.Sentence(score=float(draft.merit[row]), why=reason, topics=document.topic_scores[index].tolist())
    )
    sentence.answers = source in draft.plan.answers
    if len((corpus := request.corpus).documents) > 1:
        same = corpus.owners[corpus.duplicate_groups == corpus.duplicate_groups[source]]
        owners = next((theme.documents for theme in draft.plan.themes if source in theme.rows), np.unique(same))
        sentence.support[:] = [corpus.documents[owner].id for owner in owners]
    if request.inputs.compress:
        # With no word limit there is nothing for the solver to trade, so each sentence takes its best form.
        limited = request.inputs.max_words
        variant = draft.table.variant(row) if limited else compress(text, request.tools.wordnet()).best
        sentence.compressed = variant.text if variant else text
        for left, right in variant.kept if variant else [(0, len(text))]:
            sentence.kept.add(start=start + left, end=start + right)
    return sentence

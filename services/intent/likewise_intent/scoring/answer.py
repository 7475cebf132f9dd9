"""What documents say to a query: which sentences answer it, whether it is pointed, and how sure that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from likewise_common.rpc.arrays import Floats, Integers
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.presence import ABSENT_BELOW, FOUND_FROM, UNSURE
from likewise_intent.scoring import general, weights
from likewise_intent.scoring.generic import generic_merit
from likewise_intent.scoring.query import Query, relevance
from likewise_intent.scoring.query_stages import RERANKED, Shortlist, reranked, shortlists
from likewise_intent.scoring.scales import from_log
from likewise_intent.values import kinds

# What the earlier stages count for beside the reranker's logit.
PROMISE_WEIGHT = 0.8
# The sentences that score within this of the best answer a pointed question too.
MARGIN = 2
# A question is pointed if its best sentence stands out so far from the others that were reranked, or is so good.
POINTED_GAP = 6
POINTED_LOGIT = 6
# A broad question's best sentence still leads its summary if it stands out this far.
CLEAR_GAP = 3
# The sentences around the promising ones gain up to this much, as a logarithm of merit: a subject has its passage.
PASSAGE_BONUS = 1.5
_PASSAGE_REACH = 8
# A subject counts as near the others if it is within so many sentences of them.
_REACH = 3
_FEW_SENTENCES = 20
# A text this short has a model of its own, whose say fades until the text is as long as the other model's shortest.
SHORT_SENTENCES, _LONG_SENTENCES = 4, 10
# Where a text has half of what it is asked to discuss, the question may only be put in other words.
_ENOUGH_SUBJECTS = 0.5
_OPENING_SENTENCES = 40
_HEADING_BONUS, _KIND_BONUS = 1.5, 3
_EACH_UP_TO = 60  # documents
_PUT_ALIKE = 0.3  # as a static cosine
RIGHT_FROM = 0.5
BESIDE_THE_POINT = -8  # as the reranker's logit


@dataclass(frozen=True)
class Answer:
    merit: Floats  # of every sentence, in (0, 1], as part of an account of the subject
    confidence: float
    # The sentences that answer a pointed question, the best first. A broad one has its best at most.
    rows: Integers
    is_pointed: bool = False  # whether those are all that need be said
    best_logit: float = math.inf  # the reranker's. A stated result counts as a perfect answer, and a gist as none.
    best: int = -1  # the sentence that the reranker and the encoder like best

    @property
    def chances(self) -> Floats:
        """Of each sentence being the answer, but for a factor."""
        chances = self.merit / 4
        chances[self.rows] = np.linspace(1, 0.7, len(self.rows))
        return chances

    def is_beyond(self, by_examples: float) -> bool:
        """Whether the documents answer the query far better than the examples' sentences do, which have this logit."""
        is_answered = self.confidence >= ABSENT_BELOW and self.best_logit >= BESIDE_THE_POINT
        return is_answered and by_examples < self.best_logit - CLEAR_GAP


def best_logit(query: Query, sentences: Sequence[str]) -> float:
    return float(query.reader.logits(query.text, sentences[:: math.ceil(len(sentences) / RERANKED)]).max())


def answers(corpora: Sequence[Corpus], query: Query) -> list[Answer]:
    """For each summary's documents. The models are called once for all, and none depends on another."""
    if kind := general.kind_of_question(query):
        return _stated(corpora, query, kind) if kind.cues else [_gist(corpus) for corpus in corpora]
    lists = shortlists(corpora, query)
    found = [_answer(query, *each) for each in zip(corpora, lists, reranked(corpora, lists, query), strict=True)]
    return [_by_document(corpus, query, own) for corpus, own in zip(corpora, found, strict=True)]


def _by_document(corpus: Corpus, query: Query, overall: Answer) -> Answer:
    """Several documents may each answer a question for a fact, and one that does so less plainly still counts."""
    if not (1 < len(corpus.documents) <= _EACH_UP_TO and general.asks_for_a_fact(query)):
        return overall
    each = answers([Corpus([document]) for document in corpus.documents], query)
    having = [pair for pair in zip(each, corpus.firsts, strict=True) if pair[0].confidence >= ABSENT_BELOW]
    having = sorted((pair for pair in having if len(pair[0].rows)), key=lambda pair: -pair[0].best_logit)
    rows = [first + own.rows[0] for own, first in having]
    # The plainest answers show how it is put, and so settle the others, or rule them out.
    plain = rows[: max(1, min(sum(own.confidence >= FOUND_FROM for own, _ in having), (len(rows) + 1) // 2))]
    rows, vectors = plain.copy(), corpus.embeddings_at(np.array(plain, int))
    for own, first in having[len(plain) :]:
        candidates = np.argsort(-own.chances, kind="stable")[:RERANKED]
        likeness = (corpus.embeddings_at(first + candidates) @ vectors.T).mean(axis=1)
        best = (likeness + 0.03 * np.log(own.chances[candidates])).argmax()
        if own.confidence >= FOUND_FROM or likeness[best] >= _PUT_ALIKE:
            rows.append(first + candidates[best])
    return replace(overall, rows=np.array(rows)) if rows and overall.confidence >= ABSENT_BELOW else overall


def evidence(query: Query, shortlist: Shortlist, logits: Floats) -> dict[str, float]:
    """What presence is learned from. The two rerankers have scales of their own, and words match in one language."""
    match, own = shortlist.match, general.own_subjects(query)
    own |= not own.any()  # in "Who is the author?" the word is the subject
    is_multilingual, is_across = query.reader.is_multilingual, shortlist.is_across
    # How many of its subjects are lacking from the passage that has the most of them, the rare ones counting more.
    idf, nearby = match.idf[own], np.zeros(len(match.cosines))
    for weight, subject in zip(idf, np.flatnonzero(own), strict=True):
        column = match.holds @ (np.arange(len(own)) == subject).astype(np.float32)
        spread = np.convolve(column, np.ones(2 * _REACH + 1))[_REACH:-_REACH]
        nearby += weight * (spread > 0)
    lacking = np.log1p(own.sum() * max(0, 1 - nearby.max() / max(1e-6, idf.sum())))
    return {
        "intercept": 1.0,
        "multilingual": float(is_multilingual),
        "across": float(is_across),
        "logit": logits.max() * (not is_multilingual),
        "multilingual_logit": logits.max() * is_multilingual,
        "lacking": lacking * (not is_across),
        # A reranker gives more to a long question that is half met than to a short one that is met in other words.
        "subjects": np.log1p(own.sum()),
        "keywords": float(0 < len(query.text.split()) <= 4 and not query.text.rstrip().endswith(("?", "？"))),
        "framed": float(not own.all()),
        # The best of few sentences is less likely to look good by chance.
        "shortness": _FEW_SENTENCES / (_FEW_SENTENCES + len(match.cosines)),
    }


def short_evidence(query: Query, shortlist: Shortlist, logits: Floats) -> dict[str, float]:
    """The reranker finds as little in a short answer in other words as in an unrelated text. The encoder can tell."""
    known = evidence(query, shortlist, logits)
    return {name: known[name] for name in ("intercept", "logit", "lacking", "keywords")} | {"cosine": shortlist.nearest}


def confidence(query: Query, shortlist: Shortlist, logits: Floats, model: dict[str, float]) -> float:
    learned = _probability(model, evidence(query, shortlist, logits))
    say = float(np.interp(len(shortlist.cosines), [SHORT_SENTENCES, _LONG_SENTENCES], [1, 0]))
    if say and not query.reader.is_multilingual:
        # It only lowers, since an operator's own encoder may put all texts nearer to each other than ours does.
        own_view = _probability(weights.shipped("short_texts"), short_evidence(query, shortlist, logits))
        learned -= say * max(0, learned - own_view)
    is_long = len(shortlist.cosines) > _FEW_SENTENCES * 2  # among fewer there is little to mistake for the answer
    if learned >= FOUND_FROM and is_long and not query.reader.is_multilingual:
        # "Found" also promises that the quote is the right one.
        is_right = _probability(weights.shipped("quoted"), short_evidence(query, shortlist, logits))
        learned = min(learned, max(UNSURE, FOUND_FROM + is_right - RIGHT_FROM))
    own = general.own_subjects(query)
    if not own.all() and np.count_nonzero(shortlist.match.frequency[own]) >= _ENOUGH_SUBJECTS * own.sum():
        return max(learned, ABSENT_BELOW)
    return learned


def _probability(model: dict[str, float], found: dict[str, float]) -> float:
    return float(expit(sum(model[name] * value for name, value in found.items())))


def _answer(query: Query, corpus: Corpus, shortlist: Shortlist, logits: Floats) -> Answer:
    rows = shortlist.rows[: len(logits)]
    scores = logits + PROMISE_WEIGHT * shortlist.promise[: len(logits)]
    if (kind := kinds.asked_for(query.text)) not in (None, "text", "list", "parties"):  # "When" is answered by a time
        find = kinds.finder(str(kind), [])
        scores += _KIND_BONUS * np.array([any(find(corpus.text(row), corpus.place(row)[0].language)) for row in rows])
    order = np.argsort(-scores, kind="stable")
    sure = confidence(query, shortlist, logits, weights.shipped("answered"))
    if sure < ABSENT_BELOW and general.is_about_the_whole(query):
        return _gist(corpus, UNSURE)  # such as its plot or its tone, which no text names
    is_broad = not general.asks_for_a_fact(query)
    headed = general.under_heading(corpus, query) & is_broad
    sure = max(sure, FOUND_FROM * headed.any())
    best, others = float(logits.max()), np.sort(logits)[:-1]
    gap = best - np.median(others) if len(others) else math.inf
    is_pointed = bool(gap >= POINTED_GAP or best >= POINTED_LOGIT or general.asks_for_a_fact(query))
    if sure < ABSENT_BELOW:
        count, is_pointed = 1, True  # the nearest sentence is enough for the user to judge by
    elif is_pointed:
        count = int(np.count_nonzero(scores >= scores.max() - MARGIN))
    else:
        count = int(gap >= CLEAR_GAP)
    merit = _merit(query, corpus, shortlist, scores)
    if is_broad:  # an account of a subject is made of the sentences that matter, from the parts that are about it
        say = np.interp(len(corpus), [_FEW_SENTENCES, 4 * _FEW_SENTENCES], [0, 1])
        merit = from_log(np.log(merit) + (say and say * np.log(generic_merit(corpus))) + _HEADING_BONUS * headed)
    return Answer(merit, sure, rows[order[:count]], is_pointed, best, int(rows[order[0]]))


def _merit(query: Query, corpus: Corpus, shortlist: Shortlist, scores: Floats) -> Floats:
    """Relevance, raised where the later stages found something. `scores` are those of the reranked sentences."""
    subject = general.unframed(query, corpus.languages)
    cosines = shortlist.cosines if shortlist.is_across else corpus.cosines(subject.embedding)
    promising, answering = np.zeros((2, len(corpus)))
    promising[shortlist.rows] = np.exp((shortlist.promise - shortlist.promise.max()) / 2)
    answering[shortlist.rows[: len(scores)]] = np.exp((scores - scores.max()) / 3)
    passage = corpus.summed_around(promising + answering, _PASSAGE_REACH)
    bonus = promising / 2 + answering + PASSAGE_BONUS * passage / max(1e-9, passage.max())
    return from_log(np.log(relevance(corpus, subject, cosines, shortlist.is_across)) + bonus)


def _gist(corpus: Corpus, confidence: float = 1) -> Answer:
    """Any text has one."""
    return Answer(generic_merit(corpus), confidence, np.empty(0, int), best_logit=-math.inf)


def _stated(corpora: Sequence[Corpus], query: Query, kind: general.Kind) -> list[Answer]:
    """The sentences in which texts say that this is their result, or their aim. One that does not may still have it."""
    found = []
    for corpus, shortlist in zip(corpora, shortlists(corpora, Query.of(kind.cues, "en", query.reader)), strict=True):
        cues = general.cue_counts(corpus, kind)
        # A long text says it first in its abstract or opening, and later the same of other people's work too.
        scores = 2 * np.sqrt(cues) + np.log(generic_merit(corpus)) + (corpus.positions < _OPENING_SENTENCES)
        scores[shortlist.rows] += 0.3 * (shortlist.promise - shortlist.promise.min())
        found.append(Answer(from_log(scores), 1 - 0.5 ** max(1, cues.max()), np.empty(0, int)))
    return found

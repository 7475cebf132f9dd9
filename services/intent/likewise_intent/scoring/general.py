"""General questions: those that name no subject, but ask for a text's gist or for a part that any such text has.

Their words do not stand in their answers, so no match can show that a text answers them, or where. In English they are
known by having only words that frame a question, and in other languages by being near in meaning to a sample.
"""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from likewise_common.rpc.arrays import Floats, Integers, Mask
from likewise_common.text.terms import Kind as TermKind
from likewise_common.text.terms import hashes
from likewise_common.text.words import parse, stems, words
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.occurrences import occurrences
from likewise_intent.scoring.query import Query

# A nearness is 0 for an unrelated question, and 1 for a sample itself.
_NEAR, _NEAR_IN_ENGLISH = 0.7, 0.55
_FRAMING = """
    summarize summarise summary overview outline recap gist essence tl dr tldr explain describe tell list say said talk
    discuss discussion mention think thought opinion happen going overall general brief briefly short big biggest main
    mainly key major central important significant significance point idea topic theme message takeaway argument claim
    text document article paper report study research work author story meeting team
    group result finding discover outcome conclude conclusion aim goal purpose objective contribution propose method
    methodology approach decide decision agree step action item suggest suggestion proposal recommend presentation view
    comment remark detail aspect relationship
"""


@dataclass(frozen=True)
class Kind:
    samples: tuple[str, ...]
    # The words and pairs of words, between commas, by which a text marks its own answer. With none, that is its gist.
    cues: str = ""


_KINDS = (
    Kind(
        (
            "What happens?",
            "What is this about?",
            "What is the document about?",
            "Summarize the text.",
            "Give me a summary.",
            "Overview",
            "tl;dr",
            "Key points",
            "What's the gist?",
            "What is the main idea?",
            "What is going on?",
            "What are the main points?",
            "What are the key takeaways?",
            "What is important here?",
            "What was discussed?",
        )
    ),
    Kind(
        (
            "What is the main result?",
            "What are the results of the paper?",
            "What are the key findings?",
            "What did the study find?",
            "What do the authors conclude?",
            "What is the conclusion?",
            "What did they discover?",
            "Results",
        ),
        "our results, results show, results indicate, results suggest, we show, show that, we find, we found, "
        "found that, demonstrate that, we conclude, in conclusion, significantly, results",
    ),
    Kind(
        (
            "What is the aim of the paper?",
            "What is the purpose of this study?",
            "What is the main contribution?",
            "What do the authors propose?",
        ),
        "this paper, this study, this work, this article, we propose, we present, we introduce, aims to, aim of, "
        "goal, purpose of, objective, contribution",
    ),
    Kind(
        ("What method is used?", "What is the approach?", "How was the study done?"),
        "our method, our approach, we use, we apply, we analyzed, we conducted, we develop, based on, using, "
        "consists of, method",
    ),
    Kind(
        ("What was decided?", "What decisions were made?", "What did they agree on?"),
        "we decided, decided to, decided that, we agreed, agreed to, agreed that, decision, go with, resolved",
    ),
    Kind(
        ("What are the next steps?", "What are the action items?"),
        "next step, next week, next meeting, action item, follow up, will send, will work, will do, you will, deadline",
    ),
)
# Encoders differ in how near they put questions that have nothing in common.
_UNRELATED = ("What is the price?", "Who built the bridge?", "What is an enzyme?", "When does the lease end?")
# One question for a time, a place, a party, an amount, or yes or no. "Who is" asks for a portrait.
_ONE_FACT = re.compile(
    r"(?i)(?:when|where|which|who(?! (?:is|was|are|were) \w+\?)|whom|whose|how (?:much|many|long|often|soon|old|far)"
    r"|is|are|was|were|do|does|did|can|may|must|will) (?:(?! and )[^?])*\?"
)
# In "What affects the price?" the verb only asks for an account of the noun, and the text need not use it.
_ASKS_FOR_A_CAUSE = re.compile(r"(?i)what (\w+(?:s|ed)) (?:the|its|their|his|her|our) \w+(?: \w+)?\?")
_OF_THE_WHOLE = re.compile(r"(?i)\bth(?:e|is) (?:whole )?(?:text|document|article|paper|report|story|book|meeting)\W*$")


def own_subjects(query: Query) -> Mask:
    """Which of its subjects do more than frame the question."""
    return np.asarray(~np.isin(query.subjects, _frame_of(query)).any(axis=1) | (query.language != "en"))


def asks_for_a_fact(query: Query) -> bool:
    """Whether its very form makes an English question pointed, however little its answer stands out."""
    return bool(_ONE_FACT.fullmatch(query.text.strip())) and query.language == "en" and bool(own_subjects(query).all())


def is_about_the_whole(query: Query) -> bool:
    return bool(_OF_THE_WHOLE.search(query.text))


def under_heading(corpus: Corpus, query: Query) -> Mask:
    """The sentences whose heading has a word of the query's subject."""
    wanted, found = query.subjects[own_subjects(query)], []
    for document in corpus.documents:
        text, headings = document.content.text, document.content.headings
        titles = (text[start:end] for start, end in zip(headings.starts, headings.ends, strict=True))
        each = (hashes(own for own in parse(title, document.language).stems if not own.isupper()) for title in titles)
        # Most of the heading must be asked for, or the "Agreement" in a title would match every question.
        is_asked = [False, *(len(own) and np.isin(own, wanted).mean() > 0.5 for own in each)]
        own_rows = np.array(is_asked, bool)[document.sections]
        found.append(own_rows & (own_rows.mean() < 0.5))
    return np.concatenate(found)


def unframed(query: Query, languages: Set[str]) -> Query:
    """Without the words that only frame it, if it has others. `languages` are the documents'."""
    own = own_subjects(query)
    if own.all() or not own.any():
        return query
    written = words(query.text)
    kept = compress(written, ~np.isin(hashes(stems(written)), _frame_of(query)))
    return Query.of(" ".join(kept), query.language, query.reader, languages)


def kind_of_question(query: Query) -> Kind | None:
    """None for a query with a subject of its own."""
    is_english = query.language == "en"
    if is_english and own_subjects(query).any():
        return None
    encode = query.reader.encoder.of_texts
    kinds = [kind for kind in _KINDS for _ in kind.samples]
    samples = encode([sample for kind in _KINDS for sample in kind.samples], as_query=True)
    by_chance = (samples @ encode(_UNRELATED, as_query=True).T).mean()
    nearness = (samples @ encode([query.text], as_query=True)[0] - by_chance) / max(1e-6, 1 - by_chance)
    return kinds[int(nearness.argmax())] if nearness.max() >= (_NEAR_IN_ENGLISH if is_english else _NEAR) else None


def cue_counts(corpus: Corpus, kind: Kind) -> Floats:
    """How many of the cues each sentence holds."""
    terms = corpus.remembered("terms", lambda: occurrences([corpus.documents], list(TermKind))[0])
    cues = hashes(" ".join(parse(cue).stems) for cue in kind.cues.split(","))
    return np.asarray(terms.holders @ terms.marking(cues))


def _frame_of(query: Query) -> Integers:
    verb = _ASKS_FOR_A_CAUSE.fullmatch(query.text.strip())
    return np.append(_framing(), hashes(parse(verb[1]).stems)) if verb else _framing()


@cache
def _framing() -> Integers:
    return hashes(parse(_FRAMING).stems)

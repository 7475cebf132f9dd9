"""Deletions of where, why and with what result an event happened. It happened all the same."""

from collections.abc import Iterator

from likewise_intent.english.compression import cues
from likewise_intent.english.compression.sentence import (
    NOMINAL,
    SUBJECT_OPENERS,
    VERBAL,
    YEAR,
    Deletion,
    Level,
    Sentence,
)
from likewise_intent.english.function_words import WEEKDAYS, Tag, words

_PLACES = words("location structure geological_formation body_of_water land facility way ceremony gathering meeting")
_LOCATIVE = words("in at near outside across")
_QUALIFYING = words("against under that as")
_TEMPORAL = words("after following amid during while")
_REASONS = ("in order to ", "in an effort to ", "in an attempt to ", "in a bid to ", "because of ", "as part of ")
# Verbs and nouns that a place completes: "put it in the shed", "a stake in Acme".
_PLACED = words(
    """put place set lay leave keep hold base locate situate bear spend occur happen live stay find invest involve
    include throw aim point direct part role interest stake share increase rise decline drop change belief faith
    confidence investment look shot"""
)
# Verbs that "after" or "as" completes.
_PHRASAL = words("name look go come run model take occur happen begin start end serve act")
_FILLERS = words("also recently officially successfully strongly finally")
_TAIL_OPENERS = frozenset({Tag.PREPOSITION, Tag.SUBORDINATOR, Tag.CONJUNCTION, Tag.PARTICIPLE, Tag.RELATIVE})
_PRAISE = words("famous popular prominent renowned legendary iconic acclaimed prestigious well-known")
_RESUMING = frozenset({Tag.DETERMINER, Tag.NOUN, Tag.PREPOSITION, Tag.PRONOUN, Tag.SUBORDINATOR})


def circumstances(sentence: Sentence) -> Iterator[Deletion]:
    if not sentence.delicate:
        for rule in (_setting, _tails, _fillers):
            yield from rule(sentence)


def _setting(sentence: Sentence) -> Iterator[Deletion]:
    """[After a long refit,] the ferry sailed. Not "In theory" or "In the novel", on which the truth depends."""
    word = sentence[0].word
    if word not in _TEMPORAL and not (word in _LOCATIVE and _is_place(sentence, 0, unknown_names=False)):
        return
    for comma, end in zip(sentence.commas, [*sentence.commas[1:], sentence.end], strict=False):
        if verbs := sentence.verbs(comma + 1, end):
            measured = sentence.has_figure(comma, sentence.end) or sentence.ranks(comma, sentence.end)
            if not measured and sentence[comma + 1].tag in SUBJECT_OPENERS and sentence.tense(verbs[0]) == "past":
                yield Deletion(0, comma + 1, Level.CIRCUMSTANCE)
            return
        if end != comma + 2 or sentence[comma + 1].tag is not Tag.NAME or sentence[comma - 1].tag is not Tag.NAME:
            return  # unlike "Paris, Texas,", this may be the subject


def _is_place(sentence: Sentence, preposition: int, *, unknown_names: bool) -> bool:
    head = preposition + (sentence[preposition + 1].tag is Tag.DETERMINER)
    while sentence[head + 1].tag in NOMINAL | {Tag.ADJECTIVE} and sentence[head + 1].word not in WEEKDAYS:
        head += 1
    if sentence[head].tag not in NOMINAL or sentence[head].possessive:
        return False
    if sentence[head].tag is Tag.NAME and sentence.wordnet.senses(sentence[head].word, True):
        return sentence.is_a(head, _PLACES, name=True) or (head > preposition + 1 and sentence.is_a(head, _PLACES))
    return sentence.is_a(head, _PLACES) or (unknown_names and sentence[head].tag is Tag.NAME)


def _tails(sentence: Sentence) -> Iterator[Deletion]:
    """The ferry hit a rock [near the pier[, spilling its cargo]], the owner said."""
    end = sentence.statement_end
    for cut in range(2, end - 1):
        first = cut + (sentence[cut].word == ",")
        if (
            sentence[first].tag not in _TAIL_OPENERS
            or not sentence.is_complete(cut)
            or not sentence.governing_tense(cut)
        ):
            continue
        if _is_clause(sentence, cut, first, end):
            yield Deletion(cut, end, Level.CIRCUMSTANCE)
        elif _describes_a_detail(sentence, cut, end):
            yield Deletion(cut, end, Level.DETAIL)
        elif not sentence.verbs(first + 1, end) and not any(_may_be_verb(sentence, i) for i in range(first + 1, end)):
            if _is_circumstance(sentence, cut, first, end):
                yield Deletion(cut, end, Level.CIRCUMSTANCE)
            elif _is_location(sentence, cut, first, end):
                yield Deletion(cut, end, Level.DETAIL)


def _is_clause(sentence: Sentence, cut: int, first: int, end: int) -> bool:
    """Whether a further event follows, with a finite verb of its own."""
    verbs, word = sentence.verbs(first + 1, end), sentence[first].word
    if not verbs or any(sentence[verb - 1].word != "and" for verb in verbs[1:]):
        return False
    if word == "and":  # a second deed of the same subject, or after a comma a second statement
        dates_figure = sentence.has_figure(0, cut) and any(YEAR.fullmatch(t.word) for t in sentence.tokens[cut:end])
        both_past = sentence.tense(verbs[0]) == sentence.tense(sentence.verbs(0, cut)[-1]) == "past"
        follows = (verbs[0] == first + 1 or first > cut) and sentence[cut - 1].tag not in VERBAL
        in_list = len(sentence.verbs(0, cut)) > 1 or any(first < comma < verbs[0] for comma in sentence.commas)
        return follows and both_past and not dates_figure and not in_list
    has_subject = verbs[0] > first + 1 and sentence[verbs[0] - 1].tag is not Tag.PUNCTUATION
    compares = word == "as" and (first > cut or sentence[first + 2].word == "as")  # or cites: ", as Lee put it"
    return word in ("as", "after", "while", "because") and has_subject and not compares and _stands_apart(sentence, cut)


def _describes_a_detail(sentence: Sentence, cut: int, end: int) -> bool:
    """It was sold to a firm [that makes rope]. Of a definite thing, such a clause would say which is meant."""
    if sentence[cut].word not in ("that", "which", "who") or sentence[cut + 1].tag is not Tag.VERB:
        return False
    article = cut - 1
    while sentence[article].tag in NOMINAL | {Tag.ADJECTIVE}:
        article -= 1
    indefinite = sentence[article].word in ("a", "an") and sentence[article - 1].tag is Tag.PREPOSITION
    return indefinite and not sentence.verbs(cut, end) and not sentence.ranks(0, cut)


def _is_circumstance(sentence: Sentence, cut: int, first: int, end: int) -> bool:
    token, after = sentence[first], sentence[first + 1]
    if "".join(token.word + " " for token in sentence.tokens[first : first + 4]).startswith(_REASONS):
        return not sentence.ranks(0, cut) and sentence[cut - 1].tag is not Tag.ADVERB
    if first > cut and token.tag is Tag.PARTICIPLE and token.word.endswith("ing"):
        # Neither an item of a list, nor an interruption: "gave Ann, knowing her taste, a book".
        resumes = any(first < comma < end and sentence[comma + 1].tag in _RESUMING for comma in sentence.commas)
        return sentence.governing_tense(cut) == "past" and after.word not in (",", "and", "or") and not resumes
    if after.tag is Tag.PARTICIPLE and after.word.endswith("ing") and token.word in ("after", "while", "before"):
        return _stands_apart(sentence, cut)
    # With a figure, these may say what it counts: "earned $5 after tax".
    return token.word in _TEMPORAL and not sentence.has_figure(0, cut) and _stands_apart(sentence, cut)


def _is_location(sentence: Sentence, cut: int, first: int, end: int) -> bool:
    if sentence[first].word not in _LOCATIVE or sentence[cut - 1].tag not in NOMINAL:
        return False
    for index in range(first, end):
        # What follows the place goes with it, so it must not be more of the claim: "in Rome and won in Paris".
        if sentence[index].word in _QUALIFYING or (sentence[index].word == "and" and sentence[index + 1].tag in VERBAL):
            return False
    verb = max(index for index in range(cut) if sentence[index].tag in VERBAL)
    if sentence.lemma(verb, "verb") in _PLACED or sentence.lemma(cut - 1, "noun") in _PLACED:
        return False
    unmeasured = not sentence.has_figure(0, cut) and not sentence.ranks(0, cut)
    return unmeasured and _is_place(sentence, first, unknown_names=sentence[first].word != "at")


def _stands_apart(sentence: Sentence, cut: int) -> bool:
    """Whether a past event ends here, and not within a phrase such as "two days after" or "as fast as"."""
    return sentence.governing_tense(cut) == "past" and not (
        sentence[cut - 1].tag is Tag.ADVERB
        or sentence.lemma(cut - 1, "noun") in cues.UNITS
        or sentence.lemma(cut - 1, "verb") in _PHRASAL
        or any(token.word in ("as", "such", "so") for token in sentence.tokens[:cut])
        or sentence.ranks(0, cut)
    )


def _may_be_verb(sentence: Sentence, index: int) -> bool:
    """A noun that could be the sentence's real verb: "a man held in Rome faces trial"."""
    return (
        sentence[index].tag is Tag.NOUN
        and sentence[index].word.endswith("s")
        and "verb" in sentence.wordnet.readings(sentence[index].word)
        and sentence[index - 1].tag in NOMINAL
        and sentence[index + 1].tag in NOMINAL | {Tag.DETERMINER, Tag.ADJECTIVE, Tag.NUMBER}
    )


def _fillers(sentence: Sentence) -> Iterator[Deletion]:
    """A [famous] ferry has [finally] sailed."""
    for index, token in enumerate(sentence.tokens):
        before, after = sentence[index - 1], sentence[index + 1]
        if token.text in _FILLERS and before.tag in NOMINAL | {Tag.VERB, Tag.PRONOUN} and after.tag in VERBAL:
            yield Deletion(index, index + 1, Level.DETAIL)
        elif (token.text in _PRAISE or token.word.endswith("-year-old")) and after.tag in NOMINAL:
            # "A" and "an" must still suit the word that follows.
            fits = before.word in ("a", "an") and (before.word == "an") == (after.word[0] in "aeio")
            if fits and after.word[0] not in "uh" and not after.text.isupper() and sentence.governing_tense(index):
                yield Deletion(index, index + 1, Level.DETAIL)

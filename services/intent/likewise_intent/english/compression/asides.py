"""Deletions of what a sentence says in passing. Its claim stays as it was, even under a negation."""

from collections.abc import Iterator

from likewise_intent.english.compression.sentence import NOMINAL, VERBAL, YEAR, Deletion, Level, Sentence
from likewise_intent.english.function_words import MONTHS, WEEKDAYS, Tag, words

_CONNECTIVES = frozenset(
    {"additionally", "also", "besides", "furthermore", "incidentally", "indeed", "meanwhile", "moreover"}
    | {"by the way", "in addition", "in fact", "of course"}
)
_ARTICLES = words("a an the his her its their")
_NONRESTRICTIVE = words("who which whose")
_TITLES = words(
    """president minister secretary governor senator mayor chairman chairwoman chancellor commissioner ambassador
    director manager officer executive ceo coach professor judge spokesman spokeswoman actor actress singer
    sen. gov. rep. gen. prof."""
)
_BEFORE_DESCRIPTION = words("to with by for from against that")
_DESCRIBED = words("person enterprise company")
_FIRMS = words("giant maker firm company chain group retailer operator band star")
_DESCRIPTION = NOMINAL | {Tag.ADJECTIVE}


def asides(sentence: Sentence) -> Iterator[Deletion]:
    for rule in (_connective, _brackets, _interruption, _afterthought, _descriptions):
        for first, end in rule(sentence):
            yield Deletion(first, end, Level.ASIDE)


def _connective(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """[In addition,] the port has a ferry."""
    for comma in sentence.commas[:1]:
        if " ".join(token.word for token in sentence.tokens[:comma]) in _CONNECTIVES:
            yield 0, comma + 1


def _brackets(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """The pier is two miles [(3 km)] long."""
    for opening, closing in sentence.pairs or ():
        inside, before = sentence.tokens[opening + 1 : closing], sentence[opening - 1]
        if sentence[opening].word != "(" or before.tag not in NOMINAL or before.end == sentence[opening].start:
            continue
        if len(inside) < 2 or any(opening < other < closing for other, _ in sentence.pairs or ()):
            continue  # an item's letter, a unit, an abbreviation or a defined term
        if inside[0].tag is Tag.NAME or inside[0].word == "see":
            continue  # perhaps a source
        converts = sentence.has_figure(opening - 3, opening) and inside[0].tag is Tag.NUMBER
        if converts and not YEAR.fullmatch(inside[0].word):
            yield opening, closing + 1
        elif sentence.has_figure(0, opening) or sentence.has_figure(closing, sentence.end):
            continue  # it may say what the figure counts: "sales (in millions)"
        elif inside[0].word in _ARTICLES | _NONRESTRICTIVE | {"e.g.", "born"} or (
            before.tag is Tag.NAME and inside[0].tag is not Tag.PREPOSITION and not sentence.delicate
        ):  # other brackets may narrow the claim: "visitors (over the age of ten)"
            yield opening, closing + 1


def _interruption(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Ann Lee[, who built the pier,] has retired."""
    for start, opening in zip([-1, *sentence.commas], sentence.commas, strict=False):
        if sentence[opening - 1].tag not in NOMINAL or not _ends_in_subject(sentence, start + 1, opening):
            continue
        for closing in range(opening + 2, sentence.end):
            end = closing + 1 + sentence.enclosed(closing)  # a comma may stand inside a closing quotation mark
            verb = end + (sentence[end].tag is Tag.ADVERB)
            if sentence[closing].word == "," and sentence[verb].tag is Tag.VERB:
                # The first word is passed over, because "founded" may have been taken for a finite verb.
                inner = sentence.verbs(opening + 1 + (sentence[opening + 1].tag in VERBAL), closing)
                lists = any(opening < c < closing and sentence[c + 1].word in _ARTICLES for c in sentence.commas)
                if _describes(sentence, opening, verb) and not inner and not lists:
                    yield opening, end
                break


def _ends_in_subject(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the tokens end in a noun phrase that still awaits its verb."""
    verbs = [index for index in range(start, end) if sentence[index].tag is Tag.VERB]
    if verbs:
        return sentence.reports(verbs[-1]) and any(sentence[index].word == "that" for index in range(verbs[-1], end))
    opens_well = sentence[start].tag in _DESCRIPTION | {Tag.DETERMINER, Tag.NUMBER}
    return opens_well and (not start or sentence[0].tag in (Tag.PREPOSITION, Tag.ADVERB))


def _describes(sentence: Sentence, comma: int, verb: int) -> bool:
    """Whether what follows the comma only tells more of the subject."""
    first = sentence[comma + 1]
    if first.word in _NONRESTRICTIVE or first.word in _ARTICLES or first.word == "aged":
        return True
    if sentence[comma - 1].tag is not Tag.NAME:
        return False
    if first.tag is Tag.NOUN or (first.word.isdigit() and len(first.word) < 3 and sentence[comma + 2].word == ","):
        return True
    # In a rule or a state these are conditions: "Aspirin, taken with wine, is harmful".
    circumstance = first.tag in VERBAL | {Tag.ADJECTIVE} or first.word in ("in", "at", "on", "along")
    settled = not sentence.delicate and not sentence.has_figure(verb, sentence.end)
    return circumstance and settled and sentence.tense(verb) == "past"


def _afterthought(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """We met Ann Lee[, who built the pier]."""
    end = sentence.statement_end
    for comma in (comma for comma in sentence.commas if comma < end):
        first, rest = sentence[comma + 1], sentence.tokens[comma + 1 : end]
        if not sentence.is_complete(comma) or sentence.verbs(comma + 1, end):
            continue
        relative = first.word in _NONRESTRICTIVE or (first.word == "where" and sentence[comma - 1].tag is Tag.NAME)
        if relative or (first.tag is Tag.PREPOSITION and sentence[comma + 2].word in ("which", "whom")):
            # After a second comma the sentence itself may go on: "We met Ann, who rows, and Bob."
            is_aside = not any(comma < other < end for other in sentence.commas)
        else:
            in_list = any(token.tag is Tag.CONJUNCTION for token in rest)
            in_apposition = first.word in _ARTICLES and sentence[comma - 1].tag is Tag.NAME
            is_aside = in_apposition and not in_list and not sentence.ranks(0, comma)
        if is_aside:
            yield comma, end


def _descriptions(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """[Veteran harbour pilot] Ann Lee has retired."""
    for role in range(sentence.end):
        if sentence[role + 1].tag is not Tag.NAME or not _is_role(sentence, role):
            continue
        first = _description_start(sentence, role)
        # A second role, which with no article cannot be a second person: "writer and sailor Ann Lee".
        if sentence[first - 1].word == "and" and _is_bare_role(sentence, first - 2):
            first = _description_start(sentence, first - 2)
        before = sentence[first - 1]
        surely_verb = sentence.verbs(0, first) and (not before.word.endswith("s") or sentence.reports(first - 1))
        after_verb = before.tag in VERBAL and surely_verb
        after_setting = sentence.commas[:1] == [first - 1] and sentence[0].tag is Tag.PREPOSITION
        # After an article, the name may start a clause: "the man Ann Lee hired".
        if not first or after_verb or after_setting or before.word in _BEFORE_DESCRIPTION:
            yield first, role + 1


def _description_start(sentence: Sentence, role: int) -> int:
    first = role
    while sentence[first - 1].tag in _DESCRIPTION or sentence[first - 1].word.endswith("-old"):
        if sentence[first - 1].word in WEEKDAYS:
            return role
        first -= 1
    return first


def _is_role(sentence: Sentence, role: int) -> bool:
    """Whether this word says what the bearer of the name after it is."""
    token, after = sentence[role], role + 1
    while sentence[after].tag is Tag.NAME and sentence[after].word not in WEEKDAYS | MONTHS:
        after += 1
    name = sentence.tokens[role + 1 : after]
    if not name or sentence[after].tag is Tag.NOUN or any(part.word in _TITLES for part in name):
        return False
    if len(name) == 1 and name[0].word.endswith("s"):
        return False  # perhaps a class, which the word narrows: "fugitive Romans"
    if token.tag is Tag.NAME:  # with capitals throughout, only a known title shows where the name begins
        return token.word in _TITLES and len(name) in (2, 3)
    return _is_bare_role(sentence, role, senses=3 if len(name) == 2 else 1)


def _is_bare_role(sentence: Sentence, role: int, senses: int = 1) -> bool:
    token = sentence[role]
    singular = token.tag is Tag.NOUN and sentence.lemma(role, "noun") == token.word
    return singular and (token.word in _FIRMS or sentence.is_a(role, _DESCRIBED, senses=senses))

"""A sentence's tokens with their parts of speech, from WordNet's counts and the neighbouring words."""

import re
from dataclasses import dataclass

from likewise_intent.english.function_words import BE, FUNCTION_WORDS, HAVE, MODALS, SUBJECTS, Tag, words
from likewise_intent.english.wordnet import Reading, WordNet

_TOKEN = re.compile(
    r"""(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Corp|Co|Ltd|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|vs
          |Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[A-Z]|[A-Za-z](?:\.[A-Za-z]){1,5})\.(?=,?\s)
      | [$€£¥]?[\w\xad\u0300-\u036f]+(?:(?:[-'’.&/]|(?<=\d)[,:–](?=\d))[\w\xad\u0300-\u036f]+)*%?
      | ``|''|--+|\.\.+|\S""",
    re.VERBOSE,
)
_CONTRACTION = re.compile(r"(?:i|you|he|she|it|we|they|there|that|who|what|here|let)'(?:s|m|re|ve|d|ll)")
_TAGS = {"noun": Tag.NOUN, "adj": Tag.ADJECTIVE, "adv": Tag.ADVERB}
_ONLY_PARTICIPLES = words("known shown grown thrown drawn flown blown born worn torn sworn done gone begun sung sunk")
_PAST_LIKE_PRESENT = words("hit put set cut shut quit hurt cost spread let beat split read")
_OBJECTS = words("a an the his her its their our my your him them me us")
# Prepositions that are seldom a verb's particle, as "up" is in "picked up the box".
_WITHOUT_OBJECT = words("after as before during for from in near of on since to under with")
_BEFORE_NOUN = frozenset({Tag.DETERMINER, Tag.ADJECTIVE, Tag.PREPOSITION})
_IN_PHRASE = _BEFORE_NOUN | {Tag.NOUN, Tag.NAME}
_BEFORE_VERB = frozenset({Tag.NOUN, Tag.NAME, Tag.PRONOUN, Tag.NUMBER, Tag.RELATIVE, Tag.SUBORDINATOR})
_CLAUSE_OPENERS = frozenset({Tag.RELATIVE, Tag.SUBORDINATOR})


@dataclass(slots=True)
class Token:
    text: str
    word: str  # in lower case, with plain apostrophes
    start: int
    end: int
    tag: Tag = Tag.PUNCTUATION

    @property
    def possessive(self) -> bool:
        return self.word.endswith("'s") and self.tag is not Tag.VERB


def tagged(sentence: str, wordnet: WordNet) -> list[Token]:
    tokens = [
        Token(match[0], match[0].lower().replace("’", "'").replace("\xad", ""), *match.span())
        for match in _TOKEN.finditer(sentence)
    ]
    capitals_tell = not sentence.isupper()
    edge = Token("", "", 0, 0)
    before, opening, has_verb = edge, True, False
    for token, after in zip(tokens, [*tokens[1:], edge], strict=False):
        if not any(map(str.isalnum, token.word[:2])) and token.word != "&":
            opening = opening or token.word in '"“``:.!?'
        else:
            if capitals_tell and _is_name(token, after, opening, wordnet):
                token.tag = Tag.NAME
            else:
                token.tag = _closed(token, before, after) or _open(token, before, after, has_verb, wordnet)
            opening = False
        has_verb = token.tag is Tag.VERB or (has_verb and token.tag not in _CLAUSE_OPENERS)
        # What a verb is depends on the word before its adverbs, as in "has never closed".
        if token.tag is not Tag.ADVERB:
            before = token
    return tokens


def _is_name(token: Token, after: Token, opening: bool, wordnet: WordNet) -> bool:
    if not token.text[0].isupper() or token.word == "i" or _CONTRACTION.fullmatch(token.word):
        return False
    if token.word in FUNCTION_WORDS:
        return token.text == "US" or (not opening and token.text in ("May", "Will", "IT", "WHO"))
    if not opening:
        return True
    readings = wordnet.readings(token.word.removesuffix("'s"))
    if "noun" not in readings:
        return not readings
    lemma = readings["noun"].lemma
    return after.text.istitle() or wordnet.senses(lemma) == wordnet.senses(lemma, True)


def _closed(token: Token, before: Token, after: Token) -> Tag | None:
    word = token.word
    if word[0].isdigit() or word[0] in "$€£¥":
        return Tag.NUMBER
    if "'" in word and _CONTRACTION.fullmatch(word):
        return Tag.VERB
    tag = FUNCTION_WORDS.get(word)
    if tag is Tag.VERB and word in ("have", "do") and (before.word == "to" or before.word in MODALS):
        return Tag.INFINITIVE
    if tag is Tag.VERB and word in ("had", "do") and before.word in HAVE:
        return Tag.PARTICIPLE
    if word in ("will", "can", "might") and (before.word in _OBJECTS or before.tag is Tag.ADJECTIVE):
        return Tag.NOUN
    if word == "that" and before.tag is Tag.PREPOSITION and after.word not in _OBJECTS:
        return Tag.DETERMINER
    return tag


def _open(token: Token, before: Token, after: Token, has_verb: bool, wordnet: WordNet) -> Tag:
    """The likeliest reading: its count in WordNet's corpus, times how well it fits here."""
    readings = wordnet.readings(token.word)
    if not readings:
        modifier = "-" in token.word or token.word.endswith("ed")
        return Tag.ADJECTIVE if modifier else Tag.ADVERB if token.word.endswith("ly") else Tag.NOUN
    best, most = Tag.NOUN, 0.0
    for part, reading in readings.items():
        if part == "verb":
            tag, fit = _as_verb(token.word, reading, before, after, has_verb)
            lacks_object = after.word in _WITHOUT_OBJECT and before.tag in (Tag.NOUN, Tag.NAME)
            if tag is Tag.VERB and lacks_object and token.word.endswith("ed") and wordnet.needs_object(reading.lemma):
                tag = Tag.PARTICIPLE  # "a man arrested in Rome"
        else:
            tag, fit = _TAGS[part], 1.0
            ends_phrase = before.tag in _IN_PHRASE and (after.word in FUNCTION_WORDS or not after.word[:1].isalnum())
            if part != "noun" and "noun" in readings and (ends_phrase or reading.lemma != token.word):
                fit = 0.01  # "the firm that", and "owner", which is not "more own"
        if (score := (reading.count + 1) * fit) > most:
            best, most = tag, score
    return best


def _as_verb(word: str, reading: Reading, before: Token, after: Token, has_verb: bool) -> tuple[Tag, float]:
    """Which form of a verb the word would be, and how well that fits."""
    in_phrase = before.tag in _BEFORE_NOUN or before.possessive
    takes_object = after.word in _OBJECTS
    if word != reading.lemma and word.endswith("ing"):
        if in_phrase and before.tag is not Tag.PREPOSITION and not takes_object:
            return Tag.ADJECTIVE, 0.001
        return Tag.PARTICIPLE, 100 if takes_object or before.word in BE else 0.1
    if word == reading.lemma and (before.word in MODALS or before.word == "to"):
        return Tag.INFINITIVE, 100 if takes_object or before.word != "to" else 4
    if (word != reading.lemma and not word.endswith("s")) or word in _PAST_LIKE_PRESENT:
        return _as_past(word, before, after, in_phrase)
    if in_phrase or before.tag in (Tag.VERB, Tag.PARTICIPLE, Tag.INFINITIVE):
        return Tag.VERB, 0.0001
    if before.word in ("he", "she", "it") and not word.endswith("s"):
        return Tag.VERB, 0.01  # "painted it blue"
    if before.word in SUBJECTS or before.tag is Tag.RELATIVE:
        return Tag.VERB, 100
    if before.tag not in _BEFORE_VERB:
        return Tag.VERB, 20 if takes_object else 0.3
    agrees = before.tag is not Tag.NOUN or before.word.endswith("s") != word.endswith("s")
    followed_by_verb = FUNCTION_WORDS.get(after.word) is Tag.VERB or after.word == "of" or after.word.endswith("ed")
    fit = (20 if takes_object else 0.02 if followed_by_verb else 1) * (1 if agrees else 0.05)
    return Tag.VERB, fit * (0.1 if has_verb else 2)


def _as_past(word: str, before: Token, after: Token, in_phrase: bool) -> tuple[Tag, float]:
    if before.word in BE or before.word in HAVE or (before.tag is Tag.VERB and "'" in before.word):
        return Tag.PARTICIPLE, 100
    if (in_phrase and before.word != "this") or before.tag in (Tag.VERB, Tag.PARTICIPLE, Tag.INFINITIVE):
        return Tag.ADJECTIVE, 0.001
    passive = after.word == "by" or word in _ONLY_PARTICIPLES or word.endswith("en") or not before.word
    return Tag.PARTICIPLE if passive else Tag.VERB, 5 if word.endswith("ed") else 2

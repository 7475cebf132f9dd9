"""What the rules of deletion need to know about a sentence."""

import re
from enum import IntEnum
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple

from likewise_intent.english.compression import cues
from likewise_intent.english.function_words import BE, HAVE, MODALS, MONTHS, Tag, words
from likewise_intent.english.tagging import Token, tagged
from likewise_intent.english.wordnet import Reading, WordNet

NOMINAL = frozenset({Tag.NOUN, Tag.NAME})
VERBAL = frozenset({Tag.VERB, Tag.PARTICIPLE, Tag.INFINITIVE})
SUBJECT_OPENERS = NOMINAL | {Tag.DETERMINER, Tag.ADJECTIVE}
YEAR = re.compile(r"1[0-9]{3}|20[0-9]{2}")

_EDGE = Token("", "", 0, 0)
_CLOSERS = {"(": ")", "[": "]", "“": "”", "``": "''", '"': '"', "‘": "’", "'": "'"}
_ENDINGS = NOMINAL | {Tag.PARTICIPLE, Tag.VERB, Tag.ADVERB, Tag.NUMBER}
_OPENERS = frozenset({Tag.RELATIVE, Tag.SUBORDINATOR})
_OPENING_CLAUSES = words("as after before since")

Tense = Literal["past", "other"]


class Level(IntEnum):
    """How near to the sentence's point a deletion cuts."""

    ASIDE = 1
    CIRCUMSTANCE = 2
    DETAIL = 3


class Deletion(NamedTuple):
    first: int  # token
    end: int
    level: Level


class Sentence:
    def __init__(self, text: str, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self.tokens = tagged(text, wordnet)
        self.end = len(self.tokens)  # before the final stop, which always stays
        while self[self.end - 1].word.startswith((".", "!", "…")):
            self.end -= 1
        self.commas = [index for index in range(self.end) if self[index].word == "," and not self.enclosed(index)]

    def __getitem__(self, index: int) -> Token:
        """Past either end there is an empty token, so that rules may look around freely."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else _EDGE

    def lemma(self, index: int, part: str) -> str:
        reading = self.wordnet.readings(self[index].word).get(part)
        return reading.lemma if reading else self[index].word

    def is_a(self, index: int, kinds: frozenset[str], *, name: bool = False, senses: int = 1) -> bool:
        """Whether one of the word's commonest senses lies under a concept whose first word is among these."""
        return any(
            self.wordnet.synset(concept).words[0] in kinds
            for sense in self.wordnet.senses(self[index].word if name else self.lemma(index, "noun"), name)[:senses]
            for concept in self.wordnet.ancestry(sense)
        )

    @cached_property
    def pairs(self) -> list[tuple[int, int]] | None:
        """The opening and closing token of each quotation and bracket. None if they do not balance."""
        pairs, opened = [], list[int]()
        for index, token in enumerate(self.tokens):
            if opened and token.word == _CLOSERS[self[opened[-1]].word]:
                pairs.append((opened.pop(), index))
            elif token.word in "'’" and self[index - 1].end == token.start and self[index - 1].word.endswith("s"):
                continue  # a plural's apostrophe
            elif token.word in _CLOSERS:
                opened.append(index)
            elif token.word in _CLOSERS.values():
                return None
        return None if opened else pairs

    def enclosed(self, index: int) -> bool:
        """Whether a cut before this token would fall within a quotation or a bracket."""
        return index in self._enclosed

    @cached_property
    def _enclosed(self) -> set[int]:
        return {index for opening, closing in self.pairs or () for index in range(opening + 1, closing + 1)}

    def reports(self, index: int) -> bool:
        """A word that was taken for a noun counts too, unless it plainly is one: "the state", but "Lee states"."""
        tag, before = self[index].tag, self[index - 1].tag
        is_noun = tag is Tag.NAME or (tag is Tag.NOUN and before in (Tag.DETERMINER, Tag.ADJECTIVE, Tag.PREPOSITION))
        return not is_noun and self.lemma(index, "verb") in cues.REPORTING

    @cached_property
    def remarks(self) -> list[tuple[int, int]]:
        """Clauses that only a comma attaches. Whatever their verb, they name a source: "It sank, a court found"."""
        remarks = []
        for comma, end in zip(self.commas, [*self.commas[1:], self.end], strict=False):
            if self[comma + 1].tag not in SUBJECT_OPENERS | {Tag.PRONOUN}:
                continue
            plain = list(takewhile(lambda token: token.tag not in _OPENERS, self.tokens[comma + 1 : end]))
            has_verb = any(token.tag is Tag.VERB for token in plain) or plain[-1].tag is Tag.PARTICIPLE
            if has_verb and (self.verbs(0, comma) or self.verbs(end, self.end)):
                remarks.append((comma, end))
        return remarks

    @cached_property
    def conditions(self) -> set[int]:
        return {
            index
            for index, token in enumerate(self.tokens)
            if token.word in cues.CONDITIONS or (token.word, self[index + 1].word) in cues.CONDITION_PHRASES
        }

    @cached_property
    def first_limit(self) -> int | None:
        """The first token under which a detail may be what the claim turns on. With one, little but asides can go."""
        return next(
            (
                index
                for index, token in enumerate(self.tokens)
                if index in self.conditions
                or token.word.endswith("n't")
                or (token.word in cues.WIDENING and token.text != "May")
                or token.word in (";", ":")
                or (token.tag is not Tag.NAME and self.lemma(index, "verb") in cues.WIDENING_LEMMAS)
            ),
            None,
        )

    @property
    def delicate(self) -> bool:
        return self.first_limit is not None

    def ranks(self, first: int, end: int) -> bool:
        """Whether these tokens compare something with others. "At least" and "last week" do not."""
        return any(first <= index < end for index in self._rankings)

    @cached_property
    def _rankings(self) -> list[int]:
        def is_superlative(word: str) -> bool:
            return word.endswith("est") and self.wordnet.readings(word).get("adj", Reading(word, 0)).lemma != word

        return [
            index
            for index, token in enumerate(self.tokens)
            if any(cues.RANKING.fullmatch(part) or is_superlative(part) for part in token.word.split("-"))
            and self[index - 1].word != "at"
            and (token.word != "last" or self[index - 1].tag is Tag.DETERMINER or self[index - 1].possessive)
            and not self.is_month(index - 1)
        ]

    def has_figure(self, first: int, end: int) -> bool:
        """Whether these tokens give an amount. A date is none, nor an age, nor the "Two" of "Two sailors drowned"."""
        return any(
            self[index].tag is Tag.NUMBER
            and not (YEAR.fullmatch(self[index].word) and self.lemma(index + 1, "noun") not in cues.UNITS)
            and not self[index].word.endswith("-old")
            and not (index == 0 and self[0].word.isalpha() and self.is_a(1, words("person people")))
            and not (self.is_month(index - 1) or self.is_month(index + 1))
            for index in range(first, end)
        )

    def is_month(self, index: int) -> bool:
        return self[index].tag is Tag.NAME and self[index].word.rstrip(".") in MONTHS

    def verbs(self, first: int, end: int) -> list[int]:
        """The finite verbs among these tokens that belong to no clause which opens among them."""
        verbs, opened = list[int](), 0
        for index in range(first, end):
            token = self[index]
            if token.tag in _OPENERS or (index > first and token.word in _OPENING_CLAUSES):
                opened = 1 if token.word in _OPENING_CLAUSES else opened + 1
            elif token.tag is Tag.VERB and not self.enclosed(index):
                if opened:
                    opened -= 1
                elif verbs or self[index - 1].word != "and" or index - 1 <= first:
                    verbs.append(index)
        return verbs

    def tense(self, verb: int) -> Tense | None:
        """Of a finite verb that tells of one event. None for a state or a rule, which its details restrict."""
        word, main = self[verb].word, verb + 1
        while self[main].tag is Tag.ADVERB or self[main].word in ("be", "been") or self[main].tag is Tag.NAME:
            main += 1
        if word in BE or word in HAVE or word in MODALS:
            if self[main].tag not in (Tag.PARTICIPLE, Tag.INFINITIVE):
                return None
            if word in HAVE or word in ("was", "were"):
                return "past"
            return "other" if word == "will" or self[main].word.endswith("ing") else None
        lemma = self.lemma(verb, "verb")
        return "past" if not word.endswith("s") and lemma != word and lemma not in cues.STATES else None

    def governing_tense(self, index: int) -> Tense | None:
        """Of the last verb before this place, or else of the first. What was only promised or planned is not past."""
        verbs = [verb for verb in range(self.end) if self[verb].tag is Tag.VERB]
        verb = max((verb for verb in verbs if verb < index), default=verbs[0])
        tense = self.tense(verb)
        return "other" if tense and any(token.tag is Tag.INFINITIVE for token in self.tokens[verb:index]) else tense

    @cached_property
    def statement_end(self) -> int:
        """Where the statement ends, which is earlier if its source follows: "It sank, the owner said"."""
        sources = [comma for comma, _ in self.remarks if self.verbs(0, comma)]
        sources += (comma for comma in self.commas if self[comma + 1].word == "according" or self.reports(comma + 1))
        return min(sources, default=self.end)

    def is_complete(self, end: int) -> bool:
        """Whether the tokens up to here can stand as a sentence."""
        last = self[end - 1]
        if last.tag not in _ENDINGS and last.word not in (")", "”", "''", '"'):
            return False
        if last.possessive or last.word in BE or last.word in HAVE or not self.verbs(0, end):
            return False
        verb = max(index for index in range(end) if self[index].tag is Tag.VERB)
        if any(token.tag in _OPENERS or token.word == "between" for token in self.tokens[verb:end]):
            return False
        # After "said" comes a clause, whose verb has not been seen yet.
        return not self.reports(verb) or self.lemma(verb, "verb") in ("announce", "reveal", "accuse", "write", "add")

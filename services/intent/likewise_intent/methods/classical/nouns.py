"""The nouns of a text, and evidence that is made of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from likewise_intent.english.function_words import Tag
from likewise_intent.english.tagging import Token, tagged
from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods.classical.evidence import MAX_ITEMS, MAX_SPANS, Documents, Evidence, Kind, Span

_WORDS_SHOWN = 19
_GROUPS_SHOWN = MAX_ITEMS // (1 + _WORDS_SHOWN)
_SPANS_SHOWN = MAX_SPANS // MAX_ITEMS
_LONGEST_COMPOUND = 3
_LONGEST_WORD = 40
_HEADS = frozenset({Tag.NOUN, Tag.NAME})
_MODIFIERS = _HEADS | {Tag.ADJECTIVE}


class Noun(NamedTuple):
    lemma: str
    senses: tuple[int, ...]  # none if WordNet lacks it


class Mention(NamedTuple):
    noun: Noun
    row: int  # of its sentence, counted through all documents
    span: Span


def mentions(documents: Documents, wordnet: WordNet) -> Iterator[list[list[Mention]]]:
    """For each document, the nouns of each sentence."""
    row = 0
    for number, sentences in enumerate(documents):
        yield [
            [Mention(noun, row + index, Span(number, index, start, end)) for noun, start, end in _nouns(text, wordnet)]
            for index, text in enumerate(sentences)
        ]
        row += len(sentences)


def _nouns(sentence: str, wordnet: WordNet) -> list[tuple[Noun, int, int]]:
    """Read from the right, where a compound has its head. The longest compound that WordNet has is one noun."""
    tokens, nouns = tagged(sentence, wordnet), []
    while tokens:
        head = tokens.pop()
        word = head.word.removesuffix("'s")
        if head.tag not in _HEADS or not 1 < len(word) <= _LONGEST_WORD:
            continue
        reading = wordnet.readings(word).get("noun")
        lemma = reading.lemma if reading and head.tag is Tag.NOUN else word
        lemma, length = _compound(tokens[1 - _LONGEST_COMPOUND :], (word, lemma), wordnet) or (lemma, 0)
        start = tokens[-length].start if length else head.start
        del tokens[len(tokens) - length :]
        senses = wordnet.senses(lemma, head.tag is Tag.NAME and not length)
        nouns.append((Noun(lemma, senses), start, head.end - 2 * head.possessive))
    return nouns[::-1]


def _compound(before: list[Token], heads: Iterable[str], wordnet: WordNet) -> tuple[str, int] | None:
    for first, token in enumerate(before):
        if token.tag in _MODIFIERS:
            prefix = "".join(token.word + "_" for token in before[first:])
            for head in heads:
                if wordnet.is_noun(prefix + head):
                    return prefix + head, len(before) - first
    return None


def readable(lemma: str) -> str:
    return lemma.replace("_", " ")


def as_evidence(
    kind: Kind, groups: Iterable[tuple[str, float, Mapping[str, Sequence[Mention]]]]
) -> tuple[Evidence, ...]:
    """Takes each group's label, score and mentions by lemma. Its commonest words become its children."""
    items: list[Evidence] = []
    for label, score, members in islice(groups, _GROUPS_SHOWN):
        parent = len(items)
        items.append(Evidence(kind, readable(label), float(score), None, ()))
        for lemma in sorted(members, key=lambda lemma: -len(members[lemma]))[:_WORDS_SHOWN]:
            spans = tuple(mention.span for mention in members[lemma][:_SPANS_SHOWN])
            items.append(Evidence("word", readable(lemma), float(len(members[lemma])), parent, spans))
    return tuple(items)

"""The senses that link a segment's nouns most heavily (Barzilay and Elhadad 1997)."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence

from scipy.cluster.hierarchy import DisjointSet

from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods.classical.nouns import Noun

SYNONYM = 10
ANTONYM = 7
HYPERNYM_OR_HOLONYM = 4
_INTERPRETATIONS_KEPT = 10

# A noun in one sense. The sense is None if WordNet lacks the noun.
Member = tuple[str, int | None]
# The weight of the link from a noun in one sense to others.
_Links = dict[tuple[Noun, int], dict[tuple[Noun, int], int]]


def interpret(nouns: Sequence[Noun], wordnet: WordNet) -> tuple[dict[Noun, Member], list[tuple[Member, Member]]]:
    """Takes distinct nouns. Gives each in its chosen sense, and the pairs that are then linked.

    A noun has one sense throughout a segment, so its repetitions weigh the same in every interpretation.
    """
    links = _links(nouns, wordnet)
    components = DisjointSet(noun for noun, _ in links)
    for (noun, _), others in links.items():
        for other, _ in others:
            components.merge(noun, other)
    rivals = defaultdict(list)
    for noun in nouns:
        if noun in components:
            rivals[components[noun]].append(noun)
    senses = {noun: noun.senses[0] for noun in nouns if noun.senses}
    for component in rivals.values():
        senses.update(_heaviest(component, links))
    members: dict[Noun, Member] = {noun: (noun.lemma, senses.get(noun)) for noun in nouns}
    pairs = [
        (members[noun], members[other])
        for noun, sense in senses.items()
        for other, other_sense in links.get((noun, sense), ())
        if senses[other] == other_sense
    ]
    return members, pairs


def _links(nouns: Sequence[Noun], wordnet: WordNet) -> _Links:
    having = defaultdict(list)
    for noun in nouns:
        for sense in noun.senses:
            having[sense].append(noun)
    links: _Links = defaultdict(dict)
    for sense, holders in having.items():
        for related, weight in _relations(sense, wordnet):
            for other in having.get(related, ()):
                for noun in holders:
                    if noun != other:
                        one, two = (noun, sense), (other, related)
                        links[one][two] = links[two][one] = max(weight, links[one].get(two, 0))
    return links


def _relations(sense: int, wordnet: WordNet) -> Iterator[tuple[int, int]]:
    synset = wordnet.synset(sense)
    yield sense, SYNONYM
    for antonym in synset.antonyms:
        yield antonym, ANTONYM
    # Two steps up, because WordNet often has a technical term in between: dog, domestic animal, animal.
    higher = (above for hypernym in synset.hypernyms for above in wordnet.synset(hypernym).hypernyms)
    for broader in (*synset.hypernyms, *higher, *synset.holonyms):
        yield broader, HYPERNYM_OR_HOLONYM


def _heaviest(nouns: list[Noun], links: _Links) -> list[tuple[Noun, int]]:
    """A beam search. An interpretation is its weight, how common its senses are, and a bit for each of them."""
    bits = {choice: bit for bit, choice in enumerate((noun, sense) for noun in nouns for sense in noun.senses)}
    interpretations = [(0, 0, 0)]
    for noun in nouns:
        extended = []
        for rarity, sense in enumerate(noun.senses):
            if rarity and (noun, sense) not in links:
                continue
            linked = [(bits[other], weight) for other, weight in links.get((noun, sense), {}).items()]
            for total, commonness, chosen in interpretations:
                gain = sum(weight for bit, weight in linked if chosen >> bit & 1)
                extended.append((total + gain, commonness - rarity, chosen | 1 << bits[noun, sense]))
        interpretations = heapq.nlargest(_INTERPRETATIONS_KEPT, extended)
    return [choice for choice, bit in bits.items() if interpretations[0][2] >> bit & 1]

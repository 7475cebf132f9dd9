"""The concept wavefront (Lin 1995): nouns are counted under the WordNet concepts that generalize them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods.classical.evidence import Documents, Ranking
from likewise_intent.methods.classical.nouns import Mention, as_evidence, mentions, readable

START_DEPTH = 6  # the root, "entity", is at 0
BRANCH_RATIO = 0.68
_CONCEPTS_IN_LABEL = 2


def wavefront(documents: Documents, wordnet: WordNet) -> Ranking:
    """A sentence's merit is the sum, over its nouns, of the weight of the concept that each falls under."""
    found: dict[int, list[Mention]] = defaultdict(list)
    for sentences in mentions(documents, wordnet):
        for sentence in sentences:
            for mention in sentence:
                if mention.noun.senses:
                    found[mention.noun.senses[0]].append(mention)
    merit, groups = np.zeros(sum(map(len, documents))), []
    for concept, senses in _front({sense: len(same) for sense, same in found.items()}, wordnet).items():
        under = sorted((mention for sense in senses for mention in found[sense]), key=lambda mention: mention.span)
        np.add.at(merit, [mention.row for mention in under], len(under))
        members = defaultdict(list)
        for mention in under:
            members[mention.noun.lemma].append(mention)
        groups.append((_name(concept, members, wordnet), len(under), members))
    return Ranking(merit / merit.max(initial=1), as_evidence("concept", groups))


def general_label(words_with_weights: Iterable[tuple[str, float]], wordnet: WordNet) -> str | None:
    """A topic's heaviest concepts, such as "edible fruit" for apple, pear and plum. None if it has no known noun."""
    nouns: dict[str, float] = defaultdict(float)
    for word, weight in words_with_weights:
        readings = wordnet.readings(word.lower().replace(" ", "_"))
        # With no sentence around it, a word is a noun if it is so at least as often as it is anything else.
        if weight > 0 and "noun" in readings and readings["noun"].count == max(r.count for r in readings.values()):
            nouns[readings["noun"].lemma] += weight
    weights: dict[int, float] = defaultdict(float)
    for lemma, sense in _shared_senses(nouns, wordnet).items():
        weights[sense] += nouns[lemma]
    concepts = list(_front(weights, wordnet))[:_CONCEPTS_IN_LABEL]
    return ", ".join(dict.fromkeys(readable(_name(concept, nouns, wordnet)) for concept in concepts)) or None


def _front(weights: Mapping[int, float], wordnet: WordNet) -> dict[int, list[int]]:
    """The concepts where the descent stops, the heaviest first, each with the given senses that it stands for."""
    paths = {sense: wordnet.ancestry(sense) for sense in weights}
    front: dict[int, list[int]] = {}

    def weight(senses: Iterable[int]) -> float:
        return sum(weights[sense] for sense in senses)

    def descend(senses: list[int], depth: int) -> None:
        concept = paths[senses[0]][depth]
        branches = defaultdict(list)
        for sense in senses:
            branches[sense if sense == concept else paths[sense][depth + 1]].append(sense)
        if depth >= START_DEPTH and max(map(weight, branches.values())) < BRANCH_RATIO * weight(senses):
            front[concept] = senses
            return
        for child, below in branches.items():
            if child == concept:  # its own count, which is one more child
                front[concept] = below
            else:
                descend(below, depth + 1)

    if weights:
        descend(list(weights), 0)
    return dict(sorted(front.items(), key=lambda item: -weight(item[1])))


def _shared_senses(lemmas: Iterable[str], wordnet: WordNet) -> dict[str, int]:
    """For each noun, the sense that has most in common with the others' below the starting depth."""
    below = {
        lemma: {sense: wordnet.ancestry(sense)[START_DEPTH:] for sense in wordnet.senses(lemma)} for lemma in lemmas
    }
    sharing = Counter(concept for paths in below.values() for concept in set().union(*paths.values()))

    def support(lemma: str, sense: int) -> float:
        others = max((sharing[concept] - 1 for concept in below[lemma][sense]), default=0)
        return (1 + others) / (1 + wordnet.senses(lemma).index(sense))

    return {lemma: max(below[lemma], key=lambda sense: support(lemma, sense)) for lemma in below}


def _name(concept: int, used: Mapping[str, object], wordnet: WordNet) -> str:
    """Of a concept's synonyms, the first that the text itself uses, or else the first."""
    synonyms = wordnet.synset(concept).words
    return next((word for word in synonyms if word.lower() in used), synonyms[0])

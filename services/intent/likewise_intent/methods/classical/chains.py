"""Lexical chains (Barzilay and Elhadad 1997): a text is about what its related nouns keep returning to."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods.classical.evidence import Documents, Ranking
from likewise_intent.methods.classical.nouns import Mention, as_evidence, mentions
from likewise_intent.methods.classical.segments import segments
from likewise_intent.methods.classical.senses import Member, interpret

_STRONG_DEVIATIONS = 2
_WORDS_IN_LABEL = 3


@dataclass(frozen=True)
class _Chain:
    members: dict[str, list[Mention]]  # by lemma, in reading order

    @property
    def length(self) -> int:
        return sum(map(len, self.members.values()))

    @property
    def score(self) -> int:
        """Length × (1 − distinct members / length)."""
        return self.length - len(self.members)

    @property
    def label(self) -> str:
        return ", ".join(sorted(self.members, key=lambda lemma: -len(self.members[lemma]))[:_WORDS_IN_LABEL])

    @property
    def row(self) -> int:
        """Of the first sentence that has a member of at least average frequency."""
        average = self.length / len(self.members)
        return min(found[0].row for found in self.members.values() if len(found) >= average)


def lexical_chains(documents: Documents, wordnet: WordNet) -> Ranking:
    """Each chain's own sentence has a merit above a half, in the order of the chains' scores.

    So that any length can be filled, the other sentences follow, by the scores of the chains that pass through them.
    """
    chains = sorted(_chains(documents, wordnet), key=lambda chain: -chain.score)
    merit = np.zeros(sum(map(len, documents)))
    if not chains:
        return Ranking(merit, ())
    scores = np.array([chain.score for chain in chains])
    for chain, score in zip(chains, scores, strict=True):
        merit[list({mention.row for found in chain.members.values() for mention in found})] += score
    merit /= 2 * merit.max() or 1
    scoring = [chain for chain in chains if chain.score]
    for chain in reversed(scoring):
        merit[chain.row] = (1 + chain.score / scores[0]) / 2
    strong = chains[: (scores > scores.mean() + _STRONG_DEVIATIONS * scores.std()).sum()]
    shown = strong or scoring or chains
    return Ranking(merit, as_evidence("chain", ((chain.label, chain.score, chain.members) for chain in shown)))


def _chains(documents: Documents, wordnet: WordNet) -> list[_Chain]:
    """Chains of different segments and documents merge where they share a word in the same sense."""
    linked = DisjointSet()
    found: dict[Member, list[Mention]] = defaultdict(list)
    for sentences in mentions(documents, wordnet):
        for segment in segments([{mention.noun.lemma for mention in sentence} for sentence in sentences]):
            within = [mention for index in segment for mention in sentences[index]]
            members, pairs = interpret(list(dict.fromkeys(mention.noun for mention in within)), wordnet)
            for member in members.values():
                linked.add(member)
            for pair in pairs:
                linked.merge(*pair)
            for mention in within:
                found[members[mention.noun]].append(mention)
    chains: dict[Member, _Chain] = defaultdict(lambda: _Chain({}))
    for member, same in found.items():
        lemmas = chains[linked[member]].members
        lemmas[member[0]] = sorted([*lemmas.get(member[0], ()), *same], key=lambda mention: mention.span)
    return [chain for chain in chains.values() if chain.length > 1]

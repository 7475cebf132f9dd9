"""Rhetorical ranking (Marcu 2000): the clauses that the rest of a text supports matter most."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import Stemmer

from likewise_intent.english.function_words import FUNCTION_WORDS
from likewise_intent.methods.classical.evidence import MAX_ITEMS, Documents, Evidence, Kind, Ranking, Span
from likewise_intent.methods.classical.markers import Bond, Relation, clauses, marked_relation
from likewise_intent.methods.classical.segments import segments, similarity
from likewise_intent.methods.classical.tree import Tree

# The cosine of two neighbours' sets of stems from which the second elaborates the first.
SIMILAR = 0.1

_WORD = re.compile(r"[^\W\d_]{3,40}")


@dataclass(frozen=True)
class _Parse:
    units: list[Span]
    tree: Tree
    scores: list[int]
    heads: list[int]


def rhetorical(documents: Documents) -> Ranking:
    """A sentence has the merit of its best clause. Each document has its own tree, and their roots are equals."""
    merit, parses, row = np.zeros(sum(map(len, documents))), [], 0
    for number, sentences in enumerate(documents):
        if parse := _parse(number, sentences):
            parses.append(parse)
            depths = parse.scores[-1] - np.array(parse.scores[: len(parse.units)])
            # Joins promote many units equally. Among them, that with more satellites wins, and then the earlier.
            ties = 1 / (2 + np.array(parse.tree.support()) - np.arange(len(parse.units)) / len(parse.units))
            np.maximum.at(merit, [row + unit.sentence for unit in parse.units], 1 / (1 + depths + ties))
        row += len(sentences)
    return Ranking(merit, _evidence(parses))


def _parse(number: int, sentences: Sequence[str]) -> _Parse | None:
    indexes = [index for index, sentence in enumerate(sentences) if sentence.strip()]
    if not indexes:
        return None
    units: list[Span] = []
    relations: list[Relation] = []
    for index, unmarked in zip(indexes, _unmarked([sentences[index] for index in indexes]), strict=True):
        spans, within = clauses(sentences[index])
        units += (Span(number, index, start, end) for start, end in spans)
        relations += (marked_relation(sentences[index]) or unmarked, *within)
    tree = Tree(relations[1:])
    return _Parse(units, tree, tree.scores(), tree.heads())


def _unmarked(sentences: Sequence[str]) -> list[Relation]:
    """Each sentence's relation to what is before it, by similarity. A segment's first speaks for the whole segment."""
    stem = Stemmer.Stemmer("english").stemWords  # not shared, because a stemmer is not thread-safe
    terms = [set(stem(set(_WORD.findall(sentence.lower())).difference(FUNCTION_WORDS))) for sentence in sentences]
    relations, previous = [], set[str]()
    for segment in segments(terms):
        whole = set[str]().union(*(terms[index] for index in segment))
        relations.append(_by_similarity(previous, whole, Bond.LIKE_SEGMENTS, Bond.UNLIKE_SEGMENTS))
        for index in segment[1:]:
            relations.append(_by_similarity(terms[index - 1], terms[index], Bond.LIKE_SENTENCES, Bond.UNLIKE_SENTENCES))
        previous = whole
    return relations


def _by_similarity(before: set[str], after: set[str], like: Bond, unlike: Bond) -> Relation:
    if similarity(before, after) >= SIMILAR:
        return Relation("elaboration", True, False, like)
    return Relation("join", True, True, unlike)


def _evidence(parses: Sequence[_Parse]) -> tuple[Evidence, ...]:
    """The trees from the top, level by level. A node has both of its children, or neither."""
    items: list[Evidence] = []
    unopened: deque[tuple[int, _Parse, int]] = deque()

    def add(parse: _Parse, node: int, kind: Kind, parent: int | None) -> None:
        label = parse.tree.parents[node][0].name if node in parse.tree.parents else "clause"
        score, spans = float(parse.scores[node]), (parse.units[parse.heads[node]],)
        unopened.append((len(items), parse, node))
        items.append(Evidence(kind, label, score, parent, spans))

    for parse in parses[:MAX_ITEMS]:
        add(parse, parse.tree.root, "root", None)
    while unopened and len(items) + 2 <= MAX_ITEMS:
        item, parse, node = unopened.popleft()
        for child, is_nucleus in parse.tree.children(node):
            add(parse, child, "nucleus" if is_nucleus else "satellite", item)
    return tuple(items)

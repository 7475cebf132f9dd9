"""Discourse markers: where they cut a sentence into clauses, and which relation they signal."""

import re
from enum import IntEnum
from typing import NamedTuple


class Bond(IntEnum):
    """How tightly a relation binds. The tighter join first, so they lie deeper in the tree."""

    UNLIKE_SEGMENTS = 0
    LIKE_SEGMENTS = 1
    UNLIKE_SENTENCES = 2
    LIKE_SENTENCES = 3
    MARKED_SENTENCES = 4
    COORDINATE_CLAUSE = 5
    FRONTED_CLAUSE = 6
    TRAILING_CLAUSE = 7


class Relation(NamedTuple):
    name: str
    left_is_nucleus: bool
    right_is_nucleus: bool
    bond: Bond


def _pattern(markers: dict[str, str]) -> str:
    """Each relation is a named group. A space in a marker stands for any white space."""
    return "(?:" + "|".join(f"(?P<{name}>{words})" for name, words in markers.items()).replace(" ", r"\s+") + r")\b"


_SUBORDINATING = {
    "concession": "even though|even if|although|though|despite|in spite of",
    "cause": "because|owing to",
    "condition": "if|unless|provided that|as long as",
    "purpose": "in order to|so that|so as to",
    "circumstance": "when|whenever|while|until|as soon as",
}
_FRONTED = re.compile(
    r"\W{0,4}(?:(?:and|but|yet)\s+)?" + _pattern(_SUBORDINATING | {"background": "after|before|since|once|with"}),
    re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?<=\s)(?<!\bas\s)(?<!\beven\s)"
    # A "which" that a comma closes again interrupts its clause, and stays within it.
    + _pattern(
        _SUBORDINATING
        | {
            "example": r"such as|(?<=[;:—]\s)for (?:example|instance)",
            "elaboration": r"(?<=,\s)(?:which|who|where)(?=[^,]{0,500}$)",
        }
    ),
    re.IGNORECASE,
)
_COORDINATE = re.compile(
    r"(?<=[,;:—]\s)"
    + _pattern(
        {
            "contrast": r"but|yet|whereas|(?<=;\s)however",
            "result": r"so|(?<=;\s)(?:thus|therefore)",
            "join": r"(?<=;\s)\w+",
        }
    ),
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"\W{0,4}(?:[\w ]{1,30},\s(?=(?:however|for example|for instance|therefore),))?"
    + _pattern(
        {
            "contrast": "but|yet|however|nevertheless|nonetheless|(?:in|by) contrast|on the other hand|conversely",
            "example": "for example|for instance",
            "elaboration": "in fact|indeed|in particular|specifically|in other words|moreover|furthermore|in addition",
            "cause": "after all|(?:this|that) is because",
            "result": "therefore|thus|hence|consequently|as a result|in short|in conclusion|in sum",
        }
    ),
    re.IGNORECASE,
)
_COMMA = re.compile(r",\s+")
_TWO_WORDS = re.compile(r"\w\W+\w")


def clauses(sentence: str) -> tuple[list[tuple[int, int]], list[Relation]]:
    """Each clause's start and end, and the relations between neighbours. A blank sentence has no clause."""
    start, end = len(sentence) - len(sentence.lstrip()), len(sentence.rstrip())
    if start >= end:
        return [], []
    cuts = {
        match.start(): _relation(str(match.lastgroup), bond)
        for pattern, bond in ((_COORDINATE, Bond.COORDINATE_CLAUSE), (_TRAILING, Bond.TRAILING_CLAUSE))
        for match in pattern.finditer(sentence)
    }
    openings = [start, *(cut for cut, relation in cuts.items() if relation.bond is Bond.COORDINATE_CLAUSE)]
    for opening, closing in zip(openings, [*openings[1:], end], strict=True):
        fronted = _FRONTED.match(sentence, opening, closing)
        if fronted and (comma := _COMMA.search(sentence, fronted.end() + 1, closing)):
            cuts.pop(fronted.start(str(fronted.lastgroup)), None)  # it leans on what follows, not on what went before
            cuts.setdefault(comma.end(), Relation(str(fronted.lastgroup), False, True, Bond.FRONTED_CLAUSE))
    spans, relations = [], []
    for cut in sorted(cuts):
        if _TWO_WORDS.search(sentence, start, cut) and _TWO_WORDS.search(sentence, cut):
            spans.append((start, start + len(sentence[start:cut].rstrip())))
            relations.append(cuts[cut])
            start = cut
    return [*spans, (start, end)], relations


def marked_relation(sentence: str) -> Relation | None:
    """The relation to the text before it that a sentence opens by signalling."""
    match = _OPENING.match(sentence.lstrip())
    return _relation(str(match.lastgroup), Bond.MARKED_SENTENCES) if match else None


def _relation(name: str, bond: Bond) -> Relation:
    """For a marker on the right-hand side. It marks a satellite, unless it sets up an equal or draws a conclusion."""
    return Relation(name, name != "result", name in ("contrast", "join", "result"), bond)

"""Which English sentences cannot be understood without the one before."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from likewise_common.arrays import Mask

# A phrase that a document uses this often, as a contract does "this agreement", is a name and not a reference.
NAME_USES = 4
# Further into a run of "She …", the subject is that of the whole passage, and bringing it all would drown a summary.
MAX_BROUGHT = 2

_LINK = re.compile(
    r"\W{0,3}(?:Also|But|Consequently|Furthermore|He|Her|His|However|Instead|Its?|Moreover|Nevertheless|She|Their"
    r"|Therefore|They|Thus)\b(?![-.])"
)
_POINTER = re.compile(r"\W{0,3}((?:Such|That|These|This|Those) [a-z]+)")
_POINTERS = re.compile(r"\b(?:such|that|these|this|those) (?!(?:is|was|are|were|has|have|had|can|will)\b)[a-z]+")
# In "It is agreed that", "it" stands for what follows.
_EMPTY_IT = re.compile(r"\W{0,3}It (?:is|was|seems|(?:shall|will|may|would) be)(?: \w+){0,4}? (?:that|whether)\b")


def leaning_back(sentences: Sequence[str]) -> Mask:
    leaning = np.array([bool(_LINK.match(text)) and not _EMPTY_IT.match(text) for text in sentences], bool)
    pointers = {row: match[1].lower() for row, text in enumerate(sentences) if (match := _POINTER.match(text))}
    if pointers:
        uses = Counter(_POINTERS.findall(" ".join(sentences).lower()))
        leaning[[row for row, phrase in pointers.items() if uses[phrase] < NAME_USES]] = True
    run = 0
    for row, leans in enumerate(leaning.tolist()):
        run = run + 1 if leans else 0
        leaning[row] &= run <= MAX_BROUGHT
    return leaning

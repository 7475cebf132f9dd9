"""Which English sentences cannot be understood without the one before."""

import re
from collections import Counter
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from likewise_common.rpc.arrays import Integers, Mask
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.document import Document

# A phrase that a document uses this often, as a contract does "this agreement", is a name and not a reference.
NAME_USES = 4
# Further into a run of "She …", the subject is that of the whole passage, and bringing it all would drown a summary.
MAX_BROUGHT = 2

_LINK = re.compile(
    r"\W{0,3}(?:Also|But|Consequently|Furthermore|He|Her|His|However|Instead|Its?|Moreover|Nevertheless|She|Their"
    r"|Therefore|They|Thus)\b(?![-.])"
    r"|(?:Additionally|Likewise|Rather|Second|Similarly|Specifically|Third|Together),"
)
# In "This paper shows", a text speaks of itself.
_ITSELF = r"This (?:article|book|chapter|document|essay|letter|paper|report|research|review|study|survey|thesis|work)\b"
_POINTER = re.compile(rf"\W{{0,3}}(?!{_ITSELF})((?:Such|That|These|This|Those) [a-z]+)")
_POINTERS = re.compile(r"\b(?:such|that|these|this|those) (?!(?:is|was|are|were|has|have|had|can|will)\b)[a-z]+")
# In "It is agreed that", "it" stands for what follows.
_EMPTY_IT = re.compile(r"\W{0,3}It (?:is|was|seems|(?:shall|will|may|would) be)(?: \w+){0,4}? (?:that|whether)\b")

_found = WeakKeyDictionary[Document, Mask]()


def requires(corpus: Corpus) -> Integers:
    """The sentence that each leans on, or -1. Blank ones are passed over."""

    def find() -> Integers:
        leaning = np.concatenate(list(map(leaning_in, corpus.documents)))
        if not leaning.any():
            return np.full(len(corpus), -1)
        before = np.maximum.accumulate(np.append(-1, np.where(corpus.words > 0, np.arange(len(corpus)), -1)))[:-1]
        return np.where(leaning & (before >= corpus.firsts[corpus.owners]), before, -1)

    return corpus.remembered("requires", find)


def leaning_in(document: Document) -> Mask:
    """Whether each sentence leans on the one before. None does across a heading."""
    if document not in _found:
        leaning, sections = leaning_back(document.sentences), document.sections
        leaning[:1] = False
        leaning[1:] &= sections[1:] == sections[:-1]
        _found[document] = leaning
    return _found[document]


def with_required(rows: Integers, requires: Integers) -> Integers:
    while requires[rows].max(initial=-1) >= 0 and len(more := np.setdiff1d(requires[rows], np.append(rows, -1))):
        rows = np.append(rows, more)
    return rows


def leaning_back(sentences: Sequence[str]) -> Mask:
    leaning = np.array([bool(_LINK.match(text)) and not _EMPTY_IT.match(text) for text in sentences], bool)
    pointers = {row: match[1].lower() for row, text in enumerate(sentences) if (match := _POINTER.match(text))}
    if pointers:
        uses = Counter(_POINTERS.findall(" ".join(sentences).lower()))
        leaning[[row for row, phrase in pointers.items() if uses[phrase] < NAME_USES]] = True
    run = 0
    for row, leans in enumerate(leaning.tolist()):
        run = run + 1 if leans else 0
        if run > MAX_BROUGHT:
            leaning[row] = False
    return leaning

"""Sentences that say the same in nearly the same words."""

import re

import numpy as np

from likewise_common.arrays import Floats, Integers
from likewise_intent.corpus.corpus import Corpus

MIN_COSINE = 0.9
MIN_SHARED_STEMS = 0.6
# Only the sentences with a chance of being chosen are compared.
MIN_CANDIDATES = 150
MAX_CANDIDATES = 1_000

# Two sentences that differ in a number or a negation state different facts, however alike they are.
_FACTS = re.compile(r"\d+|\b(?:no|not|never|nor|none|without|cannot)\b|n['’]t\b", re.IGNORECASE)


def merged_groups(corpus: Corpus, merit: Floats, length: int) -> Integers:
    """The duplicate groups, with each near-duplicate moved to the group of a better sentence."""
    count = min(MAX_CANDIDATES, len(merit), max(MIN_CANDIDATES, 3 * length))
    rows = np.flatnonzero(merit >= np.partition(merit, -count)[-count])
    rows = rows[np.argsort(-merit[rows], kind="stable")][:count]
    groups, embeddings = corpus.duplicate_groups, corpus.embeddings_at(rows)
    close = np.tril(embeddings @ embeddings.T >= MIN_COSINE, -1) & (groups[rows][:, None] != groups[rows])
    facts = {
        place: sorted(_FACTS.findall(corpus.text(rows[place]).lower()))
        for place in np.flatnonzero((close | close.T).any(axis=1))
    }
    moved: dict[int, int] = {}
    for worse, better in zip(*np.nonzero(close), strict=True):
        group, target = int(groups[rows[worse]]), int(groups[rows[better]])
        if facts[worse] == facts[better] and group not in moved and target not in moved:
            one, other = (set(corpus.stems.of(rows[place]).tolist()) for place in (worse, better))
            if len(one & other) >= MIN_SHARED_STEMS * max(1, len(one | other)):
                moved[group] = target
    if not moved:
        return groups
    targets = np.arange(len(corpus.distinct_fingerprints))
    targets[list(moved)] = list(moved.values())
    return np.asarray(targets[groups])

"""The concepts that sentences hold, for COVERAGE."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from likewise_common.arrays import Integers
from likewise_intent.document import Document


def concepts(documents: Sequence[Document]) -> tuple[sparse.csr_array, Integers]:
    """Sentences by concepts, and the concepts' weights.

    A concept is a pair of adjacent stems that are not both stop words. It weighs as many documents as hold it, or in a
    single document, where those would all tie, as many sentences.
    """
    numbers: dict[str, int] = {}
    rows, columns, held, start = [], [], [], 0
    for document in documents:
        own = [numbers.setdefault(t, len(numbers)) if " " in t and not t.isupper() else -1 for t in document.terms]
        by_term, entries = np.array(own, np.int32), document.term_counts.tocoo()
        kept = by_term[entries.col] >= 0
        rows.append(start + entries.row[kept])
        columns.append(by_term[entries.col[kept]])
        held.append(by_term[by_term >= 0])
        start += len(document)
    places = (np.concatenate(rows), np.concatenate(columns))
    members = sparse.csr_array((np.ones(len(places[0]), np.int8), places), shape=(start, len(numbers)))
    return members, np.bincount(np.concatenate(held) if len(documents) > 1 else places[1], minlength=len(numbers))

"""Putting scores of any origin on a common scale."""

import numpy as np

from likewise_common.rpc.arrays import Floats, Integers


def standardized(scores: Floats) -> Floats:
    """NumPy's `mean` and `std` take four times as long on a short document."""
    centred = scores - scores.sum() / scores.size
    return np.asarray(centred / max(float(np.sqrt((centred * centred).sum() / scores.size)), 1e-6))


def as_merit(scores: Floats) -> Floats:
    """Into (0, 1], in the same order.

    Every sentence then adds something, so a length is filled; but ordinary ones add little, so that under a word
    limit two of them do not push out a good one.
    """
    values = np.logaddexp(0, standardized(scores.astype(float)) - 1) + 1e-3
    return np.asarray(values / values.max())


def from_log(scores: Floats) -> Floats:
    """Into (0, 1], in proportion to e to each score."""
    return np.asarray(np.exp(scores.astype(float) - scores.max()) * 0.9999 + 1e-4)


def ranks(scores: Floats) -> Integers:
    """1 for the highest. Of equal ones the earlier ranks higher."""
    result = np.empty(len(scores), int)
    result[np.argsort(-scores, kind="stable")] = np.arange(1, len(scores) + 1)
    return result

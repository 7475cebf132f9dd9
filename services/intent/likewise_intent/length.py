"""How many sentences a summary may have."""

import numpy as np

from likewise.v1.intent_pb2 import Inputs
from likewise_intent.sentences import Sentences
from likewise_intent.wish import Wish

DEFAULT_SENTENCES = 5


def sentence_limit(inputs: Inputs, sentences: Sentences) -> int | None:
    """The user's own limit, if they set one."""
    limits = [inputs.max_sentences] if inputs.max_sentences else []
    if inputs.ratio:
        limits.append(max(1, int(inputs.ratio * len(sentences) + 1e-9)))
    return min(limits, default=None)


def summary_length(wish: Wish, inputs: Inputs, sentences: Sentences) -> int:
    """With examples, the user's limits only cap their length. Without, the limits are the length."""
    limit = sentence_limit(inputs, sentences)
    if wish.length:
        return min(wish.length, limit or wish.length)
    if limit or not inputs.max_words:
        return limit or DEFAULT_SENTENCES
    # As many as fit from the top: with no count, the sum of merit would favour many short, poor sentences.
    order = np.argsort(-sentences.merit, kind="stable")
    order = order[np.sort(np.unique(sentences.duplicate_groups[order], return_index=True)[1])]
    words = sentences.words[order]
    return max(1, int((words[words <= inputs.max_words].cumsum() <= inputs.max_words).sum()))

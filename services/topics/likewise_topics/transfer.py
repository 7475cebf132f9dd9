"""Topic models to and from an export."""

import numpy as np

from likewise.v1.topics_pb2 import StoredTopicModel
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import InvalidError
from likewise_topics.model import Model
from likewise_topics.model_store import ModelStore, Training
from likewise_topics.training import MAX_VOCABULARY

_FLOAT = np.dtype("<f4")
# A trained weight is at least the prior, and at most the words in the sample. Beyond these, scores would overflow.
_LEAST_WEIGHT, _MOST_WEIGHT = 1e-3, 1e12
# Stored, every word takes the room of the longest.
_MAX_PADDED_CHARACTERS = 50_000_000


def exported(store: ModelStore, collection: CollectionRef, version: int) -> StoredTopicModel:
    training = store.training(collection, version)
    if not (version := version or training.version):
        return StoredTopicModel()
    model = store.model(collection, version)
    return StoredTopicModel(
        version=version,
        topic_count=training.topic_count,
        content_hashes=sorted(store.trained_on(collection, version)),
        stems=model.stems,
        spellings=model.spellings,
        counts=model.counts.astype(int).tolist(),
        topic_words=model.topic_words.astype(_FLOAT).tobytes(),
    )


def import_model(store: ModelStore, collection: CollectionRef, given: StoredTopicModel) -> None:
    stems, spellings, size = list(given.stems), list(given.spellings), len(given.stems)
    if {len(spellings), len(given.counts), len(given.topic_words) / _FLOAT.itemsize / given.topic_count} != {size}:
        raise InvalidError("The topic model's stems, spellings, counts and weights differ in number.")
    if size > MAX_VOCABULARY or size * max(map(len, stems + spellings), default=0) > _MAX_PADDED_CHARACTERS:
        raise InvalidError(f"The topic model has over {MAX_VOCABULARY:,} stems, or they are too long.")
    if any(len(spelling.split()) > 1 for spelling in spellings):
        raise InvalidError("A spelling in the topic model is more than one word.")
    counts = np.array(given.counts, float)
    weights = np.frombuffer(given.topic_words, _FLOAT).reshape(given.topic_count, size)
    if not ((counts >= 1).all() and (weights >= _LEAST_WEIGHT).all() and (weights <= _MOST_WEIGHT).all()):
        raise InvalidError("The topic model has a count or a weight that no training gives.")
    training = Training(given.version, given.topic_count)
    store.replace(collection, Model(stems, spellings, counts, weights), training, set(given.content_hashes))

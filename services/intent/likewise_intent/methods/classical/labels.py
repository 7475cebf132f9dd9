"""Topics' general labels."""

from collections.abc import Callable
from itertools import islice

from likewise.v1.topics_pb2 import TopicModel, TopicModelRef
from likewise_intent.corpus.library import Library
from likewise_intent.english.language import require_english
from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods.classical.wavefront import general_label


def general_labels(library: Library, wordnet: Callable[[], WordNet], which: TopicModelRef) -> TopicModel:
    """A topic whose words have nothing in common in WordNet keeps its own label."""
    model = library.topic_model(which.collection, which.version)
    first = library.load(which.collection, list(islice(library.entries(which.collection), 1)), model.version)
    require_english(first, "General labelling")
    for topic in model.topics:
        topic.label = general_label([(word.word, word.weight) for word in topic.words], wordnet()) or topic.label
    return model

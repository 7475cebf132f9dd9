"""Training LDA on a collection, each sentence being one of its documents."""

import hashlib
import heapq
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer

from likewise_common.arrays import Floats
from likewise_common.metrics import stage
from likewise_topics import terms
from likewise_topics.model import Model
from likewise_topics.terms import Text

DEFAULT_TOPICS = 10
MAX_VOCABULARY = 30_000
PASSAGE_SENTENCES = 6
SAMPLE_PASSAGES = 1_500
PASSES = 2

Passage = list[list[str]]  # the stems of a few sentences in a row

# NMF only gives LDA its start, so neither its convergence nor its estimate of its error matters.
warnings.filterwarnings("ignore", module="sklearn.decomposition._nmf")


@stage("train")
def train(documents: Iterable[Text], topic_count: int) -> Model:
    """The same documents give the same model, in whatever order they come."""
    vocabulary = Vocabulary()
    passages = (passage for document in documents for passage in _passages(vocabulary.add(document)))
    sample = [_stemmed(passage) for passage in heapq.nsmallest(SAMPLE_PASSAGES, passages, key=_content_order)]
    stem_counts, spellings = vocabulary.stems()
    stems = _commonest(stem_counts)[:MAX_VOCABULARY]
    counts = np.array([stem_counts[stem] for stem in stems], float)
    return Model(stems, [spellings[stem] for stem in stems], counts, _fit(sample, stems, topic_count))


class Vocabulary:
    def __init__(self) -> None:
        self._words: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by language

    def add(self, document: Text) -> Text:
        counts = self._words[document.language]
        for sentence in document.sentences:
            counts.update(terms.words(sentence, document.language))
        return document

    def stems(self) -> tuple[Counter[str], dict[str, str]]:
        """Each topical stem's count, and its commonest spelling."""
        stem_counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for language, counts in sorted(self._words.items()):
            words = _commonest(counts)
            for word, stem in zip(words, terms.stems(words, language), strict=True):
                if terms.is_topical(stem):
                    stem_counts[stem] += counts[word]
                    spellings.setdefault(stem, word)
        return stem_counts, spellings


def _passages(document: Text) -> Iterator[Text]:
    for start in range(0, len(document.sentences), PASSAGE_SENTENCES):
        yield Text(document.sentences[start : start + PASSAGE_SENTENCES], document.language)


def _content_order(passage: Text) -> bytes:
    return hashlib.sha256(" ".join([passage.language, *" ".join(passage.sentences).split()]).encode()).digest()


def _stemmed(passage: Text) -> Passage:
    words = (terms.words(sentence, passage.language) for sentence in passage.sentences)
    return [terms.stems(sentence, passage.language) for sentence in words]


def _commonest(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda key: (-counts[key], key))


def _fit(sample: list[Passage], stems: list[str], topic_count: int) -> Floats:
    # Importing gensim takes a second that a run with a stored model can spare.
    from gensim.matutils import corpus2csc
    from gensim.models import LdaModel

    columns = {stem: column for column, stem in enumerate(stems)}

    def bags(texts: Iterable[list[str]]) -> list[list[tuple[int, int]]]:
        counted = (Counter(columns[stem] for stem in text if stem in columns) for text in texts)
        return [sorted(counts.items()) for counts in counted if counts]

    sentences = bags(sentence for passage in sample for sentence in passage)
    if not sentences:
        return np.full((topic_count, len(stems)), 1 / topic_count, np.float32)
    passages = bags([stem for sentence in passage for stem in sentence] for passage in sample)
    contexts = passages if len(passages) >= 3 * topic_count else sentences

    lda = LdaModel(
        num_topics=topic_count,
        id2word=dict(enumerate(stems)),
        passes=PASSES,
        update_every=0,
        chunksize=len(sentences),
        eval_every=None,
        random_state=0,
    )
    lda.state.sstats[:] = _start(csr_array(corpus2csc(contexts, len(stems)).T), topic_count)
    lda.sync_state()
    lda.update(sentences)
    return np.asarray(lda.state.get_lambda(), np.float32)


def _start(counts: csr_array, topic_count: int) -> Floats:
    """Topics by stems, from a factorization of passages.

    A sentence is too short to show which words belong together: from a random start LDA ends in mixed topics.
    """
    init = "nndsvd" if min(counts.shape) >= topic_count else "random"
    factors = NMF(topic_count, init=init, max_iter=100, random_state=0)
    shares = factors.fit_transform(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    return np.asarray((counts.T @ (shares / shares.sum(axis=1, keepdims=True).clip(1e-12))).T)

import random

import numpy as np
import pytest
from gensim.models import LdaModel

from likewise_common.text.terms import count_terms
from likewise_common.text.words import Text
from likewise_topics.training import train

THEMES = [
    ["rain", "snow", "frost", "wind", "cloud", "storm"],
    ["goal", "match", "league", "striker", "referee", "stadium"],
    ["court", "judge", "appeal", "statute", "verdict", "jury"],
]


@pytest.fixture(scope="module")
def documents():
    draw = random.Random(0)
    return [Text([f"The {' and '.join(draw.sample(THEMES[n % 3], 3))} in 1999." for _ in range(18)]) for n in range(12)]


def scores(model, *sentences):
    (terms,) = count_terms([sentences])
    return model.score(terms.hashes, terms.counts.matrix())


def test_topics_find_the_themes_in_their_own_spelling(documents):
    found = [{word.word for word in topic.words[:6]} for topic in train(documents, 3).topics]
    assert sorted(map(sorted, found)) == sorted(map(sorted, THEMES))


def test_the_order_of_documents_does_not_matter(documents):
    assert np.array_equal(train(documents, 10).topic_words, train(documents[::-1], 10).topic_words)


def test_scores_agree_with_gensims_inference(documents):
    model = train(documents, 3)
    lda = LdaModel(num_topics=3, id2word=dict(enumerate(model.stems)), random_state=0)
    lda.state.sstats[:] = model.topic_words - model.prior
    lda.sync_state()
    gamma = lda.inference([[(model.stems.index(stem), 1) for stem in ("rain", "snow", "goal")]])[0] - model.prior
    assert scores(model, "Rain, snow and a goal.")[0] == pytest.approx(gamma / gamma.sum(), abs=0.01)


def test_unknown_text_has_no_topic_evidence(documents):
    topic_scores, frequency = scores(train(documents, 3), "Zither.", "", "Rain.")
    assert topic_scores.sum(axis=1).tolist() == pytest.approx([0, 0, 1])
    assert frequency[:2].tolist() == [0, 0]


def test_word_frequency_sums_over_words_that_are_not_stop_words():
    model = train([Text(["Pumps pump the water.", "The pump leaks."])], 2)
    assert scores(model, "The pump leaks water.")[1] == pytest.approx([1 + 1 / 3 + 1 / 3])


@pytest.mark.parametrize("sentences", [["Zither."], ["1 2 3", "It is."], ["The pump failed.", "The seal was worn."]])
def test_the_smallest_document_still_gets_every_column(sentences):
    model = train([Text(sentences)], 10)
    assert [topic.column for topic in model.topics] == [f"topic_{n}" for n in range(1, 11)]
    assert np.isfinite(scores(model, *sentences)[0]).all()

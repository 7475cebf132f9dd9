import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likewise_common.rpc.arrays import pack_sparse
from likewise_common.text.terms import Kind, count_terms, hashes, kind_of
from likewise_common.text.words import is_topical, located_words, stems, words


def topical(sentence, language):
    return [stem for stem in stems(words(sentence, language), language) if is_topical(stem)]


@pytest.mark.parametrize(
    ("language", "sentence", "bare"),
    [
        ("en", "The bridges are closing.", "bridge close"),
        ("de", "Die Brücken und die Straßen", "Brücke Straße"),
        ("fr", "Les ponts sont fermés", "pont fermé"),
        ("es", "Los puentes están cerrados", "puente cerrado"),
        ("pl", "Mosty są na rzekach", "most rzeka"),
        ("ru", "Мосты были в Москве", "мост Москва"),
        ("zh", "我们的工厂关闭了", "工厂 关闭"),
        ("ja", "東京の橋です", "東京 橋"),
    ],
)
def test_words_lose_their_endings_and_stop_words_are_not_topical(language, sentence, bare):
    assert topical(sentence, language) == topical(bare, language)
    assert len(topical(bare, language)) == 2


@pytest.mark.parametrize(("language", "sentence"), [("de", "und daß die"), ("ru", "если бы он"), ("zh", "我们的")])
def test_capitals_tell_every_term_that_is_only_stop_words(language, sentence):
    assert set(count_terms([[sentence]], language)[0].kinds) <= {Kind.STOP}


PIECES = [
    "Brücke",
    "e\u0301",
    "the",
    " ",
    "-",
    "😀",
    "東京",
    "の",
    "大桥",
    "ﬁn",
    "hy\xadphen",
    "мост",
    "पुल",
    "x",
    "12",
    "。",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "de", "ja", "zh"]))
def test_located_words_are_those_of_analysis_and_lie_where_they_say(sentence, language):
    located = located_words(sentence, language)
    assert [word for word, _, _ in located] == words(sentence, language)
    assert all(word in words(sentence[start:end], language) for word, start, end in located)


@given(st.lists(st.lists(st.sampled_from(PIECES)).map(" ".join), min_size=1), st.sampled_from(["", "de", "zh"]))
def test_terms_are_each_sentences_stems_and_adjacent_pairs(sentences, language):
    (terms,) = count_terms([sentences], language)
    for sentence, counts in zip(sentences, terms.counts.matrix().toarray(), strict=True):
        single = stems(words(sentence, language), language)
        expected = Counter([*single, *map(" ".join, pairwise(single))])
        found = {(terms.hashes[n], terms.kinds[n]): counts[n] for n in counts.nonzero()[0]}
        assert found == {(hashes([term])[0], kind_of(term)): count for term, count in expected.items()}


def test_a_text_has_the_same_terms_alone_and_among_others():
    draw, known = random.Random(0), ["the", "ferry", "ferries", "of", "12", "runs", "run", "late", "harbour", "a"]
    texts = [
        [" ".join(draw.choices(known, k=draw.randint(0, 6))) for _ in range(draw.randint(0, 4))] for _ in range(200)
    ]
    for text, among in zip(texts, count_terms(texts), strict=True):
        (alone,) = count_terms([text])
        assert (among.hashes.tolist(), among.kinds.tolist()) == (alone.hashes.tolist(), alone.kinds.tolist())
        assert pack_sparse(among.counts, narrow=True) == pack_sparse(alone.counts, narrow=True)

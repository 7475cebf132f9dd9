import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise_intent.methods.classical.chains import lexical_chains
from likewise_intent.methods.classical.evidence import MAX_ITEMS, MAX_SPANS
from likewise_intent.methods.classical.markers import Bond, Relation, clauses
from likewise_intent.methods.classical.rhetorical import rhetorical
from likewise_intent.methods.classical.segments import segments
from likewise_intent.methods.classical.tree import Tree
from likewise_intent.methods.classical.wavefront import general_label, wavefront


def groups(ranking):
    """Each chain or concept's score and the counts of its words."""
    return [
        (item.score, {word.label: word.score for word in ranking.evidence if word.parent == index})
        for index, item in enumerate(ranking.evidence)
        if item.parent is None
    ]


def order(ranking):
    return np.argsort(-ranking.merit, kind="stable").tolist()


def test_chains_are_scored_and_each_gives_its_first_representative_sentence(wordnet):
    text = [
        "An automobile stopped.",
        "The river froze.",
        "The car was red.",
        "Our cars were wet.",
        "The river thawed and the car sank.",
        "It rained.",
    ]
    ranking = lexical_chains([text], wordnet)
    # 4 * (1 - 2/4) and 2 * (1 - 1/2). Of two chains neither can be strong, so both are shown.
    assert groups(ranking) == [(2, {"car": 3, "automobile": 1}), (1, {"river": 2})]
    # "automobile" comes first but is below the average of 2, so the chain's sentence is the first with "car".
    assert order(ranking) == [2, 1, 4, 0, 3, 5]
    assert [text[span.sentence][span.start : span.end] for span in ranking.evidence[1].spans] == ["car", "cars", "car"]


def test_only_strong_chains_are_the_evidence(wordnet):
    weak = ["river", "violin", "tax", "moon", "sock", "poem"] * 2
    ranking = lexical_chains([[f"It was the {noun}." for noun in [*weak, *["car"] * 8]]], wordnet)
    # Six scores of 1 and one of 7: the mean is 1.86 and the deviation 2.10, so strong is above 6.06.
    assert groups(ranking) == [(7, {"car": 8})]


def test_a_word_takes_the_sense_that_links_most_heavily(wordnet):
    # As a factory, "plant" is a synonym of "works" (10). As a living thing, it is only a hypernym of "weed" (4).
    living = ["The plant is old.", "The plant is a houseplant."]
    assert groups(lexical_chains([living], wordnet)) == [(1, {"plant": 2, "houseplant": 1})]
    both = [*living, "It is an industrial plant."]
    assert groups(lexical_chains([both], wordnet)) == [(1, {"plant": 2, "industrial plant": 1})]


def test_chains_merge_across_documents_only_where_a_word_has_the_same_sense(wordnet):
    garden, factory = ["The plant is a houseplant."], ["The plant is a factory."]
    assert groups(lexical_chains([garden, factory, garden], wordnet)) == [(2, {"plant": 2, "houseplant": 2})]


def test_segments_end_where_the_subject_changes():
    assert list(segments([{"ship"}] * 12 + [{"tax"}] * 15)) == [range(12), range(12, 27)]


def test_the_wavefront_stops_where_no_branch_dominates(wordnet):
    text = ["We saw a violin.", "We saw a cello and a double bass.", "It rained.", "We saw a river."]
    ranking = wavefront([text], wordnet)
    assert ranking.evidence[0].label == "bowed stringed instrument"
    assert groups(ranking) == [(3, {"violin": 1, "cello": 1, "double bass": 1}), (1, {"river": 1})]
    assert ranking.merit.tolist() == pytest.approx([3 / 6, 6 / 6, 0, 1 / 6])


@pytest.mark.parametrize(("violins", "labels"), [(2, ["bowed stringed instrument"]), (3, ["violin", "cello"])])
def test_the_wavefront_descends_from_a_ratio_of_68_percent(wordnet, violins, labels):
    ranking = wavefront([["We saw a violin."] * violins + ["We saw a cello."]], wordnet)  # 2/3, then 3/4
    assert [item.label for item in ranking.evidence if item.kind == "concept"] == labels


def test_a_topic_gets_a_general_label(wordnet):
    assert general_label([("Apples", 3), ("pear", 2), ("grape", 2), ("quickly", 9)], wordnet) == "edible fruit"
    assert general_label([("wheat", 9), ("barley", 1)], wordnet) == "wheat, barley"
    assert general_label([("quickly", 1), ("xqzt", 1), ("pear", 0)], wordnet) is None


def test_the_ten_unit_tree_is_ranked_by_promotion_sets():
    # ((1 2*)* (3* (4* (5* 6)*)))* ((7 8*)* (9 10*)), as the nuclei and the bond at each gap.
    gaps = [(0, 1, 2), (1, 0, 1), (1, 0, 2), (1, 1, 2), (1, 0, 2), (1, 0, 0), (0, 1, 2), (1, 0, 1), (0, 1, 2)]
    tree = Tree([Relation("", bool(left), bool(right), Bond(bond)) for left, right, bond in gaps])

    def written(node):
        children = [written(child) + "*" * is_nucleus for child, is_nucleus in tree.children(node)]
        return f"({' '.join(children)})" if children else str(node + 1)

    assert written(tree.root) == "(((1 2*)* (3* (4* (5* 6)*)))* ((7 8*)* (9 10*)))"
    scores = tree.scores()[:10]
    ranks = [[unit + 1 for unit in range(10) if scores[unit] == score] for score in sorted(set(scores), reverse=True)]
    assert ranks == [[2], [8], [3, 10], [1, 4, 5, 7, 9], [6]]


def test_markers_make_the_tree_and_the_tree_is_the_evidence():
    text = ["Although it is small, the port thrives.", " ", "For example, ferries call because fees are low."]
    ranking = rhetorical([text])
    shown = [
        (item.parent, item.kind, item.label, item.score, text[span.sentence][span.start : span.end])
        for item in ranking.evidence
        for span in item.spans
    ]
    assert shown == [
        (None, "root", "example", 3, "the port thrives."),
        (0, "nucleus", "concession", 3, "the port thrives."),
        (0, "satellite", "cause", 2, "For example, ferries call"),
        (1, "satellite", "clause", 1, "Although it is small,"),
        (1, "nucleus", "clause", 3, "the port thrives."),
        (2, "nucleus", "clause", 2, "For example, ferries call"),
        (2, "satellite", "clause", 1, "because fees are low."),
    ]
    assert order(ranking) == [0, 2, 1]


def test_unmarked_neighbours_elaborate_if_similar_and_otherwise_join():
    ranking = rhetorical([["Snow fell.", "The mill closed.", "Mills need water.", "Taxes rose."]])
    # (1* ((2* 3)* 4*)*). Of the three that reach the root, the one with a satellite is first.
    assert order(ranking) == [1, 0, 3, 2]


def test_a_conclusion_outranks_its_grounds():
    assert order(rhetorical([["The well ran dry.", "Therefore, everyone left."]])) == [1, 0]


@pytest.mark.parametrize(
    ("cut", "relations"),
    [
        ("We rowed,| but the tide won.", ["contrast"]),
        ("We rowed,| but although we tried,| the tide won.", ["contrast", "concession"]),
        ("We stayed| even though it snowed;| they left early.", ["concession", "join"]),
        ("We sold the boat,| which leaked badly.", ["elaboration"]),
        ("The boat, which leaked, was nothing but trouble.", []),
        ("Large dogs, for example, act as if they ruled.", []),
    ],
)
def test_clauses_are_cut_at_markers(cut, relations):
    sentence = cut.replace("|", "")
    spans, found = clauses(sentence)
    assert "| ".join(sentence[start:end] for start, end in spans) == cut
    assert [relation.name for relation in found] == relations


@pytest.fixture(scope="module", params=["lexical-chains", "wavefront", "rhetorical"])
def method(request):
    if request.param == "rhetorical":
        return rhetorical
    wordnet = request.getfixturevalue("wordnet")
    return lambda documents: (wavefront if request.param == "wavefront" else lexical_chains)(documents, wordnet)


def check(ranking, documents):
    assert ranking.merit.shape == (sum(map(len, documents)),)
    assert ((ranking.merit >= 0) & (ranking.merit <= 1)).all()
    assert len(ranking.evidence) <= MAX_ITEMS
    assert sum(len(item.spans) for item in ranking.evidence) <= MAX_SPANS
    for index, item in enumerate(ranking.evidence):
        assert item.parent is None or item.parent < index
        for document, sentence, start, end in item.spans:
            assert 0 <= start < end <= len(documents[document][sentence])


PIECES = st.sampled_from(["dog", "dog's", "New York", "cars", "the", "because", "If", "but", ",", ";", "İ", "\xad", ""])
SENTENCES = st.lists(PIECES | st.text(max_size=4), max_size=9).map(" ".join)


@settings(max_examples=60)
@given(documents=st.lists(st.lists(SENTENCES, max_size=4), max_size=3))
def test_any_text_gets_a_merit_and_evidence_within_it(method, documents):
    check(method(documents), documents)


def test_a_long_text_has_bounded_evidence(method):
    nouns = [
        "dog",
        "car",
        "river",
        "violin",
        "tax",
        "moon",
        "sock",
        "poem",
        "king",
        "bread",
        "hill",
        "door",
        "coat",
        "farm",
        "lamp",
        "song",
        "ship",
        "wall",
        "egg",
        "gun",
    ]
    long = [[f"The {one} met the {other}." for one in nouns for other in nouns] * 20, *[["A dog barked."]] * 500]
    ranking = method(long)
    check(ranking, long)
    assert ranking.evidence


def test_a_tree_may_be_deeper_than_the_stack():
    ranking = rhetorical([["The mill stands."] * 20_000])
    assert order(ranking)[0] == 0
    assert ranking.evidence[0].score > 1_000

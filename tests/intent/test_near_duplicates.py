"""Only sentences that surely say the same are merged, and a summary with room holds both sides of a contrast."""

import pytest

from harness.support import Collection, texts

FILLER = ["This agreement covers garden furniture.", "Orders are placed in writing.", "Colours may vary slightly."]
ALL = "SELECT PACKAGE(*) P FROM sentences MAXIMIZE COUNT(*)"
SHIPPING = [f"The {party} pays the cost of shipping the goods to the warehouse." for party in ("buyer", "seller")]
NITRATE = [f"The nitrate level in the stream {change} below the dairy." for change in ("increased", "decreased")]
DIFFERENT = [
    SHIPPING,
    NITRATE,
    ["The landlord shall indemnify the tenant.", "The tenant shall indemnify the landlord."],
    ["Party A shall notify Party B in writing.", "Party B shall notify Party A in writing."],
    ["The agent may renew the licence each year.", "The agent shall renew the licence each year."],
    ["The deposit is due before the keys are given.", "The deposit is due after the keys are given."],
    ["Few of the patients recovered within a week.", "A few of the patients recovered within a week."],
    ["The store is kept at -5 degrees all year.", "The store is kept at 5 degrees all year."],
    ["The dose is 1.500 mg for each adult.", "The dose is 1,500 mg for each adult."],
    ["The fee for each visit is $40.", "The fee for each visit is €40."],
    ["The board has approved the merger.", "The board has approved the merger?"],
    ["The roof is insured against storms.", "The roof is insured against storms, except in winter."],
    ["Der Käufer erstattet dem Verkäufer die Kosten.", "Dem Käufer erstattet der Verkäufer die Kosten."],
    ["买方应当向卖方支付运费。", "卖方应当向买方支付运费。"],
]
SAME = [
    ["The battery lasts long on a single charge.", "The battery lasts really long on a single charge!"],
    ["In spring, the river floods the low meadows.", "In spring the river also floods the low meadows"],
    ["Im Frühling blühen die Wiesen, und es regnet oft.", "Im Frühling blühen die Wiesen und es regnet oft!"],
]


@pytest.fixture(scope="module")
def collection(http):
    return Collection(http)


def test_sentences_are_merged_only_if_they_surely_say_the_same(collection):
    collection.add("pairs", sentences=[text for pair in DIFFERENT + SAME for text in pair])
    chosen = set(texts(collection.summarize("pairs", paql=ALL)))
    assert [pair for pair in DIFFERENT + SAME if not chosen.issuperset(pair)] == SAME


@pytest.mark.parametrize(
    ("pair", "query"), [(SHIPPING, "Who pays for shipping?"), (NITRATE, "What happened to the nitrate level?")]
)
def test_a_summary_with_room_holds_both_sides_of_a_contrast(collection, pair, query):
    collection.add(query, sentences=[FILLER[0], pair[0], *FILLER[1:], pair[1]])
    for limit in ({"max_sentences": 2}, {"max_words": len(" ".join(pair).split())}):
        assert texts(collection.summarize(query, query=query, **limit)) == pair
        assert texts(collection.summarize(query, **limit)) == pair

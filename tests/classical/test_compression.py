import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise_intent.english.compression.variants import Compression, compress


def texts(sentence, wordnet):
    return [variant.text for variant in compress(sentence, wordnet).variants]


@pytest.mark.parametrize(
    "marked",
    [
        "[In addition, ]the port has a new ferry.",
        "The pier is two miles[ (3 km)] long.",
        "Ann Lee[, who built the pier,] has retired from the trade.",
        "Ann Lee[, 45,] runs the ferry.",
        "We met Ann Lee[, the owner of the ferry].",
        "[Veteran sailor and pilot ]Ann Lee has retired from the trade.",
        "[Prime Minister ]Ann Lee opened the bridge[ on Monday].",
        "[After a long refit, ]the ferry left the harbour.",
        "The ferry struck a rock[ near the harbour, spilling its cargo].",
        "The council raised the fare[ as fuel prices rose].",
        "The council bought the ferry[ and painted it blue].",
        "The council has[ finally] bought a[ famous] ferry.",
        "The 🚢 of Zoë Müller[, who built the pier,] has been sold.",
        # What must stay does not keep the rest from going.
        "The bridge[, which was built in 1932,] is not safe in high winds.",
        "The bridge[, which was built in 1932,] closes if the wind exceeds 50 km per hour.",
        "The mayor took bribes[ in Chicago], according to the police.",
        "The mayor stole the money[ after the election], a jury found.",
        "The mayor stole the money[ in Chicago], his rival charged.",
        "The owner said[ on Monday] that the ferry will not sail on Friday.",
    ],
)
def test_what_is_in_square_brackets_is_deleted(wordnet, marked):
    assert texts(re.sub(r"[][]", "", marked), wordnet)[-1:] == [re.sub(r"\[.*?]", "", marked)]


def test_variants_grow_shorter_and_say_what_they_keep(wordnet):
    sentence = "Ann Lee, who built the pier, opened a shipyard in Boston on Monday."
    compression = compress(sentence, wordnet)
    assert [variant.text for variant in compression.variants] == [
        "Ann Lee opened a shipyard in Boston on Monday.",
        "Ann Lee opened a shipyard in Boston.",
        "Ann Lee opened a shipyard.",
    ]
    assert compression.variants[1].kept == ((0, 7), (28, 56), (66, 67))
    shares = [variant.information for variant in compression.variants]
    assert 1 > shares[0] > shares[1] > shares[2] > 0.5
    assert compression.best is compression.variants[2]


def test_a_variant_that_keeps_too_little_is_offered_but_is_not_the_best(wordnet):
    reason = "rising diesel prices, harbour dues, wages, insurance premiums and dredging levies"
    compression = compress(f"They raised the fare because of {reason}.", wordnet)
    assert [variant.text for variant in compression.variants] == ["They raised the fare."]
    assert compression.best is None


CHANGED_BY_A_DELETION = {
    "negation": [
        "She never visited the museum in Paris.",
        "The ferry didn’t leave the harbour on Monday.",
        "Nobody visited the museum in Paris on Monday.",
        "The ferry left the harbour on Monday, not on Tuesday.",
        "The council refused to build a pier in Boston.",
        "The council banned dogs in the park.",
        "The bridge, which is not safe, carries the main road.",
        "The mayor stole the money, which he denies.",
        "The ferry left the harbour in Boston without its passengers.",
    ],
    "condition": [
        "The council has promised a refund in Boston if the ferry fails.",
        "The company will pay the bonus after the merger closes.",
        "The firm agreed to pay the bonus after the merger closed.",
        "The board approved the deal in Boston, subject to a review.",
        "The board approved the deal, assuming a fair price.",
        "The board approved the deal in Boston on the understanding that jobs stay.",
        "The tenant may end the lease after the first winter.",
        "Aspirin, taken with wine, harms the stomach.",
        "Visitors (over the age of ten) must buy a ticket.",
        "The deal needs approval from Acme, which shall be given in writing.",
    ],
    "attribution": [
        "The mayor, his critics say, stole the money.",
        "The mayor, the auditors found, stole the money.",
        "The mayor, a court ruled on appeal, stole the money.",
        "The mayor stole the money in Chicago according to police.",
        "The mayor stole the money, as his rival put it.",
        "The mayor stole the money, going by the audit.",
        "The drug cured the disease (Smith 2010).",
        "Accused killer Bob Smith has met his lawyers.",
        'The mayor said "we sold the ferry in Boston after the storm" to the council.',
    ],
    "unit": [
        "The pump moved 500 litres in an hour.",
        "The firm charged $40, which is a monthly fee.",
        "Revenue (in millions) reached a total of 40.",
        "The tank holds 40 gallons (imperial measure) of fuel.",
        "The plant produced 300 tonnes last year.",
        "The firm earned $5 million after tax.",
        "Sales rose 5% in Europe.",
    ],
    "scope": [
        "She was the first woman in Boston.",
        "The council built the tallest tower in Boston.",
        "The drug is safe in Europe.",
        "The drug reduced tumours in mice.",
        "In theory, the ferry left the harbour.",
        "The mayor stole the money in a film.",
        "The ferry has served the town at various times.",
        "The army captured fugitive Romans.",
        "The clerk put the money in the safe.",
        "Ann, Bob, the cook, and Carl own the ferry.",
        "A man arrested in Boston after a chase was freed.",
    ],
}


@pytest.mark.parametrize(
    "sentence", [pytest.param(one, id=f"{kind}: {one}") for kind, some in CHANGED_BY_A_DELETION.items() for one in some]
)
def test_a_sentence_stays_whole_where_a_deletion_would_change_its_meaning(wordnet, sentence):
    assert texts(sentence, wordnet) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "Did the ferry leave the harbour on Monday?",
        "The ferry (which left the harbour on Monday.",
        "A ferry in the harbour in Boston on Monday.",
        "Die Fähre, die am Montag auslief, ist gesunken.",
        "The council bought the ferry" + " in Boston" * 100 + ".",
    ],
    ids=["blank", "question", "open bracket", "no verb", "German", "very long"],
)
def test_a_sentence_stays_whole_when_unsure(wordnet, sentence):
    assert compress(sentence, wordnet) == Compression()


GUARDED = ["not", "never", "if", "unless", "said", "according", "allegedly"]
OPENINGS = ["Ann Lee", "The council", "On Monday, poet Ann Lee", "Ann Lee, who rows,", "After the storm, they", ""]
PIECES = [*GUARDED, "5 miles", "in Boston", "on Monday", ",", ", which sank", "(3 km)", "and sold it", "after a storm"]


@settings(max_examples=200)
@given(
    opening=st.sampled_from(OPENINGS),
    pieces=st.lists(st.sampled_from(PIECES) | st.sampled_from("\"'()[;.\xad İ"), max_size=6),
)
def test_variants_only_delete_and_keep_every_guarded_word(wordnet, opening, pieces):
    sentence = " ".join([opening, "bought the ferry", *pieces]) + "."
    words = sentence.split()
    for variant in compress(sentence, wordnet).variants:
        edges = [edge for span in variant.kept for edge in span]
        assert edges == sorted(set(edges))
        assert variant.text == "".join(sentence[start:end] for start, end in variant.kept)
        assert 0 < variant.information < 1
        assert len(variant.text.split()) < len(words)
        words = variant.text.split()
        assert [variant.text.count(word) for word in GUARDED] == [sentence.count(word) for word in GUARDED]
        assert variant.text.count("5") == variant.text.count("5 miles")

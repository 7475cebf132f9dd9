"""A floor under the quality of summaries, so that a fault which leaves them well-formed still fails a test.

The wanted sentences are model-labelled, each by a phrase of it. Real measurements are in benchmarks/.
"""

import pytest

from harness.support import texts

WANTED = {
    "visiting": {
        "coldharrow": ["cable car", "Clockmakers", "Ice Festival", "Seven Falls"],
        "dunwillow": ["moated castle", "Puppets", "Kite Festival", "rose gardens"],
        "eskerby": ["Boat tours", "stone circle", "Fiddle Festival", "small museum"],
        "fallowgate": ["Mining Museum", "Palm House", "canal cruise", "Carnival"],
    },
    "economy": {
        "coldharrow": ["copper mine", "Sawmills", "Unemployment", "hydroelectric"],
        "dunwillow": ["Sugar refining", "tractor factory", "sunflower", "Warehouses"],
        "eskerby": ["Salmon", "woollen mill", "Incomes", "distillery"],
        "fallowgate": ["pharmaceutical", "Glass factories", "Average wages", "Banks"],
    },
}


@pytest.mark.parametrize("subject", WANTED)
def test_two_examples_find_their_subject_in_the_other_towns(towns, subject):
    intent, hits, sizes = towns.intent(subject)["id"], 0, 0
    for town, phrases in WANTED[subject].items():
        summary = towns.summarize(town, intent=intent)
        assert not summary["absent"], town
        hits += sum(any(phrase in text for phrase in phrases) for text in texts(summary))
        sizes += len(summary["sentences"]) + len(phrases)
    assert 2 * hits / sizes >= 0.75  # F1, which is about 0.2 by chance


@pytest.mark.parametrize(
    ("town", "question", "answer"),
    [
        ("coldharrow", "How cold does it get in winter?", "minus 20"),
        ("dunwillow", "Who wins the elections?", "Farmers' Party"),
        ("eskerby", "How many inhabitants are there?", "6,200"),
        ("fallowgate", "How long is the journey to the capital?", "fifty minutes"),
    ],
)
def test_a_plain_question_gets_its_answer(towns, town, question, answer):
    assert answer in " ".join(texts(towns.summarize(town, query=question, max_sentences=2)))

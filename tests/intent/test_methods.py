"""What every method promises."""

import pytest

from harness.support import ok, texts
from likewise_intent.methods import METHODS


@pytest.fixture(scope="module")
def intent(towns):
    return towns.intent("visiting")["id"]


@pytest.mark.parametrize("method", METHODS)
def test_a_method_quotes_within_the_limits_and_gives_the_same_again(towns, intent, method, request):
    if METHODS[method].startswith("classical."):
        request.getfixturevalue("wordnet")
    summary = towns.summarize("eskerby", intent=intent, method=method, max_words=60, max_sentences=3)
    source = towns.get(f"/documents/{towns.ids['eskerby']}")["text"]
    assert 1 <= len(summary["sentences"]) <= 3
    assert len(" ".join(texts(summary)).split()) <= 60
    assert texts(summary) == [source[s["start"] : s["end"]] for s in summary["sentences"]]
    assert texts(ok(towns.post("/summaries", inputs=summary["inputs"], paql=summary["paql"]))) == texts(summary)

import pytest

from harness.support import SAMPLES, ok, problem, texts

QUESTIONS = {
    "What is the weather like?": "cloudy",
    "Who employs the most people?": "largest employer",
    "when did the mines shut": "last pit closed",
    "education": "schools",
}


@pytest.mark.parametrize("limit", [{"max_sentences": 2}, {"max_words": 35}], ids=str)
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_query_finds_its_answer(towns, question, limit):
    assert QUESTIONS[question] in " ".join(texts(towns.summarize("fallowgate", query=question, **limit)))


def test_a_query_that_matches_nothing_has_low_confidence(towns):
    for question in ("How do quantum chromodynamics and gluons work?", "zxqv wrrp"):
        assert towns.summarize(*towns.ids, query=question)["confidence"] < 0.25
    assert min(towns.summarize("fallowgate", query=q)["confidence"] for q in list(QUESTIONS)[:2]) > 0.6
    assert not any(towns.summarize("eskerby", query=word)["absent"] for word in ("history", "transport", "economy"))


def test_an_intent_holds_a_query_until_it_is_removed_or_overridden(towns):
    intent = ok(towns.post("/intents", query="weather"))
    summary = towns.summarize("fallowgate", intent=intent["id"])
    assert (summary["inputs"]["query"], summary["paql"]) == ("weather", intent["paql"])
    assert summary["sentences"] == towns.summarize("fallowgate", query="weather")["sentences"]
    other = towns.summarize("fallowgate", intent=intent["id"], query="jobs")
    assert other["sentences"] == towns.summarize("fallowgate", query="jobs")["sentences"] != summary["sentences"]
    assert ok(towns.patch(intent, examples=[]))["query"] == "weather"
    assert ok(towns.patch(intent, query=None))["query"] is None


@pytest.mark.parametrize("query", ["", " \n", "?!"])
def test_a_blank_query_is_refused(towns, http, query):
    intent = ok(towns.post("/intents"))
    for reply in (
        towns.post("/intents", query=query),
        towns.patch(intent, query=query),
        towns.post("/summaries", documents=[towns.ids["ashmere"]], query=query),
        http.post("/v1/summarize", json={"text": "The ferry is cancelled.", "query": query}),
    ):
        assert "blank" in problem(reply, 422)


@pytest.mark.parametrize("query", [None, "What do visitors do?"])
@pytest.mark.parametrize("limit", [{"max_words": 70}, {"max_sentences": 3}], ids=str)
@pytest.mark.parametrize("method", ["auto", "sherlock", "galanis", "greedy", "greedy-red", "centroid"])
def test_every_method_keeps_its_limit_and_can_be_replayed(towns, method, limit, query):
    summary = towns.summarize(*towns.ids, method=method, query=query, **limit)
    assert 45 < len(" ".join(texts(summary)).split()) <= 70 if "max_words" in limit else len(texts(summary)) == 3
    assert ok(towns.post("/summaries", paql=summary["paql"], inputs=summary["inputs"])) == summary


def test_the_greedy_methods_take_the_best_that_fit_and_one_skips_near_repeats(collection):
    twins = [f"The old harbour ferry is cancelled again {day} because of high winds." for day in ("today", "tonight")]
    other = "Travellers can claim refunds at any desk in town."
    collection.add("a", sentences=[*twins, other, "The ferry is cancelled."])
    options = {"query": "Why is the harbour ferry cancelled?", "max_sentences": 2}
    assert texts(collection.summarize("a", method="greedy", **options)) == twins
    assert texts(collection.summarize("a", method="greedy-red", **options))[1] == other
    assert "passes over" in collection.summarize("a", method="galanis", max_words=5)["reason"]


def test_a_generic_summary_covers_what_documents_share_once_each(collection):
    collection.add("a", text="Report\n\nThe battery lasts for days. The screen is too dim. My aunt lives in Leeds.")
    collection.add("b", text="I found the battery lasts for days. Sadly the screen is too dim. It came on a Tuesday.")
    collection.add("c", text="Its battery lasts for days on end. Outdoors the screen is too dim. The box was blue.")
    for limit in ({"max_sentences": 2}, {"max_words": 13}):
        summary = collection.summarize("a", "b", "c", **limit)
        assert sorted(("battery" in text, "screen" in text) for text in texts(summary)) == [
            (False, True),
            (True, False),
        ]
        assert all(collection.ids[s["document_name"]] == s["document"] for s in summary["sentences"])


def test_one_call_gives_sections_and_every_score(http):
    text = (SAMPLES / "towns/fallowgate.txt").read_text()
    summary = ok(http.post("/v1/summarize", json={"text": text, "query": "weather", "all_scores": True}))
    (scores,) = summary["scores"]
    assert len(scores["merit"]) == 22
    assert all(scores["merit"][s["index"]] == s["score"] for s in summary["sentences"])
    assert {s["section"] for s in summary["sentences"]} == {"Fallowgate (a fictional town)"}

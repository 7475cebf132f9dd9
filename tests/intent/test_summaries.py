import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness.support import ok, problem, texts

FOUR = ["Do not drink it.", "The well was sampled twice.", "Results arrive on Monday.", "Bottled water is at the hall."]
HEAD = "SELECT PACKAGE(*) AS P FROM sentences S"


@pytest.fixture(scope="module")
def visiting(towns):
    return towns.intent("visiting")["id"]


def bounds_of(paql):
    return np.array(re.findall(r"SUM\(P.topic_\d+\) BETWEEN ([\d.]+) AND ([\d.]+)", paql), float)


def assert_within_bounds(summary):
    sums, bounds = np.sum([s["topics"] for s in summary["sentences"]], axis=0), bounds_of(summary["paql"])
    assert (sums >= bounds[:, 0] - 1e-6).all()
    assert (sums <= bounds[:, 1] + 1e-6).all()


@pytest.mark.parametrize(
    ("folder", "marks"),
    [
        ("visiting", ["Museum", "Palm House", "cruise", "Carnival"]),
        ("economy", ["employer", "export", "wages", "jobs"]),
    ],
)
def test_the_examples_decide_what_a_summary_is_about(towns, folder, marks):
    summary = towns.summarize("fallowgate", intent=towns.intent(folder)["id"])
    assert len(summary["sentences"]) == 4
    assert all(mark in text for mark, text in zip(marks, texts(summary), strict=True))
    assert (summary["solve"]["status"], summary["relaxed"]) == ("optimal", [])
    assert summary["solve"]["objective"] == pytest.approx(sum(s["score"] for s in summary["sentences"]))
    assert_within_bounds(summary)


def test_sentences_slice_back_from_their_documents_in_reading_order(towns, visiting):
    summary = towns.summarize("eskerby", "dunwillow", intent=visiting)
    order = [towns.ids["eskerby"], towns.ids["dunwillow"]]
    places = [(order.index(s["document"]), s["index"]) for s in summary["sentences"]]
    assert places == sorted(places) != []
    for s in summary["sentences"]:
        assert towns.get(f"/documents/{s['document']}")["text"][s["start"] : s["end"]] == s["text"]


def test_the_intents_query_is_the_one_that_runs_and_names_each_topics_words(towns):
    intent = towns.intent("economy")
    summary = towns.summarize("eskerby", intent=intent["id"])
    assert summary["paql"] == intent["paql"]
    assert {"name": "length", "value": len(summary["sentences"])} in summary["parameters"]
    for topic in towns.get("/topics")["topics"]:
        assert re.search(rf"{topic['column']}\).*-- {topic['label']}", intent["paql"])


def test_one_example_is_enough(towns):
    intent = ok(towns.post("/intents", examples=towns.examples("economy")[:1]))
    assert "largest employer" in " ".join(texts(towns.summarize("fallowgate", intent=intent["id"])))


@pytest.mark.parametrize(("example", "chosen"), [(["Rain fell all day."], [0]), (["?", "!"], [0]), (["", "A"], [0])])
def test_an_example_with_little_to_learn_from_still_gives_a_summary(collection, example, chosen):
    examples = [{"document": collection.add("example", sentences=example), "sentences": chosen}]
    collection.add("target", sentences=FOUR)
    intent = ok(collection.post("/intents", examples=examples))
    assert 1 <= len(collection.summarize("target", intent=intent["id"])["sentences"]) <= 2


def test_confidence_is_lower_where_the_subject_is_absent(collection):
    collection.add_towns().add("other", sentences=FOUR)
    intent = collection.intent("economy")["id"]
    absent, present = (collection.summarize(name, intent=intent)["confidence"] for name in ("other", "fallowgate"))
    assert 0 <= absent < present <= 1


def test_sudocu_bounds_each_topic_between_the_examples_and_not_the_length(towns, visiting):
    sums = []
    for example in towns.examples("visiting"):
        paql = f"{HEAD} WHERE S.position IN ({', '.join(map(str, example['sentences']))}) MAXIMIZE COUNT(*)"
        own = ok(towns.post("/summaries", documents=[example["document"]], paql=paql, intent=visiting))
        sums.append(np.sum([s["topics"] for s in own["sentences"]], axis=0))
    summary = towns.summarize("ashmere", intent=visiting, method="sudocu")
    assert bounds_of(summary["paql"]) == pytest.approx(np.array([np.min(sums, axis=0), np.max(sums, axis=0)]).T)
    assert "COUNT" not in summary["paql"]
    assert summary["relaxed"] == []
    assert_within_bounds(summary)


def test_bounds_that_cannot_be_met_are_widened_and_reported(towns):
    intent = ok(towns.post("/intents", examples=towns.examples("visiting")[:1]))
    summary = towns.summarize("eskerby", intent=intent["id"], method="sudocu", max_sentences=2)
    assert 1 <= len(summary["sentences"]) <= 2
    assert summary["relaxed"]
    assert_within_bounds(summary)
    for change in summary["relaxed"]:
        bounds = bounds_of(summary["paql"])[int(change["column"].removeprefix("topic_")) - 1]
        assert bounds[["lower", "upper"].index(change["side"])] == change["widened"]
        assert abs(change["widened"] - change["original"]) == pytest.approx(change["amount"])


@pytest.mark.parametrize("method", ["auto", "sudocu", "centroid", "lead"])
@pytest.mark.parametrize("limits", [{}, {"max_words": 30}, {"max_sentences": 9}, {"ratio": 0.1}], ids=str)
def test_paql_and_inputs_sent_back_give_the_same_summary(towns, method, limits):
    intent = towns.intent("visiting")
    summary = towns.summarize("coldharrow", intent=intent["id"], method=method, **limits)
    assert 0 < len(" ".join(texts(summary)).split()) <= limits.get("max_words", 1000)
    ok(towns.patch(intent, examples=towns.examples("economy")))
    again = ok(towns.post("/summaries", paql=summary["paql"], inputs=summary["inputs"]))
    assert again == summary | {"relaxed": []}
    assert ok(towns.post("/summaries", inputs=summary["inputs"])) == summary


def test_a_saved_query_applies_to_every_document_until_it_is_cleared(towns):
    intent = towns.intent("visiting")
    edited = intent["paql"].replace(":length", "2")
    saved = ok(towns.patch(intent, paql=edited))
    assert (saved["revision"], saved["edited"], saved["paql"]) == (2, True, edited)
    for name in ("eskerby", "dunwillow"):
        summary = towns.summarize(name, intent=intent["id"])
        assert (len(summary["sentences"]), summary["paql"]) == (2, edited)
    assert ok(towns.patch(intent, examples=towns.examples("visiting")))["paql"] == edited
    assert ok(towns.patch(intent, paql=None))["paql"] == intent["paql"]
    assert towns.get(f"/intents/{intent['id']}", revision=2) == saved
    assert towns.summarize("eskerby", intent=intent["id"], inputs={"revision": 2})["paql"] == edited


def test_a_bad_query_is_not_saved(towns):
    intent = towns.intent("visiting")
    assert "no column 'topic_11'" in problem(towns.patch(intent, paql=f"{HEAD} MAXIMIZE SUM(P.topic_11)"), 422)
    assert towns.get(f"/intents/{intent['id']}") == intent


def test_an_edited_query_is_never_relaxed(towns, visiting):
    summary = towns.summarize("eskerby", intent=visiting, paql=f"{HEAD} SUCH THAT SUM(P.topic_1) BETWEEN 90 AND 99")
    assert (summary["sentences"], summary["relaxed"], summary["solve"]["status"]) == ([], [], "infeasible")
    assert "SUM(P.topic_1) BETWEEN 90 AND 99" in summary["reason"]


def test_the_users_limits_and_documents_bind_an_edited_query(towns):
    paql = f"{HEAD} WHERE S.document_name <> 'eskerby' MAXIMIZE SUM(P.words)"
    summary = towns.summarize("eskerby", "ashmere", paql=paql, max_words=40, max_sentences=3)
    assert {s["document"] for s in summary["sentences"]} == {towns.ids["ashmere"]}
    assert len(" ".join(texts(summary)).split()) == 40
    assert "SUM(P.words) <= 40" in summary["paql"]
    assert "COUNT(P.*) <= 3" in summary["paql"]


@pytest.mark.parametrize("strategy", ["direct", "reduced", "sketchrefine"])
def test_a_query_ranges_over_the_whole_collection_under_each_strategy(towns, strategy):
    paql = f"{HEAD} SUCH THAT AT MOST ONE PER P.document AND AVG(P.words) <= 12 MAXIMIZE SUM(P.merit)"
    summary = ok(towns.post("/summaries", paql=paql, strategy=strategy))
    assert [s["document"] for s in summary["sentences"]] == list(towns.ids.values())
    assert (summary["solve"]["strategy"], summary["solve"]["status"]) == (strategy, "optimal")
    assert ok(towns.post("/summaries", paql=summary["paql"], inputs=summary["inputs"])) == summary


def test_a_query_can_cover_concepts_and_bring_what_a_sentence_leans_on(collection):
    collection.add("a", sentences=["It began.", "", "Pump seals leak.", "They drip.", "Pump seals wear."])
    collection.add("b", sentences=["They say so.", "Pump seals leak badly."])
    # Of the pairs, "pump seal" and "seal leak" are in both documents, and "leak badly" in one.
    covering = collection.summarize(
        "a", "b", paql=f"{HEAD} MAXIMIZE coverage(P.concepts)", max_sentences=1, method="lead"
    )
    assert (texts(covering), covering["solve"]["objective"]) == (["Pump seals leak badly."], 5)
    paql = f"{HEAD} SUCH THAT EACH ROW BRINGS P.requires AND SUM(P.words) = 5 AND SUM(P.position) = 5"
    assert texts(collection.summarize("a", paql=paql)) == ["Pump seals leak.", "They drip."]
    alone = f"{HEAD} WHERE S.position IN (0, 3) SUCH THAT EACH ROW BRINGS P.requires MAXIMIZE COUNT(*)"
    assert texts(collection.summarize("a", "b", paql=alone)) == ["It began.", "They say so."]


def test_changes_at_the_same_time_lose_none(towns):
    intent = towns.intent("visiting")
    changes = [{"paql": f"{HEAD} MAXIMIZE SUM(P.merit)"}, {"examples": towns.examples("economy")}] * 3
    with ThreadPoolExecutor(6) as threads:
        revisions = [ok(reply)["revision"] for reply in threads.map(lambda c: towns.patch(intent, **c), changes)]
    assert sorted(revisions) == [2, 3, 4, 5, 6, 7]
    latest = towns.get(f"/intents/{intent['id']}")
    assert (latest["paql"], latest["examples"]) == (changes[0]["paql"], changes[1]["examples"])


@pytest.mark.parametrize("method", ["auto", "centroid", "lead"])
def test_without_examples_the_count_asked_for_is_filled(collection, method):
    collection.add("four", sentences=[*FOUR, " "])
    collection.add("hundred", sentences=[f"Sensor {n} logged a steady reading." for n in range(100)])
    counts = [len(collection.summarize("four", method=method, max_sentences=n)["sentences"]) for n in range(1, 6)]
    assert counts == [1, 2, 3, 4, 4]
    assert len(collection.summarize("hundred", method=method, max_sentences=30)["sentences"]) == 30
    assert len(collection.summarize("hundred", method=method, ratio=0.29)["sentences"]) == 29
    assert len(collection.summarize("four", method=method, ratio=0.1)["sentences"]) == 1


def test_lead_takes_the_opening_that_fits(collection):
    collection.add("four", sentences=FOUR)
    assert texts(collection.summarize("four", method="lead", max_words=10)) == FOUR[:2]


@pytest.mark.parametrize("paql", [None, f"{HEAD} REPEAT 3 MAXIMIZE SUM(P.merit)"])
def test_a_repeated_sentence_is_chosen_once(collection, paql):
    collection.add("a", text="The ferry is cancelled today. " * 3 + "Refunds are at the desk.")
    collection.add("b", text="The ferry is\ncancelled  today. Buses leave hourly.")
    chosen = texts(collection.summarize("a", "b", max_sentences=5, paql=paql))
    assert (len(chosen), sum("ferry" in text for text in chosen)) == (3, 1)


@pytest.mark.parametrize("method", ["auto", "sudocu"])
def test_when_nothing_fits_the_summary_says_why(towns, visiting, method):
    summary = towns.summarize("eskerby", intent=visiting, method=method, max_words=2)
    assert summary["sentences"] == []
    assert "No sentence fits in 2 words" in summary["reason"]

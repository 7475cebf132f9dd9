"""The cost follows what is asked, and the answer never depends on what is cached."""

import sqlite3
from contextlib import closing

import likewise_topics.analyst
import likewise_topics.service
from harness.support import Collection, eventually, ok, problem
from likewise_topics.training import train
from tests.watching import texts_given, watched_server

LOG = [f"Sensor {n} logged a steady reading on day {n % 7}." for n in range(150)]


def leak_intent(collection, site):
    for n, name in enumerate(["north", "south", "west"]):
        collection.add(name, sentences=[*LOG[: 40 * n + 9], f"A pipe leaked at {site} {name}.", *LOG[40 * n + 9 :]])
    examples = [{"document": collection.ids[name], "sentences": [at]} for name, at in (("north", 9), ("south", 49))]
    return ok(collection.post("/intents", examples=examples))["id"]


def test_only_a_shortlist_is_encoded_and_only_once(watched):
    collection = Collection(watched.http)
    intent = leak_intent(collection, "the dam")
    encoded = texts_given(watched.models.encoder, "encode")
    assert [sentence["index"] for sentence in collection.summarize("west", intent=intent)["sentences"]] == [89]
    assert 0 < sum(map(len, encoded)) <= 12
    encoded.clear()
    collection.summarize("west", intent=intent, max_words=30)
    collection.summarize("west")
    assert not any(encoded)


def test_nothing_that_reads_no_topics_waits_for_a_topic_model(collection, http, monkeypatch):
    def unless_marked(texts, *rest):  # the server may be training for another test's job
        texts = list(texts)
        assert not any(mark in text.sentences for text in texts), "a topic model was trained"
        return train(texts, *rest)

    mark = "Only this test mentions the hovercraft."
    for module in (likewise_topics.analyst, likewise_topics.service):
        monkeypatch.setattr(module, "train", unless_marked)
    collection.add("note", text=mark)
    collection.add_towns().wait()
    intent = ok(collection.post("/intents", query="What is the weather like?"))
    concepts = collection.summarize("eskerby", intent=intent["id"])["concepts"]
    ok(collection.post(f"/intents/{intent['id']}/feedback", accept=[concepts[0]["id"]]))
    summary = collection.summarize("eskerby", intent=intent["id"])
    assert (summary["sentences"][0]["topics"], summary["inputs"]["topic_model"], intent["topic_model"]) == ([], None, 0)
    assert ok(http.post("/v1/summarize", json={"text": f"{mark} Buses leave hourly."}))["sentences"]


def test_naming_a_topic_model_gives_any_summary_its_topics(towns):
    summary = towns.summarize("eskerby", inputs={"topic_model": towns.get("/topics")["version"]})
    assert len(summary["sentences"][0]["topics"]) == 10


def test_inputs_that_name_a_model_which_is_gone_are_told_so(towns):
    released = {"documents": [towns.ids["eskerby"]], "encoder": "Xenova/all-MiniLM-L6-v2@751bff37182d"}
    assert "Leave `encoder` out" in problem(towns.post("/summaries", inputs=released), 409)


def test_a_summary_is_the_same_cold_warm_after_other_intents_after_idling_and_after_a_restart(tmp_path):
    def summaries(collection):
        asked = [{"intent": intent}, {"query": "Where do people work?"}, {}]
        return [collection.summarize("fallowgate", all_scores=True, **options) for options in asked]

    def unfilled():
        with closing(sqlite3.connect(tmp_path / "topics.sqlite")) as database:
            return database.execute("SELECT count(*) FROM topics_analyses WHERE filled_by = ''").fetchone()[0]

    with watched_server(tmp_path) as server:
        collection = Collection(server.http).add_towns()
        intent = collection.intent("visiting")["id"]
        cold = summaries(collection)
        assert summaries(collection) == cold
        collection.summarize("fallowgate", intent=collection.intent("economy")["id"])
        assert summaries(collection) == cold
        server.let_idle()
        eventually(lambda: not unfilled())
    with watched_server(tmp_path) as server:
        collection, encoded = Collection(server.http, collection.id), texts_given(server.models.encoder, "encode")
        assert collection.summarize("fallowgate", all_scores=True, intent=intent) == cold[0]
        assert encoded == [], "a kept vector was made again"
        assert summaries(collection) == cold

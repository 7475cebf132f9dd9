import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from harness.support import SAMPLES, Collection, client, eventually, ok, problem
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import open_database
from likewise_common.settings import Settings
from likewise_common.text.terms import count_terms
from likewise_gateway.keys import open_keys
from likewise_topics.forgetting import Forgetter
from likewise_topics.model_store import ModelStore
from tests.watching import texts_given


@pytest.fixture
def analyzed(watched):
    """The sentences of each call to the real static embedding."""
    return texts_given(watched.models.static, "embed")


def stored(settings: Settings, service, table, collection):
    with closing(sqlite3.connect(settings.data_dir / f"{service}.sqlite")) as database:
        return database.execute(f"SELECT count(*) FROM {table} WHERE collection = ?", [collection.id]).fetchone()[0]


def test_a_collection_becomes_ready_with_ten_topics_from_one_document(collection):
    collection.add("ashmere", text=(SAMPLES / "towns/ashmere.txt").read_text())
    state = collection.wait()
    assert (state["state"], state["progress"], state["revision"]) == ("ready", 1, 1)
    topics = collection.get("/topics")["topics"]
    assert len(topics) == 10
    assert all(topic["label"] and topic["words"][0]["weight"] > 0 for topic in topics)


def test_an_empty_collection_is_ready_and_has_no_topics(collection):
    assert collection.get()["state"] == "ready"
    assert collection.get("/topics") == {"version": 0, "topics": []}
    assert "Add some" in problem(collection.post("/topics"), 409)


def test_upload_order_does_not_change_the_topics(towns, collection):
    assert collection.add_towns(reverse=True).get("/topics") == towns.get("/topics")


def test_unchanged_text_is_analyzed_once_for_each_tenant(watched, analyzed):
    sentence = "Only this test mentions the zeppelin."
    with open_keys(watched.settings) as keys, client(watched.url, keys.create("second")) as other:
        for caller, times in ((watched.http, 1), (watched.http, 1), (other, 2)):
            collection = Collection(caller)
            collection.add("note", text=sentence)
            assert collection.wait()["state"] == "ready"
            assert analyzed == [[sentence]] * times


def test_the_model_is_retrained_when_the_collection_has_doubled(collection):
    collection.add("a", sentences=["Rain fell.", "Snow fell.", "Wind blew."])
    first = collection.get("/topics")
    collection.add("b", sentences=["Goals came.", "Crowds sang."])
    assert collection.get("/topics") == first
    collection.add("c", sentences=["Judges ruled."])
    assert collection.get("/topics")["version"] == 2
    assert collection.get("/topics", version=1) == first
    assert "no topic model 3" in problem(collection.http.get(f"{collection.path}/topics?version=3"), 404)


def test_an_intent_keeps_its_topic_model_until_it_is_moved(collection):
    intent = collection.add_towns().intent("visiting")
    before = collection.summarize("eskerby", intent=intent["id"])
    assert len(ok(collection.post("/topics", topic_count=4))["topics"]) == 4
    assert collection.summarize("eskerby", intent=intent["id"]) == before
    assert "topic_5" not in ok(collection.patch(intent, topic_model=2))["paql"]
    assert len(collection.summarize("eskerby", intent=intent["id"])["sentences"][0]["topics"]) == 4


def test_deleted_text_leaves_the_disk(collection, settings):
    def is_on_disk():
        # Another process reads, because closing a database's file here would drop the server's locks on it.
        return subprocess.run(["grep", "-rq", "wombat", settings.data_dir], check=False).returncode == 0

    collection.add("note", text="The wombat sleeps.")
    collection.wait()
    assert is_on_disk()
    ok(collection.http.delete(collection.path))
    eventually(lambda: not is_on_disk())


def test_deleting_removes_what_was_derived(collection, settings):
    collection.add_towns().intent("economy")
    collection.wait()
    ok(collection.http.delete(f"{collection.path}/documents/{collection.ids['eskerby']}"))
    eventually(lambda: stored(settings, "topics", "topics_analyses", collection) == 5)
    ok(collection.http.delete(collection.path))
    for table in ("ingest_documents", "topics_analyses", "topics_vectors", "topics_models", "intent_parts"):
        eventually(lambda table=table: stored(settings, table.split("_")[0], table, collection) == 0)


def test_adding_a_document_analyzes_only_that_one(watched, analyzed):
    collection = Collection(watched.http)
    collection.add_towns().wait()
    analyzed.clear()
    collection.add("note", text="Only this test mentions the funicular.")
    assert collection.wait()["state"] == "ready"
    assert analyzed == [["Only this test mentions the funicular."]]


def test_a_deleted_documents_words_leave_the_topics_and_other_scores_stay(collection, settings):
    def words():
        return {word["word"] for topic in collection.get("/topics", version=1)["topics"] for word in topic["words"]}

    def scores():
        model = store.model(CollectionRef(tenant="default", id=collection.id), 1)
        (terms,) = count_terms([["The harbour ferry and the museum."]])
        return model.score(terms.hashes, terms.counts.matrix())[0].tolist()

    collection.add_towns().add("secret", sentences=[f"Project Numbat buys quokka farm {n}." for n in range(9)])
    collection.get("/topics")
    assert "numbat" in words()
    with open_database(settings, "topics") as database:
        store = ModelStore(database)
        before = scores()
        ok(collection.http.delete(f"{collection.path}/documents/{collection.ids['secret']}"))
        assert collection.wait()["state"] == "ready"
        assert not {"numbat", "quokka", ""} & words()
        assert "numbat" not in store.model(CollectionRef(tenant="default", id=collection.id), 1).stems
        assert scores() == before


@pytest.mark.parametrize("path", ["/topics", "/export"])
def test_a_deleted_documents_words_are_gone_from_the_very_next_call(collection, monkeypatch, path):
    def late(self, *given):
        time.sleep(0.3)
        catch_up(self, *given)

    collection.add_towns().add("secret", sentences=[f"Project Numbat buys quokka farm {n}." for n in range(9)])
    assert "numbat" in collection.http.get(f"{collection.path}/topics").text
    catch_up = Forgetter.catch_up
    monkeypatch.setattr(Forgetter, "catch_up", late)
    ok(collection.http.delete(f"{collection.path}/documents/{collection.ids['secret']}"))
    shown = collection.http.get(collection.path + path).text
    assert "museum" in shown
    assert "numbat" not in shown


@pytest.fixture
def held(watched):
    """A collection whose trainings, once they have listed its documents, wait for `go`."""

    def read(*given):
        held.trainings.append(found := list(texts(*given)))
        assert held.go.wait(90)
        return found

    held = SimpleNamespace(collection=Collection(watched.http), trainings=[], waits=[], go=threading.Event())
    analyst = watched.analyst
    texts, wait = analyst._texts, analyst._tasks.wait
    analyst._texts, analyst._tasks.wait = read, lambda task: held.waits.append(task) or wait(task)
    return held


def test_requests_during_uploads_share_a_training(held):
    collection, replies = held.collection.add_towns(), []
    with ThreadPoolExecutor(4) as pool:
        for number in range(4):
            replies.append(pool.submit(collection.get, "/topics"))
            eventually(lambda: held.trainings and len(held.waits) >= len(replies))
            collection.add(str(number), text=f"Note {number} came meanwhile.")
        held.go.set()
    assert [reply.result()["version"] for reply in replies] == [1] * 4
    assert len(held.trainings) == 1


def test_a_request_gets_no_model_that_its_own_uploads_have_outgrown(held):
    held.collection.add("note", text="Rain fell.")
    with ThreadPoolExecutor(2) as pool:
        pool.submit(held.collection.get, "/topics")
        eventually(lambda: held.trainings)
        late = pool.submit(held.collection.add_towns().get, "/topics")
        eventually(lambda: len(held.waits) >= 2)
        held.go.set()
    assert late.result()["version"] == 2

"""Cancelling, deleting and resuming. The documents' solves are held up, so that each job is caught while it runs."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.support import KEY, Collection, client, eventually, ok, problem
from likewise_cli.servers.embedded import run_embedded
from likewise_common.errors import UnavailableError
from likewise_common.settings import Settings
from likewise_gateway.gate.admission import OTHERS
from likewise_intent.jobs.batch import Batch
from likewise_intent.jobs.news import News
from likewise_solver.answering import Answerer
from tests.gateway.support import traces_of
from tests.jobs.support import as_asked, ended, results, start

NOTES = ["Zebras graze.", "Quokkas smile.", "Yaks climb.", "Newts swim."]


@pytest.fixture
def outage(monkeypatch):
    """While it is set, the solver is unavailable for the document "note 1"."""
    is_on, answer = threading.Event(), Answerer.solve_easy

    def unless_down(self, call):
        if is_on.is_set() and b"note 1" in call.SerializeToString():
            raise UnavailableError("The solver is down.")
        return answer(self, call)

    monkeypatch.setattr(Answerer, "solve_easy", unless_down)
    monkeypatch.setattr("likewise_intent.jobs.leases.RETRY_S", 0.05)
    monkeypatch.setattr("likewise_intent.jobs.dispatcher._LOOK_EVERY_S", 0.05)
    is_on.set()
    return is_on


def with_notes(collection):
    for n, text in enumerate(NOTES):
        collection.add(f"note {n}", text=text)
    return collection


def stuck(collection):
    """A job with a result for every note but the second."""
    job = start(collection)
    eventually(lambda: (now := collection.get(f"/jobs/{job['id']}"))["succeeded"] == 3 and now["reason"])
    return collection.get(f"/jobs/{job['id']}")


def positions(collection, job):
    return [result["position"] for result in results(collection, job, limit=1)]


def test_an_outage_is_no_documents_error_and_paging_passes_over_none(collection, http, outage):
    job = stuck(with_notes(collection))
    assert (job["state"], job["progress"], job["failed"], job["reason"]) == ("running", 0.75, 0, "The solver is down.")
    assert positions(collection, job) == [0]
    assert "still running" in problem(http.get(f"{collection.path}/jobs/{job['id']}/export"), 409)
    outage.clear()
    job = ended(collection, job)
    assert (job["state"], job["succeeded"], job["reason"]) == ("done", 4, None)
    assert [result["position"] for result in results(collection, job, after="0")] == [1, 2, 3]


@pytest.mark.parametrize("is_told", [True, False], ids=["this replica works", "another does"])
def test_callers_who_wait_hear_the_news_and_keep_nobody_else_waiting(collection, outage, monkeypatch, is_told):
    job, waiting, wait = stuck(with_notes(collection)), [], News.wait
    path = f"/jobs/{job['id']}"
    nothing = collection.get(f"{path}/results", after=0, wait_s=0.01)
    assert (nothing["results"], nothing["job"]) == ([], job)
    monkeypatch.setattr(News, "wait", lambda *given: waiting.append(1) or wait(*given))
    if is_told:
        monkeypatch.setattr("likewise_intent.jobs.news.LOOK_EVERY_S", 240)
    else:
        monkeypatch.setattr(News, "tell", lambda *_: None)
    with ThreadPoolExecutor(OTHERS.places + 1) as threads:
        pages = [threads.submit(collection.get, f"{path}/results", after=0, wait_s=240) for _ in range(OTHERS.places)]
        end = threads.submit(collection.get, path, wait_s=240)
        eventually(lambda: len(waiting) > OTHERS.places)
        assert collection.get(path)["state"] == "running"
        outage.clear()
        assert {len(page.result()["results"]) for page in pages} == {3}
        assert end.result()["state"] == "done"
    assert collection.get(f"{path}/results", after=3, wait_s=240)["job"]["state"] == "done"


def test_a_cancelled_job_keeps_its_results_and_gains_none(collection, outage):
    job = stuck(with_notes(collection))
    cancelled = ok(collection.post(f"/jobs/{job['id']}/cancel"))
    outage.clear()
    other = ended(collection, start(collection))
    assert (cancelled["state"], cancelled["succeeded"], positions(collection, job)) == ("cancelled", 3, [0, 2, 3])
    assert collection.get(f"/jobs/{job['id']}") == cancelled
    assert ok(collection.post(f"/jobs/{other['id']}/cancel")) == other


def test_a_deleted_document_leaves_its_jobs(collection, http, outage):
    job = stuck(with_notes(collection))
    for name in ("note 1", "note 2"):  # one is waiting, and one has its result
        ok(http.delete(f"{collection.path}/documents/{collection.ids[name]}"))
    now = ended(collection, job)
    assert (now["state"], now["total"], now["succeeded"], positions(collection, job)) == ("done", 2, 2, [0, 3])
    assert 0 < now["size"] < job["size"]


def test_a_running_job_fails_when_an_example_goes(collection, http, outage):
    example = with_notes(collection).ids["note 0"]
    intent = ok(collection.post("/intents", examples=[{"document": example, "sentences": [0]}]))["id"]
    path = f"/jobs/{start(collection, intent=intent)['id']}"
    eventually(lambda: collection.get(path)["reason"])
    ok(http.delete(f"{collection.path}/documents/{example}"))
    job = collection.get(path)
    assert (job["state"], job["size"], results(collection, job)) == ("failed", 0, [])
    assert "example document" in problem(http.get(f"{collection.path}{path}/export"), 409)


def test_results_outlast_an_example_but_cease_to_quote_it(collection, http):
    example = with_notes(collection).ids["note 0"]
    intent = ok(collection.post("/intents", examples=[{"document": example, "sentences": [0]}]))["id"]
    job = ended(collection, start(collection, intent=intent))
    before = results(collection, job)
    ok(http.delete(f"{collection.path}/documents/{example}"))
    for result in before:
        for sentence in result["summary"]["sentences"]:
            assert sentence["why"]["example"]["document"] == example
            sentence["why"]["example"] = None
    assert before
    assert results(collection, job) == before
    assert ended(collection, start(collection, intent=intent))["state"] == "done"


@pytest.mark.parametrize("what", ["job", "document", "intent", "collection"])
def test_deleting_leaves_no_trace_of_a_result(collection, http, settings, what):
    text = f"The {what} holds a secret that only this test knows."
    document = collection.add("secret", text=text)
    intent = ok(collection.post("/intents"))["id"] if what == "intent" else None
    job = ended(collection, start(collection, intent=intent))["id"]
    assert any(name.startswith("intent") for name in traces_of(settings.data_dir, text))
    paths = {"job": f"/jobs/{job}", "document": f"/documents/{document}", "intent": f"/intents/{intent}"}
    ok(http.delete(collection.path + paths.get(what, "")))
    assert not any(name.startswith("intent") for name in traces_of(settings.data_dir, text))


def test_a_document_whose_leases_lapse_too_often_gets_an_error(collection, monkeypatch):
    monkeypatch.setattr("likewise_intent.jobs.batch.MAX_LAPSES", 0)
    collection.add("note", text="It rains.")
    (result,) = results(collection, ended(collection, start(collection)))
    assert (result["error"]["status"], "lack of memory" in result["error"]["detail"]) == (500, True)


def test_a_job_goes_on_after_a_restart(tmp_path, outage):
    settings = Settings(data_dir=tmp_path, api_key=KEY)
    with run_embedded(settings) as url, client(url) as http:
        collection = with_notes(Collection(http))
        job = stuck(collection)
    outage.clear()
    with run_embedded(settings) as url, client(url) as http:
        collection = Collection(http, collection.id)
        assert ended(collection, job)["succeeded"] == 4
        found = results(collection, job)
        assert [result["summary"] for result in found] == [as_asked(collection, result) for result in found]


def test_a_replica_leaves_the_batches_that_it_cannot_start_to_others(collection, monkeypatch):
    begun, may_go_on, prepare = [], threading.Event(), Batch._prepare

    def held_up(batch):
        begun.append(batch)
        may_go_on.wait(60)
        prepare(batch)

    monkeypatch.setattr(Batch, "_prepare", held_up)
    ok(collection.post("/documents/bulk", documents=[{"name": str(n), "text": f"Yak {n} climbs."} for n in range(40)]))
    job = start(collection)
    eventually(lambda: len(begun) >= 2)
    collection.get(f"/jobs/{job['id']}", wait_s=1.5)  # the replica looks for work again meanwhile
    count = len(begun)
    may_go_on.set()
    assert (count, ended(collection, job)["succeeded"]) == (2, 40)

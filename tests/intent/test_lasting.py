"""Names, intents on other collections, saved intents, and what deleting a document does to an intent."""

import json
import re
from operator import itemgetter

import pytest

from harness.support import SAMPLES, Collection, eventually, ok, problem, texts
from tests.gateway.support import traces_of
from tests.jobs.support import ended, results, start

LEASES = {
    "mill": "The mill is let for ten years. Either party may end the lease with a month's notice. Rent is due in May.",
    "barn": "Rent is due in June. The tenant may end the lease with a year's notice. The barn must be kept dry.",
    "shop": "The shop opens daily. Rent is due in July. The owner may end the lease with a week's notice.",
}


@pytest.fixture
def leases(collection):
    for name, text in LEASES.items():
        collection.add(name, text=text)
    return collection


def about_notice(leases, **more):
    examples = [{"document": leases.ids[name], "sentences": [1]} for name in ("mill", "barn")]
    return ok(leases.post("/intents", examples=examples, **more))


def without_labels(paql):
    """Topics lose the words of a deleted document a moment after it goes."""
    return re.sub("--.*", "", paql)


def essence(summary):
    """All that does not depend on where the document is."""
    sentences = [{**sentence, "document": None} for sentence in summary["sentences"]]
    return sentences, without_labels(summary["paql"]), summary["confidence"]


def exported(collection, intent):
    return collection.get(f"/intents/{intent['id']}/export")


def save(http, **body):
    return ok(http.post("/v1/intents", json=body))


@pytest.fixture(scope="module")
def elsewhere(http):
    """One of the towns, among documents that would give other topics."""
    other = Collection(http)
    other.add("eskerby", text=(SAMPLES / "towns/eskerby.txt").read_text())
    other.add("mill", text=LEASES["mill"])
    return other


def test_intents_and_collections_are_named_and_renamed(leases, http):
    intent = about_notice(leases, name="Notice")
    assert intent["name"] == "Notice"
    renamed = ok(leases.patch(intent, name="Termination"))
    assert (renamed["name"], renamed["paql"]) == ("Termination", intent["paql"])
    assert ok(leases.patch(intent, query="notice"))["name"] == "Termination"
    assert ok(http.patch(leases.path, json={"name": "Leases"}))["name"] == leases.get()["name"] == "Leases"
    copy = ok(http.post("/v1/collections/import", content=http.get(f"{leases.path}/export").content))
    assert (copy["name"], Collection(http, copy["id"]).get("/intents")["intents"][0]["name"]) == (
        "Leases",
        "Termination",
    )
    assert ok(leases.patch(intent, name=None))["name"] is None


@pytest.mark.parametrize("method", ["auto", "sudocu"])
def test_an_intent_works_on_another_collection_as_on_its_own(towns, elsewhere, method):
    intent = towns.intent("economy")["id"]
    at_home = essence(towns.summarize("eskerby", intent=intent, method=method))
    away = elsewhere.summarize("eskerby", intent=intent, method=method)
    assert essence(away) == at_home
    assert essence(ok(elsewhere.post("/summaries", inputs=away["inputs"]))) == at_home
    job = ended(elsewhere, start(elsewhere, intent=intent, method=method))
    assert essence(results(elsewhere, job)[0]["summary"]) == at_home
    report = elsewhere.get(f"/intents/{intent}/report")
    assert report["examples"] == towns.get(f"/intents/{intent}/report")["examples"]
    assert elsewhere.get("/topics", intent=intent) == towns.get("/topics") != elsewhere.get("/topics")
    assert report["next_document"] in elsewhere.ids.values()


def test_an_intent_is_changed_only_where_it_is_at_home_and_takes_its_jobs_along(leases, elsewhere, http):
    intent = about_notice(leases)
    path, job = f"/intents/{intent['id']}", ended(elsewhere, start(elsewhere, intent=intent["id"]))
    problem(elsewhere.patch(intent, name="Mine"), 404)
    problem(http.delete(elsewhere.path + path), 404)
    problem(http.delete("/v1" + path), 404)
    verdict = {"document": elsewhere.ids["mill"], "index": 0}
    assert "Save it" in problem(elsewhere.post(f"{path}/feedback", accept_sentences=[verdict]), 409)
    ok(http.delete(leases.path + path))
    problem(http.get(f"{elsewhere.path}/jobs/{job['id']}"), 404)


@pytest.mark.parametrize("kind", ["examples", "steered", "edited"])
def test_an_export_gives_the_same_summaries_as_a_saved_intent(towns, elsewhere, http, kind):
    intent = towns.intent("visiting")
    if kind == "steered":
        sentence = [{"document": towns.ids["eskerby"], "index": 2}]
        ok(towns.patch(intent, query="Where can one eat?"))
        ok(towns.post(f"/intents/{intent['id']}/feedback", accept_sentences=sentence))
        ok(towns.post(f"/intents/{intent['id']}/feedback", reject_sentences=sentence))
    if kind == "edited":
        paql = "SELECT PACKAGE(*) AS P FROM sentences S SUCH THAT COUNT(P.*) = 2 MAXIMIZE SUM(P.topic_3)"
        ok(towns.patch(intent, paql=paql, method="lead"))
    file = exported(towns, intent)
    assert ("topic_model" in file, len(file["feedback"])) == ((False, 2) if kind == "steered" else (True, 0))
    assert file["examples"][0]["quotes"] == (SAMPLES / "visiting/ashmere.txt").read_text().splitlines()
    assert "full text" in file["notice"]
    saved = save(http, **file)
    expected = towns.summarize("eskerby", intent=intent["id"])
    for sentence in expected["sentences"] if kind == "steered" else ():
        sentence["topics"] = []  # its PaQL reads none, so the model stayed behind
    assert essence(elsewhere.summarize("eskerby", intent=saved["id"])) == essence(expected)
    assert ok(http.get(f"/v1/intents/{saved['id']}/export")) == file


def test_a_saved_intent_outlives_its_collection_is_unlisted_and_counts_as_storage(leases, elsewhere, http):
    before, listed = ok(http.get("/v1/usage")), ok(http.get("/v1/collections"))
    examples = [
        {"document": leases.ids["mill"], "quotes": ["Either party may end the lease"]},
        {"text": LEASES["barn"], "name": "Barn", "sentences": [1]},
    ]
    saved = save(http, name="Notice", examples=examples)
    path, usage = f"/v1/intents/{saved['id']}", ok(http.get("/v1/usage"))
    assert "full text" in saved["notice"]
    assert ok(http.get("/v1/collections")) == listed
    assert usage["sizes"]["documents"] > before["sizes"]["documents"] + len(LEASES["mill"] + LEASES["barn"])
    assert usage["collection_count"] == before["collection_count"]
    problem(http.get(f"/v1/collections/{saved['id']}/documents"), 404)
    assert saved["id"] in [intent["id"] for intent in ok(http.get("/v1/intents"))["intents"]]
    ok(http.delete(leases.path))
    (found,) = texts(elsewhere.summarize("mill", intent=saved["id"]))
    assert "notice" in found
    verdict = {"document": elsewhere.ids["mill"], "index": 1}
    ok(elsewhere.post(f"/intents/{saved['id']}/feedback", reject_sentences=[verdict]))
    assert found not in texts(elsewhere.summarize("mill", intent=saved["id"]))
    assert ok(http.patch(path, json={"name": "Ending"}))["examples"] == saved["examples"]
    ok(http.delete(path))
    assert "no saved intent" in problem(http.get(path), 404)
    assert ok(http.get("/v1/usage"))["sizes"]["documents"] < before["sizes"]["documents"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"quotes": ["Rent is due in May."]}, "are not the `sentences`"),
        ({"text": "Short."}, "lie outside its text"),
        ({"sentences": [7], "quotes": []}, "out of range"),
    ],
)
def test_a_spoilt_export_is_refused_and_nothing_of_it_is_kept(leases, http, change, cause):
    def sizes():  # the other kinds grow in the background
        return itemgetter("collections", "documents")(ok(http.get("/v1/usage"))["sizes"])

    file, before = exported(leases, about_notice(leases)), sizes()
    file["examples"][1] |= change
    assert cause in problem(http.post("/v1/intents", json=file), 422)
    assert sizes() == before


def test_an_intent_goes_on_without_a_deleted_example_and_says_so(leases, http):
    intent, mill = about_notice(leases), leases.ids["mill"]
    ok(http.delete(f"{leases.path}/documents/{mill}"))
    now = leases.get(f"/intents/{intent['id']}")
    assert (now["examples"], now["missing_examples"]) == (intent["examples"][1:], [mill])
    assert mill in now["warnings"][0]
    alike = ok(leases.post("/intents", examples=now["examples"]))
    assert without_labels(now["paql"]) == without_labels(alike["paql"]) != without_labels(intent["paql"])
    for revision in (1, now["revision"]):
        summary = leases.summarize("shop", inputs={"intent": intent["id"], "revision": revision})
        assert essence(summary) == essence(leases.summarize("shop", intent=alike["id"]))
    assert leases.get(f"/intents/{intent['id']}", revision=1)["missing_examples"] == [mill]
    mended = ok(leases.patch(intent, examples=now["examples"]))
    assert mended["missing_examples"] == mended["warnings"] == []


@pytest.mark.parametrize(
    ("chosen", "text", "carried", "warning"),
    [
        ([1, 2], "A new preamble opens it. " + LEASES["mill"], [2, 3], None),
        ([1, 2], LEASES["mill"].replace("May", "April"), [1], "lost 1 of its 2"),
        ([1], LEASES["shop"], None, "goes on without"),
        ([], LEASES["mill"].removesuffix(" Rent is due in May."), [], None),
        ([], LEASES["mill"] + " A new clause ends it.", None, "goes on without"),
    ],
)
def test_an_example_is_carried_over_where_its_quotes_are_still_there(collection, chosen, text, carried, warning):
    old = collection.add("mill", text=LEASES["mill"])
    intent = ok(collection.post("/intents", query="notice", examples=[{"document": old, "sentences": chosen}]))
    ok(collection.post(f"/intents/{intent['id']}/feedback", accept_sentences=[{"document": old, "index": 0}]))
    new = ok(collection.http.put(f"{collection.path}/documents/{old}", json={"name": "mill", "text": text}))["id"]
    now = collection.get(f"/intents/{intent['id']}")
    assert now["examples"] == ([] if carried is None else [{"document": new, "sentences": carried}])
    assert [warning in said for said in now["warnings"]] == [True] * bool(warning)
    sentences = texts(collection.get(f"/documents/{new}"))
    kept = [sentences[verdict["index"]] for verdict in now["feedback"] if verdict["document"] == new]
    assert kept == [verdict["text"] for verdict in now["feedback"]] == [s for s in sentences if "ten years" in s]


@pytest.mark.parametrize("how", ["deleted", "replaced", "with its collection"])
@pytest.mark.parametrize("holder", [None, "deleted", "revised"])
def test_no_store_holds_a_deleted_documents_text_unless_a_saved_intent_does(leases, http, settings, how, holder):
    secret = f"quince orchard {leases.id}"
    document = leases.add("secret", text=f"The {secret} may be left on notice. The {secret} floods. It is cheap.")
    other = Collection(http)
    other.add("shop", text=LEASES["shop"])

    def post(path, **body):
        return ok(http.post(path, json=body, headers={"Idempotency-Key": f"{leases.id} {path} {hash(str(body))}"}))

    examples = [{"document": document, "quotes": [f"The {secret} may be left on notice.", f"Pigs own no {secret}."]}]
    intent = post(f"{leases.path}/intents", examples=examples)
    for collection in (leases, other):
        job = ended(collection, start(collection, intent=intent["id"]))
        assert secret in json.dumps(results(collection, job))
    feedback = f"{leases.path}/intents/{intent['id']}/feedback"
    (verdict,) = post(feedback, accept_sentences=[{"document": document, "index": 1}])["feedback"]
    ok(http.delete(f"{feedback}/{verdict['id']}"))  # it is now in an earlier revision alone
    if holder:
        saved = post("/v1/intents", examples=examples)["id"]
        ended(other, start(other, intent=saved))

    if how == "replaced":
        ok(http.put(f"{leases.path}/documents/{document}", json={"name": "secret", "text": "It is cheap."}))
    else:
        ok(http.delete(f"{leases.path}/documents/{document}" if how == "deleted" else leases.path))
    if holder:
        assert secret in http.get(f"/v1/intents/{saved}/export").text
        path = f"/v1/intents/{saved}"
        ok(http.delete(path) if holder == "deleted" else http.patch(path, json={"examples": []}))
    eventually(lambda: not traces_of(settings.data_dir, secret), 10)

"""The PaQL that a user is shown is the one that runs."""

import pytest

from harness.support import Collection, ok, problem, texts

TARGETS = ["coldharrow", "dunwillow", "eskerby", "fallowgate"]


def summaries(towns, intent, **options):
    return [towns.summarize(name, intent=intent["id"], **options) for name in TARGETS]


@pytest.fixture
def uneven(towns):
    """An intent whose examples disagree in length, so that each document gets a length of its own."""
    one, other = towns.examples("economy")
    return ok(towns.post("/intents", examples=[one | {"sentences": [*one["sentences"], 2, 4, 6]}, other]))


@pytest.mark.parametrize("ending", ["", " -- mine"], ids=["unchanged", "with a comment"])
@pytest.mark.parametrize("steering", ["none", "query", "feedback"])
def test_saving_the_shown_paql_changes_no_summary(towns, uneven, steering, ending):
    if steering == "query":
        uneven = ok(towns.patch(uneven, query="What is the weather like?"))
    if steering == "feedback":
        accepted = [{"document": towns.ids["eskerby"], "index": index} for index in (0, 1)]
        uneven = ok(towns.post(f"/intents/{uneven['id']}/feedback", accept_sentences=accepted))
    before = summaries(towns, uneven)
    assert {summary["paql"] for summary in before} == {uneven["paql"]}
    if steering == "none":
        assert len({len(summary["sentences"]) for summary in before}) > 1
    ok(towns.patch(uneven, paql=uneven["paql"] + ending))
    assert list(map(texts, summaries(towns, uneven))) == list(map(texts, before))


@pytest.mark.parametrize("method", ["sudocu", "greedy", "sherlock"])
def test_paql_keeps_the_method_that_it_was_saved_with(towns, method):
    intent = towns.intent("visiting")
    before = summaries(towns, intent, method=method)
    shown = towns.summarize("ashmere", intent=intent["id"], method=method)["paql"]
    assert ok(towns.patch(intent, paql=shown, method=method))["method"] == method
    after = summaries(towns, intent)
    assert [(s["sentences"], s["relaxed"]) for s in after] == [(s["sentences"], s["relaxed"]) for s in before]
    assert ok(towns.patch(intent, paql=None))["method"] is None
    assert summaries(towns, intent)[0]["inputs"]["method"] == "auto"


def test_a_method_is_saved_only_with_paql_and_only_if_there_is_one(towns, uneven):
    assert "Send `paql` too" in problem(towns.patch(uneven, method="lead"), 422)
    assert "no method 'best'" in problem(towns.patch(uneven, paql=uneven["paql"], method="best"), 422)


def test_an_unknown_parameter_is_refused_with_those_that_exist(towns, uneven):
    detail = problem(towns.patch(uneven, paql=uneven["paql"].replace(":length", ":size")), 422)
    assert "line 2, column 25: there is no parameter ':size'. Use :candidates, :length," in detail


def test_an_imported_intent_keeps_its_method_and_what_its_verdicts_overruled(collection, http):
    sentence = {"document": collection.add("note", text="It rains. Buses leave hourly."), "index": 1}
    intent = ok(collection.post("/intents"))
    ok(collection.patch(intent, paql=intent["paql"], method="lead"))
    path = f"/intents/{intent['id']}/feedback"
    accepted = ok(collection.post(path, accept_sentences=[sentence]))["feedback"]
    (rejected,) = ok(collection.post(path, reject_sentences=[sentence]))["feedback"]

    imported = ok(http.post("/v1/collections/import", content=http.get(f"{collection.path}/export").content))
    undone = ok(http.delete(f"{Collection(http, imported['id']).path}{path}/{rejected['id']}"))
    assert (undone["feedback"], undone["method"]) == (accepted, "lead")

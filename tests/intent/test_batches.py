import pytest

from harness.support import SAMPLES, ok, problem
from likewise_solver.service import Servicer

LINES = [line for file in sorted((SAMPLES / "towns").iterdir()) for line in file.read_text("utf-8").split(". ")]
TEXTS = [". ".join(LINES[start : start + 2 + start % 5]) for start in range(0, len(LINES), 2)]
EXAMPLES = [
    {"text": (SAMPLES / "towns" / file.name).read_text(), "quotes": file.read_text().splitlines()}
    for file in sorted((SAMPLES / "economy").iterdir())
]
ASKED = [
    {"max_sentences": 1},
    {"max_sentences": 3, "readable": True},
    {"max_words": 30},
    {"query": "How do people make a living?"},
    {"paql": "SELECT PACKAGE(*) P FROM sentences REPEAT 0 SUCH THAT COUNT(*) <= 2 MAXIMIZE SUM(P.position + P.id)"},
]


def essence(summary):
    sentences = [(own["text"], own["score"], own["why"], own["topics"]) for own in summary["sentences"]]
    concepts = [(own["text"], own["weight"]) for own in summary["concepts"]]
    return sentences, concepts, [summary[name] for name in ("paql", "parameters", "solve", "confidence")]


def job_results(collection, **asked):
    ok(collection.post("/documents/bulk", documents=[{"name": str(n), "text": text} for n, text in enumerate(TEXTS)]))
    job = ok(collection.post("/jobs", **asked))["id"]
    collection.get(f"/jobs/{job}", wait_s=60)
    results = collection.get(f"/jobs/{job}/results")["results"]
    assert len(results) == len(TEXTS) > 40
    return results


def each(http, texts, **asked):
    return ok(http.post("/v1/summarize/each", json={"texts": texts, **asked}))["results"]


def alone(http, text, **asked):
    return ok(http.post("/v1/summarize", json={"text": text, **asked}))


@pytest.mark.parametrize("asked", ASKED, ids=lambda asked: "-".join(asked))
def test_a_document_gets_the_same_summary_alone_in_a_job_and_among_texts(collection, http, asked):
    summaries = [alone(http, text, **asked) for text in TEXTS]
    for result in job_results(collection, **asked):
        assert essence(result["summary"]) == essence(summaries[int(result["document_name"])])
    assert [own["summary"] for own in each(http, TEXTS, **asked)] == summaries


def test_so_it_does_by_examples_and_with_their_topics(collection, http):
    intent = ok(http.post("/v1/intents", json={"name": "Economy", "examples": EXAMPLES}))["id"]
    summaries = [alone(http, text, intent=intent) for text in TEXTS]
    assert any(summaries[0]["sentences"][0]["topics"])
    for result in job_results(collection, intent=intent):
        assert essence(result["summary"]) == essence(summaries[int(result["document_name"])])
    assert [own["summary"] for own in each(http, TEXTS, intent=intent)] == summaries
    ok(http.delete(f"/v1/intents/{intent}"))


@pytest.mark.parametrize(
    "asked",
    [{"examples": EXAMPLES}, {"examples": EXAMPLES, "method": "sudocu"}, {"brief": True, "offset_unit": "utf16"}],
    ids=["examples", "topics of its own", "brief"],
)
def test_a_text_owes_nothing_to_the_others(http, asked):
    texts = ["🌊🌊 A storm is coming. The ferry is cancelled.", TEXTS[0], TEXTS[9], TEXTS[0]]
    assert [own["summary"] for own in each(http, texts, **asked)] == [alone(http, text, **asked) for text in texts]


def test_a_bad_text_fails_alone_and_a_bad_option_fails_the_call(http):
    asked = {"compress": True, "max_words": 20}
    german = "Die Fähre fällt heute wegen des Sturms aus. Die Busse fahren jede Stunde vom Bahnhof."
    blank, foreign, good = each(http, [" ", german, TEXTS[0]], **asked)
    for text, result in ((" ", blank), (german, foreign)):
        refusal = http.post("/v1/summarize", json={"text": text, **asked}).json()
        assert result == {"summary": None, "error": {name: refusal[name] for name in ("status", "detail", "code")}}
    assert good == {"summary": alone(http, TEXTS[0], **asked), "error": None}
    assert [own["error"]["status"] for own in each(http, ["", " "])] == [422, 422]
    assert "4 MB" in problem(http.post("/v1/summarize/each", json={"texts": ["It rains. " * 500] * 1000}), 413)
    assert "no method" in problem(http.post("/v1/summarize/each", json={"texts": TEXTS[:2], "method": "magic"}), 422)


def test_a_waiting_callers_hard_solves_do_not_queue_behind_jobs(http, monkeypatch):
    monkeypatch.delattr(Servicer, "_hand_over")
    texts = [own["text"] for own in EXAMPLES]
    assert [own["summary"] for own in each(http, texts, max_words=60)] == [
        alone(http, own, max_words=60) for own in texts
    ]
    paql = "SELECT PACKAGE(*) P FROM sentences MAXIMIZE SUM(P.colour)"
    assert all("no column" in own["error"]["detail"] for own in each(http, texts, paql=paql))


def test_concepts_can_be_left_out_alone(http):
    whole, lean = alone(http, TEXTS[1]), alone(http, TEXTS[1], concepts=False)
    assert whole["concepts"]
    assert (lean["concepts"], lean["sentences"]) == ([], whole["sentences"])

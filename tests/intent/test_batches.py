import pytest

from harness.support import SAMPLES, ok

ASKED = [
    {"max_sentences": 1},
    {"max_sentences": 3, "readable": True},
    {"max_words": 30},
    {"query": "How do people make a living?"},
    {"paql": "SELECT PACKAGE(*) P FROM sentences REPEAT 0 SUCH THAT COUNT(*) <= 2 MAXIMIZE SUM(P.position + P.id)"},
]


def essence(summary):
    sentences = [(own["text"], own["score"], own["why"]) for own in summary["sentences"]]
    concepts = [(own["text"], own["weight"]) for own in summary["concepts"]]
    return sentences, concepts, [summary[name] for name in ("paql", "parameters", "solve", "confidence")]


@pytest.mark.parametrize("asked", ASKED, ids=lambda asked: "-".join(asked))
def test_a_document_gets_the_same_summary_alone_and_in_a_batch(collection, http, asked):
    lines = [line for file in sorted((SAMPLES / "towns").iterdir()) for line in file.read_text("utf-8").split(". ")]
    texts = [". ".join(lines[start : start + 2 + start % 5]) for start in range(0, len(lines), 2)]
    ok(collection.post("/documents/bulk", documents=[{"name": str(n), "text": text} for n, text in enumerate(texts)]))
    job = ok(collection.post("/jobs", **asked))["id"]
    collection.get(f"/jobs/{job}", wait_s=60)
    results = collection.get(f"/jobs/{job}/results")["results"]
    assert len(results) == len(texts) > 40
    for result in results:
        alone = ok(http.post("/v1/summarize", json={"text": texts[int(result["document_name"])], **asked}))
        assert essence(result["summary"]) == essence(alone)

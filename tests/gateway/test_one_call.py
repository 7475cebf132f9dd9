"""`/v1/summarize`, which is given all that it needs and keeps none of it."""

import json
import secrets
import subprocess

import pytest

from harness.support import KEY, SAMPLES, Collection, client, ok, problem, server_process, texts
from likewise import Client

TOWN = (SAMPLES / "towns/eskerby.txt").read_text()
EXAMPLES = [
    {"text": (SAMPLES / "towns" / file.name).read_text(), "quotes": file.read_text().splitlines()}
    for file in sorted((SAMPLES / "economy").iterdir())
]
PASSAGES = [
    "The museum opens at nine. Entry is free on Sundays.",
    "The harbour was built in 1851. The ferry to the island leaves at 7:40 each morning. Gulls nest on the pier.",
    "The bakery sells rye bread.",
]


def summarize(http, **body):
    return http.post("/v1/summarize", json=body)


def scored(summary):
    return [(sentence["text"], pytest.approx(sentence["score"], abs=1e-4)) for sentence in summary["sentences"]]


def test_a_text_gives_the_same_summary_again_from_its_inputs(http):
    text = "👩🏽‍🔧 The pump failed. The pump seal was worn. A new seal arrives Monday."
    summary = ok(summarize(http, text=text, ratio=0.2))
    (sentence,) = summary["sentences"]
    assert text[sentence["start"] : sentence["end"]] == sentence["text"]
    assert ok(summarize(http, text=text, paql=summary["paql"], inputs=summary["inputs"])) == summary


@pytest.mark.parametrize("method", ["auto", "sudocu"])
def test_an_intent_gives_a_text_the_summary_that_it_gives_the_document(http, towns, method):
    intent = towns.intent("economy")["id"]
    stored = towns.summarize("eskerby", intent=intent, method=method)
    sent = ok(summarize(http, text=TOWN, intent=intent, method=method))
    assert (scored(sent), sent["presence"], sent["paql"]) == (scored(stored), stored["presence"], stored["paql"])
    assert ok(summarize(http, text=TOWN, inputs=sent["inputs"])) == sent


def test_examples_in_the_call_teach_what_a_saved_intent_does(http):
    saved = ok(http.post("/v1/intents", json={"examples": EXAMPLES}))["id"]
    expected = ok(summarize(http, text=TOWN, intent=saved))
    for examples in (EXAMPLES, ok(http.get(f"/v1/intents/{saved}/export"))["examples"]):
        summary = ok(summarize(http, text=TOWN, examples=examples))
        assert (scored(summary), summary["presence"]) == (scored(expected), expected["presence"])
    assert summary["sentences"][0]["why"]["example"]["document"] in ("examples[0]", "examples[1]")
    assert ok(summarize(http, text=TOWN, examples=EXAMPLES, method="sudocu"))["sentences"][0]["topics"]


def test_one_calls_examples_never_serve_another(http):
    for passage in PASSAGES[:2]:
        summary = ok(summarize(http, text=" ".join(PASSAGES), examples=[{"text": passage, "sentences": [0]}]))
        assert passage.startswith(*texts(summary))


def test_what_an_example_skips_is_told(http):
    example = EXAMPLES[0] | {"quotes": [*EXAMPLES[0]["quotes"], "Penguins juggle kumquats in orbit."]}
    (warning,) = ok(summarize(http, text=TOWN, examples=[example], brief=True))["warnings"]
    assert "Penguins" in warning
    nothing = ok(summarize(http, text=TOWN, examples=[{"text": "Nothing here."}]))
    assert (nothing["sentences"], bool(nothing["reason"])) == ([], True)


def test_passages_are_pruned_as_one_and_each_sentence_names_its_own(http):
    summary = ok(summarize(http, texts=PASSAGES, query="When does the ferry leave?"))
    (sentence,) = summary["sentences"]
    assert (sentence["document"], summary["presence"]) == ("1", "found")
    assert PASSAGES[1][sentence["start"] : sentence["end"]] == "The ferry to the island leaves at 7:40 each morning."
    assert ok(summarize(http, texts=PASSAGES, query="What is the warranty on the laptop?"))["presence"] != "found"


def test_a_file_comes_in_a_form_with_the_same_options(http, url):
    file = SAMPLES.parent / "tests/ingest/pdfs/libreoffice-lease.pdf"
    form = {"query": "2026", "max_sentences": "1", "brief": "true"}
    summary = ok(http.post("/v1/summarize", files={"file": (file.name, file.read_bytes())}, data=form))
    assert [(s["document_name"], bool(s["page"])) for s in summary["sentences"]] == [(file.name, True)]
    with Client(url, KEY) as own:
        assert (
            own.summarize_text(file=file, query="2026", max_sentences=1, brief=True).model_dump(exclude_unset=True)
            == summary
        )
        taught = own.summarize_text(file=SAMPLES / "towns/eskerby.txt", examples=EXAMPLES)
    assert [sentence.text for sentence in taught.sentences] == texts(ok(summarize(http, text=TOWN, examples=EXAMPLES)))


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 422, "exactly one"),
        ({"text": "A.", "texts": ["B."]}, 422, "exactly one"),
        ({"texts": ["A.", " "]}, 422, "texts[1]"),
        ({"texts": ["A."] * 1001}, 422, "1000"),
        ({"text": "A.", "intent": "int_none"}, 404, "int_none"),
        ({"text": "A.", "intent": "int_none", "examples": EXAMPLES}, 422, "not both"),
        ({"text": "A.", "examples": [{"document": "doc_1"}]}, 422, "needs a text"),
        ({"text": "A.", "examples": [{"text": "One.", "sentences": [1]}]}, 422, "examples[0]"),
        ({"text": "A.", "examples": [{"text": "One.", "quotes": ["Quite other words."]}]}, 422, "selects no sentence"),
        ({"text": "A.", "inputs": {"documents": ["doc_1"]}}, 422, "inputs.documents"),
        ({"text": "A.", "inputs": {"topic_model": 1}}, 422, "inputs.topic_model"),
        ({"text": "A.", "inputs": {"revision": 1}}, 422, "Name the `intent`"),
    ],
)
def test_a_mistake_is_named(http, body, status, cause):
    assert cause in problem(summarize(http, **body), status)


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"max_words": "ten"}, "max_words"),
        ({"max_word": "10"}, "no such field"),
        ({"text": "B."}, "exactly one"),
        ({"query": ["One?", "Two?"]}, "twice"),
    ],
)
def test_so_is_one_in_a_form(http, form, cause):
    assert cause in problem(http.post("/v1/summarize", files={"file": ("a.txt", b"A.")}, data=form), 422)


def test_nothing_of_a_call_is_in_any_store_or_log(tmp_path):
    secret, kept = (f"Zq{secrets.token_hex(6).translate(str.maketrans('0123456789', 'ghijklmnop'))}" for _ in range(2))
    text, temporary = f"The {secret} pump failed. The seal of {secret} was worn.", tmp_path / "temporary"
    temporary.mkdir()
    variables = {"LIKEWISE_API_KEY": KEY, "LIKEWISE_LOG_LEVEL": "DEBUG", "TMPDIR": str(temporary)}
    with server_process(tmp_path / "data", **variables) as (process, url), client(url) as http:
        http.headers["Idempotency-Key"] = "whose reply would be stored"
        for body in (
            {"text": text, "name": secret, "query": f"Why did {secret} fail?"},
            {"texts": [text, text], "examples": [{"text": text, "summary": f"{secret} pump is failing"}]},
            {"text": text, "paql": "SELECT PACKAGE(*) AS P FROM sentences MAXIMIZE SUM(P.topic_1)"},
        ):
            assert secret in json.dumps(ok(summarize(http, **body)))
        ok(http.post("/v1/summarize", files={"file": (f"{secret}.txt", text)}))
        problem(http.post("/v1/summarize", files={"file": (f"{secret}.pdf", f"%PDF-1.7 {text}")}), 422)
        del http.headers["Idempotency-Key"]
        Collection(http).add("kept", text=f"{kept} is stored, which shows that the search works.")

        def holding(word):
            return subprocess.run(["grep", "-ril", word, tmp_path], capture_output=True, check=False).stdout

        assert (bool(holding(kept)), holding(secret)) == (True, b"")
        process.terminate()
        assert secret.lower() not in process.stderr.read().lower()

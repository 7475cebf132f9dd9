import re

import pytest

from harness.support import client, ok, problem, texts
from likewise_common.limits import MAX_REQUEST_BYTES


def test_probes_and_docs_need_no_key(url):
    with client(url, "wrong") as http:
        assert ok(http.get("/healthz")) == ok(http.get("/readyz")) == {"status": "ok"}
        page = http.get("/docs").text
        assert all(http.get(link).is_success for link in re.findall(r'(?:src|href)="([^"]+)"', page))
        assert "swagger-ui" in page
        assert "https://" not in page


def test_every_operation_is_described_and_declares_its_key(http):
    paths = ok(http.get("/openapi.json"))["paths"]
    for path, operations in paths.items():
        for operation in operations.values():
            assert operation["description"]
            assert ("security" in operation) == path.startswith("/v1")
    upload = paths["/v1/collections/{collection}/documents"]["post"]["requestBody"]["content"]
    assert set(upload) == {"application/json", "multipart/form-data"}


def test_every_resource_can_be_listed_and_deleted(http, collection):
    document = collection.add("note", text="It rains.")
    intent = ok(http.post(f"{collection.path}/intents"))
    ok(collection.patch(intent, examples=[]))
    for path, id_ in (
        (f"{collection.path}/intents", intent["id"]),
        (f"{collection.path}/documents", document),
        ("/v1/collections", collection.id),
    ):
        name = path.rsplit("/", 1)[1]
        assert [item["id"] for item in ok(http.get(path))[name]].count(id_) == 1
        assert http.delete(f"{path}/{id_}").status_code == 204
        assert id_ not in [item["id"] for item in ok(http.get(path))[name]]
        assert id_ in problem(http.get(f"{path}/{id_}"), 404)
        assert id_ in problem(http.delete(f"{path}/{id_}"), 404)


def test_a_document_comes_as_text_html_sentences_or_a_file(collection):
    expected = ["👩🏽‍🔧 Repairs are done.", "The lift works again."]
    text = " ".join(expected)
    upload = collection.http.post(f"{collection.path}/documents", files={"file": ("ü.html", f"<p>{text}".encode())})
    assert ok(upload)["name"] == "ü.html"
    forms = {"text": text, "html": f"<p>{text}</p>", "sentences": expected}
    for id_ in [ok(upload)["id"], *(collection.add(form, **{form: value}) for form, value in forms.items())]:
        document = collection.get(f"/documents/{id_}")
        assert texts(document) == [document["text"][s["start"] : s["end"]] for s in document["sentences"]] == expected


def test_the_same_upload_again_makes_no_duplicate(collection):
    assert collection.add("note", text="It rains.") == collection.add("note", text="It rains.")
    assert collection.get()["revision"] == 1


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/documents", '{"name": "a", "text": " "}', 422, "'a' is empty"),
        ("/documents", '{"name": "a"}', 422, "exactly one of text, html and sentences"),
        ("/documents", '{"text": "Hi."}', 422, "name: Field required"),
        ("/documents", '{"name": "a", "text": ', 400, "not valid JSON"),
        ("/documents", '{"name": "a", "text": "\\ud83d"}', 400, "not valid JSON"),
        ("/documents", "[]", 422, "body: Input should be an object"),
        ("/intents", '{"examples": [{"document": "DOC", "sentences": [22]}]}', 422, "22 is out of range.*0 to 21"),
        ("/intents", '{"examples": [{"document": "DOC", "sentences": [-1]}]}', 422, "examples.0.sentences.0"),
        ("/intents", '{"examples": [{"document": "DOC", "sentences": [99999999999]}]}', 422, "less than"),
        ("/intents", '{"examples": [{"document": "nope", "sentences": [0]}]}', 404, "no document 'nope'"),
        ("/summaries", '{"documents": ["DOC"]', 400, "not valid JSON"),
        ("/summaries", "[" * 100_000, 400, "body"),
        ("/summaries", "{}", 422, "at least one document"),
        ("/summaries", '{"documents": ["nope"]}', 404, "no document 'nope'"),
        ("/summaries", '{"documents": ["DOC"], "intent": "nope"}', 404, "no intent 'nope'"),
        ("/summaries", '{"documents": ["DOC"], "max_word": 9}', 422, "max_word: There is no such field"),
        ("/summaries", '{"documents": ["DOC"], "max_words": 0}', 422, "max_words"),
        ("/summaries", '{"documents": ["DOC"], "ratio": NaN}', 422, "ratio"),
        ("/summaries", '{"documents": ["DOC"], "method": "best"}', 422, "no method 'best'. Use one of: auto"),
        ("/summaries", '{"documents": ["DOC"], "method": "sudocu"}', 422, "examples"),
        ("/summaries", '{"documents": ["DOC"], "strategy": "best"}', 422, "no strategy 'best'"),
        ("/summaries", '{"documents": ["DOC"], "paql": "SELECT 1"}', 422, "PaQL line 1, column 8"),
        ("/summaries", '{"documents": ["DOC"], "paql": "\\ud83d"}', 422, "paql"),
        ("/summaries", '{"documents": ["DOC"], "\\ud83d": 1}', 422, "unicode"),
        ("/summaries", '{"documents": ["DOC"], "inputs": {"encoder": "old"}}', 409, "encoder 'old'"),
        ("/topics", '{"topic_count": 1000}', 422, "topic_count"),
        ("/nothing", "{}", 404, "See /docs"),
    ],
    ids=lambda value: str(value)[:60],
)
def test_bad_input_is_a_problem_that_names_the_cause(towns, path, body, status, cause):
    body = body.replace("DOC", towns.ids["ashmere"])
    reply = towns.http.post(towns.path + path, content=body, headers={"Content-Type": "application/json"})
    assert re.search(cause, problem(reply, status))
    assert towns.get()["revision"] == 6


def test_a_body_of_the_wrong_type_is_explained(http, collection):
    assert "Content-Type: application/json" in problem(http.post("/v1/collections", data={"name": "a"}), 415)
    assert "field name `file`" in problem(http.post(f"{collection.path}/documents", files={"upload": b"Hi."}), 422)


@pytest.mark.parametrize("declares_length", [True, False])
@pytest.mark.parametrize("path", ["/documents", "/summaries"])
def test_a_request_over_the_limit_is_refused(collection, path, declares_length):
    body = b" " * (MAX_REQUEST_BYTES + 1)
    reply = collection.http.post(collection.path + path, content=body if declares_length else iter([body]))
    assert f"{MAX_REQUEST_BYTES // 2**20} MB" in problem(reply, 413)

"""Jobs of several intents."""

import io

import openpyxl
import pytest

from harness.support import ok, problem, texts
from tests.jobs.support import as_asked, ended, results, start


@pytest.fixture(scope="module")
def intents(towns):
    nothing = {"document": towns.ids["eskerby"], "sentences": []}
    bodies = [
        {"name": "Visiting", "examples": [*towns.examples("visiting"), nothing]},
        {"query": "What is the weather like?"},
    ]
    return [ok(towns.post("/intents", **body))["id"] for body in bodies]


@pytest.fixture(scope="module")
def job(towns, intents):
    return ended(towns, start(towns, intents=intents, max_sentences=2))


def test_a_table_has_a_result_for_each_document_and_intent_row_by_row(towns, intents, job):
    assert (job["state"], job["total"], job["succeeded"]) == ("done", 12, 12)
    assert [(column["id"], column["inputs"]["revision"]) for column in job["intents"]] == [(i, 1) for i in intents]
    cells = [(result["document"], result["intent"]) for result in results(towns, job)]
    assert cells == [(document, intent) for document in towns.ids.values() for intent in intents]


def test_a_cell_is_the_summary_that_a_request_gives(towns, job):
    summarized = [result for result in results(towns, job) if result["summary"]]
    assert len(summarized) == 9
    for result in summarized:
        assert result["summary"] == as_asked(towns, result, intent=result["intent"], max_sentences=2)


def test_an_examples_cell_is_the_users_own(towns, job):
    own = {result["document"]: result["example"] for result in results(towns, job) if result["example"]}
    assert texts(own.pop(towns.ids["eskerby"])) == []
    indexes = {document: [sentence["index"] for sentence in own[document]["sentences"]] for document in own}
    assert indexes == {example["document"]: example["sentences"] for example in towns.examples("visiting")}


def test_a_table_exports_with_a_row_for_each_document_and_a_column_for_each_intent(towns, job):
    path = f"{towns.path}/jobs/{job['id']}/export"
    header, *rows = openpyxl.load_workbook(io.BytesIO(towns.http.get(path, params={"format": "xlsx"}).content))[
        "Table"
    ].values
    assert header == ("Document", "Visiting", "What is the weather like?")
    assert [row[0] for row in rows] == list(towns.ids)
    assert {row[0]: row[1] for row in rows}["eskerby"] == "Not found (your example)"
    assert towns.get(f"/jobs/{job['id']}/export", format="json")["columns"] == list(header[1:])
    assert "order" in problem(towns.http.get(path, params={"format": "csv", "order": "most_confident"}), 422)


def test_a_job_of_one_intent_exports_as_a_table_of_one_column(towns, intents):
    job = ended(towns, start(towns, intent=intents[0]))
    page = towns.http.get(f"{towns.path}/jobs/{job['id']}/export", params={"format": "html", "examples": True}).text
    assert (page.count('scope="col"'), page.count('scope="row"'), page.count('class="example"')) == (2, 6, 3)


def test_a_table_with_a_mistake_is_refused_before_it_is_made(towns, intents):
    assert "once" in problem(towns.post("/jobs", intents=intents * 2), 422)
    assert "leave out" in problem(towns.post("/jobs", intents=intents, query="Why?"), 422)
    assert "int_none" in problem(towns.post("/jobs", intents=[*intents, "int_none"]), 404)


def test_deleting_one_of_its_intents_deletes_a_table(towns, intents):
    doomed = ok(towns.post("/intents", query="Where is the school?"))["id"]
    job = ended(towns, start(towns, intents=[intents[1], doomed], documents=[towns.ids["eskerby"]]))
    towns.http.delete(f"{towns.path}/intents/{doomed}").raise_for_status()
    assert towns.http.get(f"{towns.path}/jobs/{job['id']}").status_code == 404

"""A table that is put together from jobs of one column each."""

import io
from zipfile import ZipFile

import pytest

from harness.support import Collection, ok, problem
from tests.jobs.support import ended, start


@pytest.fixture(scope="module")
def notes(http):
    """Two documents of one name, and a job for each of two intents. The second covers only the first document."""
    notes = Collection(http)
    notes.both = [
        notes.add("note", text=f"It {verb}. Buses run daily.", metadata={"month": month})
        for verb, month in (("rains", "May"), ("snows", "January"))
    ]
    notes.jobs = []
    for index, name in enumerate(["Sky", "Transport"]):
        examples = [{"document": id_, "sentences": [index]} for id_ in notes.both]
        intent = ok(notes.post("/intents", name=name, examples=examples))["id"]
        notes.jobs.append(ended(notes, start(notes, intents=[intent], documents=notes.both[: 2 - index]))["id"])
    return notes


def test_it_has_the_columns_and_rows_asked_for(notes):
    columns = [{"job": notes.jobs[0], "name": "Weather"}, {"job": notes.jobs[1]}]
    table = ok(notes.post("/table/export", columns=columns, documents=notes.both[::-1], format="json"))
    assert table["columns"] == ["Weather", "Transport"]
    second, first = table["rows"]
    assert (first["document"], second["document"]) == ("note", "note (2)")
    assert [cell["quotes"][0]["text"] for cell in first["cells"]] == ["It rains.", "Buses run daily."]
    assert (first["metadata"], second["metadata"]) == ({"month": "May"}, {"month": "January"})
    assert "no result" in second["cells"][1]["error"]


def test_its_documents_come_highlighted_in_one_file(notes):
    reply = notes.post("/table/highlighted", columns=[{"job": job} for job in notes.jobs])
    copies = ZipFile(io.BytesIO(reply.content))
    assert copies.namelist() == ["note.html", "note (2).html"]
    assert b"It snows.</mark>" in copies.read("note (2).html")


def test_what_is_no_column_or_no_row_is_refused(notes):
    plain = ended(notes, start(notes))["id"]
    assert "not one column" in problem(notes.post("/table/export", columns=[{"job": plain}]), 422)
    problem(notes.post("/table/export", columns=[{"job": "job_0"}]), 404)
    assert "doc_0" in problem(notes.post("/table/export", columns=[{"job": notes.jobs[0]}], documents=["doc_0"]), 404)

from urllib.parse import quote

import pytest

from harness.files import column, pdf
from harness.support import ok, problem


def test_pages_hold_each_document_once_even_if_the_last_of_one_is_deleted(collection):
    ids = [collection.add(f"note {n}", text=f"Note number {n}.") for n in range(5)]
    first = collection.get("/documents", limit=2)
    ok(collection.http.delete(f"{collection.path}/documents/{ids[1]}"))
    second = collection.get("/documents", limit=3, after=first["next"])
    assert [document["id"] for document in first["documents"] + second["documents"]] == ids
    assert second["next"] is None
    assert "no cursor" in problem(collection.http.get(f"{collection.path}/documents?after=x"), 422)


def test_the_same_name_and_content_makes_no_duplicate(collection):
    first = collection.add("note", text="It rains.\n")
    again = collection.http.post(f"{collection.path}/documents", files={"file": ("note", b"It rains.\r\n")})
    assert ok(again)["id"] == first
    assert collection.add("copy", text="It rains.\n") != first


def test_a_replaced_document_gets_a_new_id_and_a_refused_one_replaces_nothing(collection):
    def replace(id_, text):
        return collection.http.put(f"{collection.path}/documents/{id_}", json={"name": "note", "text": text})

    old = collection.add("note", text="The lift is broken.")
    assert "is empty" in problem(replace(old, " "), 422)
    assert ok(replace(old, "The lift is broken."))["id"] == old
    new = ok(replace(old, "The lift works again."))
    assert new["id"] != old
    assert collection.get("/documents")["documents"] == [new]
    assert "no document" in problem(replace(old, "The lift is gone."), 404)
    assert collection.get("/documents")["documents"] == [new]
    assert collection.wait()["state"] == "ready"


def test_nul_is_refused_in_a_name_and_names_no_document(collection):
    assert "name" in problem(collection.post("/documents", name="a\0b", text="It rains."), 422)
    assert collection.http.get(f"{collection.path}/documents/{quote(chr(0))}").status_code in (404, 422)


def upload(collection, name, data):
    return ok(collection.http.post(f"{collection.path}/documents", files={"file": ("x", data)}, data={"name": name}))


def test_the_uploaded_file_is_kept_counted_and_deleted_with_its_document(collection):
    file = pdf(column(["It rains."]))
    document = upload(collection, "rain.pdf", file)
    path = f"{collection.path}/documents/{document['id']}"
    assert collection.http.get(f"{path}/original").content == file
    assert document["has_original"]
    assert collection.get()["size"] == document["size"] > len(file)
    ok(collection.http.delete(path))
    problem(collection.http.get(f"{path}/original"), 404)
    assert collection.get()["size"] == 0
    typed = collection.add("typed", text="It rains.")
    assert "no original" in problem(collection.http.get(f"{collection.path}/documents/{typed}/original"), 404)


@pytest.mark.parametrize(
    ("name", "plain", "full"),
    [
        ("leases/Café 5%.html", "Caf_ 5_.html", "Caf%C3%A9%205%25.html"),
        ('a";\r\nX: b.html', "a____X_ b.html", "a%22%3B__X%3A%20b.html"),
        ("..\\..", "original", "original"),
    ],
)
def test_an_original_is_saved_under_its_name_and_never_shown_as_a_page(collection, name, plain, full):
    id_ = upload(collection, name, b"<html><p>It rains.<script>go()</script>")["id"]
    headers = collection.http.get(f"{collection.path}/documents/{id_}/original").headers
    assert headers["content-disposition"] == f"attachment; filename=\"{plain}\"; filename*=UTF-8''{full}"
    assert (headers["content-type"], headers["x-content-type-options"]) == ("application/octet-stream", "nosniff")


def test_the_same_text_from_another_file_brings_its_own_original(collection):
    first = upload(collection, "note", b"It rains.\n")
    second = upload(collection, "note", b"It rains.\r\n")
    assert second == first | {"size": first["size"] + 1}
    assert collection.http.get(f"{collection.path}/documents/{first['id']}/original").content == b"It rains.\r\n"
    assert (collection.get()["size"], collection.get()["document_count"]) == (second["size"], 1)


def test_a_summary_has_the_places_of_the_latest_upload(collection):
    for second in (5, 7):
        captions = f"WEBVTT\n\n00:0{second}.000 --> 00:09.000\n<v Anna>The ferry is late.\n"
        id_ = upload(collection, "talk.vtt", captions.encode())["id"]
        (sentence,) = ok(collection.post("/summaries", documents=[id_]))["sentences"]
        assert (sentence["speaker"], sentence["time_s"], sentence["page"]) == ("Anna", second, None)
    assert collection.get()["document_count"] == 1

from urllib.parse import quote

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

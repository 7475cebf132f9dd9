"""Adding a file whose name the collection already has."""

from playwright.sync_api import expect

from harness.browser import visit
from harness.support import Collection, ok, texts
from tests.web.browsing import button, upload

LEASE = b"Rent is due in May. English law applies."


def test_the_same_file_is_already_here_and_a_changed_one_waits_for_a_choice(page, http, collection):
    def stored():
        documents = collection.get("/documents")["documents"]
        return sorted((entry["name"], collection.get(f"/documents/{entry['id']}")["text"]) for entry in documents)

    def choose(name, choice):
        page.get_by_role("group", name=name).get_by_role("button", name=choice).click()

    visit(page, collection, "collect")
    upload(page, dict.fromkeys(["a.txt", "b.txt", "c.txt", "d.txt"], LEASE))
    expect(page.get_by_text("Added 4 of 4 files.")).to_be_visible()
    example = {"document": Collection(http, collection.id).ids["b.txt"], "sentences": [1]}
    intent = ok(collection.post("/intents", examples=[example]))["id"]
    before = stored()

    longer, later = b"It is a lease. " + LEASE, LEASE.replace(b"May", b"Nov")
    upload(page, {"a.txt": LEASE, "b.txt": longer, "c.txt": later, "d.txt": later})
    expect(page.locator(".upload")).to_have_text("Already here: a.txt.")
    expect(page.get_by_role("heading", name="3 changed files, not added yet")).to_be_visible()
    assert stored() == before

    choose("b.txt", "Replace")
    expect(page.locator(".upload")).to_have_text("Replaced 1 document.")
    expect(page.locator(".rows li", has_text="b.txt")).to_contain_text("Example")
    (moved,) = collection.get(f"/intents/{intent}")["examples"]
    assert texts(collection.get(f"/documents/{moved['document']}"))[moved["sentences"][0]] == "English law applies."
    choose("c.txt", "Keep both")
    expect(page.locator(".upload")).to_have_text("Added 1 of 1 file.")
    button(page, "Skip").click()
    expect(page.locator(".namesakes")).to_have_count(0)
    wanted = [("a.txt", LEASE), ("b.txt", longer), ("c.txt", LEASE), ("c.txt", later), ("d.txt", LEASE)]
    assert stored() == [(name, data.decode()) for name, data in wanted]

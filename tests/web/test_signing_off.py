"""Values, ready-made columns, the check by sample, and work that the page must never lose."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from harness.browser import visit
from harness.support import SAMPLES, eventually, ok, problem
from tests.web.browsing import (
    button,
    cell,
    highlighted,
    saved_examples,
    sentence,
    settled,
    step,
    upload,
    wait_for_uploads,
)

LAWS = {"a": "Spain", "b": "Ohio", "c": "Japan", "d": "Kenya"}


@pytest.fixture
def law(collection):
    for name, place in LAWS.items():
        text = f"Rent is due in June. This lease is governed by the laws of {place}. Hay is stored in barn {name}."
        collection.add(f"lease {name}", text=text)
    examples = [{"document": collection.ids[f"lease {name}"], "value": LAWS[name]} for name in "ab"]
    return ok(collection.post("/intents", name="Law", examples=examples))["id"]


def examples_of(collection, intent):
    names = {id_: name for name, id_ in collection.ids.items()}
    found = collection.get(f"/intents/{intent}")["examples"]
    return {names[own["document"]]: (own["sentences"], own.get("value")) for own in found}


def drag(page, locator, words, pixels=None):
    script = """(element, words) => {
        const [range, start] = [new Range(), element.textContent.indexOf(words)];
        range.setStart(element.firstChild, start), range.setEnd(element.firstChild, start + words.length);
        return range.getClientRects()[0].toJSON();
    }"""
    box = locator.evaluate(script, words)
    page.mouse.move(box["left"] + 1, middle := box["top"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["left"] + pixels if pixels else box["right"] - 1, middle, steps=3)
    page.mouse.up()


def passes_a_scan(page):
    assert [own["id"] for own in Axe().run(page).response["violations"]] == []


def test_values_are_shown_sorted_typed_and_dragged(page, collection, law):
    visit(page, collection, "rest")
    settled(page, "4 documents, 1 column.")
    page.get_by_label("Order").select_option("value")
    expect(page.locator(".cell .value")).to_have_text(sorted(LAWS.values()))
    cell(page, "lease c").click()
    page.get_by_label("Value").fill("Nippon")
    page.keyboard.press("Enter")
    eventually(lambda: examples_of(collection, law).get("lease c") == ([1], "Nippon"))
    drag(page, sentence(page, "This lease"), "Japan")
    eventually(lambda: examples_of(collection, law)["lease c"] == ([1], "Japan"))


def test_confirming_a_cell_keeps_its_value(page, collection, law):
    visit(page, collection, "rest")
    settled(page, "4 documents, 1 column.")
    cell(page, "lease d").click()
    expect(page.get_by_label("Value")).to_have_value("Kenya")
    page.keyboard.press("y")
    eventually(lambda: examples_of(collection, law).get("lease d") == ([1], "Kenya"))


def test_a_sample_ends_in_a_statement(page, collection, law):
    visit(page, collection, "rest")
    settled(page, "4 documents, 1 column.")
    page.get_by_role("columnheader").get_by_role("link").click()
    expect(button(page, "Check a new sample")).to_be_visible()
    passes_a_scan(page)
    button(page, "Check a new sample").click()
    expect(page.get_by_text("2 cells of the sample")).to_be_visible()
    passes_a_scan(page)
    button(page, "Right").click()
    expect(page.get_by_text("1 cell of the sample")).to_be_visible()
    button(page, "Wrong").click()
    expect(page.get_by_text("Wrong in a random sample: 1 of 2.")).to_be_visible()


def test_a_ready_made_column_opens_on_the_page_as_it_looks(page, collection):
    file = SAMPLES / "contracts" / "Alder supply.pdf"
    ok(collection.http.post(f"{collection.path}/documents", files={"file": (file.name, file.read_bytes())}))
    visit(page, collection, "rest")
    button(page, "Or use a question, a sheet or ready-made columns").click()
    page.get_by_label("Ready-made column").select_option("contracts/Governing Law")
    button(page, "Add this one").click()
    expect(cell(page, "Alder")).to_contain_text("England and Wales")
    cell(page, "Alder").click()
    expect(page.get_by_role("img", name="Page 2")).to_be_visible()
    passes_a_scan(page)
    page.keyboard.press("o")
    expect(highlighted(page)).to_be_visible()


def test_a_half_filled_sheet_starts_the_table(page, collection, law):
    visit(page, collection, "rest")
    button(page, "Add a column").click()
    sheet = "File,Place,Hay\nLease A,Spain,Hay is stored in barn a.\nlease b,Ohio,Not found\nlease z,Peru,\n"
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a sheet").click()
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": sheet.encode()})
    expect(page.get_by_text("There is no document 'lease z'")).to_be_visible()
    expect(cell(page, "lease c", 1).locator(".value")).to_have_text("Japan")
    _, place, hay = collection.get("/intents")["intents"]
    assert examples_of(collection, place["id"]) == {"lease a": ([1], "Spain"), "lease b": ([1], "Ohio")}
    assert examples_of(collection, hay["id"]) == {"lease a": ([2], None), "lease b": ([], None)}


def test_likewises_own_workbook_is_not_taken_for_a_sheet_of_answers(collection, law):
    workbook = collection.post("/table/export", format="xlsx").content
    reply = collection.http.post(f"{collection.path}/table/sheet", files={"file": ("table.xlsx", workbook)})
    assert "Likewise wrote 'table.xlsx'" in problem(reply, 422)


def test_clearing_a_cell_and_leaving_saves_nothing(page, collection, law):
    visit(page, collection, "review", intent=law, document=collection.ids["lease c"])
    expect(highlighted(page)).to_have_count(1)
    page.keyboard.press("c")
    expect(highlighted(page)).to_have_count(0)
    page.keyboard.press("Escape")
    settled(page, "4 documents, 1 column.")
    assert list(examples_of(collection, law)) == ["lease a", "lease b"]


def test_a_click_that_slips_counts_and_so_does_a_drag(page, collection, law):
    visit(page, collection, "show", intent=law, document=collection.ids["lease a"])
    drag(page, sentence(page, "Rent"), "due", pixels=9)
    drag(page, sentence(page, "Hay"), "is stored in barn")
    assert saved_examples(page, collection)["lease a"] == [0, 1, 2]


def test_undoing_confirm_all_keeps_what_was_highlighted_since(page, towns, visiting):
    visit(page, towns, "show", intent=visiting, document=towns.ids["eskerby"])
    expect(button(page, "Confirm all")).to_be_visible()
    own = page.locator(".sentence:not(.suggested)").first.get_attribute("data-index")
    button(page, "Confirm all").click()
    page.locator(f".sentence[data-index='{own}']").click()
    button(page, "Undo").click()
    assert saved_examples(page, towns)["eskerby"] == [int(own)]


def test_a_question_in_steer_leaves_the_column_alone(page, collection, law):
    intent = ok(collection.post("/intents", query="Which law governs?"))
    visit(page, collection, "steer", intent=intent["id"])
    page.get_by_label("Question (optional)").fill("When is rent due?")
    button(page, "Summarize").click()
    expect(page.locator(".rated .prose").first).to_have_text("AnswerRent is due in June.")
    assert collection.get(f"/intents/{intent['id']}")["query"] == "Which law governs?"


def test_a_new_question_offers_to_remove_the_old_answers(page, collection, law):
    visit(page, collection, "rest")
    button(page, "Law").click()
    page.get_by_label("Question, if any").fill("When is rent due?")
    page.get_by_label("Its 2 answers were given before").check()
    button(page, "Apply").click()
    eventually(lambda: not examples_of(collection, law))


def test_a_saved_column_gets_the_typed_name_and_all_later_answers(page, collection, law, http):
    visit(page, collection, "rest")
    button(page, "Law").click()
    page.get_by_label("Name", exact=True).fill(collection.id)
    button(page, "Save for other collections").click()
    expect(page.get_by_text("is saved, and so are")).to_be_visible()
    settled(page, "4 documents, 1 column.")
    cell(page, "lease d").click()
    expect(highlighted(page)).to_have_count(1)
    page.keyboard.press("y")
    (saved,) = [own for own in ok(http.get("/v1/intents"))["intents"] if own["name"] == collection.id]
    eventually(lambda: len(ok(http.get(f"/v1/intents/{saved['id']}"))["examples"]) == 3)
    ok(http.delete(f"/v1/intents/{saved['id']}"))


def test_an_intent_keeps_its_number_when_an_earlier_one_goes(page, collection, law):
    first, _ = (ok(collection.post("/intents"))["id"] for _ in range(2))
    visit(page, collection, "show", intent=first)
    button(page, "Delete this intent").click()
    button(page, "Delete").click()
    expect(page.get_by_label("Intent", exact=False).locator("option")).to_have_text(["Law", "Intent 3"])


def test_many_documents_go_at_once_and_the_answers_that_go_too_are_named(page, collection, law):
    visit(page, collection, "collect", intent=ok(collection.post("/intents"))["id"])
    for name in ("lease a", "lease c"):
        page.get_by_label(f"Select {name}").check()
    button(page, "Delete 2 documents").click()
    expect(page.get_by_role("dialog")).to_contain_text("in “Law” go too")
    button(page, "Delete").click()
    expect(page.locator(".rows .name")).to_have_text(["lease b", "lease d"])


def test_files_that_never_got_in_are_named_after_a_reload(page, collection, law):
    visit(page, collection, "collect")
    upload(page, {"empty.txt": b"", "lease a": b"Another text."})
    expect(page.locator(".namesakes")).to_be_visible()
    expect(page.locator(".refused")).to_be_visible()
    wait_for_uploads(page)
    page.reload()
    expect(page.locator(".refused b")).to_have_text(["empty.txt", "lease a"])


def test_trial_paql_outlasts_a_look_at_another_step(page, collection, law):
    visit(page, collection, "understand")
    page.get_by_role("textbox").fill(paql := "SELECT PACKAGE(*) AS P FROM sentences S MAXIMIZE SUM(P.words)")
    expect(button(page, "Use for all documents")).to_be_visible()
    step(page, "Collect")
    step(page, "Understand")
    expect(page.get_by_role("textbox")).to_have_value(paql)


def test_a_theme_opens_the_documents_behind_it(page, collection):
    said = ["The battery is terrible, dead in {} hours."] * 8 + ["I love the bright screen, {} out of 100."] * 5
    rows = [{"name": f"review {n}", "text": text.format(n + 2)} for n, text in enumerate(said)]
    ok(collection.post("/documents/bulk", documents=rows))
    visit(page, collection, "steer")
    expect(page.locator(".rated summary")).to_have_text(["Said in 8 documents", "Said in 5 documents"])
    page.get_by_text("Said in 5").click()
    expect(page.get_by_role("link", name="review 12").last).to_be_visible()
    passes_a_scan(page)


def test_a_collection_is_renamed(page, collection, url):
    ok(collection.http.patch(collection.path, json={"name": collection.id}))
    page.goto(url)
    button(page, f"Rename {collection.id}").click()
    page.get_by_label("Name", exact=True).fill("Leases")
    page.keyboard.press("Enter")
    eventually(lambda: collection.get()["name"] == "Leases")

"""The review table: its columns, its order, checking its cells, and its files."""

import csv
import io
import json
import re
from urllib.parse import parse_qsl
from zipfile import ZipFile

import openpyxl
import pytest
from playwright.sync_api import expect

from harness.browser import visit
from harness.support import SAMPLES, Collection, ok, texts
from tests.web.browsing import (
    button,
    cell,
    downloaded,
    exported,
    headings,
    highlighted,
    pasted,
    pretend,
    saved_examples,
    sentence,
    settled,
    step,
    upload,
)

WEATHER = "What is the weather like?"
UNSURE = {"presence": "unsure", "label": "Unsure, please check:"}
ABSENT = {"presence": "absent", "label": "Not found", "quotes": []}
TOWNS = ["ashmere", "brindlecove", "coldharrow", "dunwillow", "eskerby", "fallowgate"]


@pytest.fixture
def columns(towns):
    """The ids of two intents, one taught by examples and one asked."""
    bodies = [{"name": "Visiting", "examples": towns.examples("visiting")}, {"query": WEATHER}]
    return [ok(towns.post("/intents", **body))["id"] for body in bodies]


def names(page):
    return page.get_by_role("rowheader").locator(".name")


def cells_made(http):
    counts = ok(http.get("/v1/usage"))["counts"]
    return sum(count["total"] for count in counts if count["counter"] == "job_documents")


def open_table(page, towns, pretended, **parameters):
    page.goto(str(towns.http.base_url))
    pretend(page, pretended)
    visit(page, towns, "rest", **parameters)
    settled(page, "6 documents, 2 columns.")


def test_a_column_is_added_by_examples_or_by_a_question_and_named(page, towns):
    visit(page, towns, "rest")
    button(page, "Or use a question, a sheet or ready-made columns").click()
    page.get_by_label("Question").fill(WEATHER)
    page.keyboard.press("Enter")
    settled(page, "6 documents, 1 column.")
    (asked,) = towns.get("/intents")["intents"]
    expect(cell(page, "eskerby")).to_contain_text(texts(towns.summarize("eskerby", intent=asked["id"]))[0])

    button(page, "Add a column").click()
    page.get_by_label("Name", exact=True).fill("Visiting")
    page.keyboard.press("Enter")
    before = cells_made(towns.http)
    sentence(page, pasted("visiting", "ashmere")[0]).click()
    step(page, "Get the rest")
    expect(cell(page, "ashmere", 1)).to_contain_text([f"{pasted('visiting', 'ashmere')[0]}Your example"])
    button(page, WEATHER).click()
    page.get_by_label("Name", exact=True).fill("Weather")
    page.keyboard.press("Enter")
    expect(headings(page)).to_have_text(["Weather", "Visiting"])
    page.reload()
    settled(page, "6 documents, 2 columns.")
    assert json.loads(exported(page, "JSON"))["columns"] == ["Weather", "Visiting"]
    assert cells_made(towns.http) == before + 12  # a name is evidence too, but a reload or an export makes no cell


def test_rows_are_filtered_sorted_and_exported_in_that_order(page, towns, columns):
    pretended = {"dunwillow": ABSENT, "fallowgate": UNSURE}
    open_table(page, towns, pretended)
    chips = page.get_by_role("group", name="Show only").get_by_role("button")
    expect(chips).to_have_text(["All", "Found8", "Unsure2", "Not found2", "Your answers2"])
    expect(cell(page, "dunwillow")).to_have_text("Not found")
    expect(cell(page, "fallowgate").locator(".badge")).to_have_text("Unsure, please check")
    chips.get_by_text("Unsure").click()
    expect(names(page)).to_have_text(["fallowgate"])
    chips.get_by_text("Your answers").click()
    expect(names(page)).to_have_text(["ashmere", "brindlecove"])
    page.get_by_label("Filter and sort by").select_option(columns[1])
    expect(page.get_by_text("No document matches.")).to_be_visible()
    chips.get_by_text("All").click()
    page.get_by_label("Order").select_option(label="Not found first")
    open_table(page, towns, pretended, **dict(parse_qsl(page.url.partition("?")[2])))
    expect(names(page)).to_contain_text(["dunwillow", "fallowgate", "", "", "", ""])
    order = names(page).all_text_contents()
    page.get_by_label("Search in names and quotes").fill("ESKER")
    expect(names(page)).to_have_text(["eskerby"])
    assert [row["document"] for row in json.loads(exported(page, "JSON"))["rows"]] == order
    button(page, "Export…").click()
    page.get_by_label("Only the 1 row shown, of 6").check()
    assert len(json.loads(downloaded(page, "Export as JSON"))["rows"]) == 1


def test_cells_are_checked_from_the_keyboard_and_the_workbook_has_every_answer(page, towns, columns):
    proposed = [chosen["index"] for chosen in towns.summarize("coldharrow", intent=columns[0])["sentences"]]
    open_table(
        page,
        towns,
        {name: UNSURE | {"check_order": n} for n, name in enumerate(TOWNS[2:5], 1)},
        intent=columns[0],
        within=columns[0],
    )
    title = page.get_by_role("heading", level=1)

    cell(page, "ashmere").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(title).to_have_text("coldharrow")
    expect(page.get_by_text("2 more doubtful cells")).to_be_visible()
    page.keyboard.press("y")
    expect(title).to_have_text("dunwillow")
    page.keyboard.press("0")
    expect(title).to_have_text("eskerby")
    kept = [int(one.get_attribute("data-index")) for one in highlighted(page).all()[1:]]
    for key in ("Space", "Home", "Space"):
        page.keyboard.press(key)
    answers = saved_examples(page, towns)
    assert [answers[name] for name in TOWNS[2:5]] == [proposed, [], [0, *kept]]

    page.keyboard.press("Escape")
    expect(cell(page, "eskerby")).to_be_focused()
    book = openpyxl.load_workbook(io.BytesIO(downloaded(page, "Workbook")))
    header, *rows = book["Table"].values
    assert (header, [row[0] for row in rows]) == (("Document", "Visiting", WEATHER), TOWNS)
    assert [row[1].startswith("Your example") for row in rows] == [True, True, True, False, True, False]
    assert rows[3][1] == "Not found (your example)"
    expect(cell(page, "dunwillow")).to_have_text("Not found (your example)")


def test_an_answer_is_undone_cleared_or_taken_back(page, towns, columns):
    visit(page, towns, "rest", intent=columns[0])
    settled(page, "6 documents, 2 columns.")
    cell(page, "eskerby").click()
    button(page, "Nothing here").click()
    button(page, "Undo").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("eskerby")
    assert "eskerby" not in saved_examples(page, towns)
    page.keyboard.press("Escape")
    cell(page, "ashmere").click()
    expect(highlighted(page)).to_have_text(pasted("visiting", "ashmere"))
    page.keyboard.press("c")
    page.keyboard.press("Space")
    expect(highlighted(page)).to_have_text(pasted("visiting", "ashmere")[:1])
    page.keyboard.press("u")
    expect(button(page, "This is right")).to_be_visible()
    assert list(saved_examples(page, towns)) == ["brindlecove"]


def test_a_cell_cites_and_opens_at_its_first_quote_and_the_files_come_back_highlighted(page, collection):
    visit(page, collection, "collect")
    upload(page, {name: (SAMPLES / "contracts" / name).read_bytes() for name in ("Elstow hosting.pdf",)})
    expect(page.get_by_text("Added 1 of 1 file.")).to_be_visible()
    collection = Collection(collection.http, collection.id)
    intent = ok(collection.post("/intents", name="Money", query="What are the terms on money?"))["id"]
    first = max(collection.summarize("Elstow hosting.pdf", intent=intent)["sentences"], key=lambda own: own["score"])
    step(page, "Get the rest")
    place = collection.get("/table", wait_s=60)["rows"][0]["cells"][0]["quotes"][0]["place"]
    assert place.endswith(f"p. {first['page']}")
    expect(cell(page, "Elstow").locator(".place")).to_have_text(place)
    button(page, "Export…").click()
    copies = ZipFile(io.BytesIO(downloaded(page, "Highlighted files")))
    files = {"file": ("again.pdf", copies.read("Elstow hosting.pdf"))}
    again = ok(collection.http.post(f"{collection.path}/documents", files=files))
    assert first["index"] in again["highlights"]

    cell(page, "Elstow").click()
    button(page, "As text").click()
    expect(page.locator(".citation").first).to_have_text(f"{first['section']}, p. {first['page']}")
    expect(sentence(page, first["text"])).to_be_focused()
    expect(sentence(page, first["text"])).to_be_in_viewport()


def test_an_intent_is_saved_exported_and_imported_and_goes_on_learning(page, towns, columns, http, tmp_path):
    name = f"Sights of {towns.id}"
    ok(towns.patch({"id": columns[0]}, name=name))
    visit(page, towns, "show", intent=columns[0])
    button(page, "Name, save or export this intent").click()
    file = json.loads(downloaded(page, "Export as a file"))
    button(page, "Name, save or export this intent").click()
    button(page, "Save for other collections").click()
    expect(page.get_by_text("is saved, and")).to_be_visible()

    later = Collection(http)
    for town in TOWNS[4:]:
        later.add(town, text=(SAMPLES / "towns" / f"{town}.txt").read_text())
    visit(page, later, "rest")
    button(page, "Or use a question, a sheet or ready-made columns").click()
    button(page, f"Add {name}").click()
    button(page, "Add a column").click()
    for content in ("{", json.dumps([file | {"name": "Imported"}])):
        (tmp_path / "taught.json").write_text(content)
        page.locator("dialog input[accept='.json']").set_input_files(tmp_path / "taught.json")
        if content == "{":
            expect(page.get_by_text("taught.json is not an exported intent")).to_be_visible()
    expect(headings(page)).to_have_text([name, "Imported"])
    page.reload()
    settled(page, "2 documents, 2 columns.")
    first, *_ = texts(towns.summarize("eskerby", intent=towns.get("/table/columns")["columns"][0]["intent"]))
    for place in (0, 1):
        expect(cell(page, "eskerby", place)).to_contain_text(first)

    cell(page, "eskerby").click()
    saved = re.search(r"int_\w+", page.url)[0]
    button(page, "Nothing here").click()
    step(page, "Get the rest")
    settled(page, "2 documents, 2 columns.")
    assert ok(http.get(f"/v1/intents/{saved}"))["examples"][-1] == {"document": later.ids["eskerby"], "sentences": []}
    button(page, name).click()
    button(page, "Remove from this collection").click()
    expect(headings(page)).to_have_text(["Imported"])
    for id_ in (saved, later.get("/table/columns")["columns"][0]["intent"]):
        ok(http.delete(f"/v1/intents/{id_}"))


def test_documents_that_are_all_examples_and_of_one_name_are_exported_apart(page, collection):
    lines = ["It rains.", "It snows."]
    examples = [{"document": collection.add("note", text=line), "sentences": [0]} for line in lines]
    visit(page, collection, "rest", intent=ok(collection.post("/intents", name="Sky", examples=examples))["id"])
    expect(names(page)).to_have_text(["note", "note (2)"])
    rows = list(csv.DictReader(io.StringIO(exported(page, "CSV"))))
    assert rows == [
        {"Document": "note", "Sky": "Your example:\nIt rains."},
        {"Document": "note (2)", "Sky": "Your example:\nIt snows."},
    ]


def test_a_row_shows_its_metadata_and_is_found_by_it(page, collection):
    for name, client in (("first", "Alder"), ("second", "Birchway")):
        collection.add(name, text=f"The {name} note.", metadata={"client": client})
    ok(collection.post("/intents", name="Gist", examples=[{"document": collection.ids["first"], "sentences": [0]}]))
    visit(page, collection, "rest")
    page.get_by_label("Search in names and quotes").fill("birch")
    expect(page.get_by_role("rowheader")).to_have_text(["secondclient: Birchway"])
    assert [row["client"] for row in csv.DictReader(io.StringIO(exported(page, "CSV")))] == ["Alder", "Birchway"]


def test_an_empty_summary_is_shown_as_such(page, collection):
    collection.add("note", text="It rains. It pours.")
    intent = ok(collection.post("/intents"))
    ok(collection.patch(intent, paql="SELECT PACKAGE(*) P FROM sentences REPEAT 0 SUCH THAT COUNT(P.*) = 3"))
    visit(page, collection, "rest")
    expect(cell(page, "note")).to_contain_text(re.compile("^Unsure, and nothing to quote: No set of these sentences"))
    expect(page.get_by_role("columnheader").last).to_have_text("Intent 1Name it1 unsure")
    cell(page, "note").click()
    expect(page.locator(".reason")).to_be_visible()
    expect(page.locator(".meter").or_(button(page, "This is right"))).to_have_count(0)


def test_a_deleted_intent_leaves_its_views_with_a_plain_message(page, towns, columns):
    visit(page, towns, "review", intent=columns[0], document=towns.ids["eskerby"])
    expect(highlighted(page).first).to_be_visible()
    ok(towns.http.delete(f"{towns.path}/intents/{columns[0]}"))
    expect(page.get_by_text("That intent has been deleted.").first).to_be_visible()
    expect(headings(page)).to_have_text([WEATHER])

    step(page, "Show")
    button(page, "Delete this intent").click()
    button(page, "Delete").click()
    expect(page.get_by_text(f"“{WEATHER}” is deleted.")).to_be_visible()
    expect(page.get_by_label("Intent", exact=True)).to_have_count(0)
    assert towns.get("/intents")["intents"] == []
    sentence(page, pasted("visiting", "ashmere")[0]).click()
    assert list(saved_examples(page, towns)) == ["ashmere"]


def test_a_long_table_holds_only_the_rows_in_sight(page, collection):
    for number in range(40):
        collection.add(f"note {number}", text=f"It rains {number} times.")
    ok(collection.post("/intents"))
    visit(page, collection, "rest")
    cell(page, "note 0").press("End")
    expect(cell(page, "note 39")).to_be_focused()
    expect(cell(page, "note 39")).to_be_in_viewport()
    assert names(page).count() < 15
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("note 39")
    page.go_back()
    expect(cell(page, "note 39")).to_be_focused()
    expect(cell(page, "note 39")).to_be_in_viewport()

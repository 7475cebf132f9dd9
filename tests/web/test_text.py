"""Whatever a document holds is shown, highlighted and exported as the text that it is."""

import csv
import io

from markdown_it import MarkdownIt
from playwright.sync_api import expect

from harness.browser import visit
from harness.support import Collection, ok, texts
from tests.web.browsing import button, cell, exported, highlighted, saved_examples, sentence, step, upload

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
SIGHT = f"🎡🎢 Visitors 👩‍👩‍👧 love the 𝕆ld museum {MARKUP} and its gardens."
FORMULA = '=HYPERLINK("x") is what visitors read on the *museum* [door](x).'
TEXT = f"🎉🎉🎉 The town 🏰 has a council. Taxes are low. {SIGHT} The road is long.\n\n{FORMULA} Buses run daily."


def test_markup_and_emoji_stay_text_in_every_view(page, http):
    collection = Collection(http, ok(http.post("/v1/collections", json={"name": MARKUP}))["id"])
    collection.add("plain", text="Visitors love the museum. The mill is shut. Visitors see its gardens. It rains.")
    name = f"={MARKUP}.txt"
    visit(page, collection, "collect")
    upload(page, {name: TEXT.encode(), f"empty {name}": b""})
    expect(page.locator(".refused b")).to_have_text(f"empty {name}")
    expect(page.locator(".collection-name")).to_have_text(MARKUP)

    page.get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    assert page.locator(".reader p").all_text_contents() == TEXT.split("\n\n")
    sentence(page, "Visitors 👩‍👩‍👧 love").click()
    sentence(page, "HYPERLINK").click()
    collection = Collection(http, collection.id)
    known = texts(collection.get(f"/documents/{collection.ids[name]}"))
    assert [known[index] for index in saved_examples(page, collection)[name]] == [SIGHT, FORMULA]
    page.reload()
    expect(highlighted(page)).to_have_text([SIGHT, FORMULA])
    page.get_by_label("Search in this document").fill("<img src=x")
    found = "[...CSS.highlights.get('match')].map(m => m.startContainer.data.slice(m.startOffset, m.endOffset))"
    assert page.evaluate(found) == ["<img src=x"]

    step(page, "Get the rest")
    expect(cell(page, name).locator(".quoted")).to_have_text(f"{SIGHT} … {FORMULA}")
    assert page.locator("main script, main img").count() == 0
    assert [f"'{name}", f"Your example:\n{SIGHT}\n\n{FORMULA}"] in csv.reader(io.StringIO(exported(page, "CSV")))
    inlines = [token.children for token in MarkdownIt().parse(exported(page, "Markdown")) if token.children]
    assert {name, SIGHT, FORMULA} <= {children[0].content for children in inlines if len(children) == 1}
    cell(page, "plain").click()
    expect(highlighted(page).first).to_be_visible()
    assert page.locator("main script, main img").count() == 0

    step(page, "Steer")
    shown = page.locator(".rated .prose", has_text="𝕆ld")
    expect(shown).to_have_text(SIGHT)
    concept = shown.get_by_role("button").last
    words = concept.inner_text()
    concept.click()
    expect(page.locator(".verdicts").first.locator(".text")).to_have_text(f"accepted: {words}")
    assert page.locator("main script, main img").count() == 0
    button(page, "Submit feedback").click()
    expect(page.get_by_role("region", name="In force")).to_contain_text(words)


def test_search_runs_over_a_sentences_end_and_takes_straight_quotes_for_curly_ones(page, collection):
    collection.add("lease", text="The “Tenant’s Share” is 5–7%. It is due in May.\n\nLate sums [bear] interest.")
    visit(page, collection, "show")
    found = """[...CSS.highlights.get('match')].map((match) => {
        const range = new Range();
        range.setStart(match.startContainer, match.startOffset);
        range.setEnd(match.endContainer, match.endOffset);
        return range.toString();
    })"""
    for typed, matches in {
        '"tenant\'s share"': ["“Tenant’s Share”"],
        "5-7%. it is": ["5–7%. It is"],
        "May. Late sums [": ["May.Late sums ["],
        "is": ["is", "is"],
        "May.Late": [],
    }.items():
        page.get_by_label("Search in this document").fill(typed)
        assert page.evaluate(found) == matches

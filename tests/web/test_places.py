"""The page says where a sentence is and what could not be read, and gives back the file."""

from pathlib import Path

from playwright.sync_api import expect

from harness.browser import visit
from harness.files import email_with_attachment
from tests.web.browsing import button, cell, sentence, step, upload


def captions(budget):
    cues = f"00:01.000 --> 00:04.000\n<v Anna>Can we begin?\n\n01:05.000 --> 01:09.000\n<v Carl>The budget is {budget}."
    return f"WEBVTT\n\n{cues}\n".encode()


def test_places_warnings_and_originals_are_at_hand(page, collection):
    visit(page, collection, "collect")
    email = email_with_attachment("It rains.", "plan.xlsx")
    upload(page, {"a.vtt": captions("40k"), "b.vtt": captions("90k"), "c.eml": email})
    expect(page.get_by_role("list", name="What could not be read")).to_contain_text("plan.xlsx")

    page.get_by_role("link", name="a.vtt").click()
    with page.expect_download() as download:
        button(page, "Original").click()
    assert (download.value.suggested_filename, Path(download.value.path()).read_bytes()) == ("a.vtt", captions("40k"))
    sentence(page, "Carl, 1:05 The budget").click()

    step(page, "Get the rest")
    expect(cell(page, "b.vtt").locator(".cited")).to_contain_text("Carl, 1:05")
    expect(page.get_by_role("rowheader", name="c.eml")).to_contain_text("plan.xlsx")

"""The page shows how far OCR has come, and what it could not read."""

from PIL import Image
from playwright.sync_api import expect

from harness.browser import visit
from harness.files import picture_file, printed
from tests.web.browsing import upload


def test_a_scan_shows_its_progress_and_joins_the_documents_when_it_is_read(page, collection):
    def hold_back(route):
        scans = [scan | {"state": "reading", "pages_read": 0} for scan in route.fetch().json()["scans"]]
        route.fulfill(json={"scans": scans})

    page.route("**/scans", hold_back)
    visit(page, collection, "collect")
    upload(
        page,
        {"sign.png": picture_file(printed("The bridge is shut.")), "blank.png": picture_file(Image.new("L", (9, 9)))},
    )
    expect(page.get_by_text("Reading 2 scans by OCR: 0 of 2 pages")).to_be_visible()
    page.unroute_all(behavior="wait")
    expect(page.get_by_role("link", name="sign.png")).to_be_visible()
    expect(page.locator(".refused")).to_contain_text("finds no words")
    expect(page.get_by_text("Added 1 of 2 files.")).to_be_visible()

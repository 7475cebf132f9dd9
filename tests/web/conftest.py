"""A new window costs more than most tests do, and so does a new collection. Both are cleared and used again."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from harness.browser import CHROMIUM_FLAGS
from harness.support import Collection, ok
from tests.web.browsing import WIDE, new_window, sign_in, wait_for_uploads


# Playwright keeps an event loop running in this thread, which must not outlive these tests.
@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="package")
def first_window(browser):
    return new_window(browser)


@pytest.fixture(scope="package")
def second_window(browser):
    return new_window(browser)


def cleared_after_use(window, url):
    page, faults = window
    yield page
    for tab in set(page.context.pages) - {page}:
        tab.close()
    page.unroute_all(behavior="ignoreErrors")
    wait_for_uploads(page)
    page.goto(f"{url}/web/icon.svg")
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    page.set_viewport_size(WIDE)
    page.emulate_media(color_scheme="light")
    found, faults[:] = list(faults), []
    assert found == []


@pytest.fixture
def stranger(first_window, url):
    """Not signed in."""
    yield from cleared_after_use(first_window, url)


@pytest.fixture
def page(stranger, url):
    return sign_in(stranger, url)


@pytest.fixture
def colleague(second_window, url):
    """Another browser with the same key."""
    sign_in(second_window[0], url)
    yield from cleared_after_use(second_window, url)


@pytest.fixture(scope="package")
def spare_towns():
    return []


@pytest.fixture
def towns(http, spare_towns):
    """Without an intent, since each would be a column of the table."""
    towns = spare_towns.pop() if spare_towns else Collection(http).add_towns()
    ids = dict(towns.ids)
    yield towns
    if Collection(http, towns.id).ids == ids and not towns.get("/table/columns")["revision"]:
        for intent in towns.get("/intents")["intents"]:
            ok(http.delete(f"{towns.path}/intents/{intent['id']}"))
        spare_towns.append(towns)


@pytest.fixture
def visiting(towns):
    """The id of a fresh intent with two examples."""
    return towns.intent("visiting")["id"]
